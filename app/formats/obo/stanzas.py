"""Cuts an OBO document into its header and stanzas, and those into clauses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ontocarve.formats.grammar import Malformed, not_utf8
from ontocarve.formats.obo.tags import FORMER_TAGS
from ontocarve.owl.errors import InputError

HEADER = ""
Clause = tuple[int, str, str]
"""Line number, tag and value."""

_STANZA_START = re.compile(r"\n[ \t]*+\[[ \t]*+([\w-]++)[ \t]*+\][ \t]*+(?:![^\n]*+)?(?=\n|\Z)")
_TAG = re.compile(r"[\w.-]+")


class Stanza(NamedTuple):
    kind: str
    """In lower case."""
    line: int
    """Where its `[Kind]` stands."""
    start: int
    end: int


def syntax_error(line: int, cause: str) -> InputError:
    return Malformed(cause).at(line)


def decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8(error).at(error.object.count(b"\n", 0, error.start) + 1) from error


class Document:
    def __init__(self, text: str) -> None:
        # The header is a stanza whose `[Kind]` stands on an empty line 0.
        self.text = "\n" + text
        self._tags: dict[str, str] = {}
        self.header, *self.stanzas = self._split()

    def clauses(self, stanza: Stanza) -> list[Clause]:
        found, tags = [], self._tags
        for number, line in enumerate(self.text[stanza.start : stanza.end].split("\n"), stanza.line):
            spelling, colon, value = line.partition(":")
            if colon and (tag := tags.get(spelling)):
                found.append((number, tag, value.strip(" \t")))
            elif line.strip() and not line.lstrip().startswith("!"):
                found.append((number, self._new_tag(spelling, line, number), value.strip(" \t")))
        return found

    def _new_tag(self, spelling: str, line: str, number: int) -> str:
        tag = spelling.strip()
        if spelling == line or not _TAG.fullmatch(tag):
            raise syntax_error(number, f"{line.strip()[:60]!r} is neither `tag: value` nor a [Stanza]")
        self._tags[spelling] = FORMER_TAGS.get(tag, tag)
        return self._tags[spelling]

    def _split(self) -> Iterator[Stanza]:
        kind, line, start = HEADER, 0, 0
        for match in _STANZA_START.finditer(self.text):
            yield Stanza(kind, line, start, match.start())
            line += self.text.count("\n", start, match.end())
            kind, start = match[1].lower(), match.end()
        yield Stanza(kind, line, start, len(self.text))
