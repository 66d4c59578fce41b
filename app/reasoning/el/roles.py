"""Property hierarchies, chains, transitivity and reflexivity, as one finite automaton for each property.

The automaton of s accepts r₁ … rₙ if r₁ ∘ … ∘ rₙ ⊑ s (Horrocks and Sattler 2004). It reads a path from
its end to its start, as facts travel from a filler to the classes above it. With it, no link is ever
composed with another, so the closure under chains is neither computed nor stored.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import count

import numpy as np

from ontocarve.owl.arrays import Array
from ontocarve.owl.closure import reachable

Inclusion = tuple[tuple[int, ...], int]
"""r₁ ∘ … ∘ rₙ ⊑ s, by role numbers. With n = 0, s is reflexive."""

_IRREGULAR_ROUNDS = 3
_MOST_STATES = 5000


@dataclass(frozen=True)
class Automaton:
    """Deterministic and minimal. State 0 is the start."""

    moves: tuple[tuple[tuple[int, int], ...], ...]
    """By state: (a bit for each role that it reads, the next state)."""
    accepting: tuple[int, ...]

    def table(self, role_count: int) -> Array:
        """States × roles: the next state, or -1."""
        table = np.full((len(self.moves), role_count), -1, np.int32)
        for state, moves in enumerate(self.moves):
            for roles, following in moves:
                bits = np.frombuffer(roles.to_bytes(role_count // 8 + 1, "little"), np.uint8)
                table[state, np.unpackbits(bits, count=role_count, bitorder="little").view(bool)] = following
        return table


class RoleBox:
    def __init__(self, role_count: int, inclusions: Iterable[Inclusion]) -> None:
        self.count = role_count
        self.inclusions = list(inclusions)
        self.reflexive: set[int] = set()
        while more := {s for chain, s in self.inclusions if self.reflexive >= set(chain)} - self.reflexive:
            self.reflexive |= more
        self._above: defaultdict[int, list[int]] = defaultdict(list)
        self._below: defaultdict[int, list[int]] = defaultdict(list)
        for chain, s in self.inclusions:
            for place, r in enumerate(chain):
                if self.reflexive.issuperset(chain[:place] + chain[place + 1 :]):
                    self._above[r].append(s)
                    self._below[s].append(r)
        self._automata: dict[int, Automaton] = {}

    def super_roles(self, role: int) -> set[int]:
        """Including the given one itself."""
        return {role, *reachable(role, self._above)}

    def sub_roles(self, role: int) -> set[int]:
        return {role, *reachable(role, self._below)}

    @cached_property
    def regular(self) -> bool:
        """Whether no chain depends on itself through another. OWL 2 asks for that."""
        try:
            TopologicalSorter(self._needs).prepare()
        except CycleError:
            return False
        return True

    def automaton(self, role: int) -> Automaton:
        """If the chains are not regular, they are unfolded a few times, so it may accept too little."""
        role = self._leaders[role]
        if role not in self._automata:
            order: dict[int, None] = {}
            self._order(role, set(), order)
            # Several threads may ask at once, so only finished automata are shared.
            found = {each: self._simple(each) for each in order}
            for _ in range(1 if self.regular else _IRREGULAR_ROUNDS):
                for each in order:
                    found[each] = self._built(each, found) or found[each]
            self._automata.update(found)
        return self._automata[role]

    @cached_property
    def _leaders(self) -> list[int]:
        """By role, the first of its equivalents."""
        above = [self.super_roles(role) for role in range(self.count)]
        return [min(s for s in above[r] if r in above[s]) for r in range(self.count)]

    @cached_property
    def _bodies(self) -> dict[int, list[tuple[int, ...]]]:
        """By leader, the chains and the composite roles that imply it."""
        leaders = self._leaders
        composite = {s for chain, r in self.inclusions if len(chain) != 1 for s in self.super_roles(r)}
        bodies: defaultdict[int, list[tuple[int, ...]]] = defaultdict(list)
        for chain, s in self.inclusions:
            if len(chain) != 1 or (chain[0] in composite and leaders[chain[0]] != leaders[s]):
                bodies[leaders[s]].append(tuple(leaders[r] for r in chain))
        return dict(bodies)

    @cached_property
    def _needs(self) -> dict[int, list[int]]:
        return {
            s: sorted({r for chain in chains for r in _without_recursion(chain, s)})
            for s, chains in self._bodies.items()
        }

    def _order(self, role: int, seen: set[int], order: dict[int, None]) -> None:
        if role not in seen and role not in self._automata:
            seen.add(role)
            for needed in self._needs.get(role, ()):
                self._order(needed, seen, order)
            order[role] = None

    def _simple(self, role: int) -> Automaton:
        return Automaton((((sum(1 << r for r in self.sub_roles(role)), 1),), ()), (1,))

    def _built(self, s: int, found: dict[int, Automaton]) -> Automaton | None:
        if s not in self._bodies:
            return None
        start, end, states = 0, 1, count(2)
        moves: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        jumps: defaultdict[int, list[int]] = defaultdict(list)

        def path(roles: Sequence[int], first: int, last: int) -> None:
            for r in reversed(roles):
                part = found.get(r) or self._automata[r]
                copies = [next(states) for _ in part.moves]
                jumps[first].append(copies[0])
                for copy, steps in zip(copies, part.moves, strict=True):
                    moves[copy] = [(bits, copies[following]) for bits, following in steps]
                first = next(states)
                for state in part.accepting:
                    jumps[copies[state]].append(first)
            jumps[first].append(last)

        moves[start].extend(self._simple(s).moves[0])
        for chain in self._bodies[s]:
            rest = _without_recursion(chain, s)
            if chain == (s, s):
                jumps[end].append(start)
            elif rest == chain:
                path(chain, start, end)
            else:
                # r₁ ∘ … ∘ s ⊑ s loops after s has been read, and s ∘ r₁ ∘ … ⊑ s before.
                path(rest, *((end, end) if chain[-1] == s else (start, start)))
        return _deterministic(moves, jumps, end)


def _without_recursion(chain: tuple[int, ...], s: int) -> tuple[int, ...]:
    if chain == (s, s):
        return ()
    return chain[:-1] if chain[-1:] == (s,) else chain[1:] if chain[:1] == (s,) else chain


def _deterministic(
    moves: dict[int, list[tuple[int, int]]], jumps: dict[int, list[int]], end: int
) -> Automaton | None:
    """The subset construction, from state 0. None if it grows too large."""
    labels = {bits for steps in moves.values() for bits, _ in steps}
    letters = [-1]
    for label in labels:
        letters = [part for letter in letters for part in (letter & label, letter & ~label) if part]
    letters = sorted(letter for letter in letters if letter > 0)
    spelt = {label: [i for i, letter in enumerate(letters) if letter & label] for label in labels}
    closures = {
        state: frozenset(each for each in (state, *reachable(state, jumps)) if each in moves or each == end)
        for state in {0, *(following for steps in moves.values() for _, following in steps)}
    }
    subsets, numbers, rows = [closures[0]], {closures[0]: 0}, []
    for subset in subsets:
        reached: defaultdict[int, set[int]] = defaultdict(set)
        for state in subset:
            for label, following in moves.get(state, ()):
                for letter in spelt[label]:
                    reached[letter] |= closures[following]
        row = {}
        for letter in sorted(reached):
            target = frozenset(reached[letter])
            if target not in numbers:
                numbers[target] = len(subsets)
                subsets.append(target)
            row[letters[letter]] = numbers[target]
        rows.append(row)
        if len(subsets) > _MOST_STATES:
            return None
    return _minimal(rows, [end in subset for subset in subsets])


def _minimal(rows: list[dict[int, int]], accepting: list[bool]) -> Automaton:
    """Moore's algorithm: splits the states until those in one block behave alike."""
    blocks, size = [int(each) for each in accepting], 0
    while size < len(set(blocks)):
        size = len(set(blocks))
        numbers: dict[object, int] = {}
        blocks = [
            numbers.setdefault((block, *((bits, blocks[to]) for bits, to in row.items())), len(numbers))
            for block, row in zip(blocks, rows, strict=True)
        ]
    merged: list[defaultdict[int, int]] = [defaultdict(int) for _ in range(size)]
    for block, row in zip(blocks, rows, strict=True):
        for bits, to in row.items():
            merged[block][blocks[to]] |= bits
    moves = tuple(tuple((bits, to) for to, bits in steps.items()) for steps in merged)
    return Automaton(
        moves, tuple(sorted({block for block, yes in zip(blocks, accepting, strict=True) if yes}))
    )
