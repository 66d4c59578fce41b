"""The clauses that forgetting works on, indexed by the names that are still to be eliminated."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ontocarve.forgetting.concepts import (
    ALL,
    AND,
    ATOM,
    NEGATIVE,
    NOT,
    OR,
    SOME,
    UNIVERSAL,
    Concept,
    Concepts,
    by_id,
)
from ontocarve.forgetting.hierarchies import Edges, RoleBox, Sources, Taxonomy
from ontocarve.forgetting.subsumption import Subsumption
from ontocarve.owl.expressions import Class, ObjectInverseOf

Fact = tuple[Concept, Sources]
MAX_REPEATED = 12
"""A conjunction is split into clauses if that repeats no more than this much beside each conjunct."""


class Theory:
    """A taxonomy and further clauses. `verbatim` clauses are never rewritten."""

    def __init__(self, make: Concepts, facts: Iterable[Fact], verbatim: frozenset[Concept]) -> None:
        self.make = make
        self.verbatim = verbatim
        stated: dict[Concept, Sources] = {}
        edges: Edges = {}
        for fact, sources in facts:
            for clause in clauses_of(make, fact):
                if edge := as_edge(make, clause):
                    edges.setdefault(edge[0], {}).setdefault(edge[1], sources)
                stated.setdefault(clause, sources)
        self.taxonomy = Taxonomy(edges)
        self.roles = RoleBox(stated)
        self.subsumption = Subsumption(make, self.taxonomy, self.roles)
        self.clauses: dict[Concept, Sources] = {}
        self.occurrences: defaultdict[int, dict[Concept, None]] = defaultdict(dict)
        """By literal, the clauses with it. Taxonomy edges are not among them."""
        self.about: defaultdict[object, dict[Concept, Concept]] = defaultdict(dict)
        """By each of their `topics`, the clauses, each with what it says of that topic."""
        self.negated_ancestors = cache(self._negated_ancestors)
        self.size = 0
        self.fresh: dict[Concept, None] = {}
        self.changed: set[int] = set()
        self.remaining = {literal & ~1 for clause in stated for literal in clause.literals}
        for clause, sources in stated.items():
            edge = as_edge(make, clause)
            if not edge or edge[1] not in self.taxonomy.parents[edge[0]]:
                self._insert(clause, sources)
        self.fresh.clear()

    def facts(self) -> Iterator[Fact]:
        """Everything that the theory says, edges included."""
        for name, parent in self.taxonomy.edges():
            yield self.make.either(self.make.negation(name), parent), self.taxonomy.path(name, parent)
        yield from self.clauses.items()

    def with_literal(self, literal: int) -> list[Concept]:
        """The clauses and edges in which a literal occurs."""
        make, found = self.make, list(self.occurrences[literal])
        if isinstance(make.names[literal & ~1], Class):
            name = make.literal(literal & ~1)
            if literal & 1:
                found += [make.either(make.negation(name), parent) for parent in self.taxonomy.parents[name]]
            else:
                found += [make.either(make.negation(child), name) for child in self.taxonomy.children[name]]
        return found

    def with_symbol(self, symbol: int) -> list[Concept]:
        return list(dict.fromkeys(self.with_literal(symbol) + self.with_literal(symbol + 1)))

    def degree(self, symbol: int) -> int:
        return len(self.occurrences[symbol]) + len(self.occurrences[symbol + 1])

    def sources(self, clause: Concept) -> Sources:
        if clause in self.clauses:
            return self.clauses[clause]
        edge = as_edge(self.make, clause)
        assert edge
        return self.taxonomy.path(*edge)

    def add(self, fact: Concept, sources: Sources) -> None:
        for piece in clauses_of(self.make, fact):
            clause, used = self.subsumption.simplified(piece)
            if clause is piece:
                self._insert(clause, sources)
            else:
                for part in clauses_of(self.make, clause):
                    self._insert(part, sources | used)

    def remove(self, clause: Concept) -> None:
        del self.clauses[clause]
        self.size -= clause.size
        for literal in clause.literals:
            del self.occurrences[literal][clause]
            self.changed.add(literal & ~1)
        for topic, _ in topics(self.make, clause):
            del self.about[topic][clause]

    def replace(self, symbols: Iterable[int], facts: Iterable[Fact]) -> None:
        """Put facts in place of all that mentions some names."""
        facts = list(facts)
        for symbol in symbols:
            for clause in {**self.occurrences[symbol], **self.occurrences[symbol + 1]}:
                self.remove(clause)
            if isinstance(self.make.names[symbol], Class):
                name = self.make.literal(symbol)
                for neighbour in (*self.taxonomy.parents[name], *self.taxonomy.children[name]):
                    self.changed |= neighbour.literals
                self.taxonomy.remove(name)
            self.remaining.remove(symbol)
        for fact in facts:
            self.add(*fact)

    def _insert(self, clause: Concept, sources: Sources) -> None:
        if clause in self.clauses:
            return
        self.clauses[clause] = sources
        self.size += clause.size
        self.fresh[clause] = None
        for literal in clause.literals:
            self.occurrences[literal][clause] = None
            self.changed.add(literal & ~1)
        for topic, claim in topics(self.make, clause):
            self.about[topic][clause] = claim

    def _negated_ancestors(self, negated: Concept) -> list[Concept]:
        """¬A, and ¬B for each B above A."""
        ancestors = self.taxonomy.ancestors(self.make.negation(negated))
        return [negated, *map(self.make.negation, sorted(ancestors, key=by_id))]


def topics(make: Concepts, clause: Concept) -> Sequence[tuple[object, Concept]]:
    """What a clause describes, and how: ¬A and C for A ⊑ C, A and itself for C ⊑ A, r and itself for ∀r.C."""
    if clause.kind is ALL:
        return [(clause.head, clause)]
    if clause.kind is NOT:
        return [(clause, make.bottom)]
    parts = clause.disjuncts
    if len(parts) == 2 and (pairs := [pair for pair in (parts, parts[::-1]) if pair[0].kind is NOT]):
        return [(subject, claim) for subject, claim in pairs]
    return [(part, clause) for part in parts if part.kind is ATOM][:1]


def as_edge(make: Concepts, clause: Concept) -> tuple[Concept, Concept] | None:
    """The two names of a clause A ⊑ B."""
    if clause.size == 3 and clause.kind is OR:
        first, second = clause.operands
        if first.kind is not NOT:
            first, second = second, first
        if first.is_negated_class and second.is_class:
            return make.negation(first), second
    return None


def is_exclusion(concept: Concept) -> bool:
    """Whether it is ¬(A₁ ⊔ … ⊔ Aₙ). Two of these make a disjointness, which in pairs would be quadratic."""
    return all(part.is_negated_class for part in concept.conjuncts)


def clauses_of(make: Concepts, fact: Concept) -> list[Concept]:
    """The fact in small pieces, with one spelling for domains and ranges."""
    pieces = _pieces(make, fact)
    return [fact] if pieces is None else [clause for piece in pieces for clause in clauses_of(make, piece)]


def _pieces(make: Concepts, fact: Concept) -> Iterable[Concept] | None:
    if fact.kind is AND:
        return fact.operands
    if fact.kind is ALL and fact.number == 1:
        if fact.head == UNIVERSAL:
            return [fact.filler]
        if isinstance(fact.head, ObjectInverseOf):
            # ⊤ ⊑ ∀r⁻.C is ∃r.⊤ ⊑ C
            return [make.either(make.all(fact.head.property, make.bottom), fact.filler)]
        if fact.filler.kind is AND:
            return [make.all(fact.head, part) for part in fact.filler.operands]
    if fact.kind is not OR or fact.depth < 2:
        return None
    for part in fact.operands:
        if part.kind is AND and fact.size - part.size <= MAX_REPEATED:
            if pieces := _distributed(make, make.without(fact, part), part):
                return pieces
        elif len(fact.operands) == 2 and (pieces := _turned(make, make.without(fact, part), part)):
            return pieces
    return None


def _distributed(make: Concepts, rest: Concept, conjunction: Concept) -> list[Concept] | None:
    parts = list(conjunction.operands)
    if rest.kind is OR and conjunction.shape == NEGATIVE:
        return None
    if is_exclusion(rest):
        excluded = make.conjunction(part for part in parts if part.is_negated_class)
        if excluded is conjunction:
            return None
        parts = [excluded, *(part for part in parts if not part.is_negated_class)]
    return [make.either(rest, part) for part in parts]


def _turned(make: Concepts, rest: Concept, part: Concept) -> list[Concept] | None:
    if part.number > 1:
        return None
    if part.kind is ALL and part.filler is make.bottom and isinstance(part.head, ObjectInverseOf):
        # ∃r⁻.⊤ ⊑ C is ⊤ ⊑ ∀r.C
        is_domain = rest.kind is ALL and rest.filler is make.bottom
        return None if is_domain else [make.all(part.head.property, rest)]
    if part.kind is SOME and part.filler.kind is AND and rest.kind is NOT and rest.is_nominal:
        # (∃r.({b} ⊓ C))(a) is r(a, b) and C(b)
        for value in part.filler.operands:
            if value.kind is ATOM and value.is_nominal:
                claim = make.conjunction(other for other in part.filler.operands if other is not value)
                return [
                    make.either(rest, make.some(part.head, value)),
                    make.either(make.negation(value), claim),
                ]
    return None
