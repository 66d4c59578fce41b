from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance

from ontocarve.owl.arrays import NO_IDS
from ontocarve.selection import meta_svdd
from ontocarve.selection.baselines import sig_ext
from ontocarve.selection.filters import live
from ontocarve.selection.next_seeds import next_seeds
from ontocarve.selection.ranker import Query
from ontocarve.selection.ranking import Ranking
from ontocarve.selection.set_votes import KnownSets
from tests.selection.ontologies import example, example_sets, ids, names, ranker_of, stored

DISTANCES = {
    "cosine": distance.cosine,
    "euclidean": distance.euclidean,
    "manhattan": distance.cityblock,
    "chebyshev": distance.chebyshev,
}


def ranked(ranker, seeds, **options):
    lists = {name: ids(ranker.ontology, options.pop(name, "")) for name in ("accepted", "rejected")}
    ranking = ranker.rank(Query(ids(ranker.ontology, seeds), **lists, **options))
    return names(ranker.ontology, ranking.top(len(ranking)))


@pytest.mark.parametrize("name", DISTANCES)
@pytest.mark.parametrize("count", [1, 5, 20])
def test_nn_rank_is_algorithm_1(name, count):
    ranker = example()
    concepts = np.flatnonzero(live(ranker.ontology))
    seeds = np.random.default_rng(count).choice(concepts, count, replace=False)
    vectors = ranker.embedding.vectors(np.arange(len(ranker.embedding))).astype(float)
    g = {a: min(DISTANCES[name](vectors[a], vectors[seed]) for seed in seeds) for a in concepts}

    ranking = ranker.rank(Query(seeds, "nn-rank", distance=name))
    order = ranking.top(len(ranking))
    assert sorted(order) == list(concepts)
    assert [g[a] for a in order] == pytest.approx(sorted(g.values()), abs=1e-5)
    f = [1 - (i - 1) / len(concepts) for i in range(1, len(concepts) + 1)]
    assert ranking.relevance(np.arange(len(concepts))) == pytest.approx(f)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=40), st.integers(0, 50), st.integers(0, 100))
def test_the_top_is_the_start_of_a_full_sort_and_the_threshold_is_exact(scores, count, percent):
    seed, terms = len(scores) // 2, np.arange(len(scores))
    ranking = Ranking(np.array([seed]), terms != seed, np.array(scores, np.float32))
    order = sorted(terms, key=lambda term: (term != seed, -scores[term], term))
    assert list(ranking.top(count)) == order[:count]
    reaching = [term for i, term in enumerate(order) if 1 - Fraction(i, len(order)) >= Fraction(percent, 100)]
    assert list(ranking.signature(ranking.size_at(percent / 100))) == reaching
    assert [ranking.size_at(relevance) for relevance in ranking.relevance(terms).tolist()] == list(terms + 1)


def test_sig_ext_goes_one_axiom_further_in_each_round_and_not_through_properties():
    ontology = stored(
        """SubClassOf(:A ObjectSomeValuesFrom(:r :B)) SubClassOf(:C :B)
        SubClassOf(:D ObjectSomeValuesFrom(:r :E))"""
    )
    found = [names(ontology, sig_ext(ontology, ids(ontology, "A"), depth)) for depth in (1, 2, 9)]
    assert found == [["A", "B", "r"], ["A", "B", "C", "r"], ["A", "B", "C", "r"]]


def test_star_modularization_gives_one_to_the_module_and_zero_to_the_rest():
    ranker = ranker_of("SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:C :D) SubClassOf(:E :A)")
    ranking = ranker.rank(Query(ids(ranker.ontology, "A C"), "star-modularization"))
    assert names(ranker.ontology, ranking.signature(99)) == ["A", "C", "B"]
    assert list(ranking.relevance(np.arange(5))) == [1, 1, 1, 0, 0]


@pytest.mark.parametrize("method", ["blend", "nn-rank"])
def test_steering_lifts_the_like_of_accepted_terms_and_sinks_the_like_of_rejected_ones(method):
    plain = ranked(example(), "Football", method=method)
    steered = ranked(example(), "Football", method=method, accepted="Aspirin", rejected="Tennis")
    assert steered[:2] == ["Football", "Aspirin"]
    assert "Tennis" not in steered
    assert steered.index("Medicine") < plain.index("Medicine")
    assert steered.index("Racket") > plain.index("Racket")


def test_the_automatic_cut_finds_where_a_clear_topic_ends():
    sizes = {"A": 12, "B": 40, "C": 200, "D": 200}
    ranker = ranker_of(" ".join(f"SubClassOf(:{a * 5}_{n} :{a * 5})" for a in sizes for n in range(sizes[a])))
    for topic in "AB":
        seeds = ids(ranker.ontology, " ".join(f"{topic * 5}_{n}" for n in range(3)))
        assert sizes[topic] / 2 <= ranker.automatic_size(Query(seeds)) <= sizes[topic] * 2


def test_the_next_seeds_cover_different_terms():
    ranker = example()
    ranking = ranker.rank(Query(ids(ranker.ontology, "Football")))
    found = next_seeds(ranker.embedding, ranking, 3)
    assert len({each.term for each in found} - set(ranking.seeds)) == 3
    units = ranker.embedding.units
    for each in found:
        assert len(each.covers)
        assert (units[each.covers] @ units[each.term] > units[each.covers] @ units[ranking.seeds[0]]).all()


def with_sets(members):
    ranker = example()
    return replace(
        ranker, known_sets=KnownSets.of(["set"] * len(members), members, ranker.ontology.entity_count)
    )


def test_a_set_that_holds_the_seeds_brings_its_other_members():
    ranker = with_sets([ids(example().ontology, "Football Soup Flute Rain Aspirin Hotel")])
    assert set(ranked(ranker, "Football Soup Flute Rain", method="term-sets")[4:6]) == {"Aspirin", "Hotel"}


@pytest.mark.parametrize("count", [0, 3, 500])
@pytest.mark.parametrize("seeds", ["Football", "Football Rugby Tennis", "Soup Flute"])
def test_unrelated_sets_leave_the_default_ranking(count, seeds):
    random, classes = np.random.default_rng(0), np.flatnonzero(live(example().ontology))
    ranker = with_sets([random.choice(classes, 8) for _ in range(count)] + [NO_IDS])
    assert ranked(ranker, seeds, method="term-sets") == ranked(ranker, seeds)


def test_meta_svdd_learns_what_sets_hold_together():
    members = ids(example().ontology, "Football Soup Flute Rain Aspirin Hotel")
    ranker = with_sets([members, example_sets()[0]])
    assert set(ranked(ranker, "Football Flute Hotel", method="meta-svdd")[:12]) >= {"Rain", "Aspirin"}


def test_the_ball_of_three_points_on_a_line_is_centred_between_the_outer_two():
    points = np.array([[0.0], [1.0], [10.0]])
    assert meta_svdd.ball_weights(points) @ points == pytest.approx([5], abs=0.3)


def test_the_gradient_of_meta_svdd_agrees_with_finite_differences():
    random = np.random.default_rng(0)
    weights = [random.standard_normal(shape) * 0.2 for shape in ((4, 4), (4, 3), (3, 4))]
    episode = random.standard_normal((8, 4)), 2, np.arange(6) < 3
    value, slopes = meta_svdd.loss(meta_svdd.Network(*weights), *episode)
    steps = [random.standard_normal(each.shape) * 1e-7 for each in weights]
    moved, _ = meta_svdd.loss(meta_svdd.Network(*map(np.add, weights, steps)), *episode)
    assert moved - value == pytest.approx(sum(map(np.vdot, slopes, steps)), rel=1e-3)
