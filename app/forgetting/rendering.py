"""Clauses as the OWL axioms that a person would have written."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product
from typing import Any

from ontocarve.forgetting import opaque
from ontocarve.forgetting.concepts import (
    ALL,
    AND,
    ATOM,
    DISJOINT,
    INCLUSION,
    NEGATIVE,
    NOT,
    NOT_SELF,
    OPAQUE,
    OR,
    SELF,
    SOME,
    Concept,
    Concepts,
    converse,
)
from ontocarve.forgetting.theory import clauses_of
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex

MAX_PAIRS = 12
"""A disjointness between two unions is written in pairs if there are no more than these."""
MAX_CASES = 8
"""A union inside a left side is written as an axiom for each case if there are no more than these."""


class Renderer:
    def __init__(self, make: Concepts) -> None:
        self._make = make
        self.expression = cache(self._expression)

    def axioms(self, clause: Concept) -> list[ax.LogicalAxiom]:
        make = self._make
        if clause.kind is INCLUSION:
            return [_inclusion(*clause.head)]
        if clause.kind is DISJOINT:
            return [ax.DisjointClasses(tuple(self._complement(part) for part in clause.operands))]
        if clause.kind is OPAQUE:
            signs = (negative for _, negative in opaque.signed_classes(clause.head))
            parts = (make.negation(p) if sign else p for p, sign in zip(clause.operands, signs, strict=True))
            return [opaque.filled(clause.head, map(self.expression, parts))]
        for part in clause.disjuncts:
            if part.kind is NOT and part.is_nominal:
                return [self._assertion(part.head, make.without(clause, part))]
        if axiom := self._property_axiom(clause):
            return [axiom]
        if pieces := self._nearer_el(clause):
            return [axiom for piece in pieces for axiom in self.axioms(piece)]
        return self._inclusions(clause)

    def _nearer_el(self, clause: Concept) -> list[Concept] | None:
        """Equivalent clauses with fewer inverses or unions."""
        make = self._make
        for part in clause.disjuncts:
            if part.kind is not ALL or part.number > 1:
                continue
            rest = make.without(clause, part)
            # C ⊑ ∀r⁻.D is ∃r.C ⊑ D
            if isinstance(part.head, ex.ObjectInverseOf) and rest.shape & NEGATIVE:
                return clauses_of(make, make.either(make.all(part.head.property, rest), part.filler))
        # ∃r.(A ⊔ B) ⊑ C is ∃r.A ⊑ C and ∃r.B ⊑ C
        cases = self._cases(clause) if any(part.kind is ALL for part in clause.disjuncts) else []
        return cases if 1 < len(cases) <= MAX_CASES else None

    def _cases(self, concept: Concept) -> list[Concept]:
        """Concepts whose conjunction it is. Past `MAX_CASES`, the list is cut short."""
        make = self._make
        if concept.kind is OR:
            choices = product(*map(self._cases, concept.operands))
            return [make.disjunction(choice) for choice in islice(choices, MAX_CASES + 1)]
        if concept.kind is AND and concept.operands and concept.shape == NEGATIVE:
            return [case for part in concept.operands for case in self._cases(part)][: MAX_CASES + 1]
        if concept.kind is ALL and concept.shape & NEGATIVE:
            return [make.all(concept.head, case) for case in self._cases(concept.filler)]
        return [concept]

    def _inclusions(self, clause: Concept) -> list[ax.LogicalAxiom]:
        make = self._make
        left = [part for part in clause.disjuncts if part.shape & NEGATIVE]
        right = [part for part in clause.disjuncts if not part.shape & NEGATIVE]
        if not right and len(left) > 1:
            first = min(left, key=lambda part: part.size)
            sides = [make.negation(first), make.negation(make.without(clause, first))]
            if len(sides[0].disjuncts) * len(sides[1].disjuncts) <= MAX_PAIRS:
                pairs = list(product(sides[0].disjuncts, sides[1].disjuncts))
            else:
                pairs = [(sides[0], sides[1])]
            return [ax.DisjointClasses(tuple(map(self.expression, pair))) for pair in pairs]
        named = [part for part in right if part.is_class]
        is_definition_half = named and any(not part.shape for part in right)
        if not left or is_definition_half:
            # ⊤ ⊑ A ⊔ ∃r.¬B reads better as ∀r.B ⊑ A.
            right = named or right[-1:]
        sub = self._complement(make.disjunction(part for part in clause.disjuncts if part not in right))
        return [ax.SubClassOf(sub, self.expression(make.disjunction(right)))]

    def _property_axiom(self, clause: Concept) -> ax.LogicalAxiom | None:
        make, role = self._make, clause.head
        if clause.kind in (SELF, NOT_SELF):
            return (ax.ReflexiveObjectProperty if clause.kind is SELF else ax.IrreflexiveObjectProperty)(role)
        if clause.kind is ALL and clause.number == 2 and clause.filler is make.bottom:
            if isinstance(role, ex.ObjectInverseOf):
                return ax.InverseFunctionalObjectProperty(role.property)
            is_data = isinstance(role, ex.DataProperty)
            return ax.FunctionalDataProperty(role) if is_data else ax.FunctionalObjectProperty(role)
        if clause.kind is ALL and clause.number == 1 and not clause.shape & NEGATIVE:
            if isinstance(role, ex.DataProperty):
                return ax.DataPropertyRange(role, self._data_range(clause.filler))
            return ax.ObjectPropertyRange(role, self.expression(clause.filler))
        match [part for part in clause.disjuncts if part.shape & NEGATIVE]:
            case [part] if part.kind is ALL and part.filler is make.bottom:
                domain = self.expression(make.without(clause, part))
                if isinstance(part.head, ex.DataProperty):
                    return ax.DataPropertyDomain(part.head, domain)
                return ax.ObjectPropertyDomain(part.head, domain)
        return None

    def _assertion(self, subject: ex.Individual, claim: Concept) -> ax.LogicalAxiom:
        if claim.is_nominal:
            return (ax.SameIndividual if claim.kind is ATOM else ax.DifferentIndividuals)(
                (subject, claim.head)
            )
        denied = claim.kind is ALL
        match self.expression(self._make.negation(claim) if denied else claim):
            case ex.ObjectHasValue(role, value):
                link = ax.NegativeObjectPropertyAssertion if denied else ax.ObjectPropertyAssertion
                if isinstance(role, ex.ObjectInverseOf):
                    return link(role.property, value, subject)
                return link(role, subject, value)
            case ex.DataHasValue(role, value):
                return (ax.NegativeDataPropertyAssertion if denied else ax.DataPropertyAssertion)(
                    role, subject, value
                )
        return ax.ClassAssertion(self.expression(claim), subject)

    def _complement(self, concept: Concept) -> ex.ClassExpression:
        return self.expression(self._make.negation(concept))

    def _expression(self, concept: Concept) -> ex.ClassExpression:
        kind, make = concept.kind, self._make
        if kind is ATOM:
            return ex.ObjectOneOf((concept.head,)) if concept.is_nominal else concept.head
        if kind is SELF:
            return ex.ObjectHasSelf(concept.head)
        if kind in (NOT, NOT_SELF):
            return ex.ObjectComplementOf(self._complement(concept))
        if kind in (SOME, ALL):
            return self._restriction(concept)
        if kind is OR:
            named = tuple(part.head for part in concept.operands if part.kind is ATOM and part.is_nominal)
            parts = [self.expression(p) for p in concept.operands if not (p.kind is ATOM and p.is_nominal)]
            return ex.junction(ex.ObjectUnionOf, parts + [ex.ObjectOneOf(named)] * bool(named), ex.NOTHING)
        excluded = make.conjunction(part for part in concept.operands if part.kind is NOT)
        parts = list(self._with_exact_counts([part for part in concept.operands if part.kind is not NOT]))
        if excluded is not make.top:
            parts.append(ex.ObjectComplementOf(self._complement(excluded)))
        return ex.junction(ex.ObjectIntersectionOf, parts, ex.THING)

    def _with_exact_counts(self, conjuncts: Sequence[Concept]) -> Iterator[ex.ClassExpression]:
        make, remaining = self._make, dict.fromkeys(conjuncts)
        for part in conjuncts:
            if part.kind is ALL and part.number > 1:
                filler = make.negation(part.filler)
                if (least := make.some(part.head, filler, part.number - 1)) in remaining:
                    del remaining[part], remaining[least]
                    yield self._count(ex.ObjectExactCardinality, ex.DataExactCardinality, least)
        yield from map(self.expression, remaining)

    def _restriction(self, concept: Concept) -> ex.ClassExpression:
        role, filler = concept.head, concept.filler
        if concept.number > 1 and concept.kind is SOME:
            return self._count(ex.ObjectMinCardinality, ex.DataMinCardinality, concept)
        if concept.number > 1:
            most = self._make.some(role, self._make.negation(filler), concept.number - 1)
            return self._count(ex.ObjectMaxCardinality, ex.DataMaxCardinality, most)
        has_value = concept.kind is SOME and filler.kind is ATOM
        if isinstance(role, ex.DataProperty):
            if has_value and isinstance(filler.head, ex.Literal):
                return ex.DataHasValue(role, filler.head)
            if concept.kind is ALL and filler is self._make.bottom:
                return ex.DataMaxCardinality(0, role)
            data_quantifier = ex.DataSomeValuesFrom if concept.kind is SOME else ex.DataAllValuesFrom
            return data_quantifier(role, self._data_range(filler))
        if has_value and filler.is_nominal:
            return ex.ObjectHasValue(role, filler.head)
        quantifier = ex.ObjectSomeValuesFrom if concept.kind is SOME else ex.ObjectAllValuesFrom
        return quantifier(role, self.expression(filler))

    def _count(self, of_objects: Any, of_data: Any, at_least: Concept) -> ex.ClassExpression:
        if isinstance(at_least.head, ex.DataProperty):
            return of_data(at_least.number, at_least.head, self._data_range(at_least.filler))
        return of_objects(at_least.number, at_least.head, self.expression(at_least.filler))

    def _data_range(self, concept: Concept) -> ex.DataRange:
        if concept.kind is ATOM:
            return ex.DataOneOf((concept.head,)) if isinstance(concept.head, ex.Literal) else concept.head
        if concept.kind is NOT or concept is self._make.bottom:
            return ex.DataComplementOf(self._data_range(self._make.negation(concept)))
        if concept.kind is AND:
            return ex.junction(
                ex.DataIntersectionOf, list(map(self._data_range, concept.operands)), ex.TOP_DATATYPE
            )
        if all(part.kind is ATOM and isinstance(part.head, ex.Literal) for part in concept.operands):
            return ex.DataOneOf(tuple(part.head for part in concept.operands))
        return ex.DataUnionOf(tuple(map(self._data_range, concept.operands)))


def _inclusion(chain: Any, role: Any) -> ax.LogicalAxiom:
    if isinstance(role, ex.DataProperty):
        return ax.SubDataPropertyOf(chain[0], role)
    if not chain:
        return ax.ReflexiveObjectProperty(role)
    if chain == (role, role):
        return ax.TransitiveObjectProperty(role)
    if chain == (converse(role),):
        return ax.SymmetricObjectProperty(role)
    return ax.SubObjectPropertyOf(chain[0] if len(chain) == 1 else ax.ObjectPropertyChain(chain), role)
