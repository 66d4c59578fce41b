"""An XML document as arrays with an entry per element, built without a Python call per element.

expat checks the whole document and its limits first. What it has passed can be cut at every "<", and a
tag that recurs is looked at once.
"""

import codecs
import io
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, count
from typing import BinaryIO, NamedTuple, NoReturn

import numpy as np

from ontocarve.formats.grammar import Malformed
from ontocarve.formats.xml import escape_text, guarded_parser, parse_xml
from ontocarve.formats.xml_check import Check
from ontocarve.owl.arrays import Array, stable_order
from ontocarve.owl.code import numbered, numbering
from ontocarve.owl.progress import Progress

VARYING = "\0"
"""The placeholder, in a `Template`, for the attribute value that differs from tag to tag."""

_BLOCK_LENGTH = 1 << 18
_QUOTED = r""""[^"]*+"|'[^']*+'"""
_IGNORED = r"!--.*?-->|\?.*?\?>"
_DOCTYPE = (
    rf"""!DOCTYPE(?:[^\[>"']++|{_QUOTED}|\[(?:[^\]<"']++|{_QUOTED}|<(?:{_IGNORED}|(?!!--|\?)))*+\])*+>"""
)
_NO_ELEMENT = re.compile(
    rf"<(?=[!?])(?:{_IGNORED}|{_DOCTYPE}|!\[CDATA\[(?P<text>.*?)\]\]>|(?P<open>.*))", re.DOTALL
)
_TAG = re.compile(rf"""((?:[^>"']++|{_QUOTED})*+)(>)(.*)""", re.DOTALL)
_NAME_END = re.compile(r"[ \t\n/]")
_ATTRIBUTE = re.compile(rf"([^ \t\n=]++)[ \t\n]*+=[ \t\n]*+({_QUOTED})")
_REFERENCE = re.compile(r"&([^;]++);")
_PREDEFINED = {"lt": "<", "gt": ">", "amp": "&", "apos": "'", "quot": '"'}
_SPACES = str.maketrans("\t\n\r", "   ")


class Template(NamedTuple):
    """A start tag with its names as written."""

    name: str
    attributes: tuple[tuple[str, str], ...]


class Elements:
    """Elements are numbered in the order of their start tags, and so are events: their starts and ends.

    If the XML is broken, these are the elements before the fault, and the caller ends with `finish`.
    """

    def __init__(
        self, stream: BinaryIO, texts: defaultdict[str, int], varying: Collection[str], progress: Progress
    ) -> None:
        """`varying` names, as "namespace local", the attributes whose values differ from tag to tag."""
        self._stream = stream
        tags: defaultdict[str, int] = numbering()
        with Check(stream) as self._check:
            self._prolog = _Prolog(stream)
            tokens, following = self._tokens(tags, texts, progress)
        self.templates: list[Template] = []
        self.template_of: Array
        self.values: list[str] = []
        """`template_of` and `values` have an entry for each distinct tag."""
        self._parse_tags(tags, varying)

        opens = np.array([tag[0] != "/" for tag in tags], np.bool_)[tokens]
        is_empty = np.array([tag[-1] == "/" for tag in tags], np.bool_)[tokens]
        self.tags: Array = tokens[opens]
        # An empty tag is two events, of which the first has no text after it.
        places = np.arange(len(tokens), dtype=np.int32) + is_empty.cumsum(dtype=np.int32)
        self.texts = np.full(2 * len(self.tags), texts[""], np.int32)
        """By event, the text that follows it."""
        self.texts[places] = following
        self.starts: Array = (places - is_empty)[opens]
        del tokens, following, places
        self._nest()

    def _nest(self) -> None:
        numbers = np.arange(len(self.starts), dtype=np.int32)
        self.depths: Array = 2 * numbers - self.starts
        is_end = np.ones(len(self.texts), np.bool_)
        is_end[self.starts] = False
        ends = np.flatnonzero(is_end).astype(np.int32)
        # At each depth, the nth end belongs to the nth start.
        by_depth = stable_order(self.depths)
        self.ends = np.empty_like(self.starts)
        self.ends[by_depth] = ends[stable_order(ends - 2 * numbers - 1)]
        self.sizes: Array = (self.ends - self.starts) >> 1
        """The number of descendants, which follow the element."""
        self.is_first: Array = np.diff(self.starts, prepend=-1) == 1
        """Whether the element is the first child of its parent."""
        self.parents = np.empty_like(self.starts)
        self.parents[by_depth] = by_depth[np.maximum.accumulate(numbers * self.is_first[by_depth])] - 1

    def inherited(self, weights: Array) -> Array:
        """For each element, the sum of its ancestors' weights."""
        steps = np.zeros(len(self.texts), np.int32)
        steps[self.starts] = weights
        steps[self.ends] = -steps[self.starts]
        return steps.cumsum(dtype=np.int32)[self.ends]

    def refuse(self, event: int, fault: Malformed) -> NoReturn:
        """Raises the fault with the event's line number, unless the XML itself has an earlier error."""
        events = count()

        def met(*arguments: object) -> None:
            if next(events) == event:
                raise fault

        parser = guarded_parser()
        parser.StartElementHandler = parser.EndElementHandler = met
        parse_xml(parser, self._stream)
        raise fault

    def finish(self) -> None:
        if self._check.fault:
            raise self._check.fault

    def _tokens(
        self, tags: defaultdict[str, int], texts: defaultdict[str, int], progress: Progress
    ) -> tuple[Array, Array]:
        """Each tag, and the text after it."""
        blocks, expanded = [np.empty((2, 0), np.int32)], self._prolog.expanded
        for block in self._blocks(progress):
            pieces: defaultdict[str, int] = numbering()
            places = numbered(pieces, block.split("<")[1:])
            parts = list(
                chain.from_iterable([p.partition(">") if p.count(">") == 1 else _cut(p) for p in pieces])
            )
            following = [expanded(text) if "&" in text else text for text in parts[2::3]]
            blocks.append(np.stack((numbered(tags, parts[::3])[places], numbered(texts, following)[places])))
        tokens, after = np.concatenate(blocks, axis=1)
        if not len(tokens):
            self.finish()
        return tokens, after

    def _blocks(self, progress: Progress) -> Iterator[str]:
        """The document in blocks of only tags and text. Each block ends before a tag."""
        prolog, check = self._prolog, self._check
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(prolog.encoding)("replace"), True)
        held, start = "", 0
        while (end := check.sound_up_to(start + max(_BLOCK_LENGTH, len(held)))) > start:
            self._stream.seek(start)
            text, unclosed = _tags_and_text(held + decoder.decode(self._stream.read(end - start)))
            # A comment may follow, and the text go on after it, so the last tag waits too.
            cut = max(text.rfind("<", 0, len(text) - 1), 0)
            yield prolog.with_markup(text[:cut])
            held, start = text[cut:] + unclosed, end
            progress(start / check.size, "parsing")
        if not check.fault:
            yield prolog.with_markup(held)

    def _parse_tags(self, tags: Collection[str], varying: Collection[str]) -> None:
        declaring = [self._template(tag).attributes for tag in tags if "xmlns:" in tag]
        meanings: defaultdict[str, set[str]] = defaultdict(set)
        for key, namespace in chain(*declaring, *(each.items() for each in self._prolog.defaults.values())):
            if key.startswith("xmlns:"):
                meanings[key.removeprefix("xmlns:")].add(namespace)
        names = [
            f"{prefix}:{local}"
            for namespace, local in map(str.split, varying)
            for prefix in meanings
            if meanings[prefix] == {namespace}
        ]
        choice = "|".join(map(re.escape, names)) or "(?!)"
        lone = re.compile(rf'([^ \t\n]++[ \t\n]++(?:{choice})=")([^"\t\n]*+)"[ \t\n]*+/?').fullmatch
        spellings, expanded = [], self._prolog.expanded
        for tag in tags:
            found = lone(tag)
            spelling, value = found.groups() if found else (tag, "")
            spellings.append(spelling)
            self.values.append(expanded(value, True) if "&" in value else value)
        distinct: defaultdict[str, int] = numbering()
        self.template_of = numbered(distinct, spellings)
        self.templates = [self._template(each if each in tags else f'{each}{VARYING}"') for each in distinct]

    def _template(self, tag: str) -> Template:
        name = _NAME_END.split(tag, maxsplit=1)[0]
        attributes = {
            key: self._prolog.expanded(value[1:-1].translate(_SPACES), True)
            for key, value in _ATTRIBUTE.findall(tag, len(name))
        }
        defaults = (each for each in self._prolog.defaults.get(name, {}).items() if each[0] not in attributes)
        return Template(name, (*attributes.items(), *defaults))


class _RootReached(Exception):
    pass


class _Prolog:
    """What a document declares before its root."""

    def __init__(self, stream: BinaryIO) -> None:
        stream.seek(0)
        self.encoding: str = json.detect_encoding(stream.read(4))
        self.defaults: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._entities: dict[str, str] = {}
        self._meaning = cache(self._of_reference)

        parser = guarded_parser()
        guard = parser.EntityDeclHandler

        def declare(name: str, is_parameter: bool, value: str | None, *location: str | None) -> None:
            guard(name, is_parameter, value, *location)  # type: ignore[misc, arg-type]
            if not is_parameter and value is not None and name not in _PREDEFINED:
                self._entities.setdefault(name, value)

        def stop(*element: object) -> None:
            raise _RootReached

        parser.EntityDeclHandler = declare
        parser.XmlDeclHandler = self._declare_encoding
        parser.AttlistDeclHandler = self._declare_default
        parser.StartElementHandler = stop
        with suppress(_RootReached):
            parse_xml(parser, stream)
        self._has_markup = any("<" in value for value in self._entities.values())

    def expanded(self, text: str, in_attribute: bool = False) -> str:
        return _REFERENCE.sub(lambda found: self._meaning(found[1], in_attribute), text)

    def with_markup(self, text: str) -> str:
        """The text with the entities that hold elements written out."""

        def written_out(found: re.Match[str]) -> str:
            value = self.with_markup(self._entities.get(found[1], ""))
            return _tags_and_text(value)[0] if "<" in value else found[0]

        return _REFERENCE.sub(written_out, text) if self._has_markup else text

    def _of_reference(self, name: str, in_attribute: bool) -> str:
        if name.startswith("#"):
            return chr(int(name[2:], 16) if name[1] == "x" else int(name[1:].lstrip("0")))
        if name in _PREDEFINED:
            return _PREDEFINED[name]
        value = self._entities[name]
        return self.expanded(value.translate(_SPACES) if in_attribute else value, in_attribute)

    def _declare_encoding(self, version: str, encoding: str | None, standalone: int) -> None:
        if encoding and self.encoding.startswith("utf-8"):
            self.encoding = encoding

    def _declare_default(
        self, element: str, name: str, kind: str, default: str | None, required: bool
    ) -> None:
        if default is not None:
            self.defaults[element].setdefault(name, default)


def _tags_and_text(text: str) -> tuple[str, str]:
    """The text without comments, instructions, DOCTYPE or CDATA marks, and any of those that it ends in."""
    unclosed = ""

    def replacement(found: re.Match[str]) -> str:
        nonlocal unclosed
        if found.lastgroup == "open":
            unclosed = found[0]
        return escape_text(found["text"]) if found.lastgroup == "text" else ""

    return _NO_ELEMENT.sub(replacement, text), unclosed


def _cut(piece: str) -> tuple[str, str, str]:
    """Like `partition(">")`, but passes over a ">" inside an attribute value."""
    return _TAG.findall(piece)[0]
