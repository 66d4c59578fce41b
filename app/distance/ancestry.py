"""Similarity of named classes by their shared ancestors in the told hierarchy. It needs no individuals."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.expressions import Class
from ontocarve.owl.hierarchy import Hierarchy
from ontocarve.owl.stored import StoredOntology

AncestryMeasure = Literal["resnik", "lin", "jaccard"]


@dataclass(frozen=True)
class Kinship:
    resnik: float
    """The information content of the most informative common ancestor."""
    lin: float
    jaccard: float
    ancestor: int | None
    """That ancestor's entity id, or None if only owl:Thing is common."""


class Ancestry:
    def __init__(self, stored: StoredOntology) -> None:
        self._told = Hierarchy.of(stored)
        classes = stored.ids_of(Class)
        # Retired classes without a place in the hierarchy would make every other look rarer.
        placed = np.isin(classes, distinct(*self._told.edges))
        self._size = int(np.count_nonzero(placed | ~stored.deprecated[classes])) or 1

    def ancestors(self, class_id: int) -> Array:
        """Itself included."""
        return self._told.ancestors(class_id)

    def information(self, class_id: int) -> float:
        """−log₂ of the share of classes at or below it."""
        return math.log2(self._size / len(self._told.descendants(class_id)))

    def kinship(self, a: int, b: int) -> Kinship:
        first, second = self.ancestors(a), self.ancestors(b)
        common = np.intersect1d(first, second)
        jaccard = len(common) / (len(first) + len(second) - len(common))
        resnik, ancestor = 0.0, None
        pending = set(common.tolist())
        # Deepest first, since nothing above an ancestor is more informative than it.
        for candidate in sorted(pending, key=lambda each: (-len(self.ancestors(each)), each)):
            if candidate in pending:
                pending.difference_update(self.ancestors(candidate).tolist())
                if (information := self.information(candidate)) > resnik or ancestor is None:
                    resnik, ancestor = information, candidate
        both = self.information(a) + self.information(b)
        lin = 2 * resnik / both if both else float(bool(len(common)))
        return Kinship(resnik, lin, jaccard, ancestor)
