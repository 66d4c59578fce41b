"""The source's axioms that a subontology states again: the focus terms' own, and those on its properties."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.code import NODE_CODES
from ontocarve.owl.shapes import Shapes
from ontocarve.owl.stored import KIND_CODES, StoredOntology

MOST_DISJOINT = 5
"""A class that is said to be disjoint from more, as siblings often are, does not bring them along."""

_PROPERTY_KINDS = [KIND_CODES[ex.ObjectProperty], KIND_CODES[ex.DataProperty]]
_ABOUT_PROPERTIES = [
    code
    for each, code in NODE_CODES.items()
    if "Propert" in each.__name__ and "Assertion" not in each.__name__
]


def own_axioms(stored: StoredOntology, focus: Array) -> Array:
    found = _about(stored, focus, _subjects)
    apart = _about(stored, focus, disjoint_names)
    others = stored.signatures.take(apart[:, 0])
    outsiders = np.bincount(others.rows()[~np.isin(others.values, focus)], minlength=len(apart))
    _, owners = np.unique(apart[:, 1], return_inverse=True)
    few = np.bincount(owners, outsiders)[owners] <= MOST_DISJOINT
    return distinct(found[:, 0], apart[few, 0])


def property_axioms(stored: StoredOntology, entity_ids: Array) -> Array:
    """The axioms about the properties among the entities. A domain or range may name further classes."""
    properties = entity_ids[np.isin(stored.kinds[entity_ids], _PROPERTY_KINDS)]
    ids = stored.axioms_with(properties)
    ids = ids[np.isin(stored.logic.values[stored.logic.offsets[ids + 1] - 1], _ABOUT_PROPERTIES)]
    signatures = stored.signatures.take(ids)
    names = signatures.values
    foreign = np.isin(stored.kinds[names], _PROPERTY_KINDS) & ~np.isin(names, properties)
    return np.delete(ids, signatures.rows()[foreign])


def disjoint_sets(stored: StoredOntology, classes: Array) -> Array:
    """Rows of a disjointness axiom and one of its classes that is among `classes`."""
    return _about(stored, classes, disjoint_names)


def disjoint_names(axiom: ax.Axiom) -> Iterable[ex.Entity]:
    operands = axiom.operands if isinstance(axiom, ax.DisjointClasses | ax.DisjointUnion) else ()
    return [each for each in operands if isinstance(each, ex.Class)]


def _about(stored: StoredOntology, ids: Array, names: Callable[[ax.Axiom], Iterable[ex.Entity]]) -> Array:
    """Rows of an axiom and an entity among `ids` that `names` finds in it."""
    axiom_ids = stored.axioms_with(ids)
    found = Shapes.of(stored, axiom_ids).matches(lambda axiom: ([name] for name in names(axiom)), 1)
    found = found[np.isin(found[:, 1], ids)]
    return np.column_stack((axiom_ids[found[:, 0]], found[:, 1]))


def _subjects(axiom: ax.Axiom) -> Iterator[ex.Entity]:
    """The terms under which an editor shows the axiom."""
    sides: tuple[ex.Node, ...] = ()
    match axiom:
        case ax.SubClassOf(ex.Class() as a) | ax.DisjointUnion(a) | ax.HasKey(ex.Class() as a):
            sides = (a,)
        # C ⊑ A says what is enough for an A, as in SNOMED CT.
        case ax.SubClassOf(_, ex.Class() as a):
            sides = (a,)
        # A ⊓ C ⊑ D says what holds of some As, as in OBO's `gci_relation`.
        case (
            ax.SubClassOf(ex.ObjectIntersectionOf(sides))
            | ax.EquivalentClasses(sides)
            | ax.SameIndividual(sides)
        ):
            pass
        case ax.ClassAssertion(_, b) | ax.ObjectPropertyAssertion(_, b) | ax.DataPropertyAssertion(_, b):
            sides = (b,)
        case ax.NegativeObjectPropertyAssertion(_, b) | ax.NegativeDataPropertyAssertion(_, b):
            sides = (b,)
    return (side for side in sides if isinstance(side, ex.Entity))
