"""How alike two individuals or concepts are, which member is typical, and what is near what."""

import csv
import io
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from fastapi import Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from ontocarve.api.distances import (
    DEFAULT_WAIT,
    MEMBERSHIPS,
    WAITS,
    Answer,
    Concept,
    GroupQuestion,
    IndividualOrConcept,
    Inquiry,
    Membership,
    Paged,
    Question,
    ShownFeature,
    TableWait,
    answered,
    examples,
    shown_feature,
)
from ontocarve.api.downloads import attachment
from ontocarve.api.models import Page, Term, Window
from ontocarve.api.parameters import TheOntology, TheStore
from ontocarve.api.routing import Router
from ontocarve.distance.features import key_of, read_concept, read_concepts, read_subjects, shown
from ontocarve.distance.measures import plausibility
from ontocarve.distance.space import Linkage, Space
from ontocarve.distance.table import members
from ontocarve.formats.term_file import spreadsheet_cell
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Class, NamedIndividual
from ontocarve.reasoning.hermit.cells import Cell

router = Router("distances")

LARGEST_MATRIX = 10_000
_LINKAGE = "How a concept is measured: by its medoid, or by its nearest or farthest instance."


class DistanceQuestion(Question):
    model_config = examples({"a": "LentilCurry", "b": "ChickenCurry"})

    a: IndividualOrConcept
    b: IndividualOrConcept
    linkage: Linkage = Field("medoid", description=_LINKAGE)


class Side(BaseModel):
    concept: str | None = Field(description="Null for an individual.")
    instances: int
    individual: Term = Field(description="Itself, or the instance that the linkage chose.")


class Medoids(BaseModel):
    a: Term | None
    b: Term | None


class Difference(ShownFeature):
    a: Membership
    b: Membership
    delta: float
    plausibility: float | None = Field(description="For `evidence`.")
    weight: float


class Distance(Answer):
    distance: float
    plausibility: float | None = Field(description="For `evidence`: the upper end of the interval.")
    a: Side
    b: Side
    medoids: Medoids = Field(description="Null for an individual, and under another linkage.")
    features: list[Difference] = Field(description="Those that differ or add to the distance, most first.")


class MedoidQuestion(GroupQuestion):
    model_config = examples({"concept": "Dish"})


class Medoid(Answer):
    medoid: Term
    size: int
    mean_distance: float = Field(description="From the medoid to the others.")


class NeighborsQuestion(Question, Paged):
    model_config = examples({"of": "LentilCurry", "limit": 5})

    of: IndividualOrConcept
    among: Literal["individuals", "classes"] = Field(
        "individuals", description="`classes` are the committee's named classes that have an instance."
    )
    linkage: Linkage = Field("medoid", description=_LINKAGE)


class MatchmakingQuestion(Question, Paged):
    model_config = examples({"concept": "VegetarianDish", "limit": 5})

    concept: Concept
    linkage: Linkage = Field("medoid", description=_LINKAGE)


class Neighbor(Term):
    distance: float
    membership: Membership | None = Field(None, description="An individual's, in the concept asked about.")


class Neighbors(Answer, Page[Neighbor]):
    medoid: Term | None = Field(description="The concept's, under the medoid linkage.")


class MatrixQuestion(GroupQuestion):
    model_config = examples({"concept": "Dish"})

    concepts: list[Concept] | None = Field(
        None,
        min_length=1,
        max_length=1000,
        description="Compare these by their medoids, in place of a group.",
    )


@router.question("/v1/ontologies/{o}/distance", response_model=Distance, responses=WAITS)
def measure_distance(
    store: TheStore, ontology: TheOntology, body: DistanceQuestion, wait: TableWait = DEFAULT_WAIT
) -> Response:
    """The distance between two individuals or concepts, with the features that make it."""
    subjects = dict(zip("ab", read_subjects(ontology.terms, body.a, body.b), strict=True))

    def answer() -> Distance:
        inquiry = Inquiry(ontology, body)
        first, second = inquiry.extensions(list(subjects.values()))
        a, b = inquiry.space.link(first, second, body.linkage)
        sides, medoids = {}, {}
        for (name, subject), group, place in zip(subjects.items(), (first, second), (a, b), strict=True):
            concept = None if isinstance(subject, NamedIndividual) else shown(ontology.terms, subject)
            sides[name] = {"concept": concept, "instances": len(group), "individual": inquiry.term(place)}
            medoids[name] = inquiry.term(place) if concept and body.linkage == "medoid" else None
        fields = {
            "distance": inquiry.space.distance(a, b),
            "plausibility": inquiry.space.plausibility(a, b) if body.measure == "evidence" else None,
            "medoids": medoids,
            "features": _differences(inquiry, a, b),
        }
        return Distance.model_validate(inquiry.echo(first, second) | sides | fields)

    return answered(store, wait, answer)


@router.question("/v1/ontologies/{o}/medoid", response_model=Medoid, responses=WAITS)
def find_medoid(
    store: TheStore, ontology: TheOntology, body: MedoidQuestion, wait: TableWait = DEFAULT_WAIT
) -> Response:
    """The most typical member of a concept, of a list, or of all individuals."""

    def answer() -> Medoid:
        inquiry = Inquiry(ontology, body)
        group = inquiry.group(body)
        medoid = inquiry.space.medoid(group)
        mean = inquiry.space.distances(medoid, group).sum() / max(len(group) - 1, 1)
        fields = {"medoid": inquiry.term(medoid), "size": len(group), "mean_distance": mean}
        return Medoid.model_validate(inquiry.echo(group) | fields)

    return answered(store, wait, answer)


@router.question("/v1/ontologies/{o}/neighbors", response_model=Neighbors, responses=WAITS)
def find_neighbors(
    store: TheStore, ontology: TheOntology, body: NeighborsQuestion, wait: TableWait = DEFAULT_WAIT
) -> Response:
    """Individuals or classes by their distance, nearest first, then by IRI. `of` itself is left out."""
    (subject,) = read_subjects(ontology.terms, body.of)
    window = Window(body.limit, body.offset)

    def answer() -> Neighbors:
        inquiry = Inquiry(ontology, body)
        if isinstance(subject, NamedIndividual):
            column, (group,), own_key = None, inquiry.extensions([subject]), None
        else:
            (column,), own_key = inquiry.columns([subject]), key_of(subject)
            group = inquiry.instances(subject, column)
        if body.among == "classes":
            page = _near_classes(inquiry, group, own_key, body.linkage, window)
        else:
            others = np.delete(inquiry.everyone, group) if column is None else inquiry.everyone
            distances, _ = inquiry.space.to_group(others, group, body.linkage)
            page = _ranked(inquiry, others, distances, distances.argsort(kind="stable"), column, window)
        return _neighbors(inquiry, page, group if column is not None and body.linkage == "medoid" else None)

    return answered(store, wait, answer)


@router.question("/v1/ontologies/{o}/matchmaking", response_model=Neighbors, responses=WAITS)
def match_individuals(
    store: TheStore, ontology: TheOntology, body: MatchmakingQuestion, wait: TableWait = DEFAULT_WAIT
) -> Response:
    """Who fits a concept: its provable members, then those who may be, each by distance."""
    concept = read_concept(ontology.terms, body.concept)

    def answer() -> Neighbors:
        inquiry = Inquiry(ontology, body)
        (column,) = inquiry.columns([concept])
        group, possible = inquiry.instances(concept, column), np.flatnonzero(column != Cell.OUT)
        distances, _ = inquiry.space.to_group(possible, group, body.linkage)
        order = np.lexsort((distances, column[possible] != Cell.IN))
        page = _ranked(inquiry, possible, distances, order, column, Window(body.limit, body.offset))
        return _neighbors(inquiry, page, group if body.linkage == "medoid" else None)

    return answered(store, wait, answer)


@router.question(
    "/v1/ontologies/{o}/distance-matrix",
    response_class=Response,
    responses={200: {"description": "A square table headed by IRIs.", "content": {"text/csv": {}}}} | WAITS,
)
def distance_matrix(
    store: TheStore, ontology: TheOntology, body: MatrixQuestion, wait: TableWait = DEFAULT_WAIT
) -> Response:
    """All distances in a group, as CSV. `X-Undetermined-Cells` and `X-Unresolved-Terms` give those counts."""
    if body.concepts and (body.concept is not None or body.individuals is not None):
        raise InputError("invalid_request", "Give one of `concept`, `individuals` and `concepts`.")
    concepts, unresolved = read_concepts(ontology.terms, body.concepts or (), body.force)
    if body.concepts and not concepts:
        raise InputError("no_terms", "The list names no concept.")

    def answer() -> Response:
        inquiry = Inquiry(ontology, body)
        if concepts:
            groups = inquiry.extensions(concepts)
            places = np.array([inquiry.space.medoid(group) for group in groups])
            names = [c.iri if isinstance(c, Class) else shown(ontology.terms, c) for c in concepts]
        else:
            groups = [places := inquiry.group(body)]
            if len(places) > LARGEST_MATRIX:
                detail = (
                    f"The group has {len(places):,} individuals, and a matrix may have {LARGEST_MATRIX:,}."
                )
                raise InputError("matrix_too_large", f"{detail} Narrow it with `concept` or `individuals`.")
            names = [ontology.stored.iris[i] for i in inquiry.entity_ids[places].tolist()]
        echo = inquiry.echo(*groups)
        headers = {"X-Committee": echo["committee"], "X-Undetermined-Cells": str(echo["undetermined"])}
        headers["X-Unresolved-Terms"] = str(len(unresolved + inquiry.unresolved))
        lines = _csv_lines(inquiry.space, places, names)
        return StreamingResponse(lines, headers=headers | attachment("distances.csv"), media_type="text/csv")

    return answered(store, wait, answer)


def _differences(inquiry: Inquiry, a: int, b: int) -> list[dict[str, Any]]:
    space, cells = inquiry.space, inquiry.table.cells
    delta = space.by_feature(a, b, space.delta)
    upper = space.by_feature(a, b, plausibility(*space.masses))
    differing = np.flatnonzero((delta > 0) | (cells[:, a] != cells[:, b]))
    return [
        shown_feature(inquiry.ontology, inquiry.table, place)
        | {"a": MEMBERSHIPS[cells[place, a]], "b": MEMBERSHIPS[cells[place, b]]}
        | {"delta": delta[place], "weight": space.weights[place]}
        | {"plausibility": upper[place] if space.measure.name == "evidence" else None}
        for place in differing[np.argsort(-(space.weights * delta)[differing], kind="stable")].tolist()
    ]


def _ranked(
    inquiry: Inquiry, places: Array, distances: Array, order: Array, column: Array | None, window: Window
) -> dict[str, Any]:
    def neighbor(rank: int) -> dict[str, Any]:
        membership = None if column is None else MEMBERSHIPS[column[places[rank]]]
        return {**inquiry.term(places[rank]), "distance": distances[rank], "membership": membership}

    return window.page([neighbor(rank) for rank in window.of(order).tolist()], len(order))


def _near_classes(
    inquiry: Inquiry, group: Array, own_key: str | None, linkage: Linkage, window: Window
) -> dict[str, Any]:
    space, table = inquiry.space, inquiry.table
    if linkage == "medoid":
        group = np.array([space.medoid(group)])
    found = sorted(
        (space.distance(*space.link(group, members(column), linkage)), feature.iri)
        for feature, column, size in zip(table.features, table.cells, table.counts[:, Cell.IN], strict=True)
        if size and feature.iri and feature.key != own_key
    )
    describe = inquiry.ontology.terms.describe
    return window.page_of(found, lambda pair: {**describe(Class(pair[1])), "distance": pair[0]})


def _neighbors(inquiry: Inquiry, page: dict[str, Any], by_medoid_of: Array | None) -> Neighbors:
    medoid = None if by_medoid_of is None else inquiry.term(inquiry.space.medoid(by_medoid_of))
    return Neighbors.model_validate(inquiry.echo() | page | {"medoid": medoid})


def _csv_lines(space: Space, places: Array, names: list[str]) -> Iterator[str]:
    def cell(name: str) -> str:
        text = io.StringIO()
        csv.writer(text).writerow([spreadsheet_cell(name)])
        return text.getvalue().removesuffix("\r\n")

    cells = [cell(name) for name in names]
    yield ",".join(["term", *cells]) + "\r\n"
    for name, row in zip(cells, space.matrix(places), strict=True):
        values, where = np.unique(row, return_inverse=True)
        texts = np.array([f"{value:.12g}" for value in values.tolist()], object)
        yield ",".join([name, *texts[where].tolist()]) + "\r\n"
