"""Rewriting clauses so that a class literal ℓ stands alone, as ℓ ⊔ R. Each R bounds ¬ℓ from above."""

from itertools import combinations
from typing import NamedTuple

from ontocarve.forgetting.concepts import ALL, AND, DISJOINT, OR, SOME, Concept, converse
from ontocarve.forgetting.hierarchies import NO_SOURCES, Sources
from ontocarve.forgetting.redundancy import follows
from ontocarve.forgetting.theory import Theory

MAX_PAIRED = 12
"""The largest disjointness that is taken apart into pairs."""


class Bound(NamedTuple):
    concept: Concept
    clause: Concept
    """The clause that it was read from."""
    premises: Sources
    """The other axioms that were used to derive it."""


class Isolation:
    """The clauses with a literal are equivalent to their `residues` and ℓ ⊔ R for each R in `bounds`."""

    def __init__(self, theory: Theory, literal: int, *, may_turn: bool = True) -> None:
        self.literal = literal
        self.bounds: list[Bound] = []
        self.recursive: list[Bound] = []
        """Bounds that mention the name itself. Their clauses keep the literal."""
        self.turned = False
        """Whether a bound has an inverse property."""
        self._theory = theory
        self._may_turn = may_turn
        self._symbol = literal & ~1
        self._alone = theory.make.literal(literal)
        self.residues = {
            clause: self._peel(clause, Bound(theory.make.bottom, clause, NO_SOURCES))
            for clause in theory.with_literal(literal)
        }

    @property
    def unisolated(self) -> list[Concept]:
        """The residues that still have the literal."""
        return [residue for residue in self.residues.values() if self.literal in residue.literals]

    def _peel(self, concept: Concept, rest: Bound) -> Concept:
        """Collect bounds from the clause `rest ⊔ concept`, and return what is left of the concept."""
        make, kind = self._theory.make, concept.kind
        if self.literal not in concept.literals:
            return concept
        if concept is self._alone:
            return make.top if self._record(rest) else concept
        if kind is AND:
            return make.conjunction([self._peel(part, rest) for part in concept.operands])
        if kind is OR:
            return self._peel_disjunction(concept, rest)
        if kind is DISJOINT:
            return self._peel_group(concept, rest)
        if kind not in (ALL, SOME) or concept.number > 1 or not self._may_turn:
            return concept
        # R ⊔ ∀r.C is ∀r⁻.R ⊔ C. Where r has at most one value, ∃r.C is ∃r.⊤ ⊓ ∀r.C.
        premises: Sources | None = NO_SOURCES
        if kind is SOME:
            premises = follows(
                self._theory, make.either(rest.concept, make.all(concept.head, make.bottom, 2))
            )
        if premises is None:
            return concept
        behind = Bound(make.all(converse(concept.head), rest.concept), rest.clause, rest.premises | premises)
        filler = self._peel(concept.filler, behind)
        self.turned |= filler is not concept.filler
        return make.rebuilt(concept, [filler])

    def _peel_disjunction(self, concept: Concept, rest: Bound) -> Concept:
        make = self._theory.make
        holders = [part for part in concept.operands if part.mentions(self._symbol)]
        if (
            len(holders) > 1
            and not concept.quantifies(self.literal)
            and not concept.quantifies(self.literal ^ 1)
        ):
            # φ(ℓ) is φ(⊤) ⊓ (ℓ ⊔ φ(⊥))
            otherwise = make.substituted(concept, {self.literal: make.bottom, self.literal ^ 1: make.top})
            if self._record(self._beside(rest, otherwise)):
                return make.substituted(concept, {self.literal: make.top})
            return concept
        holder = self._alone if self._alone in holders else max(holders, key=self._has_literal)
        others = make.without(concept, holder)
        return make.either(others, self._peel(holder, self._beside(rest, others)))

    def _peel_group(self, group: Concept, rest: Bound) -> Concept:
        make = self._theory.make
        holders = [part for part in group.operands if part.mentions(self._symbol)]
        if len(holders) == 1:
            others = [part for part in group.operands if part is not holders[0]]
            return make.disjoint(
                [*others, self._peel(holders[0], self._beside(rest, make.conjunction(others)))]
            )
        if len(group.operands) > MAX_PAIRED:
            return group
        return self._peel(make.conjunction(map(make.disjunction, combinations(group.operands, 2))), rest)

    def _record(self, bound: Bound) -> bool:
        is_recursive = bound.concept.mentions(self._symbol)
        (self.recursive if is_recursive else self.bounds).append(bound)
        return not is_recursive

    def _beside(self, rest: Bound, concept: Concept) -> Bound:
        return Bound(self._theory.make.either(rest.concept, concept), rest.clause, rest.premises)

    def _has_literal(self, concept: Concept) -> bool:
        return self.literal in concept.literals
