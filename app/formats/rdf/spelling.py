"""Terms as Turtle and N-Triples spell them."""

import re
from collections.abc import Callable, Mapping

from ontocarve.formats.names import Abbreviations, literal_text
from ontocarve.formats.rdf.layout import blank_label
from ontocarve.formats.slots import spelling
from ontocarve.owl.expressions import AnonymousIndividual, Literal

_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')
_NOT_IN_STRING = re.compile(r'[\x00-\x1f"\\]')
_NOT_IN_LONG_STRING = re.compile(r'[\x00-\x08\x0b\x0c\x0e-\x1f"\\]')
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


class Spelling:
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


@spelling
def _quoted(text: str) -> str:
    is_plain = text.isprintable() and '"' not in text and "\\" not in text
    return f'"{text if is_plain else _NOT_IN_STRING.sub(_escape, text)}"'


@spelling
def _long_if_spaced(text: str) -> str:
    """OWL API's Turtle parser reads the escape \\n as the letter n, so line ends and tabs are kept."""
    if "\n" in text or "\t" in text or "\r" in text:
        return f'"""{_NOT_IN_LONG_STRING.sub(_escape, text)}"""'
    return _quoted(text)


def _code_point(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04X}"


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0]) or _code_point(found)
