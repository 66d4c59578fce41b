"""JSON-LD, written as one graph of nested nodes under a context of prefixes."""

from collections.abc import Callable
from typing import Any, BinaryIO

from ontocarve.formats.json_text import INDENT, json_text
from ontocarve.formats.names import Abbreviations, with_valid_language
from ontocarve.formats.outline import Frame, Level
from ontocarve.formats.rdf.layout import Item, Layout, blank_label
from ontocarve.formats.rdf.statements import Description, Value
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.formats.slots import spelling
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.expressions import AnonymousIndividual, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import XSD_STRING


def write(ontology: Ontology, out: BinaryIO) -> CodedAxioms:
    layout = Layout(ontology)
    # A prefix would capture the IRIs that have its name as their scheme, and must end in a delimiter.
    schemes = {iri.partition(":")[0] for iri in (*layout.iris, *layout.prefixes.values())}
    prefixes = {
        name: iri
        for name, iri in layout.prefixes.items()
        if name and name not in schemes and iri[-1] in "#/:"
    }
    prefixed = Abbreviations(prefixes).prefixed
    shortened = spelling(lambda iri: prefixed(iri) or iri)

    def framed(item: Item, frame: Frame[Item], title: str) -> str:
        start = "\n" if frame.opens == Level.DOCUMENT else ",\n"
        if not item.predicate:
            return start + json_text(_json(item.value, shortened))
        if frame.opens >= Level.PART:
            start += f'{{\n{INDENT}"@id": {json_text(_name(item.subject, shortened))},\n'
        key, value = _field(item.predicate, item.value, shortened)
        if frame.opens and frame.closes:
            text = f"{INDENT}{json_text(key)}: {json_text(value, 1)}"
        else:
            text = f"{INDENT}{json_text(key)}: [\n" if frame.opens else ""
            text += 2 * INDENT + json_text(value, 2) + (f"\n{INDENT}]" if frame.closes else "")
        return start + text + ("\n}" if frame.closes >= Level.PART else "")

    out.write(f'{{\n"@context": {json_text(prefixes)},\n"@graph": ['.encode())
    out.writelines(layout.chunks(lambda item: "", framed))
    out.write(b"\n]\n}\n")
    return layout.left_out


def _json(value: Value, shortened: Callable[[str], str]) -> Any:
    if isinstance(value, tuple):
        return {"@list": [_json(member, shortened) for member in value]}
    if isinstance(value, Literal):
        value = with_valid_language(value)
        if value.language:
            return {"@value": value.text, "@language": value.language}
        if value.datatype != XSD_STRING:
            return {"@value": value.text, "@type": _name(value.datatype, shortened)}
        return value.text
    if not isinstance(value, Description):
        return {"@id": _name(value, shortened)}
    fields: dict[str, list[Any]] = {"@id": [_name(value.subject, shortened)]} if value.subject else {}
    for key, inner in (_field(*pair, shortened) for pair in value.pairs):
        fields.setdefault(key, []).append(inner)
    return {key: values[0] if len(values) == 1 else values for key, values in fields.items()}


def _field(predicate: str, value: Value, shortened: Callable[[str], str]) -> tuple[str, Any]:
    if predicate == rdf.type and isinstance(value, str):
        return "@type", shortened(value)
    return shortened(predicate), _json(value, shortened)


def _name(node: str | AnonymousIndividual, shortened: Callable[[str], str]) -> str:
    return f"_:{blank_label(node)}" if isinstance(node, AnonymousIndividual) else shortened(node)
