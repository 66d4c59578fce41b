from random import Random

import numpy as np
import pytest

from ontocarve.distance.objectives import separation
from ontocarve.distance.optimisation import Options, Search
from ontocarve.distance.refinement import Refiner
from ontocarve.owl import expressions as ex
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.reasoning.hermit.membership import Memberships
from tests.reasoning.cases import NS, axioms
from tests.shared_reasoner import shared_reasoner


def searched(columns, **options):
    """Over classes that no axiom relates, for which the estimates stand in for the reasoner."""
    refiner = Refiner(
        {ex.Class(f"{NS}C{i}"): np.array(c, np.int8) for i, c in enumerate(columns)},
        {},
        lambda feature: feature,
    )
    search = Search(refiner, Options(iterations=900, **options), 6)
    found = search.run(lambda features: [refiner.column(feature) for feature in features])
    return found, np.array([refiner.column(feature) for feature in found])


BITS = [[2 * (individual >> bit & 1) for individual in range(16)] for bit in range(4)]
SINGLETONS = [[2 * (individual == one) for individual in range(16)] for one in range(16)]


@pytest.mark.parametrize("method", ["annealing", "genetic"])
def test_the_search_finds_the_few_features_that_matter_and_repeats(method):
    found, columns = searched(SINGLETONS + BITS, method=method)
    assert separation(columns) == 1 and len(found) == 4
    assert searched(SINGLETONS + BITS, method=method)[0] == found


@pytest.mark.parametrize("method", ["annealing", "genetic"])
@pytest.mark.parametrize("objective", ["discernibility", "entropy"])
def test_the_summed_objectives_choose_even_splits_and_no_duplicates(method, objective):
    _, columns = searched(SINGLETONS + BITS + BITS, method=method, objective=objective)
    assert len(np.unique(np.concatenate([columns, 2 - columns]), axis=0)) == 12
    assert all(6 <= members <= 10 for members in (columns == Cell.IN).sum(axis=1))


def test_estimates_claim_only_what_hermit_proves():
    theory = shared_reasoner().load(
        axioms("""DisjointClasses(:A :B) ObjectPropertyDomain(:r :A) SubObjectPropertyOf(:s :r)
        ClassAssertion(:B :b) ClassAssertion(:C :c) ClassAssertion(ObjectUnionOf(:B :C) :d)
        ObjectPropertyAssertion(:r :a :b) ObjectPropertyAssertion(:s :c :a)""")
    )
    memberships = Memberships(theory, [ex.NamedIndividual(NS + name) for name in "abcd"])
    role = ex.ObjectProperty(NS + "r")
    atoms = [*(ex.Class(NS + name) for name in "ABC"), ex.ObjectSomeValuesFrom(role, ex.THING)]
    links = {role: (np.array([0, 2]), np.array([1, 0]))}
    refiner = Refiner(
        dict(zip(atoms, memberships.columns(atoms), strict=True)), links, lambda feature: feature
    )
    random = Random(0)
    features = [refiner.refine(refiner.refine(refiner.draw(random), random), random) for _ in range(60)]
    estimates, exact = np.array([refiner.column(f) for f in features]), memberships.columns(features)
    known = estimates != Cell.UNKNOWN
    assert (estimates[known] == exact[known]).all() and known.mean() > 0.3
