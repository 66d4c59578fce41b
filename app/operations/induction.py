"""Inductive uses of distances: suggested memberships, clusters and novelty."""

from dataclasses import asdict
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from ontocarve.distance import clustering, voting
from ontocarve.distance.matching import shared_individuals
from ontocarve.distance.simplification import Simplifier
from ontocarve.distance.space import Space
from ontocarve.distance.table import concepts_of, key_of
from ontocarve.formats.concepts import read_concept, shown
from ontocarve.operations.distance_requests import Answer, Concept, DistanceQuery, GroupQuestion, Question
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import Force, Id, Paged, TermList, examples
from ontocarve.operations.results import Page, Result, Row, Term
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import THING, NamedIndividual, ObjectIntersectionOf
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.reasoning.hermit.membership import complement

ClusterCount = Annotated[
    int | None, Field(ge=1, le=100, description="By default, the number up to 10 with the best silhouette.")
]


class SuggestionQuestion(Question, Paged):
    model_config = examples({"concept": "VegetarianDish"})

    concept: Concept | None = None
    positive: TermList | None = Field(default=None, description="Examples of members, in place of `concept`.")
    negative: TermList | None = Field(default=None, description="Examples of non-members, beside `positive`.")
    force: Force = False
    neighbors: int | None = Field(default=None, ge=1, le=10**6, description="By default √n.")

    @model_validator(mode="after")
    def _concept_or_examples(self) -> Self:
        if not (self.concept is None) == (self.positive is not None) == (self.negative is not None):
            raise ValueError("give `concept`, or else both `positive` and `negative`")
        return self


class Suggestion(Term):
    suggested: Literal["in", "out"]
    confidence: float = Field(description="The share of the neighbours' vote that it got.")


class Rates(Row):
    match: float = Field(description="The same answer.")
    commission: float = Field(description="The opposite answer.")
    omission: float = Field(description="Known, but the vote says unknown.")
    induction: float = Field(description="Unknown, but the vote has an answer.")


class Suggestions(Answer, Page[Suggestion]):
    neighbors: int
    sampled: bool = Field(description="Only a sample voted, to bound the work.")
    cross_validation: Rates = Field(description="Leave-one-out, against the reasoner or the examples.")
    baseline: Rates = Field(description="Always unknown or, with examples, always the commoner answer.")


class ClusterQuestion(GroupQuestion):
    model_config = examples({"clusters": 4})

    method: clustering.Method = "flat"
    clusters: ClusterCount = None
    members: int = Field(default=100, ge=0, description="How many members of each cluster to list.")


class Describing(Row):
    expression: str
    precision: float = Field(description="The share of its instances in the group that are in the cluster.")
    recall: float = Field(description="The share of the cluster that are its instances.")


class Cluster(Result):
    medoid: Term
    size: int
    mean_distance: float
    description: Describing
    members: list[Term] = Field(description="Nearest to the medoid first. Empty if it has `children`.")
    children: list["Cluster"]


class Clusters(Answer):
    clusters: list[Cluster] = Field(
        description="Largest first. Individuals with equal memberships are never split."
    )
    silhouette: float
    sampled: bool = Field(
        description="To bound the work, rare membership profiles joined the nearest common one."
    )


class NoveltyQuestion(GroupQuestion, Paged):
    model_config = examples({"limit": 5})

    since: Id | None = Field(
        default=None,
        description="An older upload. Its individuals form the clusters, and only new ones are ranked.",
    )
    clusters: ClusterCount = None


class Novel(Term):
    distance: float
    nearest_medoid: Term


class Novelty(Answer, Page[Novel]):
    pass


@operation("question", "suggestions", SuggestionQuestion, derives=True)
def suggest_memberships(ontology: OpenOntology, request: SuggestionQuestion) -> Suggestions:
    """Memberships that the reasoner cannot prove but that near neighbours suggest, surest first.

    >>> leisure.suggestions(concept="VegetarianDish").cross_validation.match > 0.5
    True
    """
    query = DistanceQuery(ontology, request)
    if request.concept is None:
        labels, without = _labels(query, request), []
        baseline = max(Cell.IN, Cell.OUT, key=lambda cell: np.count_nonzero(labels == cell))
    else:
        concept = read_concept(ontology.terms, request.concept)
        (labels,), baseline = query.columns([concept]), Cell.UNKNOWN
        places = query.table.places
        without = [places[key] for key in map(key_of, (concept, complement(concept))) if key in places]
    vote = voting.vote(Space(query.table, request.as_measure(), without), labels, request.neighbors)
    answers, confidence = vote.answers, vote.shares.max(axis=1).round(9)
    news = np.flatnonzero(np.isin(labels, [Cell.UNKNOWN, voting.ABSTAINS]) & (answers != Cell.UNKNOWN))
    return Suggestions.over(
        request,
        news[np.argsort(-confidence[news], kind="stable")],
        lambda i: Suggestion(
            **vars(query.term(i)),
            suggested="in" if answers[i] == Cell.IN else "out",
            confidence=confidence[i],
        ),
        neighbors=vote.neighbors,
        sampled=vote.sampled,
        cross_validation=Rates(**asdict(vote.cross_validation())),
        baseline=Rates(**asdict(vote.baseline(baseline))),
        **vars(query.echo()),
    )


@operation("question", "clusters", ClusterQuestion, derives=True)
def find_clusters(ontology: OpenOntology, request: ClusterQuestion) -> Clusters:
    """Clusters of individuals, each with its medoid and a concept that describes it.

    >>> len(leisure.clusters(clusters=3).clusters)
    3
    """
    query = DistanceQuery(ontology, request)
    group = np.sort(query.group(request))
    found = clustering.cluster(query.space, group, request.method, request.clusters)
    clusters = [_shown_cluster(query, group, each, request.members) for each in found.clusters]
    return Clusters(
        clusters=clusters, silhouette=found.silhouette, sampled=found.sampled, **vars(query.echo(group))
    )


@operation("question", "novelty", NoveltyQuestion, derives=True)
def find_novelty(ontology: OpenOntology, request: NoveltyQuestion) -> Novelty:
    """Individuals by their distance from the nearest cluster's medoid, farthest first.

    >>> first, second = leisure.novelty(limit=2)
    >>> first.distance >= second.distance
    True
    """
    older, query = request.since and ontology.other(request.since), DistanceQuery(ontology, request)
    known = candidates = group = np.sort(query.group(request))
    if older:
        old = np.isin(group, shared_individuals(ontology.stored, older.stored)[0])
        known, candidates = group[old], group[~old]
    if not len(known):
        detail = "The older upload has none of the group's individuals, so there is nothing to differ from."
        raise InputError("no_shared_individuals", detail)
    distances, medoids = clustering.novelty(query.space, known, candidates, request.clusters)
    return Novelty.over(
        request,
        np.argsort(-distances, kind="stable"),
        lambda i: Novel(
            **vars(query.term(candidates[i])),
            distance=distances[i],
            nearest_medoid=query.term(medoids[i]),
        ),
        **vars(query.echo(group)),
    )


def _labels(query: DistanceQuery, request: SuggestionQuestion) -> Array:
    sides = request.positive or [], request.negative or []
    # Resolved together, so that one error names the unknown terms of both lists.
    query.ontology.terms.resolve(sides[0] + sides[1], [NamedIndividual], force=request.force)
    positive, negative = (query.places(side, request.force) for side in sides)
    if len(both := np.intersect1d(positive, negative)):
        detail = f"{query.term(both[0]).iri} is both a positive and a negative example."
        raise InputError("contradictory_examples", detail)
    labels = np.full(len(query.everyone), voting.ABSTAINS, np.int8)
    labels[positive], labels[negative] = Cell.IN, Cell.OUT
    return labels


def _shown_cluster(query: DistanceQuery, group: Array, cluster: clustering.Cluster, listed: int) -> Cluster:
    description = clustering.describe(query.table, group, cluster)
    features = concepts_of(query.table.features[place].key for place, _ in description.conjuncts)
    conjuncts = [
        f if holds else complement(f) for f, (_, holds) in zip(features, description.conjuncts, strict=True)
    ]
    concept = Simplifier(query.ontology.stored)(ObjectIntersectionOf((THING, THING, *conjuncts)))
    distances = query.space.distances(cluster.medoid, cluster.members)
    order = np.lexsort((cluster.members != cluster.medoid, distances))[: 0 if cluster.children else listed]
    expression = shown(query.ontology.terms, concept)
    return Cluster(
        medoid=query.term(cluster.medoid),
        size=len(cluster.members),
        mean_distance=distances.sum() / max(len(distances) - 1, 1),
        description=Describing(**vars(description), expression=expression),
        members=[query.term(place) for place in cluster.members[order].tolist()],
        children=[_shown_cluster(query, group, child, listed) for child in cluster.children],
    )
