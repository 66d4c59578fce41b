"""Writers spell one axiom of each pattern. Whatever fills its slots must come out as it would alone."""

import random

import pytest
from msgspec.structs import replace

from ontocarve.formats.obo.tags import tag_iri
from ontocarve.formats.patterns import Patterns
from ontocarve.formats.slot_values import Values
from ontocarve.formats.writing import FORMATS
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.coded import CodedAxioms, coded_document
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.vocabulary import OBO, OWL, XSD_BOOLEAN
from tests.formats.round_trip import UNCHANGED, changes_on_rereading, written
from tests.random_ontologies import random_ontology

IRIS = [
    *(f"{OBO}A_{number}" for number in range(4)),
    *(OBO + "k#near", "https://example.org/a,b", "https://example.org/a&b", "https://example.org/é!"),
    *("urn:x:1", "mailto:a@b", "GO:1"),
]
TEXTS = [
    "A:1",
    "A:2",
    "RO:1",
    "near",
    "true",
    "false",
    "2026-01-01",
    "two words",
    "http://a/b",
    "http://a/b|c",
    "",
    "\x01",
]
MARKS = [*" \t\n\\\"!{}[],=:<&'aW\u2028\u00a0é␍", "://", "\x1c", "\x85", ' {a="b"}', " ! "]
TAGS = [
    "name",
    "def",
    "xref",
    "EXACT",
    "NARROW",
    "id",
    "alt_id",
    "namespace",
    "comment",
    "subset",
    "consider",
]
TAGS += ["replaced_by", "is_obsolete", "creation_date", "has_synonym_type", "all_only", "source"]
TAGS += ["shorthand", "is_metadata_tag"]


def ontology_of_few_patterns(seed):
    """Each pattern is drawn from one seed, and its values from another."""
    values = random.Random(seed)

    def axiom(shape):
        def iri():
            return values.choice(IRIS)

        def term():
            return ex.Class(iri() if values.random() < 0.95 else OWL + "Thing")

        def relation():
            return ex.ObjectProperty(iri())

        def some():
            return ex.ObjectSomeValuesFrom(ex.ObjectProperty(f"{OBO}RO_{shape.randrange(2)}"), term())

        def value():
            text = values.choice(
                [values.choice(TEXTS), "".join(values.choices(MARKS, k=values.randint(1, 4)))]
            )
            forms = [(), (), (), (XSD_BOOLEAN,), (ex.XSD_STRING, "en"), (ex.XSD_STRING, "en_us"), None]
            return iri() if (form := shape.choice(forms)) is None else ex.Literal(text, *form)

        def property():
            return ex.AnnotationProperty(tag_iri(shape.choice(TAGS)))

        notes = tuple(ax.Annotation(property(), value()) for _ in range(shape.choice([0, 0, 1, 2])))
        makers = [
            lambda: ax.Declaration(shape.choice(ex.ENTITY_TYPES)(iri())),
            lambda: ax.SubClassOf(term(), shape.choice([term, some])()),
            lambda: ax.SubClassOf(
                shape.choice([some, lambda: ex.ObjectIntersectionOf((term(), some()))])(), some()
            ),
            lambda: ax.EquivalentClasses((term(), ex.ObjectIntersectionOf((term(), term(), some())))),
            lambda: ax.ObjectPropertyAssertion(relation(), *map(ex.NamedIndividual, (iri(), iri()))),
            lambda: ax.SubObjectPropertyOf(ax.ObjectPropertyChain((relation(), relation())), relation()),
            lambda: ax.DisjointClasses((term(), term())),
            lambda: ax.ClassAssertion(term(), ex.NamedIndividual(iri())),
            *[lambda: ax.AnnotationAssertion(property(), iri(), value())] * 8,
        ]
        return replace(shape.choice(makers)(), annotations=ex.as_set(notes))

    axioms = [axiom(random.Random(100 * seed + shape)) for shape in range(12) for _ in range(6)]
    kinds = [ex.Class, ex.Class, ex.ObjectProperty, ex.AnnotationProperty, ex.DataProperty]
    declared = [ax.Declaration(values.choice(kinds)(iri)) for iri in values.sample(IRIS, 8)]
    return Ontology(iri=OBO + "k.owl", axioms=list(dict.fromkeys(axioms + declared)))


def without_slots(monkeypatch):
    survey = Values._survey

    def fix_all(values, code):
        survey(values, code)
        values.is_fixed[:] = True

    monkeypatch.setattr(Values, "_survey", fix_all)


@pytest.mark.parametrize("syntax", FORMATS)
def test_filled_slots_read_back_and_lose_no_more_than_axioms_written_alone(syntax, monkeypatch):
    for seed in range(8, 20):
        ontology = ontology_of_few_patterns(seed)
        content, left_out = written(ontology, syntax)
        assert changes_on_rereading(ontology, syntax, content, left_out) == UNCHANGED, seed
        with monkeypatch.context() as patch:
            without_slots(patch)
            alone, left_out_alone = written(ontology, syntax)
        assert set(left_out) == set(left_out_alone), seed
        # Operands may change places, so the characters are compared.
        assert sorted(content) == sorted(alone), seed


def test_axioms_share_patterns():
    axioms = [
        ax.SubClassOf(ex.Class(f"urn:{number}"), ex.Class(f"urn:{number // 2}")) for number in range(50)
    ]
    assert len(Patterns(Values(CodedAxioms(axioms)))) == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_stored_ontology_is_written_alike_whatever_the_order_of_its_source(seed, tmp_path):
    axioms = [*ontology_of_few_patterns(seed).axioms, *random_ontology(seed, annotated=True).axioms]
    # Versions of one axiom, and a declaration that is both plain and annotated.
    note = ax.Annotation(ex.AnnotationProperty(tag_iri("source")), ex.Literal("again"))
    axioms += [replace(axiom, annotations=(note,)) for axiom in axioms[::5]]
    documents = []
    for name, order in (("forth", axioms), ("back", axioms[::-1])):
        store_ontology(tmp_path / name, [Ontology(axioms=order)])
        documents.append(coded_document(StoredOntology(tmp_path / name)))
    assert sorted(documents[0].axioms, key=repr) == sorted(set(axioms), key=repr)
    for syntax in FORMATS:
        assert written(documents[0], syntax) == written(documents[1], syntax), syntax
