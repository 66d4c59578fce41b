"""The terms of the mapping, and the tables that serve both of its directions."""

import sys
from typing import Any

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.vocabulary import OWL, RDF, RDFS, SWRL, XSD


class Namespace:
    """Gives a namespace's IRIs as attributes, such as `owl.Class`."""

    def __init__(self, namespace: str) -> None:
        self._namespace = namespace

    def __getattr__(self, name: str) -> str:
        iri = sys.intern(self._namespace + name)
        setattr(self, name, iri)
        return iri


owl, rdf, rdfs, swrl, xsd = map(Namespace, (OWL, RDF, RDFS, SWRL, XSD))

TRUE = ex.Literal("true", xsd.boolean)
REIFYING = (owl.annotatedSource, owl.annotatedProperty, owl.annotatedTarget)

DECLARATIONS: dict[str, type[ex.Entity]] = {
    owl.Class: ex.Class,
    owl.ObjectProperty: ex.ObjectProperty,
    owl.DatatypeProperty: ex.DataProperty,
    owl.AnnotationProperty: ex.AnnotationProperty,
    owl.NamedIndividual: ex.NamedIndividual,
    rdfs.Datatype: ex.Datatype,
}
OLDER_DECLARATIONS: dict[str, type[ex.Entity]] = {
    rdfs.Class: ex.Class,
    owl.DataRange: ex.Datatype,
    owl.OntologyProperty: ex.AnnotationProperty,
}
CHARACTERISTICS: dict[str, type[ax.ObjectPropertyCharacteristic]] = {
    owl.FunctionalProperty: ax.FunctionalObjectProperty,
    owl.InverseFunctionalProperty: ax.InverseFunctionalObjectProperty,
    owl.ReflexiveProperty: ax.ReflexiveObjectProperty,
    owl.IrreflexiveProperty: ax.IrreflexiveObjectProperty,
    owl.SymmetricProperty: ax.SymmetricObjectProperty,
    owl.AsymmetricProperty: ax.AsymmetricObjectProperty,
    owl.TransitiveProperty: ax.TransitiveObjectProperty,
}

# Each predicate with its constructor on object properties, then on data properties.
QUANTIFIERS: dict[str, tuple[Any, Any]] = {
    owl.someValuesFrom: (ex.ObjectSomeValuesFrom, ex.DataSomeValuesFrom),
    owl.allValuesFrom: (ex.ObjectAllValuesFrom, ex.DataAllValuesFrom),
}
CARDINALITIES: dict[str, tuple[Any, Any]] = {
    owl.minCardinality: (ex.ObjectMinCardinality, ex.DataMinCardinality),
    owl.maxCardinality: (ex.ObjectMaxCardinality, ex.DataMaxCardinality),
    owl.cardinality: (ex.ObjectExactCardinality, ex.DataExactCardinality),
}
QUALIFIED_CARDINALITIES = {
    owl.minQualifiedCardinality: CARDINALITIES[owl.minCardinality],
    owl.maxQualifiedCardinality: CARDINALITIES[owl.maxCardinality],
    owl.qualifiedCardinality: CARDINALITIES[owl.cardinality],
}

CONSTRUCTORS = frozenset(
    {owl.intersectionOf, owl.unionOf, owl.complementOf, owl.oneOf, owl.hasValue, owl.hasSelf}
    | {owl.datatypeComplementOf, owl.onDatatype, *QUANTIFIERS, *CARDINALITIES, *QUALIFIED_CARDINALITIES}
)
"""The predicates that say which expression a node is."""

PART_PREDICATES = CONSTRUCTORS | {
    *(rdf.first, rdf.rest, owl.onProperty, owl.onProperties, owl.onClass, owl.onDataRange),
    *(owl.withRestrictions, owl.members, owl.distinctMembers),
    *REIFYING,
    *(owl.sourceIndividual, owl.assertionProperty, owl.targetIndividual, owl.targetValue),
    *(swrl.body, swrl.head, swrl.classPredicate, swrl.propertyPredicate, swrl.dataRange, swrl.builtin),
    *(swrl.argument1, swrl.argument2, swrl.arguments, xsd.length, xsd.minLength, xsd.maxLength),
    *(xsd.minInclusive, xsd.maxInclusive, xsd.minExclusive, xsd.maxExclusive, xsd.pattern),
    *(xsd.totalDigits, xsd.fractionDigits, rdf.langRange),
}
"""The predicates whose triples are only part of an expression, a list or a larger axiom."""

AXIOM_PREDICATES = frozenset(
    {rdf.type, rdfs.subClassOf, owl.equivalentClass, owl.disjointWith, owl.disjointUnionOf, owl.hasKey}
    | {rdfs.subPropertyOf, owl.equivalentProperty, owl.propertyDisjointWith, owl.propertyChainAxiom}
    | {rdfs.domain, rdfs.range, owl.inverseOf, owl.sameAs, owl.differentFrom, owl.imports, owl.versionIRI}
)
MAPPED_PREDICATES = PART_PREDICATES | AXIOM_PREDICATES
"""Any other predicate is a property of the ontology's own."""

AXIOM_NODE_TYPES = frozenset(
    {owl.AllDisjointClasses, owl.AllDisjointProperties, owl.AllDifferent}
    | {owl.NegativePropertyAssertion, swrl.Imp}
)
"""The types of nodes that are an axiom and carry its annotations themselves."""

PART_TYPES = frozenset(
    {owl.Restriction, rdf.List, owl.Axiom, owl.Annotation, swrl.AtomList, swrl.Variable, swrl.Builtin}
    | {swrl.ClassAtom, swrl.DataRangeAtom, swrl.IndividualPropertyAtom, swrl.DatavaluedPropertyAtom}
    | {swrl.BuiltinAtom, swrl.SameIndividualAtom, swrl.DifferentIndividualsAtom, *AXIOM_NODE_TYPES}
)
EXPRESSION_TYPES = PART_TYPES | {*DECLARATIONS, *OLDER_DECLARATIONS, rdf.Property} - {owl.NamedIndividual}
"""The types that make a blank node something other than an individual."""

MAPPED_TYPES = PART_TYPES | {
    *(*DECLARATIONS, *OLDER_DECLARATIONS, *CHARACTERISTICS),
    *(owl.Ontology, rdf.Property, owl.DeprecatedClass, owl.DeprecatedProperty),
}
"""Any other type is a class that its subject is an instance of."""

BUILT_IN_PROPERTIES: dict[str, type[ex.Entity]] = {
    **dict.fromkeys((owl.topObjectProperty, owl.bottomObjectProperty), ex.ObjectProperty),
    **dict.fromkeys((owl.topDataProperty, owl.bottomDataProperty), ex.DataProperty),
    **dict.fromkeys((rdfs.label, rdfs.comment, rdfs.seeAlso, rdfs.isDefinedBy), ex.AnnotationProperty),
    **dict.fromkeys((owl.deprecated, owl.versionInfo, owl.priorVersion), ex.AnnotationProperty),
    **dict.fromkeys((owl.backwardCompatibleWith, owl.incompatibleWith), ex.AnnotationProperty),
}
BUILT_IN_DATATYPES = frozenset(
    {rdfs.Literal, rdf.PlainLiteral, rdf.XMLLiteral, rdf.langString, rdf.HTML, rdf.JSON}
    | {owl.real, owl.rational}
)
"""The built-in datatypes outside the XML Schema namespace."""

KNOWN_TERMS = MAPPED_PREDICATES | MAPPED_TYPES | {*BUILT_IN_PROPERTIES, owl.Thing, owl.Nothing, rdfs.Resource}
KNOWN_TERMS |= {rdfs.Literal, rdfs.member, rdfs.Container, rdfs.ContainerMembershipProperty}
