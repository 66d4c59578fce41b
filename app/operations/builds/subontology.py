"""Carves a subontology."""

from ontocarve.operations.builds.classification import classification_for
from ontocarve.operations.fragments import recorded
from ontocarve.operations.products import Work, without_gc
from ontocarve.operations.subontologies import save_subontology


@without_gc()
def build(work: Work) -> object:
    work.progress(0, "classifying")
    classification = classification_for(work.ontology)
    work.progress(0.3, "carving")
    return save_subontology(work.folder, work.ontology, classification, recorded(work.product))
