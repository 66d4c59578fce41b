"""Reads OBO Graphs into the axioms from which ROBOT would have written it."""

import codecs
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import BinaryIO

import msgspec

from ontocarve.formats.context import Context
from ontocarve.formats.grammar import Malformed
from ontocarve.formats.obo.annotations import TRUE, Annotations
from ontocarve.formats.obo.names import Names
from ontocarve.formats.obo.stanzas import decoded
from ontocarve.formats.obo.tags import tag_iri
from ontocarve.formats.obographs import schema
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import OBO_IN_OWL, OWL, RDF, RDFS

_KEY = re.compile(rb'"([\w@$-]++)"\s*+:')
_BYTE_OFFSET = re.compile(r"\(byte (\d+)\)")
WEB_ADDRESS = re.compile(r'https?://[^\s<>"{}|\\^`]+')
OBO_ID = re.compile(r"(?!(?:urn|mailto|tag|file|doi):)[A-Za-z][\w.-]*:[\w.-]+")
_KINDS = {spelling: kind for kind, spelling in schema.NODE_TYPES.items()}
_PREDICATES = {
    RDFS + "subClassOf": "is_a",
    RDFS + "subPropertyOf": "subPropertyOf",
    OWL + "inverseOf": "inverseOf",
    RDF + "type": "type",
}
_Statement = tuple[ex.AnnotationProperty, ax.AnnotationValue, Annotations]


def read(stream: BinaryIO, context: Context) -> Ontology:
    data = stream.read().removeprefix(codecs.BOM_UTF8)
    document = _parsed(data)
    for key in sorted({match[1].decode() for match in _KEY.finditer(data)} - schema.FIELD_NAMES):
        context.warn("unknown_field", "Fields that OBO Graphs does not define were left out.", key)
    del data
    context.progress(0.3, "parsing")
    return translate(document, context)


def translate(document: schema.GraphDocument, context: Context) -> Ontology:
    """Several graphs are an ontology and its imports, so they are read as one under the first's name."""
    root = document.graphs[0] if document.graphs else schema.Graph()
    mapping = Mapping([node for graph in document.graphs for node in graph.nodes], context)
    return Ontology(
        iri=root.id or None,
        version_iri=(root.id and root.meta and root.meta.version) or None,
        annotations=ex.as_set((*mapping.notes(document.meta), *mapping.notes(root.meta, root.lbl))),
        axioms=[axiom for graph in document.graphs for axiom in mapping.axioms(graph)],
    )


def _parsed(data: bytes) -> schema.GraphDocument:
    try:
        return msgspec.json.decode(data, type=schema.GraphDocument)
    except msgspec.ValidationError as error:
        raise InputError("syntax_error", f"The JSON is not OBO Graphs: {error}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        decoded(data)  # Names the line if the fault is in the encoding.
        offset = _BYTE_OFFSET.search(str(error))
        line = data.count(b"\n", 0, int(offset[1]) if offset else len(data)) + 1
        cause = str(error) if offset else "the JSON ends early; is the file cut short?"
        raise Malformed(cause).at(line) from error
    except RecursionError as error:
        raise _too_deep() from error


def _too_deep() -> InputError:
    return InputError("nesting_limit", f"The JSON is nested more than {ex.MAX_NESTING} deep.")


class Mapping:
    """An edge does not say what it links, so its nodes' types decide which axiom it is."""

    def __init__(self, nodes: Sequence[schema.Node], context: Context) -> None:
        self._context = context
        names = Names(None, {})
        self._iri = cache(lambda id: names.iri(id) if OBO_ID.fullmatch(id) else id)
        self._class = cache(lambda id: ex.Class(self._iri(id)))
        self._relation = cache(lambda id: ex.ObjectProperty(self._iri(id)))
        self._property = cache(lambda id: ex.AnnotationProperty(self._iri(id)))
        self._tag = cache(lambda tag: ex.AnnotationProperty(tag_iri(tag)))
        self._annotating = {v.pred for node in nodes if node.meta for v in node.meta.basic_property_values}
        self._kinds = {self._iri(node.id): kind for node in nodes if (kind := self._kind(node))}

    def axioms(self, graph: schema.Graph) -> Iterator[ax.Axiom]:
        for node in graph.nodes:
            iri = self._iri(node.id)
            if kind := self._kind(node):
                yield ax.Declaration(kind(iri))
            for property, value, notes in self._statements(node.meta, node.lbl, 0):
                yield ax.AnnotationAssertion(property, iri, value, annotations=notes)
        yield from map(self.edge, graph.edges)
        for same in graph.equivalent_nodes_sets:
            yield from self._equivalence(same)
        for definition in graph.logical_definition_axioms:
            yield from self._definition(definition)
        for bounds in graph.domain_range_axioms:
            yield from self._domain_and_range(bounds)
        for chain in graph.property_chain_axioms:
            links = tuple(map(self._relation, chain.chain_predicate_ids))
            if not links:
                raise InputError("syntax_error", f"The property chain of {chain.predicate_id} is empty.")
            sub = ax.ObjectPropertyChain(links) if len(links) > 1 else links[0]
            yield ax.SubObjectPropertyOf(
                sub, self._relation(chain.predicate_id), annotations=self.notes(chain.meta)
            )

    def edge(self, edge: schema.Edge) -> ax.Axiom:
        sub, pred, obj, notes = (
            self._iri(edge.sub),
            self._iri(edge.pred),
            self._iri(edge.obj),
            self.notes(edge.meta),
        )
        kinds = self._kinds.get(sub), self._kinds.get(obj)
        match _PREDICATES.get(pred, pred):
            case "is_a" | "subPropertyOf" if ex.AnnotationProperty in kinds:
                return ax.SubAnnotationPropertyOf(self._property(sub), self._property(obj), annotations=notes)
            case "is_a" | "subPropertyOf" if ex.DataProperty in kinds:
                return ax.SubDataPropertyOf(ex.DataProperty(sub), ex.DataProperty(obj), annotations=notes)
            case "is_a" if kinds != (ex.ObjectProperty, ex.ObjectProperty):
                return ax.SubClassOf(self._class(sub), self._class(obj), annotations=notes)
            case "is_a" | "subPropertyOf":
                return ax.SubObjectPropertyOf(self._relation(sub), self._relation(obj), annotations=notes)
            case "inverseOf":
                return ax.InverseObjectProperties(
                    (self._relation(sub), self._relation(obj)), annotations=notes
                )
            case "type":
                return ax.ClassAssertion(self._class(obj), ex.NamedIndividual(sub), annotations=notes)
        if ex.NamedIndividual in kinds and kinds[0] is not ex.Class:
            ends = ex.NamedIndividual(sub), ex.NamedIndividual(obj)
            return ax.ObjectPropertyAssertion(self._relation(pred), *ends, annotations=notes)
        restriction = ex.ObjectSomeValuesFrom(self._relation(pred), self._class(obj))
        return ax.SubClassOf(self._class(sub), restriction, annotations=notes)

    def notes(self, meta: schema.Meta | None, label: str | None = None, depth: int = 0) -> Annotations:
        if depth > ex.MAX_NESTING // 2:
            raise _too_deep()
        statements = self._statements(meta, label, depth)
        return tuple(
            ax.Annotation(property, value, annotations=notes) for property, value, notes in statements
        )

    def _kind(self, node: schema.Node) -> type[ex.Entity] | None:
        if node.type == "PROPERTY" and not node.property_type:
            # Files from before 2022 do not tell properties apart.
            return ex.AnnotationProperty if node.id in self._annotating else ex.ObjectProperty
        return _KINDS.get((node.type or "", node.property_type))

    def _statements(self, meta: schema.Meta | None, label: str | None, depth: int) -> Iterator[_Statement]:
        if label:
            yield self._tag("name"), ex.Literal(label), ()
        if meta is None:
            return
        yield from ((self._tag("comment"), ex.Literal(comment), ()) for comment in meta.comments)
        yield from ((self._tag("subset"), self._subset(subset), ()) for subset in meta.subsets)
        if meta.deprecated:
            yield self._tag("is_obsolete"), TRUE, ()
        texts = [
            *((self._tag("def"), value) for value in (meta.definition,) if value),
            *((self._tag("xref"), value) for value in meta.xrefs),
            *((self._synonym_property(value.pred), value) for value in meta.synonyms),
        ]
        for property, value in texts:
            yield property, ex.Literal(_text(value)), self._about(value, depth)
        for value in meta.basic_property_values:
            if not value.pred:
                raise InputError("syntax_error", f"The property value {_text(value)[:60]!r} has no pred.")
            text = _text(value)
            target = text if WEB_ADDRESS.fullmatch(text) else ex.Literal(text)
            yield self._property(value.pred), target, self._about(value, depth)

    def _subset(self, subset: str) -> ax.AnnotationValue:
        """ROBOT writes a subset that was stated as text with its quotes."""
        return ex.Literal(subset[1:].rpartition('"')[0]) if subset.startswith('"') else self._iri(subset)

    def _synonym_property(self, pred: str | None) -> ex.AnnotationProperty:
        if not pred:
            return self._tag("RELATED")
        return self._property(pred if ":" in pred else OBO_IN_OWL + pred)

    def _about(self, value: schema.Value, depth: int) -> Annotations:
        notes = [ax.Annotation(self._tag("xref"), ex.Literal(xref)) for xref in value.xrefs]
        if value.synonym_type:
            notes.append(ax.Annotation(self._tag("has_synonym_type"), self._iri(value.synonym_type)))
        if value.meta or value.lbl:
            notes += self.notes(value.meta, value.lbl, depth + 1)
        return tuple(notes)

    def _equivalence(self, same: schema.EquivalentNodesSet) -> Iterator[ax.Axiom]:
        ids = [*same.node_ids, *filter(None, [same.representative_node_id])]
        if len(ids) > 1:
            yield ax.EquivalentClasses(tuple(map(self._class, ids)), annotations=self.notes(same.meta))

    def _definition(self, definition: schema.LogicalDefinition) -> Iterator[ax.Axiom]:
        defined, notes = self._class(definition.defined_class_id), self.notes(definition.meta)
        restrictions = [
            ex.ObjectSomeValuesFrom(self._relation(part.property_id), self._class(part.filler_id))
            for part in definition.restrictions
            if part and part.property_id and part.filler_id
        ]
        parts: list[ex.ClassExpression] = [*map(self._class, definition.genus_ids), *restrictions]
        if parts and len(restrictions) == len(definition.restrictions):
            yield ax.EquivalentClasses(
                (defined, ex.junction(ex.ObjectIntersectionOf, parts)), annotations=notes
            )
            return
        # Exporters write null for a part that they cannot hold. The rest is necessary, but not sufficient.
        detail = "A logical definition lacks a part, so the rest was read as superclasses only."
        self._context.warn("partial_definition", detail, defined.iri)
        yield from (ax.SubClassOf(defined, part, annotations=notes) for part in parts)

    def _domain_and_range(self, bounds: schema.DomainRange) -> Iterator[ax.Axiom]:
        relation, notes = self._relation(bounds.predicate_id), self.notes(bounds.meta)
        for id in bounds.domain_class_ids:
            yield ax.ObjectPropertyDomain(relation, self._class(id), annotations=notes)
        for id in bounds.range_class_ids:
            yield ax.ObjectPropertyRange(relation, self._class(id), annotations=notes)
        for edge in bounds.all_values_from_edges:
            if edge.pred == "inverseOf":
                detail = (
                    "A universal restriction on an inverse property has lost its filler and was left out."
                )
                self._context.warn("partial_restriction", detail, edge.sub)
            else:
                only = ex.ObjectAllValuesFrom(self._relation(edge.pred), self._class(edge.obj))
                yield ax.SubClassOf(self._class(edge.sub), only, annotations=self.notes(edge.meta))


def _text(value: schema.Value) -> str:
    if isinstance(value.val, str):
        return value.val
    return "" if value.val is None else msgspec.json.encode(value.val).decode()
