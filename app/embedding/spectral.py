"""The spectral model: a truncated SVD of each term's text beside its ancestors, smoothed over the graph."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import block_diag, csr_array, eye_array, hstack

from ontocarve.embedding.matrices import column_counts, counted, rows_scaled, squared_lengths
from ontocarve.embedding.projection import Graph
from ontocarve.embedding.tfidf import Wording
from ontocarve.embedding.vectors import centred, on_every_core, unit
from ontocarve.owl.arrays import Array
from ontocarve.owl.progress import Progress


class Ancestry(NamedTuple):
    """How much a term's ancestors count beside its text."""

    weight: float
    generations: int
    decay: float


NEAR_ANCESTRY = Ancestry(0.4, 3, 0.6)
DEEP_ANCESTRY = Ancestry(1.0, 5, 0.9)

# Bounds the ancestors of a term in a dense graph, such as individuals that all know each other.
_MOST_INHERITED = 12
_NEIGHBOUR_WEIGHT = 0.4
_POWER_ITERATIONS = 2
_BAND = 50


def spectral(
    wording: Wording,
    graph: Graph,
    neighbours: csr_array,
    ancestry: Ancestry,
    dimensions: int,
    progress: Progress,
) -> Array:
    ancestors = ancestry.weight * _ancestors(graph, ancestry)
    left = hstack([wording.words, ancestors], format="csr")
    right = block_diag([wording.groups, eye_array(ancestors.shape[1], dtype=np.float32)], format="csr")
    return smoothed(_truncated_svd(left, right, dimensions, progress), neighbours)


def smoothed(vectors: Array, neighbours: csr_array) -> Array:
    """Each unit vector moved toward the mean of its neighbours'."""
    vectors = unit(vectors)
    share = _NEIGHBOUR_WEIGHT / (1 - _NEIGHBOUR_WEIGHT)
    vectors += rows_scaled(neighbours, share / np.maximum(np.diff(neighbours.indptr), 1)) @ vectors
    return centred(vectors)


def _ancestors(graph: Graph, ancestry: Ancestry) -> csr_array:
    """Unit rows: the term and what its edges lead to, weighted by nearness and by rarity."""
    parents = counted(graph.sources, graph.targets, (graph.size, graph.size)).sign()
    # A copy, since the scaled matrix shares its indices with `parents`.
    passed_on = rows_scaled(parents, np.diff(parents.indptr) <= _MOST_INHERITED).copy()
    passed_on.eliminate_zeros()
    found = eye_array(graph.size, dtype=np.float32, format="csr")
    generation = parents
    for distance in range(1, ancestry.generations + 1):
        found = found.maximum(generation * ancestry.decay**distance)
        if distance < ancestry.generations:
            generation = (generation @ passed_on).sign()
    uses = column_counts(found)
    shared = np.flatnonzero(uses > 1)
    found = found[:, shared]
    found.data *= np.log1p(graph.size / uses[shared])[found.indices]
    return rows_scaled(found, np.maximum(squared_lengths(found), 1e-12) ** -0.5)


def _truncated_svd(left: csr_array, right: csr_array, dimensions: int, progress: Progress) -> Array:
    """U·√Σ of `left @ right` by subspace iteration (Halko et al. 2011), without forming the product."""
    size = left.shape[0]
    # With nearly as many dimensions as terms nothing would be generalised.
    rank = min(dimensions, max(size // 4, 8))
    sample = np.random.default_rng(0).random((left.shape[1], rank), np.float32) - np.float32(0.5)
    basis = _product([left, right, right.T], sample)
    del sample
    for iteration in range(1, _POWER_ITERATIONS + 1):
        progress(iteration / (_POWER_ITERATIONS + 1), "factorising")
        basis = _product([left, right, right.T, left.T], _weighted(basis, 0))
    # The basis is now M·Mᵀ times an orthonormal one, so its singular values are M's squared.
    vectors = np.zeros((size, dimensions), np.float32)
    vectors[:, :rank] = _weighted(basis, 0.25)
    return vectors


def _product(factors: list[Any], dense: Array) -> Array:
    """The sparse factors times `dense`, a band of columns to each core. SciPy would use only one."""
    product = np.empty((factors[0].shape[0], dense.shape[1]), np.float32)

    def fill(start: int) -> None:
        band = dense[:, start : start + _BAND]
        for factor in reversed(factors):
            band = factor @ band
        product[:, start : start + _BAND] = band

    on_every_core(fill, range(0, dense.shape[1], _BAND))
    return product


def _weighted(matrix: Array, power: float) -> Array:
    """U·Σ^power of a tall matrix, largest first. Directions that are only rounding error become zero."""
    squares, directions = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    real = squares > squares[-1] * 1e-6
    scale = np.where(real, squares, 1) ** ((power - 1) / 2) * real
    return matrix @ (directions * scale)[:, ::-1].astype(np.float32)
