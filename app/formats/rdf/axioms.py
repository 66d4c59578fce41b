"""From triples to axioms without their annotations: tables 7, 16 and 18 of the W3C mapping."""

from collections.abc import Callable
from typing import Any

from ontocarve.formats.context import Context
from ontocarve.formats.rdf import vocabulary as v
from ontocarve.formats.rdf.expressions import Expressions
from ontocarve.formats.rdf.graph import Resource, Term, shown
from ontocarve.formats.rdf.kinds import Kind
from ontocarve.formats.rdf.triple_usage import Unmappable
from ontocarve.formats.rdf.vocabulary import owl, rdf, rdfs
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex

_EQUIVALENT = {ex.ObjectProperty: ax.EquivalentObjectProperties, ex.DataProperty: ax.EquivalentDataProperties}
_DISJOINT = {ex.ObjectProperty: ax.DisjointObjectProperties, ex.DataProperty: ax.DisjointDataProperties}
_SUB_PROPERTY = {
    ex.ObjectProperty: ax.SubObjectPropertyOf,
    ex.DataProperty: ax.SubDataPropertyOf,
    ex.AnnotationProperty: ax.SubAnnotationPropertyOf,
}


class Axioms:
    def __init__(self, expressions: Expressions, context: Context) -> None:
        self._read = expressions
        self._kinds = expressions.kinds
        self._context = context

    def adds_nothing(self, subject: Resource, predicate: str, value: Term) -> bool:
        """Whether the triple belongs to the header, or only gives a type that other triples imply."""
        if predicate != rdf.type:
            return predicate == owl.imports and isinstance(value, str)
        if isinstance(subject, int):
            return value == owl.NamedIndividual
        if value == rdf.Property:
            return self._kinds.is_declared_property(subject)
        if value == rdfs.Class:
            return subject not in self._kinds.declared[ex.Class]
        return value == owl.Ontology or value in v.PART_TYPES

    def of_triple(self, subject: Resource, predicate: str, value: Term) -> ax.Axiom:
        read, concept = self._read, self._read.class_expression
        if predicate not in v.MAPPED_PREDICATES:
            return self._assertion(subject, predicate, value)
        match predicate:
            case rdf.type:
                return self._typing(subject, value)
            case rdfs.subClassOf:
                return ax.SubClassOf(concept(subject), concept(value))
            case owl.equivalentClass:
                return self._equivalence(subject, value)
            case owl.disjointWith:
                return ax.DisjointClasses((concept(subject), concept(value)))
            case owl.disjointUnionOf:
                return ax.DisjointUnion(read.entity(ex.Class, subject), self._some(value, concept))
            case owl.hasKey:
                return self._key(subject, read.members(value))
            case rdfs.subPropertyOf:
                kind = self._shared_kind(subject, value)
                return _SUB_PROPERTY[kind](self._property(kind, subject), self._property(kind, value))
            case owl.equivalentProperty:
                return self._properties(_EQUIVALENT, [subject, value])
            case owl.propertyDisjointWith:
                return self._properties(_DISJOINT, [subject, value])
            case owl.propertyChainAxiom:
                chain = ax.ObjectPropertyChain(self._some(value, read.object_property))
                return ax.SubObjectPropertyOf(chain, read.object_property(subject))
            case owl.inverseOf:
                return ax.InverseObjectProperties(
                    (read.object_property(subject), read.object_property(value))
                )
            case rdfs.domain:
                return self._domain(subject, value)
            case rdfs.range:
                return self._range(subject, value)
            case owl.sameAs:
                return ax.SameIndividual((read.individual(subject), read.individual(value)))
            case owl.differentFrom:
                return ax.DifferentIndividuals((read.individual(subject), read.individual(value)))
        if predicate in v.CONSTRUCTORS:
            return self._definition(subject, predicate, value)
        raise Unmappable

    def of_node(self, node: Resource, node_type: str) -> ax.Axiom:
        """An axiom that has a node of its own, rules apart."""
        read, fields = self._read, self._read.fields(node)

        def part(*predicates: str) -> Term:
            return read.take(node, fields, next((p for p in predicates if p in fields), predicates[0]))

        match node_type:
            case owl.AllDisjointClasses:
                return ax.DisjointClasses(self._some(part(owl.members), read.class_expression))
            case owl.AllDisjointProperties:
                return self._properties(_DISJOINT, list(self._some(part(owl.members), lambda term: term)))
            case owl.AllDifferent:
                members = part(owl.members, owl.distinctMembers)
                return ax.DifferentIndividuals(self._some(members, read.individual))
        subject, on = read.individual(part(owl.sourceIndividual)), part(owl.assertionProperty)
        value = part(owl.targetIndividual, owl.targetValue)
        if isinstance(value, ex.Literal):
            return ax.NegativeDataPropertyAssertion(read.data_property(on), subject, value)
        return ax.NegativeObjectPropertyAssertion(read.object_property(on), subject, read.individual(value))

    def annotation_value(self, term: Term) -> Any:
        return self._read.anonymous(term) if type(term) is int else term

    def _assertion(self, subject: Resource, predicate: str, value: Term) -> ax.Axiom:
        read, kinds = self._read, self._kinds.of_property(predicate)
        wanted = ex.DataProperty if isinstance(value, ex.Literal) else ex.ObjectProperty
        if wanted not in kinds:
            if ex.AnnotationProperty not in kinds:
                detail = "Values of the wrong sort for an object or data property were kept as annotations."
                self._context.warn("mismatched_values", detail, shown(subject, predicate, value))
        elif not self._describes_vocabulary(subject, predicate):
            source = read.individual(subject)
            if isinstance(value, ex.Literal):
                return ax.DataPropertyAssertion(read.data_property(predicate), source, value)
            return ax.ObjectPropertyAssertion(read.object_property(predicate), source, read.individual(value))
        property = read.entity(ex.AnnotationProperty, predicate)
        return ax.AnnotationAssertion(property, self.annotation_value(subject), self.annotation_value(value))

    def _describes_vocabulary(self, subject: Resource, predicate: str) -> bool:
        """A property used on a class or property annotates it, unless it is declared only as logical."""
        kinds = self._kinds
        may_annotate = predicate in kinds.inferred or ex.AnnotationProperty in kinds.of_property(predicate)
        return may_annotate and kinds.is_vocabulary(subject)

    def _typing(self, subject: Resource, value: Term) -> ax.Axiom:
        read = self._read
        if value not in v.MAPPED_TYPES:
            return ax.ClassAssertion(read.class_expression(value), read.individual(subject))
        if value in v.DECLARATIONS:
            return ax.Declaration(read.entity(v.DECLARATIONS[value], subject))
        if value in v.OLDER_DECLARATIONS:
            return ax.Declaration(read.entity(v.OLDER_DECLARATIONS[value], subject))
        if value == owl.FunctionalProperty and self._kinds.of_property(subject)[0] is ex.DataProperty:
            return ax.FunctionalDataProperty(read.data_property(subject))
        if value in v.CHARACTERISTICS:
            # OWL Full lets a data property be inverse functional; as an object property it would say nothing.
            if self._kinds.of_property(subject)[0] is ex.DataProperty:
                raise Unmappable
            return v.CHARACTERISTICS[value](read.object_property(subject))
        if not isinstance(subject, str):
            raise Unmappable
        if value in (owl.DeprecatedClass, owl.DeprecatedProperty):
            return ax.AnnotationAssertion(ex.AnnotationProperty(owl.deprecated), subject, v.TRUE)
        if value == rdf.Property:
            return ax.Declaration(read.entity(self._kinds.of_property(subject)[0], subject))
        raise Unmappable

    def _equivalence(self, subject: Resource, value: Term) -> ax.Axiom:
        read = self._read
        if self._kinds.is_data_range(subject) or self._kinds.is_data_range(value):
            name, definition = (subject, value) if isinstance(subject, str) else (value, subject)
            if name not in self._kinds.declared[ex.Class]:
                return ax.DatatypeDefinition(read.entity(ex.Datatype, name), read.data_range(definition))
        return ax.EquivalentClasses((read.class_expression(subject), read.class_expression(value)))

    def _definition(self, subject: Resource, constructor: str, value: Term) -> ax.Axiom:
        """OWL 1 put the constructor on the named class itself."""
        read = self._read
        if self._kinds.is_data_range(subject) or constructor in (owl.onDatatype, owl.datatypeComplementOf):
            datatype = read.entity(ex.Datatype, subject)
            return ax.DatatypeDefinition(datatype, read.range_defined_by(subject, {constructor: value}))
        named = read.entity(ex.Class, subject)
        return ax.EquivalentClasses((named, read.class_defined_by(subject, {constructor: value})))

    def _key(self, subject: Resource, properties: list[Term]) -> ax.HasKey:
        on_data = {name for name in properties if self._kinds.of_property(name)[0] is ex.DataProperty}
        return ax.HasKey(
            self._read.class_expression(subject),
            tuple(self._read.object_property(name) for name in properties if name not in on_data),
            tuple(map(self._read.data_property, on_data)),
        )

    def _domain(self, subject: Resource, value: Term) -> ax.Axiom:
        read, kind = self._read, self._kinds.of_property(subject)[0]
        if kind is ex.ObjectProperty:
            return ax.ObjectPropertyDomain(read.object_property(subject), read.class_expression(value))
        if kind is ex.DataProperty:
            return ax.DataPropertyDomain(read.data_property(subject), read.class_expression(value))
        return ax.AnnotationPropertyDomain(read.entity(ex.AnnotationProperty, subject), _iri(value))

    def _range(self, subject: Resource, value: Term) -> ax.Axiom:
        read, kinds = self._read, self._kinds.for_range(subject, value)
        if ex.DataProperty in kinds and (ex.ObjectProperty not in kinds or self._kinds.is_data_range(value)):
            return ax.DataPropertyRange(read.data_property(subject), read.data_range(value))
        if ex.ObjectProperty in kinds:
            return ax.ObjectPropertyRange(read.object_property(subject), read.class_expression(value))
        return ax.AnnotationPropertyRange(read.entity(ex.AnnotationProperty, subject), _iri(value))

    def _shared_kind(self, *names: Term) -> Kind:
        """The first kind that all have. FOAF and others also put data properties under rdfs:label."""
        kinds = [self._kinds.of_property(name) for name in names]
        for kind in kinds[0]:
            if all(kind in own for own in kinds):
                return kind
        if any(ex.AnnotationProperty in own for own in kinds):
            return ex.AnnotationProperty
        raise Unmappable

    def _property(self, kind: Kind, term: Term) -> Any:
        return (
            self._read.object_property(term) if kind is ex.ObjectProperty else self._read.entity(kind, term)
        )

    def _properties(self, axiom_types: dict[Any, Any], names: list[Term]) -> ax.Axiom:
        kind = self._shared_kind(*names)
        if kind not in axiom_types:
            raise Unmappable
        return axiom_types[kind](tuple(self._property(kind, name) for name in names))

    def _some(self, head: Term, build: Callable[[Term], Any]) -> tuple[Any, ...]:
        if head == rdf.nil:
            raise Unmappable
        return self._read.each(head, build)


def _iri(term: Term) -> str:
    if not isinstance(term, str):
        raise Unmappable
    return term
