"""What a start tag says in RDF/XML, given its scope and whether it is a node or a property."""

from functools import lru_cache
from typing import NamedTuple

from ontocarve.formats.grammar import Malformed
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.formats.xml import XML, resolve
from ontocarve.formats.xml_elements import Template
from ontocarve.owl.expressions import Literal, literal
from ontocarve.owl.vocabulary import RDF

MAX_BASE_LENGTH = 4_096

ABOUT, ID, NODE_ID, RESOURCE, DATATYPE, PARSE_TYPE = (
    f"{RDF} {name}" for name in ("about", "ID", "nodeID", "resource", "datatype", "parseType")
)
# The 1999 specification let these go without a prefix.
_UNPREFIXED = ("about", "ID", "nodeID", "resource", "datatype", "parseType", "type")

# What an element may hold.
PROPERTIES, VALUE, MEMBERS, MARKUP = range(4)
_PARSE_TYPES = {None: VALUE, "Resource": PROPERTIES, "Collection": MEMBERS}


class Scope(NamedTuple):
    namespaces: frozenset[tuple[str, str]]
    base: str
    language: str


class Tag(NamedTuple):
    name: str = ""
    scope: Scope = Scope(frozenset(), "", "")
    holds: int = VALUE
    identifier: str = ""
    """The attribute that names the node or the property's value, if one does."""
    reference: str = ""
    """That attribute's text."""
    datatype: str | None = None
    statement: str | None = None
    """The rdf:ID under which a property element's triple is reified."""
    attributes: tuple[tuple[str, str | Literal], ...] = ()
    """The predicates and values of the attributes that describe the node."""


def declared_namespaces(template: Template) -> dict[str, str]:
    return {key[6:]: value for key, value in template.attributes if key.partition(":")[0] == "xmlns"}


def changes_scope(template: Template) -> bool:
    return any(key.startswith("xml") for key, _ in template.attributes)


def inner_scope(template: Template, outer: Scope) -> Scope:
    if not changes_scope(template):
        return outer
    attributes, declared = dict(template.attributes), declared_namespaces(template)
    base = resolve(outer.base, attributes["xml:base"]) if "xml:base" in attributes else outer.base
    if "xml:base" in attributes and len(base) > MAX_BASE_LENGTH:
        raise Malformed(f"xml:base is longer than {MAX_BASE_LENGTH:,} characters", "size_limit")
    namespaces = (
        frozenset((_by_prefix(outer.namespaces) | declared).items()) if declared else outer.namespaces
    )
    return Scope(namespaces, base, attributes.get("xml:lang", outer.language))


def expanded_name(name: str, scope: Scope, is_element: bool) -> str:
    """As expat gives it: "namespace local"."""
    prefix, _, local = name.rpartition(":")
    namespace = XML if prefix == "xml" else _by_prefix(scope.namespaces).get(prefix)
    return f"{namespace} {local}" if namespace and (prefix or is_element) else local


def parse_type(template: Template, scope: Scope) -> int:
    """What the element holds if it is a property."""
    return _PARSE_TYPES.get(_attributes(template, scope).get(PARSE_TYPE), MARKUP)


def tag_of(template: Template, scope: Scope, is_property: bool) -> Tag:
    name = _iri_of_name(expanded_name(template.name, scope, True))
    attributes = _attributes(template, scope)
    holds, statement, datatype = PROPERTIES, None, None
    identifiers: tuple[str, ...] = (ABOUT, ID, NODE_ID)
    if is_property:
        statement, datatype = attributes.pop(ID, None), attributes.pop(DATATYPE, None)
        holds = _PARSE_TYPES.get(attributes.pop(PARSE_TYPE, None), MARKUP)
        identifiers = (RESOURCE, NODE_ID) if holds == VALUE else ()
    identifier = next((each for each in identifiers if each in attributes), "")
    reference = attributes.pop(identifier, "")
    described = (
        () if holds in (MEMBERS, MARKUP) else (_described(*each, scope) for each in attributes.items())
    )
    datatype = None if datatype is None else resolve(scope.base, datatype)
    return Tag(name, scope, holds, identifier, reference, datatype, statement, tuple(described))


def text_of(text: str, datatype: str | None, language: str) -> Literal:
    return literal(text, datatype, None if datatype and datatype != rdf.PlainLiteral else language)


@lru_cache(maxsize=64)
def _by_prefix(namespaces: frozenset[tuple[str, str]]) -> dict[str, str]:
    return dict(namespaces)


def _attributes(template: Template, scope: Scope) -> dict[str, str]:
    """The attributes that have a meaning in RDF."""
    named = (
        (expanded_name(key, scope, False), text) for key, text in template.attributes if key[:5] != "xmlns"
    )
    return {
        f"{RDF} {name}" if name in _UNPREFIXED else name: text
        for name, text in named
        if not name.startswith((XML, "xml"))
    }


def _described(name: str, text: str, scope: Scope) -> tuple[str, str | Literal]:
    if name in (ABOUT, ID, NODE_ID, RESOURCE, DATATYPE, PARSE_TYPE):
        raise Malformed(f"rdf:{name.rpartition(' ')[2]} is not allowed on this element")
    predicate = _iri_of_name(name)
    return predicate, resolve(scope.base, text) if predicate == rdf.type else text_of(
        text, None, scope.language
    )


def _iri_of_name(name: str) -> str:
    if " " not in name:
        raise Malformed(f"<{name[:40]}> is in no namespace, so it names nothing in RDF")
    return name.replace(" ", "")
