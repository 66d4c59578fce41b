"""Carving subontologies."""

from ontocarve.operations.fragments import Fragment, FragmentRequest, fragment_parameters, fragment_plan
from ontocarve.operations.ontology import OpenOntology, Plan
from ontocarve.operations.operation import creation
from ontocarve.operations.requests import examples


class SubontologyRequest(FragmentRequest):
    model_config = examples({"seeds": ["Football"]}, {"terms": ["Football", "FootballPlayer"]})


@creation("subontologies", SubontologyRequest, Fragment)
def create_subontology(ontology: OpenOntology, request: SubontologyRequest) -> Plan:
    """Carves a subontology: the terms with their definitions, and the few other classes that those need.

    >>> carved = leisure.carve(terms=["futsal"])
    >>> carved.guarantee, "football" in [term.label for term in carved.supporting]
    ('definitions', True)
    """
    return fragment_plan(ontology, "subontology", fragment_parameters(ontology, request))
