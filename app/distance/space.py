"""A committee under a measure: distances, medoids and neighbours.

Individuals with one profile are equally far from everyone else, so the work is done on profiles.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from ontocarve.distance.measures import DISCERNIBILITY, Measure, masses_of, plausibility, weights_of
from ontocarve.distance.table import Table
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError

Linkage = Literal["medoid", "nearest", "farthest"]

DIGITS = 12
"""Distances are rounded, so that a tie does not depend on the order of a sum."""
MOST_PAIRS = 25_000**2
_BLOCK = 1 << 20
_SMALLEST_POWER = 1e-290


class Space:
    def __init__(self, table: Table, measure: Measure, without: list[int] | None = None) -> None:
        """The features at the places `without` get no weight."""
        self.table = table
        self.measure = measure
        self.masses = masses_of(table.counts, measure.masses)
        self.delta = DISCERNIBILITY[measure.name](*self.masses)
        own = table.weights if measure.weights == "committee" else None
        self.weights = weights_of(table.counts, measure.weights if own is None else own.tolist())
        if without:
            self.weights[without] = 0
            self.weights = weights_of(table.counts, self.weights.tolist())
        k = len(self.weights) - len(without or ())
        # Unique names add one feature, which is 1 for any two individuals.
        self.name_weight = 1 / (k + 1) if measure.unique_names else 0.0
        self.weights *= 1 - self.name_weight
        self._terms = self.weights[:, None, None] * self.delta

    def distance(self, a: int, b: int) -> float:
        return self.distances(a, np.array([b])).item()

    def distances(self, a: int, others: Array) -> Array:
        table = self.table
        profiles, places = np.unique(table.profile_of[others], return_inverse=True)
        found = self.apart(table.profile_of[[a]], profiles)[0, places]
        return np.where(table.same[others] == table.same[a], 0, found)

    def by_feature(self, a: int, b: int, delta: Array) -> Array:
        """Each feature's value of a discernibility function."""
        first, second = self.table.profiles[self.table.profile_of[[a, b]]]
        return delta[np.arange(len(delta)), first, second] * (self.table.same[a] != self.table.same[b])

    def plausibility(self, a: int, b: int) -> float:
        """The upper end of the interval whose lower end is the `evidence` distance."""
        names = self.name_weight * (self.table.same[a] != self.table.same[b])
        return round(float(names + self.weights @ self.by_feature(a, b, plausibility(*self.masses))), DIGITS)

    def apart(self, first: Array, second: Array) -> Array:
        """The distances between different individuals that have these profiles."""
        found = np.empty((len(first), len(second)))
        step = max(1, _BLOCK // len(self.weights))
        for i in range(0, len(first), step):
            terms = self._terms[np.arange(len(self.weights)), self.table.profiles[first[i : i + step]]]
            for j in range(0, len(second), step):
                found[i : i + step, j : j + step] = self._norms(
                    terms, self.table.profiles[second[j : j + step]]
                )
        return found.round(DIGITS, out=found)

    def blocks(self, first: Array, second: Array) -> Iterator[tuple[slice, Array]]:
        """`apart`, a few rows at a time."""
        if len(first) * len(second) > MOST_PAIRS:
            detail = (
                f"This compares {len(first):,} distinct profiles with {len(second):,}, and the limit is "
                f"{MOST_PAIRS:,} pairs. Use a smaller group, or a committee with fewer features."
            )
            raise InputError("too_many_profiles", detail)
        step = max(1, _BLOCK // len(second))
        for start in range(0, len(first), step):
            rows = slice(start, start + step)
            yield rows, self.apart(first[rows], second)

    def matrix(self, group: Array) -> Iterator[Array]:
        """The rows of the group's distance matrix."""
        profiles, same = self.table.profile_of[group], self.table.same[group]
        distinct, places = np.unique(profiles, return_inverse=True)
        for rows, block in self.blocks(profiles, distinct):
            for own, row in zip(same[rows], block, strict=True):
                yield np.where(same == own, 0, row[places])

    def medoid(self, group: Array) -> int:
        """The individual with the least total distance to the others. A tie goes to the smaller IRI."""
        table = self.table
        profiles, places, sizes = np.unique(table.profile_of[group], return_inverse=True, return_counts=True)
        sums, own = (self._summed_by_counts if self.measure.p == 1 else self._summed_by_pairs)(
            profiles, sizes
        )
        # The sums include each individual's distance to itself, which must be 0.
        totals = sums[places] - own[places] * np.bincount(table.same[group])[table.same[group]]
        return int(group[totals <= totals.min() + len(group) * 10.0**-DIGITS].min())

    def to_group(self, individuals: Array, group: Array, linkage: Linkage) -> tuple[Array, Array]:
        """Each individual's distance to the group, and the member that it was measured to."""
        if linkage == "medoid":
            medoid = self.medoid(group)
            return self.distances(medoid, individuals), np.full(len(individuals), medoid)
        found, partners = self._to_extreme(individuals, np.sort(group), -1 if linkage == "farthest" else 1)
        # Individuals with one profile may be apart, but an individual is at distance 0 from itself.
        belongs = np.isin(self.table.same[individuals], self.table.same[group])
        if linkage == "nearest":
            return np.where(belongs, 0, found), np.where(belongs, individuals, partners)
        for place in np.flatnonzero(self.table.same[individuals] == self.table.same[partners]).tolist():
            distances = self.distances(individuals[place], group)
            found[place], partners[place] = distances.max(), group[distances == distances.max()].min()
        return found, partners

    def link(self, first: Array, second: Array, linkage: Linkage) -> tuple[int, int]:
        """The two members whose distance is that of the groups."""
        if linkage == "medoid":
            return self.medoid(first), self.medoid(second)
        distances, partners = self.to_group(first, second, linkage)
        place = distances.argmin() if linkage == "nearest" else distances.argmax()
        return int(first[place]), int(partners[place])

    def _to_extreme(self, individuals: Array, group: Array, sign: int) -> tuple[Array, Array]:
        profiles, places = np.unique(self.table.profile_of[individuals], return_inverse=True)
        leaders = group[np.sort(np.unique(self.table.profile_of[group], return_index=True)[1])]
        found, partners = np.empty(len(profiles)), np.empty(len(profiles), int)
        for rows, block in self.blocks(profiles, self.table.profile_of[leaders]):
            best = (sign * block).argmin(axis=1)
            found[rows], partners[rows] = block[np.arange(len(block)), best], leaders[best]
        return found[places], partners[places]

    def _summed_by_counts(self, profiles: Array, sizes: Array) -> tuple[Array, Array]:
        """For a sum over features, three counts per feature give every total, in O(nk)."""
        features = np.arange(len(self.weights))
        step = max(1, _BLOCK // len(features))
        chunks = [slice(start, start + step) for start in range(0, len(profiles), step)]
        counts = np.zeros((len(features), 3))
        for chunk in chunks:
            rows = self.table.profiles[profiles[chunk]]
            counts += np.stack([sizes[chunk].astype(float) @ (rows == value) for value in range(3)], axis=1)
        to_all = np.einsum("fab,fb->fa", self._terms, counts)
        to_itself = np.einsum("faa->fa", self._terms)
        sums, own = np.empty(len(profiles)), np.empty(len(profiles))
        for chunk in chunks:
            rows = self.table.profiles[profiles[chunk]]
            sums[chunk], own[chunk] = (
                to_all[features, rows].sum(axis=1),
                to_itself[features, rows].sum(axis=1),
            )
        return sums + self.name_weight * sizes.sum(), own + self.name_weight

    def _summed_by_pairs(self, profiles: Array, sizes: Array) -> tuple[Array, Array]:
        sums, own = np.empty(len(profiles)), np.empty(len(profiles))
        for rows, block in self.blocks(profiles, profiles):
            sums[rows], own[rows] = block @ sizes, block.diagonal(rows.start)
        return sums, own

    def _norms(self, terms: Array, rows: Array) -> Array:
        """(Σ (wᵢδᵢ)ᵖ)^(1/p). `terms` holds wᵢδᵢ by individual, feature and the other's cell."""
        p = self.measure.p
        scale = max(self._terms.max(), self.name_weight) or 1
        smallest = self._terms.min(initial=self.name_weight or scale, where=self._terms > 0)
        if (smallest / scale) ** p > _SMALLEST_POWER:
            powers = (terms / scale) ** p
            sums = sum(powers[:, :, value] @ (rows == value).T for value in range(3))
            return scale * (sums + (self.name_weight / scale) ** p) ** (1 / p)
        # A large p would round small terms to 0, so each pair is scaled by its own largest.
        found = np.empty((len(terms), len(rows)))
        for place, own in enumerate(terms):
            pairs = np.column_stack([own[np.arange(len(own)), rows], np.full(len(rows), self.name_weight)])
            largest = pairs.max(axis=1, keepdims=True)
            found[place] = largest[:, 0] * ((pairs / np.where(largest, largest, 1)) ** p).sum(axis=1) ** (
                1 / p
            )
        return found
