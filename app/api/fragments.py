"""The request and reply that modules and interpolants share."""

from typing import Annotated, Any

import msgspec
from fastapi import Depends, Path
from pydantic import BaseModel, Field

from ontocarve.api.models import Body, Counts, OntologyRef, Slow, Term, slow_fields
from ontocarve.api.parameters import TheStore
from ontocarve.api.selection import SignatureFields, select_signature
from ontocarve.api.slow import SlowKind
from ontocarve.extraction.folder import OpenFragment, map_record
from ontocarve.extraction.request import TermRequest, parameters_of
from ontocarve.formats import functional, manchester
from ontocarve.owl.axioms import Axiom, bare
from ontocarve.owl.expressions import Entity
from ontocarve.owl.names import local_name
from ontocarve.owl.signature import signature
from ontocarve.store.fragments import KIND, open_fragment
from ontocarve.store.ontologies import OpenOntology, find_ontology
from ontocarve.store.resources import Json, Resource
from ontocarve.store.store import Store

_LONG_PARAMETERS = ("terms", "forget", "sources")


class FragmentRequest(SignatureFields, TermRequest, Body):
    """Σ is the `terms` together with the signature that the `seeds` extend to."""


class BasicMetrics(BaseModel):
    size: int = Field(description="Classes, properties and individuals.")
    inherent_richness: float = Field(description="The mean number of direct subclasses of a class.")


class Deprecation(BaseModel):
    term: Term
    replaced_by: list[Term]
    consider: list[Term]


class FragmentSummary(Slow):
    method: str = Field(description="`module` or `interpolant`.")
    ontology: OntologyRef
    counts: Counts | None = None
    guarantee: str | None = Field(None, description="One word for what it preserves.")
    preserves: str | None = Field(None, description="The guarantee, spelt out.")
    metrics: BasicMetrics | None = Field(None, description="`/metrics` adds intra-distance and cohesion.")


class Helper(Term):
    stands_for: Term = Field(description="The forgotten name that it replaces.")


class Fragment(FragmentSummary):
    signature: list[Term] = Field([], description="The terms that it was made for.")
    helpers: list[Helper] = Field([], description="New names that an interpolant could not do without.")
    logic: str | None = Field(None, description="Whose inclusions a consequence-exact interpolant keeps.")
    weakened: list[Term] = Field([], description="Forgotten names that an interpolant only has bounds for.")
    hierarchy_certified: bool | None = Field(
        None, description="Whether an interpolant is known to keep every subsumption and instance."
    )
    timed_out: bool | None = Field(None, description="Whether an interpolant's time limit cut it short.")
    deprecated: list[Deprecation] = Field([], description="The deprecated terms of the signature.")
    unresolved: list[str] = Field([], description="What `force` went on without.")


class ShownAxiom(BaseModel):
    type: str = Field(description="As in the OWL 2 structural specification.")
    manchester: str = Field(description="With labels in place of IRIs.")
    functional: str
    terms: list[Term]


def shown(fragment: OpenFragment, axiom: Axiom) -> dict[str, Any]:
    """The fields of `ShownAxiom`."""
    terms = {entity: fragment.describe(entity) for entity in sorted(signature([bare(axiom)]), key=repr)}

    def name(entity: Entity) -> str:
        return terms[entity]["label"] or local_name(entity.iri)

    return {
        "type": type(axiom).__name__,
        "manchester": manchester.render(axiom, name),
        "functional": functional.render(axiom),
        "terms": [term for entity, term in terms.items() if not entity.built_in],
    }


def _fields(store: Store, resource: Resource) -> dict[str, Any]:
    ontology = OntologyRef.of(find_ontology(store, resource.ontology_id or ""))
    return slow_fields(resource) | resource.result | {"method": resource.job, "ontology": ontology}


def _view(store: Store, resource: Resource) -> Fragment | Json:
    fields = _fields(store, resource) | {"unresolved": resource.parameters["unresolved"]}
    if resource.status != "ready":
        return Fragment.model_validate(fields)
    # The lists of terms may hold the whole source's, so they go out as they were stored.
    record = msgspec.json.decode(store.read(resource, map_record), type=dict[str, msgspec.Raw])
    lists = {name: value for name, value in record.items() if name in Fragment.model_fields}
    return Fragment.model_validate(fields).model_dump(mode="json") | lists


def _summary(store: Store, resource: Resource) -> FragmentSummary:
    short = {name: value for name, value in resource.parameters.items() if name not in _LONG_PARAMETERS}
    return FragmentSummary.model_validate(_fields(store, resource) | {"parameters": short})


fragments = SlowKind(KIND, "fragments", Fragment, _view, (FragmentSummary, _summary))


def _resource(store: TheStore, id: Annotated[str, Path(description="The fragment's id.")]) -> Resource:
    return store.catalogue.get(KIND, id)


FragmentResource = Annotated[Resource, Depends(_resource)]


def _opened(store: TheStore, resource: FragmentResource) -> OpenFragment:
    return open_fragment(store, resource)


TheFragment = Annotated[OpenFragment, Depends(_opened)]
"""The ready fragment that `{id}` names."""


def fragment_parameters(ontology: OpenOntology, request: FragmentRequest) -> Json:
    """The request as a fragment records it. How its seeds were extended is under `selection`."""
    fields = set(SignatureFields.model_fields)
    if not request.model_dump(include=fields, exclude_defaults=True):
        return parameters_of(ontology.terms, request, leave=fields)
    extended = select_signature(ontology, request, request.force)
    parameters = parameters_of(ontology.terms, request, extended.ids.tolist(), leave=fields)
    parameters["unresolved"] += extended.selection.unresolved
    return parameters | {"selection": extended.selection.parameters}
