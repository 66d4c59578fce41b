"""Every axiom's condition as threshold gates in flat arrays, and the closure of a signature under them.

Nodes are the entities and then the gates. A gate that needs k of its n inputs cannot fire before one of
any n - k + 1 of them is on, so it watches only its rarest. A property that occurs in every definition
then wakes none of them, and a closure costs what its module does, whatever the ontology's size.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from ontocarve.extraction.grammar import AtLeast, Condition
from ontocarve.owl.arrays import Array, Ragged, offsets_of, paired, spans, unpaired
from ontocarve.owl.expressions import Entity
from ontocarve.owl.shapes import Shape, Shapes


class Watch(NamedTuple):
    """Which gates to look at when a node turns on, as pairs sorted by node, and which need no input."""

    nodes: Array
    gates: Array
    unconditional: Array

    def woken_by(self, nodes: Array) -> Array:
        starts = self.nodes.searchsorted(nodes)
        return self.gates[spans(starts, self.nodes.searchsorted(nodes, "right") - starts)]


@dataclass(frozen=True)
class Circuit:
    first_gates: Array
    """By axiom, where its gates start. The last of them is its whole condition."""
    owners: Array
    """By gate, its axiom."""
    needed: Array
    input_offsets: Array
    input_nodes: Array
    """Each gate's inputs, rarest first."""
    watched_nodes: Array
    watching_gates: Array
    unconditional: Array

    @classmethod
    def compile(cls, shapes: Shapes, conditions: Sequence[Condition], entity_count: int) -> Circuit:
        """Copies the gates of each shape's condition to every axiom of that shape."""
        templates = [_gates(*pair) for pair in zip(shapes.distinct, conditions, strict=True)]
        flat = [gate for template in templates for gate in template]
        copies = Ragged(offsets_of(np.fromiter(map(len, templates), np.int64)), np.arange(len(flat)))
        copies = copies.take(shapes.of_axiom)
        owners = copies.rows()
        needed = np.array([count for count, _ in flat], np.int32)[copies.values]
        inputs = Ragged.of([places for _, places in flat]).take(copies.values)
        gates, places = inputs.rows(), inputs.values
        nodes = np.where(
            places >= 0,
            shapes.entities_at(owners[gates], np.maximum(places, 0)),
            entity_count + copies.offsets[owners[gates]] + ~places,
        ).astype(np.int32)
        nodes = nodes[np.lexsort((np.bincount(nodes)[nodes], gates))]
        watch = _watch(np.arange(len(owners), dtype=np.int32), needed, inputs.offsets, nodes)
        return cls(copies.offsets, owners, needed, inputs.offsets, nodes, *watch)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], name: str) -> Circuit:
        return cls(*(arrays[f"{name}.{field.name}"] for field in fields(cls)))

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{field.name}": getattr(self, field.name) for field in fields(self)}

    def watch(self, axiom_ids: Array | None = None) -> Watch:
        """The `Watch` for the gates of the given axioms; by default of all."""
        if axiom_ids is None:
            return Watch(self.watched_nodes, self.watching_gates, self.unconditional)
        starts = self.first_gates[axiom_ids]
        gates = spans(starts, self.first_gates[axiom_ids + 1] - starts).astype(np.int32)
        return _watch(gates, self.needed, self.input_offsets, self.input_nodes)

    def inputs(self, gates: Array) -> Ragged:
        return Ragged(self.input_offsets, self.input_nodes).take(gates)

    def satisfied(self, gates: Array, on: Array) -> Array:
        """Which of the gates have enough inputs among the nodes that are on."""
        inputs = self.inputs(gates)
        counts = np.add.reduceat(on[inputs.values], inputs.offsets[:-1], dtype=np.int32)
        return counts >= self.needed[gates]


def _watch(gates: Array, needed: Array, input_offsets: Array, input_nodes: Array) -> Watch:
    starts, needs = input_offsets[gates], needed[gates]
    widths = np.where(needs > 0, input_offsets[gates + 1] - starts - needs + 1, 0)
    nodes, watching = unpaired(np.sort(paired(input_nodes[spans(starts, widths)], np.repeat(gates, widths))))
    return Watch(nodes.astype(np.int32), watching.astype(np.int32), gates[needs == 0])


def _gates(shape: Shape, condition: Condition) -> list[tuple[int, list[int]]]:
    """(needed, inputs) of each gate. An input is an entity's place in the code, or ~n for the nth gate."""
    gates: list[tuple[int, list[int]]] = []

    def wire(operand: Entity | AtLeast) -> int:
        if isinstance(operand, Entity):
            return shape.places[operand]
        gates.append((operand.needed, [wire(inner) for inner in operand.operands]))
        return ~(len(gates) - 1)

    if isinstance(condition, bool):
        return [(0, [])] if condition else []
    wire(condition if isinstance(condition, AtLeast) else AtLeast(1, (condition,)))
    return gates
