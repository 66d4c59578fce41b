"""A document's axioms grouped by pattern: all of an axiom but the names and texts in it.

A large ontology has few patterns. A writer decides and spells once for each, with a slot for each value.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ontocarve.formats.slot_values import Values
from ontocarve.formats.slots import MARK, Slots, example, place_and_chain
from ontocarve.owl.arrays import (
    NO_IDS,
    Array,
    Ragged,
    offsets_of,
    renumbered,
    spans,
    unpaired,
)
from ontocarve.owl.axioms import Annotation, Axiom
from ontocarve.owl.code import (
    ENTITY,
    SORT_BITS,
    SORT_MASK,
    TEXT,
    decode,
    numbered_rows,
)
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.expressions import (
    ENTITY_TYPES,
    Class,
    Entity,
    NamedIndividual,
    ObjectProperty,
)
from ontocarve.owl.stored import KIND_CODES

_KIND_BITS = 3
_SLOT_KINDS = [KIND_CODES[kind] for kind in (Class, NamedIndividual, ObjectProperty)]
"""The other kinds of entity are few, and syntaxes treat them one by one."""


class Pattern(NamedTuple):
    axiom: Axiom
    """Without annotations."""
    versions: list[tuple[Annotation, ...]]
    """The sets of annotations that it is stated with. There is none for an entity that is only mentioned."""
    stated: list[Axiom]
    """The axiom with each of those."""

    @classmethod
    def of(cls, axiom: Axiom, versions: list[tuple[Annotation, ...]]) -> Pattern:
        return cls(
            axiom, versions, [replace(axiom, annotations=each) if each else axiom for each in versions]
        )


class Patterns(Sequence[Pattern]):
    """The patterns of a document, numbered in the order of their first axioms."""

    def __init__(self, values: Values) -> None:
        self.axioms = axioms = values.axioms
        self.slots = Slots()
        self._kinds: defaultdict[str, int] = defaultdict(int)
        declared = axioms.declarations()[1]
        for iri, kind in zip(axioms.strings[declared].tolist(), axioms.kinds[declared].tolist(), strict=True):
            self._kinds[iri] |= 1 << kind
        # An IRI's variant includes the kinds of entity that it names, by which writers place its annotations.
        variants = values.variants << len(ENTITY_TYPES)
        variants[values.is_iri] |= np.fromiter(
            (self._kinds.get(iri, 0) for iri in axioms.strings[values.is_iri].tolist()), np.int32
        )
        self._is_alone = values.is_alone
        self._blanking = _blanking(values, variants)
        shapes = self._shapes(axioms.code, np.flatnonzero(values.is_alone))
        set_shapes = self._shapes(axioms.sets, NO_IDS)

        owners, sets = axioms.statements.T
        self.versions = Ragged(offsets_of(np.bincount(owners, minlength=len(shapes))), sets)
        """Each axiom's sets of annotations. Its offsets number the statements."""
        self.of_axiom, self._firsts = _numbered(shapes, Ragged(self.versions.offsets, set_shapes[sets]))
        self._tokens = np.concatenate((axioms.code.values, axioms.sets.values))
        set_starts = axioms.sets.offsets[sets] + len(axioms.code.values)
        self._starts = Ragged(
            self.versions.offsets + np.arange(len(shapes) + 1),
            np.insert(set_starts, self.versions.offsets[:-1], axioms.code.offsets[:-1]),
        )
        """Where each axiom's parts start among the tokens: its own code, and then its sets."""
        self._entity = cache(axioms.entity)
        self._patterns = [self._decoded(first, with_slots=True) for first in self._firsts.tolist()]

    def __len__(self) -> int:
        return len(self._patterns)

    def __getitem__(self, index: Any) -> Any:
        return self._patterns[index]

    @cached_property
    def examples(self) -> list[Pattern]:
        """The first axiom of each pattern."""
        return [self._decoded(first, with_slots=False) for first in self._firsts.tolist()]

    def kinds(self, iri: str) -> list[type[Entity]]:
        """The kinds of entity that have a declaration with the IRI, or with those that fill the slot."""
        bits = self._kinds.get(example(iri), 0)
        return [kind for place, kind in enumerate(ENTITY_TYPES) if bits >> place & 1]

    def instances(self, counts: Iterable[int]) -> tuple[Array, Array]:
        """Pairs each axiom with its pattern's items, which are numbered consecutively from these counts."""
        offsets = offsets_of(list(counts))
        taken = Ragged(offsets, np.arange(offsets[-1], dtype=np.int32)).take(self.of_axiom)
        return taken.rows(), taken.values

    def mask(self, flags: Iterable[Iterable[bool]]) -> Array:
        """From a flag for each version of each pattern, one for each statement."""
        return Ragged.of(list(map(list, flags))).take(self.of_axiom).values.astype(np.bool_)

    def where(self, test: Callable[[Axiom], bool]) -> CodedAxioms:
        """The statements that pass the test."""
        return self.axioms.where(self.mask(map(test, pattern.stated) for pattern in self))

    def values_at(self, axioms: Array, places: Array) -> Array:
        """The string that each axiom has in a slot. A slot's place pairs a part with a position in it."""
        parts, positions = unpaired(places)
        return (
            self._tokens[self._starts.values[self._starts.offsets[axioms] + parts] + positions] >> SORT_BITS
        )

    def filled(self, texts: Sequence[str], axioms: Array, items: Array) -> tuple[Array, Array]:
        """A table of strings, and the index in it of each axiom's item.

        Each of the texts is a single slot, or has none.
        """
        places = np.array(
            [place_and_chain(t.split(MARK)[1])[0] if MARK in t else -1 for t in texts], np.int64
        )
        numbers = items + len(self.axioms.strings)
        at = np.flatnonzero((places >= 0)[items])
        numbers[at] = self.values_at(axioms[at], places[items[at]])
        return np.concatenate((self.axioms.strings, np.array(texts, object))), numbers

    def matches(
        self, find: Callable[[Axiom], Iterable[Sequence[str]]], among: Array | None = None
    ) -> tuple[Array, list[Any]]:
        """The tuples that the function finds in the statements, filled in, and the statement of each."""
        found = [
            [(version, texts) for version, axiom in enumerate(pattern.stated) for texts in find(axiom)]
            for pattern in self
        ]
        axioms, items = self.instances(map(len, found))
        versions = np.array([version for each in found for version, _ in each], np.int32)
        statements = self.versions.offsets[axioms] + versions[items]
        if among is not None:
            axioms, items, statements = (each[among[statements]] for each in (axioms, items, statements))
        columns = zip(*(texts for each in found for _, texts in each), strict=True)
        filled = (self.filled(column, axioms, items) for column in columns)
        return statements, list(zip(*(strings[numbers].tolist() for strings, numbers in filled), strict=True))

    def _shapes(self, code: Ragged, alone: Array) -> Array:
        """A number for each row, the same for rows that differ only in their slots."""
        shapes = self._blanking[code.values]
        at = spans(code.offsets[alone], np.diff(code.offsets)[alone])
        shapes[at] = code.values[at]
        return numbered_rows(Ragged(code.offsets, shapes))

    def _decoded(self, axiom: int, with_slots: bool) -> Pattern:
        axioms, slots = self.axioms, list[Any]()
        parts = [
            axioms.code[axiom].tolist(),
            *(axioms.sets[notes].tolist() for notes in self.versions[axiom]),
        ]
        for part in range(int(self._is_alone[axiom]), len(parts)) if with_slots else ():
            for position, token in enumerate(parts[part]):
                if (blank := self._blanking.item(token)) < 0:
                    sort, number = token & SORT_MASK, token >> SORT_BITS
                    slot = self.slots.slot(part << 32 | position, -blank, axioms.strings[number])
                    parts[part][position] = ~len(slots) << SORT_BITS | sort
                    slots.append(ENTITY_TYPES[axioms.kinds[number]](slot) if sort == ENTITY else slot)
        plain, *versions = decode(
            list(chain.from_iterable(parts)),
            lambda number: self._entity(number) if number >= 0 else slots[~number],
            lambda number: axioms.strings[number] if number >= 0 else slots[~number],
        )
        return Pattern.of(plain, versions)


def _blanking(values: Values, variants: Array) -> Array:
    """Maps each token to itself or, if it can be a slot, to a negative number that encodes its variant."""
    axioms = values.axioms
    largest = max(code.values.max(initial=0) for code in (axioms.code, axioms.sets))
    table = np.arange(max(len(variants), (largest >> SORT_BITS) + 1) << SORT_BITS, dtype=np.int32)
    by_string = table.reshape(-1, 1 << SORT_BITS)[: len(variants)]
    np.copyto(by_string[:, TEXT], ~(variants << _KIND_BITS), where=~values.is_fixed)
    is_open = ~values.is_fixed & np.isin(axioms.kinds, _SLOT_KINDS)
    np.copyto(by_string[:, ENTITY], ~(variants << _KIND_BITS | axioms.kinds + 1), where=is_open)
    return table


def _numbered(shapes: Array, versions: Ragged) -> tuple[Array, Array]:
    """The pattern of each axiom, and the first axiom of each pattern."""
    counts = np.diff(versions.offsets)
    keys = np.append(versions.values, 0)[versions.offsets[:-1]].astype(np.int64)
    rare = np.flatnonzero(counts != 1)
    keys[rare] = numbered_rows(versions.take(rare)) + keys.max(initial=0) + 1
    used, patterns = renumbered(shapes * (keys.max(initial=0) + 1) + keys)
    firsts = np.empty(len(used), np.int64)
    firsts[patterns[::-1]] = np.arange(len(patterns))[::-1]
    order = np.argsort(firsts)
    return np.argsort(order)[patterns], firsts[order]
