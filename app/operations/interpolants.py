"""Computing uniform interpolants, and tracing their axioms to the source."""

from typing import Literal

from pydantic import Field

from ontocarve.forgetting.folder import Provenance, forgettable
from ontocarve.operations.axioms import ShownAxiom, require_axiom, shown
from ontocarve.operations.fragments import Fragment, FragmentRequest, fragment_parameters, open_fragment
from ontocarve.operations.ontology import OpenOntology, Part, Plan
from ontocarve.operations.operation import creation, operation
from ontocarve.operations.requests import Paged, Seconds, examples
from ontocarve.operations.results import Page
from ontocarve.owl.errors import InputError
from ontocarve.owl.stored import StoredOntology

JOB = "interpolant"


class InterpolantRequest(FragmentRequest):
    model_config = examples(
        {"terms": ["Football", "FootballPlayer", "Sport"], "properties": "all"},
        {"seeds": ["Football"], "size": 20, "helpers": "forbid"},
        {"forget": ["BallGame"]},
    )

    forget: list[str] | None = Field(
        default=None,
        description="Keep everything but these classes and properties. Instead of `terms` or `seeds`.",
    )
    helpers: Literal["allow", "forbid"] = Field(
        default="allow",
        description="`allow` is always model-exact, and keeps a new name where a name cannot be eliminated. "
        "`forbid` stays inside the signature, and may be approximate.",
    )
    time_limit: Seconds = Field(
        default=60, description="Seconds for forgetting. What is left then becomes helpers, or is weakened."
    )


class SourcesRequest(Paged):
    axiom: int = Field(kw_only=False, ge=0, description="An `id` from `/axioms`.", examples=[0])


class Sources(Page[ShownAxiom]):
    axiom: ShownAxiom
    traced: bool = Field(
        description="Whether these are the axioms that it was derived from. If not, a reasoner found it, and "
        "these are the module for its terms. Either way they entail it."
    )


@creation("interpolants", InterpolantRequest, Fragment)
def create_interpolant(ontology: OpenOntology, request: InterpolantRequest) -> Plan:
    """Computes a uniform interpolant: what follows about some terms, in those terms alone.

    >>> [term.label for term in leisure.interpolant(terms=["football", "sport"]).signature]
    ['football', 'sport']
    """
    request = request.model_copy(update={"forget": request.forget or None})
    if request.forget and (
        request.terms or request.seeds or request.phrases or request.properties not in (None, "all")
    ):
        detail = "`forget` keeps every other term, so it goes without `terms`, `seeds` and `properties`."
        raise InputError("forget_and_keep", detail)
    parameters = fragment_parameters(ontology, request)
    if request.forget:
        _require_forgettable(ontology.stored, parameters["forget"])
        parameters["properties"] = "all"
    return Plan(ontology, Fragment.kind, JOB, parameters, users_data=True)


@operation("lookup", "sources", SourcesRequest, on=Fragment.kind)
def list_axiom_sources(part: Part, request: SourcesRequest) -> Sources:
    """The source's axioms that one axiom of an interpolant follows from.

    >>> leisure.interpolant(forget=["team sport"]).sources(0).total > 0
    True
    """
    fragment = open_fragment(part)
    if part.product.job != JOB:
        raise InputError("not_an_interpolant", "A module's axioms are the source's own. Ask `why` instead.")
    require_axiom(fragment, request.axiom)
    module = part.ontology.opened(Provenance, part.product)
    ids, traced = module.sources(request.axiom)
    items = (shown(module, source) for source in module.stored.axioms(request.part_of(ids)))
    (stated,) = fragment.stored.axioms([request.axiom])
    return Sources.of(request, items, len(ids), axiom=shown(fragment, stated), traced=traced)


def _require_forgettable(stored: StoredOntology, iris: list[str]) -> None:
    if others := [iri for iri in iris if not len(forgettable(stored, [iri]))]:
        detail = "Only the ontology's own classes, object properties and data properties can be forgotten"
        raise InputError("not_forgettable", f"{detail}. Leave out {', '.join(others)}.", terms=others)
