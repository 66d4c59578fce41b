"""The OBO Graphs objects that best express an axiom."""

from collections.abc import Iterable, Sequence
from typing import Any

from ontocarve.formats.obo.annotations import TRUE
from ontocarve.formats.obo.tags import SCOPES, TAG_IRIS
from ontocarve.formats.obographs import schema
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.vocabulary import OBO_IN_OWL

BOUNDS = "domain_range_axioms"

_TAGS = {iri: tag for tag, iri in TAG_IRIS.items()}
_Stated = ax.AnnotationAssertion | ax.Annotation
Field = tuple[str, Any]
"""The name of a field, and its value or one member of its list."""


def meta_of(statements: Sequence[_Stated]) -> schema.Meta | None:
    if not statements:
        return None
    meta = schema.Meta()
    for stated in statements:
        if found := meta_field(stated, has_definition=meta.definition is not None):
            add(meta, found)
    return meta


def add(element: schema.Element, field: Field) -> None:
    name, value = field
    if isinstance(members := getattr(element, name), list):
        members.append(value)
    else:
        setattr(element, name, value)


def meta_field(stated: _Stated, has_definition: bool) -> Field | None:
    tag, value, notes = _TAGS.get(stated.property.iri), stated.value, stated.annotations
    if isinstance(value, ex.AnonymousIndividual):
        return None
    if isinstance(value, str):
        text = value
        if tag == "subset" and not notes:
            return "subsets", text
    else:
        text = value.text
        if tag == "is_obsolete" and value == TRUE:
            return "deprecated", True
        if tag == "comment" and not notes:
            return "comments", text
        if tag == "def" and not has_definition:
            return "definition", _sourced(text, notes)
        if tag in SCOPES:
            return "synonyms", _sourced(text, notes, stated.property.iri.removeprefix(OBO_IN_OWL))
        if tag == "xref":
            return "xrefs", schema.Value(val=text, meta=meta_of(notes))
    return "basic_property_values", schema.Value(pred=stated.property.iri, val=text, meta=meta_of(notes))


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
    value.meta = meta_of(others)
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


def graph_field(axiom: ax.Axiom) -> Field | None:
    """For any axiom but a declaration or an annotation assertion."""
    meta = meta_of(axiom.annotations)
    if edge := _edge(axiom):
        edge.meta = meta
        return "edges", edge
    match axiom:
        case ax.EquivalentClasses(operands) if ids := _iris(operands):
            return "equivalent_nodes_sets", schema.EquivalentNodesSet(node_ids=ids, meta=meta)
        case ax.EquivalentClasses([ex.Class(defined), definition]) if found := _definition(
            defined, definition
        ):
            found.meta = meta
            return "logical_definition_axioms", found
        case ax.SubObjectPropertyOf(ax.ObjectPropertyChain(links), ex.ObjectProperty(id)) if ids := _iris(
            links
        ):
            return "property_chain_axioms", schema.PropertyChain(
                predicate_id=id, chain_predicate_ids=ids, meta=meta
            )
        case ax.ObjectPropertyDomain(ex.ObjectProperty(id), ex.Class(domain)):
            return BOUNDS, schema.DomainRange(predicate_id=id, domain_class_ids=[domain], meta=meta)
        case ax.ObjectPropertyRange(ex.ObjectProperty(id), ex.Class(range_)):
            return BOUNDS, schema.DomainRange(predicate_id=id, range_class_ids=[range_], meta=meta)
        case ax.SubClassOf(ex.Class(sub), ex.ObjectAllValuesFrom(ex.ObjectProperty(id), ex.Class(obj))):
            edge = schema.Edge(sub=sub, pred=id, obj=obj, meta=meta)
            return BOUNDS, schema.DomainRange(predicate_id=id, all_values_from_edges=[edge])
    return None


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


def merged(entries: Iterable[schema.DomainRange]) -> list[schema.DomainRange]:
    """One entry for each property, as ROBOT writes them, unless their annotations differ."""
    found: dict[tuple[str, str], schema.DomainRange] = {}
    for entry in entries:
        first = found.setdefault((entry.predicate_id, repr(entry.meta)), entry)
        if first is not entry:
            first.domain_class_ids += entry.domain_class_ids
            first.range_class_ids += entry.range_class_ids
            first.all_values_from_edges += entry.all_values_from_edges
    return list(found.values())
