"""Nearest-neighbour membership: a distance-weighted vote among in, out and unknown."""

import math
from dataclasses import dataclass

import numpy as np

from ontocarve.distance.space import MOST_PAIRS, Space
from ontocarve.distance.table import Table
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.reasoning.hermit.cells import Cell

ABSTAINS = Cell.UNDETERMINED
"""The label of an individual that has no vote."""
_NEAREST = 1e-6
"""A vote weighs 1/d. A neighbour at distance 0 counts as being this near."""


@dataclass(frozen=True)
class Rates:
    """Shares of the voters, each predicted from the others."""

    match: float
    commission: float
    omission: float
    induction: float


@dataclass(frozen=True)
class Vote:
    labels: Array
    neighbors: int
    shares: Array
    """Individuals × (out, unknown, in). Nobody's own label counts."""
    sampled: bool

    @property
    def answers(self) -> Array:
        """The label with the largest share. A tie is unknown."""
        tied = np.isclose(self.shares, self.shares.max(axis=1, keepdims=True)).sum(axis=1) > 1
        return np.where(tied, Cell.UNKNOWN, self.shares.argmax(axis=1))

    def cross_validation(self) -> Rates:
        return rates(self.labels, self.answers)

    def baseline(self, answer: Cell) -> Rates:
        return rates(self.labels, np.full(len(self.labels), answer))


def rates(labels: Array, answers: Array) -> Rates:
    voters = labels != ABSTAINS
    labels, answers = labels[voters], answers[voters]
    known, guessed = labels != Cell.UNKNOWN, answers != Cell.UNKNOWN
    return Rates(
        match=float(np.mean(labels == answers)),
        commission=float(np.mean(known & guessed & (labels != answers))),
        omission=float(np.mean(known & ~guessed)),
        induction=float(np.mean(~known & guessed)),
    )


def vote(space: Space, labels: Array, neighbors: int | None = None) -> Vote:
    """Each individual's vote among its nearest voters, by default √n of them."""
    table = space.table
    voters = np.flatnonzero(labels != ABSTAINS)
    if len(voters) < 2:
        raise InputError("too_few_individuals", "A vote needs at least two individuals with a known answer.")
    if sampled := _too_many(table, labels, voters):
        voters = _sample(labels, voters, MOST_PAIRS // (len(Cell) * len(table.profiles)))
    neighbors = min(neighbors or round(math.sqrt(len(voters))), len(voters) - 1)
    profiles, places = np.unique(table.profile_of[voters], return_inverse=True)
    tally = np.zeros((len(profiles), 3))
    np.add.at(tally, (places, labels[voters]), 1)

    # An individual must not vote for itself under another name.
    selves = np.zeros((table.same.max() + 1, 3))
    np.add.at(selves, (table.same[voters], labels[voters]), 1)
    situations = np.column_stack([table.profile_of, selves[table.same]])
    cases, case_of = np.unique(situations, axis=0, return_inverse=True)
    asking, own = cases[:, 0].astype(int), cases[:, 1:]
    own_place = np.minimum(np.searchsorted(profiles, asking), len(profiles) - 1)

    votes = np.empty((len(cases), 3))
    for rows, distances in space.blocks(asking, profiles):
        selves_at = (np.arange(len(distances)), own_place[rows])
        sizes = np.tile(tally.sum(axis=1), (len(distances), 1))
        sizes[selves_at] -= own[rows].sum(axis=1)
        weights = _within_reach(distances, sizes, neighbors) / np.maximum(distances, _NEAREST)
        weights[sizes == 0] = 0
        votes[rows] = weights @ tally - weights[selves_at][:, None] * own[rows]
    votes = np.maximum(votes, 0)
    shares = votes / np.maximum(votes.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    return Vote(labels, neighbors, shares[case_of.ravel()], sampled)


def _too_many(table: Table, labels: Array, voters: Array) -> bool:
    askers = len(np.unique(table.profile_of * len(Cell) + labels))
    return askers * len(np.unique(table.profile_of[voters])) > MOST_PAIRS


def _sample(labels: Array, voters: Array, most: int) -> Array:
    """A seeded sample with equal room for each answer, so that a rare answer keeps its voters."""
    shuffled = np.random.default_rng(0).permutation(voters)
    return np.concatenate([shuffled[labels[shuffled] == answer][: max(most // 3, 2)] for answer in range(3)])


def _within_reach(distances: Array, sizes: Array, neighbors: int) -> Array:
    """How much of each profile is among the neighbours. Those tied for the last places share them."""
    count = min(neighbors + 1, distances.shape[1])
    nearest = np.argpartition(distances, count - 1, axis=1)[:, :count]
    nearest = np.take_along_axis(nearest, np.take_along_axis(distances, nearest, 1).argsort(axis=1), 1)
    short = np.take_along_axis(sizes, nearest, 1).cumsum(axis=1) < neighbors
    last = np.take_along_axis(nearest, np.minimum(short.sum(axis=1, keepdims=True), count - 1), 1)
    radius = np.take_along_axis(distances, last, 1)
    inside, tied = distances < radius, distances == radius
    left = neighbors - (sizes * inside).sum(axis=1, keepdims=True)
    return inside + tied * np.minimum(left / np.maximum((sizes * tied).sum(axis=1, keepdims=True), 1), 1)
