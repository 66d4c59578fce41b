"""Prefixed names and the other tokens that functional and Manchester syntax share."""

import re
from collections.abc import Callable, Mapping

from ontocarve.formats.grammar import Malformed
from ontocarve.formats.slots import escaping, spelling
from ontocarve.owl.expressions import Literal
from ontocarve.owl.names import Namespaces
from ontocarve.owl.vocabulary import RDF, STANDARD_PREFIXES, XSD_STRING

# Narrower than the grammars allow, so that every parser reads what is written.
_PREFIX_NAME = re.compile(r"(?:[A-Za-z](?:[\w.-]*[\w-])?)?", re.ASCII)
_LOCAL_NAME = re.compile(r"\w(?:[\w.-]*[\w-])?", re.ASCII)
_LANGUAGE = re.compile(r"[a-z]+(?:-[a-z0-9]+)*")
_ESCAPED = re.compile(r"""\\(["'\\])""")


def usable_prefixes(prefixes: Mapping[str, str]) -> dict[str, str]:
    """The standard prefixes and those others that can be declared, sorted by name."""
    own = {name: iri for name, iri in prefixes.items() if iri and _PREFIX_NAME.fullmatch(name)}
    return dict(sorted((own | STANDARD_PREFIXES).items()))


class Abbreviations:
    """From an IRI to its prefixed name under the longest namespace that gives one, or else to <IRI>."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        by_name = sorted(
            prefixes.items(), key=lambda item: (item[0] in STANDARD_PREFIXES, item), reverse=True
        )
        self._namespaces = Namespaces({name: iri for name, iri in by_name if _PREFIX_NAME.fullmatch(name)})
        self.name = spelling(self._name) if prefixes else bracketed

    def prefixed(self, iri: str) -> str | None:
        return self._namespaces.abbreviate(iri, _LOCAL_NAME)

    def _name(self, iri: str) -> str:
        return self.prefixed(iri) or bracketed(iri)


def bracketed(iri: str) -> str:
    return f"<{_in_brackets(iri)}>"


@escaping
def _in_brackets(iri: str) -> str:
    return iri.replace("<", "%3C").replace(">", "%3E").replace("\r", "%0D").replace("\n", "%0A")


@spelling
def node_id(name: str) -> str:
    """An anonymous individual's name in the letters that every syntax allows."""
    return re.sub(r"[^\w-]|^-|^$", lambda found: f"_{found[0].encode().hex()}_", name, flags=re.ASCII)


def quoted(text: str, mark: str = '"') -> str:
    return mark + _escaped(text, mark) + mark


@escaping
def _escaped(text: str, mark: str) -> str:
    return text.replace("\\", "\\\\").replace(mark, "\\" + mark)


def unescaped(text: str) -> str:
    return _ESCAPED.sub(r"\1", text) if "\\" in text else text


def with_valid_language(literal: Literal) -> Literal:
    """A tag such as en_US, which XML lets through, moves into the text of an rdf:PlainLiteral."""
    if literal.language and not _LANGUAGE.fullmatch(literal.language):
        return Literal(_tagged(literal.text, literal.language), RDF + "PlainLiteral")
    return literal


@spelling
def _tagged(text: str, language: str) -> str:
    return f"{text}@{language}"


def literal_text(literal: Literal, name: Callable[[str], str], quote: Callable[[str], str] = quoted) -> str:
    literal = with_valid_language(literal)
    text = quote(literal.text)
    if literal.language:
        return f"{text}@{literal.language}"
    return text if literal.datatype == XSD_STRING else f"{text}^^{name(literal.datatype)}"


def expanded(name: str, prefixes: Mapping[str, str]) -> str | None:
    """The IRI of a prefixed name, or None if its prefix is unknown. A bare name has the empty prefix."""
    prefix, _, local = name.partition(":") if ":" in name else ("", "", name)
    namespace = prefixes.get(prefix, STANDARD_PREFIXES.get(prefix))
    return None if namespace is None else namespace + local


def declared_iri(name: str, prefixes: Mapping[str, str]) -> str:
    """The IRI of a prefixed name in a file, which must have declared the prefix."""
    if (iri := expanded(name, prefixes)) is None:
        prefix = name.partition(":")[0] if ":" in name else ""
        raise Malformed(f"in {name[:80]}, the prefix '{prefix[:80]}:' is not declared")
    return iri
