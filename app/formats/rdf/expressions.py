"""From nodes of a graph to expressions: tables 11 to 15 of the W3C mapping to RDF graphs."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import Any, TypeVar

from ontocarve.formats.grammar import Malformed, cardinality
from ontocarve.formats.rdf import vocabulary as v
from ontocarve.formats.rdf.graph import Graph, Term
from ontocarve.formats.rdf.kinds import Kind, Kinds
from ontocarve.formats.rdf.triple_usage import TripleUsage, Unmappable
from ontocarve.formats.rdf.vocabulary import owl, rdf
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError

SPARE_STEPS = 200_000
STEPS_PER_TRIPLE = 10

T = TypeVar("T")
Fields = dict[str, Term]

# pyoxigraph names an unlabelled blank node by a random 128-bit number.
_RANDOM_LABEL_LENGTH = 20


class Expressions:
    def __init__(self, graph: Graph, kinds: Kinds, usage: TripleUsage) -> None:
        self.graph = graph
        self.kinds = kinds
        self._just_read = usage.just_read
        self._entities: dict[Kind, Callable[[str], Any]] = {kind: cache(kind) for kind in ex.ENTITY_TYPES}
        self._open: set[Term] = set()
        self._steps_left = SPARE_STEPS + STEPS_PER_TRIPLE * len(graph)
        self._labels = {node: label for label, node in graph.labelled.items() if not _is_random(label)}
        self._anonymous: dict[int, ex.AnonymousIndividual] = {}
        self._fresh_labels: Iterator[str] = (
            label for number in count(1) if (label := f"genid{number}") not in graph.labelled
        )

    def entity(self, kind: Callable[[str], T], term: Term) -> T:
        if type(term) is not str:
            raise Unmappable
        return self._entities[kind](term)  # type: ignore[index]

    def individual(self, term: Term) -> ex.Individual:
        return self.anonymous(term) if isinstance(term, int) else self.entity(ex.NamedIndividual, term)

    def anonymous(self, node: int) -> ex.AnonymousIndividual:
        if node not in self._anonymous:
            label = self._labels.get(node) or next(self._fresh_labels)
            self._anonymous[node] = ex.AnonymousIndividual(label)
        return self._anonymous[node]

    def literal(self, term: Term) -> ex.Literal:
        if not isinstance(term, ex.Literal):
            raise Unmappable
        return term

    def object_property(self, term: Term) -> ex.ObjectPropertyExpression:
        if not isinstance(term, int):
            return self.entity(ex.ObjectProperty, term)
        self.spend(term)
        for predicate, value in self.graph.about(term):
            if predicate == owl.inverseOf and isinstance(value, str):
                self._just_read.append((term, predicate, value))
                return ex.ObjectInverseOf(self.entity(ex.ObjectProperty, value))
        raise Unmappable

    def data_property(self, term: Term) -> ex.DataProperty:
        return self.entity(ex.DataProperty, term)

    def class_expression(self, term: Term) -> ex.ClassExpression:
        if type(term) is int:
            return self.nested(term, self.class_defined_by)
        return self.entity(ex.Class, term)

    def data_range(self, term: Term) -> ex.DataRange:
        if type(term) is int:
            return self.nested(term, self.range_defined_by)
        return self.entity(ex.Datatype, term)

    def nested(self, node: Term, build: Callable[[Term], T]) -> T:
        """Builds a node that stands inside another."""
        if node in self._open:
            raise Unmappable
        if len(self._open) >= ex.MAX_NESTING:
            raise InputError("nesting_limit", f"Expressions are nested more than {ex.MAX_NESTING} deep.")
        self._open.add(node)
        try:
            return build(node)
        finally:
            self._open.remove(node)

    def class_defined_by(self, node: Term, stated: Fields | None = None) -> ex.ClassExpression:
        """`stated` picks the constructor and its value, on a node that may have several."""
        fields = self.fields(node) | stated if stated else self.fields(node)
        constructor = _constructor(stated or fields)
        value = self.take(node, fields, constructor)
        match constructor:
            # OWL 1 allowed lists of one operand or none.
            case owl.intersectionOf:
                return ex.junction(ex.ObjectIntersectionOf, self.each(value, self.class_expression), ex.THING)
            case owl.unionOf:
                return ex.junction(ex.ObjectUnionOf, self.each(value, self.class_expression), ex.NOTHING)
            case owl.complementOf:
                return ex.ObjectComplementOf(self.class_expression(value))
            case owl.oneOf:
                individuals = self.each(value, self.individual)
                return ex.ObjectOneOf(individuals) if individuals else ex.NOTHING
        if owl.onProperties in fields:
            properties = self.members(self.take(node, fields, owl.onProperties))
            if len(properties) != 1:
                raise Unmappable
            return self._restriction(node, fields, constructor, value, properties[0], on_data=True)
        on = self.take(node, fields, owl.onProperty)
        on_data = self._is_on_data(on, fields, constructor, value)
        return self._restriction(node, fields, constructor, value, on, on_data)

    def range_defined_by(self, node: Term, stated: Fields | None = None) -> ex.DataRange:
        fields = self.fields(node) | stated if stated else self.fields(node)
        constructor = _constructor(stated or fields)
        value = self.take(node, fields, constructor)
        empty = ex.DataComplementOf(ex.TOP_DATATYPE)
        match constructor:
            case owl.intersectionOf:
                return ex.junction(ex.DataIntersectionOf, self.each(value, self.data_range), ex.TOP_DATATYPE)
            case owl.unionOf:
                return ex.junction(ex.DataUnionOf, self.each(value, self.data_range), empty)
            case owl.datatypeComplementOf | owl.complementOf:
                return ex.DataComplementOf(self.data_range(value))
            case owl.oneOf:
                literals = self.each(value, self.literal)
                return ex.DataOneOf(literals) if literals else empty
            case owl.onDatatype:
                restrictions = self.members(self.take(node, fields, owl.withRestrictions))
                facets = tuple(facet for restriction in restrictions for facet in self._facets(restriction))
                datatype = self.entity(ex.Datatype, value)
                return ex.DatatypeRestriction(datatype, facets) if facets else datatype
        raise Unmappable

    def fields(self, node: Term) -> Fields:
        """The node's values by predicate."""
        self.spend(node)
        return dict(self.graph.about(node))

    def take(self, node: Term, fields: Fields, predicate: str) -> Term:
        if predicate not in fields:
            raise Unmappable
        self._just_read.append((node, predicate, fields[predicate]))
        return fields[predicate]

    def members(self, cell: Term) -> list[Term]:
        cells: dict[Term, Term] = {}
        while cell != rdf.nil:
            if cell in cells:
                raise Unmappable
            fields = self.fields(cell)
            cells[cell] = self.take(cell, fields, rdf.first)
            cell = self.take(cell, fields, rdf.rest)
        return list(cells.values())

    def each(self, head: Term, build: Callable[[Term], T]) -> tuple[T, ...]:
        return tuple(map(build, self.members(head)))

    def spend(self, node: Term) -> None:
        """Counts a reading of the node. OWL has no sharing, so each use of a shared node is a copy."""
        self._steps_left -= len(self.graph.statements.get(node, ())) >> 1  # type: ignore[arg-type]
        if self._steps_left < 0:
            detail = f"Shared blank nodes make the file over {STEPS_PER_TRIPLE} times its size in OWL."
            raise InputError("expansion_limit", detail)

    def _is_on_data(self, on: Term, fields: Fields, constructor: str, value: Term) -> bool:
        """The restriction's own form decides first, since a declaration may be punned or wrong."""
        if constructor == owl.hasValue:
            return isinstance(value, ex.Literal)
        if constructor == owl.hasSelf or owl.onClass in fields:
            return False
        if constructor in v.QUANTIFIERS:
            if value in self.kinds.declared[ex.Class] and value not in self.kinds.declared[ex.Datatype]:
                return False
            if self.kinds.is_data_range(value):
                return True
        return owl.onDataRange in fields or self.kinds.of_property(on)[0] is ex.DataProperty

    def _restriction(
        self, node: Term, fields: Fields, constructor: str, value: Term, on: Term, on_data: bool
    ) -> ex.ClassExpression:
        property: Any = self.data_property(on) if on_data else self.object_property(on)
        filler = self.data_range if on_data else self.class_expression
        if constructor in v.QUANTIFIERS:
            return v.QUANTIFIERS[constructor][on_data](property, filler(value))
        if constructor == owl.hasValue:
            if on_data:
                return ex.DataHasValue(property, self.literal(value))
            return ex.ObjectHasValue(property, self.individual(value))
        if constructor == owl.hasSelf and not on_data:
            if self.literal(value).text.strip().lower() not in ("true", "1"):
                raise Unmappable
            return ex.ObjectHasSelf(property)
        qualifier = owl.onDataRange if on_data else owl.onClass
        is_qualified = qualifier in fields or constructor in v.QUALIFIED_CARDINALITIES
        fillers = [filler(self.take(node, fields, qualifier))] if is_qualified else []
        return _bound(constructor)[on_data](self._cardinality(value), property, *fillers)

    def _cardinality(self, term: Term) -> int:
        try:
            return cardinality(self.literal(term).text.strip().removeprefix("+"))
        except Malformed:
            raise Unmappable from None

    def _facets(self, node: Term) -> list[ex.Facet]:
        fields = self.fields(node)
        fields.pop(rdf.type, None)
        if not fields:
            raise Unmappable
        return [ex.Facet(facet, self.literal(self.take(node, fields, facet))) for facet in fields]


def _is_random(label: str) -> bool:
    return len(label) >= _RANDOM_LABEL_LENGTH and not label.strip("0123456789abcdef")


def _constructor(fields: Fields) -> str:
    for predicate in fields:
        if predicate in v.CONSTRUCTORS:
            return predicate
    raise Unmappable


def _bound(constructor: str) -> tuple[Any, Any]:
    types = v.CARDINALITIES.get(constructor) or v.QUALIFIED_CARDINALITIES.get(constructor)
    if types is None:
        raise Unmappable
    return types
