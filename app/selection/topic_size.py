"""Estimating how many of a topic's terms have not been found yet."""

import math

import numpy as np

from ontocarve.owl.arrays import Array

UNFOUND_WEIGHTS = (1.5, -0.22, 0.41, 0.83)
"""As `python -m benchmarks.selection review` fits them."""

_USUAL_SIZE = 155
_AROUND_ONE_SEED = 40
_LARGEST_USUAL_SHARE = 0.2
_HELD_OUT_WEIGHT = 0.5
_LIKELIEST = 3_000


def size_from_seeds(scores: Array, held_out_places: Array) -> int:
    """The rank at which the scores fall fastest, near the size that the seeds suggest."""
    if len(scores) < 2:
        return len(scores)
    expected = math.log(_AROUND_ONE_SEED)
    if len(held_out_places):
        expected = math.log(_USUAL_SIZE)
        # A held-out seed ranks like any other member. Clipping keeps one outlier from deciding.
        expected += _HELD_OUT_WEIGHT * np.log(np.clip(held_out_places, 15, 600) / _USUAL_SIZE).mean()
    expected = min(expected, math.log(_LARGEST_USUAL_SHARE * len(scores)))
    scores = np.sort(scores)[::-1]
    sizes = np.unique(np.geomspace(1, len(scores), 300).astype(int))
    drops = scores[sizes // 2] - scores[np.minimum(sizes * 2, len(scores) - 1)]
    return int(sizes[np.argmax(drops - (np.log(sizes) - expected) ** 2)])


def size_from_verdicts(scores: Array, accepted: int, rejected: int) -> int:
    """A regression on the learnt log-odds of the terms that are left, and on how the review has gone."""
    estimate = np.expm1(unfound_evidence(scores, accepted, rejected) @ UNFOUND_WEIGHTS)
    return round(min(max(float(estimate), 0), _LARGEST_USUAL_SHARE * len(scores)))


def unfound_evidence(scores: Array, accepted: int, rejected: int) -> Array:
    chances = 1 / (1 + np.exp(-np.sort(scores)[-_LIKELIEST:].clip(min=-30)))
    return np.log1p([math.e - 1, accepted, rejected, chances @ chances])
