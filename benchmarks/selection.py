"""The quality of term selection on curated topics. See docs/benchmarks/selection.md."""

import argparse
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from types import SimpleNamespace

import numpy as np

from benchmarks.reporting import corpus, print_table
from benchmarks.selection_fitting import fit_unfound, fit_weights, samples
from benchmarks.topics import Topics, baselines
from ontocarve.embedding.identifiers import UNORDERED, identifier_places
from ontocarve.embedding.models import DEFAULT_MODEL
from ontocarve.owl.arrays import NO_IDS
from ontocarve.selection.evaluation import Trial, evaluate, markdown_table, summary
from ontocarve.selection.evidence import Weights
from ontocarve.selection.methods import EVALUATED_METHODS
from ontocarve.selection.metrics import quality
from ontocarve.selection.next_seeds import next_seeds
from ontocarve.selection.ranker import Query, Ranker
from ontocarve.selection.topic_size import unfound_evidence

TOPICS = ("doid", "envo", "go", "chebi")
SMALL_TOPICS = TOPICS[:2]
JUDGED = 20
ROUNDS = 10
LONGEST_CUT = 10_000


def scores(ranker, sets, trials, method="blend"):
    return np.array([quality(ranker.rank(Query(t.seeds, method)), sets[t.set]) for t in trials])


def pair(figures):
    """NDCG and R-precision, of one result or averaged over many."""
    ndcg, _, r_precision = np.atleast_2d(figures).mean(axis=0)
    return f"{ndcg:.1f} / {r_precision:.1f}"


def cut_f1(ranker, members, seeds):
    """The F1 of the automatic cut and of the best possible one, without the seeds."""
    query = Query(seeds)
    ranking = ranker.rank(query)
    hits = np.isin(ranking.top(LONGEST_CUT)[len(seeds) :], members).cumsum()
    f1 = 2 * hits / (np.arange(1, len(hits) + 1) + ranking.others[members].sum())
    return f1[np.clip(ranker.automatic_size(query) - len(seeds), 1, len(f1)) - 1], f1.max()


@cache
def sampled(load, name):
    return samples(load(name), load(name).ranker(DEFAULT_MODEL))


@cache
def held_out_ranker(load, name):
    """With weights that were fitted on the other ontologies."""
    fitted = fit_weights([sampled(load, other) for other in TOPICS if other != name])
    return replace(load(name).ranker(DEFAULT_MODEL), weights=fitted)


def weights(load):
    rows = [(f"all but {name}", *held_out_ranker(load, name).weights) for name in TOPICS]
    rows.append(("all", *fit_weights([sampled(load, name) for name in TOPICS])))
    print_table(("fitted on", *Weights._fields), rows)


def default(load):
    def rows():
        for name, count in product(TOPICS, (1, 5)):
            topics, ranker = load(name), held_out_ranker(load, name)
            trials = topics.trials(count)
            found = (pair(scores(ranker, topics.sets, trials, method)) for method in ("nn-rank", "blend"))
            cuts = np.mean([cut_f1(ranker, topics.sets[t.set], t.seeds) for t in trials], axis=0)
            yield name, count, *found, *(f"{f1:.2f}" for f1 in cuts)

    print_table(("topics", "seeds", "nn-rank", "blend", "automatic cut", "best cut"), rows())


def branches(load):
    topics, ranker = load("go-branches"), held_out_ranker(load, "go")
    random = np.random.default_rng(0)

    def rows():
        for count in (1, 3, 5):
            trials = topics.trials(1)
            if count > 1:
                trials = [Trial(t.set, random.choice(topics.sets[t.set], count, False)) for t in trials * 3]
            cut = np.mean([cut_f1(ranker, topics.sets[t.set], t.seeds)[0] for t in trials])
            found = (pair(scores(ranker, topics.sets, trials, method)) for method in ("nn-rank", "blend"))
            yield "its head" if count == 1 else f"{count} random members", *found, f"{cut:.2f}"

    print_table(("seeds", "nn-rank", "blend", "automatic cut"), rows())


def identifiers(load):
    """What the evidence of identifiers gives, and what it costs where they are random."""

    def rows():
        for name in TOPICS[:3]:
            topics, ranker = load(name), held_out_ranker(load, name)
            stored, context, outline = topics.stored, ranker.embedding.context, ranker.outline
            numbers = np.random.default_rng(0).permutation(stored.entity_count)
            renumbered = SimpleNamespace(iris=[f"/{n}" for n in numbers], deprecated=stored.deprecated)
            shuffled = identifier_places(renumbered, context.namespaces, outline.branches)
            found = []
            for places in (outline.identifiers, shuffled, np.full_like(shuffled, UNORDERED)):
                changed = replace(context, outline=replace(outline, identifiers=places))
                own = replace(ranker, vectors=replace(ranker.embedding, context=changed))
                found.append(pair(scores(own, topics.sets, topics.trials(5))))
            yield name, *found

    print_table(("topics", "as numbered", "numbered at random", "not numbered"), rows())


def review(load):
    def reviewed(ranker, members, seeds):
        """The share that is found, and after each round the evidence of what is left, and the log of that."""
        judged, rounds = NO_IDS, []
        for _ in range(ROUNDS + 1):
            right = np.isin(judged, members)
            query = Query(seeds, accepted=judged[right], rejected=judged[~right])
            ranking = ranker.rank(query)
            left = ranking.others[members].sum()
            if len(judged):
                odds = ranker.topic(query).log_odds[ranking.others]
                rounds.append([*unfound_evidence(odds, right.sum(), (~right).sum()), np.log1p(left)])
            top = ranking.top(len(ranking.seeds) + round(len(members) / ROUNDS))
            judged = np.concatenate([judged, top[len(ranking.seeds) :]])
        return 100 * right.sum() / (right.sum() + left), rounds

    shares, rounds = {}, {}
    for name in TOPICS:
        topics, ranker = load(name), held_out_ranker(load, name)
        trials = topics.trials(5)[:: 10 if name == "chebi" else 1]
        found = [reviewed(ranker, topics.sets[trial.set], trial.seeds) for trial in trials]
        shares[name] = np.mean([share for share, _ in found])
        rounds[name] = np.concatenate([own for _, own in found])

    def rows():
        for name, own in rounds.items():
            fitted = fit_unfound([rounds[other] for other in TOPICS if other != name])
            error = np.exp(np.median(np.abs(own[:, :-1] @ fitted - own[:, -1])))
            yield name, f"{shares[name]:.1f}%", f"{error:.1f}"

    print_table(("topics", "found", "median factor by which `unfound` is off"), rows())
    print(f"The weights of `unfound`, fitted on all: {fit_unfound(rounds.values()).round(2)}\n")


def models(load):
    compared = {"owl2vec": "bounded-owl2vec", "fused": "fused-blend", "encoder": "spectral-minilm-blend"}

    def rows():
        for model in (DEFAULT_MODEL, *compared):
            for name in SMALL_TOPICS:
                topics = load(name)
                ranker = topics.ranker(model)
                for count in (1, 5):
                    baseline = baselines(corpus(), name, count)[compared.get(model, "spectral-blend")]
                    found = (
                        scores(ranker, topics.sets, topics.trials(count), m) for m in ("nn-rank", "blend")
                    )
                    yield model, name, count, pair(baseline), *map(pair, found)

    print_table(("model", "topics", "seeds", "its baseline", "nn-rank", "blend"), rows())


def known_sets(load):
    topics = load("omim")
    trials, known = topics.trials(5), topics.sets.without(np.arange(len(topics.draws)))
    ranker = Ranker(topics.stored, topics.ranker(DEFAULT_MODEL).embedding, known)

    def rows():
        yield "baseline: sets-vote", *baselines(corpus(), "omim", 5)["sets-vote"], "–"
        for method in ("blend", "meta-svdd", "term-sets"):
            start = process_time()
            found = scores(ranker, topics.sets, trials, method).mean(axis=0).round(1)
            yield method, *found, round((process_time() - start) / len(trials) * 1000)

    print_table(("method", "NDCG", "AUC", "R-precision", "CPU ms"), rows())


def steering(load):
    def after(ranker, members, seeds, judged, accepted=(), rejected=()):
        """The quality of what is left once the judged terms are set aside."""
        ranking = ranker.rank(
            Query(seeds, accepted=np.array(accepted, int), rejected=np.array(rejected, int))
        )
        ranking.others[judged] = False
        return quality(ranking, members)

    def outcomes(ranker, members, seeds):
        ranking = ranker.rank(Query(seeds))
        top = ranking.top(len(seeds) + JUDGED)[len(seeds) :]
        right = np.isin(top, members)
        suggested = np.array([each.term for each in next_seeds(ranker.embedding, ranking, 3)])
        usable, first = suggested[np.isin(suggested, members)][:1], top[:3][right[:3]][:1]
        return (
            after(ranker, members, seeds, top),
            after(ranker, members, seeds, top, top[right], top[~right]),
            *(after(ranker, members, np.r_[seeds, one], np.r_[usable, first]) for one in (first, usable)),
        )

    def rows():
        for name in TOPICS[:3]:
            topics = load(name)
            ranker = topics.ranker(DEFAULT_MODEL)
            found = np.array([outcomes(ranker, topics.sets[t.set], t.seeds) for t in topics.trials(3)])
            yield name, *map(pair, found.swapaxes(0, 1))

    print_table(("topics", "unsteered", "steered", "a top term as seed", "a suggested seed"), rows())


def paper(load):
    for name, model in [*((n, "owl2vec") for n in SMALL_TOPICS), *((n, DEFAULT_MODEL) for n in TOPICS)]:
        topics = load(name)
        outcomes = list(
            evaluate(topics.ranker(model), topics.sets, topics.trials(1, 5), list(EVALUATED_METHODS))
        )
        print(f"### {name}, {model}\n\n{markdown_table(summary(outcomes))}", flush=True)


PARTS = {
    part.__name__: part
    for part in (weights, default, branches, identifiers, review, models, known_sets, steering, paper)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="part", help=f"of {', '.join(PARTS)}; by default, all")
    parser.add_argument("--cache", type=Path, help="keep parses and embeddings here between runs")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        load = cache(lambda name: Topics.load(corpus(), name, arguments.cache or Path(folder)))
        for part in arguments.parts or PARTS:
            print(f"## {part}\n")
            PARTS[part](load)


if __name__ == "__main__":
    main()
