import tracemalloc
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocarve.distance import space as space_module
from ontocarve.distance.measures import Measure
from ontocarve.distance.space import Space
from ontocarve.owl.errors import InputError
from tests.distance.tables import cases, defined_matrix, few, table_of, tables


def matrix(table, measure):
    return np.array(list(Space(table, measure).matrix(np.arange(table.size))))


def groups(table):
    return st.lists(st.integers(0, table.size - 1), min_size=1, unique=True).map(np.array)


@few
@given(cases())
def test_every_measure_is_its_definition_and_a_semi_distance(case):
    found = matrix(*case)
    assert found == pytest.approx(defined_matrix(*case), abs=1e-9)
    assert (found >= 0).all() and not found.diagonal().any() and found == pytest.approx(found.T)


@few
@given(cases(names=["minkowski", "pignistic"], powers=[1, 2, 3.5, 900]))
def test_triangle_inequality_and_the_unit_bound(case):
    d = matrix(*case)
    assert (d[:, None, :] <= d[:, :, None] + d[None, :, :] + 1e-9).all()
    assert d.max() <= 1


@few
@given(tables())
def test_unique_names_make_a_metric(table):
    d = matrix(table, Measure(unique_names=True))
    assert ((d == 0) == (table.same[:, None] == table.same)).all()


def test_belief_breaks_the_triangle_inequality():
    d = matrix(table_of([[2], [1], [0]]), Measure("evidence"))
    assert d[0, 1] + d[1, 2] == pytest.approx(2 / 3) and d[0, 2] == 1


@few
@given(tables(values=(1, 2)))
def test_without_negation_there_is_no_belief_between_members_and_unknowns(table):
    assert not matrix(table, Measure("evidence")).any()


@few
@given(cases(names=["evidence"]))
def test_pignistic_lies_between_belief_and_plausibility(case):
    table, measure = case
    space = Space(table, measure)
    between = matrix(table, Measure("pignistic", 1, measure.weights, measure.unique_names, measure.masses))
    for a, b in product(range(table.size), repeat=2):
        assert space.distance(a, b) - 1e-9 <= between[a, b] <= space.plausibility(a, b) + 1e-9


def test_plausibility_follows_its_table():
    space = Space(table_of([[2], [0], [1], [1]]), Measure("evidence", masses=[(0.5, 0.2)]))
    assert [space.plausibility(*pair) for pair in [(0, 1), (0, 2), (1, 2), (2, 3)]] == [1, 0.5, 0.8, 0.71]


@few
@given(tables(values=(0, 2)))
def test_the_measures_agree_where_everything_is_known(table):
    for name in ("evidence", "pignistic"):
        assert matrix(table, Measure(name)) == pytest.approx(matrix(table, Measure()))


def test_a_large_p_tends_to_the_largest_term():
    d = matrix(table_of([[2, 2], [2, 1], [0, 0]]), Measure(p=1e6, weights=[999, 1]))
    assert d[0].tolist() == pytest.approx([0, 0.0005, 0.999])


@few
@given(cases(), st.data())
def test_the_medoid_is_the_pairwise_one(case, data):
    group = data.draw(groups(case[0]))
    sums = defined_matrix(*case)[np.ix_(group, group)].sum(axis=1)
    assert Space(*case).medoid(group) == group[sums < sums.min() + 1e-9].min()


@few
@given(cases(), st.sampled_from(["nearest", "farthest"]), st.data())
def test_linkage_finds_the_extreme_pair(case, linkage, data):
    first, second = data.draw(groups(case[0])), data.draw(groups(case[0]))
    space, d = Space(*case), defined_matrix(*case)
    extreme = np.min if linkage == "nearest" else np.max
    distances, partners = space.to_group(first, second, linkage)
    assert distances == pytest.approx(extreme(d[np.ix_(first, second)], axis=1), abs=1e-9)
    assert distances == pytest.approx(d[first, partners], abs=1e-9)
    assert set(case[0].same[partners]) <= set(case[0].same[second])
    assert d[space.link(first, second, linkage)] == pytest.approx(extreme(distances), abs=1e-9)


@pytest.mark.parametrize("measure", [Measure("pignistic"), Measure(p=2, unique_names=True)])
def test_working_in_blocks_changes_nothing(monkeypatch, measure):
    table = table_of(np.random.default_rng(0).integers(0, 3, (40, 4)))
    whole = matrix(table, measure), Space(table, measure).medoid(np.arange(40))
    monkeypatch.setattr(space_module, "_BLOCK", 20)
    assert matrix(table, measure) == pytest.approx(whole[0])
    assert Space(table, measure).medoid(np.arange(40)) == whole[1]


def test_the_medoid_needs_no_matrix():
    table = table_of(np.random.default_rng(0).integers(0, 3, (50_000, 20)))
    tracemalloc.start()
    Space(table, Measure()).medoid(np.arange(table.size))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 * table.cells.size


@pytest.mark.parametrize(
    ("measure", "code"),
    [
        (Measure(weights="entropy"), "zero_weights"),
        (Measure(weights="extension"), "zero_weights"),
        (Measure(weights=[0]), "zero_weights"),
        (Measure(weights=[1, 1]), "wrong_length"),
        (Measure("evidence", masses=[]), "wrong_length"),
    ],
)
def test_useless_weights_are_refused(measure, code):
    with pytest.raises(InputError) as refusal:
        Space(table_of([[2], [2]]), measure)
    assert refusal.value.code == code
