"""One axiom a line, sorted, and without comments, which HermiT's parser refuses."""

from collections.abc import Mapping
from itertools import filterfalse
from types import MappingProxyType
from typing import Any, BinaryIO

from msgspec.structs import astuple

from ontocarve.formats.grammar import arguments_of, lacks_an_operand, section_of
from ontocarve.formats.names import Abbreviations, bracketed, literal_text, node_id, usable_prefixes
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.ontology import Ontology

_ENTITY_TYPES = frozenset(ex.ENTITY_TYPES)


def write(ontology: Ontology, out: BinaryIO) -> list[ax.Axiom]:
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
    lines = sorted(set(map(renderer.line, filterfalse(lacks_an_operand, ontology.axioms))))
    out.writelines(f"{name}({notes}{body})\n".encode() for _, name, body, notes in lines)
    out.write(b")\n")
    return list(filter(lacks_an_operand, ontology.axioms))


def render(node: ex.Node, prefixes: Mapping[str, str] = MappingProxyType({})) -> str:
    """An axiom or expression. Only the given prefixes are used."""
    return _Renderer(Abbreviations(prefixes)).text(node)


class _Renderer:
    def __init__(self, names: Abbreviations) -> None:
        self._names = names

    def line(self, axiom: ax.Axiom) -> tuple[int, str, str, str]:
        """The parts of an axiom's line, in the order by which lines are sorted."""
        return section_of(axiom), type(axiom).__name__, self._arguments(axiom), self._annotations(axiom)

    def text(self, value: Any) -> str:
        value_type = type(value)
        if value_type in _ENTITY_TYPES:
            return self._names[value.iri]
        if value_type is str:
            return self._names[value]
        if value_type is ex.Literal:
            return literal_text(value, self._names)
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
        notes = self._annotations(value) if isinstance(value, ax.Annotated) else ""
        return f"{value_type.__name__}({notes}{self._arguments(value)})"

    def _annotations(self, node: ax.Annotated) -> str:
        return self.text(node.annotations) + " " if node.annotations else ""

    def _arguments(self, node: ex.Node) -> str:
        text = self.text
        if type(node) is ax.Declaration:
            return f"{type(node.entity).__name__}({text(node.entity)})"
        if type(node) is ax.HasKey:
            return f"{text(node.expression)} ({text(node.object_properties)}) ({text(node.data_properties)})"
        if type(node) is ax.DLSafeRule:
            return f"Body({text(node.body)}) Head({text(node.head)})"
        return " ".join(map(text, arguments_of(node)))
