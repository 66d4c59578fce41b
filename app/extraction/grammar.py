"""Syntactic locality (Cuenca Grau, Horrocks, Kazakov and Sattler 2008) for OWL 2 and SWRL.

The paper's grammar says when an expression is surely ⊥ or surely ⊤ once the names outside Σ are read
as empty (⊥-locality) or as universal (⊤-locality). Each rule here is the negation of one of those,
which can only turn true as Σ grows.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.expressions import Entity, Property
from ontocarve.owl.vocabulary import DATATYPE_MAP, INFINITE_DATATYPES


class AtLeast(NamedTuple):
    """A monotone condition on a signature Σ. An entity stands for "it is in Σ"."""

    needed: int
    operands: "tuple[Entity | AtLeast, ...]"


Condition = bool | Entity | AtLeast


def at_least(needed: int, conditions: Iterable[Condition]) -> Condition:
    """The condition, with constants folded away and nested ANDs or ORs flattened."""
    operands: list[Entity | AtLeast] = []
    for condition in conditions:
        if isinstance(condition, bool):
            needed -= condition
        else:
            operands.append(condition)
    if not 0 < needed <= len(operands):
        return needed <= 0
    if len(operands) == 1:
        return operands[0]
    flat: list[Entity | AtLeast] = []
    disjunction, conjunction = needed == 1, needed == len(operands)
    for operand in operands:
        if isinstance(operand, AtLeast) and (
            (disjunction and operand.needed == 1) or (conjunction and operand.needed == len(operand.operands))
        ):
            flat += operand.operands
        else:
            flat.append(operand)
    return AtLeast(len(flat) if conjunction else needed, tuple(flat))


def any_of(*conditions: Condition) -> Condition:
    return at_least(1, conditions)


def all_of(*conditions: Condition) -> Condition:
    return at_least(len(conditions), conditions)


@dataclass(frozen=True)
class Grammar:
    top: bool
    """Whether names outside Σ are universal. Otherwise they are empty."""

    def non_local(self, axiom: ax.LogicalAxiom) -> Condition:
        """When the axiom may be more than a tautology."""
        not_bottom, not_top = self.not_bottom, self.not_top
        match axiom:
            # C ⊑ D
            case ax.SubClassOf(sub, sup):
                return all_of(not_bottom(sub), not_top(sup))
            # r₁ ∘ … ∘ rₙ ⊑ s
            case ax.SubObjectPropertyOf(ax.ObjectPropertyChain(links), sup):
                return all_of(*map(not_bottom, links), not_top(sup))
            # r ⊑ s
            case ax.SubObjectPropertyOf(
                ex.ObjectProperty() | ex.ObjectInverseOf() as lower, upper
            ) | ax.SubDataPropertyOf(lower, upper):
                return all_of(not_bottom(lower), not_top(upper))
            # C₁ ≡ … ≡ Cₙ, r₁ ≡ … ≡ rₙ and r ≡ s⁻ hold if all sides are ⊥, or all are ⊤
            case (
                ax.EquivalentClasses(sides)
                | ax.EquivalentObjectProperties(sides)
                | ax.EquivalentDataProperties(sides)
                | ax.InverseObjectProperties(sides)
            ):
                return all_of(any_of(*map(not_bottom, sides)), any_of(*map(not_top, sides)))
            # Xᵢ ⊓ Xⱼ ⊑ ⊥ holds if all but one are ⊥
            case (
                ax.DisjointClasses(sides)
                | ax.DisjointObjectProperties(sides)
                | ax.DisjointDataProperties(sides)
            ):
                return at_least(2, map(not_bottom, sides))
            # A ≡ C₁ ⊔ … ⊔ Cₙ and Cᵢ ⊓ Cⱼ ⊑ ⊥
            case ax.DisjointUnion(defined, operands):
                covering = ax.EquivalentClasses((defined, ex.ObjectUnionOf(operands)))
                return any_of(self.non_local(covering), self.non_local(ax.DisjointClasses(operands)))
            # ∃r.⊤ ⊑ C and ⊤ ⊑ ∀r.C
            case ax.ObjectPropertyDomain(r, c) | ax.ObjectPropertyRange(r, c) | ax.DataPropertyDomain(r, c):
                return all_of(not_bottom(r), not_top(c))
            # ⊤ ⊑ ∀d.R
            case ax.DataPropertyRange(d, values):
                return all_of(not_bottom(d), values != ex.TOP_DATATYPE)
            # r ≡ r⁻ and r ∘ r ⊑ r hold of both the empty and the universal property
            case ax.SymmetricObjectProperty(r) | ax.TransitiveObjectProperty(r):
                return all_of(not_bottom(r), not_top(r))
            # ⊤ ⊑ ∃r.Self, r(a, b) and C(a)
            case (
                ax.ReflexiveObjectProperty(asserted)
                | ax.ObjectPropertyAssertion(asserted)
                | ax.DataPropertyAssertion(asserted)
                | ax.ClassAssertion(asserted)
            ):
                return not_top(asserted)
            # ⊤ ⊑ ≤1 r, ⊤ ⊑ ≤1 r⁻, ⊤ ⊑ ¬∃r.Self, r ⊓ r⁻ ⊑ ⊥ and ¬r(a, b)
            case (
                ax.ObjectPropertyCharacteristic(r)
                | ax.FunctionalDataProperty(r)
                | ax.NegativeObjectPropertyAssertion(r)
                | ax.NegativeDataPropertyAssertion(r)
            ):
                return not_bottom(r)
            # A key needs two members of C that share a value of every property
            case ax.HasKey(c, object_properties, data_properties):
                return all_of(not_bottom(c), *map(not_bottom, (*object_properties, *data_properties)))
            # D ≡ R only gives D its meaning
            case ax.DatatypeDefinition(datatype):
                return datatype
            # a = b is non-local if either side is in Σ. An anonymous individual never is, so then always.
            case ax.SameIndividual(individuals):
                return any_of(*(i if isinstance(i, ex.NamedIndividual) else True for i in individuals))
            # a ≠ b among names is settled after the module is known: see `Locality.module`
            case ax.DifferentIndividuals(individuals):
                return not all(isinstance(i, ex.NamedIndividual) for i in individuals)
        # SWRL rules
        return True

    def not_bottom(self, expression: ex.ClassExpression | Property) -> Condition:
        """When the class or property may have members."""
        not_bottom, not_top = self.not_bottom, self.not_top
        match expression:
            case ex.THING | ex.TOP_OBJECT_PROPERTY | ex.TOP_DATA_PROPERTY:
                return True
            case ex.NOTHING:
                return False
            # A, r
            case ex.Entity():
                return self.top or expression
            # ¬C
            case ex.ObjectComplementOf(c):
                return not_top(c)
            # C ⊓ D
            case ex.ObjectIntersectionOf(operands):
                return all_of(*map(not_bottom, operands))
            # C ⊔ D
            case ex.ObjectUnionOf(operands):
                return any_of(*map(not_bottom, operands))
            # {a₁, …, aₙ}
            case ex.ObjectOneOf(individuals):
                return bool(individuals)
            # ≥0 r.C, ≤n r.C and =0 r.C. Even under a universal r, the domain may hold just one element.
            case (
                ex.ObjectMinCardinality(0)
                | ex.DataMinCardinality(0)
                | ex.ObjectMaxCardinality()
                | ex.ObjectExactCardinality(0)
            ):
                return True
            # ∃r.C, ≥n r.C and =n r.C
            case ex.ObjectSomeValuesFrom(r, c) | ex.ObjectCardinality(_, r, c):
                return all_of(not_bottom(r), not_bottom(c))
            # ∀r.C
            case ex.ObjectAllValuesFrom(r, c):
                return any_of(not_top(r), not_bottom(c))
            # ∀d.R fails under a universal d if some literal lies outside R
            case ex.DataAllValuesFrom(d, values):
                return any_of(not_top(d), not _omits_a_literal(values))
            # ≤n d.R fails under a universal d if R has more than n values, and every datatype has two
            case ex.DataMaxCardinality(n, d, values):
                return any_of(not_top(d), not _has_values(values, n))
            # =n d.R
            case ex.DataExactCardinality(n, d, values):
                too_many = _has_values(values, n + 1)
                return all_of(n == 0 or not_bottom(d), any_of(not_top(d), not too_many))
        # r⁻, ∃r.{a}, ∃r.Self, ∃d.{v}, ∃d.R and ≥n d.R
        return not_bottom(expression.property)

    def not_top(self, expression: ex.ClassExpression | Property) -> Condition:
        """When the class or property may leave something out."""
        not_bottom, not_top = self.not_bottom, self.not_top
        match expression:
            case ex.NOTHING | ex.BOTTOM_OBJECT_PROPERTY | ex.BOTTOM_DATA_PROPERTY:
                return True
            case ex.THING | ex.ObjectMinCardinality(0) | ex.DataMinCardinality(0):
                return False
            # A, r
            case ex.Entity():
                return not self.top or expression
            # ¬C
            case ex.ObjectComplementOf(c):
                return not_bottom(c)
            # C ⊓ D
            case ex.ObjectIntersectionOf(operands):
                return any_of(*map(not_top, operands))
            # C ⊔ D
            case ex.ObjectUnionOf(operands):
                return all_of(*map(not_top, operands))
            # ∃r.C and ≥1 r.C. Not ≥2 r.C: the domain may hold just one element.
            case ex.ObjectSomeValuesFrom(r, c) | ex.ObjectMinCardinality(1, r, c):
                return any_of(not_top(r), not_top(c))
            # ∀r.C
            case ex.ObjectAllValuesFrom(r, c):
                return all_of(not_bottom(r), not_top(c))
            # ≤n r.C and =0 r.C
            case ex.ObjectMaxCardinality(_, r, c) | ex.ObjectExactCardinality(0, r, c):
                return all_of(not_bottom(r), not_bottom(c))
            # r⁻, ∃r.{a}, ∃r.Self and ∃d.{v}
            case ex.ObjectInverseOf() | ex.ObjectHasValue() | ex.ObjectHasSelf() | ex.DataHasValue():
                return not_top(expression.property)
            # ∃d.R
            case ex.DataSomeValuesFrom(d, values):
                return any_of(not_top(d), not _has_values(values, 1))
            # ≥n d.R
            case ex.DataMinCardinality(n, d, values):
                return any_of(not_top(d), not _has_values(values, n))
            # ∀d.R
            case ex.DataAllValuesFrom(d, values):
                return all_of(not_bottom(d), values != ex.TOP_DATATYPE)
            # ≤n d.R and =0 d.R
            case ex.DataMaxCardinality(_, d) | ex.DataExactCardinality(0, d):
                return not_bottom(d)
        # {a₁, …, aₙ}, ≥n r.C, =n r.C and =n d.R
        return True


BOTTOM = Grammar(top=False)
TOP = Grammar(top=True)


def _has_values(values: ex.DataRange, count: int) -> bool:
    """Whether the range surely has that many values."""
    return isinstance(values, ex.Datatype) and (
        values.iri in (DATATYPE_MAP if count <= 1 else INFINITE_DATATYPES)
    )


def _omits_a_literal(values: ex.DataRange) -> bool:
    """Whether the range is surely less than rdfs:Literal."""
    match values:
        case ex.DataOneOf() | ex.DatatypeRestriction():
            return True
        case ex.DataIntersectionOf(operands):
            return any(map(_omits_a_literal, operands))
        case ex.DataComplementOf(operand):
            return _has_values(operand, 1)
    return values != ex.TOP_DATATYPE and _has_values(values, 1)
