"""The paper's Tables 1 and 2: how well each method finds the rest of a curated set from K of its members."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array
from ontocarve.owl.progress import Progress, unreported
from ontocarve.selection.filters import live
from ontocarve.selection.methods import EVALUATED_METHODS, EvaluatedMethod
from ontocarve.selection.metrics import Quality, quality
from ontocarve.selection.ranker import Query, Ranker
from ontocarve.selection.set_votes import KnownSets

_FOLDS = 10
_MEASURES = ("NDCG", "AUC", "R-precision")


class Trial(NamedTuple):
    set: int
    """A row of the known sets."""
    seeds: Array


class Outcome(NamedTuple):
    contender: EvaluatedMethod
    trial: Trial
    quality: Quality


@dataclass(frozen=True)
class Cell:
    contender: EvaluatedMethod
    seed_count: int
    trials: int
    mean: Quality
    deviation: Quality


def random_trials(
    ranker: Ranker,
    sets: KnownSets,
    rows: Sequence[int],
    seed_counts: Sequence[int],
    draws: int,
    random_seed: int,
) -> list[Trial]:
    """A set gets no trial with K seeds unless that leaves it a member to find."""
    random, ranked = np.random.default_rng(random_seed), live(ranker.ontology)
    pools = {row: sets[row][ranked[sets[row]]] for row in rows}
    return [
        Trial(row, random.choice(pool, count, replace=False))
        for row, pool in pools.items()
        for count in seed_counts
        if count < len(pool)
        for _ in range(draws)
    ]


def evaluate(
    ranker: Ranker,
    sets: KnownSets,
    trials: Sequence[Trial],
    contenders: Sequence[EvaluatedMethod],
    *,
    scratch: Path | None = None,
    progress: Progress = unreported,
) -> Iterator[Outcome]:
    """Ten-fold over the sets on trial, or one set a fold if there are fewer.

    A method that learns sees every set outside the fold, and is left out where there is none to see.
    """
    rows = np.unique([trial.set for trial in trials])
    done, total = 0, len(trials) * len(contenders)
    for fold in np.array_split(np.random.default_rng(0).permutation(rows), min(_FOLDS, len(rows))):
        known = sets.without(fold)
        held = [trial for trial in trials if trial.set in fold]
        for contender in contenders:
            entry = EVALUATED_METHODS[contender]
            if entry.learns and not (known.sizes > 1).any():
                continue
            trained = replace(ranker, known_sets=known) if entry.learns else ranker
            if entry.fine_tuned:
                trained = _fine_tuned(trained, known, scratch)
            for trial in held:
                progress(done / total, contender)
                done += 1
                ranking = trained.rank(Query(trial.seeds, entry.method, depth=entry.depth))
                yield Outcome(contender, trial, quality(ranking, sets[trial.set]))


def summary(outcomes: Sequence[Outcome]) -> list[Cell]:
    """The mean and standard deviation over trials, by method and K."""
    groups: defaultdict[tuple[EvaluatedMethod, int], list[Quality]] = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.contender, len(outcome.trial.seeds)].append(outcome.quality)
    return [
        Cell(*key, len(found), Quality(*np.mean(found, 0).tolist()), Quality(*np.std(found, 0).tolist()))
        for key in sorted(groups, key=lambda key: (list(EVALUATED_METHODS).index(key[0]), key[1]))
        for found in [groups[key]]
    ]


def _fine_tuned(ranker: Ranker, sets: KnownSets, scratch: Path | None) -> Ranker:
    from ontocarve.embedding.fine_tuning import fine_tune

    return replace(ranker, vectors=fine_tune(ranker.embedding, sets.rows, scratch=scratch))


def markdown_table(cells: Sequence[Cell]) -> str:
    """A row for each method, and a column for each measure and K."""
    counts = sorted({cell.seed_count for cell in cells})
    texts = {
        (cell.contender, cell.seed_count, measure): f"{mean:.1f} ± {deviation:.1f}"
        for cell in cells
        for measure, mean, deviation in zip(_MEASURES, cell.mean, cell.deviation, strict=True)
    }
    columns = [(count, measure) for measure in _MEASURES for count in counts]
    rows = [
        ["method", *(f"{measure}, K={count}" for count, measure in columns)],
        ["---", *("---:" for _ in columns)],
        *(
            [contender, *(texts.get((contender, *column), "–") for column in columns)]
            for contender in dict.fromkeys(cell.contender for cell in cells)
        ),
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)
