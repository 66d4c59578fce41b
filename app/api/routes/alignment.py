"""Distances across two uploads: drift, and the matching of concepts."""

from typing import Any, Self

import numpy as np
from fastapi import Response
from pydantic import BaseModel, Field, model_validator

from ontocarve.api.distances import (
    DEFAULT_WAIT,
    WAITS,
    Answer,
    Paged,
    Question,
    ShownFeature,
    TableWait,
    answered,
    echo,
    examples,
    shown_feature,
)
from ontocarve.api.models import Id, OntologyRef, Page, Window
from ontocarve.api.parameters import TheOntology, TheStore
from ontocarve.api.routing import Router
from ontocarve.distance.matching import joined, match_concepts, shared_individuals
from ontocarve.distance.objectives import discernibility, separation
from ontocarve.distance.table import projections
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.store.committees import KIND, find_columns, find_committee, table_of
from ontocarve.store.ontologies import open_ontology

router = Router("distances")


class DriftQuestion(Paged):
    model_config = examples({"since": "example"})

    since: Id | None = Field(None, description="The older upload. It may be left out beside `committee`.")
    committee: Id | None = Field(None, description="One of the older upload's; by default its default one.")

    @model_validator(mode="after")
    def _has_a_past(self) -> Self:
        if self.since is None and self.committee is None:
            raise ValueError("give `since` or `committee`")
        return self


class Quality(BaseModel):
    individuals: int
    separation: float
    discernibility: float


class Shares(BaseModel):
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
    changed_individuals: int = Field(description="Those of both uploads whose projections differ.")
    degraded: bool = Field(description="Its discernibility or its separation has fallen.")


class MatchQuestion(Question, Paged):
    model_config = examples({"other": "example", "limit": 5})

    other: Id = Field(description="The other upload's id or name.")
    other_committee: Id | None = Field(None, description="The concepts to match with; by default all named.")


class Match(BaseModel):
    concept: ShownFeature
    match: ShownFeature
    distance: float
    overlap: float = Field(description="Jaccard's index of their shared instances.")


class Matches(Answer, Page[Match]):
    other: OntologyRef
    other_committee: str
    shared_individuals: int


@router.question("/v1/ontologies/{o}/drift", response_model=Drift, responses=WAITS)
def measure_drift(
    store: TheStore, ontology: TheOntology, body: DriftQuestion, wait: TableWait = DEFAULT_WAIT
) -> Response:
    """How an older upload's committee fares on this one, with its features by how far they shifted."""
    older = open_ontology(
        store, body.since or store.catalogue.get(KIND, body.committee or "").ontology_id or ""
    )

    def answer() -> Drift:
        committee = find_committee(older, body.committee)
        table = table_of(store, committee)
        cells = np.array(find_columns(ontology, [feature.key for feature in table.features]))
        old, new = projections(table.cells), projections(cells)
        ours, theirs = shared_individuals(ontology.stored, older.stored)
        old_shares, new_shares = _shares(old), _shares(new)
        shifts = abs(old_shares - new_shares).sum(axis=1) / 2

        def shift(place: int) -> dict[str, Any]:
            both = {"before": old_shares[place], "after": new_shares[place]}
            shares = {
                when: Shares(members=row[Cell.IN], non_members=row[Cell.OUT]) for when, row in both.items()
            }
            return shown_feature(older, table, place) | shares | {"shift": shifts[place]}

        before, after = _quality(old), _quality(new)
        fields = {
            "since": OntologyRef.of(older),
            "before": before,
            "after": after,
            "new_individuals": after.individuals - len(ours),
            "changed_individuals": (new[:, ours] != old[:, theirs]).any(axis=0).sum(),
            "degraded": after.discernibility < before.discernibility or after.separation < before.separation,
        }
        page = Window(body.limit, body.offset).page_of(np.argsort(-shifts, kind="stable").tolist(), shift)
        gaps = int(table.gaps.sum() + np.count_nonzero(cells == Cell.UNDETERMINED))
        return Drift.model_validate(echo(ontology, [committee], body, gaps) | page | fields)

    return answered(store, wait, answer)


@router.question("/v1/ontologies/{o}/matches", response_model=Matches, responses=WAITS)
def match_ontologies(
    store: TheStore, ontology: TheOntology, body: MatchQuestion, wait: TableWait = DEFAULT_WAIT
) -> Response:
    """For each concept, the other upload's with the nearest medoid, over the individuals that they share."""
    other = open_ontology(store, body.other)
    shared = shared_individuals(ontology.stored, other.stored)
    if not len(shared[0]):
        detail = "The two uploads share no individual's IRI, so their concepts cannot be matched by medoids."
        raise InputError("no_shared_individuals", detail)

    def answer() -> Matches:
        committees = [find_committee(ontology, body.committee), find_committee(other, body.other_committee)]
        ours, theirs = (table_of(store, committee) for committee in committees)
        table = joined(ours, theirs, shared)
        page = Window(body.limit, body.offset).page_of(
            match_concepts(table, len(ours.features), body.as_measure()),
            lambda found: {
                "concept": shown_feature(ontology, ours, found.concept),
                "match": shown_feature(other, theirs, found.match),
                "distance": found.distance,
                "overlap": found.overlap,
            },
        )
        fields = {"other": OntologyRef.of(other), "other_committee": committees[1].id}
        answer = echo(ontology, committees, body, int(table.gaps.sum())) | {"shared_individuals": table.size}
        return Matches.model_validate(answer | page | fields)

    return answered(store, wait, answer)


def _quality(columns: Array) -> Quality:
    mean = discernibility(columns).mean()
    return Quality(individuals=columns.shape[1], separation=separation(columns), discernibility=mean)


def _shares(columns: Array) -> Array:
    return np.array([np.bincount(column, minlength=3) for column in columns]) / columns.shape[1]
