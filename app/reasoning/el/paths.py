"""Following a property through the graph of a classification, with the chains that imply it."""

from collections.abc import Callable
from functools import cache
from sys import modules
from typing import Any, NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array, Ragged, offsets_of
from ontocarve.reasoning.el.graph import Direction, Ends
from ontocarve.reasoning.el.roles import Automaton

IS_A = Automaton(((),), (0,))
"""Accepts only the path with no link."""

_steps_to_interpret = 500_000
"""How many more steps may run in plain Python before numba is loaded.

Loading it takes about as long as 500,000 such steps, and most topics need far fewer.
"""


class _Walk(NamedTuple):
    is_a_at: Array
    is_a: Array
    links_at: Array
    links: Array
    roles: Array
    moves_at: Array
    """At state × role_count + role."""
    moves: Array
    first_states: Array
    is_last: Array
    starts_at: Array
    starts: Array


def walk(
    graph: Direction, automaton: Automaton, role_count: int, starts: Ragged, wanted: Array, ends: Ends
) -> Ragged:
    """For each row of `starts`, the wanted vertices at the end of a path that the automaton accepts."""
    table = automaton.table(role_count)
    states, roles = np.nonzero(table >= 0)
    following, first, last = table[states, roles], [0], list(automaton.accepting)
    if graph.upward:
        states, following, first, last = following, states, last, first
    moves = Ragged.grouped(states * role_count + roles, following, table.size)
    arrays = graph.is_a.offsets, graph.is_a.values, graph.links.offsets, graph.links.values, graph.roles
    terminals = np.array(first), np.isin(np.arange(len(table)), last)
    plan = (*arrays, moves.offsets, moves.values, *terminals, starts.offsets, starts.values)
    sizes = role_count, len(table), ends == Ends.FIRST, ends == Ends.LINKED

    def run(loop: Callable[..., Any], view: Callable[[Array], Any], steps: int) -> tuple[Ragged, int]:
        seen, lengths = np.zeros(len(table) * len(wanted), np.int32), np.zeros(len(starts), np.int32)
        scratch = seen.data, lengths.data, np.array(wanted, np.uint8).data
        found, left = loop(_Walk._make(map(view, plan)), *scratch, sizes, steps)
        return Ragged(offsets_of(lengths), found), left

    global _steps_to_interpret
    if _steps_to_interpret > len(starts) and "numba" not in modules:
        found, left = run(_walk, lambda array: np.ascontiguousarray(array).data, _steps_to_interpret)
        _steps_to_interpret = left
        if left:
            return found
    return run(*_compiled(), -1)[0]


@cache
def _compiled() -> tuple[Callable[..., Any], Callable[[Array], Array]]:
    from ontocarve.reasoning.el.compiled import compiled, ints

    return compiled(_walk), ints


def _walk(
    plan: _Walk, seen: Array, lengths: Array, wanted: Array, sizes: tuple[int, int, bool, bool], steps: int
) -> tuple[Array, int]:
    """Also returns the steps left. 0 means that it gave up, and a negative number never runs out."""
    role_count, state_count, stops_at_first, needs_link = sizes
    is_a_at, is_a, links_at, links, roles, moves_at, moves, first_states, is_last, starts_at, starts = plan
    out = [np.int32(each) for each in range(0)]
    for row in range(len(lengths)):
        first = len(out)
        # A vertex, a state, and whether `is a` led there.
        stack = [
            (starts[i], state, False)
            for i in range(starts_at[row], starts_at[row + 1])
            for state in first_states
        ]
        while stack and steps:
            vertex, state, inherited = stack.pop()
            steps -= 1
            if seen[vertex * state_count + state] == row + 1:
                continue
            seen[vertex * state_count + state] = row + 1
            if is_last[state] and wanted[vertex] and not (inherited and needs_link):
                out.append(vertex)
                if stops_at_first:
                    continue
            for i in range(links_at[vertex], links_at[vertex + 1]):
                move = state * role_count + roles[i]
                for j in range(moves_at[move], moves_at[move + 1]):
                    stack.append((links[i], moves[j], False))
            for i in range(is_a_at[vertex], is_a_at[vertex + 1]):
                stack.append((is_a[i], state, True))
        lengths[row] = len(out) - first
    return np.array(out, np.int32), steps
