"""Sorts a writer's entries for all axioms into file order, and writes them with their slots filled."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ontocarve.formats.filling import Filler
from ontocarve.formats.patterns import Patterns
from ontocarve.owl.arrays import Array, order_within, renumbered, row_keys
from ontocarve.owl.axioms import AnnotationAssertion, Axiom, Declaration, LogicalAxiom

Item = TypeVar("Item")


class Entry(NamedTuple, Generic[Item]):
    """Part of a file. Entries are sorted by the fields after the first, and then as their axioms are."""

    item: Item
    section: Any
    subject: str = ""
    """Either a single slot, or text with no slot."""
    part: int = 0
    group: Any = ()
    order: Any = ()
    key: str = ""
    """A template of one line, which is compared once it is filled."""
    version: int = 0
    """Which of its pattern's statements it is made of."""
    single: bool = False
    """Its group holds only one statement, so it is dropped if another comes first."""
    spare: bool = False
    """It is written only if the single entry of its statement is dropped."""


class Level(IntEnum):
    """The largest unit of the file that begins or ends at an entry."""

    ENTRY, GROUP, PART, SUBJECT, SECTION, DOCUMENT = range(6)


class Frame(NamedTuple, Generic[Item]):
    """An entry's position in the file: what it opens and what it closes."""

    opens: Level
    closes: Level
    first: Item
    """Where a part closes, the item that it opened with."""


class Outline(Generic[Item]):
    def __init__(
        self, patterns: Patterns, entries: Iterable[Iterable[Entry[Item]]], loose: Iterable[Entry[Item]] = ()
    ) -> None:
        """Takes each pattern's entries, and `loose` ones that occur once and belong to no axiom."""
        self._patterns, listed = patterns, list(map(list, entries))
        self.entries = [*chain.from_iterable(listed), *loose]
        axioms, chosen = patterns.instances(map(len, listed))
        extra = np.arange(sum(map(len, listed)), len(self.entries), dtype=np.int32)
        axioms = np.append(axioms, np.full_like(extra, len(patterns.of_axiom)))
        chosen = np.append(chosen, extra)

        strings, numbers = patterns.filled([entry.subject for entry in self.entries], axioms, chosen)
        used, places = renumbered(numbers)
        keys = [(entry.section, entry.part, entry.group, entry.order) for entry in self.entries]
        sections, parts, groups, orders = (_ranks([key[:n] for key in keys])[chosen] for n in (1, 2, 3, 4))
        subjects = _ranks(strings[used].tolist())[places]
        order = np.argsort(row_keys((sections, subjects, orders)), kind="stable")
        self.axioms, self.chosen = axioms[order], chosen[order]
        """For each position in the file, its axiom and the entry that is filled with that axiom's values."""
        self._opens = np.zeros(len(order), np.int8)
        for level, ranks in enumerate((groups, parts, subjects, sections), Level.GROUP):
            self._opens[1:][np.diff(ranks[order]) != 0] = level
        self._opens[:1] = Level.DOCUMENT
        self._subjects, self._subject_of = strings[used], places[order]
        if any(entry.key for entry in self.entries):
            self._sort_by_key()
        if any(entry.single for entry in self.entries):
            self._choose()

    def flags(self, test: Callable[[Entry[Item]], bool]) -> Array:
        """For each position in the file, whether its entry passes the test."""
        return np.array(list(map(test, self.entries)), np.bool_)[self.chosen]

    @property
    def statements(self) -> Array:
        """The statement at each position in the file. Loose entries get the number after the last."""
        versions = np.array([entry.version for entry in self.entries], np.int32)
        return self._patterns.versions.offsets[self.axioms] + versions[self.chosen]

    def held(self, test: Callable[[Entry[Item]], bool]) -> Array:
        """For each statement, whether the file has an entry for it that passes the test."""
        held = np.zeros(len(self._patterns.axioms) + 1, np.bool_)
        held[self.statements[self.flags(test)]] = True
        return held[:-1]

    def about(self, subjects: Container[str]) -> Array:
        """For each position in the file, whether its subject is one of the given ones."""
        is_wanted = np.fromiter(map(subjects.__contains__, self._subjects), np.bool_, len(self._subjects))
        return is_wanted[self._subject_of]

    def subjects(self, is_wanted: Array) -> list[str]:
        """The distinct subjects at the wanted positions in the file."""
        return self._subjects[np.flatnonzero(np.bincount(self._subject_of[is_wanted]))].tolist()

    def keep(self, is_kept: Array) -> None:
        """Drops entries, by their places in the file."""
        kept = np.flatnonzero(is_kept)
        if len(kept):
            self._opens = np.maximum.reduceat(self._opens[: kept[-1] + 1], np.append(0, kept[:-1] + 1))
        self.axioms, self.chosen, self._opens = self.axioms[kept], self.chosen[kept], self._opens[: len(kept)]
        self._subject_of = self._subject_of[kept]

    def chunks(self, text: Callable[[Entry[Item], Frame[Item]], str]) -> Iterator[bytes]:
        """The file's bytes. `text` is called once for each distinct entry and frame."""
        opens, chosen, levels = self._opens, self.chosen, len(Level)
        closes = np.append(opens[1:], Level.DOCUMENT)[: len(opens)]
        firsts = chosen[np.maximum.accumulate(np.arange(len(opens)) * (opens >= Level.PART))]
        firsts = np.where(closes >= Level.PART, firsts, chosen)
        used, framed = renumbered(row_keys((firsts, chosen, opens * levels + closes)))
        at = np.empty(len(used), np.int64)
        at[framed] = np.arange(len(framed))
        cases = zip(*(column[at].tolist() for column in (chosen, opens, closes, firsts)), strict=True)
        templates = [
            text(self.entries[entry], Frame(Level(start), Level(end), self.entries[first].item))
            for entry, start, end, first in cases
        ]
        return Filler(self._patterns, templates).chunks(framed, self.axioms)

    def drop_repeats(self, is_suspect: Array, line: Callable[[Entry[Item]], str]) -> None:
        """Drops an entry that repeats the line before it. Only the positions in `is_suspect` are checked."""
        is_paired = (is_suspect | np.roll(is_suspect, 1)) & (self._opens == Level.ENTRY)
        at = np.flatnonzero(is_paired | np.roll(is_paired, -1))
        lines = np.array(self._lines(at, line), object)
        is_paired[at[1:]] &= lines[1:] == lines[:-1]
        self.keep(~is_paired)

    def _lines(self, at: Array, line: Callable[[Entry[Item]], str]) -> list[bytes]:
        filler = Filler(self._patterns, [f"{line(entry)}\n" for entry in self.entries])
        return b"".join(filler.chunks(self.chosen[at], self.axioms[at])).split(b"\n")[:-1]

    def _sort_by_key(self) -> None:
        at = np.flatnonzero(self.flags(lambda entry: bool(entry.key)))
        keys = self._lines(at, lambda entry: entry.key)
        order = at[order_within((self._opens > Level.ENTRY).cumsum()[at], keys)]
        self.axioms[at], self.chosen[at] = self.axioms[order], self.chosen[order]

    def _choose(self) -> None:
        statements = self.statements
        leaders = statements[np.maximum.accumulate(np.arange(len(statements)) * (self._opens > Level.ENTRY))]
        is_dropped = self.flags(lambda entry: entry.single) & (statements != leaders)
        is_spare = self.flags(lambda entry: entry.spare)
        self.keep(~is_dropped & (~is_spare | np.isin(statements, statements[is_dropped], kind="table")))


def _ranks(keys: Sequence[Any]) -> Array:
    """Equal keys have one rank."""
    ranks = {key: rank for rank, key in enumerate(sorted(dict.fromkeys(keys)))}
    return np.fromiter(map(ranks.__getitem__, keys), np.int32, len(keys))


def line_entry(axiom: Axiom, line: str) -> Entry[str]:
    """An entry of a file with one axiom a line: declarations first, then annotations, then the logic."""
    name = type(axiom).__name__
    match axiom:
        case Declaration(entity):
            return Entry(line, (0, type(entity).__name__), entity.iri)
        case AnnotationAssertion(property, subject):
            return Entry(line, (1, name, property.iri), subject if isinstance(subject, str) else "")
    return Entry(line, (2 if isinstance(axiom, LogicalAxiom) else 1, name))
