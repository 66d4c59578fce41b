from itertools import permutations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.metrics import ndcg_score, roc_auc_score

from benchmarks.topics import Topics, baselines
from ontocarve.embedding.models import DEFAULT_MODEL
from ontocarve.owl.arrays import NO_IDS
from ontocarve.reasoning.el.classifying import classify
from ontocarve.reasoning.hermit import Verdict
from ontocarve.selection import evaluation
from ontocarve.selection.evaluation import evaluate, random_trials, summary
from ontocarve.selection.methods import EVALUATED_METHODS
from ontocarve.selection.metrics import quality
from ontocarve.selection.questions import generate_questions
from ontocarve.selection.ranker import Query, Ranker
from ontocarve.selection.ranking import Ranking
from tests.random_ontologies import random_ontology
from tests.selection.ontologies import example, example_sets, ids, stored
from tests.shared_reasoner import shared_reasoner


@settings(max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=2, max_size=6))
def test_the_measures_agree_with_scikit_learn_and_with_every_way_of_breaking_ties(terms):
    scores, belongs = map(np.array, zip(*terms, strict=True))
    assume(belongs.any() and not belongs.all())
    found = quality(Ranking(NO_IDS, np.ones(len(terms), bool), scores), np.flatnonzero(belongs))
    orders = (sorted(order, key=lambda term: -scores[term]) for order in permutations(range(len(terms))))
    r_precision = np.mean([belongs[order[: belongs.sum()]].mean() for order in orders])
    expected = ndcg_score([belongs], [scores]), roc_auc_score(belongs, scores), r_precision
    assert found == pytest.approx(100 * np.array(expected))


def test_no_method_sees_the_set_that_it_is_to_find(monkeypatch):
    sets, seen, rank = example_sets(), [], Ranker.rank
    trials = random_trials(example(), sets, range(len(sets)), [3], 1, 0)

    def watched(ranker, query):
        [row] = (trial.set for trial in trials if trial.seeds is query.seeds)
        seen.append(set(sets.names) - set(ranker.known_sets.names) == {sets.names[row]})
        return rank(ranker, query)

    monkeypatch.setattr(evaluation.Ranker, "rank", watched)
    list(evaluate(example(), sets, trials, ["term-sets", "nn-rank-fine-tuned"]))
    assert seen == [True] * 2 * len(sets)


def test_with_one_set_only_the_methods_that_do_not_learn_are_scored():
    sets = example_sets().without(np.arange(1, 4))
    trials = random_trials(example(), sets, [0], [1, 5, 500], 3, 0)
    cells = summary(list(evaluate(example(), sets, trials, list(EVALUATED_METHODS))))
    assert [(cell.contender, cell.seed_count, cell.trials) for cell in cells] == [
        (name, count, 3) for name, entry in EVALUATED_METHODS.items() if not entry.learns for count in (1, 5)
    ]


def test_questions_reach_past_the_told_axioms_and_keep_to_the_topic():
    source = stored(
        "SubClassOf(:A :B) SubClassOf(:B ObjectSomeValuesFrom(:r :C)) SubClassOf(:B :D) SubClassOf(:E :A)"
    )
    questions = generate_questions(classify(source), ids(source, "A C"), 9)
    assert questions.on_topic == stored("SubClassOf(:A ObjectSomeValuesFrom(:r :C))").axioms()
    assert {question.sub.iri[-1] for question in questions.off_topic} == {"B", "E"}
    assert len(questions.off_topic) == 6


def test_questions_include_what_only_a_reasoner_finds():
    source = stored(
        """TransitiveObjectProperty(:r) SubClassOf(:A ObjectSomeValuesFrom(:r :B))
        SubClassOf(:B ObjectSomeValuesFrom(:r :C)) SubClassOf(ObjectSomeValuesFrom(:r :C) :D)"""
    )
    above = ("ObjectSomeValuesFrom(:r :C)", "ObjectSomeValuesFrom(:r :D)", ":D")
    expected = stored(" ".join(f"SubClassOf(:A {each})" for each in above)).axioms()
    assert set(generate_questions(classify(source), ids(source, "A C D"), 9).on_topic) == set(expected)


def test_hermit_answers_every_question_from_the_source():
    asked = 0
    for seed in range(10):
        document = random_ontology(seed, "ALC" if seed % 2 else "EL")
        source, theory = stored(document), shared_reasoner().load(document.axioms)
        questions = generate_questions(classify(source), np.arange(0, source.entity_count, 2), 10)
        for question in questions.on_topic + questions.off_topic:
            assert theory.entails(question) is Verdict.PROVED
            asked += 1
    assert asked > 30


def mean_quality(ranker, topics, method):
    return np.mean(
        [quality(ranker.rank(Query(t.seeds, method)), topics.sets[t.set]) for t in topics.trials(5)], 0
    )


@pytest.mark.parametrize("name", ["doid", "envo"])
def test_the_default_beats_the_recorded_baselines(corpus, tmp_path, name):
    topics = Topics.load(corpus, name, tmp_path)
    ranker = topics.ranker(DEFAULT_MODEL)
    ndcg, _, r_precision = mean_quality(ranker, topics, "blend")
    best = baselines(corpus, name, 5)["fused-blend"]
    assert ndcg >= best[0]
    assert r_precision >= best[2] + 3
    if name == "doid":
        top = ranker.rank(Query(ids(topics.stored, "DOID_12365"))).top(20)
        texts = [f"{topics.stored.label(term)} {topics.stored.definition(term)}" for term in top]
        assert sum("malaria" in text or "parasitic" in text for text in texts) >= 16


def test_known_sets_beat_the_recorded_vote(corpus, tmp_path):
    topics = Topics.load(corpus, "omim", tmp_path)
    known = topics.sets.without(np.arange(len(topics.draws)))
    ranker = Ranker(topics.stored, topics.ranker(DEFAULT_MODEL).embedding, known)
    assert (mean_quality(ranker, topics, "term-sets") >= baselines(corpus, "omim", 5)["sets-vote"]).all()
