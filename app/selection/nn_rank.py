"""NN-RANK's g: each term's distance to its nearest seed (Zhu et al. 2021, Algorithm 1, lines 1 to 7)."""

import numpy as np

from ontocarve.embedding.index import Embedding
from ontocarve.owl.arrays import Array
from ontocarve.selection.methods import Distance

_TERMS_AT_ONCE = 512
_SCIPY_NAMES = {"euclidean": "euclidean", "manhattan": "cityblock", "chebyshev": "chebyshev"}


def least_distances(embedding: Embedding, seeds: Array, distance: Distance = "cosine") -> Array:
    """g, by entity id."""
    if distance != "cosine":
        return nearest_seeds(embedding, np.arange(len(embedding)), seeds, distance)[1]
    return 1 - embedding.greatest_cosines(embedding.units[seeds]).clip(max=1)


def nearest_seeds(
    embedding: Embedding, terms: Array, seeds: Array, distance: Distance = "cosine"
) -> tuple[Array, Array]:
    """For each of the terms, its nearest seed and its distance to that seed."""
    nearest, least = np.empty(len(terms), np.int64), np.empty(len(terms), np.float32)
    for start in range(0, len(terms), _TERMS_AT_ONCE):
        rows = slice(start, start + _TERMS_AT_ONCE)
        table = _distances(embedding, terms[rows], seeds, distance)
        nearest[rows], least[rows] = seeds[table.argmin(axis=1)], table.min(axis=1)
    is_seed = np.isin(terms, seeds)
    return np.where(is_seed, terms, nearest), np.where(is_seed, 0, least)


def _distances(embedding: Embedding, terms: Array, seeds: Array, distance: Distance) -> Array:
    if distance == "cosine":
        return (1 - embedding.units[terms] @ embedding.units[seeds].T).clip(0, 2)
    from scipy.spatial.distance import cdist

    return cdist(embedding.vectors(terms), embedding.vectors(seeds), _SCIPY_NAMES[distance])
