"""What the questions about distances share: the measure's fields, the wait for a table, and the echo."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ontocarve.api.models import Body, Force, Id, OntologyRef, Term, TermList
from ontocarve.api.parameters import LONGEST_WAIT
from ontocarve.api.problems import RETRY_AFTER, job_problem, problem_response
from ontocarve.api.waiting import after, json_response
from ontocarve.distance.features import key_of, read_concept, shown
from ontocarve.distance.measures import Measure, MeasureName, Weighting
from ontocarve.distance.space import Space
from ontocarve.distance.table import Table, members
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Class, ClassExpression, NamedIndividual
from ontocarve.owl.terms import Description
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.store.committees import DEFAULT_TIME_LIMIT, Pending, find_columns, find_committee, table_of
from ontocarve.store.ontologies import OpenOntology
from ontocarve.store.resources import Resource, Status
from ontocarve.store.store import Store

Subject = NamedIndividual | ClassExpression
Concept = Annotated[
    str, Field(min_length=1, max_length=20_000, description="A class or a Manchester expression.")
]
IndividualOrConcept = Annotated[
    str,
    Field(min_length=1, max_length=20_000, description="An individual, a class or a Manchester expression."),
]
Share = Annotated[float, Field(ge=0, le=1)]
Membership = Literal["out", "unknown", "in", "undetermined"]
MEMBERSHIPS: tuple[Membership, ...] = ("out", "unknown", "in", "undetermined")
"""By `Cell`."""

TableWait = Annotated[
    float,
    Query(
        ge=0, allow_inf_nan=False, description="Seconds to wait if the reasoner must first work out a table."
    ),
]
DEFAULT_WAIT = DEFAULT_TIME_LIMIT + 60


def examples(*bodies: dict[str, Any]) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": list(bodies)})


class Masses(Body):
    members: Share = Field(description="m⁺")
    non_members: Share = Field(description="m⁻")

    @model_validator(mode="after")
    def _at_most_one(self) -> Self:
        if self.members + self.non_members > 1 + 1e-9:
            raise ValueError("the two masses sum to more than 1")
        return self


class MeasureFields(Body):
    measure: MeasureName = "minkowski"
    p: float = Field(1, ge=0.05, le=1e6, description="For `minkowski`. Below 1 it is no metric.")
    weights: Weighting | list[Annotated[float, Field(ge=0, le=1e100)]] = Field(
        "uniform", description="A weighting, or a number for each feature in the committee's order."
    )
    unique_names: bool = Field(False, description="Adds a feature that tells any two individuals apart.")
    masses: list[Masses | None] | None = Field(
        None,
        description="Prior masses for each feature, or null for the counted shares. Not for `minkowski`.",
    )

    @model_validator(mode="after")
    def _fit_the_measure(self) -> Self:
        if self.measure != "minkowski" and self.p != 1:
            raise ValueError("`p` is only for the measure `minkowski`")
        if self.measure == "minkowski" and self.masses is not None:
            raise ValueError("`masses` are only for the measures `evidence` and `pignistic`")
        return self

    def as_measure(self) -> Measure:
        pairs = [(each.members, each.non_members) if each else None for each in self.masses or ()]
        masses = None if self.masses is None else pairs
        return Measure(self.measure, self.p, self.weights, self.unique_names, masses)


class Question(MeasureFields):
    committee: Id | None = Field(None, description="By default, the one of all named classes.")


class GroupQuestion(Question):
    """With neither field, the group is every individual."""

    concept: Concept | None = None
    individuals: TermList | None = None
    force: Force = False

    @model_validator(mode="after")
    def _one_group(self) -> Self:
        if self.concept is not None and self.individuals is not None:
            raise ValueError("give `concept` or `individuals`, not both")
        return self


class Paged(Body):
    limit: int = Field(100, ge=0, description="Any size, so that one call can return everything.")
    offset: int = Field(0, ge=0)


class Answer(BaseModel):
    ontology: OntologyRef
    committee: str
    parameters: dict[str, Any]
    undetermined: int = Field(
        description="Cells behind this result that the reasoner left undecided. They count as unknown."
    )
    warnings: list[str]
    unresolved: list[str] = Field([], description="What `force` went on without.")


class ShownFeature(BaseModel):
    expression: str = Field(description="In Manchester syntax, as a request would give it.")
    term: Term | None = Field(description="Set for a named class.")


class Waiting(BaseModel):
    status: Status
    progress: float
    detail: str
    location: str


WAITS: dict[int | str, dict[str, Any]] = {
    202: {
        "model": Waiting,
        "description": "The reasoner is still at work. Follow `Location`, then ask again.",
    }
}


def answered(store: Store, wait: float, answer: Callable[[], BaseModel | Response]) -> Response:
    """The answer, tried again whenever a job that it needs has ended."""
    deadline = time.monotonic() + min(wait, LONGEST_WAIT)

    def attempt() -> Response:
        try:
            reply = answer()
        except Pending as pending:
            return after(store, pending.resource, max(deadline - time.monotonic(), 0), resume)
        return reply if isinstance(reply, Response) else json_response(reply)

    def resume(resource: Resource) -> Response:
        location = f"/v1/{resource.kind}s/{resource.id}"
        if resource.error:
            return problem_response(job_problem(resource.error | {"instance": location}))
        if resource.ended:
            resource.require_ready()
            return attempt()
        detail = (
            f"The reasoner is working out memberships. Wait with GET {location}?wait=600, then ask again."
        )
        waiting = Waiting(
            status=resource.status, progress=resource.progress, detail=detail, location=location
        )
        return json_response(waiting, 202, {"Location": location} | RETRY_AFTER)

    return attempt()


def shown_feature(ontology: OpenOntology, table: Table, place: int) -> dict[str, Any]:
    feature = table.features[place]
    return {
        "expression": feature.expression,
        "term": feature.iri and ontology.terms.describe(Class(feature.iri)),
    }


@dataclass
class Inquiry:
    """One attempt at a question. Reading the table or a column may raise `Pending`."""

    ontology: OpenOntology
    question: Question
    open_cells: int = 0
    """Undetermined cells met in the concepts that were asked about."""
    unresolved: list[str] = field(default_factory=list)

    @cached_property
    def committee(self) -> Resource:
        return find_committee(self.ontology, self.question.committee)

    @cached_property
    def table(self) -> Table:
        return table_of(self.ontology.store, self.committee)

    @cached_property
    def space(self) -> Space:
        return Space(self.table, self.question.as_measure())

    @cached_property
    def entity_ids(self) -> Array:
        """By place in the table."""
        return self.ontology.stored.ids_of(NamedIndividual)

    @property
    def everyone(self) -> Array:
        return np.arange(len(self.entity_ids))

    def term(self, place: int) -> Description:
        return self.ontology.terms.describe(int(self.entity_ids[place]))

    def places(self, terms: Sequence[str], force: bool) -> Array:
        """In the order given."""
        resolved = self.ontology.terms.resolve(terms, [NamedIndividual], force=force)
        if not resolved.ids:
            raise InputError("no_terms", "The list names no individual.")
        self.unresolved += resolved.unresolved
        return np.searchsorted(self.entity_ids, resolved.ids)

    def columns(self, concepts: Sequence[ClassExpression]) -> list[Array]:
        columns = find_columns(self.ontology, [key_of(concept) for concept in concepts], self.table)
        self.open_cells += int(np.count_nonzero(np.equal(columns, Cell.UNDETERMINED)))
        return columns

    def extensions(self, subjects: Sequence[Subject]) -> list[Array]:
        """An individual alone, or a concept's provable instances."""
        concepts = [subject for subject in subjects if not isinstance(subject, NamedIndividual)]
        columns = dict(zip(concepts, self.columns(concepts), strict=True))
        return [
            np.searchsorted(self.entity_ids, self.ontology.stored.find_all([subject]))
            if isinstance(subject, NamedIndividual)
            else self.instances(subject, columns[subject])
            for subject in subjects
        ]

    def instances(self, concept: ClassExpression, column: Array) -> Array:
        found = members(column)
        if not len(found):
            gaps = np.count_nonzero(column == Cell.UNDETERMINED)
            detail = (
                f"{shown(self.ontology.terms, concept)} has no known instance"
                + f" (the reasoner left {gaps:,} undetermined)" * bool(gaps)
                + ", so it has no medoid. To compare classes by embedding similarity or by shared ancestors, "
                f"POST to /v1/ontologies/{self.ontology.id}/similarity."
            )
            raise InputError("no_instances", detail)
        return found

    def group(self, question: GroupQuestion) -> Array:
        if question.concept is not None:
            return self.extensions([read_concept(self.ontology.terms, question.concept)])[0]
        if question.individuals is None:
            return self.everyone
        return self.places(question.individuals, question.force)

    def echo(self, *groups: Array) -> dict[str, Any]:
        """The fields of `Answer`, for a result that read these individuals' cells; by default everyone's."""
        whole = not groups or self.question.as_measure().counts_the_table
        gaps = self.table.gaps if whole else self.table.gaps[np.unique(np.concatenate(groups))]
        fields = echo(self.ontology, [self.committee], self.question, int(gaps.sum() + self.open_cells))
        return fields | {"unresolved": self.unresolved}


def echo(
    ontology: OpenOntology, committees: Sequence[Resource], question: BaseModel, undetermined: int
) -> dict[str, Any]:
    warnings = list(dict.fromkeys(note for each in committees for note in each.result["limitations"]))
    if undetermined:
        warnings.append(
            f"This result may be wrong: the reasoner left {undetermined:,} of its cells undetermined, and "
            "they count as unknown. If time ran out, create a committee with a larger `time_limit`."
        )
    elif not all(each.result["equalities_determined"] for each in committees):
        warnings.append("The reasoner did not decide whether some individuals are the same.")
    return {
        "ontology": OntologyRef.of(ontology),
        "committee": committees[0].id,
        "parameters": question.model_dump(),
        "undetermined": undetermined,
        "warnings": warnings,
    }
