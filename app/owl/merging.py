"""Joins parts of stored ontologies into one, without decoding their logic or annotation assertions."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from ontocarve.owl.arrays import Array, Ragged, Strings, distinct, lookup, paired, unpaired
from ontocarve.owl.code import (
    NODE_CODES,
    SORT_BITS,
    TEXT,
    entities_in,
    numbered,
    numbering,
    renumber,
    texts_in,
)
from ontocarve.owl.expressions import AnonymousIndividual
from ontocarve.owl.stored import IRI_FORM, UNDECLARED, Column, DocumentHeader, StoredOntology
from ontocarve.owl.storing import NO_OWNER, Tables, store_tables
from ontocarve.owl.vocabulary import XSD_STRING


@dataclass(frozen=True)
class Share:
    """The part of a stored ontology to merge, as a mask over each of its tables."""

    stored: StoredOntology
    declarations: Array
    axioms: Array
    assertions: Array
    others: Array
    annotation_sets: Array
    """An axiom whose set is not taken is taken without annotations."""
    statements: Array

    @classmethod
    def whole(cls, stored: StoredOntology) -> "Share":
        tables = stored.kinds, stored.logic, stored.assertions.values, stored.others, stored.annotation_sets
        return cls(stored, *(np.ones(len(each), np.bool_) for each in (*tables, stored.statements.values)))


def store_merged(
    path: Path, shares: Sequence[Share], extra: StoredOntology, losses: Sequence[str], excluded: Iterable[str]
) -> None:
    """Each share's roots stay roots. `extra` has no document of its own, and counts as part of the first."""
    places = [(n, origin) for n, share in enumerate(shares) for origin in range(len(share.stored.documents))]
    places.sort(key=lambda place: place[1] >= shares[place[0]].stored.root_count)
    merged, documents = _Merged(), dict[int, DocumentHeader]()
    for n, share in enumerate(shares):
        origins = [places.index((n, origin)) for origin in range(len(share.stored.documents))]
        headers = merged.add(share, np.array(origins, np.int32), f"source{n}_" if len(shares) > 1 else "")
        documents.update(zip(origins, headers, strict=True))
    merged.add(Share.whole(extra), np.zeros(1, np.int32), "")
    roots = sum(share.stored.root_count for share in shares)
    store_tables(
        path, merged.tables(), [documents[origin] for origin in sorted(documents)], roots, losses, excluded
    )


def store_amended(path: Path, share: Share, extra: StoredOntology) -> None:
    """One document, under the header of `extra`, whose new logical axioms go in their sorted places."""
    merged, origin, own = _Merged(), np.zeros(1, np.int32), np.flatnonzero(share.axioms).tolist()
    merged.add(share, origin, "")
    headers = merged.add(Share.whole(extra), origin, "")
    tables = merged.tables()
    statements, places = tables.statements, np.arange(len(tables.logic), dtype=float)
    added = statements[len(statements) - len(extra.statements.values) :, 0][extra.statements.offsets[:-1]]
    key = cache(lambda axiom_id: repr(share.stored.axioms([axiom_id])[0]))
    for number, axiom in zip(added.tolist(), extra.axioms(), strict=True):
        if number >= len(own):
            places[number] = bisect_left(own, repr(axiom), key=key) - 0.5
    order = places.argsort(kind="stable")
    statements[:, 0] = order.argsort()[statements[:, 0]]
    store_tables(path, replace(tables, logic=tables.logic.take(order)), headers)


class _Merged:
    def __init__(self) -> None:
        self._entities: defaultdict[int, int] = numbering()
        """Each key is an IRI's number, `paired` with a kind."""
        self._texts: defaultdict[bytes, int] = numbering()
        self._iris: defaultdict[str, int] = numbering()
        self._forms: defaultdict[tuple[str, str], int] = numbering([IRI_FORM, (XSD_STRING, "")])
        self._logic: defaultdict[bytes, int] = numbering()
        self._sets: defaultdict[bytes, int] = numbering()
        self._others: dict[bytes, tuple[str, int]] = {}
        self._declared: list[Array] = []
        self._statements: list[Array] = []
        self._assertions: list[Array] = []

    def add(self, share: Share, origins: Array, anonymous_prefix: str) -> list[DocumentHeader]:
        """Returns the headers of its documents."""
        stored = share.stored
        statements = stored.statements.values[share.statements & share.axioms[stored.statements.values[:, 0]]]
        assertions = stored.assertions.values[share.assertions]
        header_sets = np.array([header["annotations"] for header in stored.headers], np.int32)
        for notes in (statements[:, 1], assertions[:, Column.ANNOTATIONS]):
            notes[~share.annotation_sets[notes]] = 0
        # The empty set comes first, and so stays set 0.
        set_ids = distinct(
            np.zeros(1, np.int32), header_sets, statements[:, 1], assertions[:, Column.ANNOTATIONS]
        )
        axiom_ids, other_ids = np.flatnonzero(share.axioms), np.flatnonzero(share.others)
        codes = (
            stored.logic.take(axiom_ids),
            stored.annotation_sets.take(set_ids),
            stored.others.take(other_ids),
        )

        declared = np.flatnonzero(share.declarations & (stored.declared != UNDECLARED))
        entities = distinct(declared, assertions[:, Column.PROPERTY], entities_in(*codes))
        texts = distinct(assertions[:, Column.TEXT], texts_in(*codes))
        subjects = distinct(entities, assertions[:, Column.SUBJECT])
        named, strays = np.split(subjects, [subjects.searchsorted(stored.entity_count)])
        iris = [
            *map(bytes.decode, _rows(stored.iris.encoded, named)),
            *map(stored.subject_iri, strays.tolist()),
        ]
        new_subject = lookup(subjects, numbered(self._iris, iris))
        keys = paired(new_subject[entities], stored.kinds[entities])
        new_entity = lookup(entities, numbered(self._entities, keys.tolist()))
        new_text = lookup(texts, numbered(self._texts, _rows(stored.texts.encoded, texts)))
        for code in codes:
            names = np.flatnonzero(code.values == NODE_CODES[AnonymousIndividual]) - 1
            old = (code.values[names] >> SORT_BITS).tolist()
            renumber(code, new_entity, new_text)
            # An anonymous individual is local to its source.
            renamed = [self._texts[(anonymous_prefix + stored.texts[text]).encode()] for text in old]
            code.values[names] = np.array(renamed, np.int32) << SORT_BITS | TEXT
        logic, sets, others = (_rows(code, np.arange(len(code))) for code in codes)
        new_axiom = lookup(axiom_ids, numbered(self._logic, logic))
        new_set = lookup(set_ids, numbered(self._sets, sets))

        new_form = np.array([self._forms[form] for form in stored.forms], np.int32)
        for rows, tables in (
            (statements, (new_axiom, new_set, origins)),
            (assertions, (new_subject, new_entity, new_form, new_text, new_set, origins)),
        ):
            for column, table in enumerate(tables):
                rows[:, column] = table[rows[:, column]]
        self._statements.append(statements)
        self._assertions.append(assertions)
        self._declared.append(np.column_stack((new_entity[declared], origins[stored.declared[declared]])))
        for row, other_id, owner in zip(
            others, other_ids.tolist(), stored.other_owners(other_ids), strict=True
        ):
            self._others.setdefault(row, (owner, int(origins[stored.other_origins[other_id]])))
        return [header | {"annotations": int(new_set[header["annotations"]])} for header in stored.headers]

    def tables(self) -> Tables:
        owners = [self._iris[owner] if owner else NO_OWNER for owner, _ in self._others.values()]
        return Tables(
            iris=list(self._iris),
            entities=np.column_stack(unpaired(np.fromiter(self._entities, np.int64))),
            texts=Strings(Ragged.of_bytes(list(self._texts))),
            forms=list(self._forms),
            declared=np.concatenate(self._declared),
            logic=Ragged.of_bytes(list(self._logic), np.int32),
            annotation_sets=Ragged.of_bytes(list(self._sets), np.int32),
            others=Ragged.of_bytes(list(self._others), np.int32),
            other_owners=owners,
            other_origins=[origin for _, origin in self._others.values()],
            statements=np.concatenate(self._statements),
            assertions=np.concatenate(self._assertions),
        )


def _rows(table: Ragged, ids: Array) -> list[bytes]:
    buffer, offsets = table.values.tobytes(), table.offsets * table.values.itemsize
    return [buffer[a:b] for a, b in zip(offsets[ids].tolist(), offsets[ids + 1].tolist(), strict=True)]
