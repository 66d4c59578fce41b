"""Writes ontology documents in the compact form that `StoredOntology` maps."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import astuple

from ontocarve.owl.arrays import Array, Ragged, Strings, save_arrays
from ontocarve.owl.axioms import Annotation, AnnotationAssertion, Axiom, Declaration, LogicalAxiom, bare
from ontocarve.owl.code import ENTITY, SORT_BITS, SORT_MASK, Encoder, numbering
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import AnnotationProperty, Entity, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.progress import Progress, unreported
from ontocarve.owl.stored import (
    FOREIGN,
    FORMAT_VERSION,
    IRI_FORM,
    KIND_CODES,
    UNDECLARED,
    Column,
    DocumentHeader,
    language_rank,
)
from ontocarve.owl.vocabulary import LABEL_PROPERTIES, XSD_STRING

LONGEST_IRI = 10_000
"""Of a term. A reply may repeat it in every row, and cannot cut it as it does a label."""
_BATCH = 50_000


@dataclass(frozen=True)
class Tables:
    """Those of `StoredOntology`, with entities and subjects under provisional numbers."""

    entities: Mapping[Entity, int]
    texts: Strings
    forms: list[tuple[str, str]]
    subjects: list[str]
    declared: dict[int, int]
    logic: Ragged
    annotation_sets: Ragged
    others: Ragged
    other_owners: list[str]
    other_origins: list[int]
    statements: Array
    assertions: Array


def store_ontology(path: Path, documents: Sequence[Ontology], progress: Progress = unreported) -> None:
    """Stores the union of the documents, of which the first is the root and the rest its imports."""
    tables = _Gathering()
    total, done = sum(len(document.axioms) for document in documents), 0
    for origin, document in enumerate(documents):
        for start in range(0, len(document.axioms), _BATCH):
            progress(0.5 * done / total, "storing")
            batch = document.axioms[start : start + _BATCH]
            tables.add(batch, origin)
            done += len(batch)
    headers: list[DocumentHeader] = [
        {
            "iri": document.iri,
            "version_iri": document.version_iri,
            "imports": document.imports,
            "prefixes": document.prefixes,
            "annotations": tables.annotation_sets[document.annotations],
        }
        for document in documents
    ]
    progress(0.5, "storing")
    store_tables(path, tables.tables(), headers)


def store_tables(
    path: Path,
    tables: Tables,
    documents: list[DocumentHeader],
    roots: int = 1,
    losses: Sequence[str] = (),
    excluded: Iterable[str] = (),
) -> None:
    header = {"format": FORMAT_VERSION, "documents": documents, "forms": tables.forms}
    arrays = _arrays(tables) | Strings.of(sorted(excluded)).encoded.arrays("excluded")
    save_arrays(path, arrays, header | {"roots": roots, "losses": losses})


class _Gathering:
    def __init__(self) -> None:
        self.encoder = Encoder()
        self.annotation_sets: defaultdict[tuple[Annotation, ...], int] = numbering([()])
        self.forms: defaultdict[tuple[str, str], int] = numbering([IRI_FORM, (XSD_STRING, "")])
        self.subjects: defaultdict[str, int] = numbering()
        self.logic: defaultdict[Axiom, int] = numbering()
        self.declared: dict[int, int] = {}
        self.statements = array("i")
        self.assertions = array("i")
        self.others: dict[Axiom, int] = {}

    def add(self, axioms: Iterable[Axiom], origin: int) -> None:
        entities, texts, sets = self.encoder.entities, self.encoder.texts, self.annotation_sets
        for axiom in axioms:
            notes = sets[axiom.annotations] if axiom.annotations else 0
            if type(axiom) is AnnotationAssertion and type(axiom.subject) is str:
                value = axiom.value
                if type(value) is Literal:
                    form, text = self.forms[value.datatype, value.language], texts[value.text]
                elif type(value) is str:
                    form, text = 0, texts[value]
                else:
                    self.others.setdefault(axiom, origin)
                    continue
                subject = self.subjects[axiom.subject]
                self.assertions.extend((subject, entities[axiom.property], form, text, notes, origin))
            elif isinstance(axiom, LogicalAxiom):
                self.statements.extend((self.logic[bare(axiom)], notes, origin))
            elif type(axiom) is Declaration and not notes:
                self.declared.setdefault(entities[axiom.entity], origin)
            else:
                self.others.setdefault(axiom, origin)

    def tables(self) -> Tables:
        axioms = sorted(self.logic, key=repr)
        others = sorted(self.others, key=repr)
        logic, sets, other_code = (self._code(values) for values in (axioms, self.annotation_sets, others))
        statements = np.frombuffer(self.statements, np.int32).reshape(-1, 3)
        statements[:, 0] = _places([self.logic[axiom] for axiom in axioms])[statements[:, 0]]
        return Tables(
            entities=self.encoder.entities,
            texts=Strings.of(self.encoder.texts),
            forms=list(self.forms),
            subjects=list(self.subjects),
            declared=self.declared,
            logic=logic,
            annotation_sets=sets,
            others=other_code,
            other_owners=list(map(_owner, others)),
            other_origins=[self.others[axiom] for axiom in others],
            statements=statements,
            assertions=np.frombuffer(self.assertions, np.int32).reshape(-1, len(Column)),
        )

    def _code(self, values: Iterable[object]) -> Ragged:
        code, offsets = array("i"), array("q", [0])
        for value in values:
            code.extend(self.encoder.encode(value))
            offsets.append(len(code))
        return Ragged(np.frombuffer(offsets, np.int64), np.frombuffer(code, np.int32))


def _arrays(tables: Tables) -> dict[str, Array]:
    """Puts entities and subjects in their final order, and indexes the rest by them."""
    logic, sets, other_code, texts = tables.logic, tables.annotation_sets, tables.others, tables.texts
    entities = sorted(tables.entities, key=lambda entity: (entity.iri, KIND_CODES[type(entity)]))
    if long := next((entity.iri for entity in entities if len(entity.iri) > LONGEST_IRI), None):
        raise InputError("iri_too_long", f"The term {long[:100]}… has over {LONGEST_IRI:,} characters.")
    entity_ids = _places([tables.entities[entity] for entity in entities])
    for code in (logic, sets, other_code):
        at = (code.values & SORT_MASK) == ENTITY
        code.values[at] = entity_ids[code.values[at] >> SORT_BITS] << SORT_BITS
    by_iri = {entity.iri: place for place, entity in reversed(list(enumerate(entities)))}

    statements = _distinct(tables.statements)

    # An IRI that is only ever annotated gets a number past the entities.
    strays = sorted(set(tables.subjects) - by_iri.keys())
    slots = len(entities) + len(strays)
    by_iri |= {iri: place for place, iri in enumerate(strays, len(entities))}
    assertions = tables.assertions
    subject_ids = np.array([by_iri[iri] for iri in tables.subjects], np.int32)
    assertions[:, Column.SUBJECT] = subject_ids[assertions[:, Column.SUBJECT]]
    assertions[:, Column.PROPERTY] = entity_ids[assertions[:, Column.PROPERTY]]
    assertions = _distinct(assertions)

    declared = np.full(len(entities), UNDECLARED, np.int32)
    declared[entity_ids[list(tables.declared)]] = list(tables.declared.values())
    subjects = np.array([by_iri[entity.iri] for entity in entities], np.int32)
    owners = np.array([by_iri.get(owner, slots) for owner in tables.other_owners], np.int64)
    signatures = _signatures(logic, len(entities))

    def stated_with(iri: str) -> Array:
        provisional = tables.entities.get(AnnotationProperty(iri))
        wanted = -1 if provisional is None else entity_ids[provisional]
        rows: Array = assertions[assertions[:, Column.PROPERTY] == wanted]
        return rows

    labels = _labels([stated_with(iri) for iri in LABEL_PROPERTIES], tables.forms, slots)
    deprecated = [
        row[Column.SUBJECT]
        for entity in entities
        # Thesauri such as PhySH have a property of their own for it.
        if entity.iri.endswith(("#deprecated", "/deprecated"))
        for row in stated_with(entity.iri).tolist()
        if texts[row[Column.TEXT]].strip().lower() in ("true", "1")
    ]
    return {
        **Strings.of([entity.iri for entity in entities]).encoded.arrays("iris"),
        **Strings.of(strays).encoded.arrays("strays"),
        **texts.encoded.arrays("texts"),
        "kinds": np.array([KIND_CODES[type(entity)] for entity in entities], np.uint8),
        "built_in": np.array([entity.built_in for entity in entities], np.bool_),
        "declared": declared,
        "subjects": subjects,
        "labels": labels[subjects],
        "deprecated": np.isin(subjects, deprecated),
        **logic.arrays("logic"),
        **signatures.arrays("signatures"),
        **signatures.transposed(len(entities)).arrays("mentions"),
        **Ragged.by_first_column(statements, len(logic)).arrays("statements"),
        **Ragged.by_first_column(assertions, slots).arrays("assertions"),
        **sets.arrays("annotation_sets"),
        **other_code.arrays("others"),
        **Ragged.grouped(owners, np.arange(len(owners)), slots + 1).arrays("others_by_subject"),
        "other_origins": np.array(tables.other_origins, np.int32),
    }


def _places(order: list[int]) -> Array:
    """The inverse of a permutation."""
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return places


def _distinct(rows: Array) -> Array:
    """Sorted rows. Of those that differ only in their last column, the origin, the first is kept."""
    rows = rows[np.lexsort(rows.T[::-1])]
    first = np.ones(len(rows), np.bool_)
    first[1:] = (rows[1:, :-1] != rows[:-1, :-1]).any(axis=1)
    kept: Array = rows[first]
    return kept


def _signatures(logic: Ragged, entity_count: int) -> Ragged:
    at = (logic.values & SORT_MASK) == ENTITY
    width = max(entity_count, 1)
    pairs = np.sort(logic.rows()[at].astype(np.int64) * width + (logic.values[at] >> SORT_BITS))
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return Ragged.grouped(pairs // width, pairs % width, len(logic))


def _owner(axiom: Axiom) -> str:
    """The IRI that a declaration or annotation axiom is about; empty for an anonymous individual."""
    if isinstance(axiom, AnnotationAssertion):
        return axiom.subject if isinstance(axiom.subject, str) else ""
    entity: Entity = astuple(axiom)[0]
    return entity.iri


def _labels(candidates: list[Array], forms: list[tuple[str, str]], slots: int) -> Array:
    """Each subject's label as a text number, or -1: of the English or untagged ones, the best property's."""
    preference = np.array([language_rank(language) for _, language in forms])
    rows = np.concatenate(
        [rows[np.argsort(preference[rows[:, Column.FORM]], kind="stable")] for rows in candidates]
    )
    rows = rows[rows[:, Column.FORM] != 0]
    rows = rows[np.argsort(preference[rows[:, Column.FORM]] == FOREIGN, kind="stable")]
    subjects, first = np.unique(rows[:, Column.SUBJECT], return_index=True)
    labels = np.full(slots, -1, np.int32)
    labels[subjects] = rows[first, Column.TEXT]
    return labels
