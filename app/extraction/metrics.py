"""The four measures of a fragment that the term-selection paper reports."""

from typing import NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array
from ontocarve.owl.expressions import Class
from ontocarve.owl.hierarchy import Hierarchy
from ontocarve.owl.signature import COUNTED_TYPES
from ontocarve.owl.stored import StoredOntology

MOST_EXACT = 1_000
"""Up to this size every entity is a starting point. Above, a sample is, which costs about as much."""
_FEWEST_SAMPLED = 32
_LENGTHS_AT_ONCE = 1_000_000


class Paths(NamedTuple):
    intra_distance: float
    cohesion: float
    sampled_from: int | None
    """How many entities the paths were measured from, if not from all."""


def size(fragment: StoredOntology) -> int:
    """Classes, properties and individuals."""
    return len(_counted(fragment))


def inherent_richness(fragment: StoredOntology) -> float:
    """The mean number of direct subclasses of a class."""
    children, _ = Hierarchy.of(fragment).edges
    subclasses = np.count_nonzero(fragment.is_kind(children, Class))
    return int(subclasses) / max(len(fragment.ids_of(Class)), 1)


def paths(fragment: StoredOntology) -> Paths:
    """Intra-distance sums connected pairs' path lengths. Cohesion is the mean 1 / length of all pairs."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    entities = _counted(fragment)
    count = len(entities)
    if count < 2:
        return Paths(0.0, 0.0, None)
    # Axioms are vertices too, so that one with n entities has n edges and not n². A link is two steps.
    mentions = fragment.mentions.take(entities)
    ends = (mentions.rows(), (count + mentions.values).astype(np.int32))
    order = count + fragment.axiom_count
    graph = csr_array((np.ones(2 * len(ends[0])), (np.hstack(ends), np.hstack(ends[::-1]))), (order, order))
    starts = np.random.default_rng(0).permutation(count)[: max(MOST_EXACT**2 // count, _FEWEST_SAMPLED)]
    total = closeness = 0.0
    batch = max(_LENGTHS_AT_ONCE // order, 1)
    for first in range(0, len(starts), batch):
        lengths = dijkstra(graph, indices=starts[first : first + batch])[:, :count] / 2
        lengths = lengths[np.isfinite(lengths) & (lengths > 0)]
        total += float(lengths.sum())
        closeness += float((1 / lengths).sum())
    return Paths(
        total * count / len(starts) / 2,
        closeness / len(starts) / (count - 1),
        None if len(starts) == count else len(starts),
    )


def _counted(fragment: StoredOntology) -> Array:
    return np.concatenate([fragment.ids_of(kind) for kind in COUNTED_TYPES.values()])
