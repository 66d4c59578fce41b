"""OBO Graphs JSON."""

from ontocarve.formats.obographs.reader import read
from ontocarve.formats.obographs.writer import write

__all__ = ["read", "write"]
