"""Terms on a plane, as in the paper's Figure 2.

A few hundred landmarks, which depend on the seeds alone, are laid out by t-SNE. Any other term goes
between the landmarks nearest to it. So a verdict changes which terms are shown, and moves none.
"""

from functools import lru_cache

import numpy as np

from ontocarve.embedding.index import Embedding
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.errors import InputError
from ontocarve.selection.held_out import spread
from ontocarve.selection.ranking import Ranking

MOST_POINTS = 3_100

_LANDMARKS_OF_A_GROUP = 150
_NEAREST_LANDMARKS = 4
_PERPLEXITY = 30
_STEPS = 300
_EXAGGERATION = 8


def shown_terms(ranking: Ranking, top: int, background: int) -> Array:
    """The seeds, the best other terms, and a sample of the rest that hardly changes with the ranking."""
    best = ranking.top(len(ranking.seeds) + top)
    rest = ranking.others.copy()
    rest[best] = False
    shuffled = np.random.default_rng(0).permutation(len(rest))
    terms = np.concatenate([best, shuffled[rest[shuffled]][:background]])
    if len(terms) > MOST_POINTS:
        detail = (
            f"A map holds at most {MOST_POINTS} points. Give fewer seeds, or lower `top` or `background`."
        )
        raise InputError("too_many_points", detail)
    return terms


def landmarks(unsteered: Ranking, top: int, background: int) -> Array:
    """The landmarks, chosen from the ranking that the seeds give before any verdict."""
    seeds, count = unsteered.seeds, _LANDMARKS_OF_A_GROUP
    fewer = Ranking(spread(seeds, count), unsteered.others, unsteered.scores)
    terms, best = shown_terms(fewer, top, min(background, count)), len(fewer.seeds) + top
    return distinct(fewer.seeds, spread(terms[len(fewer.seeds) : best], count), terms[best:])


def coordinates(embedding: Embedding, terms: Array, landmarks: Array) -> Array:
    """Within the square from −1 to 1."""
    units = embedding.units[landmarks]
    fixed = _layout(units.tobytes(), len(units))
    distances = (1 - embedding.units[terms] @ units.T).clip(1e-3)
    nearest = np.argsort(distances, axis=1)[:, :_NEAREST_LANDMARKS]
    pulls = np.take_along_axis(distances, nearest, axis=1) ** -4
    points = np.einsum("tl,tlx->tx", pulls / pulls.sum(axis=1, keepdims=True), fixed[nearest])
    own = np.isin(terms, landmarks)
    points[own] = fixed[np.searchsorted(landmarks, terms[own])]
    return points.clip(-1, 1)


@lru_cache(maxsize=16)
def _layout(vectors: bytes, count: int) -> Array:
    """Exact t-SNE (van der Maaten and Hinton 2008). The vectors come as bytes, to be the cache's key.

    On so few points this is several times faster than scikit-learn's, whose threads stall on a busy machine.
    """
    if count < 2:
        return np.zeros((count, 2))
    units = np.frombuffer(vectors, np.float32).reshape(count, -1)
    wanted = _affinities((1 - units @ units.T).clip(0, 2))
    points = np.random.default_rng(0).standard_normal((count, 2), np.float32) / 100
    velocity = np.zeros_like(points)
    for step in range(_STEPS):
        early = step < _STEPS // 4
        x, y = points.T.copy()
        nearness = 1 / (1 + (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2)
        np.fill_diagonal(nearness, 0)
        pulls = ((_EXAGGERATION if early else 1) * wanted - nearness / nearness.sum()) * nearness
        force = pulls @ points - pulls.sum(axis=1, keepdims=True) * points
        velocity = (0.5 if early else 0.8) * velocity + count / (_EXAGGERATION if early else 1) * force
        points += velocity
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    return points / max(np.abs(points).max(), 1e-9)


def _affinities(distances: Array) -> Array:
    """Each point's Gaussian is as wide as gives the perplexity, which bisection finds."""
    count = len(distances)
    others = ~np.eye(count, dtype=np.bool_)
    distances = (distances - distances.min(axis=1, keepdims=True, where=others, initial=2)) * others
    log_precisions = np.full((count, 1), 3, np.float32)
    for halving in range(12):
        chances = np.exp(-np.exp(log_precisions) * distances) * others
        chances /= chances.sum(axis=1, keepdims=True)
        entropies = -(chances * np.log(chances + 1e-12)).sum(axis=1, keepdims=True)
        log_precisions += np.sign(entropies - np.log(min(_PERPLEXITY, count / 3))) * 4 / 2**halving
    return (chances + chances.T) / (2 * count)
