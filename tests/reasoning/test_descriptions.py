"""Descriptions to a depth, beside an enumeration of class expressions on a brute-force model."""

from itertools import combinations, product
from random import Random

import pytest

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.signature import signature
from ontocarve.reasoning.el.descriptions import describe
from ontocarve.reasoning.el.profile import is_plain_el
from ontocarve.reasoning.el.reduction import reduced
from ontocarve.reasoning.el.theory import entailed
from tests.reasoning.cases import axioms as parsed
from tests.reasoning.chase import Chase
from tests.reasoning.el_cases import CLASSES, NS, ROLES, classified, random_el


def described(classification, names, depth):
    found = describe(classification, classification.stored.find_all(names), depth)
    return [*classification.stored.axioms(found.axiom_ids), *found.derived]


def expressions(random, classes, roles, depth):
    """Every path to the depth, and at each depth a sample of the conjunctions."""
    found = list(classes)
    for _ in range(depth):
        pairs = list(combinations(found, 2))
        fillers = [*found, *map(ex.ObjectIntersectionOf, random.sample(pairs, min(len(pairs), 12)))]
        found = list(
            dict.fromkeys([*found, *(ex.ObjectSomeValuesFrom(*each) for each in product(roles, fillers))])
        )
    return found


def consequences(axioms, classes, asked):
    """The expressions above each class, and the disjoint pairs."""
    pairs = list(map(ex.ObjectIntersectionOf, combinations(classes, 2)))
    model = Chase(axioms, [*classes, *pairs])
    return {(a, each) for a in classes for each in asked if model.holds(each, a)} | set(
        filter(model.is_empty, pairs)
    )


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_random_ontologies_agree_with_enumeration(tmp_path, depth):
    facts, seeds = 0, 40
    for seed in range(100 * depth, 100 * depth + seeds):
        random, source = Random(seed), random_el(seed, size=20, individuals=False)
        classification = classified(tmp_path / str(seed), source)
        if classification.consistent and classification.complete:
            classes, roles = random.sample(CLASSES, 4), random.sample(ROLES, 2)
            result = described(classification, classes + roles, depth)
            asked = expressions(random, classes, roles, depth)
            expected = consequences(source, classes, asked)
            assert consequences(result, classes, asked) == expected, seed
            assert signature(result) <= {*classes, *roles, ex.THING, ex.NOTHING}
            assert all(entailed(result, source))
            assert reduced(result) == result
            facts += len(expected) - len(classes)
    assert facts > 5 * seeds


def test_individuals_and_values_are_described_too(tmp_path):
    source = parsed("""ClassAssertion(:X :a) SubClassOf(:X :A) SubClassOf(:X DataHasValue(:p "1"))
        SubObjectPropertyOf(:q :r) ObjectPropertyAssertion(:q :a :b) ObjectPropertyAssertion(:r :b :c)
        ClassAssertion(:X :c)""")
    expected = parsed("""ClassAssertion(:A :a) DataPropertyAssertion(:p :a "1")
        ObjectPropertyAssertion(:r :a :b)
        ClassAssertion(ObjectSomeValuesFrom(:r ObjectIntersectionOf(:A DataHasValue(:p "1"))) :b)""")
    assert set(described(classified(tmp_path / "o", source), signature(expected), 2)) == set(expected)


def test_many_disjoint_pairs_take_few_axioms(tmp_path):
    names = {stem: [ex.Class(f"{NS}{stem}{number}") for number in range(30)] for stem in "AB"}
    tops = {stem: ex.Class(NS + stem) for stem in names}
    source = [ax.SubClassOf(each, tops[stem]) for stem in names for each in names[stem]]
    source += [
        ax.DisjointClasses(tuple(tops.values())),
        ax.DisjointClasses((*names["A"], ex.Class(NS + "Other"))),
    ]
    classification = classified(tmp_path / "o", source)
    assert described(classification, names["A"], 2) == [ax.DisjointClasses(tuple(names["A"]))]
    result = described(classification, names["A"] + names["B"], 2)
    assert len(result) <= 2
    assert all(entailed([ax.DisjointClasses(pair) for pair in product(*names.values())], result))
    assert entailed([ax.DisjointClasses(tuple(names["B"][:2]))], result) == [False]
    assert all(map(is_plain_el, described(classification, [*names["A"][:2], *names["B"][:2]], 2)))
