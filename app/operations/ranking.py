"""From seeds to a ranking, a signature, further seeds and a map."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from pydantic import Field

from ontocarve.formats import manchester
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import Force, Paged, examples
from ontocarve.operations.results import Page, Row, Streamed, Term, in_batches, lazily
from ontocarve.operations.seeds import RankingFields, SignatureFields
from ontocarve.operations.selection import Selected, Selection, select_signature
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.expressions import Entity
from ontocarve.owl.names import local_name
from ontocarve.owl.terms import Terms
from ontocarve.selection.next_seeds import next_seeds
from ontocarve.selection.nn_rank import nearest_seeds
from ontocarve.selection.reasons import reasons
from ontocarve.selection.tsne import coordinates, landmarks, shown_terms

_EXPLAINED_BY_DEFAULT = 100
_COVERED_SHOWN = 5
Group = Literal["seed", "top", "background"]
_GROUPS: tuple[Group, ...] = ("seed", "top", "background")


class RankRequest(RankingFields, Paged):
    model_config = examples({"seeds": ["Football"], "limit": 10})

    force: Force = False
    explain: bool | None = Field(
        default=None,
        description=f"Definitions and reasons. By default, for a `limit` up to {_EXPLAINED_BY_DEFAULT}.",
    )


class SignatureRequest(SignatureFields):
    model_config = examples({"seeds": ["Football"], "size": 20})

    force: Force = False


class NextSeedsRequest(RankingFields):
    model_config = examples({"seeds": ["Football"], "limit": 3})

    force: Force = False
    limit: int = Field(default=3, ge=1, le=50)


class MapRequest(RankingFields):
    model_config = examples({"seeds": ["Football"], "top": 30, "background": 60})

    force: Force = False
    top: int = Field(default=100, ge=0, le=1000, description="How many of the best terms after the seeds.")
    background: int = Field(default=300, ge=0, le=2000, description="How many to sample from the rest.")


class Reason(Row):
    """How a term relates to the seeds, and what it shares with the nearest one."""

    summary: str = Field(description='In plain words, such as "part of kidney".')
    words: list[str] = Field(
        description="Words that their labels, synonyms or definitions share, rarest first."
    )
    axioms: list[str] = Field(description="Axioms that mention both, in Manchester syntax.")
    links: list[Term] = Field(description="What both have as a parent, a type or a filler.")
    term_sets: list[str] = Field(description="The names of term sets that hold both.")


class RankedTerm(Term):
    relevance: float = Field(description="1 − (place − 1)/total. For a logical method, 1 or 0.")
    distance: float | None = Field(description="To the nearest seed. Null without an embedding.")
    nearest_seed: Term | None
    definition: str | None = None
    reason: Reason | None = Field(default=None, description="Null for a seed.")


class RankedTerms(Page[RankedTerm], Selected):
    unfound: int | None = Field(
        description="About how many terms of the topic are neither seeds nor accepted. Only `blend` gives it."
    )


class ExtendedSignature(Selected):
    terms: Streamed[Term] = Field(description="In the order of the ranking.")
    size: int
    threshold: float = Field(description="The relevance of the last term that the cut took.")
    total: int = Field(description="The number of terms ranked.")
    branch: list[Term] = Field(description="If the cut took whole branches, their heads.")


class NextSeed(Term):
    definition: str | None
    coverage: int = Field(description="How many high-ranking terms are nearer to it than to any seed.")
    covers: list[Term] = Field(description="The nearest of the terms that it covers.")


class NextSeeds(Selected):
    suggestions: list[NextSeed]


class Point(Term):
    x: float
    y: float
    group: Group
    relevance: float


class TermMap(Selected):
    points: list[Point]


@operation("question", "rank", RankRequest)
def rank_terms(ontology: OpenOntology, request: RankRequest) -> RankedTerms:
    """The ontology's terms by their relevance to the seeds, seeds first.

    >>> ranked = leisure.rank(seeds=["football"], limit=5)
    >>> len(ranked), ranked[0].label, ranked[1].nearest_seed.label
    (5, 'football', 'football')
    """
    explain = request.limit <= _EXPLAINED_BY_DEFAULT if request.explain is None else request.explain
    selection = Selection(ontology, request, request.force, with_sets=explain)
    terms = selection.ranking.top(request.offset + request.limit)
    items = in_batches(
        request.part_of(np.arange(len(terms))),
        lambda places: ranked_terms(selection, terms[places], places, explain),
    )
    unfound = selection.topic and selection.topic.unfound
    return RankedTerms.of(request, items, len(selection.ranking), unfound=unfound, **vars(selection.echo()))


@operation("question", "signature", SignatureRequest)
def extend_signature(ontology: OpenOntology, request: SignatureRequest) -> ExtendedSignature:
    """Σ′: the seeds and the most relevant terms.

    >>> len(leisure.signature(seeds=["football"], size=8).terms)
    8
    """
    signature = select_signature(ontology, request, request.force)
    return ExtendedSignature(
        terms=lazily(map(ontology.term, signature.ids.tolist())),
        size=len(signature.ids),
        threshold=signature.threshold,
        total=len(signature.selection.ranking),
        branch=list(map(ontology.term, signature.heads.tolist())),
        **vars(signature.selection.echo()),
    )


@operation("question", "next-seeds", NextSeedsRequest)
def suggest_seeds(ontology: OpenOntology, request: NextSeedsRequest) -> NextSeeds:
    """Terms that would cover aspects of the topic that no seed is near.

    >>> len(leisure.next_seeds(seeds=["football"], limit=1).suggestions)
    1
    """
    selection = Selection(ontology, request, request.force)
    suggestions = [
        NextSeed(
            **ontology.terms.describe(found.term),
            definition=ontology.stored.definition(found.term),
            coverage=len(found.covers),
            covers=[ontology.term(term) for term in found.covers[:_COVERED_SHOWN].tolist()],
        )
        for found in next_seeds(selection.ranker.embedding, selection.ranking, request.limit)
    ]
    return NextSeeds(suggestions=suggestions, **vars(selection.echo()))


@operation("question", "map", MapRequest)
def map_terms(ontology: OpenOntology, request: MapRequest) -> TermMap:
    """Two-dimensional coordinates of the seeds, the top terms and a sample of the rest.

    >>> [point.group for point in leisure.map(seeds=["football"], top=1, background=1).points]
    ['seed', 'top', 'background']
    """
    selection = Selection(ontology, request, request.force)
    ranking = selection.ranking
    terms = shown_terms(ranking, request.top, request.background)
    fixed = landmarks(selection.ranker.unsteered(selection.query), request.top, request.background)
    places = ranking.places(terms)
    groups = np.searchsorted([len(ranking.seeds), len(ranking.seeds) + request.top], places, "right")
    plane = coordinates(selection.ranker.embedding, terms, fixed)
    columns = (column[places.argsort()] for column in (terms, plane, groups, ranking.relevance(places)))
    points = [
        Point(**ontology.terms.describe(term), x=x, y=y, group=_GROUPS[group], relevance=relevance)
        for term, (x, y), group, relevance in zip(*(column.tolist() for column in columns), strict=True)
    ]
    return TermMap(points=points, **vars(selection.echo()))


def ranked_terms(selection: Selection, terms: Array, places: Array, explain: bool) -> Iterator[RankedTerm]:
    ontology, query, relevances = selection.ontology, selection.query, selection.ranking.relevance(places)
    nearest = distances = np.full(len(terms), None)
    seeds, found = {}, {}
    if selection.ranker.vectors is not None:
        nearest, distances = nearest_seeds(selection.ranker.embedding, terms, query.positives, query.distance)
        if query.method == "nn-rank" and not len(query.rejected):
            # Worked out twice, a distance may differ in its last digit, and the page would look unsorted.
            distances = np.where(terms == nearest, 0, np.abs(selection.ranking.scores[terms]))
        seeds = {seed: ontology.term(seed) for seed in distinct(nearest).tolist()}
        found = _reasons(selection, terms, nearest) if explain else {}
    columns = (column.tolist() for column in (terms, relevances, distances, nearest))
    texts = (
        ontology.terms.describe_all(terms),
        ontology.stored.definitions(terms) if explain else [None] * len(terms),
    )
    for term, relevance, distance, seed, described, definition in zip(*columns, *texts, strict=True):
        yield RankedTerm.unchecked(
            described,
            relevance=relevance,
            distance=distance,
            nearest_seed=seeds.get(seed),
            definition=definition,
            reason=None if term == seed else found.get(term),
        )


def _reasons(selection: Selection, terms: Array, nearest: Array) -> dict[int, Reason]:
    ontology, heads = selection.ontology, selection.query.positives
    if selection.topic and selection.topic.branch:
        heads = np.concatenate([heads, selection.topic.branch.heads])
    found = reasons(selection.ranker, terms, nearest, heads)
    axioms = _rendered(ontology.terms, sorted({axiom for reason in found for axiom in reason.axioms}))
    links = {link: ontology.term(link) for link in {link for reason in found for link in reason.links}}
    return {
        term: Reason.unchecked(
            summary=reason.summary,
            words=reason.words,
            axioms=[axioms[axiom] for axiom in reason.axioms],
            links=[links[link] for link in reason.links],
            term_sets=reason.sets,
        )
        for term, reason in zip(terms.tolist(), found, strict=True)
    }


def _rendered(terms: Terms, axiom_ids: list[int]) -> dict[int, str]:
    stored = terms.ontology
    ids = {stored.entity(i): i for i in set(stored.signatures.take(axiom_ids).values.tolist())}

    def name(entity: Entity) -> str:
        return (entity in ids and stored.label(ids[entity])) or local_name(entity.iri)

    return {
        i: manchester.render(axiom, name)
        for i, axiom in zip(axiom_ids, stored.axioms(axiom_ids), strict=True)
    }
