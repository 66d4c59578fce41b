"""The quality of term selection on curated topics. See docs/benchmarks/selection.md."""

import argparse
import gc
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from benchmarks.reporting import corpus, print_table
from benchmarks.topics import Topics, baselines
from ontocarve.embedding.models import DEFAULT_MODEL
from ontocarve.selection.evaluation import evaluate, summary
from ontocarve.selection.methods import CONTENDERS
from ontocarve.selection.metrics import quality
from ontocarve.selection.next_seeds import next_seeds
from ontocarve.selection.ranker import Query, Ranker
from ontocarve.selection.tables import markdown_table

TOPICS = ("doid", "envo", "go", "chebi")
SMALL_TOPICS = TOPICS[:2]
JUDGED = 20


def scores(ranker, sets, trials, method="blend"):
    return np.array([quality(ranker.rank(Query(t.seeds, method)), sets[t.set]) for t in trials])


def pair(figures):
    """NDCG and R-precision, of one result or averaged over many."""
    ndcg, _, r_precision = np.atleast_2d(figures).mean(axis=0)
    return f"{ndcg:.1f} / {r_precision:.1f}"


def cut_share(ranker, sets, trial):
    """The automatic cut's F1, in percent of the best cut's."""
    query = Query(trial.seeds)
    ranking = ranker.rank(query)
    hits = np.isin(ranking.top(len(ranking))[len(trial.seeds) :], sets[trial.set]).cumsum()
    f1 = hits / (np.arange(1, len(hits) + 1) + hits[-1])
    return 100 * f1[ranker.automatic_size(query) - len(trial.seeds) - 1] / f1.max()


def default(load):
    def rows():
        for name in TOPICS:
            topics = load(name)
            ranker, trials = topics.ranker(DEFAULT_MODEL), topics.trials(5)
            found = scores(ranker, topics.sets, trials)
            tuned = np.array([trial.set % 2 == 0 and name != "go" for trial in trials])
            best = max(row for method, row in baselines(corpus(), name, 5).items() if "minilm" not in method)
            cut = np.mean([cut_share(ranker, topics.sets, trial) for trial in trials])
            halves = (pair(found[half]) if half.any() else "–" for half in (tuned, ~tuned))
            yield name, len(topics.draws), pair(best), pair(found), *halves, f"{cut:.1f}%"

    header = ("topics", "sets", "best baseline", "default", "tuning sets", "other sets", "automatic cut")
    print_table(header, rows())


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
        outcomes = list(evaluate(topics.ranker(model), topics.sets, topics.trials(1, 5), list(CONTENDERS)))
        print(f"### {name}, {model}\n\n{markdown_table(summary(outcomes))}", flush=True)


PARTS = {part.__name__: part for part in (default, models, known_sets, steering, paper)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="part", help=f"of {', '.join(PARTS)}; by default, all")
    parser.add_argument("--cache", type=Path, help="keep parses and embeddings here between runs")
    arguments = parser.parse_args()
    gc.disable()
    with TemporaryDirectory() as folder:
        for part in arguments.parts or PARTS:
            print(f"## {part}\n")
            PARTS[part](lambda name: Topics.load(corpus(), name, arguments.cache or Path(folder)))


if __name__ == "__main__":
    main()
