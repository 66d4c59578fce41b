"""OWL 2 functional-style syntax, with SWRL rules as OWL API writes them."""

from ontocarve.formats.functional.reader import parse, read
from ontocarve.formats.functional.writer import render, write

__all__ = ["parse", "read", "render", "write"]
