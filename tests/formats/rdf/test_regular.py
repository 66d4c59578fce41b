"""Triples that are mapped as columns, where they meet those that are mapped one by one."""

import pytest

from tests.formats.rdf.graphs import axioms, read_turtle

DECLARED = ":r a owl:ObjectProperty . :B a owl:Class . "
SOME_B = "a owl:Restriction ; owl:onProperty :r ; owl:someValuesFrom :B"
UNTYPED = "owl:onProperty :r ; owl:someValuesFrom :B"
NOTED = 'SubClassOf(Annotation(rdfs:comment "why") :A ObjectSomeValuesFrom(:r :B))'


def reified(target, notes='rdfs:comment "why"', property="rdfs:subClassOf"):
    triple = f"owl:annotatedSource :A ; owl:annotatedProperty {property} ; owl:annotatedTarget {target}"
    return f"[ {triple} ; {notes} ] ."


CASES = {
    "a copied restriction": (f":A rdfs:subClassOf [{SOME_B}] . {reified(f'[{SOME_B}]')}", NOTED),
    "only the plain one is regular": (f":A rdfs:subClassOf [{SOME_B}] . {reified(f'[{UNTYPED}]')}", NOTED),
    "only the reified one is regular": (f":A rdfs:subClassOf [{UNTYPED}] . {reified(f'[{SOME_B}]')}", NOTED),
    "a shared restriction": (
        f"_:x {SOME_B} . :A rdfs:subClassOf _:x . :C owl:disjointWith _:x .",
        "SubClassOf(:A ObjectSomeValuesFrom(:r :B)) DisjointClasses(:C ObjectSomeValuesFrom(:r :B))",
    ),
    "annotations in any order": (
        ':A :p "x" . ' + reified('"x"', ':q "b", "a", "b"', ":p") + reified('"x"', ':q "a", "b"', ":p"),
        'AnnotationAssertion(Annotation(:q "a") Annotation(:q "b") :p :A "x")',
    ),
    "an undeclared property that is used in logic": (
        ':p a owl:FunctionalProperty . :i :p "x" .',
        'FunctionalDataProperty(:p) DataPropertyAssertion(:p :i "x")',
    ),
}


@pytest.mark.parametrize(("triples", "expected"), CASES.values(), ids=CASES)
def test_each_axiom_is_read_once(triples, expected):
    read = read_turtle(DECLARED + triples)
    assert read.axioms == axioms(expected)
    assert "unmapped_triples" not in read.warnings


def test_a_restriction_that_was_used_is_not_reported_with_a_bad_use_of_it():
    read = read_turtle(f"{DECLARED} _:x {SOME_B} . :A rdfs:subClassOf _:x . :C owl:disjointUnionOf _:x .")
    assert read.warnings["unmapped_triples"].count == 1
