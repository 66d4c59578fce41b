"""Why each axiom and entity is in a fragment.

A module is its own module, so closing Σ again over the fragment alone retraces the extraction.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ontocarve.extraction.axiom_flags import ASSERTION
from ontocarve.extraction.circuit import Circuit
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.options import ModuleOptions
from ontocarve.owl.arrays import NO_IDS, Array, Ragged, distinct, offsets_of, spans
from ontocarve.owl.closure import closure
from ontocarve.owl.expressions import ObjectProperty

NONE = -1
_UNREACHED = np.iinfo(np.int32).max


class Link(NamedTuple):
    axiom_id: int
    cause: int
    """The entity that brought the axiom in, or `NONE` if the axiom is in the module of every signature."""


class Contribution(NamedTuple):
    entity_id: int
    axioms: int
    entities: int


class Reasons:
    """A forest rooted at the requested terms. An axiom's parent is an entity, and an entity's an axiom."""

    def __init__(self, fragment: LocalityIndex, requested: Array, options: ModuleOptions | None) -> None:
        """`options` are None for an interpolant."""
        self._stored, self._locality = fragment.stored, fragment.locality
        self._requested = requested = distinct(requested.astype(np.int32))
        entities, axioms = self._stored.entity_count, self._stored.axiom_count
        self._round = 0
        self._rounds = np.full(entities, _UNREACHED, np.int64)
        self._rounds[requested] = 0
        self._explained = np.zeros(axioms, np.bool_)
        self._causes, self._introduced_by = np.full(axioms, NONE), np.full(entities, NONE)
        # One extra element, so that the index NONE has the root NONE.
        self._roots = np.full(entities + 1, NONE)
        self._roots[requested] = requested

        self._type = options.locality if options else None
        self._whole = options is not None and not options.trims
        bottom, top = self._locality.bottom, self._locality.top
        circuits = {"bot": [bottom], "top": [top]}.get(self._type or "star", [bottom, top])
        without = 0 if options and options.individuals == "include" else ASSERTION
        # A chain that ends at a requested term says more than one that ends at "always there".
        for circuit in circuits:
            self._retrace(circuit, without, unconditional=False)
        if self._type:
            self._retrace(circuits[0], without, unconditional=True)
        self._follow_mentions()

    def of_axiom(self, axiom_id: int) -> list[Link]:
        """From the axiom back to a requested term. Empty if neither locality nor a mention explains it."""
        return list(self._chain(axiom_id)) if self._type or self._explained[axiom_id] else []

    def of_entity(self, entity_id: int) -> list[Link]:
        """Empty for a requested term, and for one that no chain of axioms reaches."""
        return list(self._chain(int(self._introduced_by[entity_id])))

    def contributions(self) -> list[Contribution]:
        """How much each requested term brings in, most first. A shared axiom counts for the nearest term."""
        count = self._stored.entity_count
        axioms = np.bincount(self._roots[self._causes] + 1, minlength=count + 1)[1:]
        brought = self._roots[:-1][(self._introduced_by != NONE) & ~self._stored.built_in]
        entities = np.bincount(brought + 1, minlength=count + 1)[1:]
        found = (Contribution(i, int(axioms[i]), int(entities[i])) for i in self._requested.tolist())
        return sorted(found, key=lambda contribution: -contribution.axioms)

    def largest_causes(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """The chains' first axioms, and the properties, each with how many terms it brought, most first."""
        stored, causes = self._stored, self._causes.tolist()
        brought = np.flatnonzero((self._introduced_by != NONE) & ~stored.built_in)
        brought = brought[np.argsort(self._rounds[brought], kind="stable")]
        first: dict[int, int] = {}
        for entity, axiom in zip(brought.tolist(), self._introduced_by[brought].tolist(), strict=True):
            first[entity] = first.get(causes[axiom], axiom)
        mentioned = stored.signatures.take(self._introduced_by[brought]).values
        properties = mentioned[np.isin(mentioned, stored.ids_of(ObjectProperty))]
        return Counter(first.values()).most_common(), Counter(properties.tolist()).most_common()

    def removable(self, entity_id: int) -> int | None:
        """How many axioms would go with one requested term, if the fragment is a whole locality module."""
        if not self._type or not self._whole:
            return None
        smaller = self._locality.module(self._requested[self._requested != entity_id], self._type)
        return self._stored.axiom_count - len(smaller.axiom_ids)

    def _chain(self, axiom_id: int) -> Iterator[Link]:
        while axiom_id != NONE:
            cause = int(self._causes[axiom_id])
            yield Link(axiom_id, cause)
            axiom_id = NONE if cause == NONE else int(self._introduced_by[cause])

    def _reached(self) -> Array:
        return np.flatnonzero(self._rounds != _UNREACHED).astype(np.int32)

    def _retrace(self, circuit: Circuit, without: int, unconditional: bool) -> None:
        watch = circuit.watch() if unconditional else circuit.watch()._replace(unconditional=NO_IDS)
        for step in self._locality.steps(circuit, watch, self._reached(), without):
            axiom_ids = step.axiom_ids[~self._explained[step.axiom_ids]]
            self._record(axiom_ids, self._conditions(circuit, axiom_ids))

    def _conditions(self, circuit: Circuit, axiom_ids: Array) -> Ragged:
        """The inputs of each axiom's gates, which stand side by side."""
        starts, ends = (circuit.input_offsets[circuit.first_gates[axiom_ids + side]] for side in (0, 1))
        return Ragged(offsets_of(ends - starts), circuit.input_nodes[spans(starts, ends - starts)])

    def _follow_mentions(self) -> None:
        """Attributes each axiom that locality does not explain to an entity that it mentions."""

        def step(level: list[int]) -> Iterator[int]:
            axiom_ids = self._stored.axioms_with(np.array(level)[~self._stored.built_in[level]])
            axiom_ids = axiom_ids[~self._explained[axiom_ids]]
            return map(int, self._record(axiom_ids, self._stored.signatures.take(axiom_ids)))

        closure(self._reached().tolist(), step)

    def _record(self, axiom_ids: Array, candidates: Ragged) -> Array:
        """Attributes each axiom to the candidate that was reached last. Returns the new entities."""
        rows, nodes = candidates.rows(), candidates.values
        is_entity = nodes < self._stored.entity_count
        rows, nodes = rows[is_entity], nodes[is_entity]
        present = (self._rounds[nodes] != _UNREACHED) & ~self._stored.built_in[nodes]
        rows, nodes = rows[present], nodes[present]
        # A tie goes to a class, which explains more than the property beside it.
        order = np.lexsort((self._stored.kinds[nodes], -self._rounds[nodes], rows))
        blamed, firsts = np.unique(rows[order], return_index=True)
        self._causes[axiom_ids[blamed]] = nodes[order[firsts]]
        self._explained[axiom_ids] = True

        signatures = self._stored.signatures.take(axiom_ids)
        entities, firsts = np.unique(signatures.values, return_index=True)
        new = self._rounds[entities] == _UNREACHED
        entities, introducing = entities[new], axiom_ids[signatures.rows()[firsts[new]]]
        self._round += 1
        self._rounds[entities] = self._round
        self._introduced_by[entities] = introducing
        self._roots[entities] = self._roots[self._causes[introducing]]
        return entities
