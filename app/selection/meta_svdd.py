"""Meta-SVDD (Dahia and Segundo 2020): a network learns from known sets to put a set's members near
the centre of the smallest ball around a few of them.
"""

from dataclasses import dataclass

import numpy as np

from ontocarve.embedding.index import Embedding
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.selection.set_votes import KnownSets

_HIDDEN = 64
_EPISODES = 400
_SUPPORT = 5
_QUERIES = 32
_RATE = 1e-3
_BALL_STEPS = 20
_BLOCK = 2_000


@dataclass(frozen=True)
class Network:
    """x·linear + relu(x·inner)·outer. It starts as a multiple of the identity."""

    linear: Array
    inner: Array
    outer: Array

    def __call__(self, vectors: Array) -> Array:
        return vectors @ self.linear + np.maximum(vectors @ self.inner, 0) @ self.outer


def ball_weights(points: Array) -> Array:
    """SVDD's α, by Frank–Wolfe: the smallest ball around the points has its centre at α·points."""
    weights = np.full(len(points), 1 / len(points), np.float32)
    for step in range(_BALL_STEPS):
        farthest = np.square(points - weights @ points).sum(axis=1).argmax()
        share = 1 / (step + len(points) + 1)
        weights *= 1 - share
        weights[farthest] += share
    return weights


def distances_to_centre(embedding: Embedding, network: Network, seeds: Array) -> Array:
    support = network(embedding.units[seeds])
    centre = ball_weights(support) @ support
    blocks = np.array_split(embedding.units, len(embedding) // _BLOCK + 1)
    return np.concatenate([np.square(network(block) - centre).sum(axis=1) for block in blocks])


def train(embedding: Embedding, sets: KnownSets, candidates: Array) -> Network:
    """Each episode has a few seeds of one set, more of its members, and as many of the `candidates`."""
    usable = np.flatnonzero(sets.sizes > 1)
    if not len(usable) or not len(candidates):
        raise InputError("no_term_sets", "Meta-SVDD learns from term sets. Add one of two or more terms.")
    random, size = np.random.default_rng(0), embedding.dimensions
    weights = [
        np.eye(size, dtype=np.float32) * 0.7,
        random.standard_normal((size, _HIDDEN), np.float32) * 0.3,
        np.zeros((_HIDDEN, size), np.float32),
    ]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    for episode in range(1, _EPISODES + 1):
        members = random.permutation(sets[random.choice(usable)])
        count = min(_SUPPORT, len(members) - 1)
        queries = members[count : count + _QUERIES]
        terms = np.concatenate([members[:count], queries, random.choice(candidates, len(queries))])
        _, slopes = loss(Network(*weights), embedding.units[terms], count, np.isin(terms[count:], members))
        # Adam.
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            weight -= _RATE * mean / (1 - 0.9**episode) / (np.sqrt(square / (1 - 0.999**episode)) + 1e-8)
    return Network(*weights)


def loss(network: Network, vectors: Array, support: int, belongs: Array) -> tuple[float, list[Array]]:
    """The cross-entropy of p = 1 − tanh(distance²) on the queries, and its gradient with α held fixed."""
    mapped = network(vectors)
    weights = ball_weights(mapped[:support])
    offsets = mapped[support:] - weights @ mapped[:support]
    outside = np.tanh(np.square(offsets).sum(axis=1)).clip(1e-4, 1 - 1e-4)
    by_distance = np.where(belongs, 1 + outside, outside - 1 / outside) / len(belongs)
    by_query = 2 * by_distance[:, None] * offsets
    by_output = np.vstack([-np.outer(weights, by_query.sum(axis=0)), by_query])
    hidden = np.maximum(vectors @ network.inner, 0)
    by_hidden = by_output @ network.outer.T * (hidden > 0)
    value = -np.log(np.where(belongs, 1 - outside, outside)).mean()
    return float(value), [vectors.T @ by_output, vectors.T @ by_hidden, hidden.T @ by_output]
