"""One axiom a line, sorted, with every IRI in full."""

from functools import cache
from typing import Any, BinaryIO
from urllib.parse import quote

from ontocarve.formats.grammar import arguments_of
from ontocarve.formats.losses import Writable
from ontocarve.formats.names import node_id, usable_prefixes
from ontocarve.formats.outline import Outline, line_entry
from ontocarve.formats.patterns import Patterns
from ontocarve.formats.slot_values import Values
from ontocarve.formats.xml import NOT_XML, escape_attribute, escape_text, is_xml
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import OWL, XSD_STRING


def write(ontology: Ontology, out: BinaryIO) -> CodedAxioms:
    """Leaves out what holds a character that XML forbids, such as a control character in a literal."""
    values = Values(CodedAxioms.of(ontology.axioms))
    values.require(is_xml, values.is_iri | values.is_text)
    patterns, element = Patterns(values), cache(_element)
    writable = Writable(ontology, patterns, lambda node: is_xml(element(node)))
    names = (("ontologyIRI", ontology.iri), ("versionIRI", ontology.iri and ontology.version_iri))
    header = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<Ontology xmlns="{OWL}"{"".join(_attribute(name, iri) for name, iri in names if iri)}>',
        *(
            f"  <Prefix{_attribute('name', name)}{_attribute('IRI', namespace)}/>"
            for name, namespace in usable_prefixes(ontology.prefixes).items()
        ),
        *(f"  <Import>{escape_text(iri)}</Import>" for iri in ontology.imports),
    ]
    out.writelines(f"{NOT_XML.sub(lambda found: quote(found[0]), line)}\n".encode() for line in header)
    out.writelines(sorted(f"  {_element(note)}\n".encode() for note in writable.header.annotations))
    entries = (
        [line_entry(axiom, element(axiom)) for axiom in each.stated] if each else []
        for each in writable.patterns
    )
    out.writelines(Outline(patterns, entries).chunks(lambda entry, frame: f"  {entry.item}\n"))
    out.write(b"</Ontology>\n")
    return writable.left_out


def _attribute(name: str, value: str) -> str:
    return f' {name}="{escape_attribute(value)}"'


def _element(node: Any) -> str:
    name = type(node).__name__
    match node:
        case ex.Entity() | rules.Variable():
            return f"<{name}{_attribute('IRI', node.iri)}/>"
        case str():
            return f"<IRI>{escape_text(node)}</IRI>"
        case ex.Literal(text, datatype, language):
            typed = "" if datatype == XSD_STRING else _attribute("datatypeIRI", datatype)
            attribute = _attribute("xml:lang", language) if language else typed
            return f"<Literal{attribute}>{escape_text(text)}</Literal>"
        case tuple():
            return "".join(map(_element, node))
        case ex.AnonymousIndividual():
            return f'<AnonymousIndividual nodeID="_:{node_id(node.id)}"/>'
        case ex.Facet(iri, value):
            return f"<FacetRestriction{_attribute('facet', iri)}>{_element(value)}</FacetRestriction>"
        case ex.ObjectCardinality() | ex.DataCardinality():
            return f'<{name} cardinality="{node.cardinality}">{_element(arguments_of(node)[1:])}</{name}>'
        case rules.BuiltInAtom(iri, arguments):
            return f"<{name}{_attribute('IRI', iri)}>{_element(arguments)}</{name}>"
        case ax.DLSafeRule(body, head):
            content = f"<Body>{_element(body)}</Body><Head>{_element(head)}</Head>"
        case _:
            content = _element(arguments_of(node))
    annotations = _element(node.annotations) if isinstance(node, ax.Annotated) else ""
    return f"<{name}>{annotations}{content}</{name}>"
