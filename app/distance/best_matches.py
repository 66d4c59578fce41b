"""The similarity of lists of classes, from each class's best match in the other list."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array, Ragged, renumbered

AncestryMeasure = Literal["resnik", "lin", "jaccard"]
Combination = Literal["average", "one-way", "pooled", "maximum"]
NO_ANCESTOR = -1


class Similarities(NamedTuple):
    """The similarity of one class to each of some others."""

    scores: Array
    ancestors: Array
    """The most informative common one, or `NO_ANCESTOR` if only owl:Thing is common."""


Compare = Callable[[int, Array], Similarities]


class Matches(NamedTuple):
    """The arrays have one shape. `partners` are the best matches."""

    partners: Array
    scores: Array
    ancestors: Array


def combined(compare: Compare, query: Array, rows: Ragged, combination: Combination) -> Array:
    """The query's similarity to each row, none of which is empty. Memory is linear in the rows' members."""
    members, places = renumbered(rows.values)
    starts, sizes = rows.offsets[:-1], np.diff(rows.offsets)
    forward, best = np.zeros(len(rows)), np.full(len(members), -np.inf)
    for one in query.tolist():
        scores = compare(one, members).scores
        forward += np.maximum.reduceat(scores[places], starts)
        np.maximum(best, scores, out=best)
    backward = np.add.reduceat(best[places], starts)
    match combination:
        case "one-way":
            return forward / len(query)
        case "average":
            return (forward / len(query) + backward / sizes) / 2
        case "pooled":
            return (forward + backward) / (len(query) + sizes)
        case "maximum":
            return np.maximum.reduceat(best[places], starts)


def best_matches(compare: Compare, query: Array, rows: Ragged) -> Matches:
    """Each query class's best match in each row. A tie goes to the class itself, or else to the first."""
    members, places = renumbered(rows.values)
    owners, columns = rows.rows(), []
    for one in query.tolist():
        scores, ancestors = compare(one, members)
        best = places[np.lexsort((rows.values != one, -scores[places], owners))[rows.offsets[:-1]]]
        columns.append((members[best], scores[best], ancestors[best]))
    return Matches(*(np.column_stack(part) for part in zip(*columns, strict=True)))
