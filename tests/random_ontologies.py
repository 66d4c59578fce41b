"""Seeded small ontologies that keep the global restrictions of OWL 2 DL, so any reasoner accepts them.

Properties r0, r1, ... stay simple. Only t0 and t1 are transitive or implied by chains, and nothing but
a lower property is put under them, which keeps the hierarchy regular. An ontology may be inconsistent.
"""

from random import Random

from msgspec.structs import replace

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import signature
from ontocarve.owl.vocabulary import COMMENT, LABEL, SWRL, XSD

NAMESPACE = "http://example.org/random#"
PROFILES = ("EL", "ALC", "SROIQ", "everything")

_INTEGER = XSD + "integer"
_NOTE = ex.AnnotationProperty(NAMESPACE + "note")
_TEXTS = (
    "plain",
    "",
    'say "hi" \\ there',
    "two\nlines",
    "<a> & <b>",
    "naïve 猫 🦴",
    " padded ",
    "a@b",
    "# no",
)


def random_ontology(seed, profile="everything", *, size=12, classes=8, depth=2, annotated=False, without=()):
    """`size` logical axioms and a declaration of each entity. `without` lists node types to leave out."""
    generator = _Generator(Random(f"{profile} {seed}"), profile, classes, depth, without)
    axioms = [generator.axiom() for _ in range(size)]
    axioms += generator.datatype_definitions(axioms)
    header = ()
    if annotated:
        axioms = [replace(axiom, annotations=generator.annotations()) for axiom in axioms]
        axioms += generator.annotation_axioms(_named(axioms))
        header = generator.annotations(nested=False)
    return Ontology(
        iri=NAMESPACE.rstrip("#"),
        annotations=header,
        axioms=[*map(ax.Declaration, _named([*axioms, *header])), *dict.fromkeys(axioms)],
        prefixes={"": NAMESPACE},
    )


def random_signature(seed, ontology, share=0.4):
    """About that share of the ontology's classes, properties, individuals and datatypes."""
    random = Random(f"signature {seed}")
    named = [entity for entity in _named(ontology.axioms) if not isinstance(entity, ex.AnnotationProperty)]
    return set(random.sample(named, round(share * len(named))))


def _named(nodes):
    return sorted((entity for entity in signature(nodes) if not entity.built_in), key=repr)


def _entities(kind, stem, count):
    return [kind(f"{NAMESPACE}{stem}{number}") for number in range(count)]


class _Generator:
    def __init__(self, random, profile, classes, depth, without):
        self.random, self.depth, self.without = random, depth, without
        self.alc, self.sroiq, self.everything = (PROFILES.index(profile) >= level for level in (1, 2, 3))
        self.classes = _entities(ex.Class, "C", classes)
        self.simple = _entities(ex.ObjectProperty, "r", 3)
        self.composite = _entities(ex.ObjectProperty, "t", 2 if self.sroiq else 0)
        self.data_properties = _entities(ex.DataProperty, "d", 3)
        self.individuals = _entities(ex.NamedIndividual, "i", 5)
        self.datatypes = _entities(ex.Datatype, "D", 0 if ax.DatatypeDefinition in without else 2)
        self.anonymous_count = 0

    def build(self, shapes, **keywords):
        """A node of one of the shapes, each a type followed by the makers of its fields."""
        node_type, *makers = self.random.choice([shape for shape in shapes if shape[0] not in self.without])
        return node_type(*(make() for make in makers), **keywords)

    def several(self, make, sizes=(2, 2, 3)):
        """A maker of distinct values."""

        def values():
            found, size = {}, self.random.choice(sizes)
            while len(found) < size:
                found[make()] = None
            return tuple(found)

        return values

    def any_of(self, values):
        return lambda: self.random.choice(values)

    def chance(self, probability):
        return self.random.random() < probability

    def role(self, among):
        named = self.random.choice(among)
        inverted = self.sroiq and ex.ObjectInverseOf not in self.without and self.chance(0.2)
        return ex.ObjectInverseOf(named) if inverted else named

    def simple_role(self):
        return self.role(self.simple)

    def any_role(self):
        return self.role(self.simple + self.composite)

    def quantified_role(self):
        if self.everything and self.chance(0.06):
            return self.random.choice([ex.TOP_OBJECT_PROPERTY, ex.BOTTOM_OBJECT_PROPERTY])
        return self.any_role()

    def quantified_data_property(self):
        return ex.BOTTOM_DATA_PROPERTY if self.chance(0.04) else self.random.choice(self.data_properties)

    def individual(self):
        return self.random.choice(self.individuals)

    def asserted_individual(self):
        """Each anonymous individual stands in one axiom, so together they form a forest."""
        if not self.everything or ex.AnonymousIndividual in self.without or self.chance(0.85):
            return self.individual()
        self.anonymous_count += 1
        return ex.AnonymousIndividual(f"a{self.anonymous_count}")

    def integer(self):
        return ex.Literal(str(self.random.randrange(5)), _INTEGER)

    def literal(self):
        others = [ex.Literal("x"), ex.Literal("x", language="en"), ex.Literal("true", XSD + "boolean")]
        return self.integer() if self.chance(0.7) else self.random.choice(others)

    def data_range(self, depth=1, defined=None):
        built_in = [ex.TOP_DATATYPE, *(ex.Datatype(XSD + name) for name in ("integer", "string", "boolean"))]
        if depth == 0 or self.chance(0.5):
            return self.random.choice(built_in + (self.datatypes if defined is None else defined))

        def inner():
            return self.data_range(depth - 1, defined)

        def facet():
            return ex.Facet(XSD + self.random.choice(["minInclusive", "maxExclusive"]), self.integer())

        return self.build(
            [
                (ex.DataIntersectionOf, self.several(inner)),
                (ex.DataUnionOf, self.several(inner)),
                (ex.DataComplementOf, inner),
                (ex.DataOneOf, self.several(self.literal, (1, 2))),
                (ex.DatatypeRestriction, lambda: ex.Datatype(_INTEGER), self.several(facet, (1, 2))),
            ]
        )

    def named_class(self):
        return self.random.choice(self.classes)

    def concept(self, depth=None):
        depth = self.depth if depth is None else depth
        if depth == 0 or self.chance(0.5):
            if self.chance(0.06):
                return ex.NOTHING if self.alc and self.chance(0.3) else ex.THING
            return self.named_class()

        def inner():
            return self.concept(depth - 1)

        number, data = self.any_of([0, 1, 1, 2, 3]), self.quantified_data_property
        shapes = 2 * [
            (ex.ObjectIntersectionOf, self.several(inner)),
            (ex.ObjectSomeValuesFrom, self.quantified_role, inner),
        ]
        if self.alc:
            shapes += 2 * [
                (ex.ObjectUnionOf, self.several(inner)),
                (ex.ObjectComplementOf, inner),
                (ex.ObjectAllValuesFrom, self.quantified_role, inner),
            ]
        if self.sroiq:
            shapes += [
                (ex.ObjectOneOf, self.several(self.individual, (1, 2))),
                (ex.ObjectHasValue, self.quantified_role, self.individual),
                (ex.ObjectHasSelf, self.simple_role),
                *((kind, number, self.simple_role, inner) for kind in ex.ObjectCardinality.__subclasses__()),
            ]
        if self.everything:
            shapes += [
                (ex.DataSomeValuesFrom, data, self.data_range),
                (ex.DataAllValuesFrom, data, self.data_range),
                (ex.DataHasValue, data, self.literal),
                *((kind, number, data, self.data_range) for kind in ex.DataCardinality.__subclasses__()),
            ]
        return self.build(shapes)

    def axiom(self):
        shapes = [
            *4 * [(ax.SubClassOf, self.named_class, self.concept)],
            *2 * [(ax.SubClassOf, self.concept, self.concept)],
            (ax.EquivalentClasses, lambda: (self.named_class(), self.concept())),
        ]
        if self.alc and self.chance(0.15):
            shapes = [
                (ax.DisjointClasses, self.several(self.concept)),
                (ax.ObjectPropertyDomain, self.any_role, self.concept),
                (ax.ObjectPropertyRange, self.any_role, self.concept),
            ]
        if self.sroiq and self.chance(0.4):
            shapes = self.sroiq_shapes()
        if self.everything and self.chance(0.25):
            shapes = self.other_shapes()
        return self.build(shapes)

    def sroiq_shapes(self):
        simple, individual, asserted = self.simple_role, self.individual, self.asserted_individual
        level = self.random.randrange(len(self.composite))
        upper, lower = self.any_of([self.composite[level]]), self.simple + self.composite[:level]

        def chain():
            links = [self.role(lower) for _ in range(self.random.choice([2, 2, 3]))]
            if self.chance(0.5):
                links[self.random.choice([0, -1])] = upper()
            return ax.ObjectPropertyChain(tuple(links))

        return [
            (ax.EquivalentClasses, self.several(self.concept)),
            (ax.DisjointUnion, self.named_class, self.several(self.concept)),
            (ax.SubObjectPropertyOf, simple, simple),
            (ax.SubObjectPropertyOf, lambda: self.role(lower), upper),
            *([] if ax.ObjectPropertyChain in self.without else [(ax.SubObjectPropertyOf, chain, upper)]),
            (ax.TransitiveObjectProperty, upper),
            (ax.EquivalentObjectProperties, self.several(simple)),
            (ax.DisjointObjectProperties, self.several(simple)),
            (ax.InverseObjectProperties, self.several(self.any_of(self.simple), (2,))),
            (ax.FunctionalObjectProperty, simple),
            (ax.InverseFunctionalObjectProperty, simple),
            (ax.IrreflexiveObjectProperty, simple),
            (ax.AsymmetricObjectProperty, simple),
            (ax.ReflexiveObjectProperty, self.any_role),
            (ax.SymmetricObjectProperty, self.any_role),
            (ax.SameIndividual, self.several(individual)),
            (ax.DifferentIndividuals, self.several(individual)),
            *3 * [(ax.ClassAssertion, self.concept, asserted)],
            *2 * [(ax.ObjectPropertyAssertion, self.any_role, individual, asserted)],
            (ax.NegativeObjectPropertyAssertion, simple, individual, individual),
        ]

    def other_shapes(self):
        data, individual = self.any_of(self.data_properties), self.individual
        x, y, value = (self.any_of([rules.Variable(f"urn:swrl:var#{name}")]) for name in "xyv")
        with_object_key = self.chance(0.5)
        on_individuals = [
            (rules.ClassAtom, self.named_class, x),
            (rules.ObjectPropertyAtom, self.simple_role, y, x),
            (rules.SameIndividualAtom, x, y),
            (rules.DifferentIndividualsAtom, x, individual),
        ]
        on_values = [
            (rules.DataRangeAtom, self.data_range, value),
            (rules.BuiltInAtom, lambda: SWRL[:-1] + "b#lessThan", lambda: (value(), self.integer())),
        ]

        def body():
            atoms = [rules.ObjectPropertyAtom(self.simple_role(), x(), y()), self.build(on_individuals)]
            if self.chance(0.4):
                atoms += [rules.DataPropertyAtom(data(), x(), value()), self.build(on_values)]
            return tuple(dict.fromkeys(atoms))

        return [
            (ax.SubDataPropertyOf, data, self.any_of([*self.data_properties, ex.TOP_DATA_PROPERTY])),
            (ax.EquivalentDataProperties, self.several(data)),
            (ax.DisjointDataProperties, self.several(data)),
            (ax.DataPropertyDomain, data, self.concept),
            (ax.DataPropertyRange, data, self.data_range),
            (ax.FunctionalDataProperty, data),
            *2 * [(ax.DataPropertyAssertion, data, self.asserted_individual, self.literal)],
            (ax.NegativeDataPropertyAssertion, data, individual, self.literal),
            (
                ax.HasKey,
                self.concept,
                self.several(self.simple_role, (1, 2) if with_object_key else (0,)),
                self.several(data, (0, 1) if with_object_key else (1, 2)),
            ),
            (ax.DLSafeRule, body, lambda: (self.build(on_individuals),)),
        ]

    def datatype_definitions(self, axioms):
        """One definition of each datatype in use, in terms of earlier datatypes only."""
        definitions = []
        for place, datatype in reversed(list(enumerate(self.datatypes))):
            if datatype in signature(axioms + definitions):
                definitions.append(
                    ax.DatatypeDefinition(datatype, self.data_range(1, self.datatypes[:place]))
                )
        return definitions

    def annotation_property(self):
        return self.random.choice([_NOTE, ex.AnnotationProperty(COMMENT)])

    def annotation_value(self):
        text = self.random.choice(_TEXTS)
        values = [ex.Literal(text), ex.Literal(text, language="de"), self.integer(), NAMESPACE + "page"]
        return self.random.choice(values)

    def annotations(self, nested=True):
        return ex.as_set(
            ax.Annotation(
                self.annotation_property(),
                self.annotation_value(),
                annotations=self.annotations(nested=False) if nested and self.chance(0.2) else (),
            )
            for _ in range(self.random.choice([0, 0, 1, 2]))
        )

    def annotation_axioms(self, entities):
        label, note, iri = (
            ex.AnnotationProperty(LABEL),
            self.any_of([_NOTE]),
            self.any_of([e.iri for e in entities]),
        )
        labels = [
            ax.AnnotationAssertion(label, entity.iri, ex.Literal(f"the {entity.iri[len(NAMESPACE) :]}"))
            for entity in entities
        ]
        shapes = [
            *5 * [(ax.AnnotationAssertion, self.annotation_property, iri, self.annotation_value)],
            (ax.SubAnnotationPropertyOf, note, lambda: ex.AnnotationProperty(COMMENT)),
            (ax.AnnotationPropertyDomain, note, lambda: self.named_class().iri),
            (ax.AnnotationPropertyRange, note, lambda: XSD + "string"),
        ]
        return labels + [self.build(shapes, annotations=self.annotations()) for _ in entities]
