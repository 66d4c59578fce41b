"""MIREOT (Courtot et al. 2011): terms with their told ancestors or descendants, and no other logic."""

from collections.abc import Callable, Container, Iterator

import numpy as np

from ontocarve.extraction.axiom_flags import IMPORTED
from ontocarve.extraction.scope import Scope
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array, distinct
from ontocarve.owl.closure import closure, reachable, successors
from ontocarve.owl.hierarchy import Hierarchy, stated_parent, subsumption, told_parents
from ontocarve.owl.shapes import Shapes
from ontocarve.owl.stored import StoredOntology

Edge = tuple[ex.Entity, ex.Entity]
Pattern = Callable[[ax.Axiom], Iterator[Edge]]

_CHILD, _PARENT = 0, 1
_COST_OF_A_LEVEL = 30
"""In decoded axioms."""
_ROOTS: dict[type, ex.Entity] = {
    ex.Class: ex.THING,
    ex.ObjectProperty: ex.TOP_OBJECT_PROPERTY,
    ex.DataProperty: ex.TOP_DATA_PROPERTY,
}


def ancestors(scope: Scope, lower: Array, upper: Array, intermediates: bool) -> list[ax.Axiom]:
    """The paths from the lower terms to an upper term or, where they miss those, to the top."""
    bounds = scope.entities(upper)
    parents = successors(_walk(scope, lower, _CHILD, upper, told_parents))
    terms = sorted(scope.entities(lower) - bounds, key=repr)
    if not intermediates:
        return [subsumption(t, a) for t in terms for a in reachable(t, parents) if a in bounds]
    edges = [(child, parent) for child, above in parents.items() for parent in above]
    roots = {*terms, *(parent for _, parent in edges)} - parents.keys() - bounds - set(_ROOTS.values())
    edges += [(root, _ROOTS[type(root)]) for root in sorted(roots, key=repr) if type(root) in _ROOTS]
    return [subsumption(*edge) for edge in edges]


def descendants(scope: Scope, branches: Array, intermediates: bool) -> list[ax.Axiom]:
    """Everything under the terms or, without intermediates, only the leaves."""
    edges = _walk(scope, branches, _PARENT, NO_IDS, stated_parent)
    # ROBOT follows only plain subclass axioms, and so misses a class whose parent is in its definition.
    told = _walk(scope, branches, _PARENT, NO_IDS, told_parents)
    placed = {child for child, _ in edges}
    edges += [(child, parent) for child, parent in told if child not in placed]
    if intermediates:
        return [subsumption(*edge) for edge in edges]
    children = successors((parent, child) for child, parent in edges)
    terms = sorted(scope.entities(branches), key=repr)
    return [subsumption(d, term) for term in terms for d in reachable(term, children) if d not in children]


def children_of_roots(stored: StoredOntology, iris: Container[str]) -> Array:
    """The terms with no told parent, of each kind whose root, such as owl:Thing, is among the IRIs."""
    terms = distinct(NO_IDS, *(stored.ids_of(kind) for kind, root in _ROOTS.items() if root.iri in iris))
    return np.setdiff1d(terms, Hierarchy.of(stored).edges[0]).astype(np.int32) if len(terms) else NO_IDS


def _walk(scope: Scope, start: Array, side: int, bounds: Array, pattern: Pattern) -> list[Edge]:
    """The (child, parent) edges on the paths that leave the terms from that side, up to the bounds."""
    stored = scope.stored
    unlisted = np.concatenate((_annotation_property_edges(scope, start), _concept_edges(stored, start)))
    found: set[tuple[int, int]] = set()

    def step(level: list[int]) -> list[int]:
        frontier = np.setdiff1d(level, bounds)
        stated = Shapes.of(stored, scope.mentioning(frontier)).matches(pattern)[:, 1:]
        edges = np.concatenate((stated[~stored.built_in[stated[:, 1 - side]]], unlisted))
        edges = edges[np.isin(edges[:, side], frontier) & (edges[:, _CHILD] != edges[:, _PARENT])]
        scope.spend(len(edges) + _COST_OF_A_LEVEL)
        found.update(map(tuple, edges.tolist()))
        return list(map(int, edges[:, 1 - side]))

    closure(start.tolist(), step)
    return [(stored.entity(child), stored.entity(parent)) for child, parent in sorted(found)]


def _concept_edges(stored: StoredOntology, terms: Array) -> Array:
    if not stored.is_kind(terms, ex.NamedIndividual).any():
        return np.empty((0, 2), np.int32)
    edges = np.column_stack(Hierarchy.of(stored).edges)
    return edges[stored.is_kind(edges[:, _CHILD], ex.NamedIndividual)]


def _annotation_property_edges(scope: Scope, terms: Array) -> Array:
    """Their hierarchy is small, and is not among the logical axioms."""
    stored, edges = scope.stored, list[Edge]()
    if stored.is_kind(terms, ex.AnnotationProperty).any():
        for axiom, origin in stored.other_axioms(stored.ids_of(ex.AnnotationProperty)):
            if origin < stored.root_count or not scope.without & IMPORTED:
                edges += told_parents(axiom)
    return stored.find_all(entity for edge in edges for entity in edge).reshape(-1, 2)
