"""Turtle, written with a block for each entity and its expressions nested inside."""

from collections.abc import Iterable
from typing import BinaryIO

from ontocarve.formats.outline import Frame, Level
from ontocarve.formats.rdf.layout import Item, Layout
from ontocarve.formats.rdf.statements import Description, Value
from ontocarve.formats.rdf.turtle_terms import TermWriter
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.ontology import Ontology

_INDENT = "    "


def write(ontology: Ontology, out: BinaryIO) -> CodedAxioms:
    layout = Layout(ontology)
    terms = TermWriter(layout.prefixes, long_strings=True)

    def spelled(item: Item) -> str:
        node = item.value
        if item.predicate:
            return _pairs([(item.predicate, node)], terms, _INDENT)
        if isinstance(node, Description) and node.subject:
            return f"\n{terms.term(node.subject)} {_pairs(node.pairs, terms, _INDENT)} .\n"
        return f"\n{_value(node, terms, '')} .\n"

    def framed(item: Item, frame: Frame[Item], title: str) -> str:
        text = item.text
        if item.predicate:
            start = f"\n{terms.term(item.subject)} " if frame.opens >= Level.PART else _INDENT
            text = f"{start}{text} {'.' if frame.closes >= Level.PART else ';'}\n"
        return f"\n### {title}\n{text}" if frame.opens >= Level.SECTION else text

    out.writelines(f"@prefix {name}: <{iri}> .\n".encode() for name, iri in layout.prefixes.items())
    out.writelines(layout.chunks(spelled, framed))
    return layout.left_out


def _pairs(pairs: Iterable[tuple[str, Value]], terms: TermWriter, indent: str) -> str:
    lines = []
    for predicate, value in pairs:
        verb = "a" if predicate == rdf.type else terms.term(predicate)
        lines.append(f"{verb} {_value(value, terms, indent)}")
    return f" ;\n{indent}".join(lines)


def _value(value: Value, terms: TermWriter, indent: str) -> str:
    inner = indent + _INDENT
    if isinstance(value, Description):
        return f"[\n{inner}{_pairs(value.pairs, terms, inner)}\n{indent}]"
    if isinstance(value, tuple):
        members = "".join([f"{inner}{_value(member, terms, inner)}\n" for member in value])
        return f"(\n{members}{indent})" if value else "()"
    return terms.term(value)
