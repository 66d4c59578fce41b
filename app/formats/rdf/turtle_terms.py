"""Writes IRIs, blank nodes and literals in Turtle and N-Triples."""

import re
from collections.abc import Callable, Mapping

from ontocarve.formats.names import Abbreviations, literal_text
from ontocarve.formats.rdf.layout import blank_label
from ontocarve.formats.slots import escaping, spelling
from ontocarve.owl.expressions import AnonymousIndividual, Literal

_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')
_CONTROL = re.compile(r"[\x00-\x1f]")
_CONTROL_BUT_SPACING = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}


class TermWriter:
    def __init__(self, prefixes: Mapping[str, str], *, long_strings: bool) -> None:
        prefixed = Abbreviations(prefixes).prefixed
        self._name: Callable[[str], str] = spelling(
            lambda iri: prefixed(iri) or f"<{_NOT_IN_IRI.sub(_code_point, iri)}>"
        )
        self._quoted = _long_if_spaced if long_strings else _quoted

    def term(self, term: str | AnonymousIndividual | Literal) -> str:
        if isinstance(term, str):
            return self._name(term)
        if isinstance(term, AnonymousIndividual):
            return f"_:{blank_label(term)}"
        return literal_text(term, self._name, self._quoted)


def _quoted(text: str) -> str:
    return f'"{_escaped(text)}"'


@escaping
def _escaped(text: str, controls: re.Pattern[str] = _CONTROL) -> str:
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    return text if text.isprintable() else controls.sub(_escape, text)


@spelling
def _long_if_spaced(text: str) -> str:
    """OWL API's Turtle parser reads the escape \\n as the letter n, so line ends and tabs are kept."""
    if "\n" in text or "\t" in text or "\r" in text:
        return f'"""{_escaped(text, _CONTROL_BUT_SPACING)}"""'
    return _quoted(text) if '"' in text or "\\" in text or not text.isprintable() else f'"{text}"'


def _code_point(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04X}"


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0]) or _code_point(found)
