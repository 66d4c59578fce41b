"""The graph of a classification. Its vertices are classes, individuals, literals and fillers."""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array, Ragged


class Ends(IntEnum):
    """Which of the vertices at the end of a path are asked for."""

    ALL = 0
    LINKED = 1
    """May leave out those that `is a` leads to from another."""
    FIRST = 2
    """Only the first one on each path."""


class Direction(NamedTuple):
    """The edges out of each vertex, going up or going down."""

    upward: bool
    is_a: Ragged
    """Between direct neighbours in the hierarchy, and both ways between equivalent classes."""
    links: Ragged
    """From X to Y for X ⊑ ∃r.Y, unless X inherits it or a chain implies it."""
    roles: Array
    """The r of each link."""

    @classmethod
    def of(
        cls, upward: bool, count: int, is_a: tuple[Array, Array], links: tuple[Array, Array, Array]
    ) -> Direction:
        """From columns of (X, Y) and (X, Y, r), with X below."""
        start, end = (0, 1) if upward else (1, 0)
        places = Ragged.grouped(links[start], np.arange(len(links[0])), count)
        ends = Ragged(places.offsets, links[end][places.values])
        return cls(upward, Ragged.grouped(is_a[start], is_a[end], count), ends, links[2][places.values])

    @classmethod
    def stored(cls, upward: bool, arrays: Mapping[str, Array]) -> Direction:
        is_a, links = (Ragged.stored(arrays, f"{upward}.{name}") for name in ("is_a", "links"))
        return cls(upward, is_a, links, arrays[f"{upward}.roles"])

    def arrays(self) -> dict[str, Array]:
        arrays = self.is_a.arrays("is_a") | self.links.arrays("links") | {"roles": self.roles}
        return {f"{self.upward}.{name}": array.astype(np.int32) for name, array in arrays.items()}
