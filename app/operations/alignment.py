"""Distances across two uploads: drift, and the matching of concepts."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from ontocarve.distance.matching import joined, match_concepts, shared_individuals
from ontocarve.distance.objectives import discernibility, separation
from ontocarve.distance.table import projections
from ontocarve.operations.committee_tables import (
    KIND,
    committee_plan,
    default_plan,
    find_columns,
    find_committee,
    table_of,
)
from ontocarve.operations.distance_requests import (
    Answer,
    Question,
    ShownFeature,
    Timed,
    echo,
    measure_warnings,
    shown_feature,
)
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import Id, Paged, examples
from ontocarve.operations.results import OntologyRef, Page, Row
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.reasoning.hermit.cells import Cell


class DriftQuestion(Timed, Paged):
    model_config = examples({"since": "example"})

    since: Id | None = Field(default=None, description="The older upload. Optional if `committee` is given.")
    committee: Id | None = Field(
        default=None, description="A committee of the older upload; by default its default one."
    )

    @model_validator(mode="after")
    def _has_a_past(self) -> Self:
        if self.since is None and self.committee is None:
            raise ValueError("give `since` or `committee`")
        return self


class Quality(Row):
    individuals: int
    separation: float
    discernibility: float


class Shares(Row):
    members: float
    non_members: float


class Shift(ShownFeature):
    before: Shares
    after: Shares
    shift: float = Field(description="The total variation distance over in, out and unknown.")


class Drift(Answer, Page[Shift]):
    since: OntologyRef
    before: Quality
    after: Quality
    new_individuals: int
    changed_individuals: int = Field(description="Individuals in both uploads whose memberships differ.")
    degraded: bool = Field(description="The committee tells individuals apart less well than before.")


class MatchQuestion(Question, Paged):
    model_config = examples({"other": "example", "limit": 5})

    committee: Id | None = Field(default=None, description="The concepts to match; by default all named.")
    other: Id = Field(description="The other upload's id or name.")
    other_committee: Id | None = Field(
        default=None, description="The concepts to match with; by default all named."
    )


class Match(Row):
    concept: ShownFeature
    match: ShownFeature
    distance: float
    overlap: float = Field(description="Jaccard's index of their shared instances.")


class Matches(Answer, Page[Match]):
    other: OntologyRef
    other_committee: str
    shared_individuals: int


@operation("question", "drift", DriftQuestion, derives=True)
def measure_drift(ontology: OpenOntology, request: DriftQuestion) -> Drift:
    """How well an older upload's committee fits this one. Features that shifted most come first.

    >>> leisure.drift(since=leisure).degraded
    False
    """
    older = ontology.other(request.since or ontology.product(KIND, request.committee or "").ontology_id or "")
    committee = find_committee(older, request.committee or default_plan(older), request.asked_at)
    table = table_of(older, committee)
    cells = np.array(find_columns(ontology, [feature.key for feature in table.features], request.asked_at))
    old, new = projections(table.cells), projections(cells)
    ours, theirs = shared_individuals(ontology.stored, older.stored)
    old_shares, new_shares = _shares(old), _shares(new)
    shifts = abs(old_shares - new_shares).sum(axis=1) / 2

    def shift(place: int) -> Shift:
        rows = old_shares[place], new_shares[place]
        before, after = (Shares(members=row[Cell.IN], non_members=row[Cell.OUT]) for row in rows)
        return Shift(
            **vars(shown_feature(older, table, place)), before=before, after=after, shift=shifts[place]
        )

    before, after = _quality(old), _quality(new)
    gaps = int(table.gaps.sum() + np.count_nonzero(cells == Cell.UNDETERMINED))
    return Drift.over(
        request,
        np.argsort(-shifts, kind="stable"),
        shift,
        since=older.ref,
        before=before,
        after=after,
        new_individuals=after.individuals - len(ours),
        changed_individuals=(new[:, ours] != old[:, theirs]).any(axis=0).sum(),
        degraded=after.discernibility < before.discernibility or after.separation < before.separation,
        **vars(echo(ontology, [committee], request, gaps, [])),
    )


@operation("question", "matches", MatchQuestion, derives=True)
def match_ontologies(ontology: OpenOntology, request: MatchQuestion) -> Matches:
    """Matches each concept with the other upload's concept whose medoid is nearest.

    >>> leisure.matches(other=leisure)[0].overlap
    1.0
    """
    other = ontology.other(request.other)
    shared = shared_individuals(ontology.stored, other.stored)
    if not len(shared[0]):
        detail = "The two uploads share no individual's IRI, so their concepts cannot be matched by medoids."
        raise InputError("no_shared_individuals", detail)
    committees = [
        find_committee(each, id or committee_plan(each), request.asked_at)
        for each, id in ((ontology, request.committee), (other, request.other_committee))
    ]
    ours, theirs = map(table_of, (ontology, other), committees)
    table = joined(ours, theirs, shared)
    answer = echo(ontology, committees, request, int(table.gaps.sum()), [])
    answer.warnings.extend(measure_warnings(table, request.as_measure()))
    return Matches.over(
        request,
        match_concepts(table, len(ours.features), request.as_measure()),
        lambda found: Match(
            concept=shown_feature(ontology, ours, found.concept),
            match=shown_feature(other, theirs, found.match),
            distance=found.distance,
            overlap=found.overlap,
        ),
        other=other.ref,
        other_committee=committees[1].id,
        shared_individuals=table.size,
        **vars(answer),
    )


def _quality(columns: Array) -> Quality:
    mean = discernibility(columns).mean()
    return Quality(individuals=columns.shape[1], separation=separation(columns), discernibility=mean)


def _shares(columns: Array) -> Array:
    return np.array([np.bincount(column, minlength=3) for column in columns]) / columns.shape[1]
