"""Writes ontology documents in the compact form that `StoredOntology` maps."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import astuple

from ontocarve.owl.arrays import (
    Array,
    Ragged,
    Strings,
    distinct,
    distinct_rows,
    offsets_of,
    row_keys,
    save_arrays,
)
from ontocarve.owl.axioms import AnnotationAssertion, Axiom, LogicalAxiom, SubClassOf, bare
from ontocarve.owl.code import ENTITY, NODE_CODES, SORT_BITS, SORT_MASK, TUPLE, Encoder, numbered, numbering
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import (
    ENTITY_TYPES,
    NOTHING,
    THING,
    AnnotationProperty,
    Class,
    Entity,
    ObjectProperty,
    ObjectSomeValuesFrom,
)
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.progress import Progress, unreported
from ontocarve.owl.stored import (
    FOREIGN,
    FORMAT_VERSION,
    KIND_CODES,
    UNDECLARED,
    Column,
    DocumentHeader,
    language_rank,
)
from ontocarve.owl.table import NO_PROPERTY, AxiomTable
from ontocarve.owl.vocabulary import LABEL_PROPERTIES, is_reserved

LONGEST_IRI = 10_000
"""Of a term. A reply may repeat it in every row, and cannot cut it as it does a label."""
NO_OWNER = -1

_KINDS = len(ENTITY_TYPES)


@dataclass(frozen=True)
class Tables:
    """Those of `StoredOntology` under provisional numbers. A subject or owner is a place in `iris`."""

    iris: list[str]
    entities: Array
    """Rows of a place in `iris` and a kind. An entity may stand in several."""
    texts: Strings
    forms: list[tuple[str, str]]
    declared: Array
    """Rows of entity and origin. An entity's first row counts."""
    logic: Ragged
    annotation_sets: Ragged
    others: Ragged
    other_owners: list[int]
    other_origins: list[int]
    statements: Array
    assertions: Array


def store_ontology(path: Path, documents: Sequence[Ontology], progress: Progress = unreported) -> None:
    """Stores the union of the documents, of which the first is the root and the rest its imports."""
    first = documents[0].axioms
    table = first.sibling() if isinstance(first, AxiomTable) else AxiomTable()
    sizes = []
    for done, document in enumerate(documents):
        progress(0.5 * done / len(documents), "storing")
        table.extend(document.axioms)
        sizes.append(
            (len(table.declarations), len(table.assertions), len(table.subclasses), len(table.others))
        )
    added = np.diff(sizes, axis=0, prepend=0)
    origins = [np.arange(len(documents), dtype=np.int32).repeat(counts) for counts in added.T]
    headers: list[DocumentHeader] = [
        {
            "iri": document.iri,
            "version_iri": document.version_iri,
            "imports": document.imports,
            "prefixes": document.prefixes,
            "annotations": table.annotation_sets[document.annotations],
        }
        for document in documents
    ]
    progress(0.5, "storing")
    store_tables(path, _Coding(table).tables(*origins), headers)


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


class _Coding:
    """Turns a table's axioms into code."""

    def __init__(self, table: AxiomTable) -> None:
        self._table = table
        self._encoder = Encoder()
        self._encoder.texts = table.texts
        self._entities: list[Array] = []

    def tables(self, declaring: Array, asserting: Array, subsuming: Array, stating: Array) -> Tables:
        """Takes the origins of the declarations, assertions, subclass axioms and others."""
        table = self._table
        axioms, statements = numbering(list[Axiom]()), array("i")
        origins: dict[Axiom, int] = {}
        for axiom, origin in zip(table.others, stating.tolist(), strict=True):
            if isinstance(axiom, LogicalAxiom):
                statements.extend((axioms[bare(axiom)], table.annotation_sets[axiom.annotations], origin))
            else:
                origins.setdefault(axiom, origin)
        others = sorted(origins, key=repr)
        complex_code, other_code = (_code(map(self._encoder.encode, each)) for each in (axioms, others))
        sets = self._annotation_sets()
        # The encoder has numbered its entities from 0, so they come first.
        met = self._encoder.entities
        self._add(numbered(table.iris, [e.iri for e in met]), [KIND_CODES[type(e)] for e in met])
        owners = [NO_OWNER if iri is None else table.iris[iri] for iri in map(_owner, others)]
        iris = list(table.iris)

        subclasses = table.subclasses.array()
        simple, places = distinct_rows(subclasses[:, :3])
        simple_code = self._subclass_code(simple)
        logic = Ragged.stacked(complex_code, simple_code)
        order = _order([*map(repr, axioms), *_subclass_reprs(simple, iris)])
        stated = np.concatenate(
            (
                np.frombuffer(statements, np.int32).reshape(-1, 3),
                np.column_stack((places + len(axioms), subclasses[:, 3], subsuming)),
            )
        )
        stated[:, 0] = _places(order)[stated[:, 0]]

        assertions = np.column_stack((table.assertions.array(), asserting))
        properties = assertions[:, Column.PROPERTY]
        properties[:] = self._add(properties, KIND_CODES[AnnotationProperty])
        declared = np.column_stack((self._add(*table.declarations.array().T), declaring))
        return Tables(
            iris=iris,
            entities=np.concatenate(self._entities),
            texts=Strings.of(table.texts),
            forms=list(table.forms),
            declared=declared,
            logic=logic.take(order),
            annotation_sets=sets,
            others=other_code,
            other_owners=owners,
            other_origins=[origins[axiom] for axiom in others],
            statements=stated,
            assertions=assertions,
        )

    def _add(self, iris: Array, kinds: Any) -> Array:
        """Numbers the entities."""
        start = sum(map(len, self._entities))
        self._entities.append(np.column_stack(np.broadcast_arrays(iris, np.array(kinds, np.int32))))
        return np.arange(start, start + len(iris), dtype=np.int32)

    def _annotation_sets(self) -> Ragged:
        code: Callable[[Any], list[int]] = cache(self._encoder.encode)
        return _code(
            [*chain.from_iterable(map(code, notes)), len(notes) << SORT_BITS | TUPLE]
            for notes in self._table.annotation_sets
        )

    def _subclass_code(self, rows: Array) -> Ragged:
        restricts = rows[:, 1] != NO_PROPERTY
        code = np.empty((len(rows), 6), np.int32)
        code[:, 0], code[:, 2] = (self._add(rows[:, i], KIND_CODES[Class]) for i in (0, 2))
        code[restricts, 1] = self._add(rows[restricts, 1], KIND_CODES[ObjectProperty])
        code[:, :3] <<= SORT_BITS
        code[:, 3:] = NODE_CODES[ObjectSomeValuesFrom], TUPLE, NODE_CODES[SubClassOf]
        present = np.ones(code.shape, np.bool_)
        present[:, 1] = present[:, 3] = restricts
        return Ragged(offsets_of(4 + 2 * restricts), code[present])


def _code(rows: Iterable[list[int]]) -> Ragged:
    code, offsets = array("i"), array("q", [0])
    for row in rows:
        code.fromlist(row)
        offsets.append(len(code))
    return Ragged(np.frombuffer(offsets, np.int64), np.frombuffer(code, np.int32))


def _subclass_reprs(rows: Array, iris: list[str]) -> list[str]:
    """As much of each axiom's `repr` as decides its order."""
    named = {iri: f"Class(iri={iris[iri]!r})" for iri in distinct(rows[:, 0], rows[:, 2]).tolist()}
    linked = {NO_PROPERTY: ""} | {
        iri: f"ObjectSomeValuesFrom(property=ObjectProperty(iri={iris[iri]!r}), filler="
        for iri in distinct(rows[:, 1]).tolist()
        if iri != NO_PROPERTY
    }
    return [
        f"SubClassOf(sub={named[sub]}, sup={linked[property]}{named[sup]}"
        for sub, property, sup in zip(*rows.T.tolist(), strict=True)
    ]


def _arrays(tables: Tables) -> dict[str, Array]:
    """Puts entities and subjects in their final order, and indexes the rest by them."""
    logic, sets, other_code, texts = tables.logic, tables.annotation_sets, tables.others, tables.texts
    # Every ontology has owl:Thing and owl:Nothing, whether or not its file mentions them.
    all_iris = tables.iris + [each.iri for each in (THING, NOTHING) if each.iri not in tables.iris]
    order = _order(all_iris)
    in_order = np.array(all_iris, object)[order]
    ranks = _places(order)
    keys = ranks[tables.entities[:, 0]].astype(np.int64) * _KINDS + tables.entities[:, 1]
    is_entity = np.zeros(len(order) * _KINDS, np.bool_)
    is_entity[keys] = True
    is_entity[in_order.searchsorted([THING.iri, NOTHING.iri]) * _KINDS + KIND_CODES[Class]] = True
    entity_ids = (is_entity.cumsum(dtype=np.int32) - 1)[keys]
    entity_ranks, kinds = np.divmod(np.flatnonzero(is_entity), _KINDS)
    iris: list[str] = in_order[entity_ranks].tolist()
    if len(long := max(iris, key=len, default="")) > LONGEST_IRI:
        raise InputError("iri_too_long", f"The term {long[:100]}… has over {LONGEST_IRI:,} characters.")
    for code in (logic, sets, other_code):
        at = (code.values & SORT_MASK) == ENTITY
        code.values[at] = entity_ids[code.values[at] >> SORT_BITS] << SORT_BITS

    statements = _distinct(tables.statements)

    assertions = tables.assertions
    annotated = ranks[assertions[:, Column.SUBJECT]]
    by_rank = np.full(len(order), -1, np.int32)
    by_rank[entity_ranks] = subjects = np.searchsorted(entity_ranks, entity_ranks).astype(np.int32)
    # An IRI that is only ever annotated gets a number past the entities.
    strays = distinct(annotated[by_rank[annotated] < 0])
    slots = len(iris) + len(strays)
    by_rank[strays] = np.arange(len(iris), slots)
    assertions[:, Column.SUBJECT] = by_rank[annotated]
    assertions[:, Column.PROPERTY] = entity_ids[assertions[:, Column.PROPERTY]]
    assertions = _distinct(assertions)

    declared = np.full(len(iris), UNDECLARED, np.int32)
    declared_ids, first = np.unique(entity_ids[tables.declared[:, 0]], return_index=True)
    declared[declared_ids] = tables.declared[first, 1]
    owners = np.append(by_rank[ranks], -1)[tables.other_owners]
    owners[owners < 0] = slots
    signatures = _signatures(logic)
    properties = {iris[i]: i for i in np.flatnonzero(kinds == KIND_CODES[AnnotationProperty]).tolist()}
    stated_properties = assertions[:, Column.PROPERTY].copy()

    def stated_with(iri: str) -> Array:
        return assertions[stated_properties == properties[iri]] if iri in properties else assertions[:0]

    labels = _labels([stated_with(iri) for iri in LABEL_PROPERTIES], tables.forms, slots)
    deprecated = [
        row[Column.SUBJECT]
        for iri in properties
        # Thesauri such as PhySH have a property of their own for it.
        if iri.endswith(("#deprecated", "/deprecated"))
        for row in stated_with(iri).tolist()
        if texts[row[Column.TEXT]].strip().lower() in ("true", "1")
    ]
    built_in = np.fromiter(map(is_reserved, iris), np.bool_, len(iris))
    built_in[built_in] = [ENTITY_TYPES[kinds[i]](iris[i]).built_in for i in np.flatnonzero(built_in)]
    return {
        **Strings.of(iris).encoded.arrays("iris"),
        **Strings.of(in_order[strays]).encoded.arrays("strays"),
        **texts.encoded.arrays("texts"),
        "kinds": kinds.astype(np.uint8),
        "built_in": built_in,
        "declared": declared,
        "subjects": subjects,
        "labels": labels[subjects],
        "deprecated": np.isin(subjects, deprecated),
        **logic.arrays("logic"),
        **signatures.arrays("signatures"),
        **signatures.transposed(len(iris)).arrays("mentions"),
        **Ragged.by_first_column(statements, len(logic)).arrays("statements"),
        **Ragged.by_first_column(assertions, slots).arrays("assertions"),
        **sets.arrays("annotation_sets"),
        **other_code.arrays("others"),
        **Ragged.grouped(owners, np.arange(len(owners)), slots + 1).arrays("others_by_subject"),
        "other_origins": np.array(tables.other_origins, np.int32),
    }


def _order(keys: list[str]) -> Array:
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int32)


def _places(order: Array) -> Array:
    """The inverse of a permutation."""
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return places


def _distinct(rows: Array) -> Array:
    """Sorted rows. Of those that differ only in their last column, the origin, the first is kept."""
    keys = row_keys(rows.T[:-1])
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    kept: Array = rows.take(order[starts], axis=0)
    kept[:, -1] = np.minimum.reduceat(rows[order, -1], starts)
    return kept


def _signatures(logic: Ragged) -> Ragged:
    at = (logic.values & SORT_MASK) == ENTITY
    return Ragged.of_pairs(logic.rows()[at], logic.values[at] >> SORT_BITS, len(logic))


def _owner(axiom: Axiom) -> str | None:
    """The IRI that a declaration or annotation axiom is about; None for an anonymous individual."""
    if isinstance(axiom, AnnotationAssertion):
        return axiom.subject if isinstance(axiom.subject, str) else None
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
