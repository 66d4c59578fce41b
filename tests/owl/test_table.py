import numpy as np

from ontocarve.owl.arrays import row_keys
from ontocarve.owl.axioms import LogicalAxiom, bare
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.table import AxiomTable
from tests.formats.rdf.graphs import ontology

ROOT = ontology(
    """Declaration(Class(:A)) SubClassOf(<urn:a> :B) SubClassOf(<urn:a#b> :B) SubClassOf(<urn:a'> :B)
    SubClassOf(:A ObjectSomeValuesFrom(:r :B)) SubClassOf(Annotation(:p "why") :A :B) SubClassOf(:A :B)
    SubClassOf(:A ObjectSomeValuesFrom(:r ObjectComplementOf(:B))) SubClassOf(:A ObjectAllValuesFrom(:r :B))
    TransitiveObjectProperty(:r) AnnotationAssertion(:p :A "x"@en) AnnotationAssertion(:p _:a :A)"""
).axioms
IMPORTED = ontology(
    """Declaration(ObjectProperty(:s)) SubClassOf(Annotation(:q :C) :C ObjectSomeValuesFrom(:s :A))
    SubClassOf(:C :A) AnnotationAssertion(:q :D "1"^^xsd:integer) AnnotationAssertion(:q :D :A)"""
).axioms


def test_a_table_holds_the_axioms_that_it_was_given():
    table = AxiomTable(ROOT)
    assert sorted(table, key=repr) == sorted(ROOT, key=repr)
    table.extend(AxiomTable(IMPORTED))
    assert sorted(table, key=repr) == sorted(ROOT + IMPORTED, key=repr)
    assert signature(table.nodes()) == signature(ROOT + IMPORTED)


def test_rows_and_objects_are_stored_in_one_order_with_their_origins(tmp_path):
    documents = [Ontology(axioms=AxiomTable(axioms)) for axioms in (ROOT, IMPORTED + ROOT)]
    store_ontology(tmp_path / "stored", documents)
    stored = StoredOntology(tmp_path / "stored")
    logic = {bare(axiom) for axiom in ROOT + IMPORTED if isinstance(axiom, LogicalAxiom)}
    assert stored.axioms() == sorted(logic, key=repr)
    assert [set(stored.load(origin).axioms) for origin in (0, 1)] == [set(ROOT), set(IMPORTED)]


def test_row_keys_order_rows_that_are_too_wide_for_one_number():
    columns = np.random.default_rng(0).choice(np.array([-(2**31), -1, 0, 2**31 - 1], np.int32), (5, 2000))
    assert np.argsort(row_keys(columns), kind="stable").tolist() == np.lexsort(columns[::-1]).tolist()
