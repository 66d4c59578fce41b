"""Suggesting a further seed: the term that best represents likely members that no seed is near."""

from dataclasses import dataclass

import numpy as np

from ontocarve.embedding.index import Embedding
from ontocarve.owl.arrays import Array
from ontocarve.selection.nn_rank import nearest_seeds
from ontocarve.selection.ranking import Ranking

_POOL = 300


@dataclass(frozen=True)
class NextSeed:
    term: int
    covers: Array
    """The ranked terms that are nearer to it than to any seed or earlier suggestion, nearest first."""


def next_seeds(embedding: Embedding, ranking: Ranking, count: int) -> list[NextSeed]:
    """Greedy facility location over the top of the ranking."""
    size = min(_POOL, (len(ranking) - len(ranking.seeds) + 2) // 3)
    pool = ranking.top(len(ranking.seeds) + size)[len(ranking.seeds) :]
    cosines = embedding.units[pool] @ embedding.units[pool].T
    covered = 1 - nearest_seeds(embedding, pool, ranking.seeds)[1]
    likely = 1 / np.log2(np.arange(len(pool)) + 10)
    found = []
    for _ in range(min(count, len(pool))):
        gains = np.maximum(cosines - covered, 0)
        # A suggestion must itself be on the topic, or the caller cannot use it.
        best = int(np.argmax(gains @ likely * likely))
        nearer = np.flatnonzero(gains[best] > 1e-4)
        if not len(nearer):
            break
        nearer = nearer[nearer != best]
        found.append(NextSeed(int(pool[best]), pool[nearer[np.argsort(-cosines[best, nearer])]]))
        covered = np.maximum(covered, cosines[best])
    return found
