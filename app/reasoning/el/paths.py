"""Following a property through the graph of a classification, with the chains that imply it."""

from typing import NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array, Ragged, offsets_of
from ontocarve.reasoning.el.compiled import compiled, integer, ints, with_room
from ontocarve.reasoning.el.graph import Direction, Ends
from ontocarve.reasoning.el.roles import Automaton

IS_A = Automaton(((),), (0,))
"""Accepts only the path with no link."""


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
    role_count: int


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
    plan = _Walk._make([*map(ints, (*arrays, moves.offsets, moves.values, *terminals)), role_count])
    seen, lengths = np.zeros((len(table), len(wanted)), np.int32), np.zeros(len(starts), np.int32)
    found = _walk(plan, ints(starts.offsets), ints(starts.values), wanted.copy(), ends.value, seen, lengths)
    return Ragged(offsets_of(lengths), found)


@compiled
def _walk(
    plan: _Walk, starts_at: Array, starts: Array, wanted: Array, ends: int, seen: Array, lengths: Array
) -> Array:
    out, used = np.empty(1, np.int32), integer(0)
    # Triples of a vertex, a state, and whether `is a` led there.
    stack = np.empty(1, np.int32)
    for row in range(len(lengths)):
        stack = with_room(stack, 3 * len(plan.first_states) * (starts_at[row + 1] - starts_at[row]))
        height, first = 0, used
        for i in range(starts_at[row], starts_at[row + 1]):
            for state in plan.first_states:
                stack[height], stack[height + 1], stack[height + 2] = starts[i], state, 0
                height += 3
        while height:
            height -= 3
            vertex, state, inherited = stack[height], stack[height + 1], stack[height + 2]
            if seen[state, vertex] == row + 1:
                continue
            seen[state, vertex] = row + 1
            if plan.is_last[state] and wanted[vertex] and not (inherited and ends == Ends.LINKED):
                if used == len(out):
                    out = with_room(out, used + 1)
                out[used] = vertex
                used += 1
                if ends == Ends.FIRST:
                    continue
            links = plan.links_at[vertex + 1] - plan.links_at[vertex]
            room = height + 3 * (links * len(seen) + plan.is_a_at[vertex + 1] - plan.is_a_at[vertex])
            if room > len(stack):
                stack = with_room(stack, room)
            for i in range(plan.links_at[vertex], plan.links_at[vertex + 1]):
                move = state * plan.role_count + plan.roles[i]
                for j in range(plan.moves_at[move], plan.moves_at[move + 1]):
                    stack[height], stack[height + 1], stack[height + 2] = plan.links[i], plan.moves[j], 0
                    height += 3
            for i in range(plan.is_a_at[vertex], plan.is_a_at[vertex + 1]):
                stack[height], stack[height + 1], stack[height + 2] = plan.is_a[i], state, 1
                height += 3
        lengths[row] = used - first
    return out[:used]
