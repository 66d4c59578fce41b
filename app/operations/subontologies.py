"""Carving subontologies."""

from collections.abc import Callable
from pathlib import Path

from ontocarve.extraction.folder import save_fragment
from ontocarve.extraction.guarantee import Guarantee
from ontocarve.extraction.request import FragmentParameters, signature_ids
from ontocarve.extraction.scope import OverBudget
from ontocarve.operations.classifications import ready_classification
from ontocarve.operations.fragments import Fragment, FragmentRequest, fragment_parameters
from ontocarve.operations.ontology import OpenOntology, Plan
from ontocarve.operations.operation import creation
from ontocarve.operations.requests import examples
from ontocarve.reasoning.el.classification import Classification
from ontocarve.subontologies.carving import carve

JOB = "subontology"
_WORK_PER_TERM = 20
"""In decoded axioms."""


class SubontologyRequest(FragmentRequest):
    model_config = examples({"seeds": ["Football"]}, {"terms": ["Football", "FootballPlayer"]})


@creation("subontologies", SubontologyRequest, Fragment)
def create_subontology(ontology: OpenOntology, request: SubontologyRequest) -> Plan:
    """Carves a subontology: the terms with their definitions, and the few other classes that those need.

    >>> carved = leisure.carve(terms=["futsal"])
    >>> carved.guarantee, "football" in [term.label for term in carved.supporting]
    ('definitions', True)
    """
    return subontology_plan(ontology, fragment_parameters(ontology, request))


def subontology_plan(ontology: OpenOntology, parameters: FragmentParameters) -> Plan:
    def quick() -> Callable[[Path], object]:
        classification = ready_classification(ontology)
        if classification is None or _WORK_PER_TERM * len(parameters["terms"]) > ontology.budget:
            raise OverBudget
        return lambda folder: save_subontology(folder, ontology, classification, parameters)

    return Plan(ontology, Fragment.kind, JOB, parameters, users_data=True, quick=quick)


def save_subontology(
    folder: Path, ontology: OpenOntology, classification: Classification, parameters: FragmentParameters
) -> object:
    signature = signature_ids(ontology.stored, parameters)
    content, supporting = carve(classification, signature)
    result = save_fragment(folder, ontology, parameters, content, signature, supporting=supporting)
    guarantee = Guarantee("definitions").on(ontology.stored).fields()
    return {**result, **guarantee, "complete": classification.hierarchy_complete}
