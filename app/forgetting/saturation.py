"""Consequence-based reasoning with the rules of EL. It is sound for any clauses, and complete for EL."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from ontocarve.forgetting.concepts import (
    ALL,
    AND,
    ATOM,
    DISJOINT,
    INCLUSION,
    NEGATIVE,
    NOT,
    OPAQUE,
    OR,
    SOME,
    Chain,
    Concept,
    Role,
    by_id,
    converse,
)
from ontocarve.forgetting.theory import Theory
from ontocarve.owl.expressions import ObjectProperty

Path = Role | Chain
"""A role, or the first links of a longer chain."""


class Context:
    """What is known of any instance of one concept."""

    __slots__ = ("groups", "links", "offers", "predecessors", "root", "subsumers")

    def __init__(self, root: Concept) -> None:
        self.root = root
        self.subsumers: set[Concept] = set()
        self.links: dict[Path, dict[Context, Context | None]] = {}
        """By role, the successors, each with the one between if a chain first led to it."""
        self.predecessors: dict[Path, list[Context]] = {}
        self.offers: list[Concept] = []
        """The existentials on a left-hand side whose filler this is."""
        self.groups: set[Concept] = set()


class Saturation:
    def __init__(self, theory: Theory) -> None:
        self._make, self._roles = theory.make, theory.roles
        self._told: defaultdict[Concept, list[Concept]] = defaultdict(list)
        self._unions: defaultdict[Concept, list[Concept]] = defaultdict(list)
        self._partners: defaultdict[Concept, dict[Concept, Concept]] = defaultdict(dict)
        self._existentials: defaultdict[Concept, list[Concept]] = defaultdict(list)
        self._groups: defaultdict[Concept, list[Concept]] = defaultdict(list)
        self._ranges: defaultdict[Role, list[Concept]] = defaultdict(list)
        self._chains: defaultdict[tuple[Path, Path], list[Path]] = defaultdict(list)
        self._indexed: set[Concept] = set()
        self._contexts: dict[Concept, Context] = {}
        self._claims: list[tuple[Context, Concept]] = []
        self._new_links: list[tuple[Context, Path, Context]] = []
        self._above = cache(self._above_uncached)
        self._composed = cache(self._composed_uncached)
        self._successor = cache(self._successor_uncached)
        for clause, _ in theory.facts():
            self._learn(clause)

    def contexts(self, roots: Iterable[Concept], deadline: float) -> dict[Concept, Context]:
        """The saturated contexts of the roots, or of as many as there was time for."""
        found: dict[Concept, Context] = {}
        for root in roots:
            context = self._context(root)
            while self._claims or self._new_links:
                if time.monotonic() > deadline:
                    return found
                while self._claims:
                    self._conclude(*self._claims.pop())
                if self._new_links:
                    self._follow(*self._new_links.pop())
            found[root] = context
        return found

    def _learn(self, clause: Concept) -> None:
        make = self._make
        if clause.kind is INCLUSION:
            chain, role = clause.head
            self._learn_chain(chain, role)
            self._learn_chain(tuple(map(converse, reversed(chain))), converse(role))
        elif clause.kind is DISJOINT:
            for member in map(make.negation, clause.operands):
                self._groups[self._index(member)].append(clause)
        elif clause.kind is not OPAQUE:
            left = make.conjunction(make.negation(part) for part in clause.disjuncts if part.shape & NEGATIVE)
            right = make.disjunction(part for part in clause.disjuncts if not part.shape & NEGATIVE)
            self._told[self._index(left)].append(right)
            # A range is also the inverse's domain, and the other way round.
            if clause.kind is ALL and clause.number == 1:
                self._ranges[clause.head].append(clause.filler)
                if converse(clause.head) != clause.head:
                    self._told[self._index(make.some(converse(clause.head), make.top))].append(clause.filler)
            elif left.kind is SOME and left.filler is make.top and converse(left.head) != left.head:
                self._ranges[converse(left.head)].append(right)

    def _learn_chain(self, chain: Chain, role: Role) -> None:
        for length in range(1, len(chain)):
            start = chain[0] if length == 1 else chain[:length]
            self._chains[start, chain[length]].append(
                role if length + 1 == len(chain) else chain[: length + 1]
            )

    def _index(self, concept: Concept) -> Concept:
        """Watch for a left-hand side and its parts."""
        if concept not in self._indexed:
            self._indexed.add(concept)
            parts = [self._index(part) for part in concept.operands]
            if concept.kind is AND and parts:
                first = parts[0]
                for second in parts[1:]:
                    both = self._make.conjunction((first, second))
                    self._partners[first][second] = self._partners[second][first] = both
                    first = both
            elif concept.kind is OR:
                for part in parts:
                    self._unions[part].append(concept)
            elif concept.kind is SOME and concept.number == 1:
                self._existentials[concept.filler].append(concept)
        return concept

    def _context(self, root: Concept) -> Context:
        context = self._contexts.get(root)
        if context is None:
            context = self._contexts[root] = Context(root)
            self._claims += ((context, self._make.top), (context, root))
        return context

    def _conclude(self, context: Context, claim: Concept) -> None:
        """Add a concept, and all that follows from it at the same element."""
        known, bottom = context.subsumers, self._make.bottom
        stated = [claim]
        # A concept built from its known parts has nothing new to give when taken apart.
        built: list[Concept] = []
        while stated or built:
            is_stated = bool(stated)
            concept = stated.pop() if is_stated else built.pop()
            if concept in known:
                continue
            known.add(concept)
            if is_stated and concept.kind is AND:
                stated += concept.operands
            elif is_stated and concept.kind is SOME:
                self._link(context, concept.head, self._successor(concept), None)
            elif concept is bottom:
                self._claims += [(p, bottom) for sources in context.predecessors.values() for p in sources]
            stated += self._told.get(concept, ())
            built += self._unions.get(concept, ())
            if partners := self._partners.get(concept):
                built += sorted((partners[other] for other in partners.keys() & known), key=by_id)
            for existential in self._existentials.get(concept, ()):
                context.offers.append(existential)
                for role, sources in context.predecessors.items():
                    if existential.head in self._above(role):
                        self._claims += [(source, existential) for source in sources]
            for group in self._groups.get(concept, ()):
                if group in context.groups:
                    stated.append(bottom)
                context.groups.add(group)

    def _link(self, source: Context, role: Path, target: Context, between: Context | None) -> None:
        targets = source.links.setdefault(role, {})
        if target not in targets:
            targets[target] = between
            self._new_links.append((source, role, target))

    def _follow(self, source: Context, role: Path, target: Context) -> None:
        target.predecessors.setdefault(role, []).append(source)
        if self._make.bottom in target.subsumers:
            self._claims.append((source, self._make.bottom))
        above = self._above(role)
        self._claims += [(source, o) for o in target.offers if o.head in above and o not in source.subsumers]
        for second, ends in list(target.links.items()):
            for result in self._composed(role, second):
                known = source.links.get(result, ())
                for end in [end for end in ends if end not in known]:
                    self._link(source, result, end, target)
        for first, starts in source.predecessors.items():
            for result in self._composed(first, role):
                for start in starts:
                    self._link(start, result, target, source)

    def _above_uncached(self, path: Path) -> dict[Path, None]:
        return {path: None} if isinstance(path, tuple) else dict.fromkeys(self._roles.supers(path))

    def _composed_uncached(self, first: Path, second: Path) -> list[Path]:
        pairs = ((one, other) for one in self._above(first) for other in self._above(second))
        results = list(dict.fromkeys(result for pair in pairs for result in self._chains.get(pair, ())))
        return [
            result
            for place, result in enumerate(results)
            if not any(result in self._above(earlier) for earlier in results[:place])
        ]

    def _successor_uncached(self, existential: Concept) -> Context:
        ranges = [
            part for role in self._roles.supers(existential.head) for part in self._ranges.get(role, ())
        ]
        return self._context(self._make.conjunction([existential.filler, *ranges]))


def is_saturated_whole(theory: Theory) -> bool:
    """Whether the rules find every subsumption and instance: the theory is in EL, with class assertions."""
    ranged = {clause.head for clause in theory.clauses if clause.kind is ALL}
    for clause in theory.clauses:
        if clause.kind is INCLUSION:
            chain, role = clause.head
            if not chain or not all(map(_is_plain_role, (*chain, role))):
                return False
            # A link that a chain implies gets no range of its own.
            if not ranged & theory.roles.supers(role).keys() <= theory.roles.supers(chain[-1]).keys():
                return False
        elif not is_el(theory, clause):
            return False
    return True


def is_el(theory: Theory, clause: Concept) -> bool:
    """Whether a clause is a class inclusion, disjointness, domain, range or class assertion of EL."""
    make = theory.make
    if clause.kind is OPAQUE:
        return False
    if clause.kind is DISJOINT:
        return all(_is_el(make.negation(part), unions=True) for part in clause.operands)
    if clause.kind is ALL and clause.number == 1 and not clause.shape & NEGATIVE:
        return _is_plain_role(clause.head) and _is_el(clause.filler, unions=False)
    left = [part for part in clause.disjuncts if part.shape & NEGATIVE]
    right = [part for part in clause.disjuncts if not part.shape & NEGATIVE]
    is_assertion = len(left) == 1 and left[0].kind is NOT and left[0].is_nominal
    return (
        len(right) <= 1
        and all(_is_el(part, unions=False) for part in right)
        and (is_assertion or all(_is_el(make.negation(part), unions=True) for part in left))
    )


def _is_el(concept: Concept, *, unions: bool) -> bool:
    if concept.kind is ATOM:
        return concept.is_class
    if concept.kind is SOME:
        allowed = concept.number == 1 and _is_plain_role(concept.head)
    else:
        allowed = concept.kind is AND or (concept.kind is OR and (unions or not concept.operands))
    return allowed and all(_is_el(part, unions=unions) for part in concept.operands)


def _is_plain_role(role: Role) -> bool:
    return isinstance(role, ObjectProperty) and not role.built_in
