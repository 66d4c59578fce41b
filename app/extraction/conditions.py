"""Monotone conditions on a signature Σ. An entity stands for "it is in Σ"."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ontocarve.owl.expressions import Entity


class AtLeast(NamedTuple):
    needed: int
    operands: tuple[Entity | AtLeast, ...]


Condition = bool | Entity | AtLeast


def at_least(needed: int, conditions: Iterable[Condition]) -> Condition:
    """The condition, with constants folded away and nested ANDs or ORs flattened."""
    operands: list[Entity | AtLeast] = []
    for condition in conditions:
        if isinstance(condition, bool):
            needed -= condition
        else:
            operands.append(condition)
    if not 0 < needed <= len(operands):
        return needed <= 0
    if len(operands) == 1:
        return operands[0]
    flat: list[Entity | AtLeast] = []
    disjunction, conjunction = needed == 1, needed == len(operands)
    for operand in operands:
        if isinstance(operand, AtLeast) and (
            (disjunction and operand.needed == 1) or (conjunction and operand.needed == len(operand.operands))
        ):
            flat += operand.operands
        else:
            flat.append(operand)
    return AtLeast(len(flat) if conjunction else needed, tuple(flat))


def any_of(*conditions: Condition) -> Condition:
    return at_least(1, conditions)


def all_of(*conditions: Condition) -> Condition:
    return at_least(len(conditions), conditions)
