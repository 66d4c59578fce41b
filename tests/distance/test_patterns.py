from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import silhouette_score

from ontocarve.distance import clustering
from ontocarve.distance.clustering import cluster, describe, k_medoids, novelty, silhouette
from ontocarve.distance.measures import Measure
from ontocarve.distance.objectives import discernibility, evidence_entropy, retention, separation
from ontocarve.distance.space import Space
from ontocarve.distance.voting import ABSTAINS, Rates, rates, vote
from tests.distance.tables import cases, defined_matrix, few, table_of, tables

TWO_KINDS = [[2, 2, 0, 0, 1]] * 5 + [[2, 2, 0, 0, 2]] + [[0, 0, 2, 2, 1]] * 3 + [[0, 0, 2, 1, 1]]


def plain_shares(distances, labels, neighbors):
    radius = sorted(distances)[min(neighbors, len(distances)) - 1]
    inside, tied = distances < radius, distances == radius
    weights = (inside + tied * min((neighbors - inside.sum()) / tied.sum(), 1)) / np.maximum(distances, 1e-6)
    return np.bincount(labels, weights, 3) / weights.sum()


@few
@given(cases(least=3), st.integers(1, 5), st.data())
def test_a_vote_is_that_of_the_nearest_others(case, neighbors, data):
    table = case[0]
    label = st.sampled_from([0, 1, 2, ABSTAINS])
    labels = np.array([0, 2, *data.draw(st.lists(label, min_size=table.size - 2, max_size=table.size - 2))])
    found, distances = vote(Space(*case), labels, neighbors), defined_matrix(*case).round(10)
    for a in range(table.size):
        voters = (labels != ABSTAINS) & (table.same != table.same[a])
        expected = plain_shares(distances[a, voters], labels[voters], found.neighbors)
        assert found.shares[a] == pytest.approx(expected, abs=1e-6)


def test_rates_name_each_kind_of_disagreement():
    labels = np.array([2, 1, 2, 0, 2, 0, 1, 1, 1, 1, ABSTAINS])
    answers = np.array([2, 1, 0, 1, 1, 1, 0, 2, 2, 2, 2])
    assert rates(labels, answers) == Rates(match=0.2, commission=0.1, omission=0.3, induction=0.4)


@pytest.mark.parametrize("seed", range(10))
def test_no_swap_improves_the_medoids_and_the_silhouette_is_scikit_learns(seed):
    random = np.random.default_rng(seed)
    points, sizes = random.random((12, 2)), random.integers(1, 4, 12)
    distances = abs(points[:, None] - points).sum(axis=2)
    labels = k_medoids(distances, sizes, 3)
    medoids = [
        min(np.flatnonzero(labels == c), key=lambda m: distances[m] @ (sizes * (labels == c)))
        for c in range(3)
    ]
    swaps = [[*kept, new] for kept in combinations(medoids, 2) for new in range(12)]
    costs = [distances[chosen].min(axis=0) @ sizes for chosen in [medoids, *swaps]]
    assert costs[0] == pytest.approx(min(costs))
    each = np.repeat(np.arange(12), sizes)
    expected = silhouette_score(distances[np.ix_(each, each)], labels[each], metric="precomputed")
    assert silhouette(distances, sizes, labels) == pytest.approx(expected)


def leaves(clusters):
    return [leaf for each in clusters for leaf in leaves(each.children) or [each]]


@few
@given(cases(), st.sampled_from(["flat", "hierarchical"]), st.none() | st.integers(1, 5))
def test_clusters_partition_the_group_around_their_medoids(case, method, count):
    space, group = Space(*case), np.arange(case[0].size)
    found = leaves(cluster(space, group, method, count).clusters)
    assert sorted(np.concatenate([each.members for each in found])) == list(group)
    assert len(found) <= (count or 10)
    assert all(each.medoid == space.medoid(each.members) for each in found)


@pytest.mark.parametrize("method", ["flat", "hierarchical"])
@pytest.mark.parametrize("most_profiles", [2, 100])
def test_plain_kinds_are_found_and_described(monkeypatch, method, most_profiles):
    monkeypatch.setattr(clustering, "MOST_PROFILES", most_profiles)
    table, group = table_of(TWO_KINDS), np.arange(10)
    found = cluster(Space(table, Measure()), group, method, 2)
    assert [each.members.tolist() for each in found.clusters] == [[0, 1, 2, 3, 4, 5], [6, 7, 8, 9]]
    assert found.sampled == (most_profiles == 2)
    descriptions = [describe(table, group, each) for each in found.clusters]
    assert [(d.conjuncts, d.precision, d.recall) for d in descriptions] == [
        ([(0, True)], 1, 1),
        ([(2, True)], 1, 1),
    ]


def test_a_description_starts_with_what_its_members_are():
    # The complement of the first feature fits all five, and the second feature only four.
    table, group = table_of([[0, 2]] * 4 + [[0, 1]] + [[2, 0]] * 5), np.arange(10)
    assert describe(table, group, clustering.Cluster(np.arange(5), 0)).conjuncts == [(1, True)]
    assert describe(table, group, clustering.Cluster(np.arange(5), 4)).conjuncts == [(0, False)]


def test_a_hierarchy_nests():
    found = cluster(Space(table_of(TWO_KINDS), Measure()), np.arange(10), "hierarchical", 4)
    assert [[len(child.members) for child in each.children] for each in found.clusters] == [[5, 1], [3, 1]]


def test_a_stranger_is_the_most_novel():
    space = Space(table_of([*TWO_KINDS, [1, 0, 0, 1, 0], TWO_KINDS[0]]), Measure())
    distances, _ = novelty(space, np.arange(10), np.array([10, 11]), 2)
    assert distances.tolist() == [0.5, 0]


@few
@given(tables(least=2))
def test_objectives_count_pairs(table):
    cells, pairs = table.cells, list(combinations(range(table.size), 2))
    deltas = np.array([abs(cells[:, a] - cells[:, b]) / 2 for a, b in pairs])
    assert separation(cells) == pytest.approx(deltas.any(axis=1).mean())
    assert discernibility(cells) == pytest.approx(deltas.mean(axis=0))
    by_last = deltas[:, -1] > 0
    assert retention(cells[:1], cells[-1:]) == pytest.approx(
        (deltas[by_last, 0] > 0).mean() if by_last.any() else 1
    )
    kinds = [2 if 1 in (cells[0, a], cells[0, b]) else int(cells[0, a] != cells[0, b]) for a, b in pairs]
    shares = [kinds.count(kind) / len(kinds) for kind in set(kinds)]
    assert evidence_entropy(cells)[0] == pytest.approx(-sum(s * np.log(s) for s in shares) / np.log(3))


def test_too_many_voters_are_sampled_and_a_rare_answer_keeps_its_own(monkeypatch):
    monkeypatch.setattr("ontocarve.distance.voting.MOST_PAIRS", 20_000)
    rows = np.random.default_rng(0).choice([0, 2], (200, 12))
    rows[:6], rows[6:, :6] = 2, 0
    found = vote(Space(table_of(rows.tolist()), Measure()), np.array([2] * 6 + [0] * 194, np.int8), 3)
    assert not found.sampled
    monkeypatch.setattr("ontocarve.distance.voting.MOST_PAIRS", 3_000)
    found = vote(Space(table_of(rows.tolist()), Measure()), found.labels, 3)
    assert found.sampled and found.answers[:6].tolist() == [2] * 6
    assert found.cross_validation().match > 0.9


@given(tables(least=4))
def test_a_description_holds_of_its_medoid(table):
    group = np.arange(table.size)
    for each in cluster(Space(table, Measure()), group, "flat", None).clusters:
        for feature, holds in describe(table, group, each).conjuncts:
            assert table.cells[feature][each.medoid] == (2 if holds else 0)
