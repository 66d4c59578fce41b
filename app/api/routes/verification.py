"""What the reasoner can prove of a fragment, and of the difference between two uploads."""

from typing import Any, Literal

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from ontocarve.api.fragments import FragmentResource
from ontocarve.api.models import Body, Id, OntologyRef, Slow, TermList, slow_fields
from ontocarve.api.parameters import TheOntology, TheStore, Wait
from ontocarve.api.routing import Router
from ontocarve.api.slow import SlowKind
from ontocarve.extraction.options import Properties
from ontocarve.owl.errors import InputError
from ontocarve.store.ontologies import OpenOntology, find_ontology, open_ontology
from ontocarve.store.orders import Order, submit
from ontocarve.store.reports import read_report
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store

router = Router("verification")

Verdict = Literal["proved", "refuted", "undetermined"]


class VerificationRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"time_limit": 60}]})

    time_limit: float = Field(
        300, gt=0, le=86_400, description="Seconds. What is open by then is undetermined."
    )
    limit: int = Field(
        1000, ge=0, le=10**9, description="How many axioms each list may hold. The counts are whole."
    )


class DifferenceRequest(VerificationRequest):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"other": "example", "terms": ["Football", "Sport"]}]}
    )

    other: Id = Field(description="The other upload's id or name.")
    terms: TermList | None = Field(
        None, description="Of either upload; by default, the names that they share."
    )
    properties: Properties = Field("none", description="Which properties join `terms`.")
    force: bool = Field(False, description="Go on without unknown or ambiguous terms.")


class WrittenAxiom(BaseModel):
    manchester: str
    functional: str


class Tally(BaseModel):
    name: str
    verdict: Verdict
    proved: int
    refuted: int
    undetermined: int
    unfinished: str | None = Field(description="Why some axioms of this kind could not even be listed.")
    sampled: bool = Field(description="Only some of the entailments of this kind were tried.")


class Check(Tally):
    promised: bool = Field(description="The fragment's guarantee covers it.")
    refuted_axioms: list[WrittenAxiom] = Field(description="Invented, under `soundness`; otherwise lost.")
    undetermined_axioms: list[WrittenAxiom]


class VerificationSummary(Slow):
    ontology: OntologyRef
    fragment: str
    guarantee: str | None = None
    verdict: Verdict | None = Field(None, description="Over the checks that the guarantee promises.")
    proved: int | None = Field(None, description="Axioms, over all checks.")
    refuted: int | None = None
    undetermined: int | None = None


class Verification(VerificationSummary):
    checks: list[Check] = Field([])
    limitations: list[str] = Field([], description="Axioms and datatypes that the reasoner does not support.")


class Direction(BaseModel):
    differs: Verdict
    completeness: Literal["complete", "class-inclusions", "partial"] = Field(
        description="What the witnesses account for: every entailment, every ALCI class inclusion, or some."
    )
    total: int
    witnesses: list[WrittenAxiom] = Field(description="Each follows from the one and not from the other.")
    undetermined: list[WrittenAxiom] = Field(description="Each follows from the one, and may be a witness.")
    checks: list[Tally]


class DifferenceSummary(Slow):
    ontology: OntologyRef
    other: OntologyRef
    differs: Verdict | None = Field(None, description="`refuted` means that they agree over the signature.")
    signature_size: int | None = Field(None, description="Classes and properties.")


class Difference(DifferenceSummary):
    only_here: Direction | None = None
    only_in_other: Direction | None = None
    limitations: list[str] = Field([])


def _fields(store: Store, resource: Resource) -> dict[str, Any]:
    ontology = OntologyRef.of(find_ontology(store, resource.ontology_id or ""))
    owners = {"ontology": ontology, "fragment": resource.parent_id, "other": resource.parameters.get("other")}
    return slow_fields(resource) | resource.result | owners


def _reported(kind: str, model: type[Slow], summary: type[Slow]) -> SlowKind:
    def whole(store: Store, resource: Resource) -> Slow:
        return model.model_validate(_fields(store, resource) | read_report(store, resource))

    def brief(store: Store, resource: Resource) -> Slow:
        return summary.model_validate(_fields(store, resource))

    reported = SlowKind(kind, f"{kind}s", model, whole, (summary, brief))
    reported.add_routes(router)
    return reported


verifications = _reported("verification", Verification, VerificationSummary)
differences = _reported("difference", Difference, DifferenceSummary)


@router.post("/v1/fragments/{id}/verify", **verifications.creation)
def verify_fragment(
    store: TheStore, fragment: FragmentResource, body: VerificationRequest, wait: Wait = 0
) -> Response:
    """Asks HermiT whether the source entails the fragment, and what of the source the fragment has lost."""
    ontology = find_ontology(store, fragment.require_ready().ontology_id or "")
    order = Order("verification", "verification", ontology, body.model_dump(), parent=fragment, heavy=True)
    return verifications.created(store, submit(store, order), wait)


@router.post("/v1/ontologies/{o}/differences", **differences.creation)
def find_difference(
    store: TheStore, ontology: TheOntology, body: DifferenceRequest, wait: Wait = 0
) -> Response:
    """What each upload entails over a signature that the other does not."""
    other = open_ontology(store, body.other)
    parameters = body.model_dump(exclude={"force"}) | {"other": OntologyRef.of(other).model_dump()}
    if body.terms is not None:
        parameters |= _resolved(ontology, other, body.terms, body.force)
    order = Order("difference", "difference", ontology.resource, parameters, heavy=True)
    return differences.created(store, submit(store, order), wait)


def _resolved(ontology: OpenOntology, other: OpenOntology, terms: list[str], force: bool) -> dict[str, Any]:
    here = ontology.terms.resolve(terms, force=True)
    there = other.terms.resolve(here.unresolved, force=True)
    ambiguous = [term for term in here.unresolved if ontology.terms.meanings(term)]
    ontology.terms.resolve(dict.fromkeys(ambiguous + there.unresolved), force=force)
    iris = {ontology.stored.iris[i] for i in here.ids} | {other.stored.iris[i] for i in there.ids}
    if not iris:
        raise InputError("no_terms", "`terms` names nothing. Leave it out to compare over all shared names.")
    return {"terms": sorted(iris), "unresolved": there.unresolved}
