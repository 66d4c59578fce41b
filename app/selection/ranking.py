"""From scores to an order, to relevance and to Σ′ (Zhu et al. 2021, Algorithm 1 from line 8, and 2.3)."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from ontocarve.owl.arrays import Array


@dataclass(frozen=True)
class Ranking:
    seeds: Array
    """They come first, in this order."""
    others: Array
    """By entity id, whether it is ranked after the seeds."""
    scores: Array
    """By entity id. Higher comes first, and ties go by IRI."""
    binary: bool = False
    """The scores are 1 or 0, and are themselves the relevance."""

    def __len__(self) -> int:
        return len(self.seeds) + int(np.count_nonzero(self.others))

    def top(self, count: int) -> Array:
        """The first terms, without sorting the rest."""
        wanted = min(count, len(self)) - len(self.seeds)
        if wanted <= 0:
            return self.seeds[:count]
        scores = np.where(self.others, self.scores, -np.inf)
        ids = np.flatnonzero(scores >= np.partition(scores, -wanted)[-wanted])
        return np.concatenate([self.seeds, ids[np.argsort(-self.scores[ids], kind="stable")[:wanted]]])

    def places(self, terms: Array) -> Array:
        """The ranks of the terms, counted from 0."""
        places = np.empty(len(self.others), np.int64)
        places[self.top(len(self))] = np.arange(len(self))
        return places[terms]

    def relevance(self, places: Array) -> Array:
        """f = 1 − (i − 1)/|N|, where a place is i − 1."""
        if self.binary:
            return (places < self.size_at(1)).astype(np.float64)
        return (len(self) - places) / len(self)

    def size_at(self, threshold: float) -> int:
        """|Σ ∪ {A : f(A) ≥ σ}|."""
        if self.binary and threshold > 0:
            return len(self.seeds) + int(np.count_nonzero(self.scores[self.others]))
        # The same rounding as in `relevance`, so that a term's own relevance is a threshold that takes it.
        total = len(self)
        reaching = bisect_left(range(total), True, key=lambda place: (total - place) / total < threshold)
        return max(reaching, len(self.seeds))

    def signature(self, size: int) -> Array:
        """Σ′. It holds every seed, and no term that a binary method gave 0."""
        return self.top(max(min(size, self.size_at(1)) if self.binary else size, len(self.seeds)))
