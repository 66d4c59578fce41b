"""The told hierarchy: what an ontology states of its terms' parents, with no reasoning."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import permutations
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, Ragged, distinct, paired, unpaired
from ontocarve.owl.closure import closure_of_ids
from ontocarve.owl.expressions import Property, inverse
from ontocarve.owl.shapes import Shapes
from ontocarve.owl.skos import broader_edges
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.vocabulary import SKOS

_KNOWN: WeakKeyDictionary[StoredOntology, Hierarchy] = WeakKeyDictionary()


def conjuncts(expression: ex.ClassExpression) -> Iterator[ex.ClassExpression]:
    """The named classes and the restrictions ∃r.B that an expression implies by its structure alone."""
    match expression:
        case ex.Class():
            yield expression
        # C ⊓ D is under C and under D.
        case ex.ObjectIntersectionOf(operands):
            for operand in operands:
                yield from conjuncts(operand)
        # ∃r.(C ⊓ D) is under ∃r.C and ∃r.D, which takes SNOMED CT's role groups apart.
        case ex.ObjectSomeValuesFrom(property, filler):
            yield from (ex.ObjectSomeValuesFrom(property, part) for part in conjuncts(filler))


def told_superclasses(axiom: ax.Axiom) -> Iterator[tuple[ex.Class, ex.ClassExpression]]:
    match axiom:
        # A ⊑ C ⊓ …
        case ax.SubClassOf(ex.Class() as child, above):
            yield from ((child, part) for part in conjuncts(above))
        # A ≡ C ⊓ …. The first name stands for the others, so that n of them give 2n pairs and not n².
        case ax.EquivalentClasses((ex.Class() as first, *others)):
            yield from ((first, part) for side in others if side != first for part in conjuncts(side))
            yield from ((side, first) for side in others if isinstance(side, ex.Class) and side != first)


def told_parents(axiom: ax.Axiom) -> Iterator[tuple[ex.Entity, ex.Entity]]:
    """The (child, parent) pairs of classes or properties in one axiom."""
    yield from ((child, above) for child, above in told_superclasses(axiom) if isinstance(above, ex.Class))
    match axiom:
        # r ⊑ s
        case (
            ax.SubObjectPropertyOf(ex.Entity() as lower, ex.Entity() as upper)
            | ax.SubDataPropertyOf(lower, upper)
            | ax.SubAnnotationPropertyOf(lower, upper)
        ):
            yield lower, upper


def subsumption(child: ex.Entity, parent: ex.Entity) -> ax.Axiom:
    """The axiom that puts one name under another of its kind."""
    if isinstance(child, ex.NamedIndividual):
        return ax.AnnotationAssertion(ex.AnnotationProperty(SKOS + "broader"), child.iri, parent.iri)
    axiom_types: dict[type, Callable[..., ax.Axiom]] = {
        ex.Class: ax.SubClassOf,
        ex.ObjectProperty: ax.SubObjectPropertyOf,
        ex.DataProperty: ax.SubDataPropertyOf,
        ex.AnnotationProperty: ax.SubAnnotationPropertyOf,
    }
    return axiom_types[type(child)](child, parent)


def stated_parent(axiom: ax.Axiom) -> Iterator[tuple[ex.Entity, ex.Entity]]:
    """The (child, parent) pair of an axiom that does nothing but put one name under another."""
    return (edge for edge in told_parents(axiom) if axiom == subsumption(*edge))


def told_links(stored: StoredOntology) -> Array:
    """Rows of (A, r, B) for each told A ⊑ ∃r.B."""

    def links(axiom: ax.Axiom) -> Iterable[tuple[ex.Entity, ...]]:
        for child, above in told_superclasses(axiom):
            match above:
                case ex.ObjectSomeValuesFrom(ex.ObjectProperty() as property, ex.Class() as filler):
                    yield child, property, filler

    return Shapes.of(stored).matches(links, 3)[:, 1:]


class Hierarchy:
    """The told parents and children of classes, properties and SKOS concepts, without built-in ones."""

    def __init__(self, stored: StoredOntology) -> None:
        edges = np.concatenate((Shapes.of(stored).matches(told_parents)[:, 1:], broader_edges(stored)))
        edges = edges[(edges[:, 0] != edges[:, 1]) & ~stored.built_in[edges].any(axis=1)]
        self.edges = unpaired(distinct(paired(*edges.T)))
        """The distinct children and their parents, sorted."""
        self.parents = Ragged.grouped(*self.edges, stored.entity_count)
        self.children = self.parents.transposed(stored.entity_count)

    @classmethod
    def of(cls, stored: StoredOntology) -> Hierarchy:
        """Built once for as long as the ontology is open."""
        return _KNOWN.get(stored) or _KNOWN.setdefault(stored, cls(stored))

    def ancestors(self, entity_ids: ArrayLike) -> Array:
        """The entities and all above them, nearest first."""
        return closure_of_ids(self.parents, entity_ids)

    def descendants(self, entity_ids: ArrayLike) -> Array:
        """The entities and all below them, nearest first."""
        return closure_of_ids(self.children, entity_ids)

    @cached_property
    def is_root(self) -> Array:
        """By entity id. Names that are each other's parents, with none above them, are all roots."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        children, parents = self.edges
        graph = csr_array((np.ones(len(children)), self.edges), (len(self.parents),) * 2)
        _, cycles = connected_components(graph, connection="strong")
        return ~np.isin(cycles, cycles[children][cycles[children] != cycles[parents]])


def property_inclusions(axiom: ax.Axiom) -> list[tuple[Property, Property]]:
    """Each r ⊑ s that an axiom states, and r⁻ ⊑ s⁻ too."""
    pairs: list[tuple[ex.ObjectPropertyExpression, ex.ObjectPropertyExpression]] = []
    match axiom:
        case ax.SubDataPropertyOf(p, q):
            return [(p, q)]
        case ax.SubObjectPropertyOf(ex.ObjectProperty() | ex.ObjectInverseOf() as r, s):
            pairs = [(r, s)]
        case ax.EquivalentObjectProperties(operands):
            pairs = list(permutations(operands, 2))
        case ax.InverseObjectProperties(operands):
            pairs = [(r, inverse(s)) for r, s in permutations(operands, 2)]
        case ax.SymmetricObjectProperty(r):
            pairs = [(r, inverse(r))]
    return [*pairs, *((inverse(r), inverse(s)) for r, s in pairs)]
