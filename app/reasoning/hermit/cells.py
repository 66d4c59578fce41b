"""What an ontology says of one individual and one class."""

from enum import IntEnum


class Cell(IntEnum):
    """The first three are twice the projection π."""

    OUT = 0
    UNKNOWN = 1
    IN = 2
    UNDETERMINED = 3
    """The reasoner did not finish. The cell is really one of the others."""
