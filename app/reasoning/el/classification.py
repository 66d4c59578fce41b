"""What an ontology entails of its names, read from a stored graph.

Everything here is entailed. Nothing is missing either, unless the ontology has axioms `outside` EL.
Arguments and results are entity ids. Unsatisfiable classes stand apart, in `unsatisfiable` alone.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from functools import cached_property, reduce
from pathlib import Path
from typing import TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike

from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array, Ragged, distinct, map_arrays, save_arrays
from ontocarve.owl.closure import closure_of_ids
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.values import identity_of, value_of
from ontocarve.reasoning.el.graph import Direction, Ends
from ontocarve.reasoning.el.roles import Inclusion, RoleBox

FORMAT_VERSION = 1


class Header(TypedDict):
    format: int
    consistent: bool
    has_negation: bool
    hierarchy_complete: bool
    role_inclusions: list[Inclusion]


class Classification:
    def __init__(self, stored: StoredOntology, arrays: Mapping[str, Array], header: Header) -> None:
        self.stored = stored
        self.axiom_ids = arrays.get("axiom_ids")
        """The ids of the axioms that were classified, or None if all were."""
        self.consistent = header["consistent"]
        """If it is not, everything is entailed and the other fields mean nothing."""
        self.hierarchy_complete = header["hierarchy_complete"]
        """No subsumption between named classes is missing, as the ontology is in EL or HermiT found them."""
        self.has_negation = header["has_negation"]
        """Whether any axiom could make a class empty."""
        self.outside = arrays["outside"]
        """The sorted ids of the axioms outside EL, which were used in part or not at all."""
        self.unsatisfiable = np.flatnonzero(arrays["empty"])
        self.up, self.down = Direction.stored(True, arrays), Direction.stored(False, arrays)
        self.top = stored.entity_count
        """The vertex of owl:Thing. Those before it are the entities."""
        self.leaders = arrays["leaders"]
        """By entity id, the vertex that represents its set of equivalent classes."""
        self._role_nodes = arrays["role_nodes"]
        self._literals = arrays["literals"]
        self._arrays, self._header = arrays, header

    @classmethod
    def open(cls, path: Path, stored: StoredOntology) -> Classification:
        arrays, header = map_arrays(path)
        return cls(stored, arrays, cast(Header, header))

    def save(self, path: Path) -> None:
        save_arrays(path, self._arrays, self._header)

    @property
    def complete(self) -> bool:
        return not len(self.outside)

    @cached_property
    def is_class(self) -> Array:
        """By vertex, whether it is a named class, other than owl:Thing and the unsatisfiable ones."""
        return self.mask(self.stored.ids_of(ex.Class)) & ~self.mask(self.unsatisfiable)

    @cached_property
    def is_individual(self) -> Array:
        return self.mask(self.stored.ids_of(ex.NamedIndividual))

    @cached_property
    def role_box(self) -> RoleBox:
        return RoleBox(
            len(self._role_nodes), ((tuple(chain), s) for chain, s in self._header["role_inclusions"])
        )

    def mask(self, vertices: ArrayLike) -> Array:
        mask = np.zeros(len(self.up.is_a), np.bool_)
        mask[np.asarray(vertices, np.int64)] = True
        return mask

    def classes(self, vertices: Array) -> Array:
        """The named classes among the vertices, sorted."""
        return distinct(vertices[self.is_class[vertices]])

    def individuals(self, vertices: Array) -> Array:
        return distinct(vertices[self.is_individual[vertices]])

    def equivalents(self, ids: ArrayLike) -> Array:
        """The classes, with those that are equivalent to any of them."""
        leaders = self.leaders[self._vertices(ids)]
        near = np.concatenate((leaders, self.up.is_a.take(leaders).values))
        near = near[near < self.top]
        return self.classes(near[np.isin(self.leaders[near], leaders)])

    def parents(self, entity_id: int) -> Array:
        """The direct superclasses of a class, or the direct types of an individual."""
        return self._next_to(entity_id, self.up)

    def children(self, class_id: int) -> Array:
        return self._next_to(class_id, self.down)

    def ancestors(self, ids: ArrayLike) -> Array:
        """The classes themselves with all their superclasses, or the types of individuals."""
        return self.classes(closure_of_ids(self.up.is_a, self._vertices(ids)))

    def descendants(self, ids: ArrayLike) -> Array:
        """The classes themselves with all their subclasses."""
        return self.classes(self.below(ids))

    def below(self, ids: ArrayLike) -> Array:
        """Every vertex under any of the classes. `classes` and `individuals` pick from it."""
        return closure_of_ids(self.down.is_a, self._vertices(ids))

    def lowest(self, classes: Array) -> Array:
        """The most specific classes of a set that is closed under superclasses."""
        return self._not_next_to(classes, self.up)

    def highest(self, classes: Array) -> Array:
        """The most general classes of a set that is closed under subclasses."""
        return self._not_next_to(classes, self.down)

    def hierarchy(self) -> tuple[Array, Array]:
        """(children, parents) for all classes. A set of equivalent classes is a cycle in it."""
        lower, upper = self.up.is_a.rows(), self.up.is_a.values
        named = self.is_class[lower] & self.is_class[upper]
        return lower[named], upper[named]

    def super_properties(self, property_id: int) -> Array:
        """Including the given one itself."""
        found = self._role_nodes[sorted(self.role_box.super_roles(self.role(property_id)))]
        return found[found < self.top]

    def role(self, property_id: int) -> int:
        """Its number in `role_box`."""
        return int(self._role_nodes.searchsorted(property_id))

    def properties(self, roles: Array) -> Array:
        """The entity id of each role, or one past the entities for an inverse."""
        return self._role_nodes[roles]

    def follow(
        self,
        direction: Direction,
        property_id: int | None,
        starts: Ragged,
        wanted: Array,
        ends: Ends = Ends.ALL,
    ) -> Ragged:
        """For each row of vertices, the `wanted` ones that the property leads to (`up`) or from (`down`).

        Going up from A gives each B with A ⊑ ∃r.B. With no property, it is `is a` that leads there.
        """
        from ontocarve.reasoning.el.paths import IS_A, walk

        automaton = IS_A if property_id is None else self.role_box.automaton(self.role(property_id))
        return walk(direction, automaton, self.role_box.count, starts, wanted, ends)

    def subjects(self, property_id: int, fillers: ArrayLike) -> Array:
        """Every vertex that is under ∃r.B for one of the fillers B."""
        vertices = self._vertices(fillers)
        row = Ragged(np.array([0, len(vertices)]), vertices)
        return self.follow(self.down, property_id, row, np.ones(len(self.up.is_a), np.bool_)).values

    def under(self, expression: ex.Node) -> Array:
        """Every vertex under an expression. Some may be missing unless it `is_queryable`."""
        match expression:
            case ex.THING | ex.TOP_DATATYPE:
                return self.below([self.top])
            case ex.Class() | ex.NamedIndividual():
                return self.below(self.stored.find_all([expression]))
            case ex.Literal():
                return self.below(self._literal_vertices.get(identity_of(expression), []))
            case ex.ObjectIntersectionOf(operands):
                return reduce(lambda a, b: a[self.mask(b)[a]], map(self.under, operands))
            case ex.ObjectUnionOf(members) | ex.ObjectOneOf(members):
                return distinct(NO_IDS, *map(self.under, members))
        restriction = as_existential(expression)
        if restriction and (found := self.stored.find(restriction[0])) is not None:
            return self.subjects(found, self.under(restriction[1]))
        return NO_IDS

    @cached_property
    def literals(self) -> dict[int, ex.Literal]:
        """By vertex."""
        text = self.stored.texts.__getitem__
        return {vertex: ex.Literal(*map(text, texts)) for vertex, *texts in self._literals.tolist()}

    @cached_property
    def _literal_vertices(self) -> dict[Hashable, list[int]]:
        vertices: dict[Hashable, list[int]] = {}
        for vertex, literal in self.literals.items():
            vertices.setdefault(identity_of(literal), []).append(vertex)
        return vertices

    @cached_property
    def _thing(self) -> int | None:
        return self.stored.find(ex.THING)

    def _vertices(self, ids: ArrayLike) -> Array:
        vertices = np.atleast_1d(np.asarray(ids, np.int32))
        return vertices if self._thing is None else np.where(vertices == self._thing, self.top, vertices)

    def _not_next_to(self, classes: Array, direction: Direction) -> Array:
        leaders = self.leaders[classes]
        near = direction.is_a.take(leaders)
        starts, ends = leaders[near.rows()[near.values <= self.top]], near.values[near.values <= self.top]
        passed = self.mask(ends[self.leaders[ends] != starts])
        return classes[~passed[leaders]]

    def _next_to(self, entity_id: int, direction: Direction) -> Array:
        (leader,) = self.leaders[self._vertices(entity_id)]
        near = direction.is_a[leader]
        near = near[near <= self.top]
        near = near[self.leaders[near] != leader]
        return self.equivalents(near[self.is_class[near] | (near == self.top)])


def is_queryable(expression: ex.Node) -> bool:
    """Whether `Classification.under` finds all that is under it, in an ontology within EL."""
    match expression:
        case ex.Class() | ex.NamedIndividual() | ex.TOP_DATATYPE:
            return True
        case ex.Literal():
            return value_of(expression) is not None
        case ex.ObjectIntersectionOf(members) | ex.ObjectUnionOf(members) | ex.ObjectOneOf(members):
            return all(map(is_queryable, members))
    restriction = as_existential(expression)
    return restriction is not None and not restriction[0].built_in and is_queryable(restriction[1])


def as_existential(expression: ex.Node) -> tuple[ex.Entity, ex.Node] | None:
    """The r and C of any way to write ∃r.C with a named property."""
    match expression:
        case (
            ex.ObjectSomeValuesFrom(ex.Entity() as r, filler)
            | ex.ObjectHasValue(ex.Entity() as r, filler)
            | ex.ObjectMinCardinality(1, ex.Entity() as r, filler)
            | ex.DataSomeValuesFrom(r, filler)
            | ex.DataHasValue(r, filler)
            | ex.DataMinCardinality(1, r, filler)
        ):
            return r, filler
    return None
