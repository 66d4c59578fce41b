"""Compiled graph walks for similarity. A graph is a `Ragged` of each vertex's successors."""

from typing import NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array, Ragged
from ontocarve.reasoning.el.compiled import compiled, ints


class Tally(NamedTuple):
    rows_reaching: Array
    """By vertex."""
    totals: Array
    """By row, the summed weights of the vertices that it reaches."""


def tally(graph: Ragged, rows: Ragged, weights: Array) -> Tally:
    """Counts what each row of vertices reaches, including the row's own vertices."""
    reaching, totals = np.zeros(len(graph), np.int32), np.zeros(len(rows), np.int32)
    workspace = np.zeros((2, len(graph)), np.int32)
    _tally(*_flat(graph), *_flat(rows), ints(weights), workspace, reaching, totals)
    return Tally(reaching, totals)


def first_reaching(graph: Ragged, starts: Array) -> Array:
    """By vertex, the first of the starts that reaches it, or -1."""
    found = np.full(len(graph), -1, np.int32)
    _first_reaching(*_flat(graph), ints(starts), np.empty(len(graph), np.int32), found)
    return found


def _flat(rows: Ragged) -> tuple[Array, Array]:
    return ints(rows.offsets), ints(rows.values)


@compiled
def _tally(
    at: Array,
    following: Array,
    row_at: Array,
    starts: Array,
    weights: Array,
    workspace: Array,
    reaching: Array,
    totals: Array,
) -> None:
    seen, stack = workspace[0], workspace[1]
    for row in range(len(totals)):
        height = 0
        for i in range(row_at[row], row_at[row + 1]):
            if seen[starts[i]] <= row:
                seen[starts[i]], stack[height] = row + 1, starts[i]
                height += 1
        while height:
            height -= 1
            vertex = stack[height]
            reaching[vertex] += 1
            totals[row] += weights[vertex]
            for i in range(at[vertex], at[vertex + 1]):
                if seen[following[i]] <= row:
                    seen[following[i]], stack[height] = row + 1, following[i]
                    height += 1


@compiled
def _first_reaching(at: Array, following: Array, starts: Array, stack: Array, found: Array) -> None:
    for start in starts:
        if found[start] >= 0:
            continue
        found[start], stack[0], height = start, start, 1
        while height:
            height -= 1
            vertex = stack[height]
            for i in range(at[vertex], at[vertex + 1]):
                if found[following[i]] < 0:
                    found[following[i]], stack[height] = start, following[i]
                    height += 1
