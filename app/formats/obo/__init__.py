"""OBO flat files, versions 1.0 to 1.4."""

from ontocarve.formats.obo.reader import read
from ontocarve.formats.obo.writer import write

__all__ = ["read", "write"]
