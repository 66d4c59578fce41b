"""Axioms grouped by shape: their structure apart from the names in them.

A large ontology has few shapes, so whatever depends only on the shape is worked out once for each.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.axioms import LogicalAxiom
from ontocarve.owl.code import ENTITY, SORT_BITS, SORT_MASK, TEXT, decode, numbered_rows
from ontocarve.owl.expressions import Entity
from ontocarve.owl.stored import StoredOntology


class Shape(NamedTuple):
    axiom: LogicalAxiom
    """With a new name at every place, but for built-in entities."""
    places: dict[Entity, int]
    """Where each name stands in the axiom's code."""


class Shapes:
    def __init__(
        self, logic: Ragged, built_in: Array, entity: Callable[[int], Entity], text: Callable[[int], str]
    ) -> None:
        self._logic = logic
        skeletons = logic.values.copy()
        sorts = skeletons & SORT_MASK
        named = np.flatnonzero(sorts == ENTITY)
        named = named[~built_in[skeletons[named] >> SORT_BITS]]
        skeletons[named] = -1
        skeletons[sorts == TEXT] = TEXT

        self.of_axiom = numbered_rows(Ragged(logic.offsets, skeletons))
        _, examples = np.unique(self.of_axiom, return_index=True)
        self.distinct = [_shape(logic[example].tolist(), entity, text) for example in examples]

    @classmethod
    def of(cls, stored: StoredOntology, axiom_ids: Array | None = None) -> Shapes:
        logic = stored.logic if axiom_ids is None else stored.logic.take(axiom_ids)
        return cls(logic, stored.built_in, stored.entity, stored.texts.__getitem__)

    def matches(
        self, pattern: Callable[[LogicalAxiom], Iterable[Sequence[Entity | int]]], width: int = 2
    ) -> Array:
        """Rows of an axiom's place and `width` entity ids, for each tuple that the pattern finds in it.

        A negative number in a tuple stands for itself.
        """
        found = [
            [n if isinstance(n, int) else shape.places[n] for names in pattern(shape.axiom) for n in names]
            for shape in self.distinct
        ]
        places = Ragged.of(found).take(self.of_axiom)
        owners, at = places.rows(), places.values
        ids = np.where(at < 0, at, self.entities_at(owners, at.clip(0)))
        return np.column_stack((owners[::width], ids.reshape(-1, width)))

    def entities(self, axiom_ids: Array) -> Ragged:
        """The entities of each of the axioms, as often as it names them."""
        code = self._logic.take(axiom_ids)
        named = code.values & SORT_MASK == ENTITY
        return Ragged.grouped(code.rows()[named], code.values[named] >> SORT_BITS, len(code))

    def entities_at(self, axiom_ids: Array, places: Array) -> Array:
        return self._logic.values[self._logic.offsets[axiom_ids] + places] >> SORT_BITS


def _shape(code: list[int], entity: Callable[[int], Entity], text: Callable[[int], str]) -> Shape:
    names: dict[int, Entity] = {}
    for place, token in enumerate(code):
        if token & SORT_MASK == ENTITY:
            found = entity(token >> SORT_BITS)
            names[place] = found if found.built_in else type(found)(str(place))
            code[place] = place << SORT_BITS | ENTITY
    (axiom,) = decode(code, names.__getitem__, text)
    return Shape(axiom, {name: place for place, name in names.items()})


def asserted_types(stored: StoredOntology, about: Array) -> Array:
    """Rows of (a, A) for each assertion A(a) that mentions one of the entities."""

    def pattern(axiom: ax.Axiom) -> Iterable[tuple[Entity, ...]]:
        match axiom:
            case ax.ClassAssertion(Entity() as named, Entity() as individual):
                yield individual, named

    return Shapes.of(stored, stored.axioms_with(about)).matches(pattern)[:, 1:]


def asserted_links(stored: StoredOntology, about: Array) -> Array:
    """Rows of (a, r, b) for each assertion r(a, b) that mentions one of the entities."""

    def pattern(axiom: ax.Axiom) -> Iterable[tuple[Entity, ...]]:
        match axiom:
            case ax.ObjectPropertyAssertion(Entity() as property, Entity() as a, Entity() as b):
                yield a, property, b

    return Shapes.of(stored, stored.axioms_with(about)).matches(pattern, 3)[:, 1:]
