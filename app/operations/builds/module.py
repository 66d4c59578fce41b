"""Extracts a module."""

from ontocarve.operations.fragments import recorded
from ontocarve.operations.modules import prepared_module
from ontocarve.operations.products import Work


def build(work: Work) -> object:
    work.progress(0, "extracting")
    save = prepared_module(work.ontology, recorded(work.product))
    work.progress(0.5, "storing")
    return save(work.folder)
