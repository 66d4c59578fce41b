"""Prefixed names and the other tokens that functional and Manchester syntax share."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from ontocarve.owl.expressions import Literal
from ontocarve.owl.names import Namespaces
from ontocarve.owl.vocabulary import RDF, STANDARD_PREFIXES, XSD_STRING

# Narrower than the grammars allow, so that every parser reads what is written.
_PREFIX_NAME = re.compile(r"(?:[A-Za-z](?:[\w.-]*[\w-])?)?", re.ASCII)
_LOCAL_NAME = re.compile(r"\w(?:[\w.-]*[\w-])?", re.ASCII)
_LANGUAGE = re.compile(r"[a-z]+(?:-[a-z0-9]+)*")
_ENDS_AN_IRI = re.compile(r"[<>\r\n]")
_ESCAPED = re.compile(r"""\\(["'\\])""")


def usable_prefixes(prefixes: Mapping[str, str]) -> dict[str, str]:
    """The standard prefixes and those others that can be declared, sorted by name."""
    own = {name: iri for name, iri in prefixes.items() if iri and _PREFIX_NAME.fullmatch(name)}
    return dict(sorted((own | STANDARD_PREFIXES).items()))


class Abbreviations(dict[str, str]):
    """From an IRI to its prefixed name under the longest namespace that gives one, or else to <IRI>."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        by_name = sorted(
            prefixes.items(), key=lambda item: (item[0] in STANDARD_PREFIXES, item), reverse=True
        )
        self._namespaces = Namespaces({name: iri for name, iri in by_name if _PREFIX_NAME.fullmatch(name)})

    def __missing__(self, iri: str) -> str:
        return self.setdefault(iri, self._namespaces.abbreviate(iri, _LOCAL_NAME) or bracketed(iri))


def bracketed(iri: str) -> str:
    return f"<{_ENDS_AN_IRI.sub(lambda found: quote(found[0]), iri)}>"


def node_id(name: str) -> str:
    """An anonymous individual's name in the letters that every syntax allows."""
    return re.sub(r"[^\w-]|^-|^$", lambda found: f"_{found[0].encode().hex()}_", name, flags=re.ASCII)


def quoted(text: str, mark: str = '"') -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


def unescaped(text: str) -> str:
    return _ESCAPED.sub(r"\1", text) if "\\" in text else text


def literal_text(literal: Literal, names: Mapping[str, str]) -> str:
    if not literal.language:
        text = quoted(literal.text)
        return text if literal.datatype == XSD_STRING else f"{text}^^{names[literal.datatype]}"
    if _LANGUAGE.fullmatch(literal.language):
        return f"{quoted(literal.text)}@{literal.language}"
    return f"{quoted(f'{literal.text}@{literal.language}')}^^{names[RDF + 'PlainLiteral']}"
