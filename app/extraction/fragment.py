"""A fragment as a file of its own: logical content, with the declarations and annotations that go with it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from ontocarve.extraction.options import Presentation
from ontocarve.extraction.origins import source_annotations
from ontocarve.owl.arrays import NO_IDS, Array, distinct, distinct_rows
from ontocarve.owl.axioms import Annotation, AnnotationAssertion, Axiom, Declaration, LogicalAxiom
from ontocarve.owl.code import entities_in
from ontocarve.owl.errors import InputError
from ontocarve.owl.excerpt import (
    Excerpt,
    iri_values_in,
    store_excerpt,
    with_anonymous_annotated,
    with_axiom_annotations,
)
from ontocarve.owl.expressions import AnnotationProperty, Literal
from ontocarve.owl.merging import Share, store_amended
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import Column, StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.vocabulary import COMMENT, DC, LABEL_PROPERTIES, OBO_IN_OWL

_SOURCE = AnnotationProperty(DC + "source")
_OPTIONS_NOTE = "Ontocarve options: "
_SOURCE_NOTE = "Ontocarve source: sha256 "
_DEFINING_PROPERTIES = (*LABEL_PROPERTIES, COMMENT, OBO_IN_OWL + "hasScope")
"""What a subsetdef or synonymtypedef says."""
_COPIES_PER_DECODING = 20
"""How many axioms are copied as arrays in the time that one takes as a Python object."""


@dataclass(frozen=True)
class Content:
    axiom_ids: Array
    """The source's axioms that stay as it states them."""
    entity_ids: Array
    """Declared and annotated even if no axiom mentions them."""
    derived: Sequence[Axiom] = ()
    root_only: bool = False
    """Take no annotation from an imported document."""
    referenced_ids: Array = field(default_factory=lambda: NO_IDS)
    """Only declared and labelled, since an annotation's value names them."""
    trims: Sequence[str] = ()
    """The options that took something out of a module."""
    redact: Callable[[Share, Ontology], tuple[Share, Ontology]] | None = None
    """Applied to all that comes from the source."""

    def source_entities(self, source: StoredOntology) -> Array:
        """The sorted ids of all its entities that the source has."""
        mentioned = source.signatures.take(self.axiom_ids).values
        return distinct(self.entity_ids.astype(np.int32), mentioned, source.find_all(signature(self.derived)))

    def counts(self, source: StoredOntology) -> dict[str, int]:
        """The counts that it will have as a fragment, if it has no helpers."""
        ids = distinct(self.source_entities(source), self.referenced_ids)
        logical = len(self.axiom_ids) + sum(isinstance(axiom, LogicalAxiom) for axiom in self.derived)
        return source.counts(ids) | {"logical_axioms": logical}

    def effort(self, source: StoredOntology, presentation: Presentation) -> float:
        """About how long `store_fragment` takes, in decoded axioms."""
        ids = source.subjects[self.source_entities(source)]
        annotations = int((source.assertions.offsets[ids + 1] - source.assertions.offsets[ids]).sum())
        size = len(self.axiom_ids) + len(self.derived) + len(ids) + annotations
        return size if self.derived or presentation.annotate_with_source else size / _COPIES_PER_DECODING


def store_fragment(path: Path, source: StoredOntology, content: Content, presentation: Presentation) -> None:
    """Writes a file that `StoredOntology` opens and that needs nothing else."""
    if presentation.version_iri and not (presentation.output_iri or source.documents[0].iri):
        raise InputError(
            "no_output_iri",
            "A version IRI needs an ontology IRI, and the source has none. Give `output_iri`.",
        )
    excerpt = _excerpt(source, content, presentation)
    store_excerpt(path, source, excerpt, presentation.output_iri or source.documents[0].iri)
    texts = _attached_texts(source, excerpt.entity_ids, presentation)
    if texts or content.derived or content.redact or presentation.annotate_with_source:
        stored = StoredOntology(path)
        share, more = Share.whole(stored), replace(stored.documents[0], axioms=texts)
        if content.redact:
            share, more = content.redact(share, more)
        axioms = [*more.axioms, *content.derived]
        axioms += [Declaration(each) for each in sorted(signature(axioms), key=repr) if not each.built_in]
        if presentation.annotate_with_source:
            present = [
                *(Declaration(stored.entity(each)) for each in np.flatnonzero(share.declarations).tolist()),
                *stored.assertion_axioms(stored.assertions.values[share.assertions]),
            ]
            axioms += source_annotations(source, [*present, *axioms], presentation.sources)
        # The excerpt stays mapped.
        path.unlink()
        store_ontology(path, [replace(more, axioms=axioms)])
        extra = StoredOntology(path)
        path.unlink()
        store_amended(path, share, extra)


def referenced_entities(source: StoredOntology, content: Content, chosen: Presentation) -> Array:
    """The entities that the values of its terms' annotations name."""
    rows = _assertions(
        source, content.source_entities(source), chosen.annotation_properties, content.root_only
    )
    return _entities_named(source, rows[rows[:, Column.FORM] == 0, Column.TEXT])


def with_provenance(
    fragment: Ontology, sha256: str, signature_iris: Iterable[str], options: Mapping[str, Any]
) -> Ontology:
    """Says in the header how it was made. Comments need no declaration, and every syntax has them."""
    notes = (
        _OPTIONS_NOTE + json.dumps(options, sort_keys=True, ensure_ascii=False),
        "\n".join(["Ontocarve signature:", *sorted(set(signature_iris))]),
        _SOURCE_NOTE + sha256,
    )
    added = tuple(Annotation(AnnotationProperty(COMMENT), Literal(note)) for note in notes)
    cited = tuple(Annotation(_SOURCE, iri) for iri in options.get("cited", ()))
    return replace(
        fragment,
        version_iri=options.get("version_iri"),
        annotations=fragment.annotations + added + cited,
        axioms=fragment.axioms + [Declaration(_SOURCE)] * bool(cited),
        prefixes=fragment.prefixes | options.get("prefixes", {}),
    )


def cited_sources(source: StoredOntology, chosen: Presentation) -> list[str]:
    """The version IRI, or else the ontology IRI, of each source that the header is to name."""
    roots = source.documents[: source.root_count]
    is_wanted = bool(roots[1:] or chosen.version_iri) if chosen.cite_sources is None else chosen.cite_sources
    return sorted({iri for root in roots if (iri := root.version_iri or root.iri) and is_wanted})


def has_its_sources_iri(document: Ontology) -> bool:
    """Whether it is a downloaded fragment that still has its source's ontology IRI."""
    texts = [note.value.text for note in document.annotations if isinstance(note.value, Literal)]
    is_named = any(text.startswith(_OPTIONS_NOTE) and '"output_iri": "' in text for text in texts)
    return any(text.startswith(_SOURCE_NOTE) for text in texts) and not is_named


def _excerpt(source: StoredOntology, content: Content, chosen: Presentation) -> Excerpt:
    entity_ids, properties = content.source_entities(source), chosen.annotation_properties
    # An IRI value, and text with no language, suit every reader.
    forms = np.array([not tag or _is_among(tag, chosen.languages) for _, tag in source.forms], np.bool_)

    def assertions(about: Array, wanted: Iterable[str] | None) -> Array:
        rows = _assertions(source, about, wanted, content.root_only)
        return rows if chosen.languages is None else rows[forms[rows[:, Column.FORM]]]

    def with_more(excerpt: Excerpt, about: Array, wanted: Iterable[str]) -> Excerpt:
        """Adds entities, and those annotations of the ones that have none yet."""
        new = about[~np.isin(source.subjects[about], source.subjects[excerpt.entity_ids], kind="table")]
        rows = assertions(new, wanted)
        if properties is not None:
            rows[:, Column.ANNOTATIONS] = rows[:, Column.ORIGIN] = 0
            rows = distinct_rows(rows)[0]
        places = excerpt.assertions[:, Column.SUBJECT].searchsorted(rows[:, Column.SUBJECT])
        return excerpt._replace(
            entity_ids=distinct(excerpt.entity_ids, about),
            assertions=np.insert(excerpt.assertions, places, rows, axis=0),
        )

    statements = source.statements.take(distinct(content.axiom_ids)).values
    excerpt = Excerpt(
        entity_ids,
        statements[statements[:, 2] < source.root_count] if content.root_only else statements,
        assertions(entity_ids, properties),
        _other_ids(source, entity_ids, properties, content.root_only),
        source.header_set if chosen.copy_ontology_annotations else 0,
        source.annotation_sets,
    )
    if properties is not None:
        # A synonym's type is part of the synonym.
        excerpt = with_axiom_annotations(source, excerpt, {*properties, OBO_IN_OWL + "hasSynonymType"})
    # Subsets and synonym types are annotation properties that only values name.
    values = excerpt.assertions[excerpt.assertions[:, Column.FORM] == 0, Column.TEXT]
    named = _entities_named(source, values, iri_values_in(excerpt.annotation_sets.take(excerpt.set_ids)))
    tags = named[source.is_kind(named, AnnotationProperty)]
    other_ids = distinct(excerpt.other_ids, _other_ids(source, tags, [], content.root_only))
    excerpt = with_more(excerpt._replace(other_ids=other_ids), tags, _DEFINING_PROPERTIES)
    excerpt = with_anonymous_annotated(source, excerpt)
    # The annotation properties in use get their labels, or an editor would show "IAO_0000115".
    labels = [iri for iri in LABEL_PROPERTIES if properties is None or iri in properties]
    excerpt = with_more(excerpt, content.referenced_ids, labels)
    codes = excerpt.annotation_sets.take(excerpt.set_ids), source.others.take(excerpt.other_ids)
    return with_more(excerpt, distinct(excerpt.assertions[:, Column.PROPERTY], entities_in(*codes)), labels)


def _attached_texts(source: StoredOntology, entity_ids: Array, chosen: Presentation) -> list[Axiom]:
    """Texts that the source keeps one node away become the terms' own, since the nodes stay behind."""
    iris = dict.fromkeys(source.iris[i] for i in entity_ids.tolist()) if source.attached else {}
    return [
        AnnotationAssertion(AnnotationProperty(property), iri, text)
        for iri in iris
        for property, text, node in source.attached.get(iri, ())
        if node is not None
        if chosen.annotation_properties is None or property in chosen.annotation_properties
        if not text.language or _is_among(text.language, chosen.languages)
    ]


def _assertions(
    source: StoredOntology, about: Array, properties: Iterable[str] | None, root_only: bool
) -> Array:
    rows = source.assertions.take(distinct(source.subjects[about])).values
    if properties is not None:
        rows = rows[np.isin(rows[:, Column.PROPERTY], source.property_ids(properties))]
    return rows[rows[:, Column.ORIGIN] < source.root_count] if root_only else rows


def _entities_named(source: StoredOntology, *text_ids: Array) -> Array:
    ids = source.with_iris(source.texts[text] for text in distinct(*text_ids).tolist())
    return distinct(ids[~source.built_in[ids]])


def _other_ids(
    source: StoredOntology, entity_ids: Array, properties: list[str] | None, root_only: bool
) -> Array:
    """Annotated declarations, anonymous annotation values and axioms on annotation properties."""
    ids = source.others_by_subject.take(distinct(source.subjects[entity_ids])).values
    if not len(ids):
        return NO_IDS
    entities = set(entity_ids.tolist())

    def is_wanted(axiom: Axiom) -> bool:
        if isinstance(axiom, AnnotationAssertion):
            return properties is None or axiom.property.iri in properties
        return not isinstance(axiom, Declaration) or source.find(axiom.entity) in entities

    stated = source.other_axioms(entity_ids)
    return distinct(
        ids[
            [is_wanted(axiom) and not (root_only and origin >= source.root_count) for axiom, origin in stated]
        ]
    )


def _is_among(tag: str, languages: list[str] | None) -> bool:
    return languages is None or any(f"{tag}-".startswith(f"{wanted.lower()}-") for wanted in languages)
