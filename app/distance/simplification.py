"""A shorter class expression with the same meaning, for people to read."""

from collections.abc import Sequence
from functools import cache

from ontocarve.owl import expressions as ex
from ontocarve.owl.expressions import ClassExpression
from ontocarve.owl.hierarchy import Hierarchy
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.values import AT_LEAST, value_of, within

Junction = type[ex.ObjectIntersectionOf | ex.ObjectUnionOf]


class Simplifier:
    def __init__(self, stored: StoredOntology) -> None:
        self._stored = stored
        self._above = cache(self._told_ancestors)

    def __call__(self, expression: ClassExpression) -> ClassExpression:
        match expression:
            case ex.ObjectComplementOf(operand):
                return self._negated(self(operand))
            case ex.ObjectIntersectionOf(operands) | ex.ObjectUnionOf(operands):
                return self._joined(type(expression), list(map(self, operands)))
            # ∃r.⊥ is ⊥, and ∀r.⊤ is ⊤.
            case ex.ObjectSomeValuesFrom(r, filler) | ex.ObjectAllValuesFrom(r, filler):
                trivial = ex.NOTHING if isinstance(expression, ex.ObjectSomeValuesFrom) else ex.THING
                return trivial if (filler := self(filler)) == trivial else type(expression)(r, filler)
        return expression

    def _negated(self, expression: ClassExpression) -> ClassExpression:
        """The complement, with the negation moved inward where it cancels another."""
        match expression:
            case ex.THING | ex.NOTHING:
                return ex.NOTHING if expression == ex.THING else ex.THING
            case ex.ObjectComplementOf(operand):
                return operand
            # ¬∃r.¬C is ∀r.C, and ¬∀r.¬C is ∃r.C.
            case ex.ObjectSomeValuesFrom(r, ex.ObjectComplementOf(filler)):
                return ex.ObjectAllValuesFrom(r, filler)
            case ex.ObjectAllValuesFrom(r, ex.ObjectComplementOf(filler)):
                return ex.ObjectSomeValuesFrom(r, filler)
            # ¬(¬C ⊓ D) is C ⊔ ¬D, and likewise for ⊔.
            case ex.ObjectIntersectionOf(operands) | ex.ObjectUnionOf(operands) if any(
                isinstance(operand, ex.ObjectComplementOf) for operand in operands
            ):
                dual = (
                    ex.ObjectUnionOf
                    if isinstance(expression, ex.ObjectIntersectionOf)
                    else ex.ObjectIntersectionOf
                )
                return self._joined(dual, list(map(self._negated, operands)))
        return ex.ObjectComplementOf(expression)

    def _joined(self, kind: Junction, operands: Sequence[ClassExpression]) -> ClassExpression:
        """The intersection or union, without redundant operands."""
        is_and = kind is ex.ObjectIntersectionOf
        kept = list(
            dict.fromkeys(
                part for each in operands for part in (each.operands if isinstance(each, kind) else [each])
            )
        )
        # C ⊓ ¬D is ⊥ for C ⊑ D, and ¬C ⊔ D is ⊤.
        negated = [each.operand for each in kept if isinstance(each, ex.ObjectComplementOf)]
        if any(self._implies(a, b) if is_and else self._implies(b, a) for a in kept for b in negated):
            return ex.NOTHING if is_and else ex.THING
        for one in list(kept):
            others = (each for each in kept if each != one)
            if any(self._implies(other, one) if is_and else self._implies(one, other) for other in others):
                kept.remove(one)
        return ex.junction(kind, kept)

    def _implies(self, lower: ClassExpression, upper: ClassExpression) -> bool:
        """Whether their structure and the told hierarchy show that `lower` ⊑ `upper`."""
        match lower, upper:
            case _ if lower in (upper, ex.NOTHING) or upper == ex.THING:
                return True
            case ex.Class(), ex.Class():
                return upper in self._above(lower)
            case ex.ObjectUnionOf(operands), _:
                return all(self._implies(operand, upper) for operand in operands)
            case _, ex.ObjectIntersectionOf(operands):
                return all(self._implies(lower, operand) for operand in operands)
            case ex.ObjectIntersectionOf(operands), _:
                return any(self._implies(operand, upper) for operand in operands)
            case _, ex.ObjectUnionOf(operands):
                return any(self._implies(lower, operand) for operand in operands)
            case ex.ObjectComplementOf(a), ex.ObjectComplementOf(b):
                return self._implies(b, a)
            case (ex.ObjectSomeValuesFrom(r, a), ex.ObjectSomeValuesFrom(s, b)) | (
                ex.ObjectAllValuesFrom(r, a),
                ex.ObjectAllValuesFrom(s, b),
            ):
                return r == s and self._implies(a, b)
            case ex.ObjectHasValue(r, _), ex.ObjectSomeValuesFrom(s, ex.THING):
                return r == s
            case ex.DataHasValue(p, _) | ex.DataSomeValuesFrom(p, _), ex.DataSomeValuesFrom(
                q, ex.TOP_DATATYPE
            ):
                return p == q
            case (
                ex.DataSomeValuesFrom(p, ex.DatatypeRestriction(datatype, (first,))),
                ex.DataSomeValuesFrom(q, ex.DatatypeRestriction(_, (second,)) as wider),
            ) if first.iri == second.iri == AT_LEAST:
                return (p, datatype) == (q, wider.datatype) and bool(within(wider, value_of(first.value)))
        return False

    def _told_ancestors(self, named: ex.Class) -> set[ex.Entity]:
        ids = Hierarchy.of(self._stored).ancestors(self._stored.find_all([named]))
        return set(map(self._stored.entity, ids.tolist()))
