"""RDF/XML, written with an element for each entity and its expressions nested inside."""

import re
from functools import cache
from itertools import count
from typing import BinaryIO
from xml.parsers import expat

from ontocarve.formats.context import Context
from ontocarve.formats.rdf import vocabulary as v
from ontocarve.formats.rdf.graph import PARSING_SHARE
from ontocarve.formats.rdf.layout import Layout, blank_label
from ontocarve.formats.rdf.mapping import ontology_of
from ontocarve.formats.rdf.rdfxml_parser import parse_rdfxml
from ontocarve.formats.rdf.statements import Description, Value
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.formats.xml import NOT_XML, XML, escape_attribute, escape_text
from ontocarve.owl.axioms import Axiom
from ontocarve.owl.expressions import AnonymousIndividual, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.progress import within
from ontocarve.owl.vocabulary import SWRL, XSD_STRING

_INDENT = "    "
_LONGEST_NAME = 200
_NOT_IN_NAME = re.compile(r"[^\w.\x80-\uffff-]")
_XMLNS = "http://www.w3.org/2000/xmlns/"
_SYNTAX_TERMS = frozenset(
    {
        rdf.RDF,
        rdf.Description,
        rdf.li,
        rdf.ID,
        rdf.about,
        rdf.nodeID,
        rdf.resource,
        rdf.datatype,
        rdf.parseType,
    }
)


def read(stream: BinaryIO, context: Context) -> Ontology:
    return ontology_of(parse_rdfxml(stream, within(context.progress, 0, PARSING_SHARE)), context)


def write(ontology: Ontology, out: BinaryIO) -> list[Axiom]:
    """Leaves out what has a control character, or a predicate that does not end in an XML name."""
    layout = Layout(ontology, lambda text: not NOT_XML.search(text), cache(lambda iri: bool(_split(iri))))
    elements = _Elements(layout)
    declarations = "".join(
        f'\n     {f"xmlns:{name}".rstrip(":")}="{escape_attribute(iri)}"'
        for name, iri in elements.prefixes.items()
    )
    out.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{declarations}>\n'.encode())
    for title, descriptions in layout.sections():
        out.write(f"\n{_INDENT}<!-- {title} -->\n".encode())
        out.writelines(f"\n{elements.node(description, _INDENT)}".encode() for description in descriptions)
    out.write(b"</rdf:RDF>\n")
    return layout.left_out


class _Elements:
    def __init__(self, layout: Layout) -> None:
        self.prefixes = {
            name: iri
            for name, iri in layout.prefixes.items()
            if not name.lower().startswith("xml") and iri not in (XML, _XMLNS)
        }
        by_namespace = {iri: name for name, iri in self.prefixes.items() if name}
        fresh = (name for number in count(1) if (name := f"ns{number}") not in self.prefixes)
        self._tags: dict[str, str] = {}
        own = [iri for iri in v.MAPPED_PREDICATES | v.MAPPED_TYPES if SWRL in by_namespace or SWRL not in iri]
        for iri in sorted({*layout.predicates, *own}):
            namespace, local = _split(iri) or ("", "")
            if namespace not in by_namespace:
                by_namespace[namespace] = next(fresh)
                self.prefixes[by_namespace[namespace]] = namespace
            self._tags[iri] = f"{by_namespace[namespace]}:{local}"

    def node(self, node: Value, indent: str) -> str:
        if not isinstance(node, Description):
            assert isinstance(node, str | AnonymousIndividual)
            return f"{indent}<rdf:Description{_reference(node, 'about')}/>\n"
        tag, pairs = "rdf:Description", node.pairs
        predicate, first = pairs[0]
        if predicate == rdf.type and isinstance(first, str) and first in v.MAPPED_TYPES:
            tag, pairs = self._tags[first], pairs[1:]
        start = f"{indent}<{tag}{_reference(node.subject, 'about') if node.subject else ''}"
        if not pairs:
            return f"{start}/>\n"
        inner = indent + _INDENT
        content = "".join([self._property(self._tags[predicate], value, inner) for predicate, value in pairs])
        return f"{start}>\n{content}{indent}</{tag}>\n"

    def _property(self, tag: str, value: Value, indent: str) -> str:
        inner = indent + _INDENT
        if isinstance(value, Literal):
            return f"{indent}<{tag}{_form(value)}>{escape_text(value.text)}</{tag}>\n"
        if isinstance(value, Description):
            return f"{indent}<{tag}>\n{self.node(value, inner)}{indent}</{tag}>\n"
        if not isinstance(value, tuple):
            return f"{indent}<{tag}{_reference(value, 'resource')}/>\n"
        if not value:
            return self._property(tag, rdf.nil, indent)
        if not any(isinstance(member, Literal) for member in value):
            members = "".join([self.node(member, inner) for member in value])
            return f'{indent}<{tag} rdf:parseType="Collection">\n{members}{indent}</{tag}>\n'
        # A Collection cannot hold literals. One indent keeps a long list from growing quadratically.
        cells = f"{inner}<rdf:rest><rdf:List>\n".join(
            self._property("rdf:first", member, inner) for member in value
        )
        end = (
            self._property("rdf:rest", rdf.nil, inner) + indent + "</rdf:List></rdf:rest>" * (len(value) - 1)
        )
        return f"{indent}<{tag}><rdf:List>\n{cells}{end}</rdf:List></{tag}>\n"


def _reference(node: str | AnonymousIndividual, attribute: str) -> str:
    if isinstance(node, AnonymousIndividual):
        return f' rdf:nodeID="{blank_label(node)}"'
    return f' rdf:{attribute}="{escape_attribute(node)}"'


def _form(literal: Literal) -> str:
    if literal.language:
        return f' xml:lang="{escape_attribute(literal.language)}"'
    return "" if literal.datatype == XSD_STRING else _reference(literal.datatype, "datatype")


def _split(iri: str) -> tuple[str, str] | None:
    """A predicate as a namespace and the longest XML name that ends it."""
    if iri in _SYNTAX_TERMS or " " in iri:
        return None
    ending = _NOT_IN_NAME.split(iri[1:][-_LONGEST_NAME:])[-1]
    for start in range(len(iri) - len(ending), len(iri)):
        if iri[:start] not in (XML, _XMLNS) and _is_name(iri[start:]):
            return iri[:start], iri[start:]
    return None


def _is_name(text: str) -> bool:
    """Asks expat, since the editions of XML 1.0 disagree and parsers follow the narrower one."""
    try:
        expat.ParserCreate().Parse(f"<{text}/>", True)
    except expat.ExpatError:
        return False
    return True
