"""Computing uniform interpolants, and tracing their axioms to the source."""

from typing import Annotated, Any, Literal

from fastapi import Query, Response
from pydantic import ConfigDict, Field

from ontocarve.api.fragments import (
    FragmentRequest,
    FragmentResource,
    ShownAxiom,
    TheFragment,
    fragment_parameters,
    fragments,
    shown,
)
from ontocarve.api.models import Page
from ontocarve.api.parameters import Paging, TheOntology, TheStore, Wait
from ontocarve.api.routing import Router
from ontocarve.forgetting.folder import Provenance, forgettable
from ontocarve.owl.errors import InputError
from ontocarve.owl.stored import StoredOntology
from ontocarve.store.fragments import KIND
from ontocarve.store.orders import Order, submit

router = Router("interpolants")

JOB = "interpolant"
LONGEST_TIME_LIMIT = 86_400


class InterpolantRequest(FragmentRequest):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"terms": ["Football", "FootballPlayer", "Sport"], "properties": "all"},
                {"seeds": ["Football"], "size": 20, "helpers": "forbid"},
                {"forget": ["BallGame"]},
            ]
        }
    )

    forget: list[str] | None = Field(
        None, description="Keep everything but these classes and properties. Instead of `terms` or `seeds`."
    )
    helpers: Literal["allow", "forbid"] = Field(
        "allow",
        description="`allow` is always model-exact, and keeps a new name where a name cannot be eliminated. "
        "`forbid` stays inside the signature, and may be approximate.",
    )
    time_limit: float = Field(
        60,
        gt=0,
        le=LONGEST_TIME_LIMIT,
        description="Seconds for forgetting. What is left then becomes helpers, or is weakened.",
    )


class Sources(Page[ShownAxiom]):
    axiom: ShownAxiom
    traced: bool = Field(
        description="Whether these are the axioms that it was derived from. If not, a reasoner found it, and "
        "these are the module for its terms. Either way they entail it."
    )


@router.post("/v1/ontologies/{o}/interpolants", **fragments.creation)
def create_interpolant(
    store: TheStore, ontology: TheOntology, body: InterpolantRequest, wait: Wait = 0
) -> Response:
    """Computes what follows about some terms, in those terms alone, and stores it as a fragment."""
    body = body.model_copy(update={"forget": body.forget or None})
    if body.forget and (body.terms or body.seeds or body.phrases or body.properties not in (None, "all")):
        detail = "`forget` keeps every other term, so it goes without `terms`, `seeds` and `properties`."
        raise InputError("forget_and_keep", detail)
    parameters = fragment_parameters(ontology, body)
    if body.forget:
        _require_forgettable(ontology.stored, parameters["forget"])
        parameters["properties"] = "all"
    order = Order(KIND, JOB, ontology.resource, parameters, heavy=True, users_data=True)
    return fragments.created(store, submit(store, order), wait)


@router.get("/v1/fragments/{id}/sources", response_model=Sources)
def list_axiom_sources(
    store: TheStore,
    resource: FragmentResource,
    fragment: TheFragment,
    window: Paging,
    axiom: Annotated[int, Query(ge=0, description="An `id` from `/axioms`.", examples=[0])],
) -> dict[str, Any]:
    """The source's axioms that one axiom of an interpolant follows from."""
    if resource.job != JOB:
        raise InputError("not_an_interpolant", "A module's axioms are the source's own. See `/why` instead.")
    if axiom >= fragment.stored.axiom_count:
        detail = f"The fragment has {fragment.stored.axiom_count} logical axioms, numbered from 0."
        raise InputError("not_in_fragment", detail)
    module = store.opened(resource, Provenance)
    ids, traced = module.sources(axiom)
    items = [shown(module, source) for source in module.stored.axioms(window.of(ids))]
    (stated,) = fragment.stored.axioms([axiom])
    return window.page(items, len(ids)) | {"axiom": shown(fragment, stated), "traced": traced}


def _require_forgettable(stored: StoredOntology, iris: list[str]) -> None:
    if others := [iri for iri in iris if not len(forgettable(stored, [iri]))]:
        detail = "Only the ontology's own classes, object properties and data properties can be forgotten"
        raise InputError("not_forgettable", f"{detail}. Leave out {', '.join(others)}.", terms=others)
