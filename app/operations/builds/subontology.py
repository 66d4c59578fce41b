"""Carves a subontology."""

import math

from ontocarve.extraction.folder import save_fragment
from ontocarve.extraction.guarantee import Guarantee
from ontocarve.extraction.request import signature_ids
from ontocarve.extraction.scope import OverBudget
from ontocarve.operations.builds.classification import classification_for
from ontocarve.operations.classifications import ready_classification
from ontocarve.operations.products import Build, without_gc
from ontocarve.subontologies.carving import carve

_WORK_PER_TERM = 20
"""In decoded axioms."""


@without_gc()
def build(work: Build) -> object:
    ontology, parameters = work.ontology, work.parameters
    is_bounded = math.isfinite(work.budget)
    if is_bounded and (
        not ready_classification(ontology) or _WORK_PER_TERM * len(parameters["terms"]) > work.budget
    ):
        raise OverBudget
    work.progress(0, "classifying")
    classification, signature = classification_for(ontology), signature_ids(ontology.stored, parameters)
    work.progress(0.3, "carving")
    content, supporting = carve(classification, signature)
    result = save_fragment(work.folder, ontology, parameters, content, signature, supporting=supporting)
    guarantee = Guarantee("definitions").on(ontology.stored).fields()
    return {**result, **guarantee, "complete": classification.hierarchy_complete}
