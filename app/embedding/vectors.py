"""Arithmetic on matrices that have one vector in each row."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ontocarve.owl.arrays import Array


def on_every_core(work: Callable[[int], None], starts: range) -> None:
    """For work that is spent in NumPy or SciPy, which let other threads run."""
    if len(starts) == 1:
        return work(starts[0])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(work, starts))
    return None


def lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def unit(vectors: Array) -> Array:
    """Rows of length 1. A zero row stays zero."""
    return vectors / np.maximum(lengths(vectors), 1e-12)[:, None]


def centred(vectors: Array) -> Array:
    """Unit rows without the direction that they all share. A zero row stays zero."""
    vectors = unit(vectors)
    present = lengths(vectors) > 0
    # One more than the count, so that a lone vector does not cancel itself.
    mean = vectors.sum(axis=0) / np.float32(present.sum() + 1)
    return unit(np.subtract(vectors, mean, out=vectors, where=present[:, None]))
