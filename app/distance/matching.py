"""Pairs the concepts of two ontologies that share individuals."""

from dataclasses import dataclass

import numpy as np

from ontocarve.distance.measures import Measure
from ontocarve.distance.space import Space
from ontocarve.distance.table import Table, members
from ontocarve.owl.arrays import Array
from ontocarve.owl.expressions import NamedIndividual
from ontocarve.owl.stored import StoredOntology
from ontocarve.reasoning.hermit.cells import Cell


@dataclass(frozen=True)
class Match:
    """Places in the two committees."""

    concept: int
    match: int
    distance: float
    overlap: float
    """Jaccard's index of their shared instances."""


def shared_individuals(first: StoredOntology, second: StoredOntology) -> tuple[Array, Array]:
    """The places, in each ontology, of the individuals that both name."""
    places = {second.iris[i]: place for place, i in enumerate(second.ids_of(NamedIndividual).tolist())}
    theirs = np.array([places.get(first.iris[i], -1) for i in first.ids_of(NamedIndividual).tolist()], int)
    return np.flatnonzero(theirs >= 0), theirs[theirs >= 0]


def joined(first: Table, second: Table, shared: tuple[Array, Array]) -> Table:
    """The shared individuals under both committees."""
    ours, theirs = shared
    cells = np.concatenate([first.cells[:, ours], second.cells[:, theirs]])
    return Table.of(first.features + second.features, cells, first.same[ours])


def match_concepts(table: Table, split: int, measure: Measure) -> list[Match]:
    """For each feature before `split`, the later one with the nearest medoid. Best first.

    Many concepts share a medoid, so a tie goes to the larger overlap.
    """
    space = Space(table, measure)
    populated = np.flatnonzero(table.counts[:, Cell.IN])
    ours, theirs = populated[populated < split], populated[populated >= split]
    if not len(theirs):
        return []
    their_medoids = np.array([space.medoid(members(table.cells[place])) for place in theirs])
    their_members = table.cells[theirs] == Cell.IN
    matches = []
    for place in ours.tolist():
        own = members(table.cells[place])
        distances = space.distances(space.medoid(own), their_medoids)
        both = their_members[:, own].sum(axis=1)
        overlaps = both / (len(own) + table.counts[theirs, Cell.IN] - both)
        best = np.lexsort((-overlaps, distances))[0]
        matches.append(Match(place, int(theirs[best]) - split, float(distances[best]), float(overlaps[best])))
    return sorted(matches, key=lambda match: (match.distance, -match.overlap))
