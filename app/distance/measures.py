"""Discernibility functions and weights, after Fanizzi, d'Amato and Esposito (2007).

A discernibility function δ is an array of features × 3 × 3, indexed by two individuals' `Cell`s.
`inside` and `outside` are the masses m⁺ and m⁻ of each feature.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.reasoning.hermit.cells import Cell

MeasureName = Literal["minkowski", "evidence", "pignistic"]
Weighting = Literal["committee", "uniform", "entropy", "extension"]


@dataclass(frozen=True)
class Measure:
    name: MeasureName = "minkowski"
    p: float = 1
    weights: Weighting | Sequence[float] = "committee"
    unique_names: bool = False
    masses: Sequence[tuple[float, float] | None] | None = None
    """Prior (m⁺, m⁻) for each feature. None stands for the counted shares."""

    @property
    def counts_the_table(self) -> bool:
        """Whether one distance depends on the cells of every individual."""
        counted_masses = self.name != "minkowski" and (self.masses is None or None in self.masses)
        return counted_masses or self.weights in ("entropy", "extension")


def projection_difference(inside: Array, outside: Array) -> Array:
    """|π(a) − π(b)|"""
    projection = np.array([0, 0.5, 1])
    return np.tile(abs(projection[:, None] - projection), (len(inside), 1, 1))


def belief(inside: Array, outside: Array) -> Array:
    return _discernibility(outside, inside, 2 * inside * outside)


def plausibility(inside: Array, outside: Array) -> Array:
    return _discernibility(1 - inside, 1 - outside, 1 - inside**2 - outside**2)


def pignistic(inside: Array, outside: Array) -> Array:
    """x + y − 2xy, where an unknown has m⁺ and half of the uncommitted mass."""
    x = inside + (1 - inside - outside) / 2
    return _discernibility(1 - x, x, 2 * x * (1 - x))


DISCERNIBILITY = {"minkowski": projection_difference, "evidence": belief, "pignistic": pignistic}


def masses_of(counts: Array, supplied: Sequence[tuple[float, float] | None] | None) -> tuple[Array, Array]:
    shares = counts[:, [Cell.IN, Cell.OUT]] / counts.sum(axis=1, keepdims=True)
    if supplied is not None:
        _require_one_each("masses", supplied, counts)
        for place, prior in enumerate(supplied):
            if prior is not None:
                shares[place] = prior
    return shares[:, 0], shares[:, 1]


def weights_of(counts: Array, weighting: Weighting | Sequence[float]) -> Array:
    """Weights that sum to 1."""
    inside, outside, everyone = counts[:, Cell.IN], counts[:, Cell.OUT], counts.sum(axis=1)
    match weighting:
        case "committee" | "uniform":
            weights = np.ones(len(counts))
        case "entropy":
            weights = entropy(np.stack([inside, outside, everyone - inside - outside], axis=1))
        case "extension":
            weights = np.divide(1, everyone - inside, out=np.zeros(len(counts)), where=inside < everyone)
        case _:
            _require_one_each("weights", weighting, counts)
            weights = np.array(weighting, float)
    if not weights.any():
        detail = "Every weight is 0, so no feature tells anyone apart. Use other features or other weights."
        raise InputError("zero_weights", detail)
    weights = weights / weights.max()
    return weights / weights.sum()


def entropy(counts: Array) -> Array:
    """In bits, along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return np.abs((shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1))


def _discernibility(in_and_unknown: Array, out_and_unknown: Array, both_unknown: Array) -> Array:
    delta = np.zeros((len(both_unknown), 3, 3))
    for a, b, value in (
        (Cell.IN, Cell.OUT, 1),
        (Cell.IN, Cell.UNKNOWN, in_and_unknown),
        (Cell.OUT, Cell.UNKNOWN, out_and_unknown),
        (Cell.UNKNOWN, Cell.UNKNOWN, both_unknown),
    ):
        delta[:, a, b] = delta[:, b, a] = value
    return delta


def _require_one_each(name: str, values: Sequence[object], counts: Array) -> None:
    if len(values) != len(counts):
        detail = f"`{name}` has {len(values)} entries for {len(counts)} features. Give one each, in order."
        raise InputError("wrong_length", detail)
