"""The pieces of an OBO line: escapes, quoted text, words, xrefs, and the trailing {qualifiers} ! comment."""

import re
from typing import NamedTuple

from ontocarve.formats.slots import escaping

Qualifiers = tuple[tuple[str, str], ...]

# Every repetition is possessive, so no line costs more than its length.
_QUOTED = r'"((?:[^"\\]++|\\.)*+)"'
_QUALIFIER = rf'\s*+([^\s="{{}},]++)\s*+=\s*+(?:{_QUOTED}|([^"{{}},]*+))\s*+,?'
_BLOCK = rf"\{{(?P<block>(?:{_QUALIFIER})*+)\s*+\}}"
_WORD = r'((?:[^\s"\\!{\[]++|\\.)++)'
_XREF_ID = r'(?P<id>(?:[^"\\,\]{]++|\\.|,(?![\s\]]|[A-Za-z][\w-]*+:))*+)'

_LEADING_TEXT = re.compile(_QUOTED)
_QUALIFIERS = re.compile(_QUALIFIER)
_ENDING = re.compile(rf"\s*+(?:{_BLOCK}\s*+)?(?:!.*)?")
_OPEN_BLOCK = re.compile(r' \{[^\s=]++="[^}]*+')
_TOKEN = re.compile(rf"\s*+(?:{_QUOTED}|{_WORD})")
_LISTED_XREF = re.compile(rf"{_XREF_ID}(?:(?P<label>{_QUOTED})\s*+)?(?:{_BLOCK}\s*+)?(?P<end>[,\]])")
_LABELLED_XREF = re.compile(rf'((?:[^"\\{{!]++|\\.)++){_QUOTED}')
_TEXT_BREAK = re.compile(r"\\.|\{|(?<!\S)!")
_ESCAPE = re.compile(r"\\(.)")
# OBO has no escape for a carriage return. Other readers take ours for the visible sign of one.
_ESCAPED = {"n": "\n", "t": "\t", "W": " ", "␍": "\r"}


class ClauseError(Exception):
    """A line that cannot be read. The reader adds the line's number."""


class Xref(NamedTuple):
    id: str
    label: str | None = None
    qualifiers: Qualifiers = ()


class Token(NamedTuple):
    text: str
    quoted: bool


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), text) if "\\" in text else text


@escaping
def escaped(text: str, marks: str) -> str:
    """The text on one line, with a backslash before each of the marks."""
    for mark in "\\" + marks:
        text = text.replace(mark, "\\" + mark)
    return text.replace("\n", "\\n").replace("\r", "\\␍")


def in_quotes(text: str) -> str:
    return '"' + escaped(text, '"') + '"'


def quoted_text(value: str) -> tuple[str, str]:
    """The text in quotes at the start of a value, and what follows it."""
    if "\\" not in value:
        before, _, rest = value.partition('"')
        text, closed, rest = rest.partition('"')
        if closed and not before:
            return text, rest
    elif match := _LEADING_TEXT.match(value):
        return unescape(match[1]), value[match.end() :]
    raise ClauseError("the closing quote is missing" if value[:1] == '"' else "text in quotes is expected")


def ending(rest: str) -> Qualifiers:
    """The qualifiers in what is left of a line after its value."""
    match = _ENDING.fullmatch(rest)
    if not match:
        raise ClauseError(f"{rest.strip()[:60]!r} is neither a complete {{qualifier}} list nor a ! comment")
    return _qualifiers(match["block"])


def free_text(value: str) -> tuple[str, Qualifiers]:
    """Unquoted text. Braces that hold no qualifiers, and a `!` that ends a word, are taken as text."""
    if "!" in value or "{" in value:
        for mark in _TEXT_BREAK.finditer(value):
            if len(mark[0]) == 1 and (match := _ENDING.fullmatch(value, mark.start())):
                return unescape(value[: mark.start()]).rstrip(), _qualifiers(match["block"])
        if _OPEN_BLOCK.fullmatch(value, max(value.rfind(" {"), 0)):
            raise ClauseError("the {qualifier} list is not closed")
    return unescape(value).rstrip(), ()


def tokens(value: str) -> tuple[list[Token], str]:
    """The words and quoted texts at the start of a value, and what follows them."""
    found, position = [], 0
    while match := _TOKEN.match(value, position):
        found.append(Token(unescape(match[2] or match[1]), match[2] is None))
        position = match.end()
    return found, value[position:]


def ids(value: str) -> tuple[list[str], Qualifiers]:
    head = value.partition("!")[0]
    if "{" not in head and "\\" not in head and '"' not in head:
        return head.split(), ()
    found, rest = tokens(value)
    return [token.text for token in found], ending(rest)


def lone_xref(value: str) -> Xref:
    """The value of an `xref` tag."""
    if '"' in value and (match := _LABELLED_XREF.match(value)):
        return Xref(unescape(match[1].rstrip()), unescape(match[2]), ending(value[match.end() :]))
    id, qualifiers = free_text(value)
    return Xref(id, None, qualifiers)


def xref_list(rest: str) -> tuple[list[Xref], str]:
    """The xrefs in brackets, if there are any, and what follows them."""
    rest = rest.lstrip()
    if not rest.startswith("["):
        return [], rest
    found, position = [], 1
    while match := _LISTED_XREF.match(rest, position):
        id, label, block, end = match.group("id", "label", "block", "end")
        if id := id.strip():
            found.append(Xref(unescape(id), label and unescape(label[1:-1]), _qualifiers(block)))
        position = match.end()
        if end == "]":
            return found, rest[position:]
    raise ClauseError("the [xref] list is not closed")


def _qualifiers(block: str | None) -> Qualifiers:
    if not block:
        return ()
    return tuple(
        (unescape(key), unescape(quoted or bare.strip())) for key, quoted, bare in _QUALIFIERS.findall(block)
    )
