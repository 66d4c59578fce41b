"""Entailment as unsatisfiability: an axiom follows when none of its counterexamples can be added."""

from collections.abc import Iterable, Sequence
from itertools import chain, combinations, pairwise, permutations

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.expressions import NOTHING, THING, inverse
from ontocarve.owl.expressions import ObjectAllValuesFrom as Only
from ontocarve.owl.expressions import ObjectComplementOf as Not
from ontocarve.owl.expressions import ObjectSomeValuesFrom as Some

Counterexample = list[ax.LogicalAxiom]

FRESH = "urn:ontocarve:reasoning:"
MARK = ex.Class(FRESH + "mark")
# Anonymous, because keys and rules apply to named individuals.
X, Y = ex.AnonymousIndividual("ontocarveX"), ex.AnonymousIndividual("ontocarveY")
# HermiT's own spelling of a data value that could be any.
SOME_VALUE = ex.Literal("ontocarve", "internal:anonymous-constants")


def counterexamples(axiom: ax.LogicalAxiom) -> Iterable[Counterexample] | None:
    """Every way for the axiom to be false, or None for a kind that assertions cannot contradict."""
    match axiom:
        case ax.SubClassOf(sub, sup):
            return [_something(sub, Not(sup))]
        case ax.EquivalentClasses(operands):
            return (_something(sub, Not(sup)) for sub, sup in pairwise((*operands, operands[0])))
        case ax.DisjointClasses(operands):
            return (_something(*pair) for pair in combinations(operands, 2))
        case ax.DisjointUnion(defined, operands):
            union = ex.ObjectUnionOf(operands)
            overlaps = (_something(*pair) for pair in combinations(operands, 2))
            return chain([_something(defined, Not(union)), _something(union, Not(defined))], overlaps)
        case ax.ObjectPropertyDomain(r, domain):
            return [_something(Some(r, THING), Not(domain))]
        case ax.ObjectPropertyRange(r, range_):
            return [_something(Some(r, Not(range_)))]
        case ax.DataPropertyDomain(p, domain):
            return [_something(ex.DataSomeValuesFrom(p, ex.TOP_DATATYPE), Not(domain))]
        case ax.DataPropertyRange(p, values):
            return [_something(Not(ex.DataAllValuesFrom(p, values)))]
        case ax.FunctionalDataProperty(p):
            return [_something(ex.DataMinCardinality(2, p))]
        case ax.DisjointDataProperties(operands):
            pairs = combinations(operands, 2)
            return [[ax.DataPropertyAssertion(p, X, SOME_VALUE) for p in pair] for pair in pairs]
    return _of_property_axiom(axiom) or _of_assertion(axiom)


def _of_property_axiom(axiom: ax.LogicalAxiom) -> list[Counterexample] | None:
    link = ax.ObjectPropertyAssertion
    match axiom:
        case ax.SubObjectPropertyOf(ax.ObjectPropertyChain(links), sup):
            return [_path_without(links, sup)]
        case ax.SubObjectPropertyOf(ex.ObjectProperty() | ex.ObjectInverseOf() as sub, sup):
            return [_path_without([sub], sup)]
        case ax.EquivalentObjectProperties(operands):
            return [_path_without([r], s) for r, s in permutations(operands, 2)]
        case ax.InverseObjectProperties(operands):
            return [_path_without([r], inverse(s)) for r, s in permutations(operands, 2)]
        case ax.TransitiveObjectProperty(r):
            return [_path_without([r, r], r)]
        case ax.SymmetricObjectProperty(r):
            return [_path_without([r], inverse(r))]
        case ax.ReflexiveObjectProperty(r):
            return [_path_without([], r)]
        case ax.FunctionalObjectProperty(r):
            return [_something(Some(r, MARK), Some(r, Not(MARK)))]
        case ax.InverseFunctionalObjectProperty(r):
            return [_something(Some(inverse(r), MARK), Some(inverse(r), Not(MARK)))]
        case ax.IrreflexiveObjectProperty(r):
            return [[link(r, X, X)]]
        case ax.AsymmetricObjectProperty(r):
            return [[link(r, X, Y), link(r, Y, X)]]
        case ax.DisjointObjectProperties(operands):
            return [[link(r, X, Y), link(s, X, Y)] for r, s in combinations(operands, 2)]
    return None


def _of_assertion(axiom: ax.LogicalAxiom) -> Iterable[Counterexample] | None:
    match axiom:
        # An anonymous individual says that there is such a thing.
        case ax.ClassAssertion(expression, ex.AnonymousIndividual()):
            return [[ax.SubClassOf(expression, NOTHING)]]
        case ax.ObjectPropertyAssertion(r, ex.AnonymousIndividual() as a, b) if a != b:
            return _of_assertion(ax.ClassAssertion(Some(inverse(r), THING), b))
        case ax.ObjectPropertyAssertion(r, a, ex.AnonymousIndividual() as b) if a != b:
            return _of_assertion(ax.ClassAssertion(Some(r, THING), a))
        case ax.ObjectPropertyAssertion(r, ex.AnonymousIndividual() as a, _):
            return _of_assertion(ax.ClassAssertion(ex.ObjectHasSelf(r), a))
        case ax.ClassAssertion(expression, a):
            return [[ax.ClassAssertion(Not(expression), a)]]
        case ax.ObjectPropertyAssertion(r, a, b):
            return [[ax.ClassAssertion(MARK, b), ax.ClassAssertion(Only(r, Not(MARK)), a)]]
        case ax.NegativeObjectPropertyAssertion(r, a, b):
            return [[ax.ObjectPropertyAssertion(r, a, b)]]
        case ax.DataPropertyAssertion(p, a, value):
            return _of_assertion(ax.ClassAssertion(ex.DataHasValue(p, value), a))
        case ax.NegativeDataPropertyAssertion(p, a, value):
            return [[ax.DataPropertyAssertion(p, a, value)]]
        case ax.SameIndividual((first, *others)):
            return [[ax.ClassAssertion(MARK, first), ax.ClassAssertion(Not(MARK), b)] for b in others]
        case ax.DifferentIndividuals(operands):
            return ([ax.SameIndividual(pair)] for pair in combinations(operands, 2))
    return None


def _something(*expressions: ex.ClassExpression) -> Counterexample:
    return [ax.ClassAssertion(expression, X) for expression in expressions]


def _path_without(
    path: Sequence[ex.ObjectPropertyExpression], shortcut: ex.ObjectPropertyExpression
) -> Counterexample:
    """∃r₁…∃rₙ.M ⊓ ∀s.¬M, for a fresh class M."""
    end: ex.ClassExpression = MARK
    for step in reversed(path):
        end = Some(step, end)
    return _something(end, Only(shortcut, Not(MARK)))
