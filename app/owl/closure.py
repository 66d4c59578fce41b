"""What can be reached along the edges of a graph."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ontocarve.owl.arrays import Array, Ragged

Vertex = TypeVar("Vertex", bound=Hashable)


def closure(starts: Iterable[Vertex], step: Callable[[list[Vertex]], Iterable[Vertex]]) -> list[Vertex]:
    """The starts and all that they lead to, nearest first. `step` gives the successors of a whole level."""
    found = dict.fromkeys(starts)
    level = list(found)
    while level:
        level = [vertex for vertex in dict.fromkeys(step(level)) if vertex not in found]
        found.update(dict.fromkeys(level))
    return list(found)


def closure_of_ids(following: Ragged, starts: ArrayLike) -> Array:
    """The closure in a table of each id's successors."""
    ids = closure(np.ravel(starts).tolist(), lambda level: following.take(level).values.tolist())
    return np.array(ids, np.int32)


def reachable(
    start: Vertex,
    following: Mapping[Vertex, Iterable[Vertex]],
    stop: Callable[[Vertex], bool] = lambda _: False,
) -> list[Vertex]:
    """The other vertices that paths from `start` reach, up to and including the first `stop` on each."""

    def step(level: list[Vertex]) -> list[Vertex]:
        return [end for each in level if each is start or not stop(each) for end in following.get(each, ())]

    return closure([start], step)[1:]


def successors(edges: Iterable[tuple[Vertex, Vertex]]) -> defaultdict[Vertex, list[Vertex]]:
    following: defaultdict[Vertex, list[Vertex]] = defaultdict(list)
    for start, end in edges:
        following[start].append(end)
    return following
