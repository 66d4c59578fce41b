"""A fragment's request, repeated on another upload."""

from ontocarve.extraction.request import TERM_LISTS
from ontocarve.store import modules
from ontocarve.store.fragments import KIND
from ontocarve.store.ontologies import find_ontology, open_ontology
from ontocarve.store.orders import Order, submit
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store


def rerun(store: Store, fragment: Resource, reference: str | None) -> Resource:
    """Seeds are not ranked again: only the source may differ. A term that it lacks is unresolved."""
    source = find_ontology(store, fragment.ontology_id or "")
    ontology = open_ontology(store, reference or source.name or source.id)
    parameters = fragment.parameters | {"previous": fragment.id}
    iris = {iri for name in TERM_LISTS for iri in parameters.get(name) or ()}
    # The lists stay whole, so a term that a later release brings back is found again.
    lost = {iri for iri in iris if not ontology.stored.iris.equal_to(iri)}
    parameters["unresolved"] = sorted(lost | (set(parameters["unresolved"]) - iris))
    if fragment.job == modules.JOB:
        return modules.order_module(ontology, parameters)
    return submit(
        store, Order(KIND, fragment.job, ontology.resource, parameters, heavy=True, users_data=True)
    )
