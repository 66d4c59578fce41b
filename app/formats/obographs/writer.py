"""Writes what OBO Graphs can hold of an ontology, and finds the rest by reading that back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import BinaryIO

import msgspec

from ontocarve.formats.context import Context
from ontocarve.formats.losses import with_losses_noted
from ontocarve.formats.obo.annotations import TRUE
from ontocarve.formats.obo.drafting import english_first
from ontocarve.formats.obo.tags import SCOPES, TAG_IRIS
from ontocarve.formats.obographs import schema
from ontocarve.formats.obographs.reader import Mapping, translate
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import OBO_IN_OWL

_TAGS = {iri: tag for tag, iri in TAG_IRIS.items()}
_Stated = ax.AnnotationAssertion | ax.Annotation


def write(ontology: Ontology, out: BinaryIO) -> list[ax.Axiom]:
    """An axiom counts as left out even if its text is there without its language, datatype or annotations."""
    axioms = dict.fromkeys(ontology.axioms)
    graph = schema.Graph(id=ontology.iri, nodes=_nodes(axioms))
    mapping = Mapping(graph.nodes, Context())
    for axiom in sorted(
        (axiom for axiom in axioms if not isinstance(axiom, ax.AnnotationAssertion)), key=repr
    ):
        edge = _edge(axiom)
        if edge is None:
            _add_structure(graph, axiom)
        elif ax.bare(mapping.edge(edge)) == ax.bare(axiom):
            edge.meta = _meta(axiom.annotations)
            graph.edges.append(edge)
    graph.domain_range_axioms = _merged(graph.domain_range_axioms)
    document = schema.GraphDocument(graphs=[graph])
    held = set(translate(document, Context()).axioms)
    left_out = [axiom for axiom in axioms if axiom not in held]
    logic = {ax.bare(axiom) for axiom in held if isinstance(axiom, ax.LogicalAxiom)}
    lost = [axiom for axiom in left_out if ax.bare(axiom) not in logic]
    graph.meta = _meta(with_losses_noted(ontology, left_out, lost).annotations) or schema.Meta()
    graph.meta.version = ontology.version_iri
    out.write(msgspec.json.format(msgspec.json.encode(document)) + b"\n")
    return left_out


def _nodes(axioms: Iterable[ax.Axiom]) -> list[schema.Node]:
    about: defaultdict[str, list[_Stated]] = defaultdict(list)
    declared: set[ex.Entity] = set()
    for axiom in axioms:
        if isinstance(axiom, ax.AnnotationAssertion) and isinstance(axiom.subject, str):
            about[axiom.subject].append(axiom)
        elif isinstance(axiom, ax.Declaration) and type(axiom.entity) in schema.NODE_TYPES:
            declared.add(axiom.entity)
    # A node has one type, so a punned IRI keeps the first of its kinds.
    types = {
        entity.iri: spelling
        for kind, spelling in reversed(schema.NODE_TYPES.items())
        for entity in declared
        if type(entity) is kind
    }
    nodes = []
    for iri in sorted(about.keys() | types.keys()):
        stated = sorted(about[iri], key=english_first)
        labels = (found for found in stated if _TAGS.get(found.property.iri) == "name" and _text(found))
        label = next(labels, None)
        node_type, property_type = types.get(iri, (None, None))
        meta = _meta([found for found in stated if found is not label or found.annotations])
        text = None if label is None else _text(label)
        nodes.append(schema.Node(id=iri, lbl=text, type=node_type, property_type=property_type, meta=meta))
    return nodes


def _text(stated: _Stated) -> str | None:
    return stated.value.text if isinstance(stated.value, ex.Literal) else None


def _meta(statements: Sequence[_Stated]) -> schema.Meta | None:
    if not statements:
        return None
    meta = schema.Meta()
    for stated in statements:
        tag, text, notes = _TAGS.get(stated.property.iri), _text(stated), stated.annotations
        if tag == "is_obsolete" and stated.value == TRUE:
            meta.deprecated = True
        elif tag == "subset" and isinstance(stated.value, str) and not notes:
            meta.subsets.append(stated.value)
        elif tag == "comment" and text is not None and not notes:
            meta.comments.append(text)
        elif tag == "def" and text is not None and meta.definition is None:
            meta.definition = _sourced(text, notes)
        elif tag in SCOPES and text is not None:
            meta.synonyms.append(_sourced(text, notes, stated.property.iri.removeprefix(OBO_IN_OWL)))
        elif tag == "xref" and text is not None:
            meta.xrefs.append(schema.Value(val=text, meta=_meta(notes)))
        elif not isinstance(stated.value, ex.AnonymousIndividual):
            value = stated.value if isinstance(stated.value, str) else text
            meta.basic_property_values.append(
                schema.Value(pred=stated.property.iri, val=value, meta=_meta(notes))
            )
    return meta


def _sourced(text: str, notes: Iterable[ax.Annotation], scope: str | None = None) -> schema.Value:
    value, others = schema.Value(pred=scope, val=text), []
    for note in notes:
        tag = None if note.annotations else _TAGS.get(note.property.iri)
        if tag == "xref" and isinstance(note.value, ex.Literal):
            value.xrefs.append(note.value.text)
        elif tag == "has_synonym_type" and scope and isinstance(note.value, str) and not value.synonym_type:
            value.synonym_type = note.value
        else:
            others.append(note)
    value.meta = _meta(others)
    return value


def _edge(axiom: ax.Axiom) -> schema.Edge | None:
    match axiom:
        case ax.SubClassOf(ex.Class(sub), ex.Class(obj)):
            pred = "is_a"
        case ax.SubClassOf(
            ex.Class(sub), ex.ObjectSomeValuesFrom(ex.ObjectProperty(pred), ex.Class(obj))
        ) | ax.ObjectPropertyAssertion(
            ex.ObjectProperty(pred), ex.NamedIndividual(sub), ex.NamedIndividual(obj)
        ):
            pass
        case (
            ax.SubObjectPropertyOf(ex.ObjectProperty(sub), ex.ObjectProperty(obj))
            | ax.SubDataPropertyOf(ex.DataProperty(sub), ex.DataProperty(obj))
            | ax.SubAnnotationPropertyOf(ex.AnnotationProperty(sub), ex.AnnotationProperty(obj))
        ):
            pred = "subPropertyOf"
        case ax.InverseObjectProperties([ex.ObjectProperty(sub), ex.ObjectProperty(obj)]):
            pred = "inverseOf"
        case ax.ClassAssertion(ex.Class(obj), ex.NamedIndividual(sub)):
            pred = "type"
        case _:
            return None
    return schema.Edge(sub=sub, pred=pred, obj=obj)


def _add_structure(graph: schema.Graph, axiom: ax.Axiom) -> None:
    meta, bounds = _meta(axiom.annotations), graph.domain_range_axioms
    match axiom:
        case ax.EquivalentClasses(operands) if ids := _iris(operands):
            graph.equivalent_nodes_sets.append(schema.EquivalentNodesSet(node_ids=ids, meta=meta))
        case ax.EquivalentClasses([ex.Class(defined), definition]):
            if found := _definition(defined, definition):
                found.meta = meta
                graph.logical_definition_axioms.append(found)
        case ax.SubObjectPropertyOf(ax.ObjectPropertyChain(links), ex.ObjectProperty(id)) if ids := _iris(
            links
        ):
            graph.property_chain_axioms.append(
                schema.PropertyChain(predicate_id=id, chain_predicate_ids=ids, meta=meta)
            )
        case ax.ObjectPropertyDomain(ex.ObjectProperty(id), ex.Class(domain)):
            bounds.append(schema.DomainRange(predicate_id=id, domain_class_ids=[domain], meta=meta))
        case ax.ObjectPropertyRange(ex.ObjectProperty(id), ex.Class(range_)):
            bounds.append(schema.DomainRange(predicate_id=id, range_class_ids=[range_], meta=meta))
        case ax.SubClassOf(ex.Class(sub), ex.ObjectAllValuesFrom(ex.ObjectProperty(id), ex.Class(obj))):
            edge = schema.Edge(sub=sub, pred=id, obj=obj, meta=meta)
            bounds.append(schema.DomainRange(predicate_id=id, all_values_from_edges=[edge]))


def _iris(operands: Sequence[ex.Node]) -> list[str] | None:
    """None unless every operand is a name."""
    iris = [operand.iri for operand in operands if isinstance(operand, ex.Entity)]
    return iris if len(iris) == len(operands) else None


def _definition(defined: str, expression: ex.ClassExpression) -> schema.LogicalDefinition | None:
    parts = expression.operands if isinstance(expression, ex.ObjectIntersectionOf) else (expression,)
    definition = schema.LogicalDefinition(defined_class_id=defined)
    for part in parts:
        match part:
            case ex.Class(genus):
                definition.genus_ids.append(genus)
            case ex.ObjectSomeValuesFrom(ex.ObjectProperty(relation), ex.Class(filler)):
                definition.restrictions.append(schema.Restriction(property_id=relation, filler_id=filler))
            case _:
                return None
    return definition


def _merged(entries: Iterable[schema.DomainRange]) -> list[schema.DomainRange]:
    """One entry for each property, as ROBOT writes them, unless their annotations differ."""
    merged: dict[tuple[str, str], schema.DomainRange] = {}
    for entry in entries:
        first = merged.setdefault((entry.predicate_id, repr(entry.meta)), entry)
        if first is not entry:
            first.domain_class_ids += entry.domain_class_ids
            first.range_class_ids += entry.range_class_ids
            first.all_values_from_edges += entry.all_values_from_edges
    return list(merged.values())
