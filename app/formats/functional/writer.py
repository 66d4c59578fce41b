"""One axiom a line, sorted, and without comments, which HermiT's parser refuses."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, BinaryIO

from msgspec.structs import astuple

from ontocarve.formats.grammar import arguments_of, lacks_an_operand
from ontocarve.formats.names import Abbreviations, bracketed, literal_text, node_id, usable_prefixes
from ontocarve.formats.outline import Outline, line_entry
from ontocarve.formats.patterns import Patterns
from ontocarve.formats.slot_values import Values
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.ontology import Ontology

_ENTITY_TYPES = frozenset(ex.ENTITY_TYPES)


def write(ontology: Ontology, out: BinaryIO) -> CodedAxioms:
    prefixes = usable_prefixes(ontology.prefixes)
    renderer = _Renderer(Abbreviations(prefixes))
    iris = [ontology.iri, ontology.version_iri] if ontology.iri else []
    header = [
        *(f"Prefix({name}:={bracketed(namespace)})" for name, namespace in prefixes.items()),
        "",
        "Ontology(" + " ".join(bracketed(iri) for iri in iris if iri),
        *(f"Import({bracketed(iri)})" for iri in ontology.imports),
        *sorted(map(renderer.text, ontology.annotations)),
        "",
    ]
    out.writelines(f"{line}\n".encode() for line in header)
    patterns = Patterns(Values(CodedAxioms.of(ontology.axioms)))
    entries = (
        [
            line_entry(axiom, f"{renderer.text(axiom)}\n")
            for axiom in pattern.stated
            if not lacks_an_operand(axiom)
        ]
        for pattern in patterns
    )
    out.writelines(Outline(patterns, entries).chunks(lambda entry, frame: entry.item))
    out.write(b")\n")
    return patterns.where(lacks_an_operand)


def render(node: ex.Node, prefixes: Mapping[str, str] = MappingProxyType({})) -> str:
    """An axiom or expression. Only the given prefixes are used."""
    return _Renderer(Abbreviations(prefixes)).text(node)


class _Renderer:
    def __init__(self, names: Abbreviations) -> None:
        self._name = names.name

    def text(self, value: Any) -> str:
        value_type = type(value)
        if value_type in _ENTITY_TYPES:
            return self._name(value.iri)
        if isinstance(value, str):
            return self._name(value)
        if value_type is ex.Literal:
            return literal_text(value, self._name)
        if value_type is tuple:
            return " ".join(map(self.text, value))
        if value_type is int:
            return str(value)
        if value_type is ex.AnonymousIndividual:
            return f"_:{node_id(value.id)}"
        if value_type is ex.Facet:
            return self.text(astuple(value))
        if value_type is ax.ObjectPropertyChain and len(value.properties) == 1:
            return self.text(value.properties)
        notes = self.text(value.annotations) + " " if getattr(value, "annotations", ()) else ""
        return f"{value_type.__name__}({notes}{self._arguments(value)})"

    def _arguments(self, node: ex.Node) -> str:
        text = self.text
        if type(node) is ax.Declaration:
            return f"{type(node.entity).__name__}({text(node.entity)})"
        if type(node) is ax.HasKey:
            return f"{text(node.expression)} ({text(node.object_properties)}) ({text(node.data_properties)})"
        if type(node) is ax.DLSafeRule:
            return f"Body({text(node.body)}) Head({text(node.head)})"
        return " ".join(map(text, arguments_of(node)))
