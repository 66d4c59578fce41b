"""The syntaxes that an ontology can be written in."""

from __future__ import annotations

from importlib import import_module
from io import BytesIO
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from ontocarve.owl.ontology import Ontology

if TYPE_CHECKING:
    from ontocarve.owl.coded import CodedAxioms


class Format(NamedTuple):
    title: str
    media_type: str
    suffix: str
    reader: str
    writer: str
    """These modules are imported when first used, so that the API starts without any parser."""


FORMATS = {
    "ofn": Format("functional syntax", "text/owl-functional", ".ofn", "functional", "functional"),
    "owl": Format("RDF/XML", "application/rdf+xml", ".owl", "rdf.rdfxml", "rdf.rdfxml_writer"),
    "ttl": Format("Turtle", "text/turtle", ".ttl", "rdf.turtle", "rdf.turtle_writer"),
    "owx": Format("OWL/XML", "application/owl+xml", ".owx", "owlxml", "owlxml"),
    "omn": Format("Manchester syntax", "text/owl-manchester", ".omn", "manchester", "manchester"),
    "obo": Format("OBO", "text/obo", ".obo", "obo", "obo"),
    "json": Format("OBO Graphs JSON", "application/json", ".json", "obographs", "obographs"),
    "jsonld": Format("JSON-LD", "application/ld+json", ".jsonld", "rdf.jsonld", "rdf.jsonld_writer"),
    # N-Triples is Turtle, and a file that starts as the one may go on as the other.
    "nt": Format("N-Triples", "application/n-triples", ".nt", "rdf.turtle", "rdf.ntriples_writer"),
}


def write(ontology: Ontology, format: str, out: BinaryIO) -> CodedAxioms:
    """Writes in one of `FORMATS`, and returns the axioms that its syntax could not hold."""
    return import_module(f"ontocarve.formats.{FORMATS[format].writer}").write(ontology, out)


def left_out_document(ontology: Ontology, left_out: CodedAxioms) -> bytes:
    out = BytesIO()
    write(Ontology(axioms=left_out, prefixes=ontology.prefixes), "ofn", out)
    return out.getvalue()
