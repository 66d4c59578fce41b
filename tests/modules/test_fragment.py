from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from ontocarve.extraction.fragment import Content, store_fragment
from ontocarve.extraction.options import Presentation
from ontocarve.extraction.properties import with_properties
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.vocabulary import LABEL
from tests.modules.documents import as_bytes, axiom_set, fragment_of, indexed, iris, module_of, ontology
from tests.random_ontologies import random_ontology, random_signature

CAT = """
    Annotation(rdfs:comment "about pets") SubClassOf(Annotation(:source "a book") :Cat :Pet)
    AnnotationAssertion(rdfs:label :Cat "cat"@en-GB) AnnotationAssertion(rdfs:label :Cat "chat"@fr)
    AnnotationAssertion(rdfs:label :Pet "pet") AnnotationAssertion(:note :Cat "purrs"@en)
    AnnotationAssertion(:note :Cat _:sound) AnnotationAssertion(rdfs:label :note "note")
    AnnotationAssertion(rdfs:comment :note "free text") AnnotationAssertion(rdfs:label :Dog "dog")
    Declaration(Class(:Dog))
"""


@pytest.fixture
def cat(tmp_path):
    index = indexed(tmp_path / "source", ontology(CAT))
    return lambda **options: fragment_of(index, tmp_path / "f", iris("Cat"), type="bot", **options).load()


def texts(fragment):
    values = (axiom.value for axiom in fragment.axioms if isinstance(axiom, ax.AnnotationAssertion))
    return {value.text if isinstance(value, ex.Literal) else "_" for value in values}


def test_annotations_by_property_and_language(cat):
    assert texts(cat()) == {"cat", "chat", "pet", "purrs", "note", "_"}
    assert texts(cat(annotation_properties=[LABEL])) == {"cat", "chat", "pet"}
    assert texts(cat(annotation_properties=[])) == set()
    assert texts(cat(languages=["EN"])) == {"cat", "pet", "purrs", "note", "_"}
    assert texts(cat(languages=["en-US"], annotation_properties=[LABEL])) == {"pet"}


def test_anonymous_individuals_keep_their_annotations(tmp_path):
    kept = """
        AnnotationAssertion(:note :Cat _:note) AnnotationAssertion(:by _:note _:author)
        AnnotationAssertion(:name _:author "Ann") AnnotationAssertion(:wrote _:author _:note)
        SubClassOf(Annotation(:source _:book) :Cat :Pet) AnnotationAssertion(:name _:book "Pets")
        ClassAssertion(:Cat _:stray) AnnotationAssertion(:name _:stray "Tom")
        AnnotationAssertion(rdfs:label :name "name")"""
    others = 'AnnotationAssertion(:note :Dog _:bark) AnnotationAssertion(:name _:bark "Woof")'
    index = indexed(tmp_path / "source", ontology(kept + others + "Declaration(Class(:Dog))"))
    fragment = fragment_of(index, tmp_path / "f", iris("Cat"), type="bot").load()
    assert {axiom for axiom in fragment.axioms if not isinstance(axiom, ax.Declaration)} == axiom_set(kept)


def test_the_header(cat):
    assert (cat().iri, cat().annotations) == ("http://example.org/m", ())
    chosen = cat(output_iri="urn:out", copy_ontology_annotations=True)
    assert (chosen.iri, chosen.annotations) == ("urn:out", ontology(CAT).annotations)


def test_sources_are_given_or_guessed(cat):
    assert set(cat(annotate_with_source=True, sources={iris("Pet")[0]: "urn:pets"}).axioms) >= axiom_set("""
        AnnotationAssertion(rdfs:isDefinedBy :Cat <http://example.org/m>)
        AnnotationAssertion(rdfs:isDefinedBy :Pet <urn:pets>)""")


def test_a_source_is_the_ontology_that_defines_the_term(tmp_path):
    root = "Declaration(Class(<urn:x:Pet>)) SubClassOf(:Cat <urn:x:Pet>) SubClassOf(:Cat <urn:x:Hunter>)"
    pets = replace(ontology('AnnotationAssertion(rdfs:label <urn:x:Pet> "pet")'), iri="urn:pets")
    index = indexed(tmp_path / "source", ontology(root), pets)
    found = fragment_of(index, tmp_path / "f", iris("Cat"), type="bot", annotate_with_source=True).load()
    assert {a for a in found.axioms if "isDefinedBy" in repr(a)} == axiom_set("""
        AnnotationAssertion(rdfs:isDefinedBy :Cat <http://example.org/m>)
        AnnotationAssertion(rdfs:isDefinedBy <urn:x:Hunter> <http://example.org/m>)
        AnnotationAssertion(rdfs:isDefinedBy <urn:x:Pet> <urn:pets>)""")


@pytest.mark.parametrize("type", ["bot", "mireot"])
def test_what_a_value_names_keeps_its_declaration_and_label(tmp_path, type):
    tags = """AnnotationAssertion(:in :Cat :pets)
        AnnotationAssertion(Annotation(:kind :kid) :word :Cat "puss")
        Declaration(AnnotationProperty(:pets)) SubAnnotationPropertyOf(:pets :Subset)
        AnnotationAssertion(rdfs:comment :pets "Kept at home") AnnotationAssertion(rdfs:seeAlso :Cat :Dog)
        Declaration(AnnotationProperty(:kid)) AnnotationAssertion(rdfs:label :kid "children's word")"""
    dog = 'Declaration(Class(:Dog)) AnnotationAssertion(rdfs:label :Dog "dog")'
    rest = """Declaration(Class(:Cat)) SubAnnotationPropertyOf(:wild :Subset)
        AnnotationAssertion(:word :Dog "pup")"""
    index = indexed(tmp_path / "source", ontology(tags + dog + rest))
    found = set(fragment_of(index, tmp_path / "f", iris("Cat"), type=type).load().axioms)
    assert found >= axiom_set(tags)
    assert found & axiom_set(dog) == (axiom_set(dog) if type == "bot" else set())
    assert found & axiom_set(rest) == axiom_set("Declaration(Class(:Cat))")


def test_excluded_imports_give_neither_axioms_nor_annotations(tmp_path):
    root = "SubClassOf(:Cat :Pet) Declaration(Class(:Cat)) Declaration(Class(:Pet))"
    index = indexed(tmp_path / "source", ontology(root), ontology(CAT + "SubClassOf(:Pet :Animal)"))
    fragment = fragment_of(index, tmp_path / "f", iris("Cat"), type="bot", imports="exclude")
    assert set(fragment.load().axioms) == axiom_set(root)


def test_derived_axioms_bring_their_terms_labels_and_new_names_are_declared(tmp_path):
    source, derived = (
        indexed(tmp_path / "source", ontology(CAT)).stored,
        ontology("SubClassOf(:Dog :New)").axioms,
    )
    store_fragment(tmp_path / "f", source, Content(np.arange(0), np.arange(0), derived), Presentation())
    assert set(StoredOntology(tmp_path / "f").load().axioms) == axiom_set("""SubClassOf(:Dog :New)
        Declaration(Class(:Dog)) Declaration(Class(:New)) AnnotationAssertion(rdfs:label :Dog "dog")""")


def test_a_punned_term_and_a_term_in_no_axiom(tmp_path):
    stated = """Declaration(Annotation(rdfs:comment "why") Class(:A)) Declaration(NamedIndividual(:A))
        AnnotationAssertion(rdfs:label :A "a")"""
    index = indexed(tmp_path / "source", ontology(f"{stated} Declaration(Class(:B))"))
    found = fragment_of(index, tmp_path / "f", iris("A")).load().axioms
    assert set(found) == axiom_set(f"{stated} Declaration(Class(:A))")


def test_no_terms_give_an_empty_fragment(tmp_path):
    assert fragment_of(indexed(tmp_path / "source", ontology(CAT)), tmp_path / "f", []).load().axioms == []


@pytest.mark.parametrize("seed", range(30))
def test_an_excerpt_is_the_module_with_its_annotations_whatever_the_sources_order(tmp_path, seed):
    source = random_ontology(seed, size=15, classes=15, annotated=True)
    seeds = random_signature(seed, source, 0.2)
    terms = [entity.iri for entity in seeds]
    fragment = fragment_of(indexed(tmp_path / "source", source), tmp_path / "f", terms)

    logic = module_of(source.axioms, seeds)
    assertions = [axiom for axiom in source.axioms if isinstance(axiom, ax.AnnotationAssertion)]
    described = {entity.iri for entity in seeds | signature(map(ax.bare, logic))}
    expected = [*logic, *(axiom for axiom in assertions if axiom.subject in described)]
    used = {entity.iri for entity in signature(expected)}
    expected += [axiom for axiom in assertions if axiom.subject in used and axiom.property.iri == LABEL]
    expected += [ax.Declaration(e) for e in seeds | signature(expected) if not e.built_in]
    assert set(fragment.load().axioms) == set(expected)

    for axiom_id, axiom in enumerate(fragment.axioms()):
        assert set(map(fragment.entity, fragment.signatures[axiom_id])) == signature([axiom])
    shuffled = replace(source, axioms=Random(seed).sample(source.axioms, len(source.axioms)))
    again = fragment_of(indexed(tmp_path / "shuffled", shuffled), tmp_path / "g", terms[::-1])
    assert as_bytes(again.load()) == as_bytes(fragment.load())


@pytest.mark.parametrize(
    ("properties", "joined"), [("none", ""), ("connecting", "group r"), ("all", "d group r s t")]
)
def test_properties_that_join_the_signature(tmp_path, properties, joined):
    stored = indexed(
        tmp_path / "source",
        ontology("""SubClassOf(:A ObjectIntersectionOf(ObjectSomeValuesFrom(:s :Other)
            ObjectSomeValuesFrom(:group ObjectAllValuesFrom(ObjectInverseOf(:r) :B))))
            SubClassOf(:Other ObjectSomeValuesFrom(:t :B)) DataPropertyDomain(:d :A)"""),
    ).stored
    found = with_properties(stored, stored.with_iris(iris("A B")), properties)
    assert [stored.iris[entity_id] for entity_id in found] == iris(f"A B {joined}")
