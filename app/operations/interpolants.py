"""Computing uniform interpolants, and tracing their axioms to the source."""

import math
from typing import Literal, Self

from pydantic import Field, model_validator

from ontocarve.extraction.request import FragmentParameters
from ontocarve.forgetting.focus import forgettable
from ontocarve.forgetting.provenance import Provenance
from ontocarve.operations.axioms import ShownAxiom, require_axiom, shown
from ontocarve.operations.classifications import ready_classification
from ontocarve.operations.fragments import (
    Fragment,
    FragmentRequest,
    fragment_parameters,
    fragment_plan,
    open_fragment,
)
from ontocarve.operations.ontology import OpenOntology, Plan, Subresource
from ontocarve.operations.operation import creation, operation
from ontocarve.operations.requests import Paged, Seconds, examples
from ontocarve.operations.results import Page
from ontocarve.operations.seeds import SignatureFields
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import NamedIndividual
from ontocarve.owl.stored import StoredOntology

JOB = "interpolant"
DEPTH, DEEPEST = 2, 12
_WORK_PER_TERM = 25
"""In decoded axioms."""


class InterpolantRequest(FragmentRequest):
    model_config = examples(
        {"terms": ["Football", "FootballPlayer", "Sport"]},
        {"seeds": ["Football"], "size": 20, "helpers": "allow"},
        {"forget": ["BallGame"]},
    )

    forget: list[str] | None = Field(
        default=None,
        description="Keep everything but these classes and properties. Instead of `terms` or `seeds`.",
    )
    helpers: Literal["forbid", "allow"] = Field(
        default="forbid",
        description="`forbid` stays inside the signature. `allow` is always model-exact, and keeps a new "
        "name where a name cannot be eliminated.",
    )
    depth: int = Field(
        default=DEPTH,
        ge=1,
        le=100,
        description=f"How deep restrictions are nested if the result cannot be exact, at most {DEEPEST}. "
        "With `sig-ext` it is that method's rounds instead, by default 1.",
    )
    time_limit: Seconds = Field(
        default=60, description="Seconds after which elimination stops, even with some of its steps left."
    )

    @model_validator(mode="after")
    def _depth_is_used(self) -> Self:
        if self.depth > DEEPEST and self.method != "sig-ext":
            raise ValueError(f"`depth` may be at most {DEEPEST}")
        return self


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
    parameters = interpolant_parameters(ontology, request)

    # The reasoner is compiled at its first use. Leave that to a worker: wait for a stored classification.
    at_once = (
        math.isfinite(ontology.budget) and is_quick(ontology, parameters) and ready_classification(ontology)
    )
    return fragment_plan(ontology, JOB, parameters, quick=bool(at_once))


def interpolant_parameters(ontology: OpenOntology, request: InterpolantRequest) -> FragmentParameters:
    ranks = bool(
        request.model_dump(include=set(SignatureFields.model_fields) - {"depth"}, exclude_defaults=True)
    )
    if request.forget and (request.terms or ranks or request.properties not in (None, "all")):
        detail = "`forget` keeps every other term, so it goes without `terms`, `seeds` and `properties`."
        raise InputError("forget_and_keep", detail)
    has_rounds = request.method == "sig-ext"
    rounds = request.depth if has_rounds and "depth" in request.model_fields_set else 1
    settled = {
        "forget": request.forget or None,
        "properties": "all" if request.forget else request.properties or "connecting",
        "depth": rounds if ranks else DEPTH,
    }
    parameters = fragment_parameters(ontology, request.model_copy(update=settled))
    if request.forget:
        _require_forgettable(ontology.stored, parameters["forget"] or [])
    return parameters | {"depth": DEPTH if has_rounds else request.depth}


def is_quick(ontology: OpenOntology, parameters: FragmentParameters) -> bool:
    """Whether the interpolant can be made within a request. In a service, up to a few hundred terms."""
    terms = len(parameters["terms"]) + len(ontology.stored.ids_of(NamedIndividual)) // 10
    is_topic = parameters["helpers"] == "forbid" and parameters["properties"] != "all"
    is_small = is_topic and parameters["depth"] <= DEPTH and _WORK_PER_TERM * terms <= ontology.budget
    return is_small or math.isinf(ontology.budget)


@operation("lookup", "sources", SourcesRequest, on=Fragment.kind)
def list_axiom_sources(part: Subresource, request: SourcesRequest) -> Sources:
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
    if others := [iri for iri in iris if not len(forgettable(stored, stored.with_iris([iri])))]:
        detail = "Only the ontology's own classes, object properties and data properties can be forgotten"
        raise InputError("not_forgettable", f"{detail}. Leave out {', '.join(others)}.", terms=others)
