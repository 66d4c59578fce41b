"""Extracts a module."""

from ontocarve.extraction.folder import prepare_module
from ontocarve.operations.parsed import locality_index
from ontocarve.operations.products import Work


def build(work: Work) -> object:
    work.progress(0, "extracting")
    save = prepare_module(work.ontology, work.ontology.opened(locality_index), work.product.parameters)
    work.progress(0.5, "storing")
    return save(work.folder)
