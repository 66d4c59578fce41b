"""Distances between individuals or concepts, medoids, neighbours and distance matrices."""

from collections import Counter
from collections.abc import Callable
from typing import Literal

import numpy as np
from pydantic import Field

from ontocarve.distance.measures import plausibility
from ontocarve.distance.space import Linkage
from ontocarve.distance.table import key_of, members
from ontocarve.formats.concepts import read_concept, read_concepts, read_subjects, shown
from ontocarve.operations.committee_tables import committee_plan, find_committee, table_of
from ontocarve.operations.distance_requests import (
    MEMBERSHIPS,
    Answer,
    Concept,
    DistanceQuery,
    GroupQuestion,
    IndividualOrConcept,
    Membership,
    Question,
    ShownFeature,
    shown_feature,
)
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import Paged, examples
from ontocarve.operations.results import Page, Row, Streamed, Term, lazily
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Class, NamedIndividual
from ontocarve.reasoning.hermit.cells import Cell

LARGEST_MATRIX = 10_000
_LINKAGE = "How a concept is measured: by its medoid, or by its nearest or farthest instance."


class DistanceQuestion(Question):
    model_config = examples({"a": "LentilCurry", "b": "ChickenCurry"})

    a: IndividualOrConcept = Field(kw_only=False)
    b: IndividualOrConcept = Field(kw_only=False)
    linkage: Linkage = Field(default="medoid", description=_LINKAGE)


class Side(Row):
    concept: str | None = Field(description="Null for an individual.")
    instances: int
    individual: Term = Field(description="The individual itself, or the instance that the linkage chose.")


class Medoids(Row):
    a: Term | None
    b: Term | None


class FeatureDifference(ShownFeature):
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
    features: list[FeatureDifference] = Field(
        description="The features that differ or add to the distance, largest first."
    )


class MedoidQuestion(GroupQuestion):
    model_config = examples({"concept": "Dish"})


class Medoid(Answer):
    medoid: Term
    size: int
    mean_distance: float = Field(description="From the medoid to the others.")


class NeighborsQuestion(Question, Paged):
    model_config = examples({"of": "LentilCurry", "limit": 5})

    of: IndividualOrConcept = Field(kw_only=False)
    among: Literal["individuals", "classes"] = Field(
        default="individuals",
        description="`classes` are the named classes with an instance, or those of `committee`.",
    )
    linkage: Linkage = Field(default="medoid", description=_LINKAGE)


class MatchmakingQuestion(Question, Paged):
    model_config = examples({"concept": "VegetarianDish", "limit": 5})

    concept: Concept
    linkage: Linkage = Field(default="medoid", description=_LINKAGE)


class Neighbor(Term):
    distance: float
    tied: int = Field(description="How many in the whole list are at this distance, itself included.")
    membership: Membership | None = Field(
        default=None, description="Whether the individual is in the concept that was asked about."
    )


class Neighbors(Answer, Page[Neighbor]):
    medoid: Term | None = Field(description="The concept's medoid, if `linkage` is `medoid`.")


class MatrixQuestion(GroupQuestion):
    model_config = examples({"concept": "Dish"})

    concepts: list[Concept] | None = Field(
        default=None,
        min_length=1,
        max_length=1000,
        description="Compare these by their medoids, in place of a group.",
    )


class Matrix(Answer):
    names: list[str] = Field(description="IRIs or expressions, for the rows and the columns alike.")
    rows: Streamed[list[float]]


@operation("question", "distance", DistanceQuestion, derives=True)
def measure_distance(ontology: OpenOntology, request: DistanceQuestion) -> Distance:
    """The distance between two individuals or concepts, with the features that make it.

    >>> curries = leisure.distance("LentilCurry", "ChickenCurry")
    >>> "'vegetarian dish'" in [feature.expression for feature in curries.features]
    True
    """
    subjects, query = read_subjects(ontology.terms, request.a, request.b), DistanceQuery(ontology, request)
    first, second = groups = query.extensions(subjects)
    a, b = places = query.space.link(first, second, request.linkage)
    concepts = [
        None if isinstance(each, NamedIndividual) else shown(ontology.terms, each) for each in subjects
    ]
    sides = [
        Side(concept=concept, instances=len(group), individual=query.term(place))
        for concept, group, place in zip(concepts, groups, places, strict=True)
    ]
    medoids = [side.individual if side.concept and request.linkage == "medoid" else None for side in sides]
    return Distance(
        distance=query.space.distance(a, b),
        plausibility=query.space.plausibility(a, b) if request.measure == "evidence" else None,
        a=sides[0],
        b=sides[1],
        medoids=Medoids(a=medoids[0], b=medoids[1]),
        features=_differences(query, a, b),
        **vars(query.echo(first, second)),
    )


@operation("question", "medoid", MedoidQuestion, derives=True)
def find_medoid(ontology: OpenOntology, request: MedoidQuestion) -> Medoid:
    """The most typical member of a concept, of a list, or of all individuals.

    >>> leisure.medoid(concept="Dish").medoid.kind
    'individual'
    """
    query = DistanceQuery(ontology, request)
    group = query.group(request)
    medoid = query.space.medoid(group)
    mean = query.space.distances(medoid, group).sum() / max(len(group) - 1, 1)
    return Medoid(medoid=query.term(medoid), size=len(group), mean_distance=mean, **vars(query.echo(group)))


@operation("question", "neighbors", NeighborsQuestion, derives=True)
def find_neighbors(ontology: OpenOntology, request: NeighborsQuestion) -> Neighbors:
    """Individuals or classes by their distance, nearest first, then by IRI. `of` itself is left out.

    >>> first, second = leisure.neighbors("LentilCurry", limit=2)
    >>> first.distance <= second.distance
    True
    """
    (subject,), query = read_subjects(ontology.terms, request.of), DistanceQuery(ontology, request)
    if isinstance(subject, NamedIndividual):
        column, (group,), own_key = None, query.extensions([subject]), None
    else:
        (column,), own_key = query.columns([subject]), key_of(subject)
        group = query.instances(subject, column)
    medoid = query.term(query.space.medoid(group)) if own_key and request.linkage == "medoid" else None
    if request.among == "classes":
        near = _near_classes(query, group, own_key, request.linkage)
        ties = Counter(distance for distance, _ in near)
        return Neighbors.over(
            request,
            near,
            lambda pair: Neighbor(
                **ontology.terms.describe(Class(pair[1])), distance=pair[0], tied=ties[pair[0]]
            ),
            medoid=medoid,
            **vars(query.echo()),
        )
    others = np.delete(query.everyone, group) if column is None else query.everyone
    distances, _ = query.space.to_group(others, group, request.linkage)
    view = _neighbor(query, others, distances, column)
    return Neighbors.over(
        request, distances.argsort(kind="stable"), view, medoid=medoid, **vars(query.echo())
    )


@operation("question", "matchmaking", MatchmakingQuestion, derives=True)
def match_individuals(ontology: OpenOntology, request: MatchmakingQuestion) -> Neighbors:
    """Individuals that fit a concept: its provable members, then possible ones, each by distance.

    >>> leisure.matchmaking(concept="VegetarianDish")[0].membership
    'in'
    """
    concept, query = read_concept(ontology.terms, request.concept), DistanceQuery(ontology, request)
    (column,) = query.columns([concept])
    group, possible = query.instances(concept, column), np.flatnonzero(column != Cell.OUT)
    distances, _ = query.space.to_group(possible, group, request.linkage)
    order = np.lexsort((distances, column[possible] != Cell.IN))
    medoid = query.term(query.space.medoid(group)) if request.linkage == "medoid" else None
    view = _neighbor(query, possible, distances, column)
    return Neighbors.over(request, order, view, medoid=medoid, **vars(query.echo()))


@operation("question", "distance-matrix", MatrixQuestion, derives=True)
def distance_matrix(ontology: OpenOntology, request: MatrixQuestion) -> Matrix:
    """All distances in a group.

    >>> leisure.distance_matrix(individuals=["LentilCurry"]).rows
    [[0.0]]
    """
    if request.concepts and (request.concept is not None or request.individuals is not None):
        raise InputError("invalid_request", "Give one of `concept`, `individuals` and `concepts`.")
    concepts, unresolved = read_concepts(ontology.terms, request.concepts or (), request.force)
    if request.concepts and not concepts:
        raise InputError("no_terms", "The list names no concept.")
    query = DistanceQuery(ontology, request, unresolved=unresolved)
    if concepts:
        groups = query.extensions(concepts)
        places = np.array([query.space.medoid(group) for group in groups])
        names = [c.iri if isinstance(c, Class) else shown(ontology.terms, c) for c in concepts]
    else:
        groups = [places := query.group(request)]
        if len(places) > LARGEST_MATRIX:
            detail = f"The group has {len(places):,} individuals, and a matrix may have {LARGEST_MATRIX:,}."
            raise InputError("matrix_too_large", f"{detail} Narrow it with `concept` or `individuals`.")
        names = [ontology.stored.iris[i] for i in query.entity_ids[places].tolist()]
    rows = lazily(row.tolist() for row in query.space.matrix(places))
    return Matrix(names=names, rows=rows, **vars(query.echo(*groups)))


def _differences(query: DistanceQuery, a: int, b: int) -> list[FeatureDifference]:
    space, cells = query.space, query.table.cells
    delta = space.by_feature(a, b, space.delta)
    upper = space.by_feature(a, b, plausibility(*space.masses))
    differing = np.flatnonzero((delta > 0) | (cells[:, a] != cells[:, b]))
    return [
        FeatureDifference(
            **vars(shown_feature(query.ontology, query.table, place)),
            a=MEMBERSHIPS[cells[place, a]],
            b=MEMBERSHIPS[cells[place, b]],
            delta=delta[place],
            weight=space.weights[place],
            plausibility=upper[place] if space.measure.name == "evidence" else None,
        )
        for place in differing[np.argsort(-(space.weights * delta)[differing], kind="stable")].tolist()
    ]


def _neighbor(
    query: DistanceQuery, places: Array, distances: Array, column: Array | None
) -> Callable[[int], Neighbor]:
    _, level_of, sizes = np.unique(distances, return_inverse=True, return_counts=True)
    return lambda i: Neighbor(
        **vars(query.term(places[i])),
        distance=distances[i],
        tied=sizes[level_of[i]],
        membership=None if column is None else MEMBERSHIPS[column[places[i]]],
    )


def _near_classes(
    query: DistanceQuery, group: Array, own_key: str | None, linkage: Linkage
) -> list[tuple[float, str]]:
    space, table, ontology = query.space, query.table, query.ontology
    if "drawn" in query.committee.parameters:
        # The default committee leaves out classes that repeat another feature.
        table = table_of(
            ontology, find_committee(ontology, committee_plan(ontology), query.question.asked_at)
        )
    if linkage == "medoid":
        group = np.array([space.medoid(group)])
    return sorted(
        (space.distance(*space.link(group, members(column), linkage)), feature.iri)
        for feature, column, size in zip(table.features, table.cells, table.counts[:, Cell.IN], strict=True)
        if size and feature.iri and feature.key != own_key
    )
