"""Reads Turtle, and N-Triples, which is a subset of it."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from pyoxigraph import RdfFormat

from ontocarve.formats.context import Context
from ontocarve.formats.rdf.mapping import ontology_of
from ontocarve.formats.rdf.oxigraph import blocks_of, parse_graph
from ontocarve.formats.rdf.triples import Triples
from ontocarve.owl.errors import InputError
from ontocarve.owl.ontology import Ontology

MAX_TRIPLE_TERMS = 2_000

# Strings, IRIs, comments and escapes are matched only to be passed over, even if they never close.
_STOP_BEFORE_BRACKET = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|\'\'\'(?:[^'\\]++|\\.|'(?!''))*+(?:\'\'\')?'''
    r"""|"(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?|<[^>]*+>?|#[^\n]*+|\\.|(?P<stop>\.(?=\s*+\]))""",
    re.DOTALL,
)


def read(stream: BinaryIO, context: Context) -> Ontology:
    return ontology_of(_graph(stream, context), context)


def _graph(stream: BinaryIO, context: Context) -> Triples:
    try:
        return parse_graph(_blocks(stream, context), RdfFormat.TURTLE, context)
    except InputError as error:
        if "should end with a ']'" not in error.detail:
            raise

    # The OWL 2 Primer has a full stop before a closing bracket, and Protégé accepts it.
    def mended(found: re.Match[str]) -> str:
        if not found["stop"]:
            return found[0]
        context.warn("stray_full_stops", "A full stop before a ] is not valid Turtle, and was ignored.")
        return " "

    text = _STOP_BEFORE_BRACKET.sub(mended, "".join(_blocks(stream, context)))
    return parse_graph([text], RdfFormat.TURTLE, context)


def _blocks(stream: BinaryIO, context: Context) -> Iterator[str]:
    """pyoxigraph overflows its stack on deeply nested triple terms, which OWL has no use for."""
    opened = 0
    for block in blocks_of(stream, context):
        opened += block.count("<<(")
        if opened > MAX_TRIPLE_TERMS:
            detail = f"The file has more than {MAX_TRIPLE_TERMS:,} RDF 1.2 triple terms, which are not OWL."
            raise InputError("nesting_limit", detail)
        yield block
