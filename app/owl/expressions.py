"""Entities, literals and expressions, named as in the OWL 2 structural specification.

Values are frozen and hashable. Operands that the specification treats as a set are kept as a sorted
tuple, so that `==` is structural equivalence and iteration is the same in every run.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, TypeVar

from msgspec import Struct
from msgspec.structs import force_setattr

from ontocarve.owl.vocabulary import OWL, RDF, RDFS, XSD_STRING, is_reserved

MAX_NESTING = 128
"""Readers refuse deeper expressions, so code may recurse over what they return."""

T = TypeVar("T")


class Node(Struct, frozen=True, gc=False, cache_hash=True):
    """Any part of an ontology. `repr` is a total order on nodes that puts named classes first."""


def as_set(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(sorted(set(items), key=repr))


def as_operands(items: tuple[T, ...]) -> tuple[T, ...]:
    """A sorted set, but with a lone operand kept twice: DisjointClasses(A A) says that A is empty."""
    distinct = as_set(items)
    return distinct * 2 if len(distinct) == 1 < len(items) else distinct


class Entity(Node, frozen=True):
    iri: str
    kind: ClassVar[str]

    @property
    def built_in(self) -> bool:
        """Whether OWL defines it. A reserved name that a file uses as a class, such as owl:Class, is not."""
        return self in _FIXED or (isinstance(self, AnnotationProperty | Datatype) and is_reserved(self.iri))


class Class(Entity, frozen=True):
    kind = "class"


class ObjectProperty(Entity, frozen=True):
    kind = "object_property"


class DataProperty(Entity, frozen=True):
    kind = "data_property"


class AnnotationProperty(Entity, frozen=True):
    kind = "annotation_property"


class NamedIndividual(Entity, frozen=True):
    kind = "individual"


class Datatype(Entity, frozen=True):
    kind = "datatype"


ENTITY_TYPES: tuple[type[Entity], ...] = (
    Class,
    ObjectProperty,
    DataProperty,
    AnnotationProperty,
    NamedIndividual,
    Datatype,
)

THING = Class(OWL + "Thing")
NOTHING = Class(OWL + "Nothing")
TOP_OBJECT_PROPERTY = ObjectProperty(OWL + "topObjectProperty")
BOTTOM_OBJECT_PROPERTY = ObjectProperty(OWL + "bottomObjectProperty")
TOP_DATA_PROPERTY = DataProperty(OWL + "topDataProperty")
BOTTOM_DATA_PROPERTY = DataProperty(OWL + "bottomDataProperty")
TOP_DATATYPE = Datatype(RDFS + "Literal")
_FIXED = {
    THING,
    NOTHING,
    TOP_OBJECT_PROPERTY,
    BOTTOM_OBJECT_PROPERTY,
    TOP_DATA_PROPERTY,
    BOTTOM_DATA_PROPERTY,
}


class AnonymousIndividual(Node, frozen=True):
    id: str
    """Without the leading `_:`."""


class Literal(Node, frozen=True):
    """A literal with a language keeps the default datatype. See `literal` for text from a file."""

    text: str
    datatype: str = XSD_STRING
    language: str = ""


def literal(text: str, datatype: str | None = None, language: str | None = None) -> Literal:
    """The one form of a literal that files spell in several ways."""
    if datatype == RDF + "PlainLiteral" and not language and "@" in text:
        text, _, language = text.rpartition("@")
    if language:
        return Literal(text, XSD_STRING, language.lower())
    if not datatype or datatype in (RDF + "PlainLiteral", RDF + "langString"):
        return Literal(text)
    return Literal(text, datatype)


class ObjectInverseOf(Node, frozen=True):
    property: ObjectProperty


class Junction(Node, frozen=True):
    """An intersection or a union."""

    operands: tuple[Node, ...]

    def __post_init__(self) -> None:
        force_setattr(self, "operands", as_operands(self.operands))


class DataIntersectionOf(Junction, frozen=True):
    operands: tuple[DataRange, ...]


class DataUnionOf(Junction, frozen=True):
    operands: tuple[DataRange, ...]


class DataComplementOf(Node, frozen=True):
    operand: DataRange


class DataOneOf(Node, frozen=True):
    literals: tuple[Literal, ...]

    def __post_init__(self) -> None:
        force_setattr(self, "literals", as_set(self.literals))


class Facet(Node, frozen=True):
    iri: str
    value: Literal


class DatatypeRestriction(Node, frozen=True):
    datatype: Datatype
    facets: tuple[Facet, ...]

    def __post_init__(self) -> None:
        force_setattr(self, "facets", as_set(self.facets))


class ObjectIntersectionOf(Junction, frozen=True):
    operands: tuple[ClassExpression, ...]


class ObjectUnionOf(Junction, frozen=True):
    operands: tuple[ClassExpression, ...]


class ObjectComplementOf(Node, frozen=True):
    operand: ClassExpression


class ObjectOneOf(Node, frozen=True):
    individuals: tuple[Individual, ...]

    def __post_init__(self) -> None:
        force_setattr(self, "individuals", as_set(self.individuals))


class ObjectSomeValuesFrom(Node, frozen=True):
    property: ObjectPropertyExpression
    filler: ClassExpression


class ObjectAllValuesFrom(Node, frozen=True):
    property: ObjectPropertyExpression
    filler: ClassExpression


class ObjectHasValue(Node, frozen=True):
    property: ObjectPropertyExpression
    value: Individual


class ObjectHasSelf(Node, frozen=True):
    property: ObjectPropertyExpression


class ObjectCardinality(Node, frozen=True):
    cardinality: int
    property: ObjectPropertyExpression
    filler: ClassExpression = THING


class ObjectMinCardinality(ObjectCardinality, frozen=True):
    pass


class ObjectMaxCardinality(ObjectCardinality, frozen=True):
    pass


class ObjectExactCardinality(ObjectCardinality, frozen=True):
    pass


# The grammar allows several properties here, but OWL 2 defines no data range to go with them.
class DataSomeValuesFrom(Node, frozen=True):
    property: DataProperty
    filler: DataRange


class DataAllValuesFrom(Node, frozen=True):
    property: DataProperty
    filler: DataRange


class DataHasValue(Node, frozen=True):
    property: DataProperty
    value: Literal


class DataCardinality(Node, frozen=True):
    cardinality: int
    property: DataProperty
    filler: DataRange = TOP_DATATYPE


class DataMinCardinality(DataCardinality, frozen=True):
    pass


class DataMaxCardinality(DataCardinality, frozen=True):
    pass


class DataExactCardinality(DataCardinality, frozen=True):
    pass


Individual = NamedIndividual | AnonymousIndividual
ObjectPropertyExpression = ObjectProperty | ObjectInverseOf
Property = ObjectPropertyExpression | DataProperty
DataRange = Datatype | DataIntersectionOf | DataUnionOf | DataComplementOf | DataOneOf | DatatypeRestriction
ClassExpression = (
    Class
    | ObjectIntersectionOf
    | ObjectUnionOf
    | ObjectComplementOf
    | ObjectOneOf
    | ObjectSomeValuesFrom
    | ObjectAllValuesFrom
    | ObjectHasValue
    | ObjectHasSelf
    | ObjectMinCardinality
    | ObjectMaxCardinality
    | ObjectExactCardinality
    | DataSomeValuesFrom
    | DataAllValuesFrom
    | DataHasValue
    | DataMinCardinality
    | DataMaxCardinality
    | DataExactCardinality
)


def junction(kind: type[Junction], operands: Sequence[Node], empty: Node | None = None) -> Any:
    """Their intersection or union. One operand stands for itself, and none gives `empty`."""
    return kind(tuple(operands)) if len(operands) > 1 else operands[0] if operands else empty


def inverse(property: ObjectPropertyExpression) -> ObjectPropertyExpression:
    return property.property if isinstance(property, ObjectInverseOf) else ObjectInverseOf(property)


def named_property(property: ObjectPropertyExpression) -> ObjectProperty:
    return property.property if isinstance(property, ObjectInverseOf) else property


EXISTENTIALS = (ObjectSomeValuesFrom, ObjectHasValue, DataSomeValuesFrom, DataHasValue)
"""The restrictions that ask for some value of a property."""
