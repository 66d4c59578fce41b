"""Safe parsing of untrusted XML, with no external entities and bounded expansion; escaping for writers."""

import re
from functools import cache
from typing import BinaryIO, NoReturn
from xml.parsers import expat

from ontocarve.formats.grammar import Malformed
from ontocarve.formats.slots import escaping
from ontocarve.owl.errors import InputError
from ontocarve.owl.progress import Progress, unreported

MAX_ENTITIES = 5_000
MAX_ENTITY_DEPTH = 16
MAX_ENTITY_LENGTH = 65_536
MAX_TAG_BYTES = 16 << 20

XML = "http://www.w3.org/XML/1998/namespace"
XML_BASE = f"{XML} base"
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""The characters that XML 1.0 cannot hold, even as references."""

_BLOCK_BYTES = 1 << 20
_ENTITY_REFERENCE = re.compile(r"&([^&;#]+);")
SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_IRI_PARTS = re.compile(rf"({SCHEME.pattern})?(//[^/?#]*)?([^?#]*)(\?[^#]*)?(.*)", re.DOTALL)
_CUT_SHORT = {
    expat.errors.XML_ERROR_NO_ELEMENTS,
    expat.errors.XML_ERROR_UNCLOSED_TOKEN,
    expat.errors.XML_ERROR_PARTIAL_CHAR,
    expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
}


def guarded_parser() -> expat.XMLParserType:
    """A parser that gives names as "namespace local". The caller sets its element and text handlers."""
    entities: dict[str, str] = {}

    def declare(name: str, is_parameter: bool, value: str | None, *location: str | None) -> None:
        entities[name] = value or ""
        if len(entities) > MAX_ENTITIES:
            raise Malformed(f"the file declares more than {MAX_ENTITIES:,} XML entities", "entity_limit")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.EntityDeclHandler = declare
    parser.EndDoctypeDeclHandler = lambda: _check_expansion(entities)
    parser.ExternalEntityRefHandler = _refuse_external
    # Past a DTD that it has not read, expat would drop unknown entities from attributes without a word.
    parser.NotStandaloneHandler = _refuse_external
    return parser


def parse_xml(parser: expat.XMLParserType, stream: BinaryIO, progress: Progress = unreported) -> None:
    """Feeds the whole stream. A fault, expat's or a handler's, becomes an `InputError` with its line."""
    size = stream.seek(0, 2)
    stream.seek(0)
    block = stream.read(_BLOCK_BYTES)
    # XML allows nothing before its declaration, but people leave blank lines there.
    blank = re.match(rb"(?:\xef\xbb\xbf)?\s+(?=<\?xml)", block)
    skipped = blank[0] if blank else b""
    block = block[len(skipped) :]
    try:
        while block:
            parser.Parse(block)
            # expat scans an unfinished tag again with each block.
            if stream.tell() - parser.CurrentByteIndex > MAX_TAG_BYTES:
                raise Malformed(f"a tag or comment is longer than {MAX_TAG_BYTES >> 20} MB", "size_limit")
            progress(stream.tell() / size, "parsing")
            block = stream.read(_BLOCK_BYTES)
        parser.Parse(b"", True)
    except InputError as error:
        error.fields.setdefault("line", parser.CurrentLineNumber + skipped.count(b"\n"))
        raise
    except (Malformed, expat.ExpatError, LookupError, ValueError) as error:
        raise _fault(error, parser).at(parser.CurrentLineNumber + skipped.count(b"\n")) from None


def resolve(base: str, reference: str) -> str:
    """The IRI that a reference stands for, as in RFC 3986."""
    if SCHEME.match(reference):
        return reference
    if reference.startswith("#"):
        return base.partition("#")[0] + reference
    # Not urljoin, which knows only some schemes and drops an empty fragment.
    scheme, authority, path, query, _ = _parts(base)
    _, own_authority, own_path, own_query, fragment = _parts(reference)
    if own_authority or own_path:
        if not own_authority and not own_path.startswith("/"):
            own_path = (path[: path.rfind("/") + 1] or "/" * bool(authority)) + own_path
        authority, path, query = own_authority or authority, _without_dot_segments(own_path), ""
    return scheme + authority + path + (own_query or query) + fragment


def is_xml(text: str) -> bool:
    """Whether XML can hold it."""
    return text.isprintable() or not NOT_XML.search(text)


@escaping
def escape_text(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")


@escaping
def escape_attribute(text: str) -> str:
    """For use between double quotes."""
    return escape_text(text).replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;")


def _parts(iri: str) -> tuple[str, ...]:
    found = _IRI_PARTS.match(iri)
    assert found
    return found.groups("")


def _without_dot_segments(path: str) -> str:
    segments = path.split("/")
    kept: list[str] = []
    for segment in segments:
        if segment not in (".", ".."):
            kept.append(segment)
        elif segment == ".." and kept not in ([], [""]):
            kept.pop()
    return "/".join(kept) + "/" * (segments[-1] in (".", ".."))


def _refuse_external(*reference: str | None) -> NoReturn:
    cause = "the XML refers to an external entity or DTD, which is never opened; put its text in the file"
    raise Malformed(cause, "external_reference")


def _check_expansion(entities: dict[str, str]) -> None:
    @cache
    def length(name: str, depth: int) -> int:
        if depth > MAX_ENTITY_DEPTH:
            raise Malformed(f"XML entities are nested more than {MAX_ENTITY_DEPTH} deep", "entity_limit")
        value = entities.get(name, "")
        return len(value) + sum(length(inner, depth + 1) for inner in _ENTITY_REFERENCE.findall(value))

    for name in entities:
        if length(name, 1) > MAX_ENTITY_LENGTH:
            cause = f"the XML entity {name[:40]} expands to more than {MAX_ENTITY_LENGTH:,} characters"
            raise Malformed(cause, "entity_limit")


def _fault(error: Exception, parser: expat.XMLParserType) -> Malformed:
    if isinstance(error, Malformed):
        return error
    cause = expat.ErrorString(parser.ErrorCode)
    if cause in (expat.errors.XML_ERROR_UNKNOWN_ENCODING, expat.errors.XML_ERROR_INCORRECT_ENCODING):
        return Malformed("the XML cannot be read in the encoding it names; save it as UTF-8", "bad_encoding")
    if not isinstance(error, expat.ExpatError):
        raise error
    if cause in _CUT_SHORT:
        return Malformed("the file ends before its XML is closed; is the file cut short?")
    if "amplification" in cause:
        return Malformed("XML entities make the file over 100 times its size", "entity_limit")
    return Malformed(f"the XML is broken at column {error.offset + 1}: {cause}")
