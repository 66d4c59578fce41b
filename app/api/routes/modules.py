"""Extracting modules."""

from typing import Any

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from ontocarve.api.fragments import FragmentRequest, fragment_parameters, fragments
from ontocarve.api.models import Counts, OntologyRef
from ontocarve.api.parameters import TheOntology, TheStore, Wait
from ontocarve.api.routing import Router
from ontocarve.extraction.modules import extract
from ontocarve.extraction.options import ModuleOptions
from ontocarve.extraction.request import signature_ids
from ontocarve.extraction.scope import OverBudget
from ontocarve.owl.errors import InputError
from ontocarve.store.fragments import locality_index
from ontocarve.store.modules import BUDGET, order_module

router = Router("modules")


class ModuleRequest(ModuleOptions, FragmentRequest):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"terms": ["Football", "FootballPlayer"], "type": "bot"},
                {"seeds": ["Football"], "size": 20},
            ]
        }
    )


class ModuleSize(BaseModel):
    ontology: OntologyRef
    signature_size: int = Field(description="With the properties that joined it.")
    counts: Counts
    unresolved: list[str]


@router.post("/v1/ontologies/{o}/modules", **fragments.creation)
def create_module(store: TheStore, ontology: TheOntology, body: ModuleRequest, wait: Wait = 0) -> Response:
    """Extracts a module and stores it as a fragment. A small one is ready at once; a large one is a job."""
    module = order_module(ontology, fragment_parameters(ontology, body))
    return fragments.created(store, module, wait)


@router.question("/v1/ontologies/{o}/module-size", response_model=ModuleSize)
def measure_module(ontology: TheOntology, body: ModuleRequest) -> dict[str, Any]:
    """The counts that the same request would give as a module. Nothing is stored."""
    parameters = fragment_parameters(ontology, body)
    options, signature = ModuleOptions.model_validate(parameters), signature_ids(ontology.stored, parameters)
    try:
        content = extract(ontology.opened(locality_index), signature, options, BUDGET)
    except OverBudget:
        detail = "With these options it takes a job to learn the size. Create the module instead."
        raise InputError("too_large_to_measure", detail) from None
    return {
        "ontology": OntologyRef.of(ontology),
        "signature_size": len(content.entity_ids),
        "counts": content.counts(ontology.stored),
        "unresolved": parameters["unresolved"],
    }
