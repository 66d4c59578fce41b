"""Computes a uniform interpolant."""

from functools import partial

from ontocarve.forgetting.folder import save_interpolant
from ontocarve.operations.builds.classification import classification_for, completed_classification
from ontocarve.operations.classifications import may_be_inconsistent
from ontocarve.operations.products import Build, without_gc


# Forgetting frees few objects, so garbage collection would only waste time.
@without_gc()
def build(work: Build) -> object:
    if may_be_inconsistent(work.ontology):
        # This raises an error if the ontology is inconsistent.
        classification_for(work.ontology)
    index = work.ontology.index
    completed = partial(completed_classification, work.ontology)
    return save_interpolant(work.folder, work.ontology, index, work.parameters, work.progress, completed)
