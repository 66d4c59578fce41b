"""The EL reasoner beside HermiT, on seeded random ontologies, and on a few written cases."""

from random import Random

import pytest

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.reasoning.el.reduction import without_redundant
from ontocarve.reasoning.el.theory import entailed
from ontocarve.reasoning.hermit import Verdict
from tests.random_ontologies import random_ontology
from tests.reasoning.cases import axioms as parsed
from tests.reasoning.el_cases import NS, classified, named, random_concept, random_el
from tests.shared_reasoner import shared_reasoner


def compare_with_hermit(path, axioms, queries=()):
    """Nothing that HermiT denies is derived, and if the answer is called complete, nothing is missing."""
    ours = classified(path, axioms)
    marks = {ex.Class(f"{NS}Query{number}"): query for number, query in enumerate(queries)}
    theory = shared_reasoner().load([*axioms, *(ax.SubClassOf(query, mark) for mark, query in marks.items())])
    consistency = theory.consistency()
    assert consistency is not Verdict.UNDETERMINED
    if not ours.consistent or consistency is Verdict.REFUTED:
        assert consistency is Verdict.REFUTED
        assert not ours.consistent or not ours.complete
        return ours
    hierarchy, ids = theory.hierarchy(), ours.stored.ids_of(ex.Class)
    classes = named(ours, ids)
    agree = set.__eq__ if ours.complete else set.__le__
    empty = named(ours, ours.unsatisfiable)
    assert agree(empty, classes & hierarchy.unsatisfiable)
    for class_id in ids.tolist():
        if (each := ours.stored.entity(class_id)) not in empty:
            assert agree(named(ours, ours.ancestors([class_id])), hierarchy.superclasses(each) & classes)
    for mark, query in marks.items():
        found = ours.under(query)
        expected = {each for each in classes - empty if mark in hierarchy.superclasses(each)}
        assert agree(named(ours, ours.classes(found)), expected)
        assert agree(named(ours, ours.individuals(found)), theory.instances(mark))
    return ours


def test_random_el_ontologies_and_queries_agree_with_hermit(tmp_path):
    complete = 0
    for seed in range(80):
        random = Random(seed)
        queries = [random_concept(random) for _ in range(4)]
        complete += compare_with_hermit(tmp_path / str(seed), random_el(seed), queries).complete
    assert complete > 55


@pytest.mark.parametrize("profile", ["ALC", "SROIQ"])
def test_outside_el_nothing_is_invented(tmp_path, profile):
    for seed in range(30):
        compare_with_hermit(tmp_path / str(seed), random_ontology(seed, profile, size=7).axioms)


def test_parents_are_direct_and_children_mirror_them(tmp_path):
    for seed in range(60):
        ours = classified(tmp_path / str(seed), random_el(seed))
        ids = set(ours.stored.ids_of(ex.Class).tolist()) - set(ours.unsatisfiable.tolist())
        up = {a: set(ours.ancestors([a]).tolist()) for a in ids}
        strict = {a: {b for b in up[a] if a not in up[b]} for a in ids}
        for a in ids:
            assert set(ours.equivalents([a]).tolist()) == up[a] - strict[a]
            assert set(ours.parents(a).tolist()) == strict[a].difference(*(strict[b] for b in strict[a]))
            assert set(ours.children(a).tolist()) == {b for b in ids if a in ours.parents(b)}


def test_reduction_keeps_the_meaning_and_no_spare_axiom():
    for seed in range(25):
        axioms = random_el(seed, size=24)
        candidates = list(dict.fromkeys(axiom for axiom in axioms if isinstance(axiom, ax.SubClassOf)))
        fixed = [axiom for axiom in axioms if not isinstance(axiom, ax.SubClassOf | ax.ClassAssertion)]
        kept = without_redundant(candidates, fixed)
        assert all(entailed(candidates, [*fixed, *kept]))
        if entailed([ax.SubClassOf(ex.THING, ex.NOTHING)], [*fixed, *kept]) == [False]:
            for axiom in kept:
                assert entailed([axiom], [*fixed, *(set(kept) - {axiom})]) == [False]


@pytest.mark.parametrize(
    ("text", "question", "is_complete"),
    [
        (
            "EquivalentClasses(:A ObjectIntersectionOf(:B ObjectAllValuesFrom(:r :C)))",
            "SubClassOf(:A :B)",
            False,
        ),
        (
            "SubClassOf(:A ObjectMinCardinality(2 :r :C)) ObjectPropertyDomain(:r :B)",
            "SubClassOf(:A :B)",
            False,
        ),
        ("DisjointUnion(:B :A :C)", "SubClassOf(:A :B)", False),
        (
            'SubClassOf(:A DataHasValue(:p "5.0"^^xsd:decimal)) '
            'SubClassOf(DataHasValue(:p "05"^^xsd:int) :B)',
            "SubClassOf(:A :B)",
            True,
        ),
        (
            "SubClassOf(:A ObjectIntersectionOf(ObjectMaxCardinality(0 :r) ObjectSomeValuesFrom(:r :B)))",
            "SubClassOf(:A owl:Nothing)",
            True,
        ),
        # Each of the two chains needs the other, which OWL 2 forbids.
        (
            """SubObjectPropertyOf(ObjectPropertyChain(:r :s) :r)
            SubObjectPropertyOf(ObjectPropertyChain(:s :r) :s)
            SubClassOf(:A ObjectSomeValuesFrom(:r ObjectSomeValuesFrom(:s ObjectSomeValuesFrom(:r :B))))""",
            "SubClassOf(:A ObjectSomeValuesFrom(:r :B))",
            False,
        ),
    ],
)
def test_the_part_that_el_implies_is_used_and_the_rest_is_reported(tmp_path, text, question, is_complete):
    assert entailed(parsed(question), parsed(text)) == [True]
    assert entailed(parsed("SubClassOf(:B :A)"), parsed(text)) == [False]
    assert classified(tmp_path / "stored", parsed(text)).complete == is_complete
