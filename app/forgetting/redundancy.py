"""Finding the clauses that follow from a theory's other clauses, and can be removed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain

from ontocarve.forgetting.concepts import ALL, AND, ATOM, NOT, OR, SOME, UNIVERSAL, Concept, Role
from ontocarve.forgetting.hierarchies import Sources
from ontocarve.forgetting.subsumption import MAX_COMPARED, jointly
from ontocarve.forgetting.theory import Fact, Theory, clauses_of

MAX_ABOUT = 256
"""The clauses about one name are searched one by one, so a name with more is skipped."""


def follows(theory: Theory, fact: Concept, usable: Callable[[Concept], bool] = bool) -> Sources | None:
    """A proof in which each piece of the fact follows from the hierarchies and at most one usable clause."""
    return jointly(_subsumed(theory, clause, usable) for clause in clauses_of(theory.make, fact))


def definition(theory: Theory, clause: Concept, literal: Concept) -> Sources | None:
    """A proof that the clause ℓ ⊔ R is half of ¬ℓ ≡ R."""
    make = theory.make
    halves = [
        make.either(make.negation(literal), make.negation(part))
        for part in clause.disjuncts[:MAX_COMPARED]
        if part is not literal
    ]
    if len(halves) != len(clause.disjuncts) - 1:
        return None
    found = jointly(follows(theory, half) for half in halves)
    return None if found is None else found | theory.sources(clause)


def prune(theory: Theory, clauses: Iterable[Concept]) -> None:
    """Drop the clauses, and the parts of them, that the others imply.

    Each is judged against the theory as it then stands, so two clauses never justify each other's removal.
    """
    for clause in clauses:
        if clause not in theory.clauses or clause in theory.verbatim:
            continue
        pruning = _Pruning(theory, clause)
        implied = _subsumed(theory, clause, pruning.is_other) is not None
        shorter = theory.make.top if implied else pruning.shortened(clause)
        if shorter is not clause:
            sources = theory.clauses[clause].union(*pruning.used)
            theory.remove(clause)
            theory.add(shorter, sources)


def _subsumed(theory: Theory, clause: Concept, usable: Callable[[Concept], bool]) -> Sources | None:
    if clause in theory.clauses and usable(clause):
        return theory.clauses[clause]
    simple, used = theory.subsumption.simplified(clause)
    if simple is theory.make.top:
        return used
    if len(clause.disjuncts) > MAX_COMPARED:
        return None
    prove = theory.subsumption.proof
    # Apart from ⊓, ⊔ and the universal role, a concept implies only those of its own kind.
    kinds = {part.kind for part in clause.disjuncts} | {AND, OR}
    is_loose = any(part.kind is AND or part.head == UNIVERSAL for part in clause.disjuncts)
    for other, claim in _related(theory, clause):
        if (is_loose or claim.kind in kinds) and prove(claim, clause) is not None and usable(other):
            return jointly((prove(other, clause), theory.clauses[other]))
    return None


def _related(theory: Theory, clause: Concept) -> list[tuple[Concept, Concept]]:
    topics: list[object] = []
    for part in clause.disjuncts:
        if part.kind is NOT:
            topics += theory.negated_ancestors(part)
        elif part.kind is ATOM:
            topics.append(part)
        elif part.kind is ALL:
            topics += theory.roles.supers(part.head)
    return _about(theory, topics)


def _about(theory: Theory, topics: Iterable[object]) -> list[tuple[Concept, Concept]]:
    tables = filter(None, map(theory.about.get, topics))
    return [entry for table in tables if len(table) <= MAX_ABOUT for entry in table.items()]


class _Pruning:
    """Shortens one clause with what the other clauses say of the classes and roles in it."""

    def __init__(self, theory: Theory, clause: Concept) -> None:
        self._theory = theory
        self._clause = clause
        self.used: list[Sources] = []

    def is_other(self, clause: Concept) -> bool:
        return clause is not self._clause

    def shortened(self, concept: Concept, role: Role | None = None) -> Concept:
        """`role` leads to the concept, if that is the filler of an existential."""
        make = self._theory.make
        if concept.kind is ALL or (concept.kind is OR and role is None):
            return make.negation(self._inside(make.negation(concept), role))
        return self._inside(concept, role)

    def _inside(self, concept: Concept, role: Role | None) -> Concept:
        make = self._theory.make
        if concept.operands:
            leading = concept.head if concept.kind is SOME else None
            concept = make.rebuilt(concept, [self.shortened(part, leading) for part in concept.operands])
        # A kept filler that merely repeats the range still reads better than owl:Thing.
        if (concept.kind is AND or (role and concept.literals)) and len(concept.conjuncts) <= MAX_COMPARED:
            return make.conjunction(self._needed(concept.conjuncts, role))
        return concept

    def _needed(self, conjuncts: Sequence[Concept], role: Role | None) -> list[Concept]:
        needed = dict.fromkeys(conjuncts)
        for implied, sources in chain(self._in_range(needed, role) if role else (), self._told(needed)):
            del needed[implied]
            self.used.append(sources)
        return list(needed)

    def _in_range(self, needed: Collection[Concept], role: Role) -> Iterator[Fact]:
        theory, supers = self._theory, self._theory.roles.supers(role)
        for clause, _ in _about(theory, supers):
            for part in list(needed) if clause.number == 1 and self.is_other(clause) else ():
                if (found := theory.subsumption.proof(clause.filler, part)) is not None:
                    yield part, found | theory.clauses[clause] | supers[clause.head]

    def _told(self, needed: Collection[Concept]) -> Iterator[Fact]:
        """The conjuncts that follow from a clause about a class that is still among them."""
        theory, make = self._theory, self._theory.make
        prove = theory.subsumption.proof
        for name in [part for part in needed if part.is_class and len(needed) > 1]:
            negated = make.negation(name)
            for clause, claim in _about(theory, theory.negated_ancestors(negated) if name in needed else ()):
                for part in [part for part in needed if prove(claim, part) is not None and part is not name]:
                    found = prove(clause, make.either(negated, part))
                    if found is not None and self.is_other(clause):
                        yield part, found | theory.clauses[clause]
