"""The objects of an OBO Graphs document."""

from __future__ import annotations

from msgspec import Struct

from ontocarve.owl import expressions as ex

NODE_TYPES: dict[type[ex.Entity], tuple[str, str | None]] = {
    ex.Class: ("CLASS", None),
    ex.ObjectProperty: ("PROPERTY", "OBJECT"),
    ex.DataProperty: ("PROPERTY", "DATA"),
    ex.AnnotationProperty: ("PROPERTY", "ANNOTATION"),
    ex.NamedIndividual: ("INDIVIDUAL", None),
}
"""A node's `type` and `propertyType`."""


class Element(Struct, kw_only=True, rename="camel", omit_defaults=True, gc=False):
    pass


class Described(Element, kw_only=True):
    meta: Meta | None = None


class Value(Described, kw_only=True):
    pred: str | None = None
    val: str | bool | int | float | None = None
    lbl: str | None = None
    synonym_type: str | None = None
    xrefs: list[str] = []


class Meta(Element, kw_only=True):
    definition: Value | None = None
    comments: list[str] = []
    subsets: list[str] = []
    synonyms: list[Value] = []
    xrefs: list[Value] = []
    basic_property_values: list[Value] = []
    version: str | None = None
    deprecated: bool = False


class Node(Described, kw_only=True):
    id: str
    lbl: str | None = None
    type: str | None = None
    property_type: str | None = None


class Edge(Described, kw_only=True):
    sub: str
    pred: str
    obj: str


class EquivalentNodesSet(Described, kw_only=True):
    representative_node_id: str | None = None
    node_ids: list[str] = []


class Restriction(Element, kw_only=True):
    property_id: str | None = None
    filler_id: str | None = None


class LogicalDefinition(Described, kw_only=True):
    defined_class_id: str
    genus_ids: list[str] = []
    restrictions: list[Restriction | None] = []


class DomainRange(Described, kw_only=True):
    predicate_id: str
    domain_class_ids: list[str] = []
    range_class_ids: list[str] = []
    all_values_from_edges: list[Edge] = []


class PropertyChain(Described, kw_only=True):
    predicate_id: str
    chain_predicate_ids: list[str] = []


class Graph(Described, kw_only=True):
    id: str | None = None
    lbl: str | None = None
    nodes: list[Node] = []
    edges: list[Edge] = []
    equivalent_nodes_sets: list[EquivalentNodesSet] = []
    logical_definition_axioms: list[LogicalDefinition] = []
    domain_range_axioms: list[DomainRange] = []
    property_chain_axioms: list[PropertyChain] = []


class GraphDocument(Described, kw_only=True):
    graphs: list[Graph]


FIELD_NAMES = frozenset(
    name
    for element in (*Element.__subclasses__(), *Described.__subclasses__())
    for name in element.__struct_encode_fields__
)
