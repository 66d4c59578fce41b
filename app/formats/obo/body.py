"""Maps all stanzas to axioms, one tag at a time. A repeated clause is parsed only once."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from ontocarve.formats.context import Context
from ontocarve.formats.obo.annotations import exact_ids
from ontocarve.formats.obo.mapping import Mapping, merged_into
from ontocarve.formats.obo.stanzas import Clause, Document, Stanza, at_line, syntax_error
from ontocarve.formats.obo.syntax import ClauseError
from ontocarve.formats.obo.tags import Implied
from ontocarve.owl.arrays import Array, renumbered, row_keys, stable_order
from ontocarve.owl.axioms import SubClassOf
from ontocarve.owl.code import numbered
from ontocarve.owl.expressions import ENTITY_TYPES, Class, Entity
from ontocarve.owl.stored import KIND_CODES
from ontocarve.owl.table import STRING_FORM, AxiomTable

_KINDS = ("term", "typedef", "instance")
_ANY_TERM = Class("")


def stanza_id(stanza: Stanza, clauses: list[Clause]) -> str:
    stated = [clause for clause in clauses if clause[1] == "id"]
    if not stated:
        raise syntax_error(stanza.line, "the stanza has no id")
    if len(stated) > 1:
        raise syntax_error(stated[1][0], "the stanza has a second id; a [Term] line may be missing")
    line, _, value = stated[0]
    with at_line(line):
        return _lone_id(value)


def _lone_id(value: str) -> str:
    return exact_ids(value, 1)[0][0]


class Body:
    def __init__(self, document: Document, mapping: Mapping, stated: AxiomTable, context: Context) -> None:
        self._document, self._mapping, self._stated, self._context = document, mapping, stated, context
        self.implied = {
            kind: stated.sibling() for kind in (Implied.DECLARATIONS, Implied.IDS, Implied.ALTERNATIVE_IDS)
        }
        is_known = np.array([kind in _KINDS for kind in document.kinds])
        for line in document.starts[1:][~is_known[1:]].tolist():
            detail = "Stanzas other than Term, Typedef and Instance have no meaning in OWL and were left out."
            context.warn("unknown_stanza", detail, f"line {line}")
        self._stanzas = np.flatnonzero(is_known)
        self._ids: list[str] = []
        self._subjects: Array = np.empty(0, np.int32)
        """`_stanzas`, `_ids` and `_subjects` have an entry for each stanza of a known kind."""
        stanzas = document.starts.searchsorted(np.arange(len(document.lines)), "right") - 1
        self._lines = document.lines[is_known[stanzas]]
        self._owners = (is_known.cumsum() - 1)[stanzas[is_known[stanzas]]]

    def read(self, namespace: str | None) -> None:
        try:
            self._read(namespace)
        except ClauseError:
            self._raise_first_fault(namespace)
            raise

    def _read(self, namespace: str | None) -> None:
        document, lines, owners = self._document, self._lines, self._owners
        tags = document.line_tags[lines]
        if (tags == document.MALFORMED).any():
            raise ClauseError
        names = document.tag_names
        is_id = tags == document.tags.get("id", len(names))
        if not np.array_equal(owners[is_id], np.arange(len(self._stanzas))):
            raise ClauseError
        kinds = self._identify(list(map(_lone_id, document.values(lines[is_id]))))

        if namespace:
            named = owners[tags == document.tags.get("namespace", len(names))]
            if len(unnamed := np.flatnonzero(np.bincount(named, minlength=len(kinds)) == 0)):
                self._annotate("namespace", [namespace], np.zeros_like(unnamed), unnamed)
        clauses = np.flatnonzero((tags >= 0) & ~is_id)
        done = 0
        for group in _groups(row_keys((kinds[owners[clauses]], tags[clauses]))):
            self._context.progress(0.3 + 0.7 * done / len(clauses), "parsing")
            done += len(at := clauses[group])
            tag, kind = names[tags[at[0]]], ENTITY_TYPES[kinds[owners[at[0]]]]
            distinct, places = renumbered(lines[at])
            if not self._mapping.is_logical(kind, tag):
                add = self._annotate
            elif kind is Class and tag in ("is_a", "relationship"):
                add = self._subsume
            else:
                add = self._state
            add(tag, document.values(distinct), places, owners[at])
        fillers = numbered(self._stated.iris, self._mapping.fillers)
        self.implied[Implied.DECLARATIONS].declarations.add(fillers, KIND_CODES[Class])

    def _identify(self, ids: list[str]) -> Array:
        """Returns the kind of each stanza's entity."""
        table, self._ids = self._stated, ids
        self._subjects = numbered(table.iris, list(map(self._mapping.iri, ids)))
        codes = np.full(len(ids), KIND_CODES[Class], np.int32)
        for place in np.flatnonzero(np.array(self._document.kinds, object)[self._stanzas] != "term").tolist():
            codes[place] = KIND_CODES[type(self._entity(place))]
        self.implied[Implied.DECLARATIONS].declarations.add(self._subjects, codes)
        if ids:
            property = table.iris[self._mapping.annotations.property("id").iri]
            self.implied[Implied.IDS].assertions.add(
                self._subjects, property, table.forms[STRING_FORM], numbered(table.texts, ids), 0
            )
        return codes

    # The next three take a tag's distinct values and, for each clause, its value's index and stanza.

    def _annotate(self, tag: str, values: list[str], places: Array, owners: Array) -> None:
        table = self._stated
        parts: list[Any] = list(chain.from_iterable(map(self._mapping.annotations.statement(tag), values)))
        numberings: Any = table.iris, table.forms, table.texts, table.annotation_sets
        columns = (numbered(each, parts[column::4])[places] for column, each in enumerate(numberings))
        table.assertions.add(self._subjects[owners], *columns)
        if tag == "alt_id":
            for entity, value in self._clauses(values, places, owners):
                self.implied[Implied.ALTERNATIVE_IDS].extend(
                    merged_into(entity, self._mapping.iri(_lone_id(value)))
                )

    def _subsume(self, tag: str, values: list[str], places: Array, owners: Array) -> None:
        table = self._stated
        axioms = [self._mapping.axiom(_ANY_TERM, tag, value) for value in values]
        rows = [
            table.superclass(axiom) if type(axiom) is SubClassOf and axiom.sub is _ANY_TERM else None
            for axiom in axioms
        ]
        is_row = np.array([row is not None for row in rows])[places]
        columns = np.array([row or (0, 0, 0) for row in rows])[places[is_row]].T
        table.subclasses.add(self._subjects[owners[is_row]], *columns)
        self._state(tag, values, places[~is_row], owners[~is_row])

    def _state(self, tag: str, values: list[str], places: Array, owners: Array) -> None:
        axiom = self._mapping.axiom
        found = (axiom(entity, tag, value) for entity, value in self._clauses(values, places, owners))
        self._stated.extend(each for each in found if each is not None)

    def _clauses(self, values: list[str], places: Array, owners: Array) -> Iterator[tuple[Entity, str]]:
        entities = map(self._entity, owners.tolist())
        return zip(entities, map(values.__getitem__, places.tolist()), strict=True)

    def _entity(self, place: int) -> Entity:
        return self._mapping.entity(self._document.kinds[self._stanzas.item(place)], self._ids[place])

    def _raise_first_fault(self, namespace: str | None) -> None:
        """Reads a faulty file clause by clause, to report its first error with the line."""
        for stanza in map(self._document.stanza, self._stanzas.tolist()):
            clauses = self._document.clauses(stanza)
            entity = self._mapping.entity(stanza.kind, stanza_id(stanza, clauses))
            if namespace and all(tag != "namespace" for _, tag, _ in clauses):
                clauses.append((stanza.line, "namespace", namespace))
            for line, tag, value in clauses:
                with at_line(line):
                    if tag == "alt_id":
                        _lone_id(value)
                    if tag != "id":
                        self._mapping.axiom(entity, tag, value)


def _groups(keys: Array) -> list[Array]:
    """The indices at which each distinct key occurs."""
    order = stable_order(keys)
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []
