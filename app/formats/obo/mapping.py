"""The clauses of Term, Typedef and Instance stanzas as axioms."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from msgspec.structs import replace

from ontocarve.formats.context import Context
from ontocarve.formats.obo import syntax, tags
from ontocarve.formats.obo.annotations import TRUE, AnnotationMapping, Annotations, boolean, exact_ids
from ontocarve.formats.obo.names import PREFIXED_ID, Names
from ontocarve.formats.obo.syntax import ClauseError, Qualifiers
from ontocarve.formats.obo.tags import Implied
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.vocabulary import DEPRECATED, LABEL, OBSOLESCENCE_REASON, REPLACED_BY, TERMS_MERGED

_Operands = list[tuple[ex.ClassExpression, Annotations]]
_CLASS_TAGS = frozenset(
    ("is_a", "relationship", "intersection_of", "union_of", "equivalent_to", "disjoint_from")
)
_RELATION_TAGS = _CLASS_TAGS | {
    *("inverse_of", "domain", "range", "transitive_over", "holds_over_chain", "equivalent_to_chain"),
    *tags.CHARACTERISTICS,
}
_MAX_CARDINALITY_DIGITS = 18
SUCCESSOR_PROPERTIES = frozenset(map(tags.tag_iri, tags.SUCCESSOR_TAGS))
_STANDARD_NAMES = Names(None, {})


def plain(axiom: ax.AnyAxiom) -> ax.AnyAxiom:
    """The axiom as a clause may give it: with no annotations or language, and with a successor's IRI."""
    if isinstance(axiom, ax.AnnotationAssertion) and isinstance(axiom.value, ex.Literal):
        if axiom.property.iri in SUCCESSOR_PROPERTIES and PREFIXED_ID.fullmatch(axiom.value.text):
            return replace(axiom, value=_STANDARD_NAMES.iri(axiom.value.text), annotations=())
        if axiom.value.language:
            return replace(axiom, value=ex.Literal(axiom.value.text), annotations=())
    return ax.bare(axiom)


def merged_into(entity: ex.Entity, former: str) -> list[ax.Axiom]:
    """What an alt_id implies about the IRI that it names."""
    return [
        ax.Declaration(type(entity)(former)),
        ax.AnnotationAssertion(ex.AnnotationProperty(DEPRECATED), former, TRUE),
        ax.AnnotationAssertion(ex.AnnotationProperty(REPLACED_BY), former, entity.iri),
        ax.AnnotationAssertion(ex.AnnotationProperty(OBSOLESCENCE_REASON), former, TERMS_MERGED),
    ]


class Mapping:
    def __init__(self, names: Names, context: Context) -> None:
        self.annotations = AnnotationMapping(names)
        self.iri = self.annotations.iri
        self.relations: set[str] = set()
        self.metadata_relations: set[str] = set()
        self.class_level_relations: set[str] = set()
        """The three sets of relations hold IRIs, and are filled from the Typedefs first."""
        self._context = context
        self._class = cache(lambda id: ex.Class(self.iri(id)))
        self._relation = cache(lambda id: ex.ObjectProperty(self.iri(id)))
        self.fillers: dict[str, None] = {}
        """The IRIs of the classes in restrictions, which are declared whether or not they have a stanza."""
        self._definitions: defaultdict[tuple[ex.Class, str], _Operands] = defaultdict(list)
        self._logic: dict[type[ex.Entity], tuple[frozenset[str], Callable[..., ax.Axiom | None]]] = {
            ex.Class: (_CLASS_TAGS, self._class_axiom),
            ex.ObjectProperty: (_RELATION_TAGS, self._relation_axiom),
            ex.AnnotationProperty: (frozenset(("is_a", "relationship")), self._metadata_axiom),
            ex.NamedIndividual: (frozenset(("instance_of", "relationship", "property_value")), self._fact),
        }

    def entity(self, kind: str, id: str) -> ex.Entity:
        """What a stanza is about."""
        if kind == "term":
            return self._class(id)
        if kind == "instance":
            return ex.NamedIndividual(self.iri(id))
        if self.iri(id) in self.metadata_relations:
            return ex.AnnotationProperty(self.iri(id))
        return self._relation(id)

    def is_logical(self, kind: type[ex.Entity], tag: str) -> bool:
        """Whether such a clause can be anything but an annotation assertion."""
        return tag in self._logic[kind][0]

    def axiom(self, entity: ex.Entity, tag: str, value: str) -> ax.Axiom | None:
        """None for a clause that is part of a definition, or that has no meaning in OWL."""
        logical_tags, logical_axiom = self._logic[type(entity)]
        if tag in logical_tags:
            return logical_axiom(entity, tag, value)
        return self.annotations.assertion(tag)(entity.iri, value)

    def definitions(self, view_relation: str | None = None) -> Iterator[ax.Axiom]:
        """The equivalences that `intersection_of` and `union_of` clauses built up since the last call."""
        while self._definitions:
            (defined, tag), parts = self._definitions.popitem()
            operands = tuple(operand for operand, _ in parts)
            if len(operands) == 1:
                detail = "A lone intersection_of or union_of clause was read as an equivalence."
                self._context.warn("lone_operand", detail, defined.iri)
            connective = ex.ObjectUnionOf if tag == "union_of" else ex.ObjectIntersectionOf
            definition = ex.junction(connective, operands)
            if view_relation:
                definition = ex.ObjectSomeValuesFrom(self._relation(view_relation), definition)
            annotations = tuple(annotation for _, notes in parts for annotation in notes)
            yield ax.EquivalentClasses((defined, definition), annotations=annotations)

    def implied_by_tags(self) -> dict[Implied, list[ax.Axiom]]:
        """The declarations and labels that the OBO mapping adds for the tags met so far."""
        used, label = self.annotations.tags, ex.AnnotationProperty(LABEL)
        return {
            Implied.TAG_DECLARATIONS: [ax.Declaration(property) for property in used.values()],
            Implied.TAG_LABELS: [
                ax.AnnotationAssertion(label, iri, ex.Literal(text))
                for tag, (iri, text) in tags.LABELLED_TAGS.items()
                if tag in used
            ],
        }

    def _class_axiom(self, term: ex.Class, tag: str, value: str) -> ax.Axiom | None:
        ids, qualifiers = syntax.ids(value)
        notes = self.annotations.of_qualifiers(qualifiers)
        subject = self._in_context(term, dict(qualifiers)) if qualifiers else term
        match tag, ids:
            case "is_a", [parent]:
                return ax.SubClassOf(subject, self._class(parent), annotations=notes)
            case "relationship", [relation, _] if self.iri(relation) in self.metadata_relations:
                return self.annotations.property_value(term.iri, value)
            case "relationship", [relation, filler]:
                return ax.SubClassOf(
                    subject, self._restriction(relation, filler, qualifiers), annotations=notes
                )
            case "equivalent_to", [other]:
                return ax.EquivalentClasses((subject, self._class(other)), annotations=notes)
            case "disjoint_from", [other]:
                return ax.DisjointClasses((subject, self._class(other)), annotations=notes)
            case "intersection_of" | "union_of", [genus]:
                self._definitions[term, tag].append((self._class(genus), notes))
            case "intersection_of" | "union_of", [relation, filler]:
                self._definitions[term, tag].append((self._restriction(relation, filler, qualifiers), notes))
            case _:
                raise _wrong_count(tag, ids)
        return None

    def _in_context(self, term: ex.Class, qualifiers: dict[str, str]) -> ex.ClassExpression:
        """C {gci_relation=R, gci_filler=F} stands for C ⊓ ∃R.F."""
        relation, filler = qualifiers.get("gci_relation"), qualifiers.get("gci_filler")
        if relation and filler:
            return ex.ObjectIntersectionOf((term, self._restriction(relation, filler, ())))
        if relation or filler:
            raise ClauseError("gci_relation and gci_filler are expected together")
        return term

    def _restriction(self, relation: str, target: str, qualifiers: Qualifiers) -> ex.ClassExpression:
        property, filler = self._relation(relation), self._class(target)
        self.fillers[filler.iri] = None
        if qualifiers and (quantified := _quantified(property, filler, dict(qualifiers))):
            return quantified
        if property.iri in self.class_level_relations:
            return ex.ObjectHasValue(property, ex.NamedIndividual(filler.iri))
        return ex.ObjectSomeValuesFrom(property, filler)

    def _relation_axiom(self, relation: ex.ObjectProperty, tag: str, value: str) -> ax.Axiom | None:
        ids, qualifiers = syntax.ids(value)
        notes = self.annotations.of_qualifiers(qualifiers)
        if tag in tags.CHARACTERISTICS:
            if boolean(value)[0]:
                return tags.CHARACTERISTICS[tag](relation, annotations=notes)
            return self.annotations.assertion(tag)(relation.iri, value)
        others = tuple(map(self._relation, ids))
        match tag, others:
            case "is_a", [parent]:
                return ax.SubObjectPropertyOf(relation, parent, annotations=notes)
            case "inverse_of", [other]:
                return ax.InverseObjectProperties((relation, other), annotations=notes)
            case "equivalent_to", [other]:
                return ax.EquivalentObjectProperties((relation, other), annotations=notes)
            case "disjoint_from", [other]:
                return ax.DisjointObjectProperties((relation, other), annotations=notes)
            case "domain", [other]:
                return ax.ObjectPropertyDomain(relation, ex.Class(other.iri), annotations=notes)
            case "range", [other]:
                return ax.ObjectPropertyRange(relation, ex.Class(other.iri), annotations=notes)
            case "transitive_over", [other]:
                chain = ax.ObjectPropertyChain((relation, other))
                return ax.SubObjectPropertyOf(chain, relation, annotations=notes)
            case "holds_over_chain" | "equivalent_to_chain", [_, _, *_]:
                if tag == "equivalent_to_chain":
                    notes += (
                        ax.Annotation(ex.AnnotationProperty(tags.REVERSIBLE_CHAIN), ex.Literal("true")),
                    )
                return ax.SubObjectPropertyOf(ax.ObjectPropertyChain(others), relation, annotations=notes)
            case "relationship", [link, _] if link.iri in self.metadata_relations:
                return self.annotations.property_value(relation.iri, value)
            case "relationship" | "intersection_of" | "union_of", [_, *_]:
                detail = "OWL has no axiom for these clauses of a Typedef, so they were left out."
                self._context.warn("unmapped_clause", detail, f"{relation.iri} {tag}: {value}")
                return None
        raise _wrong_count(tag, ids)

    def _metadata_axiom(self, property: ex.AnnotationProperty, tag: str, value: str) -> ax.Axiom:
        if tag == "relationship":
            return self.annotations.property_value(property.iri, value)
        [parent], qualifiers = exact_ids(value, 1)
        notes = self.annotations.of_qualifiers(qualifiers)
        return ax.SubAnnotationPropertyOf(
            property, ex.AnnotationProperty(self.iri(parent)), annotations=notes
        )

    def _fact(self, individual: ex.NamedIndividual, tag: str, value: str) -> ax.Axiom:
        if tag == "instance_of":
            [parent], qualifiers = exact_ids(value, 1)
            notes = self.annotations.of_qualifiers(qualifiers)
            return ax.ClassAssertion(self._class(parent), individual, annotations=notes)
        link = self.annotations.property_value(individual.iri, value)
        relation = link.property.iri
        logical = tag == "relationship" or relation in self.relations
        if logical and relation not in self.metadata_relations and isinstance(link.value, str):
            return ax.ObjectPropertyAssertion(
                ex.ObjectProperty(relation),
                individual,
                ex.NamedIndividual(link.value),
                annotations=link.annotations,
            )
        return link


def _wrong_count(tag: str, ids: list[str]) -> ClauseError:
    return ClauseError(f"{tag} cannot take {len(ids)} {'id' if len(ids) == 1 else 'ids'}")


def _quantified(
    property: ex.ObjectProperty, filler: ex.Class, qualifiers: dict[str, str]
) -> ex.ClassExpression | None:
    """The restriction that qualifiers ask for in place of ∃R.C."""
    exactly, least, most = (
        _cardinality(qualifiers.get(key)) for key in ("cardinality", "minCardinality", "maxCardinality")
    )
    if exactly:
        return ex.ObjectExactCardinality(exactly, property, filler)
    if exactly == 0 or most == 0:
        return ex.ObjectAllValuesFrom(property, ex.ObjectComplementOf(filler))
    bounds: list[ex.ClassExpression] = []
    if least is not None:
        bounds.append(ex.ObjectMinCardinality(least, property, filler))
    if most is not None:
        bounds.append(ex.ObjectMaxCardinality(most, property, filler))
    if not bounds and qualifiers.get("all_only", "").lower() == "true":
        bounds.append(ex.ObjectAllValuesFrom(property, filler))
        if qualifiers.get("all_some", "").lower() == "true":
            bounds.append(ex.ObjectSomeValuesFrom(property, filler))
    return ex.junction(ex.ObjectIntersectionOf, bounds)


def _cardinality(text: str | None) -> int | None:
    if text is None:
        return None
    if not text.isdecimal() or len(text) > _MAX_CARDINALITY_DIGITS:
        raise ClauseError(f"the cardinality {text[:30]!r} is not a whole number of ordinary size")
    return int(text)
