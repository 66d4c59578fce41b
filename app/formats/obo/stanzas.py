"""Cuts an OBO document into its header and stanzas, and those into clauses."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import numpy as np

from ontocarve.formats.grammar import Malformed, not_utf8
from ontocarve.formats.obo.syntax import ClauseError
from ontocarve.formats.obo.tags import FORMER_TAGS
from ontocarve.owl.arrays import Array
from ontocarve.owl.code import numbered, numbering
from ontocarve.owl.errors import InputError

HEADER = ""
Clause = tuple[int, str, str]
"""Line number, tag and value."""

_BLOCK_LENGTH = 1 << 18
_STANZA_START = re.compile(r"[ \t]*+\[[ \t]*+([\w-]++)[ \t]*+\][ \t]*+(?:!.*)?")
_TAG = re.compile(r"[\w.-]+")


class Stanza(NamedTuple):
    kind: str
    """In lower case."""
    line: int
    """Where its `[Kind]` stands."""
    end: int
    """The line after its last."""


def syntax_error(line: int, cause: str) -> InputError:
    return Malformed(cause).at(line)


def decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8(error).at(error.object.count(b"\n", 0, error.start) + 1) from error


class Document:
    """About half of a release's lines repeat others, so lines are numbered and each is looked at once."""

    BLANK, MALFORMED = -1, -2

    def __init__(self, text: str) -> None:
        # The header is a stanza whose `[Kind]` stands on an empty line 0.
        self.lines, self._distinct = _numbered_lines(text)
        # Names are mapped first, so that a name beats a label in a property_value.
        self.tags: defaultdict[str, int] = numbering(["name"])
        tag = cache(self._tag)
        self.line_tags = np.array([tag(line[: line.find(":") + 1]) for line in self._distinct], np.int32)
        """For each distinct line, its number in `tags`, or `BLANK` or `MALFORMED`."""
        self.tag_names = list(self.tags)
        kinds: dict[int, str] = {}
        for untagged in np.flatnonzero(self.line_tags < 0).tolist():
            line = self._distinct[untagged]
            if start := _STANZA_START.fullmatch(line):
                kinds[untagged] = start[1].lower()
            if start or line.lstrip()[:1] in ("", "!"):
                self.line_tags[untagged] = self.BLANK
        self.starts = np.append(0, np.flatnonzero(np.isin(self.lines, list(kinds))))
        self.kinds = [HEADER, *map(kinds.__getitem__, self.lines[self.starts[1:]].tolist())]
        self.header = self.stanza(0)

    def stanza(self, place: int) -> Stanza:
        end = self.starts[place + 1] if place + 1 < len(self.starts) else len(self.lines)
        return Stanza(self.kinds[place], int(self.starts[place]), int(end))

    def values(self, lines: Array) -> list[str]:
        distinct = self._distinct
        return [distinct[line].partition(":")[2].strip(" \t") for line in lines.tolist()]

    def line(self, number: int) -> str:
        return self._distinct[self.lines[number]]

    def clauses(self, stanza: Stanza) -> list[Clause]:
        lines = self.lines[stanza.line : stanza.end]
        found = []
        for place, (tag, value) in enumerate(
            zip(self.line_tags[lines].tolist(), self.values(lines), strict=True)
        ):
            if tag == self.MALFORMED:
                shown = self.line(stanza.line + place).strip()[:60]
                raise syntax_error(stanza.line + place, f"{shown!r} is neither `tag: value` nor a [Stanza]")
            if tag != self.BLANK:
                found.append((stanza.line + place, self.tag_names[tag], value))
        return found

    def values_of(self, tag: str) -> list[str]:
        """The distinct values of the tag."""
        return self.values(np.flatnonzero(self.line_tags == self.tags[tag])) if tag in self.tags else []

    def _tag(self, spelling: str) -> int:
        tag = spelling[:-1].strip()
        return self.tags[FORMER_TAGS.get(tag, tag)] if _TAG.fullmatch(tag) else self.MALFORMED


def _numbered_lines(text: str) -> tuple[Array, list[str]]:
    lines: defaultdict[str, int] = numbering([""])
    blocks, start = [np.zeros(1, np.int32)], 0
    while (end := text.find("\n", start + _BLOCK_LENGTH)) >= 0:
        blocks.append(numbered(lines, text[start:end].split("\n")))
        start = end + 1
    blocks.append(numbered(lines, text[start:].split("\n")))
    return np.concatenate(blocks), list(lines)


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Gives a clause's error its line number."""
    try:
        yield
    except ClauseError as error:
        raise syntax_error(line, str(error)) from error
