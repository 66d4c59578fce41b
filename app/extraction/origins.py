"""Which ontology defines a term, for rdfs:isDefinedBy."""

from collections.abc import Iterator, Mapping, Sequence

from ontocarve.owl.axioms import AnnotationAssertion, Axiom
from ontocarve.owl.expressions import AnnotationProperty, Entity
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import UNDECLARED, Column, StoredOntology
from ontocarve.owl.vocabulary import DC, DCTERMS, LABEL_PROPERTIES, OBO, OBO_IN_OWL, RDFS, SKOS, is_reserved

_DEFINED_BY = AnnotationProperty(RDFS + "isDefinedBy")
# Files repeat these vocabularies' declarations, and do not import them.
_COMMON_VOCABULARIES = (DC, DCTERMS, SKOS, "http://xmlns.com/foaf/0.1/")


def source_annotations(
    source: StoredOntology, axioms: Sequence[Axiom], given: Mapping[str, str]
) -> list[AnnotationAssertion]:
    """An rdfs:isDefinedBy for each entity of the axioms that has none and is not built in."""
    stated = {a.subject for a in axioms if isinstance(a, AnnotationAssertion) and a.property == _DEFINED_BY}
    entities = {e.iri: e for e in sorted(signature(axioms), key=repr) if not is_reserved(e.iri)}
    found = ((iri, given.get(iri) or _defining_ontology(source, entity)) for iri, entity in entities.items())
    return [AnnotationAssertion(_DEFINED_BY, iri, by) for iri, by in found if by and iri not in stated]


def is_named_after(iri: str, ontology_iri: str | None) -> bool:
    """Whether an IRI, or the start of some, lies in the ontology's own namespace."""
    if ontology_iri is None:
        return False
    if iri.startswith(OBO) and ontology_iri.startswith(OBO):
        # An ontology's editions are at …/obo/go/go-base.owl and the like.
        own = ontology_iri.removeprefix(OBO).partition("/")[0].removesuffix(".owl")
        return _obo_ontology(iri if "_" in iri or "#" in iri else f"{iri}_") == f"{OBO}{own}.owl"
    return iri.startswith(_namespaces(ontology_iri))


def _obo_ontology(iri: str) -> str:
    """ROBOT's rule: …/obo/GO_0005739 is defined by …/obo/go.owl."""
    separator = next(mark for mark in "#_/" if mark in iri)
    return iri.rpartition(separator)[0].lower().removesuffix(".owl") + ".owl"


def _defining_ontology(source: StoredOntology, entity: Entity) -> str | None:
    iri = entity.iri
    if iri.startswith((OBO, OBO_IN_OWL)):
        return _obo_ontology(iri)
    names = [document.iri for document in source.documents]
    if owners := [name for name in names if name and is_named_after(iri, name)]:
        return max(owners, key=len)
    if iri.startswith(_COMMON_VOCABULARIES):
        return next(filter(iri.startswith, _COMMON_VOCABULARIES)).removesuffix("#")
    entity_id = source.find(entity)
    origins = () if entity_id is None else _origins(source, entity_id)
    return next((names[origin] for origin in origins if origin != UNDECLARED), None)


def _namespaces(ontology_iri: str) -> tuple[str, ...]:
    stem = ontology_iri.rstrip("#/")
    return tuple(start + mark for start in (stem, stem.removesuffix(".owl")) for mark in "#/")


def _origins(source: StoredOntology, entity_id: int) -> Iterator[int]:
    """The documents that label it, declare it and use it. Editors also declare what they only import."""
    rows = source.assertions[source.subjects[entity_id]]
    for label in source.property_ids(LABEL_PROPERTIES):
        yield from sorted(rows[rows[:, Column.PROPERTY] == label, Column.ORIGIN].tolist())
    yield int(source.declared[entity_id])
    yield from sorted(source.statements.take(source.mentions[entity_id]).values[:, 2].tolist())
