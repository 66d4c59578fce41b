"""The ontology as a labelled graph over entity ids, after OWL2Vec* (Chen et al. 2021)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, distinct_rows
from ontocarve.owl.hierarchy import Hierarchy
from ontocarve.owl.progress import Progress, unreported
from ontocarve.owl.shapes import Shapes
from ontocarve.owl.stored import StoredOntology

# Relations that are not a property of the ontology.
IS_A, TYPE, DOMAIN, RANGE, INVERSE = range(-5, 0)

_LARGEST_PRODUCT = 400

Edge = tuple[ex.Entity, ex.Entity | int, ex.Entity]


@dataclass(frozen=True)
class Graph:
    """Distinct edges, sorted. A relation is a property's id or one of the constants above."""

    size: int
    sources: Array
    relations: Array
    targets: Array


def project(ontology: StoredOntology, progress: Progress = unreported) -> Graph:
    children, parents = Hierarchy.of(ontology).edges
    progress(0.5, "projecting")
    told = np.column_stack((children, np.full_like(children, IS_A), parents))
    triples = np.concatenate([told, Shapes.of(ontology).matches(edges, 3)[:, 1:]], dtype=np.int32)
    triples = triples[~ontology.built_in[triples[:, 0]] & ~ontology.built_in[triples[:, 2]]]
    triples = np.concatenate([triples, _domains_to_ranges(triples)])
    triples, _ = distinct_rows(triples[triples[:, 0] != triples[:, 2]])
    return Graph(ontology.entity_count, *np.ascontiguousarray(triples.T))


def edges(axiom: ax.LogicalAxiom) -> Iterator[Edge]:
    """An axiom's edges, besides told parents. A union's members and equivalent terms count as children."""
    match axiom:
        case ax.SubClassOf(ex.Class(), ex.Class()):
            return
        case ax.SubClassOf(sub, sup):
            yield from _general(sub, sup)
        case ax.EquivalentClasses(operands):
            # Named classes sort first, so the first operand is the defined one.
            for other in operands[1:]:
                yield from _general(operands[0], other)
                if isinstance(other, ex.Class | ex.ObjectUnionOf):
                    yield from _general(other, operands[0])
        case ax.DisjointUnion(defined, operands):
            yield from ((part, IS_A, defined) for operand in operands for part in _names(operand))
        case ax.ClassAssertion(expression, ex.NamedIndividual() as individual):
            yield from _below(individual, expression, TYPE)
        case ax.ObjectPropertyAssertion(property, ex.NamedIndividual() as a, ex.NamedIndividual() as b):
            yield _link(a, property, b)
        case ax.SameIndividual(operands):
            for one, another in pairwise(i for i in operands if isinstance(i, ex.NamedIndividual)):
                yield from ((one, IS_A, another), (another, IS_A, one))
        case _:
            yield from _property_edges(axiom)


def _property_edges(axiom: ax.LogicalAxiom) -> Iterator[Edge]:
    match axiom:
        case ax.ObjectPropertyDomain(ex.ObjectProperty() as property, domain):
            yield from ((property, DOMAIN, name) for name in _names(domain))
        case ax.DataPropertyDomain(data_property, domain):
            yield from ((data_property, DOMAIN, name) for name in _names(domain))
        case ax.ObjectPropertyRange(ex.ObjectProperty() as property, range_):
            yield from ((property, RANGE, name) for name in _names(range_))
        case ax.EquivalentObjectProperties(operands) | ax.EquivalentDataProperties(operands):
            for one, another in pairwise(p for p in operands if isinstance(p, ex.Entity)):
                yield from ((one, IS_A, another), (another, IS_A, one))
        case ax.InverseObjectProperties((ex.ObjectProperty() as one, ex.ObjectProperty() as another)):
            yield one, INVERSE, another


def _below(term: ex.Entity, expression: ex.ClassExpression, relation: ex.Entity | int) -> Iterator[Edge]:
    """The edges from a term that stands in the relation to the expression."""
    match expression:
        # A ⊑ B
        case ex.Class():
            yield term, relation, expression
        # A ⊑ C ⊔ D does not put A below C, but the restrictions in it still describe A.
        case ex.ObjectUnionOf(operands) if relation == IS_A:
            for operand in operands:
                yield from (edge for edge in _below(term, operand, relation) if edge[1] != IS_A)
        # A ⊑ C ⊓ D, A ⊑ ∃r.(C ⊔ D)
        case ex.ObjectIntersectionOf(operands) | ex.ObjectUnionOf(operands):
            for operand in operands:
                yield from _below(term, operand, relation)
        # A ⊑ ∃r.C, A ⊑ ∀r.C, A ⊑ ≥n r.C, and so on
        case ex.ObjectSomeValuesFrom() | ex.ObjectAllValuesFrom() | ex.ObjectCardinality():
            property = ex.named_property(expression.property)
            for _, inner, target in _below(term, expression.filler, property):
                yield _link(term, expression.property, target) if inner == property else (term, inner, target)
        # A ⊑ ∃r.{a}
        case ex.ObjectHasValue(restricted, ex.NamedIndividual() as value):
            yield _link(term, restricted, value)
        # A ⊑ {a, b}
        case ex.ObjectOneOf(individuals):
            for member in individuals:
                if isinstance(member, ex.NamedIndividual):
                    yield (member, TYPE, term) if relation == IS_A else (term, relation, member)
        # A ⊑ ∃p.D for a data property
        case ex.DataSomeValuesFrom() | ex.DataAllValuesFrom() | ex.DataHasValue() | ex.DataCardinality():
            yield expression.property, DOMAIN, term


def _general(sub: ex.ClassExpression, sup: ex.ClassExpression) -> Iterator[Edge]:
    match sub:
        case ex.Class():
            yield from _below(sub, sup, IS_A)
        # C ⊔ D ⊑ E
        case ex.ObjectUnionOf(operands):
            for operand in operands:
                yield from _general(operand, sup)
        # B ⊓ ∃r.C ⊑ A describes A.
        case _ if isinstance(sup, ex.Class):
            yield from (edge for edge in _below(sup, sub, IS_A) if edge[1] != IS_A)
        # B ⊓ ∃r.C ⊑ ∃s.D ties B to D.
        case _:
            for name in _names(sub):
                yield from (edge for edge in _below(name, sup, IS_A) if edge[1] != IS_A)


def _link(source: ex.Entity, property: ex.ObjectPropertyExpression, target: ex.Entity) -> Edge:
    if isinstance(property, ex.ObjectInverseOf):
        return target, property.property, source
    return source, property, target


def _names(expression: ex.ClassExpression) -> list[ex.Class]:
    if isinstance(expression, ex.ObjectIntersectionOf | ex.ObjectUnionOf):
        return [name for operand in expression.operands for name in _names(operand)]
    return [expression] if isinstance(expression, ex.Class) else []


def _domains_to_ranges(triples: Array) -> Array:
    """domain(r) = A and range(r) = B give A –r→ B, unless the two are so broad as to say nothing."""
    ends: dict[int, defaultdict[int, list[int]]] = {DOMAIN: defaultdict(list), RANGE: defaultdict(list)}
    for property, end, name in triples[np.isin(triples[:, 1], (DOMAIN, RANGE))].tolist():
        ends[end][property].append(name)
    found = [
        triple
        for property, domains in ends[DOMAIN].items()
        if len(domains) * len(ends[RANGE][property]) <= _LARGEST_PRODUCT
        for triple in product(domains, [property], ends[RANGE][property])
    ]
    return np.array(found, np.int32).reshape(-1, 3)
