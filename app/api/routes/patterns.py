"""What distances suggest about individuals: memberships, clusters and novelty."""

from dataclasses import asdict
from typing import Any, Literal, Self

import numpy as np
from fastapi import Response
from pydantic import BaseModel, Field, model_validator

from ontocarve.api.distances import (
    DEFAULT_WAIT,
    MEMBERSHIPS,
    WAITS,
    Answer,
    Concept,
    GroupQuestion,
    Inquiry,
    Paged,
    Question,
    TableWait,
    answered,
    examples,
)
from ontocarve.api.models import Force, Id, Page, Term, TermList, Window
from ontocarve.api.parameters import TheOntology, TheStore
from ontocarve.api.routing import Router
from ontocarve.distance import clustering, voting
from ontocarve.distance.features import concepts_of, key_of, read_concept, shown
from ontocarve.distance.matching import shared_individuals
from ontocarve.distance.space import Space
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import THING, NamedIndividual, ObjectIntersectionOf
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.reasoning.hermit.membership import complement
from ontocarve.store.ontologies import open_ontology

router = Router("distances")

_COUNT = Field(None, ge=1, le=100, description="By default, the number up to 10 with the best silhouette.")


class SuggestionQuestion(Question, Paged):
    model_config = examples({"concept": "VegetarianDish"})

    concept: Concept | None = None
    positive: TermList | None = Field(None, description="Examples of members, in place of `concept`.")
    negative: TermList | None = Field(None, description="Examples of non-members, beside `positive`.")
    force: Force = False
    neighbors: int | None = Field(None, ge=1, le=10**6, description="By default √n.")

    @model_validator(mode="after")
    def _concept_or_examples(self) -> Self:
        if not (self.concept is None) == (self.positive is not None) == (self.negative is not None):
            raise ValueError("give `concept`, or else both `positive` and `negative`")
        return self


class Suggestion(Term):
    suggested: Literal["in", "out"]
    confidence: float = Field(description="Its share of the vote.")


class Rates(BaseModel):
    match: float = Field(description="The same answer.")
    commission: float = Field(description="The opposite answer.")
    omission: float = Field(description="Known, but the vote says unknown.")
    induction: float = Field(description="Unknown, but the vote has an answer.")


class Suggestions(Answer, Page[Suggestion]):
    neighbors: int
    cross_validation: Rates = Field(description="Leave-one-out, against the reasoner or the examples.")
    baseline: Rates = Field(description="Always unknown or, with examples, always the commoner answer.")


class ClusterQuestion(GroupQuestion):
    model_config = examples({"clusters": 4})

    method: clustering.Method = "flat"
    clusters: int | None = _COUNT
    members: int = Field(100, ge=0, description="How many members of each cluster to list.")


class Describing(BaseModel):
    expression: str
    precision: float = Field(description="The share of its instances in the group that are in the cluster.")
    recall: float = Field(description="The share of the cluster that are its instances.")


class Cluster(BaseModel):
    medoid: Term
    size: int
    mean_distance: float
    description: Describing
    members: list[Term] = Field(description="Nearest to the medoid first. Empty if it has `children`.")
    children: list["Cluster"]


class Clusters(Answer):
    clusters: list[Cluster] = Field(description="The largest first. Look-alikes are never split.")
    silhouette: float
    sampled: bool = Field(description="Rare profiles joined the nearest common one, to bound the work.")


class NoveltyQuestion(GroupQuestion, Paged):
    model_config = examples({"limit": 5})

    since: Id | None = Field(
        None, description="An older upload. Its individuals form the clusters, and only new ones are ranked."
    )
    clusters: int | None = _COUNT


class Novel(Term):
    distance: float
    nearest_medoid: Term


class Novelty(Answer, Page[Novel]):
    pass


@router.question("/v1/ontologies/{o}/suggestions", response_model=Suggestions, responses=WAITS)
def suggest_memberships(
    store: TheStore, ontology: TheOntology, body: SuggestionQuestion, wait: TableWait = DEFAULT_WAIT
) -> Response:
    """Memberships that the reasoner cannot prove but the nearest neighbours vote for, surest first."""
    concept = None if body.concept is None else read_concept(ontology.terms, body.concept)

    def answer() -> Suggestions:
        inquiry = Inquiry(ontology, body)
        if concept is None:
            labels, without = _labels(inquiry, body), []
            baseline = max(Cell.IN, Cell.OUT, key=lambda cell: np.count_nonzero(labels == cell))
        else:
            (labels,), baseline = inquiry.columns([concept]), Cell.UNKNOWN
            places = inquiry.table.places
            without = [places[key] for key in map(key_of, (concept, complement(concept))) if key in places]
        vote = voting.vote(Space(inquiry.table, body.as_measure(), without), labels, body.neighbors)
        answers, confidence = vote.answers, vote.shares.max(axis=1).round(9)
        news = np.flatnonzero(np.isin(labels, [Cell.UNKNOWN, voting.ABSTAINS]) & (answers != Cell.UNKNOWN))
        page = Window(body.limit, body.offset).page_of(
            news[np.argsort(-confidence[news], kind="stable")].tolist(),
            lambda i: {**inquiry.term(i), "suggested": MEMBERSHIPS[answers[i]], "confidence": confidence[i]},
        )
        rates = {
            "cross_validation": asdict(vote.cross_validation()),
            "baseline": asdict(vote.baseline(baseline)),
        }
        return Suggestions.model_validate(inquiry.echo() | page | rates | {"neighbors": vote.neighbors})

    return answered(store, wait, answer)


@router.question("/v1/ontologies/{o}/clusters", response_model=Clusters, responses=WAITS)
def find_clusters(
    store: TheStore, ontology: TheOntology, body: ClusterQuestion, wait: TableWait = DEFAULT_WAIT
) -> Response:
    """Clusters of individuals, each with its medoid and a concept that describes it."""

    def answer() -> Clusters:
        inquiry = Inquiry(ontology, body)
        group = np.sort(inquiry.group(body))
        found = clustering.cluster(inquiry.space, group, body.method, body.clusters)
        clusters = [_shown_cluster(inquiry, group, each, body.members) for each in found.clusters]
        fields = {"clusters": clusters, "silhouette": found.silhouette, "sampled": found.sampled}
        return Clusters.model_validate(inquiry.echo(group) | fields)

    return answered(store, wait, answer)


@router.question("/v1/ontologies/{o}/novelty", response_model=Novelty, responses=WAITS)
def find_novelty(
    store: TheStore, ontology: TheOntology, body: NoveltyQuestion, wait: TableWait = DEFAULT_WAIT
) -> Response:
    """Individuals by their distance from the nearest cluster's medoid, farthest first."""
    older = body.since and open_ontology(store, body.since)

    def answer() -> Novelty:
        inquiry = Inquiry(ontology, body)
        known = candidates = group = np.sort(inquiry.group(body))
        if older:
            old = np.isin(group, shared_individuals(ontology.stored, older.stored)[0])
            known, candidates = group[old], group[~old]
        if not len(known):
            detail = (
                "The older upload has none of the group's individuals, so there is nothing to differ from."
            )
            raise InputError("no_shared_individuals", detail)
        distances, medoids = clustering.novelty(inquiry.space, known, candidates, body.clusters)
        page = Window(body.limit, body.offset).page_of(
            np.argsort(-distances, kind="stable").tolist(),
            lambda i: {
                **inquiry.term(candidates[i]),
                "distance": distances[i],
                "nearest_medoid": inquiry.term(medoids[i]),
            },
        )
        return Novelty.model_validate(inquiry.echo(group) | page)

    return answered(store, wait, answer)


def _labels(inquiry: Inquiry, body: SuggestionQuestion) -> Array:
    sides = body.positive or [], body.negative or []
    # One refusal names the faults of both lists.
    inquiry.ontology.terms.resolve(sides[0] + sides[1], [NamedIndividual], force=body.force)
    positive, negative = (inquiry.places(side, body.force) for side in sides)
    if len(both := np.intersect1d(positive, negative)):
        detail = f"{inquiry.term(both[0])['iri']} is both a positive and a negative example."
        raise InputError("contradictory_examples", detail)
    labels = np.full(len(inquiry.everyone), voting.ABSTAINS, np.int8)
    labels[positive], labels[negative] = Cell.IN, Cell.OUT
    return labels


def _shown_cluster(
    inquiry: Inquiry, group: Array, cluster: clustering.Cluster, listed: int
) -> dict[str, Any]:
    description = clustering.describe(inquiry.table, group, cluster.members)
    features = concepts_of(inquiry.table.features[place].key for place, _ in description.conjuncts)
    conjuncts = [
        f if holds else complement(f) for f, (_, holds) in zip(features, description.conjuncts, strict=True)
    ]
    concept = ObjectIntersectionOf(tuple(conjuncts)) if conjuncts[1:] else next(iter(conjuncts), THING)
    distances = inquiry.space.distances(cluster.medoid, cluster.members)
    order = np.lexsort((cluster.members != cluster.medoid, distances))[: 0 if cluster.children else listed]
    return {
        "medoid": inquiry.term(cluster.medoid),
        "size": len(cluster.members),
        "mean_distance": distances.sum() / max(len(distances) - 1, 1),
        "description": asdict(description) | {"expression": shown(inquiry.ontology.terms, concept)},
        "members": [inquiry.term(place) for place in cluster.members[order].tolist()],
        "children": [_shown_cluster(inquiry, group, child, listed) for child in cluster.children],
    }
