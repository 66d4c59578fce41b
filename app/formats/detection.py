"""Tells a file's syntax from its first bytes, or says what the file is instead."""

import json
import re

from ontocarve.formats.writing import FORMATS
from ontocarve.owl.errors import InputError
from ontocarve.owl.vocabulary import RDF

HEAD_BYTES = 1 << 20

_COMMENT_LINES = re.compile(r"(?:\s++|[#!][^\r\n]*+)*+")
_XML_PROLOG = re.compile(
    r"""(?:\s++|<\?.*?\?>|<!--.*?-->
        |<!DOCTYPE[^\[>]*+(?:\[(?:<!--.*?(?:-->|\Z)|"[^"]*+"|'[^']*+'|[^\]])*+\]\s*+)?>)*+""",
    re.DOTALL | re.VERBOSE,
)
# Turtle may start with <urn:a>. An IRI holds no space, and without a base it needs its colon.
_XML_START = re.compile(r"\s*+<(?:[?!]|[\w.:-]++\s|[\w.-]++/?>)")
_XML_ROOT = re.compile(r"<(?:[\w.-]++:)?([\w.-]++)([^>]*+)>")
_HTML = re.compile(r"<(?:!doctype\s+html|html|head|body|title|h1)[\s>]", re.IGNORECASE)
_JSON = re.compile(r"\s*+(?:\{|\[\s*+(?:\{|\]\s*+\Z|\Z))")
_TERM = r"(?:<[^<>\n]*+>|_:\S++)"
_TRIPLE = rf'{_TERM}\s*+{_TERM}\s*+(?:{_TERM}|"(?:[^"\\\n]++|\\.)*+"(?:@[\w-]++|\^\^{_TERM})?)[ \t]*+\.'
_OBO_STANZA = r"\[(?:Term|Typedef|Instance)\]"
_TEXT_SYNTAXES = {
    "ofn": re.compile(r"(?:Prefix|Ontology)\s*+\("),
    "omn": re.compile(r"(?:Prefix|Ontology|Class|ObjectProperty|DataProperty|Individual|Datatype):(?:\s|\Z)"),
    "nt": re.compile(rf"(?:{_TRIPLE}(?:\s++|#[^\n]*+)*+)++[^\n]*+\Z"),
    "ttl": re.compile(r"@prefix|@base|(?i:prefix\s|base\s*+<)|<[^\s<>]*+>|_:|\[\s*+(?:[<\]]|a\s)"),
    "obo": re.compile(
        rf"{_OBO_STANZA}|(?:format-version|data-version|ontology|default-namespace)\s*+:"
        rf"|[\w-]++:(?s:.*?)\n(?:{_OBO_STANZA}|format-version:|ontology:)"
    ),
}
_OTHER_FILES = {
    "a bzip2 archive": rb"BZh\d",
    "an xz archive": rb"\xfd7zXZ",
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
    "a 7-Zip archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!",
    "a tar archive": rb"(?s:.{257})ustar[ \0]",
    "an archive inside an archive": rb"PK\x03\x04|\x1f\x8b",
    "a PDF document": rb"%PDF",
}


def encoding_of(head: bytes) -> str:
    # JSON's detection fits every syntax here: a byte order mark, or the zero bytes of ASCII text.
    return json.detect_encoding(head)


def syntax_of(head: bytes) -> str:
    """The name, as in `FORMATS`, of the syntax of a file that starts with these bytes."""
    text = head.decode(encoding_of(head), "replace")
    if not text.strip():
        raise InputError("empty_file", "The file is empty.")
    if text.startswith("version https://git-lfs"):
        raise InputError(
            "git_lfs_pointer",
            "The file is a Git LFS pointer, not the ontology. Fetch it with `git lfs pull`.",
        )
    for kind, magic in _OTHER_FILES.items():
        if re.match(magic, head):
            raise _unknown(f"The file is {kind}. Upload the ontology plain, gzipped or in one zip.")
    if _XML_START.match(text):
        return _xml_syntax(text)
    if _JSON.match(text):
        return _json_syntax(text)
    start = _past(_COMMENT_LINES, text)
    for syntax, opening in _TEXT_SYNTAXES.items():
        if opening.match(text, start):
            return syntax
    titles = ", ".join(format.title for format in FORMATS.values())
    first_line = text[start : start + 80].partition("\n")[0].strip()
    found = f"starts with {first_line!r}" if first_line else "holds only comments"
    raise _unknown(f"The file {found}, which is none of: {titles}.")


def _xml_syntax(text: str) -> str:
    start = _past(_XML_PROLOG, text)
    if _HTML.match(text.lstrip()) or _HTML.match(text, start):
        title = re.search(r"<title>([^<]{1,200})<", text, re.IGNORECASE)
        titled = f" titled {title[1].strip()!r}" if title else ""
        raise InputError(
            "html_page", f"The file is an HTML page{titled}, not an ontology. Download the raw file instead."
        )
    root = _XML_ROOT.match(text, start)
    # RDF/XML may leave out rdf:RDF and have owl:Ontology as its root.
    if root and root[1] == "Ontology" and not re.search(r":(?:about|ID)\s*=", root[2]):
        return "owx"
    if root and root[1] != "RDF" and RDF not in text:
        raise _unknown(f"The file is XML with the root <{root[1][:80]}>, which is not RDF/XML or OWL/XML.")
    # Without a root the XML is broken, and the parser says where.
    return "owl"


def _json_syntax(text: str) -> str:
    if re.search(r'"graphs"\s*+:\s*+\[', text):
        return "json"
    if re.search(r'"@(?:context|graph|id|type)"', text) or text.strip() == "[]":
        return "jsonld"
    raise _unknown(f"The file is JSON but not JSON-LD or OBO Graphs. It starts with {text.strip()[:120]!r}.")


def _past(skipped: re.Pattern[str], text: str) -> int:
    found = skipped.match(text)
    return found.end() if found else 0


def _unknown(detail: str) -> InputError:
    return InputError("unknown_syntax", detail)
