"""How alike two individuals or concepts are, which member is typical, and what is near what."""

from collections import Counter
from collections.abc import Callable
from typing import Literal

import numpy as np
from pydantic import Field

from ontocarve.distance.measures import plausibility
from ontocarve.distance.space import Linkage
from ontocarve.distance.table import key_of, members
from ontocarve.formats.concepts import read_concept, read_concepts, read_subjects, shown
from ontocarve.operations.inquiry import (
    MEMBERSHIPS,
    Answer,
    Concept,
    GroupQuestion,
    IndividualOrConcept,
    Inquiry,
    Membership,
    Question,
    ShownFeature,
    shown_feature,
)
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import Paged, examples
from ontocarve.operations.results import Page, Row, Streamed, Term, lazily
from ontocarve.operations.tables import committee_plan, find_committee, table_of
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
    individual: Term = Field(description="Itself, or the instance that the linkage chose.")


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
        description="Those that differ or add to the distance, most first."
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
        default=None, description="An individual's, in the concept asked about."
    )


class Neighbors(Answer, Page[Neighbor]):
    medoid: Term | None = Field(description="The concept's, under the medoid linkage.")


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
    subjects, inquiry = read_subjects(ontology.terms, request.a, request.b), Inquiry(ontology, request)
    first, second = groups = inquiry.extensions(subjects)
    a, b = places = inquiry.space.link(first, second, request.linkage)
    concepts = [
        None if isinstance(each, NamedIndividual) else shown(ontology.terms, each) for each in subjects
    ]
    sides = [
        Side(concept=concept, instances=len(group), individual=inquiry.term(place))
        for concept, group, place in zip(concepts, groups, places, strict=True)
    ]
    medoids = [side.individual if side.concept and request.linkage == "medoid" else None for side in sides]
    return Distance(
        distance=inquiry.space.distance(a, b),
        plausibility=inquiry.space.plausibility(a, b) if request.measure == "evidence" else None,
        a=sides[0],
        b=sides[1],
        medoids=Medoids(a=medoids[0], b=medoids[1]),
        features=_differences(inquiry, a, b),
        **vars(inquiry.echo(first, second)),
    )


@operation("question", "medoid", MedoidQuestion, derives=True)
def find_medoid(ontology: OpenOntology, request: MedoidQuestion) -> Medoid:
    """The most typical member of a concept, of a list, or of all individuals.

    >>> leisure.medoid(concept="Dish").medoid.kind
    'individual'
    """
    inquiry = Inquiry(ontology, request)
    group = inquiry.group(request)
    medoid = inquiry.space.medoid(group)
    mean = inquiry.space.distances(medoid, group).sum() / max(len(group) - 1, 1)
    return Medoid(
        medoid=inquiry.term(medoid), size=len(group), mean_distance=mean, **vars(inquiry.echo(group))
    )


@operation("question", "neighbors", NeighborsQuestion, derives=True)
def find_neighbors(ontology: OpenOntology, request: NeighborsQuestion) -> Neighbors:
    """Individuals or classes by their distance, nearest first, then by IRI. `of` itself is left out.

    >>> first, second = leisure.neighbors("LentilCurry", limit=2)
    >>> first.distance <= second.distance
    True
    """
    (subject,), inquiry = read_subjects(ontology.terms, request.of), Inquiry(ontology, request)
    if isinstance(subject, NamedIndividual):
        column, (group,), own_key = None, inquiry.extensions([subject]), None
    else:
        (column,), own_key = inquiry.columns([subject]), key_of(subject)
        group = inquiry.instances(subject, column)
    medoid = inquiry.term(inquiry.space.medoid(group)) if own_key and request.linkage == "medoid" else None
    if request.among == "classes":
        near = _near_classes(inquiry, group, own_key, request.linkage)
        ties = Counter(distance for distance, _ in near)
        return Neighbors.over(
            request,
            near,
            lambda pair: Neighbor(
                **ontology.terms.describe(Class(pair[1])), distance=pair[0], tied=ties[pair[0]]
            ),
            medoid=medoid,
            **vars(inquiry.echo()),
        )
    others = np.delete(inquiry.everyone, group) if column is None else inquiry.everyone
    distances, _ = inquiry.space.to_group(others, group, request.linkage)
    view = _neighbor(inquiry, others, distances, column)
    return Neighbors.over(
        request, distances.argsort(kind="stable"), view, medoid=medoid, **vars(inquiry.echo())
    )


@operation("question", "matchmaking", MatchmakingQuestion, derives=True)
def match_individuals(ontology: OpenOntology, request: MatchmakingQuestion) -> Neighbors:
    """Who fits a concept: its provable members, then those who may be, each by distance.

    >>> leisure.matchmaking(concept="VegetarianDish")[0].membership
    'in'
    """
    concept, inquiry = read_concept(ontology.terms, request.concept), Inquiry(ontology, request)
    (column,) = inquiry.columns([concept])
    group, possible = inquiry.instances(concept, column), np.flatnonzero(column != Cell.OUT)
    distances, _ = inquiry.space.to_group(possible, group, request.linkage)
    order = np.lexsort((distances, column[possible] != Cell.IN))
    medoid = inquiry.term(inquiry.space.medoid(group)) if request.linkage == "medoid" else None
    view = _neighbor(inquiry, possible, distances, column)
    return Neighbors.over(request, order, view, medoid=medoid, **vars(inquiry.echo()))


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
    inquiry = Inquiry(ontology, request, unresolved=unresolved)
    if concepts:
        groups = inquiry.extensions(concepts)
        places = np.array([inquiry.space.medoid(group) for group in groups])
        names = [c.iri if isinstance(c, Class) else shown(ontology.terms, c) for c in concepts]
    else:
        groups = [places := inquiry.group(request)]
        if len(places) > LARGEST_MATRIX:
            detail = f"The group has {len(places):,} individuals, and a matrix may have {LARGEST_MATRIX:,}."
            raise InputError("matrix_too_large", f"{detail} Narrow it with `concept` or `individuals`.")
        names = [ontology.stored.iris[i] for i in inquiry.entity_ids[places].tolist()]
    rows = lazily(row.tolist() for row in inquiry.space.matrix(places))
    return Matrix(names=names, rows=rows, **vars(inquiry.echo(*groups)))


def _differences(inquiry: Inquiry, a: int, b: int) -> list[FeatureDifference]:
    space, cells = inquiry.space, inquiry.table.cells
    delta = space.by_feature(a, b, space.delta)
    upper = space.by_feature(a, b, plausibility(*space.masses))
    differing = np.flatnonzero((delta > 0) | (cells[:, a] != cells[:, b]))
    return [
        FeatureDifference(
            **vars(shown_feature(inquiry.ontology, inquiry.table, place)),
            a=MEMBERSHIPS[cells[place, a]],
            b=MEMBERSHIPS[cells[place, b]],
            delta=delta[place],
            weight=space.weights[place],
            plausibility=upper[place] if space.measure.name == "evidence" else None,
        )
        for place in differing[np.argsort(-(space.weights * delta)[differing], kind="stable")].tolist()
    ]


def _neighbor(
    inquiry: Inquiry, places: Array, distances: Array, column: Array | None
) -> Callable[[int], Neighbor]:
    _, level_of, sizes = np.unique(distances, return_inverse=True, return_counts=True)
    return lambda i: Neighbor(
        **vars(inquiry.term(places[i])),
        distance=distances[i],
        tied=sizes[level_of[i]],
        membership=None if column is None else MEMBERSHIPS[column[places[i]]],
    )


def _near_classes(
    inquiry: Inquiry, group: Array, own_key: str | None, linkage: Linkage
) -> list[tuple[float, str]]:
    space, table, ontology = inquiry.space, inquiry.table, inquiry.ontology
    if "drawn" in inquiry.committee.parameters:
        # A drawn committee lacks the classes that repeat another feature.
        table = table_of(
            ontology, find_committee(ontology, committee_plan(ontology), inquiry.question.asked_at)
        )
    if linkage == "medoid":
        group = np.array([space.medoid(group)])
    return sorted(
        (space.distance(*space.link(group, members(column), linkage)), feature.iri)
        for feature, column, size in zip(table.features, table.cells, table.counts[:, Cell.IN], strict=True)
        if size and feature.iri and feature.key != own_key
    )
