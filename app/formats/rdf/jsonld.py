"""JSON-LD, written as one graph of nested nodes under a context of prefixes. No context is ever fetched."""

import json
from typing import Any, BinaryIO

import msgspec
from pyoxigraph import RdfFormat

from ontocarve.formats.context import Context
from ontocarve.formats.grammar import Malformed
from ontocarve.formats.names import Abbreviations
from ontocarve.formats.rdf.layout import Layout, blank_label
from ontocarve.formats.rdf.mapping import ontology_of
from ontocarve.formats.rdf.oxigraph import blocks_of, parse_graph
from ontocarve.formats.rdf.spelling import with_valid_language
from ontocarve.formats.rdf.statements import Description, Value
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.owl.axioms import Axiom
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import AnonymousIndividual, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import XSD_STRING

MAX_DEPTH = 512
MAX_LINKED_TERMS = 1_000


def read(stream: BinaryIO, context: Context) -> Ontology:
    blocks = list(blocks_of(stream, context))
    _check_shape("".join(blocks))
    return ontology_of(parse_graph(blocks, RdfFormat.JSON_LD, context), context)


def write(ontology: Ontology, out: BinaryIO) -> list[Axiom]:
    layout = Layout(ontology)
    # A prefix would capture the IRIs that have its name as their scheme, and must end in a delimiter.
    schemes = {iri.partition(":")[0] for iri in (*layout.iris, *layout.prefixes.values())}
    prefixes = {
        name: iri
        for name, iri in layout.prefixes.items()
        if name and name not in schemes and iri[-1] in "#/:"
    }
    names = Abbreviations(prefixes)
    out.write(b'{\n"@context": ' + _encoded(prefixes) + b',\n"@graph": [')
    separator = b"\n"
    for _, descriptions in layout.sections():
        for description in descriptions:
            out.write(separator + _encoded(_json(description, names)))
            separator = b",\n"
    out.write(b"\n]\n}\n")
    return layout.left_out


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


def _encoded(value: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value))


def _json(value: Value, names: Abbreviations) -> Any:
    if isinstance(value, tuple):
        return {"@list": [_json(member, names) for member in value]}
    if isinstance(value, Literal):
        value = with_valid_language(value)
        if value.language:
            return {"@value": value.text, "@language": value.language}
        if value.datatype != XSD_STRING:
            return {"@value": value.text, "@type": _name(value.datatype, names)}
        return value.text
    if not isinstance(value, Description):
        return {"@id": _name(value, names)}
    fields: dict[str, list[Any]] = {"@id": [_name(value.subject, names)]} if value.subject else {}
    for predicate, inner in value.pairs:
        if predicate == rdf.type and isinstance(inner, str):
            fields.setdefault("@type", []).append(_name(inner, names))
        else:
            fields.setdefault(_name(predicate, names), []).append(_json(inner, names))
    return {key: values[0] if len(values) == 1 else values for key, values in fields.items()}


def _name(node: str | AnonymousIndividual, names: Abbreviations) -> str:
    if isinstance(node, AnonymousIndividual):
        return f"_:{blank_label(node)}"
    return node if names[node].startswith("<") else names[node]
