"""The default score: a weighted sum of what a term has in common with the seeds.

The weights are rounded from a logistic regression on curated topics (docs/benchmarks/selection.md), so a
score is roughly the log-odds of belonging to the topic, up to a constant.
"""

import numpy as np
from scipy.sparse import csr_array

from ontocarve.embedding.index import Embedding
from ontocarve.owl.arrays import Array
from ontocarve.selection.nn_rank import batches

_VECTORS = 6.0
_CLOSEST_WORDING = 4.5
_COMMON_WORDING = 3.5
_PATHS = 0.35
_NAMESPACE = 1.5
_NAME_LENGTH = 1.2

# Vectors that hold a sentence encoder's deserve more weight, and the rest gives way to keep the scale.
_ENCODED_VECTORS = 7.0
_ENCODED_REST = 0.7

_STEPS = 8
_ONWARD = 0.85


def blend(embedding: Embedding, seeds: Array) -> Array:
    """By entity id. Higher is more relevant."""
    context = embedding.context
    closest, common = np.zeros((2, len(embedding)), np.float32)
    for batch in batches(seeds):
        cosines = context.wording.cosines(batch)
        np.maximum(closest, cosines.max(axis=0), out=closest)
        # The root favours a little in common with every seed over much with one.
        common += np.sqrt(cosines).sum(axis=0) / len(seeds)
    namespaces = np.bincount(context.namespaces[seeds], minlength=len(embedding)) / len(seeds)
    vectors = embedding.cosines(embedding.units[seeds].mean(axis=0, keepdims=True))[0]
    score = (
        _VECTORS * vectors
        + _CLOSEST_WORDING * closest
        + _COMMON_WORDING * common
        + _PATHS * _reach(context.neighbours, seeds)
        + _NAMESPACE * namespaces[context.namespaces]
        - _NAME_LENGTH * _length_gaps(context.name_lengths, seeds)
    ).astype(np.float32)
    if embedding.encoded:
        return _ENCODED_REST * score + _ENCODED_VECTORS * vectors
    return score


def _reach(neighbours: csr_array, seeds: Array) -> Array:
    """Personalised PageRank, as the log of its ratio to what a walk from anywhere would give."""
    degrees = np.maximum(np.diff(neighbours.indptr), 1).astype(np.float32)
    restart = np.zeros(len(degrees), np.float32)
    restart[seeds] = (1 - _ONWARD) / len(seeds)
    visits = restart
    for _ in range(_STEPS):
        visits = restart + _ONWARD * (neighbours @ (visits / degrees))
    return np.log1p(visits / degrees * neighbours.nnz)


def _length_gaps(lengths: Array, seeds: Array) -> Array:
    """A name's length stands for how specific its term is, and a topic's terms tend to agree in that."""
    scale = np.log1p(np.arange(lengths.max() + 1))
    own, counts = np.unique(lengths[seeds], return_counts=True)
    return (np.abs(scale[:, None] - scale[own]) @ counts / len(seeds))[lengths]
