"""Known term sets vote for their members, weighted by how well the votes predict the seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontocarve.embedding.index import Embedding
from ontocarve.embedding.matrices import column_counts, counted
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.selection.held_out import Score, held_out

_SEEDS_AT_ONCE = 16
_SHARPNESS = 8
_SIZE_POWER = 0.7
_INDEPENDENT_SEEDS = 3.25
_FLOOR = 0.03

# (weight of the blend, weight of the votes). Without votes, the blend's weight changes no order.
_WITHOUT_VOTES = ((0.5, 0.0), (0.75, 0.0), (1.0, 0.0), (1.25, 0.0))
_WITH_VOTES = ((1.0, 0.3), (0.7, 0.7))
_VOTES_FIRST = (0.01, 1.0)

# Log-likelihoods: by how much votes must beat the blend at predicting the held-out seeds.
_MARGIN = 4.0
_LOWEST_MARGIN = -5.0
_MANY_SETS = 100


@dataclass(frozen=True, eq=False)
class KnownSets:
    names: Sequence[str]
    members: csr_array
    """One row for each set, one column for each entity."""

    @classmethod
    def of(cls, names: Sequence[str], members: Sequence[Sequence[int]], entity_count: int) -> "KnownSets":
        rows = Ragged.of(members)
        return cls(names, counted(rows.rows(), rows.values, (len(names), entity_count)).sign())

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, row: int) -> Array:
        return self.rows[row]

    @property
    def rows(self) -> Ragged:
        return Ragged(self.members.indptr, self.members.indices)

    @property
    def sizes(self) -> Array:
        return np.diff(self.members.indptr)

    @cached_property
    def holders(self) -> Ragged:
        """By entity id, the sets that hold it."""
        columns = self.members.tocsc()
        return Ragged(columns.indptr, columns.indices)

    @cached_property
    def agree(self) -> bool:
        """Whether there are many sets, and they overlap several times as much as random sets would."""
        uses = column_counts(self.members)
        return len(self) >= _MANY_SETS and bool((uses * (uses - 1)).mean() > 3 * uses.mean() ** 2)

    def without(self, rows: Array) -> "KnownSets":
        kept = np.setdiff1d(np.arange(len(self)), rows)
        return KnownSets([self.names[row] for row in kept], self.members[kept])


def votes(embedding: Embedding, sets: KnownSets, seeds: Array) -> Array:
    """By entity id, the log of the votes of the sets that hold it, relative to the mean."""
    bulk = np.maximum(sets.sizes, 1)[:, None] ** _SIZE_POWER
    evidence = np.zeros(len(sets))
    for start in range(0, len(seeds), _SEEDS_AT_ONCE):
        batch = seeds[start : start + _SEEDS_AT_ONCE]
        nearness = np.maximum(embedding.cosines(embedding.units[batch]), 0) ** _SHARPNESS
        closeness = sets.members @ nearness.T / bulk
        evidence += np.log1p(closeness / (closeness.mean(axis=0) + 1e-9)).sum(axis=1)
    # Seeds of one topic are not independent evidence, so many count as a few.
    evidence *= min(1, _INDEPENDENT_SEEDS / max(len(seeds), 1))
    found = sets.members.T @ np.exp(evidence - evidence.max())
    return np.log(found / found.mean() + _FLOOR).astype(np.float32)


def with_votes(
    embedding: Embedding, blend: Score, sets: KnownSets, seeds: Array, others: Array
) -> Score | None:
    """The mix of blend and votes that best predicts each seed from the others. None if votes add nothing."""
    mix = _best_mix(embedding, blend, sets, seeds, others) if sets.members.nnz else None
    if mix is None:
        return None
    return lambda terms: mix[0] * blend(terms) + mix[1] * votes(embedding, sets, terms)


def _best_mix(
    embedding: Embedding, blend: Score, sets: KnownSets, seeds: Array, others: Array
) -> tuple[float, float] | None:
    mixes = (*_WITHOUT_VOTES, *_WITH_VOTES, _VOTES_FIRST)
    likelihoods = np.zeros(len(mixes))
    for seed, rest in held_out(seeds):
        own = blend(rest) if len(rest) else np.zeros(len(embedding), np.float32)
        rivals = np.append(np.flatnonzero(others), seed)
        scores = np.array(mixes, np.float32) @ np.stack([own[rivals], votes(embedding, sets, rest)[rivals]])
        scores -= scores.max(axis=1, keepdims=True)
        likelihoods += scores[:, -1] - np.log(np.exp(scores).mean(axis=1))
    *gains, votes_gain = likelihoods[len(_WITHOUT_VOTES) :] - likelihoods[: len(_WITHOUT_VOTES)].max()
    # Many sets that agree need a smaller margin, provided that most of the seeds are in some set.
    if sets.agree and likelihoods[-1] > -len(seeds):
        margin = max(_MARGIN - 2.5 * np.log(len(sets) / _MANY_SETS), _LOWEST_MARGIN)
        if votes_gain > margin:
            return _VOTES_FIRST
    return _WITH_VOTES[np.argmax(gains)] if max(gains) > _MARGIN and len(seeds) > 1 else None
