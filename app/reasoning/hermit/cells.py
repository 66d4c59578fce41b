"""What an ontology says of one individual and one class."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ontocarve.owl.arrays import Array


class Cell(IntEnum):
    """The first three are twice the projection π."""

    OUT = 0
    UNKNOWN = 1
    IN = 2
    UNDETERMINED = 3
    """The reasoner did not finish. The cell is really one of the others."""


@dataclass(frozen=True)
class Column:
    """What is known so far of every individual and one class."""

    cells: Array
    may_be_in: Array
    """By individual, whether an unknown cell may yet be proved `IN`."""
    may_be_out: Array

    @classmethod
    def of(cls, cells: Array) -> "Column":
        """From the cells of an earlier run."""
        is_open = cells == Cell.UNDETERMINED
        return cls(np.where(is_open, np.int8(Cell.UNKNOWN), cells), is_open, is_open)

    @property
    def is_open(self) -> Array:
        return (self.cells == Cell.UNKNOWN) & (self.may_be_in | self.may_be_out)

    def complement(self) -> "Column":
        return Column(np.int8(Cell.IN) - self.cells, self.may_be_out, self.may_be_in)
