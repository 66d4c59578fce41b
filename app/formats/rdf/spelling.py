"""Terms as Turtle and N-Triples spell them."""

import re
from collections.abc import Mapping

from ontocarve.formats.names import Abbreviations
from ontocarve.formats.rdf.layout import blank_label
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.owl.expressions import AnonymousIndividual, Literal
from ontocarve.owl.vocabulary import XSD_STRING

_LANGUAGE = re.compile(r"[a-z]+(?:-[a-z0-9]+)*")
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')
_NOT_IN_STRING = re.compile(r'[\x00-\x1f"\\]')
_NOT_IN_LONG_STRING = re.compile(r'[\x00-\x08\x0b\x0c\x0e-\x1f"\\]')
_SPACING = re.compile(r"[\t\n\r]")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


class Spelling:
    def __init__(self, prefixes: Mapping[str, str], *, long_strings: bool) -> None:
        self._long_strings = long_strings
        self._names = Abbreviations(prefixes)

    def term(self, term: str | AnonymousIndividual | Literal) -> str:
        if isinstance(term, str):
            name = self._names[term]
            return f"<{_NOT_IN_IRI.sub(_code_point, term)}>" if name.startswith("<") else name
        if isinstance(term, AnonymousIndividual):
            return f"_:{blank_label(term)}"
        term = with_valid_language(term)
        # OWL API's Turtle parser reads the escape \n as the letter n, so line ends and tabs stay as they are.
        if self._long_strings and _SPACING.search(term.text):
            text = f'"""{_NOT_IN_LONG_STRING.sub(_escape, term.text)}"""'
        else:
            text = f'"{_NOT_IN_STRING.sub(_escape, term.text)}"'
        if term.language:
            return f"{text}@{term.language}"
        return text if term.datatype == XSD_STRING else f"{text}^^{self.term(term.datatype)}"


def with_valid_language(literal: Literal) -> Literal:
    """A tag such as en_US, which XML lets through, moves into the text of an rdf:PlainLiteral."""
    if literal.language and not _LANGUAGE.fullmatch(literal.language):
        return Literal(f"{literal.text}@{literal.language}", rdf.PlainLiteral)
    return literal


def _code_point(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04X}"


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0]) or _code_point(found)
