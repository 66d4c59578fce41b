"""RDF/XML, written with an element for each entity and its expressions nested inside."""

import re
from functools import cache
from itertools import count
from typing import BinaryIO
from xml.parsers import expat

from ontocarve.formats.outline import Frame, Level
from ontocarve.formats.rdf import vocabulary as v
from ontocarve.formats.rdf.layout import Item, Layout, blank_label
from ontocarve.formats.rdf.statements import Description, Value
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.formats.xml import XML, escape_attribute, escape_text, is_xml
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.expressions import AnonymousIndividual, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import SWRL, XSD_STRING

_INDENT = "    "
_ANY_TYPE = "rdf:Description"
_LONGEST_NAME = 200
_NOT_IN_NAME = re.compile(r"(?![\w.-])[\x00-\x7f\U00010000-\U0010ffff]")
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


def write(ontology: Ontology, out: BinaryIO) -> CodedAxioms:
    """Leaves out what has a control character, or a predicate that does not end in an XML name."""
    layout = Layout(ontology, is_xml, cache(lambda iri: bool(_split(iri))))
    elements = _Elements(layout)
    declarations = "".join(
        f'\n     {f"xmlns:{name}".rstrip(":")}="{escape_attribute(iri)}"'
        for name, iri in elements.prefixes.items()
    )
    out.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{declarations}>\n'.encode())
    out.writelines(layout.chunks(elements.spelled, elements.framed))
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

    def spelled(self, item: Item) -> str:
        if not item.predicate:
            return f"\n{self.node(item.value, _INDENT)}"
        return self._property(self._tags[item.predicate], item.value, 2 * _INDENT)

    def framed(self, item: Item, frame: Frame[Item], title: str) -> str:
        text = item.text
        if item.predicate and frame.opens >= Level.PART:
            tag = self._type_tag(item.predicate, item.value)
            start = f"\n{_INDENT}<{tag or _ANY_TYPE}{_reference(item.subject, 'about')}"
            text = (
                f"{start}/>\n" if tag and frame.closes >= Level.PART else f"{start}>\n{'' if tag else text}"
            )
        if item.predicate and frame.closes >= Level.PART:
            tag = self._type_tag(frame.first.predicate, frame.first.value)
            text += "" if tag and frame.opens >= Level.PART else f"{_INDENT}</{tag or _ANY_TYPE}>\n"
        return f"\n{_INDENT}<!-- {title} -->\n{text}" if frame.opens >= Level.SECTION else text

    def _type_tag(self, predicate: str, value: Value) -> str | None:
        """The element's name, if a node's first triple can be written as that."""
        is_type = predicate == rdf.type and isinstance(value, str) and value in v.MAPPED_TYPES
        return self._tags[str(value)] if is_type else None

    def node(self, node: Value, indent: str) -> str:
        if not isinstance(node, Description):
            assert isinstance(node, str | AnonymousIndividual)
            return f"{indent}<{_ANY_TYPE}{_reference(node, 'about')}/>\n"
        tag = self._type_tag(*node.pairs[0])
        tag, pairs = (tag, node.pairs[1:]) if tag else (_ANY_TYPE, node.pairs)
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
