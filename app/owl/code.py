"""Nodes as postfix runs of 32-bit integers. The low bits of each say how to read the rest."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import count
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import astuple

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.arrays import Array, Ragged, distinct

SORT_BITS = 3
SORT_MASK = (1 << SORT_BITS) - 1
ENTITY, TEXT, NUMBER, TUPLE, NODE = range(5)

# A type's place is its code on disk: append only.
NODE_TYPES: tuple[type[ex.Node], ...] = (
    *(ex.AnonymousIndividual, ex.Literal, ex.ObjectInverseOf, ex.Facet),
    *(ex.DataIntersectionOf, ex.DataUnionOf, ex.DataComplementOf, ex.DataOneOf, ex.DatatypeRestriction),
    *(ex.ObjectIntersectionOf, ex.ObjectUnionOf, ex.ObjectComplementOf, ex.ObjectOneOf),
    *(ex.ObjectSomeValuesFrom, ex.ObjectAllValuesFrom, ex.ObjectHasValue, ex.ObjectHasSelf),
    *(ex.ObjectMinCardinality, ex.ObjectMaxCardinality, ex.ObjectExactCardinality),
    *(ex.DataSomeValuesFrom, ex.DataAllValuesFrom, ex.DataHasValue),
    *(ex.DataMinCardinality, ex.DataMaxCardinality, ex.DataExactCardinality),
    *(rules.Variable, rules.ClassAtom, rules.DataRangeAtom, rules.ObjectPropertyAtom, rules.DataPropertyAtom),
    *(rules.BuiltInAtom, rules.SameIndividualAtom, rules.DifferentIndividualsAtom),
    *(ax.Annotation, ax.Declaration, ax.SubClassOf, ax.EquivalentClasses, ax.DisjointClasses),
    *(ax.DisjointUnion, ax.ObjectPropertyChain, ax.SubObjectPropertyOf, ax.EquivalentObjectProperties),
    *(ax.DisjointObjectProperties, ax.InverseObjectProperties, ax.ObjectPropertyDomain),
    *(ax.ObjectPropertyRange, ax.FunctionalObjectProperty, ax.InverseFunctionalObjectProperty),
    *(ax.ReflexiveObjectProperty, ax.IrreflexiveObjectProperty, ax.SymmetricObjectProperty),
    *(ax.AsymmetricObjectProperty, ax.TransitiveObjectProperty, ax.SubDataPropertyOf),
    *(ax.EquivalentDataProperties, ax.DisjointDataProperties, ax.DataPropertyDomain, ax.DataPropertyRange),
    *(ax.FunctionalDataProperty, ax.DatatypeDefinition, ax.HasKey, ax.SameIndividual),
    *(ax.DifferentIndividuals, ax.ClassAssertion, ax.ObjectPropertyAssertion),
    *(ax.NegativeObjectPropertyAssertion, ax.DataPropertyAssertion, ax.NegativeDataPropertyAssertion),
    *(ax.DLSafeRule, ax.AnnotationAssertion, ax.SubAnnotationPropertyOf, ax.AnnotationPropertyDomain),
    ax.AnnotationPropertyRange,
)
NODE_CODES = {node_type: place << SORT_BITS | NODE for place, node_type in enumerate(NODE_TYPES)}

_SHAPES: list[tuple[Any, int, bool]] = [
    (node_type, len(node_type.__struct_fields__), issubclass(node_type, ax.Annotated))
    for node_type in NODE_TYPES
]

Key = TypeVar("Key")


def numbering(first: Iterable[Key] = ()) -> defaultdict[Key, int]:
    """A table that gives each new key the next number."""
    table: defaultdict[Any, int] = defaultdict(count().__next__)
    # A dict that has held any key but a string keeps its hashes, and then fills a quarter faster.
    table[None] = 0
    del table[None]
    for key in first:
        table[key]
    return table


def numbered_rows(code: Ragged) -> Array:
    """A number for each row, the same for equal rows."""
    numbers: defaultdict[bytes, int] = numbering()
    ends = (code.offsets * code.values.itemsize).data
    rows = map(code.values.tobytes().__getitem__, map(slice, ends, ends[1:]))
    return np.fromiter(map(numbers.__getitem__, rows), np.int64, len(code))


def numbers_in(code: Ragged, sort: int) -> Array:
    return code.values[code.values & SORT_MASK == sort] >> SORT_BITS


class Encoder:
    """Numbers entities and texts in the order in which it meets them."""

    def __init__(self) -> None:
        self.entities: defaultdict[ex.Entity, int] = numbering()
        self.texts: defaultdict[str, int] = numbering()

    def encode(self, value: object) -> list[int]:
        code: list[int] = []
        self._append((value,), code)
        return code

    def _append(self, values: tuple[Any, ...], code: list[int]) -> None:
        for value in values:
            value_type = type(value)
            if value_type is tuple:
                if value:
                    self._append(value, code)
                code.append(len(value) << SORT_BITS | TUPLE)
            elif value_type in NODE_CODES:
                self._append(astuple(value), code)
                code.append(NODE_CODES[value_type])
            elif value_type is str:
                code.append(self.texts[value] << SORT_BITS | TEXT)
            elif value_type is int:
                # As text, because a cardinality has no upper bound.
                code.append(self.texts[str(value)] << SORT_BITS | NUMBER)
            else:
                code.append(self.entities[value] << SORT_BITS | ENTITY)


def decode(code: list[int], entity: Callable[[int], ex.Entity], text: Callable[[int], str]) -> list[Any]:
    """The values of one or more runs, in order."""
    stack: list[Any] = []
    for token in code:
        sort, number = token & SORT_MASK, token >> SORT_BITS
        if sort == ENTITY:
            stack.append(entity(number))
        elif sort == NODE:
            node_type, arity, annotated = _SHAPES[number]
            if annotated:
                stack[-arity:] = (node_type(*stack[-arity:-1], annotations=stack[-1]),)
            else:
                stack[-arity:] = (node_type(*stack[-arity:]),)
        elif sort == TUPLE:
            start = len(stack) - number
            stack[start:] = (tuple(stack[start:]),)
        else:
            stack.append(text(number) if sort == TEXT else int(text(number)))
    return stack


def renumber(code: Ragged, entities: Array, texts: Array) -> Ragged:
    """Replaces, in place, the number of each entity and text by its entry in these tables."""
    for sort, numbers in ((ENTITY, entities), (TEXT, texts), (NUMBER, texts)):
        at = np.flatnonzero(code.values & SORT_MASK == sort)
        code.values[at] = numbers[code.values[at] >> SORT_BITS] << SORT_BITS | sort
    return code


def rows_with(code: Ragged, is_wanted: Array, sort: int = ENTITY) -> Array:
    """For each row, whether it has an entity or, with the sort `TEXT`, a text that the mask marks."""
    at = np.flatnonzero(code.values & SORT_MASK == sort)
    found = np.zeros(len(code), np.bool_)
    found[code.rows()[at[is_wanted[code.values[at] >> SORT_BITS]]]] = True
    return found


def entities_in(*codes: Ragged) -> Array:
    return distinct(*(numbers_in(code, ENTITY) for code in codes))


def texts_in(*codes: Ragged) -> Array:
    """Cardinalities are among them."""
    return distinct(*(numbers_in(code, sort) for code in codes for sort in (TEXT, NUMBER)))


def numbered(table: defaultdict[Key, int], keys: Collection[Key]) -> Array:
    """The number of each key in a `numbering`."""
    return np.fromiter(map(table.__getitem__, keys), np.int32, len(keys))
