"""The automatic cut: where the scores fall fastest, near the size that the seeds suggest."""

import math

import numpy as np

from ontocarve.owl.arrays import Array
from ontocarve.selection.held_out import Score, held_out

_USUAL_SIZE = 155
_LARGEST_USUAL_SHARE = 0.2
_CLEAR_MARGIN = 4
_CLEAR_WEIGHT = 0.2
_HELD_OUT_WEIGHT = 0.5
_DROP_WEIGHT = 1.5


def automatic_size(score: Score, seeds: Array, others: Array) -> int:
    """How many of the `others` to take. `score` must be in log-odds, as the blend is."""
    scores = np.sort(score(seeds)[others])[::-1]
    if len(scores) < 2:
        return len(scores)
    expected = min(
        _expected_log_size(score, seeds, others, scores), math.log(_LARGEST_USUAL_SHARE * len(scores))
    )
    sizes = np.unique(np.geomspace(1, len(scores), 300).astype(int))
    drops = scores[sizes // 2] - scores[np.minimum(sizes * 2, len(scores) - 1)]
    return int(sizes[np.argmax(_DROP_WEIGHT * drops - (np.log(sizes) - expected) ** 2)])


def _expected_log_size(score: Score, seeds: Array, others: Array, scores: Array) -> float:
    clear = np.count_nonzero(scores > scores.mean() + _CLEAR_MARGIN)
    expected = math.log(_USUAL_SIZE) + _CLEAR_WEIGHT * math.log(np.clip(clear, 10, 3000) / _USUAL_SIZE)
    if len(seeds) < 2:
        return expected
    # A seed that is left out lands where any other member might. One stray must not decide.
    trials = ((seed, score(rest)) for seed, rest in held_out(seeds))
    places = [np.count_nonzero(found[others] > found[seed]) for seed, found in trials]
    return expected + _HELD_OUT_WEIGHT * float(np.log(np.clip(places, 15, 600) / _USUAL_SIZE).mean())
