"""Extracting modules."""

from pydantic import Field

from ontocarve.extraction.modules import extract
from ontocarve.extraction.options import ModuleOptions
from ontocarve.extraction.request import signature_ids
from ontocarve.extraction.scope import OverBudget
from ontocarve.operations.fragments import Fragment, FragmentRequest, fragment_parameters, fragment_plan
from ontocarve.operations.ontology import OpenOntology, Plan
from ontocarve.operations.operation import creation, operation
from ontocarve.operations.requests import examples
from ontocarve.operations.results import Counts, OntologyRef, Unresolved, WithWarnings
from ontocarve.owl.errors import InputError


class ModuleRequest(FragmentRequest, ModuleOptions):
    model_config = examples(
        {"terms": ["Football", "FootballPlayer"], "type": "bot"},
        {"seeds": ["Football"], "size": 20},
    )


class ModuleSize(WithWarnings):
    ontology: OntologyRef
    signature_size: int = Field(description="Including the properties that were added to it.")
    counts: Counts
    unresolved: Unresolved


@creation("modules", ModuleRequest, Fragment)
def create_module(ontology: OpenOntology, request: ModuleRequest) -> Plan:
    """Extracts a module: the source's own axioms that bear on some terms.

    >>> leisure.module(terms=["football"], type="bot").guarantee
    'consequence-exact'
    """
    return fragment_plan(ontology, "module", fragment_parameters(ontology, request))


@operation("question", "module-size", ModuleRequest)
def measure_module(ontology: OpenOntology, request: ModuleRequest) -> ModuleSize:
    """The counts that the same request would give as a module. Nothing is stored.

    >>> leisure.module_size(terms=["football"]).counts == leisure.module(terms=["football"]).counts
    True
    """
    parameters = fragment_parameters(ontology, request)
    options, signature = ModuleOptions.model_validate(parameters), signature_ids(ontology.stored, parameters)
    try:
        content = extract(ontology.index, signature, options, ontology.budget)
    except OverBudget:
        detail = "With these options it takes a job to learn the size. Create the module instead."
        raise InputError("too_large_to_measure", detail) from None
    return ModuleSize(
        ontology=ontology.ref,
        signature_size=len(content.entity_ids),
        counts=Counts(**content.counts(ontology.stored)),
        unresolved=parameters["unresolved"],
    )
