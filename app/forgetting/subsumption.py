"""Structural subsumption, and the simplification that it allows. Both are sound and incomplete."""

from collections.abc import Iterable, Sequence

from ontocarve.forgetting.concepts import (
    ALL,
    AND,
    ATOM,
    DISJOINT,
    NOT,
    OR,
    SOME,
    UNIVERSAL,
    Concept,
    Concepts,
)
from ontocarve.forgetting.hierarchies import NO_SOURCES, RoleBox, Sources, Taxonomy

MAX_COMPARED = 48
"""Complex operands are compared in pairs, so longer lists are left as they are."""


def jointly(proofs: Iterable[Sources | None]) -> Sources | None:
    """The sources of all the proofs, or None as soon as one fails."""
    sources = NO_SOURCES
    for proof in proofs:
        if proof is None:
            return None
        if proof:
            sources |= proof
    return sources


class Subsumption:
    """A proof is the sources that it used. It may be empty, so compare it with None."""

    def __init__(self, make: Concepts, taxonomy: Taxonomy, roles: RoleBox) -> None:
        self._make = make
        self._taxonomy = taxonomy
        self._roles = roles
        self._compared: dict[tuple[Concept, Concept], Sources | None] = {}
        self._simplified: dict[Concept, tuple[Concept, Sources]] = {}

    def proof(self, sub: Concept, sup: Concept) -> Sources | None:
        if sub is sup:
            return NO_SOURCES
        below, above = sub.kind, sup.kind
        if below is above:
            if below is ATOM:
                return self._taxonomy.path(sub, sup) if sup in self._taxonomy.ancestors(sub) else None
            if below is NOT or below is ALL:
                return self.proof(self._make.negation(sup), self._make.negation(sub))
        if above is AND:
            return jointly(self.proof(sub, part) for part in sup.operands)
        if below is OR:
            return jointly(self.proof(part, sup) for part in sub.operands)
        if below is AND:
            return self.proof_from(sub.operands, sup)
        if above is OR:
            for part in sup.operands:
                if (found := self.proof(sub, part)) is not None:
                    return found
        elif above is SOME and (
            (below is SOME and sup.head in self._roles.supers(sub.head)) or sup.head == UNIVERSAL
        ):
            if (sub, sup) not in self._compared:
                self._compared[sub, sup] = self._existential(sub, sup)
            return self._compared[sub, sup]
        return None

    def proof_from(self, facts: Sequence[Concept], goal: Concept) -> Sources | None:
        if goal.kind is AND:
            return jointly(self.proof_from(facts, part) for part in goal.operands)
        if goal in facts:
            return NO_SOURCES
        for fact in facts:
            if (found := self.proof(fact, goal)) is not None:
                return found
        if goal.kind is OR:
            for part in goal.operands:
                if part.kind is AND and (found := self.proof_from(facts, part)) is not None:
                    return found
        return None

    def simplified(self, concept: Concept) -> tuple[Concept, Sources]:
        """An equivalent concept without redundant operands."""
        if not concept.operands:
            return concept, NO_SOURCES
        found = self._simplified.get(concept)
        if found is None:
            make, used, parts = self._make, [], []
            for operand in concept.operands:
                part, sources = self.simplified(operand)
                parts.append(part)
                used.append(sources)
            result = make.rebuilt(concept, parts)
            if result.kind is AND:
                result = self._conjoined(result, used)
            elif result.kind is OR:
                result = make.negation(self._conjoined(make.negation(result), used))
            found = self._simplified[concept] = result, NO_SOURCES.union(*used) or NO_SOURCES
        return found

    def _existential(self, sub: Concept, sup: Concept) -> Sources | None:
        if sup.head == UNIVERSAL and sup.number == 1:
            # C ⊑ ∃U.C, and ∃r.∃U.C ⊑ ∃U.C
            found = self.proof(sub, sup.filler)
            return self.proof(sub.filler, sup) if found is None and sub.kind is SOME else found
        if sub.kind is not SOME or sub.number < sup.number:
            return None
        between = self._roles.supers(sub.head).get(sup.head)
        if between is None:
            return None
        # ≥n r.C ⊑ ≥m s.D if n ≥ m, r ⊑ s and C ⊑ D
        found = self.proof(sub.filler, sup.filler)
        if found is None and sup.number == 1 and sup.head in self._roles.transitive:
            # ∃s.(D ⊔ ∃s.D) ⊑ ∃s.D if s is transitive
            further = self.proof(sub.filler, self._make.either(sup.filler, sup))
            found = jointly((further, self._roles.transitive[sup.head]))
        return jointly((found, between))

    def _conjoined(self, conjunction: Concept, used: list[Sources]) -> Concept:
        make = self._make
        literals = self._strongest_literals(
            [part for part in conjunction.operands if not part.operands], used
        )
        if literals is None:
            return make.bottom
        others = [part for part in conjunction.operands if part.operands]
        if len(others) <= MAX_COMPARED:
            for part in tuple(others):
                others.remove(part)
                others += self._beside(part, literals + others, used).conjuncts
        return make.rebuilt(conjunction, literals + others)

    def _beside(self, conjunct: Concept, facts: list[Concept], used: list[Sources]) -> Concept:
        """What a conjunct adds to the others."""
        make = self._make
        if (implied := self.proof_from(facts, conjunct)) is not None:
            used.append(implied)
            return make.top
        if conjunct.kind in (SOME, DISJOINT) or len(conjunct.operands) > MAX_COMPARED:
            return conjunct
        # C ⊓ (¬C ⊔ D) is C ⊓ D
        possible = []
        for option in conjunct.disjuncts:
            refuted = self.proof_from(facts, make.negation(option))
            if refuted is None:
                possible.append(option)
            else:
                used.append(refuted)
        return make.disjunction(possible)

    def _strongest_literals(self, literals: list[Concept], used: list[Sources]) -> list[Concept] | None:
        """The literals that no other implies, or None if they clash."""
        if len(literals) < 2:
            return literals
        taxonomy, negation = self._taxonomy, self._make.negation
        held = {literal for literal in literals if literal.kind is ATOM}
        denied = {negation(literal) for literal in literals if literal.kind is NOT}
        named = held | denied
        redundant = set()
        for literal in literals:
            name = negation(literal) if literal.kind is NOT else literal
            for ancestor in sorted(taxonomy.ancestors(name) & named, key=lambda found: found.id):
                if literal.kind is ATOM and ancestor in denied:
                    used.append(taxonomy.path(name, ancestor))
                    return None
                if literal.kind is ATOM or ancestor in denied:
                    used.append(taxonomy.path(name, ancestor))
                    redundant.add(ancestor if literal.kind is ATOM else literal)
        return [literal for literal in literals if literal not in redundant]
