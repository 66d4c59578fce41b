"""The syntaxes that an ontology can be written in."""

from importlib import import_module
from io import BytesIO
from typing import BinaryIO, NamedTuple

from ontocarve.owl.axioms import Axiom
from ontocarve.owl.ontology import Ontology


class Format(NamedTuple):
    title: str
    media_type: str
    suffix: str
    module: str
    """Imported when first used, so that the API starts without any parser."""


FORMATS = {
    "ofn": Format("functional syntax", "text/owl-functional", ".ofn", "ontocarve.formats.functional"),
    "owl": Format("RDF/XML", "application/rdf+xml", ".owl", "ontocarve.formats.rdf.rdfxml"),
    "ttl": Format("Turtle", "text/turtle", ".ttl", "ontocarve.formats.rdf.turtle"),
    "owx": Format("OWL/XML", "application/owl+xml", ".owx", "ontocarve.formats.owlxml"),
    "omn": Format("Manchester syntax", "text/owl-manchester", ".omn", "ontocarve.formats.manchester"),
    "obo": Format("OBO", "text/obo", ".obo", "ontocarve.formats.obo"),
    "json": Format("OBO Graphs JSON", "application/json", ".json", "ontocarve.formats.obographs"),
    "jsonld": Format("JSON-LD", "application/ld+json", ".jsonld", "ontocarve.formats.rdf.jsonld"),
    "nt": Format("N-Triples", "application/n-triples", ".nt", "ontocarve.formats.rdf.ntriples"),
}


def write(ontology: Ontology, format: str, out: BinaryIO) -> list[Axiom]:
    """Writes in one of `FORMATS`, and returns the axioms that its syntax could not hold."""
    left_out: list[Axiom] = import_module(FORMATS[format].module).write(ontology, out)
    return left_out


def left_out_document(ontology: Ontology, left_out: list[Axiom]) -> bytes:
    out = BytesIO()
    write(Ontology(axioms=left_out, prefixes=ontology.prefixes), "ofn", out)
    return out.getvalue()
