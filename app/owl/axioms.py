"""Axioms and annotations, named as in the OWL 2 structural specification.

Positional fields follow the functional syntax; an axiom's own annotations go by keyword.
"""

from __future__ import annotations

from typing import Generic, TypeVar

from msgspec.structs import force_setattr, replace

from ontocarve.owl.expressions import (
    AnnotationProperty,
    AnonymousIndividual,
    Class,
    ClassExpression,
    DataProperty,
    DataRange,
    Datatype,
    Entity,
    Individual,
    Literal,
    Node,
    ObjectPropertyExpression,
    as_operands,
    as_set,
)
from ontocarve.owl.rules import Atom

# A plain `str` in these two is an IRI.
AnnotationSubject = str | AnonymousIndividual
AnnotationValue = str | AnonymousIndividual | Literal

Operand = TypeVar("Operand")


class Annotated(Node, frozen=True, kw_only=True):
    annotations: tuple[Annotation, ...] = ()

    def __post_init__(self) -> None:
        if len(self.annotations) > 1:
            force_setattr(self, "annotations", as_set(self.annotations))


class Annotation(Annotated, frozen=True):
    property: AnnotationProperty
    value: AnnotationValue


class Axiom(Annotated, frozen=True):
    pass


class LogicalAxiom(Axiom, frozen=True):
    """Any axiom but a declaration or an annotation axiom."""


class NaryAxiom(LogicalAxiom, Generic[Operand], frozen=True):
    operands: tuple[Operand, ...]

    def __post_init__(self) -> None:
        Annotated.__post_init__(self)
        force_setattr(self, "operands", as_operands(self.operands))


class Declaration(Axiom, frozen=True):
    entity: Entity


class SubClassOf(LogicalAxiom, frozen=True):
    sub: ClassExpression
    sup: ClassExpression


class EquivalentClasses(NaryAxiom[ClassExpression], frozen=True):
    pass


class DisjointClasses(NaryAxiom[ClassExpression], frozen=True):
    pass


class DisjointUnion(LogicalAxiom, frozen=True):
    defined: Class
    operands: tuple[ClassExpression, ...]

    def __post_init__(self) -> None:
        Annotated.__post_init__(self)
        force_setattr(self, "operands", as_operands(self.operands))


class ObjectPropertyChain(Node, frozen=True):
    properties: tuple[ObjectPropertyExpression, ...]


class SubObjectPropertyOf(LogicalAxiom, frozen=True):
    sub: ObjectPropertyExpression | ObjectPropertyChain
    sup: ObjectPropertyExpression


class EquivalentObjectProperties(NaryAxiom[ObjectPropertyExpression], frozen=True):
    pass


class DisjointObjectProperties(NaryAxiom[ObjectPropertyExpression], frozen=True):
    pass


class InverseObjectProperties(NaryAxiom[ObjectPropertyExpression], frozen=True):
    """Exactly two operands. Their order carries no meaning."""


class ObjectPropertyDomain(LogicalAxiom, frozen=True):
    property: ObjectPropertyExpression
    domain: ClassExpression


class ObjectPropertyRange(LogicalAxiom, frozen=True):
    property: ObjectPropertyExpression
    range: ClassExpression


class ObjectPropertyCharacteristic(LogicalAxiom, frozen=True):
    property: ObjectPropertyExpression


class FunctionalObjectProperty(ObjectPropertyCharacteristic, frozen=True):
    pass


class InverseFunctionalObjectProperty(ObjectPropertyCharacteristic, frozen=True):
    pass


class ReflexiveObjectProperty(ObjectPropertyCharacteristic, frozen=True):
    pass


class IrreflexiveObjectProperty(ObjectPropertyCharacteristic, frozen=True):
    pass


class SymmetricObjectProperty(ObjectPropertyCharacteristic, frozen=True):
    pass


class AsymmetricObjectProperty(ObjectPropertyCharacteristic, frozen=True):
    pass


class TransitiveObjectProperty(ObjectPropertyCharacteristic, frozen=True):
    pass


class SubDataPropertyOf(LogicalAxiom, frozen=True):
    sub: DataProperty
    sup: DataProperty


class EquivalentDataProperties(NaryAxiom[DataProperty], frozen=True):
    pass


class DisjointDataProperties(NaryAxiom[DataProperty], frozen=True):
    pass


class DataPropertyDomain(LogicalAxiom, frozen=True):
    property: DataProperty
    domain: ClassExpression


class DataPropertyRange(LogicalAxiom, frozen=True):
    property: DataProperty
    range: DataRange


class FunctionalDataProperty(LogicalAxiom, frozen=True):
    property: DataProperty


class DatatypeDefinition(LogicalAxiom, frozen=True):
    datatype: Datatype
    range: DataRange


class HasKey(LogicalAxiom, frozen=True):
    expression: ClassExpression
    object_properties: tuple[ObjectPropertyExpression, ...]
    data_properties: tuple[DataProperty, ...]

    def __post_init__(self) -> None:
        Annotated.__post_init__(self)
        force_setattr(self, "object_properties", as_set(self.object_properties))
        force_setattr(self, "data_properties", as_set(self.data_properties))


class SameIndividual(NaryAxiom[Individual], frozen=True):
    pass


class DifferentIndividuals(NaryAxiom[Individual], frozen=True):
    pass


class ClassAssertion(LogicalAxiom, frozen=True):
    expression: ClassExpression
    individual: Individual


class ObjectPropertyAssertion(LogicalAxiom, frozen=True):
    property: ObjectPropertyExpression
    subject: Individual
    value: Individual


class NegativeObjectPropertyAssertion(LogicalAxiom, frozen=True):
    property: ObjectPropertyExpression
    subject: Individual
    value: Individual


class DataPropertyAssertion(LogicalAxiom, frozen=True):
    property: DataProperty
    subject: Individual
    value: Literal


class NegativeDataPropertyAssertion(LogicalAxiom, frozen=True):
    property: DataProperty
    subject: Individual
    value: Literal


class DLSafeRule(LogicalAxiom, frozen=True):
    """A SWRL rule. Its atoms keep their author's order."""

    body: tuple[Atom, ...]
    head: tuple[Atom, ...]


class AnnotationAssertion(Axiom, frozen=True):
    property: AnnotationProperty
    subject: AnnotationSubject
    value: AnnotationValue


class SubAnnotationPropertyOf(Axiom, frozen=True):
    sub: AnnotationProperty
    sup: AnnotationProperty


class AnnotationPropertyDomain(Axiom, frozen=True):
    property: AnnotationProperty
    domain: str


class AnnotationPropertyRange(Axiom, frozen=True):
    property: AnnotationProperty
    range: str


Assertion = (
    ClassAssertion
    | ObjectPropertyAssertion
    | DataPropertyAssertion
    | NegativeObjectPropertyAssertion
    | NegativeDataPropertyAssertion
)
"""A statement about one individual, which is its second field."""

AnyAxiom = TypeVar("AnyAxiom", bound=Axiom)


def bare(axiom: AnyAxiom) -> AnyAxiom:
    """The axiom without its own annotations."""
    return replace(axiom, annotations=()) if axiom.annotations else axiom
