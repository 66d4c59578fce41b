"""A fragment's told hierarchy, for browsing from the top."""

import numpy as np

from ontocarve.extraction.hierarchy import told_edges
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.expressions import Entity
from ontocarve.owl.stored import StoredOntology


class Tree:
    def __init__(self, fragment: StoredOntology) -> None:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        children, parents = told_edges(fragment)
        count = fragment.entity_count
        self._fragment = fragment
        self.children = Ragged.grouped(parents, children, count)
        # Names that are each other's parents, with none above them, are all roots.
        graph = csr_array((np.ones(len(children)), (children, parents)), (count, count))
        _, cycles = connected_components(graph, connection="strong")
        self._has_parent = np.isin(cycles, cycles[children][cycles[children] != cycles[parents]])

    def roots(self, kind: type[Entity]) -> Array:
        ids = self._fragment.ids_of(kind)
        return ids[~self._has_parent[ids]]
