"""A document's axioms as integer code, in an order that depends only on the axioms. Writers use this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from msgspec.structs import replace

from ontocarve.owl.arrays import NO_IDS, Array, Ragged, distinct, offsets_of, order_within, row_keys
from ontocarve.owl.axioms import AnnotationAssertion, Axiom, Declaration, bare
from ontocarve.owl.code import (
    ENTITY,
    NODE_CODES,
    NODE_TYPES,
    NUMBER,
    SORT_BITS,
    SORT_MASK,
    TEXT,
    TUPLE,
    Encoder,
    decode,
    numbers_in,
    renumber,
)
from ontocarve.owl.expressions import ENTITY_TYPES, AnnotationProperty, Entity, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.stored import KIND_CODES, Column, StoredOntology

NO_KIND = -1


class CodedAxioms(Sequence[Axiom]):
    """A statement is an axiom with one set of annotations. As a sequence, this holds the statements."""

    def __init__(self, axioms: Iterable[Axiom] = ()) -> None:
        self.strings: Array = np.empty(0, object)
        """The IRIs and texts. In the code, entities and texts are both indices into this array."""
        self.kinds: Array = np.empty(0, np.int8)
        """For each string, the kind of the entity whose IRI it is, or `NO_KIND`."""
        self.code = Ragged.of([])
        """The axioms, without their annotations."""
        self.sets = Ragged.of([[TUPLE]])
        """The sets of annotations. The first is empty."""
        self.statements: Array = np.empty((0, 2), np.int32)
        """Rows of an axiom and a set, sorted by the axiom."""
        self.extend(axioms)

    @classmethod
    def of(cls, axioms: Sequence[Axiom]) -> CodedAxioms:
        return axioms if isinstance(axioms, CodedAxioms) else cls(axioms)

    @classmethod
    def stored(cls, stored: StoredOntology, origin: int | None = None) -> CodedAxioms:
        """All of a stored ontology's axioms, or those of the document `origin`."""

        def wanted(origins: Array) -> Array:
            return origins >= 0 if origin is None else np.equal(origins, origin)

        coded, first_iri = cls(), len(stored.texts)
        forms = [part for form in stored.forms for part in form]
        coded.strings = np.fromiter(chain(stored.texts, stored.iris, stored.strays, forms), object)
        coded.kinds = np.full(len(coded.strings), NO_KIND, np.int8)
        coded.kinds[first_iri : first_iri + stored.entity_count] = stored.kinds

        def shifted(code: Ragged) -> Ragged:
            is_entity = code.values & SORT_MASK == ENTITY
            return Ragged(code.offsets, code.values + is_entity * np.int32(first_iri << SORT_BITS))

        declared = np.flatnonzero(wanted(stored.declared)) + first_iri
        assertions = stored.assertions.values
        assertions = _by_value(assertions[wanted(assertions[:, Column.ORIGIN])], coded.strings, stored.forms)
        is_new = _differs(*assertions[:, : Column.ANNOTATIONS].T)
        stated = stored.statements.take(_logical_order(stored)).values
        stated = stated[wanted(stated[:, 2])]
        is_new_logic = _differs(stated[:, 0])
        coded.code = Ragged.stacked(
            _declarations(declared),
            _assertions(assertions[is_new], first_iri, len(coded.strings) - len(forms)),
            shifted(stored.logic.take(stated[is_new_logic, 0])),
        )
        coded.sets = shifted(stored.annotation_sets)
        axioms = np.concatenate((np.ones(len(declared), np.bool_), is_new, is_new_logic)).cumsum() - 1
        sets = np.concatenate((np.zeros_like(declared), assertions[:, Column.ANNOTATIONS], stated[:, 1]))
        coded.statements = np.stack((axioms, sets), axis=1, dtype=np.int32)
        coded.extend(axiom for axiom, source in stored.other_axioms() if origin in (None, source))
        return coded

    def extend(self, axioms: Iterable[Axiom]) -> None:
        """Adds axioms. They must be new, unless they are declarations."""
        added, encoder = sorted(set(axioms), key=repr), Encoder()
        plain = {axiom: encoder.encode(axiom) for axiom in dict.fromkeys(map(bare, added))}
        sets = {notes: encoder.encode(notes) for notes in dict.fromkeys(axiom.annotations for axiom in added)}
        sets.pop((), None)
        entities = self._numbers(list(encoder.entities))
        texts = self._append(list(encoder.texts), NO_KIND)

        def renumbered(rows: Iterable[list[int]]) -> Ragged:
            return renumber(Ragged.of(list(rows)), entities, texts)

        rows, declared = self.declarations()
        is_met = np.isin(declared, entities, kind="table")
        places: dict[Axiom, int] = {
            Declaration(self.entity(entity)): row
            for entity, row in zip(declared[is_met].tolist(), rows[is_met].tolist(), strict=True)
        }
        new = [axiom for axiom in plain if axiom not in places]
        places |= {axiom: place for place, axiom in enumerate(new, len(self.code))}
        set_places = {notes: place for place, notes in enumerate(sets, len(self.sets))} | {(): 0}
        self.code = Ragged.stacked(self.code, renumbered(map(plain.__getitem__, new)))
        self.sets = Ragged.stacked(self.sets, renumbered(sets.values()))
        more = [(places[bare(axiom)], set_places[axiom.annotations]) for axiom in added]
        self._sort(np.concatenate((self.statements, np.array(more, np.int32).reshape(-1, 2))))

    def where(self, is_kept: Array) -> CodedAxioms:
        """Only the statements that the mask keeps."""
        part = copy(self)
        part.statements = self.statements[is_kept]
        is_new = _differs(part.statements[:, 0])
        part.code = self.code.take(part.statements[is_new, 0])
        part.statements[:, 0] = is_new.cumsum() - 1
        return part

    def without_assertions_of(self, property: AnnotationProperty) -> CodedAxioms:
        rows = self.assertions_with([property.iri])
        return self.where(~np.isin(self.statements[:, 0], rows, kind="table"))

    def with_all_entities(self, more: Iterable[Entity] = ()) -> CodedAxioms:
        """Gives each entity that is mentioned but not declared a declaration, which no statement states."""
        whole = copy(self)
        numbers = whole._numbers(sorted(more, key=repr))
        is_undeclared = np.zeros(len(whole.strings), np.bool_)
        for mentioned in (numbers, *(numbers_in(code, ENTITY) for code in self.codes_in_use())):
            is_undeclared[mentioned] = True
        is_undeclared[self.declarations()[1]] = False
        whole.code = Ragged.stacked(self.code, _declarations(np.flatnonzero(is_undeclared)))
        return whole

    def codes_in_use(self) -> tuple[Ragged, Ragged]:
        return self.code, self.sets.take(np.flatnonzero(np.bincount(self.statements[:, 1])))

    def types(self) -> Array:
        """Each axiom's place in `NODE_TYPES`."""
        return self.code.values[self.code.offsets[1:] - 1] >> SORT_BITS

    def of_type(self, axiom_type: type[Axiom]) -> Array:
        return np.flatnonzero(self.types() == NODE_TYPES.index(axiom_type))

    def declarations(self) -> tuple[Array, Array]:
        """The axioms that are declarations, and their entities."""
        rows = self.of_type(Declaration)
        return rows, self.tokens_at(rows) >> SORT_BITS

    def assertions_with(self, property_iris: Iterable[str]) -> Array:
        """The axioms that are annotation assertions with one of the properties."""
        iris, rows = set(property_iris), self.of_type(AnnotationAssertion)
        is_wanted = self.kinds == KIND_CODES[AnnotationProperty]
        is_wanted[is_wanted] = [iri in iris for iri in self.strings[is_wanted]]
        return rows[is_wanted[self.tokens_at(rows) >> SORT_BITS]]

    def tokens_at(self, rows: Array, place: int = 0) -> Array:
        """The token that each of the axioms has at a place in its code."""
        return self.code.values[self.code.offsets[rows] + place]

    def entity(self, number: int) -> Entity:
        return ENTITY_TYPES[self.kinds[number]](self.strings[number])

    def decoded(self, code: Ragged, rows: Array) -> list[Any]:
        return decode(code.take(rows).values.tolist(), cache(self.entity), self.strings.item)

    def __len__(self) -> int:
        return len(self.statements)

    def __iter__(self) -> Iterator[Axiom]:
        return iter(self[:])

    def __getitem__(self, index: Any) -> Any:
        axioms, sets = self.statements[index].reshape(-1, 2).T
        pairs = zip(self.decoded(self.code, axioms), self.decoded(self.sets, sets), strict=True)
        found = [replace(axiom, annotations=notes) for axiom, notes in pairs]
        return found if isinstance(index, slice) else found[0]

    def __add__(self, more: Iterable[Axiom]) -> CodedAxioms:
        both = copy(self)
        if more := list(more):
            both.extend(more)
        return both

    def _numbers(self, entities: list[Entity]) -> Array:
        """The number of each entity. Those that are new get one."""
        iris, named = {entity.iri for entity in entities}, np.flatnonzero(self.kinds != NO_KIND)
        is_met = np.fromiter(map(iris.__contains__, self.strings[named]), np.bool_, len(named))
        known = {self.entity(number): number for number in named[is_met].tolist()}
        new = [entity for entity in entities if entity not in known]
        numbers = self._append([entity.iri for entity in new], [KIND_CODES[type(entity)] for entity in new])
        known.update(zip(new, numbers.tolist(), strict=True))
        return np.array([known[entity] for entity in entities], np.int32)

    def _append(self, strings: list[str], kinds: int | list[int]) -> Array:
        if not strings:
            return NO_IDS
        self.strings = np.concatenate((self.strings, np.array(strings, object)))
        self.kinds = np.concatenate((self.kinds, np.full(len(strings), kinds, np.int8)))
        return np.arange(len(self.strings) - len(strings), len(self.strings), dtype=np.int32)

    def _sort(self, statements: Array) -> None:
        """Sorts the statements. Set numbers depend on the source file, so ties are sorted by text."""
        statements = statements[np.argsort(statements[:, 0], kind="stable")]
        tied = _tied(statements[:, 0])
        sets = distinct(statements[tied, 1])
        texts = np.array(list(map(repr, self.decoded(self.sets, sets))), object)
        ranks = np.unique(texts, return_inverse=True)[1][sets.searchsorted(statements[tied, 1])]
        statements[tied] = statements[tied[np.lexsort((ranks, statements[tied, 0]))]]
        self.statements = statements[_differs(*statements.T)]


def coded_document(stored: StoredOntology, origin: int | None = None) -> Ontology:
    """As `stored.load`, but without an object for each axiom."""
    return replace(stored.documents[origin or 0], axioms=CodedAxioms.stored(stored, origin))


def _differs(*columns: Array) -> Array:
    """Whether each row differs from the one before it."""
    differs = np.ones(len(columns[0]), np.bool_)
    differs[1:] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return differs


def _tied(*columns: Array) -> Array:
    """The places of the rows that equal a neighbour."""
    differs = _differs(*columns)
    return np.flatnonzero(~(differs & np.append(differs[1:], True)))


def _by_value(assertions: Array, texts: Array, forms: list[tuple[str, str]]) -> Array:
    """Sorts the values of each subject and property, which are stored in the order of the source file."""
    subjects, properties = assertions[:, Column.SUBJECT], assertions[:, Column.PROPERTY]
    tied = _tied(subjects, properties)
    groups = _differs(subjects[tied], properties[tied]).cumsum()
    tied_forms = map(forms.__getitem__, assertions[tied, Column.FORM].tolist())
    order = order_within(groups, texts[assertions[tied, Column.TEXT]].tolist(), tied_forms)
    assertions[tied] = assertions[tied[order]]
    return assertions


def _logical_order(stored: StoredOntology) -> Array:
    """Orders logical axioms by first entity, then by length. Stored order differs after a merge."""
    starts, ends, tokens = stored.logic.offsets[:-1], stored.logic.offsets[1:], stored.logic.values
    leading = [tokens[np.minimum(starts + place, ends - 1)] for place in range(4)]
    # Entities are numbered by their IRIs, but texts in the order of the file.
    first, *others = (np.where(np.isin(each & SORT_MASK, (TEXT, NUMBER)), TEXT, each) for each in leading)
    keys = row_keys((first, ends - starts, *others))
    order = np.argsort(keys, kind="stable")
    tied = _tied(keys[order])
    order[tied] = order[tied[order_within(keys[order[tied]], map(repr, stored.axioms(order[tied])))]]
    return order


def _declarations(entities: Array) -> Ragged:
    code = np.empty((len(entities), 3), np.int32)
    code[:, 0] = entities << SORT_BITS | ENTITY
    code[:, 1:] = TUPLE, NODE_CODES[Declaration]
    return Ragged(3 * np.arange(len(entities) + 1), code.ravel())


def _assertions(rows: Array, first_iri: int, first_form: int) -> Ragged:
    """The code for rows of `StoredOntology.assertions`."""
    subjects, properties, forms, texts = rows[:, : Column.ANNOTATIONS].T
    code = np.empty((len(rows), 8), np.int32)
    code[:, 0] = (properties + first_iri) << SORT_BITS | ENTITY
    datatypes = first_form + 2 * forms
    for column, strings in enumerate((subjects + first_iri, texts, datatypes, datatypes + 1), 1):
        code[:, column] = strings << SORT_BITS | TEXT
    code[:, 5:] = NODE_CODES[Literal], TUPLE, NODE_CODES[AnnotationAssertion]
    is_present = np.ones(code.shape, np.bool_)
    is_present[forms == 0, 3:6] = False
    return Ragged(offsets_of(np.where(forms == 0, 5, 8)), code.ravel()[is_present.ravel()])
