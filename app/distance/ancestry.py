"""Similarity of named classes by their shared ancestors. It needs no individuals."""

from functools import cached_property

import numpy as np

from ontocarve.distance.best_matches import NO_ANCESTOR, AncestryMeasure, Similarities
from ontocarve.distance.walks import first_reaching, tally
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.expressions import Class
from ontocarve.owl.hierarchy import Hierarchy, told_links
from ontocarve.reasoning.el.classification import Classification


class Ancestry:
    """An ancestor is a class that `is a` and the properties lead to. Each class counts as its own.

    An unsatisfiable class is under every class, which says nothing, so its told links are used instead.
    """

    def __init__(self, classification: Classification, properties: Array) -> None:
        self._stored = stored = classification.stored
        up, empty = classification.up, classification.unsatisfiable
        followed = np.isin(classification.properties(up.roles), properties)
        edges = [(up.is_a.rows(), up.is_a.values), (up.links.rows()[followed], up.links.values[followed])]
        if len(empty):
            links = told_links(stored)
            for lower, upper in (Hierarchy.of(stored).edges, links[np.isin(links[:, 1], properties)].T[::2]):
                edges.append((lower[np.isin(lower, empty)], upper[np.isin(lower, empty)]))
        lower, upper = (np.concatenate(side) for side in zip(*edges, strict=True))
        size = len(up.is_a)
        self.is_class = np.zeros(size, bool)
        """By vertex. The entities come first, then the reasoner's unnamed classes."""
        self.is_class[stored.ids_of(Class)] = True
        self._parents, self._children = Ragged.grouped(lower, upper, size), Ragged.grouped(upper, lower, size)

    @cached_property
    def information(self) -> Array:
        """By vertex, −log₂ of the share of classes at or below it."""
        classes = np.flatnonzero(self.is_class)
        lower, upper = self._parents.rows(), self._parents.values
        named = self.is_class[lower] & self.is_class[upper]
        # Deprecated classes outside the hierarchy do not count, or every other class would look rarer.
        counts = ~self._stored.deprecated[classes] | np.isin(
            classes, np.concatenate((lower[named], upper[named]))
        )
        return self.information_from(Ragged.singly(classes[counts]))

    def information_from(self, sets: Ragged) -> Array:
        """By vertex, −log₂ of the share of sets with a member at or below it, counting at least one set."""
        return np.log2(
            max(len(sets), 1) / np.maximum(tally(self._parents, sets, self.is_class).rows_reaching, 1)
        )

    def ancestors(self, classes: Array) -> Array:
        """By vertex, whether it is an ancestor of any of the classes."""
        return (first_reaching(self._parents, classes) >= 0) & self.is_class

    def likeness(self, one: int, others: Array, measure: AncestryMeasure, information: Array) -> Similarities:
        above = np.flatnonzero(self.ancestors(np.array([one])))
        # Among equally informative ancestors, the lowest is named.
        ranked = above[np.lexsort((-self.information[above], -information[above]))]
        ancestors = first_reaching(self._children, ranked)[others]
        resnik = np.where(ancestors == NO_ANCESTOR, 0, information[ancestors])
        match measure:
            case "resnik":
                scores = resnik
            case "lin":
                both = information[one] + information[others]
                scores = np.divide(2 * resnik, both, out=1.0 * (ancestors != NO_ANCESTOR), where=both > 0)
            case "jaccard":
                scores = self.jaccard(np.array([one]), Ragged.singly(others))
        return Similarities(scores, ancestors)

    def jaccard(self, classes: Array, rows: Ragged) -> Array:
        """For each row, its common ancestors with the classes over all of their ancestors."""
        ours = self.ancestors(classes)
        common, theirs = (tally(self._parents, rows, counted).totals for counted in (ours, self.is_class))
        return common / (theirs + np.count_nonzero(ours) - common)
