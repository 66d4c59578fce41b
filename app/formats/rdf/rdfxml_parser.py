"""The RDF/XML grammar over expat's events.

pyoxigraph's parser would need expat to rewrite each file first, for entities, encodings and line ends,
and would still refuse CDATA and the names that old ontologies use, such as rdf:ID="1.0".
"""

import sys
from functools import cache
from typing import Any, BinaryIO

from msgspec import Struct

from ontocarve.formats.grammar import Malformed
from ontocarve.formats.rdf.graph import DEFAULT_BASE, Graph, Resource, Term
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.formats.xml import XML, escape_attribute, escape_text, guarded_parser, parse_xml, resolve
from ontocarve.owl.expressions import Literal, literal
from ontocarve.owl.progress import Progress
from ontocarve.owl.vocabulary import RDF, is_reserved

MAX_DEPTH = 1_024
MAX_BASE_LENGTH = 4_096

_ABOUT, _ID, _NODE_ID, _RESOURCE, _DATATYPE, _PARSE_TYPE = (
    f"{RDF} {name}" for name in ("about", "ID", "nodeID", "resource", "datatype", "parseType")
)
_LANG, _BASE = f"{XML} lang", f"{XML} base"
# The 1999 specification let these go without a prefix.
_UNPREFIXED = ("about", "ID", "nodeID", "resource", "datatype", "parseType", "type")

# What an element may hold.
_ROOT, _NODES, _PROPERTIES, _VALUE, _MEMBERS, _MARKUP = range(6)


class _Element(Struct, gc=False):
    holds: int
    base: str
    language: str
    depth: int
    subject: Resource = ""
    """The node that the element describes, if it holds properties."""
    predicate: str = ""
    """Set for a property element."""
    value: Any = None
    """The object of a property element, once known; the members of a collection."""
    datatype: str | None = None
    statement: str | None = None
    """The IRI under which a property element's triple is reified."""
    items: int = 0


def parse_rdfxml(stream: BinaryIO, progress: Progress) -> Graph:
    return _Parser().parse(stream, progress)


class _Parser:
    def __init__(self) -> None:
        self._graph = Graph()
        self._statements = self._graph.statements
        self._open = [_Element(_ROOT, DEFAULT_BASE, "", 0)]
        self._text: list[str] = []
        self._name = cache(_iri_of_name)
        self._markup = _Markup()
        self._expat = guarded_parser()

    def parse(self, stream: BinaryIO, progress: Progress) -> Graph:
        self._expat.StartNamespaceDeclHandler = self._declare
        self._listen()
        try:
            parse_xml(self._expat, stream, progress)
        finally:
            # The handlers refer back here, and that cycle would keep the graph in memory.
            del self._expat
        return self._graph

    def _listen(self) -> None:
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._text.append

    def _declare(self, prefix: str | None, namespace: str | None) -> None:
        self._markup.prefixes[namespace or ""] = prefix or ""
        if namespace and len(self._open) == 1:
            self._graph.prefixes[prefix or ""] = namespace
            # Without xml:base, rdf:ID="A" and the element <A> are surely meant to be one name.
            if not prefix and not is_reserved(namespace):
                self._open[0].base = resolve(DEFAULT_BASE, namespace)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        parent = self._open[-1]
        if self._text:
            self._skip_space()
        element = _Element(_VALUE, parent.base, parent.language, parent.depth + 1)
        self._open.append(element)
        if parent.holds == _PROPERTIES:
            element.predicate = self._name(name)
            if element.predicate == rdf.rest:
                element.depth -= 2  # A long list is not deep.
            elif element.predicate == rdf.li:
                parent.items += 1
                element.predicate = f"{RDF}_{parent.items}"
            if attributes:
                self._start_property(element, attributes)
        else:
            self._start_node(element, parent, self._name(name), attributes)
        if element.depth > MAX_DEPTH:
            raise Malformed(f"elements are nested more than {MAX_DEPTH:,} deep", "nesting_limit")

    def _start_node(self, element: _Element, parent: _Element, name: str, attributes: dict[str, str]) -> None:
        if len(attributes) != (_ABOUT in attributes):
            _take_scope(element, attributes)
        if parent.holds == _ROOT and name == rdf.RDF:
            element.holds = _NODES
            return
        subject: Resource
        if _ABOUT in attributes:
            subject = _iri(element.base, attributes.pop(_ABOUT))
        elif _ID in attributes:
            subject = _iri(element.base, "#" + attributes.pop(_ID))
        elif _NODE_ID in attributes:
            subject = self._graph.labelled[attributes.pop(_NODE_ID)]
        else:
            subject = self._graph.new_blank()
        element.holds, element.subject = _PROPERTIES, subject
        if name != rdf.Description:
            self._statements[subject] += rdf.type, name
        if attributes:
            self._describe(subject, element, attributes)
        if parent.holds == _MEMBERS:
            parent.value.append(subject)
        elif parent.holds == _VALUE:
            if parent.value is not None:
                raise Malformed(f"the property <{parent.predicate}> has more than one value in one element")
            parent.value = subject

    def _start_property(self, element: _Element, attributes: dict[str, str]) -> None:
        if len(attributes) == 1:  # Nearly every property element is one of these three.
            if _RESOURCE in attributes:
                element.value = _iri(element.base, attributes[_RESOURCE])
                return
            if _DATATYPE in attributes:
                element.datatype = _iri(element.base, attributes[_DATATYPE])
                return
            if _LANG in attributes:
                element.language = attributes[_LANG]
                return
        _take_scope(element, attributes)
        if _ID in attributes:
            element.statement = _iri(element.base, "#" + attributes.pop(_ID))
        if _DATATYPE in attributes:
            element.datatype = _iri(element.base, attributes.pop(_DATATYPE))
        parse_type = attributes.pop(_PARSE_TYPE, None)
        if parse_type == "Resource":
            element.holds = _PROPERTIES
            element.subject = element.value = self._graph.new_blank()
            element.depth += 1
        elif parse_type == "Collection":
            element.holds, element.value = _MEMBERS, []
        elif parse_type is not None:
            self._start_markup(element)
        elif _RESOURCE in attributes:
            element.value = _iri(element.base, attributes.pop(_RESOURCE))
        elif _NODE_ID in attributes:
            element.value = self._graph.labelled[attributes.pop(_NODE_ID)]
        if attributes and element.holds in (_VALUE, _PROPERTIES):
            if element.value is None:
                element.value = self._graph.new_blank()
            self._describe(element.value, element, attributes)

    def _describe(self, subject: Resource, element: _Element, attributes: dict[str, str]) -> None:
        for name, text in attributes.items():
            if name in (_ABOUT, _ID, _NODE_ID, _RESOURCE, _DATATYPE, _PARSE_TYPE):
                raise Malformed(f"rdf:{name.rpartition(' ')[2]} is not allowed on this element")
            predicate = self._name(name)
            value = _iri(element.base, text) if predicate == rdf.type else _text(text, None, element.language)
            self._statements[subject] += predicate, value

    def _end(self, name: str) -> None:
        element = self._open.pop()
        value = element.value
        if value is None and element.predicate:
            value = _text("".join(self._text), element.datatype, element.language)
            self._text.clear()
        elif self._text:
            self._skip_space()
        if element.predicate:
            if element.holds == _MEMBERS:
                value = self._list(value)
            subject = self._open[-1].subject
            self._statements[subject] += element.predicate, value
            if element.statement:
                self._statements[element.statement] += (
                    *(rdf.type, rdf.Statement, rdf.subject, subject),
                    *(rdf.predicate, element.predicate, rdf.object, value),
                )

    def _skip_space(self) -> None:
        text = "".join(self._text)
        if not text.isspace():
            raise Malformed(
                f"the text {text.strip()[:40]!r} stands where RDF/XML allows only elements; "
                'markup inside a value needs escaping or rdf:parseType="Literal"'
            )
        self._text.clear()

    def _list(self, members: list[Resource]) -> Term:
        head: Resource = rdf.nil
        for member in reversed(members):
            head, rest = self._graph.new_blank(), head
            self._statements[head] = [rdf.first, member, rdf.rest, rest]
        return head

    def _start_markup(self, element: _Element) -> None:
        def end(name: str) -> None:
            if self._markup.is_open:
                self._markup.end()
            else:
                element.value = Literal(self._markup.take(), rdf.XMLLiteral)
                self._listen()
                self._end(name)

        element.holds = _MARKUP
        self._expat.StartElementHandler = self._markup.start
        self._expat.CharacterDataHandler = self._markup.text
        self._expat.EndElementHandler = end


class _Markup:
    """Turns the content of an rdf:parseType="Literal" element back into text that stands on its own."""

    def __init__(self) -> None:
        self.prefixes = {XML: "xml"}
        self._parts: list[str] = []
        self._open: list[tuple[str, dict[str, str]]] = []

    @property
    def is_open(self) -> bool:
        return bool(self._open)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) > MAX_DEPTH:
            raise Malformed(f"elements are nested more than {MAX_DEPTH:,} deep", "nesting_limit")
        outer = self._open[-1][1] if self._open else {"": "", "xml": XML}
        used: dict[str, str] = {}

        def prefixed(name: str) -> str:
            namespace, _, local = name.rpartition(" ")
            prefix = self.prefixes[namespace] if namespace else ""
            used.setdefault(prefix, namespace)
            return f"{prefix}:{local}" if prefix else local

        tag = prefixed(name)
        own = [(prefixed(key), value) for key, value in sorted(attributes.items())]
        new = [(f"xmlns:{p}".rstrip(":"), iri) for p, iri in sorted(used.items()) if outer.get(p) != iri]
        listed = "".join(f' {key}="{escape_attribute(value)}"' for key, value in new + own)
        self._parts.append(f"<{tag}{listed}>")
        self._open.append((tag, outer | used))

    def text(self, text: str) -> None:
        self._parts.append(escape_text(text))

    def end(self) -> None:
        self._parts.append(f"</{self._open.pop()[0]}>")

    def take(self) -> str:
        text = "".join(self._parts)
        self._parts.clear()
        return text


def _iri_of_name(name: str) -> str:
    if " " not in name:
        raise Malformed(f"<{name[:40]}> is in no namespace, so it names nothing in RDF")
    return sys.intern(name.replace(" ", ""))


def _iri(base: str, reference: str) -> str:
    return sys.intern(reference if reference.startswith("http://") else resolve(base, reference))


def _text(text: str, datatype: str | None, language: str) -> Literal:
    return literal(text, datatype, None if datatype and datatype != rdf.PlainLiteral else language)


def _take_scope(element: _Element, attributes: dict[str, str]) -> None:
    """Applies xml:lang and xml:base, and leaves only the attributes that RDF gives a meaning to."""
    element.language = attributes.pop(_LANG, element.language)
    if _BASE in attributes:
        element.base = resolve(element.base, attributes.pop(_BASE))
        if len(element.base) > MAX_BASE_LENGTH:
            raise Malformed(f"xml:base is longer than {MAX_BASE_LENGTH:,} characters", "size_limit")
    for name in list(attributes):
        if name in _UNPREFIXED:
            attributes[f"{RDF} {name}"] = attributes.pop(name)
        elif name.startswith((XML, "xml")):
            del attributes[name]
