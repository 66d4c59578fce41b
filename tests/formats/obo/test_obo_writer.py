import gzip
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ontocarve.example import EXAMPLE
from ontocarve.formats import functional
from ontocarve.formats.obo.tags import TAG_IRIS, tag_iri
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import signature
from ontocarve.owl.vocabulary import OBO, XSD, XSD_BOOLEAN
from tests.formats.obo.documents import assert_strict_readers_accept, axioms, read, written
from tests.formats.round_trip import UNCHANGED, changes_in_owl_api
from tests.oracles.owlapi import owlapi
from tests.random_ontologies import random_ontology

KITCHEN = Path(__file__).with_name("kitchen.obo").read_bytes()

IRIS = st.sampled_from(
    [
        OBO + "A_1",
        OBO + "RO_2",
        OBO + "k#near",
        "https://example.org/a,b",
        "https://example.org/a!",
        "mailto:a@b",
    ]
)
TAGS = [
    *TAG_IRIS,
    "id",
    "is_metadata_tag",
    "is_class_level",
    "creation_date",
    "cardinality",
    "default-namespace",
    "date",
]
COMMON_TAGS = ["name", "def", "xref", "EXACT", "id", "shorthand", "alt_id", "comment", "is_metadata_tag"]
PROPERTIES = st.builds(
    ex.AnnotationProperty, (st.sampled_from(COMMON_TAGS) | st.sampled_from(TAGS)).map(tag_iri) | IRIS
)
TEXTS = st.sampled_from(["A:1", "RO:2", "near", "true", "1.2", "http://a/b|c", "http://a/b,c"]) | st.text(
    ' \t\n\r\\"!{}[],=:aW\u2028é', max_size=6
)
VALUES = st.one_of(
    st.builds(ex.Literal, TEXTS),
    st.builds(ex.Literal, TEXTS, language=st.sampled_from(["en", "fr"])),
    st.sampled_from([ex.Literal("true", XSD_BOOLEAN), ex.Literal("2026-01-01", XSD + "date")]),
    IRIS,
)
NOTES = st.just(()) | st.lists(
    st.builds(ax.Annotation, PROPERTIES, VALUES, annotations=st.just(())), max_size=2
).map(tuple)
CLASSES, RELATIONS = st.builds(ex.Class, IRIS), st.builds(ex.ObjectProperty, IRIS)
SOME = st.builds(ex.ObjectSomeValuesFrom, RELATIONS, CLASSES)
ASSERTIONS = st.builds(ax.AnnotationAssertion, PROPERTIES, IRIS, VALUES, annotations=NOTES)
OTHER_AXIOMS = st.one_of(
    st.builds(ax.SubClassOf, CLASSES, CLASSES | SOME, annotations=NOTES),
    st.builds(
        ax.EquivalentClasses,
        st.tuples(CLASSES, st.builds(ex.ObjectIntersectionOf, st.tuples(CLASSES, SOME))),
        annotations=NOTES,
    ),
    st.builds(ax.ObjectPropertyDomain, RELATIONS, CLASSES, annotations=NOTES),
    st.builds(ax.SubAnnotationPropertyOf, PROPERTIES, PROPERTIES, annotations=NOTES),
)
DECLARATIONS = st.builds(
    ax.Declaration, CLASSES | RELATIONS | st.builds(ex.AnnotationProperty, IRIS), annotations=st.just(())
)


@st.composite
def awkward_ontologies(draw):
    """Few names, much punning, every tag's property, and text full of OBO's own marks."""
    iri = draw(st.sampled_from([None, OBO + "k.owl", "https://example.org/k", "file:k"]))
    versions = [None, OBO + "k/2026/k.owl", "https://example.org/k/2"]
    return Ontology(
        iri=iri,
        version_iri=iri and draw(st.sampled_from(versions)),
        annotations=ex.as_set(draw(NOTES)),
        axioms=[
            *draw(st.lists(DECLARATIONS, min_size=6, max_size=10)),
            *draw(st.lists(ASSERTIONS, min_size=6, max_size=12)),
            *draw(st.lists(OTHER_AXIOMS, min_size=2, max_size=5)),
        ],
    )


def assert_reads_back(ontology):
    content = written(ontology)
    again = read(content)
    assert set(again.axioms) == set(ontology.axioms)
    assert replace(again, axioms=[], prefixes={}) == replace(ontology, axioms=[], prefixes={})
    assert written(replace(ontology, axioms=ontology.axioms[::-1])) == content
    return content


def assert_owl_api_agrees(ontology):
    assert changes_in_owl_api(owlapi(), ontology, "obo", written(ontology), []) == UNCHANGED


@settings(max_examples=80)
@given(awkward_ontologies())
def test_awkward_ontologies_read_back(ontology):
    assert_strict_readers_accept(assert_reads_back(ontology))


@settings(max_examples=30)
@given(awkward_ontologies())
def test_owl_api_finds_the_logic_of_awkward_ontologies(ontology):
    # In any syntax, OWL API turns an annotation made with an object property into a logical axiom.
    relations = {entity.iri for entity in signature(ontology.axioms) if isinstance(entity, ex.ObjectProperty)}
    punning = [
        a for a in ontology.axioms if isinstance(a, ax.AnnotationAssertion) and a.property.iri in relations
    ]
    assert_owl_api_agrees(
        replace(ontology, axioms=[axiom for axiom in ontology.axioms if axiom not in punning])
    )


@pytest.mark.parametrize("profile", ["EL", "everything"])
def test_generated_ontologies_read_back(profile):
    for seed in range(40):
        assert_strict_readers_accept(assert_reads_back(random_ontology(seed, profile, annotated=True)))


@pytest.mark.parametrize("profile", ["EL", "everything"])
def test_owl_api_finds_the_logic_of_generated_ontologies(profile):
    for seed in range(15):
        assert_owl_api_agrees(random_ontology(seed, profile, annotated=True))


def test_imports_are_kept():
    assert_reads_back(Ontology(iri=OBO + "k.owl", imports=(OBO + "ro.owl", "urn:k")))


def test_an_ontology_that_came_from_obo_keeps_its_clauses():
    lines = assert_reads_back(read(KITCHEN)).decode().splitlines()
    assert {
        "data-version: releases/2026-01-01",
        'subsetdef: staples "Everyday foods"',
        'synonymtypedef: regional "Regional name" EXACT',
        "alt_id: KIT:100",
        'synonym: "burnt cream" EXACT regional [KIT:uk]',
        'is_a: KIT:2 {is_inferred="true"} ! dessert',
        "relationship: has_part KIT:3",
        'intersection_of: has_part KIT:11 {source="menu"}',
        "id: KIT:old_dish",
        "transitive_over: KIT:20",
    } <= set(lines)
    assert "id: KIT:100" not in lines
    assert not any("! not implied" in line for line in lines)


def test_the_root_gets_no_clause_and_a_successor_keeps_its_tag():
    stated = """Declaration(Class(:A_1)) SubClassOf(:A_1 owl:Thing) Declaration(Class(owl:Thing))
        AnnotationAssertion(:IAO_0100001 :A_1 "A:2") AnnotationAssertion(o:consider :A_1 :A_3)"""
    content = assert_reads_back(Ontology(axioms=list(axioms(stated))))
    assert content.endswith(b"\n\n[Term]\nid: A:1\nreplaced_by: A:2\nconsider: A:3\n")
    assert content.count(b"[Term]") == 1


def test_the_comment_is_still_read_on_a_line_of_its_own():
    assert not read(
        "format-version: 1.2\n! not implied: declarations ids tag-labels tag-declarations\n[Term]\nid: A:1\n"
    ).axioms


def test_text_with_a_language_still_shows_in_its_stanza():
    content = assert_reads_back(functional.parse(EXAMPLE.read_text()))
    assert b"#Football\nname: football\ndef: " in content


@pytest.mark.parametrize("name", ["syntaxes/ro.obo.gz", "large/envo-2025.obo.gz"])
def test_releases_read_back(corpus, name):
    ontology = read(gzip.decompress((corpus / name).read_bytes()))
    content = written(ontology)
    assert set(read(content).axioms) == set(ontology.axioms)
    assert_owl_api_agrees(ontology)
