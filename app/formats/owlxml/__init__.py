"""The OWL 2 XML serialization, with SWRL rules as OWL API writes them."""

from ontocarve.formats.owlxml.reader import read
from ontocarve.formats.owlxml.writer import write

__all__ = ["read", "write"]
