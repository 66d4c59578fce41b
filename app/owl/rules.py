"""The atoms of SWRL rules."""

from ontocarve.owl.expressions import (
    ClassExpression,
    DataProperty,
    DataRange,
    Individual,
    Literal,
    Node,
    ObjectPropertyExpression,
)


class Variable(Node, frozen=True):
    iri: str


IndividualArgument = Variable | Individual
DataArgument = Variable | Literal


class ClassAtom(Node, frozen=True):
    expression: ClassExpression
    argument: IndividualArgument


class DataRangeAtom(Node, frozen=True):
    range: DataRange
    argument: DataArgument


class ObjectPropertyAtom(Node, frozen=True):
    property: ObjectPropertyExpression
    subject: IndividualArgument
    value: IndividualArgument


class DataPropertyAtom(Node, frozen=True):
    property: DataProperty
    subject: IndividualArgument
    value: DataArgument


class BuiltInAtom(Node, frozen=True):
    iri: str
    arguments: tuple[DataArgument, ...]


class SameIndividualAtom(Node, frozen=True):
    first: IndividualArgument
    second: IndividualArgument


class DifferentIndividualsAtom(Node, frozen=True):
    first: IndividualArgument
    second: IndividualArgument


Atom = (
    ClassAtom
    | DataRangeAtom
    | ObjectPropertyAtom
    | DataPropertyAtom
    | BuiltInAtom
    | SameIndividualAtom
    | DifferentIndividualsAtom
)
