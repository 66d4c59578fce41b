"""A fragment's told hierarchy, for browsing from the top."""

from ontocarve.owl.arrays import Array
from ontocarve.owl.expressions import Entity
from ontocarve.owl.hierarchy import Hierarchy
from ontocarve.owl.stored import StoredOntology


class Tree:
    def __init__(self, fragment: StoredOntology) -> None:
        self._fragment = fragment
        self.children = Hierarchy.of(fragment).children

    def roots(self, kind: type[Entity]) -> Array:
        ids = self._fragment.ids_of(kind)
        return ids[Hierarchy.of(self._fragment).is_root[ids]]
