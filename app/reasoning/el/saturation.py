"""The inference rules of EL, after ELK (Kazakov, Krötzsch and Simančík 2014).

An atom is a name, or an expression of the axioms. A context X is an atom whose subsumers are wanted.
Subsumers are not kept: `_close` finds those of one context in microseconds. What is kept is what each
existential ∃r.Y implies, since only that depends on another context.
"""

from typing import NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array
from ontocarve.reasoning.el.compiled import compiled, compiled_leaf, integer, with_room


class Rules(NamedTuple):
    """Axioms in normal form. An array named `x_at` holds the offsets of each atom's rows in `x`."""

    top: int
    bottom: int
    told_at: Array
    told: Array
    """C ⊑ D."""
    conjunctions_at: Array
    conjunctions: Array
    """Rows of (conjunction on a left side, its second rarest operand), under its rarest operand."""
    operands_at: Array
    operands: Array
    groups_at: Array
    groups: Array
    """The sets of disjoint classes that it is in."""
    roles: Array
    fillers: Array
    """The r and Y of an atom ∃r.Y that is on a right side, and -1 for other atoms."""
    existentials_at: Array
    existentials: Array
    """Those atoms ∃r.Y, under Y."""
    readers_at: Array
    readers: Array
    """Rows of (state, base): from this atom, the automaton of some ∃s.C on a left side reads on."""
    steps: Array
    """States × roles: the next state, counted within its automaton, or -1."""
    state_atoms: Array
    """At base + state, the atom for "a path that leads to this state ends in C"."""


class Implications(NamedTuple):
    """Atom a directly implies atoms[start[a]:end[a]]."""

    start: Array
    end: Array
    atoms: Array


class Scratch(NamedTuple):
    found: Array
    seen: Array
    """By atom, the number of the last closure that found it."""
    met: Array
    """Like `seen`, for groups of disjoint classes."""
    waiting: Array


def scratch_for(rules: Rules) -> Scratch:
    atoms, groups = len(rules.fillers), len(rules.groups)
    return Scratch(*(np.zeros(size, np.int32) for size in (atoms + 1, atoms, groups, atoms)))


@compiled_leaf
def close(rules: Rules, implied: Implications, scratch: Scratch, size: int, stamp: int) -> int:
    """Extends scratch.found[:size] to all the subsumers of its conjunction, and returns their number.

    `stamp` must be new for this scratch.
    """
    found, seen, met, waiting = scratch
    start, end, atoms = implied
    for i in range(size):
        seen[found[i]] = stamp
    # ─────
    # X ⊑ ⊤
    if seen[rules.top] != stamp:
        seen[rules.top], found[size] = stamp, rules.top
        size += 1
    done = waits = 0
    while done < size:
        while done < size:
            atom = found[done]
            done += 1
            # X ⊑ C    C ⊑ D
            # ──────────────
            #     X ⊑ D
            for i in range(start[atom], end[atom]):
                if seen[atoms[i]] != stamp:
                    seen[atoms[i]], found[size] = stamp, atoms[i]
                    size += 1
            # X ⊑ C    X ⊑ D    disjoint(C, D, …)
            # ───────────────────────────────────
            #               X ⊑ ⊥
            for i in range(rules.groups_at[atom], rules.groups_at[atom + 1]):
                if met[rules.groups[i]] == stamp and seen[rules.bottom] != stamp:
                    seen[rules.bottom], found[size] = stamp, rules.bottom
                    size += 1
                met[rules.groups[i]] = stamp
            for i in range(rules.conjunctions_at[atom], rules.conjunctions_at[atom + 1]):
                waiting[waits] = i
                waits += 1
        # X ⊑ C₁  …  X ⊑ Cₙ
        # ─────────────────
        # X ⊑ C₁ ⊓ … ⊓ Cₙ
        unmet = 0
        for i in range(waits):
            atom, place, last = rules.conjunctions[waiting[i], 0], 0, 1
            if seen[rules.conjunctions[waiting[i], 1]] == stamp:
                place, last = rules.operands_at[atom], rules.operands_at[atom + 1]
                while place < last and seen[rules.operands[place]] == stamp:
                    place += 1
            if place < last:
                waiting[unmet] = waiting[i]
                unmet += 1
            elif seen[atom] != stamp:
                seen[atom], found[size] = stamp, atom
                size += 1
        waits = unmet
    return size


@compiled_leaf
def _lift(rules: Rules, scratch: Scratch, size: int, stamp: int, role: int, out: Array, at: int) -> int:
    """Writes what ∃role.Y implies to out[at:], from Y's subsumers, and returns where that ends."""
    for i in range(size):
        atom = scratch.found[i]
        #  Y ⊑ ⊥
        # ────────
        # ∃r.Y ⊑ ⊥
        if atom == rules.bottom:
            out[at], scratch.seen[atom] = atom, stamp
            at += 1
        # Y ⊑ ∃q.C    q ─r→ q′ in the automaton of s
        # ──────────────────────────────────────────    ∃q.C is C at the start, and ∃s.C on acceptance
        #                ∃r.Y ⊑ ∃q′.C
        for row in range(rules.readers_at[atom], rules.readers_at[atom + 1]):
            state = rules.steps[rules.readers[row, 0], role]
            if state >= 0:
                lifted = rules.state_atoms[rules.readers[row, 1] + state]
                if scratch.seen[lifted] != stamp:
                    out[at], scratch.seen[lifted] = lifted, stamp
                    at += 1
    return at


def told_implications(rules: Rules) -> Implications:
    return Implications(rules.told_at[:-1].copy(), rules.told_at[1:].copy(), rules.told.copy())


def saturate(rules: Rules, contexts: Array) -> Implications:
    """The told implications, with those of each existential that the contexts depend on."""
    implied, workspace = told_implications(rules), np.zeros((6, len(rules.fillers)), np.int32)
    return implied._replace(
        atoms=_saturate(rules, implied, scratch_for(rules), contexts.astype(np.int32), workspace)
    )


_UNSEEN, _OPENED, _CLOSED = range(3)


@compiled
def _saturate(rules: Rules, implied: Implications, scratch: Scratch, stack: Array, workspace: Array) -> Array:
    """Closes each filler before the contexts that use it, then sweeps until the cycles have settled."""
    start, end, atoms = implied
    status, order, closed_at, grown_at = workspace[0], workspace[1], workspace[2], workspace[3]
    uses, uses_start, uses_end = np.empty(1, np.int32), workspace[4], workspace[5]
    height, used = len(stack), len(atoms)
    closed = use_count = stamp = sweep = integer(0)
    while height:
        stamp_before = stamp
        while height:
            context = stack[height - 1]
            stale = closed_at[context] == 0
            for i in range(uses_start[context], uses_end[context]):
                stale |= grown_at[uses[i]] > closed_at[context]
            if not stale:
                height -= 1
                continue
            stamp += 1
            scratch.found[0], status[context] = context, max(status[context], _OPENED)
            size = close(rules, Implications(start, end, atoms), scratch, integer(1), stamp)
            stack, uses = with_room(stack, height + size), with_room(uses, use_count + size)
            below, last_use = height, use_count
            for i in range(size):
                filler = rules.fillers[scratch.found[i]]
                if filler >= 0:
                    uses[last_use] = scratch.found[i]
                    last_use += 1
                    if status[filler] == _UNSEEN:
                        stack[height] = filler
                        height += 1
            if height > below:
                closed_at[context] = 0
                continue
            if last_use - use_count > uses_end[context] - uses_start[context]:
                uses_start[context], uses_end[context], use_count = use_count, last_use, last_use
            if status[context] == _OPENED:
                status[context], order[closed] = _CLOSED, context
                closed += 1
            closed_at[context] = stamp
            for i in range(rules.existentials_at[context], rules.existentials_at[context + 1]):
                existential = rules.existentials[i]
                stamp += 1
                atoms = with_room(atoms, used + len(rules.state_atoms) + 1)
                last = _lift(rules, scratch, size, stamp, rules.roles[existential], atoms, used)
                if last - used > end[existential] - start[existential]:
                    start[existential], end[existential], grown_at[existential] = used, last, stamp
                    used = last
        # Sweeping in both directions lets facts run along a chain either way.
        height, sweep = closed * (stamp > stamp_before), sweep + 1
        stack = with_room(stack, height)
        for i in range(height):
            stack[i] = order[closed - 1 - i if sweep % 2 else i]
    return atoms
