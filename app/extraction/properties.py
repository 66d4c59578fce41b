"""Which properties join a signature besides those that were asked for."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ontocarve.extraction.options import Properties
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.axioms import LogicalAxiom
from ontocarve.owl.shapes import Shapes
from ontocarve.owl.signature import parts
from ontocarve.owl.stored import StoredOntology

_QUALIFIED = (ex.ObjectSomeValuesFrom, ex.ObjectAllValuesFrom, ex.ObjectCardinality)


def with_properties(stored: StoredOntology, entity_ids: ArrayLike, properties: Properties) -> Array:
    """The sorted ids of the entities and of the properties that join them."""
    ids = distinct(np.asarray(entity_ids, np.int32))
    match properties:
        case "all":
            return distinct(ids, stored.ids_of(ex.ObjectProperty), stored.ids_of(ex.DataProperty))
        case "connecting":
            return distinct(ids, _connecting(stored, ids))
        case "none":
            return ids


def _connecting(stored: StoredOntology, ids: Array) -> Array:
    """The properties that lead to one of the classes in an axiom that mentions another of them too."""
    classes = ids[stored.is_kind(ids, ex.Class) & ~stored.built_in[ids]]
    mentions = np.sort(stored.mentions.take(classes).values)
    shared = distinct(mentions[1:][mentions[1:] == mentions[:-1]])
    _, properties, fillers = Shapes.of(stored, shared).matches(_restricted).T
    return properties[np.isin(fillers, classes) & ~stored.built_in[properties]]


def _restricted(axiom: LogicalAxiom) -> Iterator[tuple[ex.Entity, ex.Entity]]:
    for part in parts(axiom):
        if isinstance(part, _QUALIFIED):
            property = ex.named_property(part.property)
            yield from ((property, inner) for inner in parts(part.filler) if isinstance(inner, ex.Class))
