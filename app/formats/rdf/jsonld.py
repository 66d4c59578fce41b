"""Reads JSON-LD. No context is ever fetched."""

import json
from typing import Any, BinaryIO

from pyoxigraph import RdfFormat

from ontocarve.formats.context import Context
from ontocarve.formats.grammar import Malformed
from ontocarve.formats.rdf.mapping import ontology_of
from ontocarve.formats.rdf.oxigraph import blocks_of, parse_graph
from ontocarve.owl.errors import InputError
from ontocarve.owl.ontology import Ontology

MAX_DEPTH = 512
MAX_LINKED_TERMS = 1_000


def read(stream: BinaryIO, context: Context) -> Ontology:
    blocks = list(blocks_of(stream, context))
    _check_shape("".join(blocks))
    return ontology_of(parse_graph(blocks, RdfFormat.JSON_LD, context), context)


def _check_shape(text: str) -> None:
    """pyoxigraph takes quadratic memory for deep JSON, and overflows its stack on a long chain of terms."""
    too_deep = InputError("nesting_limit", f"The JSON is nested more than {MAX_DEPTH} deep.")
    try:
        level = [json.loads(text, parse_int=len)]
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON: {error.msg.removesuffix(' at')}"
        if not text.rstrip().endswith(("}", "]")) or error.pos >= len(text.rstrip()):
            cause += "; is the file cut short?"
        raise Malformed(cause).at(error.lineno) from None
    except RecursionError:
        raise too_deep from None
    for _ in range(MAX_DEPTH + 1):
        objects = [value for value in level if isinstance(value, dict)]
        if any(_linked_terms(value) > MAX_LINKED_TERMS for value in objects if len(value) > MAX_LINKED_TERMS):
            detail = (
                f"A JSON-LD context defines more than {MAX_LINKED_TERMS:,} terms that other terms build on."
            )
            raise InputError("nesting_limit", detail)
        containers = [*(value.values() for value in objects), *(v for v in level if isinstance(v, list))]
        level = [inner for container in containers for inner in container if isinstance(inner, dict | list)]
        if not level:
            return
    raise too_deep


def _linked_terms(context: dict[str, Any]) -> int:
    """How many keys the definitions of other keys name, whole or as a prefix."""
    linked = set()
    for term, definition in context.items():
        for name in (term, *(definition.values() if isinstance(definition, dict) else [definition])):
            if isinstance(name, str):
                linked |= {name, name.partition(":")[0]} - {term}
    return len(linked & context.keys())
