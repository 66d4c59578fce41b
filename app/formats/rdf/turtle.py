"""Turtle, written with a block for each entity and its expressions nested inside."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from pyoxigraph import RdfFormat

from ontocarve.formats.context import Context
from ontocarve.formats.rdf.layout import Layout
from ontocarve.formats.rdf.mapping import ontology_of
from ontocarve.formats.rdf.oxigraph import blocks_of, parse_graph
from ontocarve.formats.rdf.spelling import Spelling
from ontocarve.formats.rdf.statements import Description, Value
from ontocarve.formats.rdf.triples import Triples
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.owl.axioms import Axiom
from ontocarve.owl.errors import InputError
from ontocarve.owl.ontology import Ontology

MAX_TRIPLE_TERMS = 2_000

_INDENT = "    "
# Strings, IRIs, comments and escapes are matched only to be passed over, even if they never close.
_STOP_BEFORE_BRACKET = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|\'\'\'(?:[^'\\]++|\\.|'(?!''))*+(?:\'\'\')?'''
    r"""|"(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?|<[^>]*+>?|#[^\n]*+|\\.|(?P<stop>\.(?=\s*+\]))""",
    re.DOTALL,
)


def read(stream: BinaryIO, context: Context) -> Ontology:
    return ontology_of(_graph(stream, context), context)


def write(ontology: Ontology, out: BinaryIO) -> list[Axiom]:
    layout = Layout(ontology)
    spelling = Spelling(layout.prefixes, long_strings=True)
    out.writelines(f"@prefix {name}: <{iri}> .\n".encode() for name, iri in layout.prefixes.items())
    for title, descriptions in layout.sections():
        out.write(f"\n### {title}\n".encode())
        for description in descriptions:
            if description.subject is None:
                text = _value(description, spelling, "")
            else:
                text = f"{spelling.term(description.subject)} {_pairs(description, spelling, _INDENT)}"
            out.write(f"\n{text} .\n".encode())
    return layout.left_out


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


def _pairs(description: Description, spelling: Spelling, indent: str) -> str:
    lines = []
    for predicate, value in description.pairs:
        verb = "a" if predicate == rdf.type else spelling.term(predicate)
        lines.append(f"{verb} {_value(value, spelling, indent)}")
    return f" ;\n{indent}".join(lines)


def _value(value: Value, spelling: Spelling, indent: str) -> str:
    inner = indent + _INDENT
    if isinstance(value, Description):
        return f"[\n{inner}{_pairs(value, spelling, inner)}\n{indent}]"
    if isinstance(value, tuple):
        members = "".join([f"{inner}{_value(member, spelling, inner)}\n" for member in value])
        return f"(\n{members}{indent})" if value else "()"
    return spelling.term(value)
