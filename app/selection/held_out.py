"""Leaving one seed out shows, with no other evidence, how well a score finds the rest of the topic."""

from collections.abc import Callable, Iterator

import numpy as np

from ontocarve.owl.arrays import Array

Score = Callable[[Array], Array]
"""From seeds to a score for each entity id. Higher is more relevant."""

_MOST_TRIALS = 5


def held_out(seeds: Array) -> Iterator[tuple[int, Array]]:
    """Some seeds, each with all the others."""
    for place in np.linspace(0, len(seeds) - 1, min(len(seeds), _MOST_TRIALS)).astype(int):
        yield int(seeds[place]), np.delete(seeds, place)
