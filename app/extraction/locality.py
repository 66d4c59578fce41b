"""⊥, ⊤ and star modules of a set of axioms, by axiom and entity ids."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import Literal, NamedTuple

import numpy as np

from ontocarve.extraction.axiom_flags import DIFFERENT, IDENTIFYING, SAME, UNIVERSAL, traits_of
from ontocarve.extraction.circuit import Circuit, Watch
from ontocarve.extraction.grammar import BOTTOM, TOP
from ontocarve.owl.arrays import NO_IDS, Array, Ragged, components, distinct
from ontocarve.owl.shapes import Shapes

ModuleType = Literal["star", "bot", "top"]

_CAN_BOUND_THE_DOMAIN = IDENTIFYING | UNIVERSAL


class Module(NamedTuple):
    axiom_ids: Array
    entity_ids: Array
    """Σ and the entities of the axioms. Both arrays are sorted."""


class Step(NamedTuple):
    """The axioms that stopped being local in one round, and the entities that they added."""

    axiom_ids: Array
    entity_ids: Array


@dataclass(frozen=True)
class Locality:
    signatures: Ragged
    """Axiom to its entities."""
    traits: Array
    """By axiom, as in `ontocarve.extraction.axiom_flags`."""
    differences: Ragged
    """Entity to the DifferentIndividuals axioms that mention it."""
    clashing: Array
    """The individuals that are said to differ from one that they are said to equal."""
    bottom: Circuit
    top: Circuit

    @classmethod
    def compile(cls, shapes: Shapes, signatures: Ragged, entity_count: int) -> Locality:
        axioms = [shape.axiom for shape in shapes.distinct]
        traits = np.array([traits_of(axiom) for axiom in axioms], np.uint8)[shapes.of_axiom]
        different = np.flatnonzero(traits & DIFFERENT)
        unequal = shapes.entities(different)
        differences = Ragged.grouped(unequal.values, different[unequal.rows()], entity_count)
        clashing = _clashing(signatures.take(np.flatnonzero(traits & SAME)), unequal, entity_count)
        bottom, top = (
            Circuit.compile(shapes, [grammar.non_local(axiom) for axiom in axioms], entity_count)
            for grammar in (BOTTOM, TOP)
        )
        return cls(signatures, traits, differences, clashing, bottom, top)

    def module(self, seeds: Array, type: ModuleType, without: int = 0) -> Module:
        """The module for the entities, of the axioms that have none of the traits in `without`."""
        seeds = distinct(seeds.astype(np.int32))
        axiom_ids = self._fixpoint(distinct(seeds, self.clashing), type, without)
        entity_ids = distinct(seeds, self.signatures.take(axiom_ids).values)
        # a ≠ b between individuals outside the module can be met by new elements, unless the domain is
        # bounded.
        present = np.bitwise_or.reduce(self.traits[axiom_ids])
        if len(self.differences.values) and present & _CAN_BOUND_THE_DOMAIN == _CAN_BOUND_THE_DOMAIN:
            unequal = self.differences.rows()
            axiom_ids = self._fixpoint(distinct(seeds, unequal), type, without)
        else:
            unequal = distinct(entity_ids, self.clashing)
        different = self.differences.take(unequal).values
        axiom_ids = distinct(axiom_ids, different[self.traits[different] & without == 0])
        return Module(axiom_ids, distinct(entity_ids, self.signatures.take(axiom_ids).values))

    def steps(self, circuit: Circuit, watch: Watch, seeds: Array, without: int = 0) -> Iterator[Step]:
        """Closes the signature under the watched axioms, one round of the worklist at a time."""
        entity_count = len(self.differences)
        on = np.zeros(entity_count + len(circuit.owners), np.bool_)
        fired = on[entity_count:]
        on[seeds] = True
        woken, waiting = np.concatenate((watch.unconditional, watch.woken_by(seeds))), NO_IDS
        while True:
            gates = distinct(woken, waiting)
            gates = gates[~fired[gates]]
            if without:
                gates = gates[self.traits[circuit.owners[gates]] & without == 0]
            ready = circuit.needed[gates] <= 1
            if not ready.all():
                ready[~ready] = circuit.satisfied(gates[~ready], on)
            gates, waiting = gates[ready], gates[~ready]
            if not len(gates):
                return
            fired[gates] = True
            owners = circuit.owners[gates]
            whole = circuit.first_gates[owners + 1] == gates + 1
            entities = self.signatures.take(owners[whole]).values
            entities = distinct(entities[~on[entities]])
            on[entities] = True
            yield Step(owners[whole], entities)
            woken = watch.woken_by(np.concatenate((entities, gates[~whole] + entity_count)))

    def _fixpoint(self, seeds: Array, type: ModuleType, without: int) -> Array:
        def closure(circuit: Circuit, among: Array | None) -> Array:
            steps = self.steps(circuit, circuit.watch(among), seeds, without)
            return distinct(NO_IDS, *(step.axiom_ids for step in steps))

        module = closure(self.top if type == "top" else self.bottom, None)
        if type == "star":
            for circuit in cycle((self.top, self.bottom)):
                size, module = len(module), closure(circuit, module)
                if len(module) == size:
                    break
        return module


def _clashing(equal: Ragged, unequal: Ragged, entity_count: int) -> Array:
    """The individuals of each row of `unequal` that holds two which the rows of `equal` identify."""
    leaders = components(entity_count, equal.values, equal.values[equal.offsets[equal.rows()]])
    apart = Ragged.of_pairs(unequal.rows(), leaders[unequal.values], len(unequal))
    return distinct(unequal.take(np.flatnonzero(np.diff(apart.offsets) < np.diff(unequal.offsets))).values)
