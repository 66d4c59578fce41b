"""Class expressions in negation normal form, interned so that `is` decides equality.

A clause is a concept that holds of every element. Every concept is monotone in its operands, so a name's
polarity is that of its literal, and no rule has to ask on which side of an axiom it stands.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from itertools import pairwise
from operator import attrgetter
from typing import Any

from msgspec import Struct

from ontocarve.forgetting import opaque
from ontocarve.owl import expressions as ex

Role = ex.ObjectPropertyExpression | ex.DataProperty
Chain = tuple[Role, ...]
UNIVERSAL = ex.TOP_OBJECT_PROPERTY
EMPTY_ROLES = (ex.BOTTOM_OBJECT_PROPERTY, ex.BOTTOM_DATA_PROPERTY)


class Kind(IntEnum):
    ATOM = 0
    """The head is a class, an individual or a data range."""
    NOT = 1
    SELF = 2
    NOT_SELF = 3
    AND = 4
    OR = 5
    SOME = 6
    """At least `number` successors are in the filler."""
    ALL = 7
    """Fewer than `number` successors are outside the filler."""
    DISJOINT = 8
    """At most one operand fails. This kind and those below are only ever whole clauses."""
    INCLUSION = 9
    """The head is a chain and its super-role. The empty chain is the identity."""
    OPAQUE = 10
    """The head is an axiom whose class expressions are the operands; see `opaque`."""


ATOM, NOT, SELF, NOT_SELF, AND, OR, SOME, ALL, DISJOINT, INCLUSION, OPAQUE = Kind
POSITIVE, NEGATIVE = 1, 2
_SHAPES = {ATOM: POSITIVE, SELF: POSITIVE, SOME: POSITIVE, NOT: NEGATIVE, NOT_SELF: NEGATIVE, ALL: NEGATIVE}
_NO_LITERALS: frozenset[int] = frozenset()
by_id = attrgetter("id")


class Concept(Struct, eq=False, gc=False):
    id: int
    """The order of creation. Concepts hash by address, so sets of them are sorted by this before use."""
    kind: Kind
    head: Any
    number: int
    operands: tuple[Concept, ...]
    size: int
    depth: int
    shape: int
    """POSITIVE if it can be written without ¬, ∀ and ≤, NEGATIVE if its complement can."""
    literals: frozenset[int]
    """The names to forget that occur in it: a name's symbol if positively, the symbol + 1 if negatively."""

    @property
    def filler(self) -> Concept:
        return self.operands[0]

    @property
    def conjuncts(self) -> tuple[Concept, ...]:
        return self.operands if self.kind is AND else (self,)

    @property
    def disjuncts(self) -> tuple[Concept, ...]:
        return self.operands if self.kind is OR else (self,)

    @property
    def is_class(self) -> bool:
        return self.kind is ATOM and type(self.head) is ex.Class

    @property
    def is_negated_class(self) -> bool:
        return self.kind is NOT and type(self.head) is ex.Class

    @property
    def is_nominal(self) -> bool:
        """Whether it is {a} or ¬{a}."""
        return isinstance(self.head, ex.Individual)

    def mentions(self, symbol: int) -> bool:
        return symbol in self.literals or symbol + 1 in self.literals

    def quantifies(self, literal: int) -> bool:
        """Whether a class literal occurs inside anything but ⊓, ⊔ and a disjointness."""
        if literal not in self.literals:
            return False
        if self.kind in (AND, OR, DISJOINT):
            return any(part.quantifies(literal) for part in self.operands)
        return bool(self.operands)

    def count(self, literal: int) -> int:
        """How often a class literal occurs."""
        if not self.operands:
            return literal in self.literals
        return sum(part.count(literal) for part in self.operands if literal in part.literals)


def converse(role: Role) -> Role:
    return role if isinstance(role, ex.DataProperty) or name_of(role).built_in else ex.inverse(role)


def name_of(role: Role) -> ex.ObjectProperty | ex.DataProperty:
    return role.property if isinstance(role, ex.ObjectInverseOf) else role


class Concepts:
    """Builds concepts, applying the laws that need no axiom."""

    def __init__(self, is_forgotten: Callable[[ex.Entity], bool]) -> None:
        self._is_forgotten = is_forgotten
        self._interned: dict[tuple[object, ...], Concept] = {}
        self._negations: list[Concept | None] = []
        self._symbols: dict[ex.Entity, int] = {}
        self.names: dict[int, ex.Entity] = {}
        """The names to forget, by symbol. Symbols are even."""
        self.top = self._make(AND)
        self.bottom = self._make(OR)

    def __len__(self) -> int:
        return len(self._interned)

    def atom(self, head: ex.Node) -> Concept:
        return self._make(ATOM, head)

    def loop(self, role: Role) -> Concept:
        if role == UNIVERSAL:
            return self.top
        return self.bottom if role in EMPTY_ROLES else self._make(SELF, name_of(role))

    def conjunction(self, parts: Iterable[Concept]) -> Concept:
        return self._junction(AND, parts, self.bottom)

    def disjunction(self, parts: Iterable[Concept]) -> Concept:
        return self._junction(OR, parts, self.top)

    def either(self, *parts: Concept) -> Concept:
        if len(parts) == 2:
            # Most clauses are pairs that exist already.
            pair = parts if parts[0].id < parts[1].id else parts[::-1]
            if found := self._interned.get((OR, None, pair, 1)):
                return found
        return self._junction(OR, parts, self.top)

    def without(self, clause: Concept, disjunct: Concept) -> Concept:
        return self.disjunction([other for other in clause.disjuncts if other is not disjunct])

    def some(self, role: Role, filler: Concept, number: int = 1) -> Concept:
        if number == 0:
            return self.top
        if filler is self.bottom or role in EMPTY_ROLES:
            return self.bottom
        if role == UNIVERSAL and number == 1:
            if filler is self.top or (filler.kind is ATOM and filler.is_nominal):
                return self.top
            if filler.kind is SOME and filler.head == UNIVERSAL:
                return filler
        return self._make(SOME, role, (filler,), number)

    def all(self, role: Role, filler: Concept, number: int = 1) -> Concept:
        if role == UNIVERSAL or role in EMPTY_ROLES:
            return self.negation(self.some(role, self.negation(filler), number))
        return self.top if filler is self.top else self._make(ALL, role, (filler,), number)

    def disjoint(self, complements: Iterable[Concept]) -> Concept:
        members = sorted((member for member in complements if member is not self.top), key=by_id)
        if self.bottom in members:
            members.remove(self.bottom)
            return self.conjunction(members)
        for member, following in pairwise(members):
            if member is following:
                return self.conjunction([member, self.disjoint(m for m in members if m is not member)])
        if len(members) > 2:
            return self._make(DISJOINT, None, tuple(members))
        return self.disjunction(members) if len(members) == 2 else self.top

    def inclusion(self, chain: Chain, role: Role) -> Concept:
        if isinstance(role, ex.ObjectInverseOf):
            chain, role = tuple(map(converse, reversed(chain))), role.property
        universal = role in (UNIVERSAL, ex.TOP_DATA_PROPERTY)
        if universal or chain == (role,) or any(link in EMPTY_ROLES for link in chain):
            return self.top
        return self._make(INCLUSION, (chain, role))

    def opaque(self, shell: opaque.Shell, operands: Sequence[Concept]) -> Concept:
        if opaque.is_vacuous(shell, [operand is self.top for operand in operands]):
            return self.top
        return self._make(OPAQUE, shell, tuple(operands))

    def negation(self, concept: Concept) -> Concept:
        found = self._negations[concept.id]
        if found is None:
            operands = sorted(map(self.negation, concept.operands), key=by_id)
            found = self._make(_DUALS[concept.kind], concept.head, tuple(operands), concept.number)
            self._negations[concept.id], self._negations[found.id] = found, concept
        return found

    def rebuilt(self, concept: Concept, operands: Sequence[Concept]) -> Concept:
        """A concept with the same constructor and other operands."""
        kind = concept.kind
        if tuple(operands) == concept.operands:
            return concept
        if kind is AND:
            return self.conjunction(operands)
        if kind is OR:
            return self.disjunction(operands)
        if kind is SOME:
            return self.some(concept.head, operands[0], concept.number)
        if kind is ALL:
            return self.all(concept.head, operands[0], concept.number)
        return self.disjoint(operands) if kind is DISJOINT else self.opaque(concept.head, operands)

    def substituted(self, concept: Concept, values: Mapping[int, Concept]) -> Concept:
        """The concept with a value for each of some class literals."""
        if values.keys().isdisjoint(concept.literals):
            return concept
        if not concept.operands:
            return values[min(concept.literals)]
        return self.rebuilt(concept, [self.substituted(part, values) for part in concept.operands])

    def literal(self, code: int) -> Concept:
        atom = self.atom(self.names[code & ~1])
        return self.negation(atom) if code & 1 else atom

    def _junction(self, kind: Kind, parts: Iterable[Concept], absorbing: Concept) -> Concept:
        members: set[Concept] = set()
        for part in parts:
            if part.kind is kind:
                members.update(part.operands)
            else:
                members.add(part)
        if len(members) == 1:
            return members.pop()
        for member in members:
            if member is absorbing or self._negations[member.id] in members:
                return absorbing
        return self._make(kind, None, tuple(sorted(members, key=by_id)))

    def _make(
        self, kind: Kind, head: Any = None, operands: tuple[Concept, ...] = (), number: int = 1
    ) -> Concept:
        key = (kind, head, operands, number)
        found = self._interned.get(key)
        if found is None:
            size, depth = 1, 0
            shape = 0 if kind is ALL and number > 1 else _SHAPES.get(kind, POSITIVE | NEGATIVE)
            literals = _NO_LITERALS if head is None else self._own_literals(kind, head)
            for part in operands:
                size += part.size
                shape &= part.shape
                if part.depth >= depth:
                    depth = part.depth + 1
            if inner := [part.literals for part in operands if part.literals]:
                literals = literals.union(*inner) if literals or len(inner) > 1 else inner[0]
            found = Concept(len(self._interned), kind, head, number, operands, size, depth, shape, literals)
            self._interned[key] = found
            self._negations.append(None)
        return found

    def _own_literals(self, kind: Kind, head: Any) -> frozenset[int]:
        if kind is INCLUSION:
            signed = [(link, True) for link in head[0]] + [(head[1], False)]
        elif kind is OPAQUE:
            signed = opaque.signed_properties(head)
        else:
            signed = [(head, kind in (NOT, NOT_SELF, ALL))]
        symbols = [(self.symbol(name_of(name)), negative) for name, negative in signed]
        return frozenset(symbol + sign for symbol, sign in symbols if symbol is not None) or _NO_LITERALS

    def symbol(self, name: ex.Node) -> int | None:
        if not isinstance(name, ex.Class | ex.ObjectProperty | ex.DataProperty):
            return None
        if name not in self._symbols and self._is_forgotten(name):
            self._symbols[name] = 2 * len(self.names)
            self.names[self._symbols[name]] = name
        return self._symbols.get(name)


_DUALS = {kind: Kind(kind ^ 1) for kind in Kind if kind <= ALL}
