"""A document's axioms grouped by pattern: all of an axiom but its classes, individuals and texts.

A large ontology has few patterns. A writer decides and spells once for each, with a slot for each value.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ontocarve.formats.slots import MARK, ROW, Slots, example, place_and_chain
from ontocarve.owl.arrays import Array, Ragged, distinct, offsets_of, paired, renumbered, unpaired
from ontocarve.owl.axioms import Annotation, AnnotationAssertion, Axiom
from ontocarve.owl.code import (
    ENTITY,
    NODE_CODES,
    NODE_TYPES,
    NUMBER,
    SORT_BITS,
    SORT_MASK,
    TEXT,
    TUPLE,
    decode,
    numbered_rows,
    numbers_in,
)
from ontocarve.owl.coded import NO_KIND, CodedAxioms
from ontocarve.owl.expressions import (
    ENTITY_TYPES,
    AnnotationProperty,
    AnonymousIndividual,
    Class,
    Entity,
    Facet,
    Literal,
    NamedIndividual,
)
from ontocarve.owl.rules import Variable
from ontocarve.owl.stored import KIND_CODES

_W3C = "http://www.w3.org/"
_KIND_BITS = 3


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


class Values:
    """Which of a document's strings may fill a slot. A writer narrows that before it asks for patterns."""

    def __init__(self, axioms: CodedAxioms) -> None:
        self.axioms = axioms
        self.is_iri, self.is_text = np.zeros((2, len(axioms.strings)), np.bool_)
        """Whether it is in use as an IRI, and as the text of a literal."""
        self.is_fixed: Array = ~np.isin(
            axioms.kinds, (NO_KIND, KIND_CODES[Class], KIND_CODES[NamedIndividual])
        )
        """A fixed string is part of the pattern, and the writer sees it."""
        self.variants = np.zeros(len(axioms.strings), np.int32)
        """Strings of two variants never fill one slot, so a writer may decide by the slot's `example`."""
        code, sets = axioms.codes_in_use()
        self._survey(code)
        self._survey(sets)
        self.is_fixed[_repeated_in_nested(sets)] = True
        # Writers treat the vocabularies of OWL, RDF and SWRL apart.
        self.require(lambda iri: not iri.startswith(_W3C), axioms.kinds != NO_KIND)

    def failing(self, test: Callable[[str], object], among: Array) -> Array:
        """The numbers of those strings that fail the test."""
        numbers = np.flatnonzero(among)
        passes = np.fromiter(map(test, self.axioms.strings[numbers].tolist()), np.bool_, len(numbers))
        return numbers[~passes]

    def require(self, test: Callable[[str], object], among: Array) -> None:
        """Of those strings, only the ones that pass the test may fill a slot."""
        self.is_fixed[self.failing(test, among & ~self.is_fixed)] = True

    def asserted(self, properties: Iterable[str], about: Array | None = None) -> Array:
        """By string, whether an annotation assertion has it as its value, with one of the properties."""
        axioms, wanted = self.axioms, set(properties)
        starts = axioms.code.offsets[:-1][axioms.types() == NODE_TYPES.index(AnnotationAssertion)]
        property, subject, value = (axioms.code.values[starts + place] >> SORT_BITS for place in range(3))
        is_property = axioms.kinds == KIND_CODES[AnnotationProperty]
        is_property[self.failing(wanted.__contains__, is_property)] = False
        is_value = np.zeros(len(axioms.strings), np.bool_)
        # After an anonymous subject's name comes its type, which is no value.
        is_named = axioms.code.values[starts + 2] & SORT_MASK == TEXT
        is_value[value[is_property[property] & is_named & (about is None or about[subject])]] = True
        return is_value

    def _survey(self, code: Ragged) -> None:
        tokens = code.values
        is_iri = tokens & SORT_MASK <= TEXT
        # How far before its type a node has each string. The first of a literal's three is its text.
        for node_type, places in (
            (Literal, (3, 2, 1)),
            (Facet, (5,)),
            (AnonymousIndividual, (1,)),
            (Variable, (1,)),
        ):
            ends = np.flatnonzero(tokens == NODE_CODES[node_type])
            for back in places:
                (self.is_text if back == 3 else self.is_fixed)[tokens[ends - back] >> SORT_BITS] = True
                is_iri[ends - back] = False
        self.is_iri[tokens[is_iri] >> SORT_BITS] = True
        self.is_fixed[numbers_in(code, NUMBER)] = True


class Patterns(Sequence[Pattern]):
    """They are numbered in the order of their first axioms."""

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
        self._labels = labels = np.where(
            values.is_fixed,
            np.arange(len(variants), dtype=np.int32),
            ~(variants << _KIND_BITS | axioms.kinds + 1),
        )
        (shapes, filling), (set_shapes, set_filling) = (
            _apart(code, labels) for code in (axioms.code, axioms.sets)
        )

        owners, sets = axioms.statements.T
        self.versions = Ragged(offsets_of(np.bincount(owners, minlength=len(shapes))), sets)
        """Each axiom's sets of annotations. Its offsets number the statements."""
        self.of_axiom, self._firsts = _numbered(shapes, Ragged(self.versions.offsets, set_shapes[sets]))
        parts = np.insert(sets + len(shapes), self.versions.offsets[:-1], np.arange(len(shapes)))
        taken = Ragged.stacked(filling, set_filling).take(parts)
        self.values = Ragged(taken.offsets[self.versions.offsets + np.arange(len(shapes) + 1)], taken.values)
        """Each axiom's strings, in the order of its slots."""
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
        """Given how many items each pattern has, numbered in a row: each axiom beside each of its items."""
        offsets = offsets_of(list(counts))
        taken = Ragged(offsets, np.arange(offsets[-1], dtype=np.int32)).take(self.of_axiom)
        return taken.rows(), taken.values

    def mask(self, flags: Iterable[Iterable[bool]]) -> Array:
        """From a flag for each version of each pattern, one for each statement."""
        return Ragged.of(list(map(list, flags))).take(self.of_axiom).values.astype(np.bool_)

    def where(self, test: Callable[[Axiom], bool]) -> CodedAxioms:
        """The statements that pass the test."""
        return self.axioms.where(self.mask(map(test, pattern.stated) for pattern in self))

    def filled(self, texts: Sequence[str], axioms: Array, items: Array) -> tuple[Array, Array]:
        """A table of strings, and where each axiom's item is in it. A text is a lone slot, or has none."""
        places = np.array(
            [place_and_chain(t.split(MARK)[1])[0] if MARK in t else ROW for t in texts], np.int32
        )
        numbers = items + len(self.axioms.strings)
        at = np.flatnonzero((places != ROW)[items])
        numbers[at] = self.values.values[self.values.offsets[axioms[at]] + places[items[at]]]
        return np.concatenate((self.axioms.strings, np.array(texts, object))), numbers

    def matches(self, find: Callable[[Axiom], Iterable[Sequence[str]]]) -> tuple[Array, list[Any]]:
        """The tuples that the function finds in the statements, filled in, and the statement of each."""
        found = [
            [(version, texts) for version, axiom in enumerate(pattern.stated) for texts in find(axiom)]
            for pattern in self
        ]
        axioms, items = self.instances(map(len, found))
        versions = np.array([version for each in found for version, _ in each], np.int32)
        columns = zip(*(texts for each in found for _, texts in each), strict=True)
        filled = (self.filled(column, axioms, items) for column in columns)
        rows = zip(*(strings[numbers].tolist() for strings, numbers in filled), strict=True)
        return self.versions.offsets[axioms] + versions[items], list(rows)

    def _decoded(self, axiom: int, with_slots: bool) -> Pattern:
        axioms, slots = self.axioms, list[Any]()
        code = axioms.code[axiom].tolist()
        for notes in self.versions[axiom].tolist():
            code += axioms.sets[notes].tolist()
        for at, token in enumerate(code if with_slots else ()):
            sort, number = token & SORT_MASK, token >> SORT_BITS
            if sort <= TEXT and (label := self._labels.item(number)) < 0:
                slot = self.slots.slot(len(slots), ~label, axioms.strings[number])
                code[at] = ~len(slots) << SORT_BITS | sort
                slots.append(ENTITY_TYPES[axioms.kinds[number]](slot) if sort == ENTITY else slot)
        plain, *versions = decode(
            code,
            lambda number: self._entity(number) if number >= 0 else slots[~number],
            lambda number: axioms.strings[number] if number >= 0 else slots[~number],
        )
        return Pattern.of(plain, versions)


def _repeated_in_nested(sets: Ragged) -> Array:
    """The texts that stand twice in a set with nested annotations. In RDF, those may be one triple."""
    is_nesting = (sets.values[1:] == NODE_CODES[Annotation]) & (sets.values[:-1] != TUPLE)
    nested = sets.take(distinct(sets.offsets.searchsorted(np.flatnonzero(is_nesting), "right") - 1))
    is_text = nested.values & SORT_MASK == TEXT
    keys, counts = np.unique(paired(nested.rows()[is_text], nested.values[is_text]), return_counts=True)
    return unpaired(keys[counts > 1])[1] >> SORT_BITS


def _apart(code: Ragged, labels: Array) -> tuple[Array, Ragged]:
    """A number for the shape of each row, and the strings that fill its slots."""
    sorts = code.values & SORT_MASK
    at = np.flatnonzero(sorts <= TEXT)
    numbers = code.values[at] >> SORT_BITS
    found = labels[numbers]
    shapes = code.values.copy()
    shapes[at] = found << SORT_BITS | sorts[at]
    values = Ragged(at[found < 0].searchsorted(code.offsets), numbers[found < 0])
    return numbered_rows(Ragged(code.offsets, shapes)), values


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
