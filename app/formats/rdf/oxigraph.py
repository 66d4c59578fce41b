"""Graphs from the syntaxes that pyoxigraph parses: Turtle, N-Triples and JSON-LD."""

import io
import re
from collections.abc import Iterable
from typing import Any, BinaryIO

import pyoxigraph
from pyoxigraph import BlankNode, NamedNode, RdfFormat

from ontocarve.formats.context import Context
from ontocarve.formats.grammar import Malformed
from ontocarve.formats.rdf.graph import DEFAULT_BASE, PARSING_SHARE
from ontocarve.formats.rdf.triples import Triples, Value
from ontocarve.formats.tokens import text_blocks
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import literal
from ontocarve.owl.progress import within
from ontocarve.owl.table import Rows

_POSITION = re.compile(r"^Parser error [^:]*: ")


def blocks_of(stream: BinaryIO, context: Context) -> Iterable[str]:
    return text_blocks(stream, within(context.progress, 0, PARSING_SHARE))


def parse_graph(blocks: Iterable[str], syntax: RdfFormat, context: Context) -> Triples:
    """The triples of all the text's graphs."""
    quads = pyoxigraph.parse(io.BufferedReader(_Encoded(blocks)), syntax, base_iri=DEFAULT_BASE, lenient=True)
    triples, rows = Triples(), Rows(4)
    iris, add = triples.table.iris, rows.flat.extend

    def term(node: Any) -> Value:
        node_type = type(node)
        if node_type is NamedNode:
            return 0, iris[node.value]
        if node_type is BlankNode:
            return 0, triples.blank(node.value)
        return triples.literal(literal(node.value, node.datatype.value, node.language))

    try:
        for quad in quads:
            value = quad.object
            if type(value) is pyoxigraph.Triple:
                context.warn("triple_terms", "Triples about triples (RDF 1.2) are not OWL.", str(quad))
            else:
                add((term(quad.subject)[1], iris[quad.predicate.value], *term(value)))
    except SyntaxError as error:
        raise _refusal(error, syntax) from None
    except MemoryError as error:
        if "buffer" not in str(error):
            raise
        raise InputError("size_limit", "A single name or literal in the file is longer than 16 MB.") from None
    triples.prefixes = dict(sorted(quads.prefixes.items()))
    triples.columns = rows.array().T.copy()
    return triples


def _refusal(error: SyntaxError, syntax: RdfFormat) -> InputError:
    if "LoadDocumentCallback" in error.msg:
        detail = "The JSON-LD names a remote @context, which is never fetched. Put the context in the file."
        return InputError("external_reference", detail)
    cause = f"not valid {syntax.name}: {_POSITION.sub('', error.msg)[:300]}"
    if "unexpected end" in cause.lower():
        cause += "; is the file cut short?"
    if error.lineno is None:
        return InputError("syntax_error", f"The file is {cause}.")
    return Malformed(f"this is {cause}").at(error.lineno)


class _Encoded(io.RawIOBase):
    """Blocks of text as a UTF-8 stream."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks = filter(None, blocks)
        self._block = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._block.readinto(buffer):
            return size
        self._block = io.BytesIO(next(self._blocks, "").encode())
        return self._block.readinto(buffer)
