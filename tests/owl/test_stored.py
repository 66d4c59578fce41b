import random

import pytest
from msgspec.structs import replace

from ontocarve.formats.functional import parse
from ontocarve.owl.axioms import DisjointClasses, EquivalentClasses, LogicalAxiom, bare
from ontocarve.owl.code import NODE_TYPES
from ontocarve.owl.expressions import Class, Entity, ObjectIntersectionOf
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import parts, signature
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from tests.counting import counts
from tests.random_ontologies import random_ontology

A, B = Class("urn:a"), Class("urn:b")


@pytest.fixture
def stored(tmp_path):
    def store(*documents):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.bin"
        store_ontology(path, documents)
        return StoredOntology(path)

    return store


def generated(seed):
    return random_ontology(seed, "everything", size=40, annotated=True)


def test_operands_are_sets():
    assert ObjectIntersectionOf((B, A, B)) == ObjectIntersectionOf((A, B))
    assert EquivalentClasses((A, B)) != DisjointClasses((A, B))


def test_a_class_disjoint_with_itself_keeps_both_operands():
    assert DisjointClasses((A, A)).operands == (A, A)


def test_the_generated_ontologies_use_every_kind_of_node():
    used = {type(part) for seed in range(40) for part in parts(*generated(seed).axioms)}
    assert {kind for kind in used if not issubclass(kind, Entity)} == set(NODE_TYPES)


@pytest.mark.parametrize("seed", range(40))
def test_what_is_stored_comes_back_with_a_true_index(stored, seed):
    source = generated(seed)
    ontology = stored(source)
    loaded = ontology.load()

    assert sorted(loaded.axioms, key=repr) == sorted(set(source.axioms), key=repr)
    assert replace(loaded, axioms=[]) == replace(source, axioms=[])
    assert ontology.counts() == counts(source.axioms)
    axioms = ontology.axioms()
    assert set(axioms) == {bare(axiom) for axiom in source.axioms if isinstance(axiom, LogicalAxiom)}
    for axiom_id, axiom in enumerate(axioms):
        assert {ontology.entity(i) for i in ontology.signatures[axiom_id]} == signature([axiom])
    for entity_id in range(ontology.entity_count):
        entity = ontology.entity(entity_id)
        assert ontology.find(entity) == entity_id
        mentioning = [i for i, axiom in enumerate(axioms) if entity in signature([axiom])]
        assert ontology.mentions[entity_id].tolist() == mentioning


def test_ids_do_not_depend_on_the_order_of_the_file(stored):
    source = generated(1)
    shuffled = replace(source, axioms=random.Random(0).sample(source.axioms, len(source.axioms)))
    assert stored(source).axioms() == stored(shuffled).axioms()


def test_an_axiom_comes_from_the_first_document_that_states_it(stored):
    root = parse("Ontology(<urn:root> Import(<urn:other>) SubClassOf(<urn:a> <urn:b>))")
    other = parse("Ontology(<urn:other> SubClassOf(<urn:a> <urn:b>) SubClassOf(<urn:b> <urn:c>))")
    ontology = stored(root, other)
    assert ontology.load(0) == root
    assert ontology.load(1) == replace(other, axioms=other.axioms[1:])


def test_an_empty_ontology_can_be_stored(stored):
    assert stored(Ontology()).load() == Ontology()


def test_the_label_shown_is_english_or_untagged_before_any_other(stored):
    ontology = stored(
        parse("""Prefix(skos:=<http://www.w3.org/2004/02/skos/core#>) Ontology(
        SubClassOf(<urn:a> <urn:b>) SubClassOf(<urn:b> <urn:c>)
        AnnotationAssertion(rdfs:label <urn:a> "chat"@fr)
        AnnotationAssertion(skos:prefLabel <urn:a> "cat"@en-GB)
        AnnotationAssertion(rdfs:label <urn:b> "Tier"@de))""")
    )
    assert [ontology.label(i) for i in ontology.ids_of(Class)] == ["cat", "Tier", None]
