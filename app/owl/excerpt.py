"""Cuts part of a stored ontology into a stored ontology of its own, without decoding any axiom."""

from collections import defaultdict
from collections.abc import Container
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontocarve.owl.arrays import (
    Array,
    Ragged,
    Strings,
    distinct,
    distinct_rows,
    lookup,
    offsets_of,
    save_arrays,
)
from ontocarve.owl.axioms import Annotation
from ontocarve.owl.code import (
    ENTITY,
    NODE_CODES,
    SORT_BITS,
    SORT_MASK,
    TEXT,
    Encoder,
    decode,
    entities_in,
    numbering,
    renumber,
    texts_in,
)
from ontocarve.owl.expressions import AnonymousIndividual, Entity
from ontocarve.owl.stored import FORMAT_VERSION, UNDECLARED, Column, StoredOntology


class Excerpt(NamedTuple):
    """Every array is sorted as in the source."""

    entity_ids: Array
    """Declared even if nothing mentions them."""
    statements: Array
    """Rows of `StoredOntology.statements`."""
    assertions: Array
    """Rows of `StoredOntology.assertions`, about those entities."""
    other_ids: Array
    """Rows of `StoredOntology.others`, about those entities or about anonymous individuals."""
    header_set: int
    """The annotation set of the ontology itself."""
    annotation_sets: Ragged
    """The source's table, or one that holds less."""

    @property
    def set_ids(self) -> Array:
        # Set 0 is the empty one in every file.
        own = np.array([0, self.header_set], np.int32)
        return distinct(own, self.statements[:, 1], self.assertions[:, Column.ANNOTATIONS])


def iri_values_in(code: Ragged) -> Array:
    """The texts that are IRI values of annotations. A literal is three texts, and an IRI one."""
    sorts = code.values & SORT_MASK
    at = np.flatnonzero((sorts[:-2] == ENTITY) & (sorts[1:-1] == TEXT) & (sorts[2:] != TEXT)) + 1
    return code.values[at[code.values[at + 1] != NODE_CODES[AnonymousIndividual]]] >> SORT_BITS


def with_axiom_annotations(
    source: StoredOntology, excerpt: Excerpt, property_iris: Container[str]
) -> Excerpt:
    """Keeps, of the annotations on its axioms, those with the properties. The axioms all stay."""
    # It writes the numbers that it has read, so the new code is in the source's terms.
    encoder = Encoder()

    def entity(number: int) -> Entity:
        encoder.entities[found := source.entity(number)] = number
        return found

    def text(number: int) -> str:
        encoder.texts[found := source.texts[number]] = number
        return found

    def chosen(notes: tuple[Annotation, ...]) -> tuple[Annotation, ...]:
        return tuple(
            replace(n, annotations=chosen(n.annotations)) for n in notes if n.property.iri in property_iris
        )

    old_ids = excerpt.set_ids
    sets = decode(source.annotation_sets.take(old_ids).values.tolist(), cache(entity), cache(text))
    kept: defaultdict[tuple[Annotation, ...], int] = numbering([()])
    new_ids = np.array([kept[chosen(notes)] for notes in sets], np.int32)
    header_set = kept[sets[old_ids.searchsorted(excerpt.header_set)]]

    def renumbered(rows: Array, column: int) -> Array:
        rows = rows.copy()
        rows[:, column], rows[:, -1] = new_ids[old_ids.searchsorted(rows[:, column])], 0
        return distinct_rows(rows)[0]

    return excerpt._replace(
        statements=renumbered(excerpt.statements, 1),
        assertions=renumbered(excerpt.assertions, Column.ANNOTATIONS),
        header_set=header_set,
        annotation_sets=Ragged.of(list(map(encoder.encode, kept))),
    )


def with_anonymous_annotated(source: StoredOntology, excerpt: Excerpt) -> Excerpt:
    """Adds the annotations of its anonymous individuals, such as the text of a structured definition."""
    candidates = source.others_by_subject[len(source.others_by_subject) - 1]
    if not len(candidates):
        return excerpt
    # An annotation assertion's code is its property, then its subject's name.
    subjects = source.others.values[source.others.offsets[candidates] + 1]
    codes = [
        source.logic.take(distinct(excerpt.statements[:, 0])),
        excerpt.annotation_sets.take(excerpt.set_ids),
        source.others.take(excerpt.other_ids),
    ]
    found = [excerpt.other_ids]
    while (reached := np.isin(subjects, distinct(*map(_anonymous_names, codes)))).any():
        found.append(candidates[reached])
        codes = [source.others.take(found[-1])]
        candidates, subjects = candidates[~reached], subjects[~reached]
    return excerpt._replace(other_ids=distinct(*found))


def store_excerpt(path: Path, source: StoredOntology, excerpt: Excerpt, iri: str | None) -> None:
    """Writes one document that declares all it mentions."""
    axiom_ids, set_ids = distinct(excerpt.statements[:, 0]), excerpt.set_ids
    codes = {
        "logic": source.logic.take(axiom_ids),
        "annotation_sets": excerpt.annotation_sets.take(set_ids),
        "others": source.others.take(excerpt.other_ids),
    }
    assertions = excerpt.assertions.copy()
    entities = distinct(excerpt.entity_ids, entities_in(*codes.values()), assertions[:, Column.PROPERTY])
    labels, subjects = source.labels[entities], source.subjects[entities]
    texts = distinct(assertions[:, Column.TEXT], labels[labels >= 0], texts_in(*codes.values()))
    new_entity, new_text = lookup(entities), lookup(texts)
    for code in codes.values():
        renumber(code, new_entity, new_text)
    statements = np.zeros_like(excerpt.statements)
    statements[:, 0] = axiom_ids.searchsorted(excerpt.statements[:, 0])
    statements[:, 1] = set_ids.searchsorted(excerpt.statements[:, 1])
    assertions[:, Column.ORIGIN] = 0
    for column, kept in (
        (Column.SUBJECT, subjects),
        (Column.PROPERTY, entities),
        (Column.ANNOTATIONS, set_ids),
    ):
        assertions[:, column] = kept.searchsorted(assertions[:, column])
    assertions[:, Column.TEXT] = new_text[assertions[:, Column.TEXT]]
    signatures = source.signatures.take(axiom_ids)
    signatures.values = new_entity[signatures.values]
    others = source.others_by_subject.take(subjects)
    places = np.flatnonzero(np.isin(others.values, excerpt.other_ids))
    owned, firsts = np.unique(others.values[places], return_index=True)
    built_in, count = source.built_in[entities], len(entities)
    # The place after the last entity stands for every anonymous individual.
    owners = np.full(len(excerpt.other_ids), count)
    owners[excerpt.other_ids.searchsorted(owned)] = others.rows()[places[firsts]]

    declared = np.where(built_in & (source.declared[entities] == UNDECLARED), UNDECLARED, 0)
    tables = codes | {
        "iris": _strings(source.iris, entities),
        "texts": _strings(source.texts, texts),
        "strays": Strings.of([]).encoded,
        "signatures": signatures,
        "mentions": signatures.transposed(count),
        "statements": Ragged.by_first_column(statements, len(axiom_ids)),
        "assertions": Ragged.by_first_column(assertions, count),
        "others_by_subject": Ragged.grouped(owners, np.arange(len(owners)), count + 1),
    }
    arrays = {
        "kinds": source.kinds[entities],
        "built_in": built_in,
        "deprecated": source.deprecated[entities],
        "declared": declared.astype(np.int32),
        "subjects": subjects.searchsorted(subjects).astype(np.int32),
        "labels": np.where(labels >= 0, texts.searchsorted(labels), -1).astype(np.int32),
        "other_origins": np.zeros(len(owners), np.int32),
    }
    for name, table in tables.items():
        arrays |= table.arrays(name)
    document: dict[str, object] = {
        "iri": iri,
        "version_iri": None,
        "imports": [],
        "prefixes": {name: base for each in source.documents[::-1] for name, base in each.prefixes.items()},
        "annotations": int(set_ids.searchsorted(excerpt.header_set)),
    }
    save_arrays(path, arrays, {"format": FORMAT_VERSION, "documents": [document], "forms": source.forms})


def _anonymous_names(code: Ragged) -> Array:
    return code.values[np.flatnonzero(code.values == NODE_CODES[AnonymousIndividual]) - 1]


def _strings(table: Strings, ids: Array) -> Ragged:
    """The rows of a table. An entity's texts mostly stand side by side, so they are copied in runs."""
    starts, ends = table.encoded.offsets[ids], table.encoded.offsets[ids + 1]
    breaks = np.flatnonzero(starts[1:] != ends[:-1])
    run_starts, run_ends = np.append(starts[:1], starts[breaks + 1]), np.append(ends[breaks], ends[-1:])
    buffer = table.encoded.values.data
    joined = b"".join([buffer[a:b] for a, b in zip(run_starts.tolist(), run_ends.tolist(), strict=True)])
    return Ragged(offsets_of(ends - starts), np.frombuffer(joined, np.uint8))
