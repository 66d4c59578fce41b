"""Reads RDF/XML."""

from typing import BinaryIO

from ontocarve.formats.context import Context
from ontocarve.formats.rdf.graph import PARSING_SHARE
from ontocarve.formats.rdf.mapping import ontology_of
from ontocarve.formats.rdf.rdfxml_parser import parse_rdfxml
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.progress import within


def read(stream: BinaryIO, context: Context) -> Ontology:
    return ontology_of(parse_rdfxml(stream, within(context.progress, 0, PARSING_SHARE)), context)
