"""Scoring a fragment by the questions that it answers."""

from typing import Self

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ontocarve.api.fragments import FragmentResource
from ontocarve.api.models import Body, Id, OntologyRef, Slow, TermList, slow_fields
from ontocarve.api.parameters import TheStore, Wait
from ontocarve.api.routes.verification import WrittenAxiom
from ontocarve.api.routing import Router
from ontocarve.api.slow import SlowKind
from ontocarve.store.ontologies import find_ontology, open_ontology
from ontocarve.store.orders import Order, submit
from ontocarve.store.reports import read_report
from ontocarve.store.resources import Json, Resource
from ontocarve.store.store import Store
from ontocarve.store.term_sets import chosen_sets

router = Router("evaluations")

KIND = "quiz"


class QuizRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"questions": 20}]})

    terms: TermList | None = Field(None, description="The topic. By default, the fragment's signature.")
    term_set: Id | None = Field(None, description="The topic, as a term set's id.")
    questions: int = Field(100, ge=1, le=10_000, description="How many to ask on the topic, and off it.")
    random_seed: int = Field(0, ge=0, le=2**32)
    time_limit: float = Field(300, gt=0, le=86_400, description="Seconds. Open questions are undetermined.")

    @model_validator(mode="after")
    def _check_topic(self) -> Self:
        if self.terms is not None and self.term_set is not None:
            raise ValueError("give `terms` or `term_set`, not both")
        return self


class Answers(BaseModel):
    answered: int
    unanswered: int
    undetermined: int = Field(description="The reasoner could not tell. These count against the score.")


class QuizSummary(Slow):
    ontology: OntologyRef
    fragment: str
    completeness: float | None = Field(None, description="The share of on-topic questions that it answers.")
    precision: float | None = Field(None, description="The share of off-topic questions that it cannot.")
    on_topic: Answers | None = None
    off_topic: Answers | None = None


class Quiz(QuizSummary):
    missed: list[WrittenAxiom] = Field([], description="On-topic questions that it cannot answer.")
    surplus: list[WrittenAxiom] = Field([], description="Off-topic questions that it answers.")


def _fields(store: Store, resource: Resource) -> Json:
    ontology = OntologyRef.of(find_ontology(store, resource.ontology_id or ""))
    return slow_fields(resource) | resource.result | {"ontology": ontology, "fragment": resource.parent_id}


quizzes = SlowKind(
    KIND,
    "quizzes",
    Quiz,
    lambda store, resource: Quiz(**_fields(store, resource), **read_report(store, resource)),
    (QuizSummary, lambda store, resource: QuizSummary(**_fields(store, resource))),
)


@router.post("/v1/fragments/{id}/quizzes", **quizzes.creation)
def create_quiz(store: TheStore, fragment: FragmentResource, body: QuizRequest, wait: Wait = 0) -> Response:
    """Generates questions from the source, on the topic and off it, and asks the fragment."""
    ontology = open_ontology(store, fragment.require_ready().ontology_id or "")
    parameters = body.model_dump()
    if body.term_set is not None:
        parameters["terms"] = chosen_sets(ontology, [body.term_set])[0].members
    elif body.terms is not None:
        parameters["terms"] = sorted(
            {ontology.stored.iris[i] for i in ontology.terms.resolve(body.terms).ids}
        )
    order = Order(KIND, "quiz", ontology.resource, parameters, parent=fragment, heavy=True)
    return quizzes.created(store, submit(store, order), wait)


quizzes.add_routes(router)
