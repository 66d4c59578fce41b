"""OWL 2 Manchester syntax, with Protégé's extensions: rules, SuperClassOf and SuperPropertyOf."""

from ontocarve.formats.manchester.query import parse_class_expression
from ontocarve.formats.manchester.reader import read
from ontocarve.formats.manchester.rendering import render
from ontocarve.formats.manchester.writer import write

__all__ = ["parse_class_expression", "read", "render", "write"]
