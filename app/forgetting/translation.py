"""OWL axioms as concepts that hold of every element."""

from itertools import combinations, repeat

from msgspec.structs import replace

from ontocarve.forgetting import opaque
from ontocarve.forgetting.concepts import Concept, Concepts, Role, converse, name_of
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex


def concept_of(make: Concepts, expression: ex.ClassExpression | ex.DataRange) -> Concept:
    match expression:
        case ex.Class() | ex.Datatype():
            if expression in (ex.THING, ex.TOP_DATATYPE):
                return make.top
            return make.bottom if expression == ex.NOTHING else make.atom(expression)
        case ex.ObjectSomeValuesFrom(role, filler) | ex.DataSomeValuesFrom(role, filler):
            return make.some(_role(role), concept_of(make, filler))
        case ex.ObjectIntersectionOf(operands) | ex.DataIntersectionOf(operands):
            return make.conjunction([concept_of(make, operand) for operand in operands])
        case ex.ObjectUnionOf(operands) | ex.DataUnionOf(operands):
            return make.disjunction([concept_of(make, operand) for operand in operands])
        case ex.ObjectComplementOf(operand) | ex.DataComplementOf(operand):
            return make.negation(concept_of(make, operand))
        case ex.ObjectAllValuesFrom(role, filler) | ex.DataAllValuesFrom(role, filler):
            return make.all(_role(role), concept_of(make, filler))
        case ex.ObjectOneOf(values) | ex.DataOneOf(values):
            return make.disjunction([make.atom(value) for value in values])
        case ex.ObjectHasValue(role, value) | ex.DataHasValue(role, value):
            return make.some(_role(role), make.atom(value))
        case ex.ObjectHasSelf(role):
            return make.loop(_role(role))
        case ex.ObjectCardinality() | ex.DataCardinality():
            return _cardinality(make, expression)
    return make.atom(expression)


def clause_of(make: Concepts, axiom: ax.LogicalAxiom) -> Concept:
    def complement(expression: ex.ClassExpression) -> Concept:
        return make.negation(concept_of(make, expression))

    def subsumption(sub: ex.ClassExpression, sup: ex.ClassExpression) -> Concept:
        return make.either(complement(sub), concept_of(make, sup))

    match axiom:
        case ax.SubClassOf(sub, sup):
            return subsumption(sub, sup)
        case ax.EquivalentClasses((first, *others)):
            pairs = [pair for other in others for pair in ((first, other), (other, first))]
            return make.conjunction([subsumption(*pair) for pair in pairs])
        case ax.DisjointClasses(operands):
            return make.disjoint([complement(operand) for operand in operands])
        case ax.DisjointUnion(defined, operands):
            parts = (
                ax.EquivalentClasses((defined, ex.ObjectUnionOf(operands))),
                ax.DisjointClasses(operands),
            )
            return make.conjunction([clause_of(make, part) for part in parts])
        case ax.ObjectPropertyDomain(role, domain) | ax.DataPropertyDomain(role, domain):
            return make.either(make.all(_role(role), make.bottom), concept_of(make, domain))
        case ax.ObjectPropertyRange(role, values) | ax.DataPropertyRange(role, values):
            return make.all(_role(role), concept_of(make, values))
    return _assertion(make, axiom) or _role_axiom(make, axiom) or _opaque(make, axiom)


def _assertion(make: Concepts, axiom: ax.LogicalAxiom) -> Concept | None:
    """C(a) is {a} ⊑ C. OWL 2 DL has no nominal for an anonymous individual, so its facts stay opaque."""
    match axiom:
        case ax.ClassAssertion(expression, ex.NamedIndividual() as subject):
            claim = concept_of(make, expression)
        case ax.ObjectPropertyAssertion(
            role, ex.NamedIndividual() as subject, ex.NamedIndividual() as value
        ) | ax.DataPropertyAssertion(role, ex.NamedIndividual() as subject, value):
            claim = make.some(_role(role), make.atom(value))
        case ax.NegativeObjectPropertyAssertion(role, subject, value) | ax.NegativeDataPropertyAssertion(
            role, subject, value
        ):
            claim = make.negation(make.some(_role(role), make.atom(value)))
        case _:
            return None
    return make.either(make.negation(make.atom(subject)), claim)


def _role_axiom(make: Concepts, axiom: ax.LogicalAxiom) -> Concept | None:
    def inclusion(sup: Role, *chain: Role) -> Concept:
        return make.inclusion(tuple(map(_role, chain)), _role(sup))

    match axiom:
        case ax.SubObjectPropertyOf(ax.ObjectPropertyChain(chain), sup):
            return inclusion(sup, *chain)
        case ax.SubObjectPropertyOf(ex.ObjectProperty() | ex.ObjectInverseOf() as sub, sup):
            return inclusion(sup, sub)
        case ax.SubDataPropertyOf():
            return inclusion(axiom.sup, axiom.sub)
        case ax.EquivalentObjectProperties((first, *others)) | ax.EquivalentDataProperties((first, *others)):
            return make.conjunction([i for r in others for i in (inclusion(first, r), inclusion(r, first))])
        case ax.InverseObjectProperties((first, second)):
            return make.conjunction([inclusion(first, converse(second)), inclusion(second, converse(first))])
        case ax.TransitiveObjectProperty(role):
            return inclusion(role, role, role)
        case ax.SymmetricObjectProperty(role):
            return inclusion(role, converse(role))
        case ax.ReflexiveObjectProperty(role):
            return inclusion(role)
        case ax.IrreflexiveObjectProperty(role):
            return make.negation(make.loop(_role(role)))
        case ax.FunctionalObjectProperty(role) | ax.FunctionalDataProperty(role):
            return make.all(_role(role), make.bottom, 2)
        case ax.InverseFunctionalObjectProperty(role):
            return make.all(_role(converse(role)), make.bottom, 2)
        case ax.DisjointObjectProperties(roles) | ax.DisjointDataProperties(roles):
            pairs = (replace(axiom, operands=pair, annotations=()) for pair in combinations(roles, 2))
            return make.conjunction([make.opaque(pair, ()) for pair in pairs])
    return None


def _opaque(make: Concepts, axiom: ax.LogicalAxiom) -> Concept:
    operands = [
        make.negation(concept_of(make, expression)) if negative else concept_of(make, expression)
        for expression, negative in opaque.signed_classes(axiom)
    ]
    return make.opaque(opaque.filled(ax.bare(axiom), repeat(ex.THING)), operands)


def _cardinality(make: Concepts, restriction: ex.ObjectCardinality | ex.DataCardinality) -> Concept:
    role, filler = _role(restriction.property), concept_of(make, restriction.filler)
    bounds = []
    if not isinstance(restriction, ex.ObjectMaxCardinality | ex.DataMaxCardinality):
        bounds.append(make.some(role, filler, restriction.cardinality))
    if not isinstance(restriction, ex.ObjectMinCardinality | ex.DataMinCardinality):
        bounds.append(make.all(role, make.negation(filler), restriction.cardinality + 1))
    return make.conjunction(bounds)


def _role(role: Role) -> Role:
    """The built-in properties are their own inverses."""
    return name_of(role) if name_of(role).built_in else role
