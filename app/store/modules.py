"""Making a module: at once if it is small, and by a worker if not."""

from ontocarve.extraction.folder import prepare_module
from ontocarve.extraction.scope import OverBudget
from ontocarve.store.fragments import KIND, locality_index
from ontocarve.store.ontologies import OpenOntology
from ontocarve.store.orders import Order, fulfil, submit
from ontocarve.store.resources import Json, Resource

JOB = "module"
BUDGET = 20_000
"""The work that the API process takes on itself, in decoded axioms: about half a second."""


def order_module(ontology: OpenOntology, parameters: Json) -> Resource:
    order = Order(KIND, JOB, ontology.resource, parameters, users_data=True)
    try:
        make = prepare_module(ontology, ontology.opened(locality_index), parameters, BUDGET)
    except OverBudget:
        return submit(ontology.store, order)
    return fulfil(ontology.store, order, make)
