"""From axioms and expressions to triples: table 1 of the W3C mapping to RDF graphs."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from ontocarve.formats.grammar import arguments_of
from ontocarve.formats.rdf import vocabulary as v
from ontocarve.formats.rdf.vocabulary import owl, rdf, rdfs, swrl, xsd
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules


class Description(Struct, frozen=True):
    """A node with its triples. Only a blank node that is used once, and so can nest, has no subject."""

    subject: str | ex.AnonymousIndividual | None
    pairs: tuple[tuple[str, Value], ...]


Value = str | ex.AnonymousIndividual | ex.Literal | Description | tuple["Value", ...]
"""An IRI, a labelled blank node, a literal, a nested blank node or a list."""

MainTriple = tuple[Any, str, Any]
"""The triple that states an axiom, with its subject and object still in OWL's terms."""

_PREDICATES: dict[type[ax.Axiom], str] = {
    ax.SubClassOf: rdfs.subClassOf,
    ax.DisjointUnion: owl.disjointUnionOf,
    ax.DatatypeDefinition: owl.equivalentClass,
    **dict.fromkeys(
        (ax.SubObjectPropertyOf, ax.SubDataPropertyOf, ax.SubAnnotationPropertyOf), rdfs.subPropertyOf
    ),
    **dict.fromkeys(
        (ax.ObjectPropertyDomain, ax.DataPropertyDomain, ax.AnnotationPropertyDomain), rdfs.domain
    ),
    **dict.fromkeys((ax.ObjectPropertyRange, ax.DataPropertyRange, ax.AnnotationPropertyRange), rdfs.range),
}
_EQUIVALENCES: dict[type[ax.Axiom], str] = {
    ax.EquivalentClasses: owl.equivalentClass,
    ax.EquivalentObjectProperties: owl.equivalentProperty,
    ax.EquivalentDataProperties: owl.equivalentProperty,
    ax.SameIndividual: owl.sameAs,
}
# The predicate for two operands, and the type of the node for more.
_DISJOINTNESS: dict[type[ax.Axiom], tuple[str, str]] = {
    ax.DisjointClasses: (owl.disjointWith, owl.AllDisjointClasses),
    ax.DisjointObjectProperties: (owl.propertyDisjointWith, owl.AllDisjointProperties),
    ax.DisjointDataProperties: (owl.propertyDisjointWith, owl.AllDisjointProperties),
    ax.DifferentIndividuals: (owl.differentFrom, owl.AllDifferent),
}
_TYPES: dict[type, str] = {
    **{kind: iri for iri, kind in (v.DECLARATIONS | v.CHARACTERISTICS).items()},
    ax.FunctionalDataProperty: owl.FunctionalProperty,
}
_COUNTING = {kind: name for name, kinds in v.CARDINALITIES.items() for kind in kinds}
_QUALIFIED = {kind: name for name, kinds in v.QUALIFIED_CARDINALITIES.items() for kind in kinds}
# The type of each other node, and the predicates of its fields.
_NODES: dict[type, tuple[str, ...]] = {
    ex.ObjectIntersectionOf: (owl.Class, owl.intersectionOf),
    ex.ObjectUnionOf: (owl.Class, owl.unionOf),
    ex.ObjectComplementOf: (owl.Class, owl.complementOf),
    ex.ObjectOneOf: (owl.Class, owl.oneOf),
    ex.DataIntersectionOf: (rdfs.Datatype, owl.intersectionOf),
    ex.DataUnionOf: (rdfs.Datatype, owl.unionOf),
    ex.DataComplementOf: (rdfs.Datatype, owl.datatypeComplementOf),
    ex.DataOneOf: (rdfs.Datatype, owl.oneOf),
    ex.DatatypeRestriction: (rdfs.Datatype, owl.onDatatype, owl.withRestrictions),
    **{
        kind: (owl.Restriction, owl.onProperty, name)
        for name, kinds in v.QUANTIFIERS.items()
        for kind in kinds
    },
    **dict.fromkeys((ex.ObjectHasValue, ex.DataHasValue), (owl.Restriction, owl.onProperty, owl.hasValue)),
    ax.NegativeObjectPropertyAssertion: (
        *(owl.NegativePropertyAssertion, owl.assertionProperty, owl.sourceIndividual, owl.targetIndividual),
    ),
    ax.NegativeDataPropertyAssertion: (
        *(owl.NegativePropertyAssertion, owl.assertionProperty, owl.sourceIndividual, owl.targetValue),
    ),
    ax.DLSafeRule: (swrl.Imp, swrl.body, swrl.head),
    rules.ClassAtom: (swrl.ClassAtom, swrl.classPredicate, swrl.argument1),
    rules.DataRangeAtom: (swrl.DataRangeAtom, swrl.dataRange, swrl.argument1),
    rules.ObjectPropertyAtom: (
        swrl.IndividualPropertyAtom,
        swrl.propertyPredicate,
        swrl.argument1,
        swrl.argument2,
    ),
    rules.DataPropertyAtom: (
        swrl.DatavaluedPropertyAtom,
        swrl.propertyPredicate,
        swrl.argument1,
        swrl.argument2,
    ),
    rules.BuiltInAtom: (swrl.BuiltinAtom, swrl.builtin, swrl.arguments),
    rules.SameIndividualAtom: (swrl.SameIndividualAtom, swrl.argument1, swrl.argument2),
    rules.DifferentIndividualsAtom: (swrl.DifferentIndividualsAtom, swrl.argument1, swrl.argument2),
}


def main_triples(axiom: ax.Axiom) -> list[MainTriple]:
    """The triples that state an axiom. Empty if it has a node of its own, which `value_of` gives."""
    match axiom:
        case ax.AnnotationAssertion() | ax.DataPropertyAssertion():
            return [(axiom.subject, axiom.property.iri, axiom.value)]
        case ax.Declaration(entity):
            return [(entity, rdf.type, _TYPES[type(entity)])]
        case ax.SubObjectPropertyOf(ax.ObjectPropertyChain(properties), sup):
            return [(sup, owl.propertyChainAxiom, properties)]
        case _ if type(axiom) in _PREDICATES:
            subject, value, _ = astuple(axiom)
            return [(subject, _PREDICATES[type(axiom)], value)]
        case ax.ClassAssertion(expression, individual):
            return [(individual, rdf.type, expression)]
        case ax.ObjectPropertyAssertion(ex.ObjectInverseOf(property), subject, value):
            return [(value, property.iri, subject)]
        case ax.ObjectPropertyAssertion(ex.ObjectProperty(iri), subject, value):
            return [(subject, iri, value)]
        case ax.ObjectPropertyCharacteristic() | ax.FunctionalDataProperty():
            return [(axiom.property, rdf.type, _TYPES[type(axiom)])]
        case ax.HasKey(expression, object_properties, data_properties):
            return [(expression, owl.hasKey, object_properties + data_properties)]
        case ax.InverseObjectProperties((ex.ObjectInverseOf() as value, subject) | (subject, value)):
            # As a subject, a blank node would get a second owl:inverseOf.
            return [(subject, owl.inverseOf, value)]
        case _ if type(axiom) in _EQUIVALENCES:
            return [
                (first, _EQUIVALENCES[type(axiom)], second) for first, second in pairwise(arguments_of(axiom))
            ]
        case ax.NaryAxiom((first, second)):
            return [(first, _DISJOINTNESS[type(axiom)][0], second)]
    return []


def value_of(node: Any) -> Value:
    """Any part of an axiom, or an axiom that has a node of its own, without annotations."""
    match node:
        case str() | ex.Literal() | ex.AnonymousIndividual():
            return node
        case ex.Entity() | rules.Variable():
            return node.iri
        case tuple():
            return tuple(map(value_of, node))
    return Description(None, tuple((predicate, value_of(part)) for predicate, part in _pairs(node)))


def _pairs(node: Any) -> list[tuple[str, Any]]:
    match node:
        case ex.ObjectIntersectionOf() | ex.ObjectUnionOf() | ex.DataIntersectionOf() | ex.DataUnionOf():
            node_type, predicate = _NODES[type(node)]
            return [(rdf.type, node_type), (predicate, arguments_of(node))]
        case _ if type(node) in _NODES:
            return list(
                zip(
                    (rdf.type, *_NODES[type(node)][1:]), (_NODES[type(node)][0], *astuple(node)), strict=False
                )
            )
        case ex.ObjectInverseOf(property):
            return [(owl.inverseOf, property)]
        case ex.Facet(iri, value):
            return [(iri, value)]
        case ex.ObjectHasSelf(property):
            return [(rdf.type, owl.Restriction), (owl.onProperty, property), (owl.hasSelf, v.TRUE)]
        case ex.ObjectCardinality() | ex.DataCardinality():
            restriction = [(rdf.type, owl.Restriction), (owl.onProperty, node.property)]
            number = ex.Literal(str(node.cardinality), xsd.nonNegativeInteger)
            if node.filler in (ex.THING, ex.TOP_DATATYPE):
                return [*restriction, (_COUNTING[type(node)], number)]
            on = owl.onClass if isinstance(node, ex.ObjectCardinality) else owl.onDataRange
            return [*restriction, (_QUALIFIED[type(node)], number), (on, node.filler)]
    return [(rdf.type, _DISJOINTNESS[type(node)][1]), (owl.members, node.operands)]
