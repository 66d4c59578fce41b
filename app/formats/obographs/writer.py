"""Writes what OBO Graphs can hold of an ontology, and finds the rest by reading each pattern back."""

from collections.abc import Iterator
from functools import partial
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from ontocarve.formats.context import Context
from ontocarve.formats.json_text import INDENT, json_text
from ontocarve.formats.losses import with_losses_noted
from ontocarve.formats.obo.annotations import TRUE
from ontocarve.formats.obographs import schema
from ontocarve.formats.obographs.elements import BOUNDS, Field, add, graph_field, merged, meta_field, meta_of
from ontocarve.formats.obographs.reader import OBO_ID, WEB_ADDRESS, Mapping
from ontocarve.formats.outline import Entry, Frame, Level, Outline
from ontocarve.formats.patterns import Pattern, Patterns
from ontocarve.formats.slot_values import Values
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import language_rank
from ontocarve.owl.vocabulary import LABEL

_GRAPH_DEPTH = 3
_SECTIONS = [name for name in schema.Graph.__struct_fields__ if name != "lbl"]
_NODES = _SECTIONS.index("nodes")
_META = schema.Meta.__struct_fields__
_ONCE = ("lbl", "type", "definition", "deprecated")
_SPELLINGS = {
    name: spelling
    for element in (schema.Graph, schema.Meta)
    for name, spelling in zip(element.__struct_fields__, element.__struct_encode_fields__, strict=True)
}


class _Item(NamedTuple):
    name: str
    value: Any
    is_exact: bool = False
    has_logic: bool = False
    """Whether its axiom comes back at least without annotations."""


def write(ontology: Ontology, out: BinaryIO) -> CodedAxioms:
    """An axiom counts as left out even if its text is there without its language, datatype or annotations."""
    axioms = CodedAxioms.of(ontology.axioms)
    patterns = _patterns(axioms)
    iris = {entity.iri for entity in signature(each.axiom for each in patterns.examples)}
    nodes = [_node(iri, kinds[0]) for iri in iris if (kinds := _node_kinds(patterns.kinds(iri)))]
    entries = list(map(partial(_entries, Mapping(nodes, Context())), patterns, patterns.examples))
    # A property has one object for all its bounds, so those are put together here.
    is_bound = patterns.mask(
        [any(entry.item.name == BOUNDS for entry in listed)] * len(pattern.versions)
        for pattern, listed in zip(patterns, entries, strict=True)
    )
    bounds = merged(found[1] for axiom in axioms.where(is_bound) if (found := graph_field(axiom)))
    outline = Outline(
        patterns, entries, (Entry(_Item(BOUNDS, each), _SECTIONS.index(BOUNDS)) for each in bounds)
    )

    is_left_out = ~outline.held(lambda entry: entry.item.is_exact)
    kept = axioms.statements[outline.held(lambda entry: entry.item.has_logic), 0]
    left_out, lost = axioms.where(is_left_out), axioms.where(~np.isin(axioms.statements[:, 0], kept))
    outline.keep(outline.flags(lambda entry: entry.item.value is not None))
    meta = meta_of(with_losses_noted(ontology, left_out, lost).annotations) or schema.Meta()
    meta.version = ontology.version_iri
    start, _, end = json_text(
        schema.GraphDocument(graphs=[schema.Graph(id=ontology.iri, meta=meta)])
    ).rpartition(_line(_GRAPH_DEPTH - 1, "}"))
    out.write(start.encode())
    out.writelines(outline.chunks(_framed))
    out.write(f"{_line(_GRAPH_DEPTH - 1, '}')}{end}\n".encode())
    return left_out


def _patterns(axioms: CodedAxioms) -> Patterns:
    """Groups the axioms so that all values of a slot read back in the same way."""
    values = Values(axioms)
    values.require(lambda iri: ":" in iri and iri[0] != '"' and not OBO_ID.fullmatch(iri), values.is_iri)
    values.is_fixed |= (axioms.strings == "") | (axioms.strings == TRUE.text)
    values.variants[values.failing(WEB_ADDRESS.fullmatch, values.is_iri | values.is_text)] = 1
    return Patterns(values)


def _entries(reader: Mapping, pattern: Pattern, example: Pattern) -> list[Entry[_Item]]:
    entries = []
    for version, (axiom, real) in enumerate(zip(pattern.stated, example.stated, strict=True)):
        for ((name, value), is_spare), (field, _) in zip(_fields(axiom), _fields(real), strict=True):
            read = list(reader.axioms(_graph(real, field)))
            has_logic = ax.bare(real) in map(ax.bare, read)
            if has_logic or name not in _SECTIONS:
                item = _Item(name, None if name == BOUNDS else value, real in read, has_logic)
                entries.append(
                    _entry(axiom, item)._replace(version=version, single=name in _ONCE, spare=is_spare)
                )
    return entries


def _fields(axiom: ax.Axiom) -> Iterator[tuple[Field, bool]]:
    """The fields that can hold the axiom, each with whether it is only a fallback."""
    if isinstance(axiom, ax.Declaration):
        yield from ((("type", kind), False) for kind in _node_kinds([type(axiom.entity)]))
    elif not isinstance(axiom, ax.AnnotationAssertion):
        yield from ((field, False) for field in [graph_field(axiom)] if field)
    elif isinstance(axiom.subject, str) and (field := meta_field(axiom, has_definition=False)):
        is_label = (
            axiom.property.iri == LABEL and isinstance(axiom.value, ex.Literal) and bool(axiom.value.text)
        )
        if is_label:
            yield ("lbl", field[1].val), False
        yield field, is_label and not axiom.annotations
        if field[0] == "definition" and (second := meta_field(axiom, has_definition=True)):
            yield second, True


def _entry(axiom: ax.Axiom, item: _Item) -> Entry[_Item]:
    if isinstance(axiom, ax.Declaration):
        # A node has one type, so a punned IRI keeps the first of its kinds.
        return Entry(item, _NODES, axiom.entity.iri, 0, 1, list(schema.NODE_TYPES).index(item.value))
    if not isinstance(axiom, ax.AnnotationAssertion):
        return Entry(item, _SECTIONS.index(item.name))
    rank = language_rank(axiom.value.language if isinstance(axiom.value, ex.Literal) else "")
    part, group = (0, 0) if item.name == "lbl" else (1, _META.index(item.name))
    return Entry(item, _NODES, axiom.subject, part, group, rank)  # type: ignore[arg-type]


def _graph(axiom: ax.Axiom, field: Field) -> schema.Graph:
    """A graph that has only this field."""
    if isinstance(axiom, ax.Declaration):
        return schema.Graph(nodes=[_node(axiom.entity.iri, field[1])])
    if not isinstance(axiom, ax.AnnotationAssertion):
        add(graph := schema.Graph(), field)
        return graph
    node = schema.Node(id=str(axiom.subject), meta=(meta := schema.Meta()))
    add(node if field[0] == "lbl" else meta, field)
    return schema.Graph(nodes=[node])


def _node_kinds(kinds: list[type[ex.Entity]]) -> list[type[ex.Entity]]:
    return [kind for kind in schema.NODE_TYPES if kind in kinds]


def _node(iri: str, kind: type[ex.Entity]) -> schema.Node:
    node_type, property_type = schema.NODE_TYPES[kind]
    return schema.Node(id=iri, type=node_type, property_type=property_type)


def _framed(entry: Entry[_Item], frame: Frame[_Item]) -> str:
    depth, name = _GRAPH_DEPTH + 1, _SPELLINGS[_SECTIONS[entry.section]]
    text = "," + _line(_GRAPH_DEPTH, f'"{name}": [') * (frame.opens >= Level.SECTION)
    if entry.section != _NODES:
        text += _line(depth, json_text(entry.item.value, depth))
    else:
        if frame.opens >= Level.SUBJECT:
            text += _line(depth, "{") + _line(depth + 1, f'"id": {json_text(entry.subject)},')
        text += (_in_meta if entry.part else _in_node)(entry.item, frame, depth + 1)
        text += _line(depth, "}") * (frame.closes >= Level.SUBJECT)
    return text + _line(_GRAPH_DEPTH, "]") * (frame.closes >= Level.SECTION)


def _in_node(item: _Item, frame: Frame[_Item], depth: int) -> str:
    fields = (
        [item[:2]]
        if item.name == "lbl"
        else zip(("type", "propertyType"), schema.NODE_TYPES[item.value], strict=True)
    )
    return ",".join(_line(depth, f'"{name}": {json_text(value)}') for name, value in fields if value)


def _in_meta(item: _Item, frame: Frame[_Item], depth: int) -> str:
    text, name = _line(depth, '"meta": {') * (frame.opens >= Level.PART), _SPELLINGS[item.name]
    if item.name in _ONCE:
        text += _line(depth + 1, f'"{name}": {json_text(item.value, depth + 1)}')
    else:
        text += _line(depth + 1, f'"{name}": [') * (frame.opens >= Level.GROUP)
        text += _line(depth + 2, json_text(item.value, depth + 2))
        text += _line(depth + 1, "]") * (frame.closes >= Level.GROUP)
    return text + _line(depth, "}") * (frame.closes >= Level.PART)


def _line(depth: int, text: str) -> str:
    return f"\n{depth * INDENT}{text}"
