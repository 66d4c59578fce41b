"""How well features tell individuals apart. Each takes features × individuals of 2π."""

from typing import Literal

import numpy as np

from ontocarve.distance.measures import entropy
from ontocarve.owl.arrays import Array
from ontocarve.reasoning.hermit.cells import Cell

Objective = Literal["separation", "discernibility", "entropy"]


def separation(columns: Array) -> float:
    """The share of pairs whose projections differ in some feature."""
    if not len(columns) or columns.shape[1] < 2:
        return 0.0
    rows = np.ascontiguousarray(columns.T).view(f"V{len(columns)}")
    return separated_share(np.unique(rows, return_counts=True)[1])


def separated_share(sizes: Array) -> float:
    """The share of pairs that lie in different groups, for groups of these sizes."""
    everyone = int(sizes.sum())
    return 1 - int(sizes @ (sizes - 1)) / (everyone * (everyone - 1)) if everyone > 1 else 0.0


def retention(columns: Array, reference: Array) -> float:
    """The share of the pairs that `reference` separates which `columns` separate too."""
    theirs = separation(reference)
    both = separation(columns) + theirs - separation(np.concatenate([columns, reference]))
    return round(both / theirs, 12) if theirs else 1.0


def discernibility(columns: Array) -> Array:
    """By feature, the mean of δ = |π(a) − π(b)| over the pairs."""
    outside, unknown, inside, pairs = _counts(columns)
    return (inside * outside + unknown * (inside + outside) / 2) / np.maximum(pairs, 1)


def evidence_entropy(columns: Array) -> Array:
    """By feature, the entropy of the pairs over discernible, indiscernible and unknown, scaled to 1."""
    outside, _, inside, pairs = _counts(columns)
    discernible = inside * outside
    indiscernible = (inside * (inside - 1) + outside * (outside - 1)) / 2
    return entropy(np.stack([discernible, indiscernible, pairs - discernible - indiscernible], -1)) / np.log2(
        3
    )


def _counts(columns: Array) -> tuple[Array, Array, Array, float]:
    outside, unknown, inside = (np.count_nonzero(columns == cell, axis=-1) for cell in list(Cell)[:3])
    return outside, unknown, inside, columns.shape[-1] * (columns.shape[-1] - 1) / 2
