"""Leave-one-out over the seeds, which shows how well a score finds the rest of the topic."""

from collections.abc import Callable, Iterator

import numpy as np

from ontocarve.owl.arrays import Array

Score = Callable[[Array], Array]
"""From seeds to a score for each entity id. Higher is more relevant."""

_MOST_TRIALS = 5


def spread(terms: Array, count: int) -> Array:
    """At most `count` of the terms, evenly spaced."""
    return terms[np.linspace(0, len(terms) - 1, min(len(terms), count)).astype(int)]


def held_out(seeds: Array) -> Iterator[tuple[int, Array]]:
    """Some seeds, each with all the others."""
    for place in spread(np.arange(len(seeds)), _MOST_TRIALS):
        yield int(seeds[place]), np.delete(seeds, place)


def held_out_places(score: Score, seeds: Array, others: Array) -> Array:
    """How many of the others rank above each seed that is left out."""
    trials = ((seed, score(rest)) for seed, rest in held_out(seeds) if len(rest))
    return np.array([np.count_nonzero(found[others] > found[seed]) for seed, found in trials])
