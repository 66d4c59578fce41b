"""From seeds to a ranking, a signature, further seeds and a map."""

from typing import Annotated, Any, Literal

import numpy as np
from fastapi import Header, Response
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, ConfigDict, Field

from ontocarve.api.models import Body, Page, Term, Window
from ontocarve.api.parameters import TheOntology
from ontocarve.api.routing import Router
from ontocarve.api.selection import RankingFields, Selected, Selection, SignatureFields, select_signature
from ontocarve.api.streaming import in_batches, streamed, streamed_page
from ontocarve.formats import manchester
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.expressions import Entity
from ontocarve.owl.names import local_name
from ontocarve.owl.terms import Terms
from ontocarve.selection.next_seeds import next_seeds
from ontocarve.selection.nn_rank import nearest_seeds
from ontocarve.selection.plane import coordinates, sampled_places
from ontocarve.selection.reasons import reasons
from ontocarve.selection.set_files import write_term_file
from ontocarve.store.resources import Json

router = Router("selection")

_EXPLAINED_BY_DEFAULT = 100
_COVERED_SHOWN = 5
_GROUPS = ("seed", "top", "background")


def _example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [{"seeds": ["Football"], **fields}]})


class _Forceable(Body):
    force: bool = Field(False, description="Go on without unknown or ambiguous terms.")


class RankRequest(RankingFields, _Forceable):
    model_config = _example(limit=10)

    limit: int = Field(100, ge=0, description="Any size, up to the whole ontology.")
    offset: int = Field(0, ge=0)
    explain: bool | None = Field(
        None,
        description=f"Definitions and reasons. By default, for a `limit` up to {_EXPLAINED_BY_DEFAULT}.",
    )


class SignatureRequest(SignatureFields, _Forceable):
    model_config = _example(size=20)


class NextSeedsRequest(RankingFields, _Forceable):
    model_config = _example(limit=3)

    limit: int = Field(3, ge=1, le=50)


class MapRequest(RankingFields, _Forceable):
    model_config = _example(top=30, background=60)

    top: int = Field(100, ge=0, le=1000, description="How many of the best terms after the seeds.")
    background: int = Field(300, ge=0, le=2000, description="How many to sample from the rest.")


class Reason(BaseModel):
    """What a term shares with its nearest seed."""

    words: list[str] = Field(description="In their labels, synonyms and definitions. Rarest first.")
    axioms: list[str] = Field(description="Axioms that mention both, in Manchester syntax.")
    links: list[Term] = Field(description="What both have as a parent, a type or a filler.")
    term_sets: list[str] = Field(description="The names of term sets that hold both.")


class RankedTerm(Term):
    relevance: float = Field(description="1 − (place − 1)/total. For a logical method, 1 or 0.")
    distance: float | None = Field(description="To the nearest seed. Null without an embedding.")
    nearest_seed: Term | None
    definition: str | None = None
    reason: Reason | None = Field(None, description="A seed has none.")


class RankedTerms(Page[RankedTerm], Selected):
    pass


class ExtendedSignature(Selected):
    terms: list[Term] = Field(description="In the order of the ranking.")
    size: int
    threshold: float = Field(description="The relevance of the last term that the cut took.")
    total: int = Field(description="The number of terms ranked.")


class NextSeed(Term):
    definition: str | None
    coverage: int = Field(description="How many high-ranking terms are nearer to it than to any seed.")
    covers: list[Term] = Field(description="The nearest of those.")


class NextSeeds(Selected):
    suggestions: list[NextSeed]


class Point(Term):
    x: float
    y: float
    group: Literal["seed", "top", "background"]
    relevance: float


class TermMap(Selected):
    points: list[Point]


@router.question("/v1/ontologies/{o}/rank", response_model=RankedTerms)
def rank_terms(ontology: TheOntology, body: RankRequest) -> Response:
    """The ontology's terms by their relevance to the seeds, seeds first."""
    explain = body.limit <= _EXPLAINED_BY_DEFAULT if body.explain is None else body.explain
    selection = Selection(ontology, body, body.force, with_sets=explain)
    ranking, window = selection.ranking, Window(body.limit, body.offset)
    terms = ranking.top(body.offset + body.limit)
    items = in_batches(
        window.of(np.arange(len(terms))), lambda places: _ranked(selection, terms[places], places, explain)
    )
    return streamed_page(window, items, len(ranking), **selection.echo())


@router.question(
    "/v1/ontologies/{o}/signature",
    response_model=ExtendedSignature,
    responses={200: {"content": {"text/plain": {}}}},
)
def extend_signature(
    ontology: TheOntology,
    body: SignatureRequest,
    accept: Annotated[str, Header(include_in_schema=False)] = "",
) -> Response:
    """Σ′: the seeds and the most relevant terms. `Accept: text/plain` gives a ROBOT term file."""
    signature = select_signature(ontology, body, body.force)
    terms = map(ontology.terms.describe, signature.ids.tolist())
    if accept.lower().lstrip().startswith("text/plain"):
        return PlainTextResponse(write_term_file(terms))
    selection = signature.selection
    cut = {"size": len(signature.ids), "threshold": signature.threshold, "total": len(selection.ranking)}
    return streamed("terms", terms, cut | selection.echo())


@router.question("/v1/ontologies/{o}/next-seeds", response_model=NextSeeds)
def suggest_seeds(ontology: TheOntology, body: NextSeedsRequest) -> Json:
    """Terms that would cover aspects of the topic that no seed is near."""
    selection, describe = Selection(ontology, body, body.force), ontology.terms.describe
    suggestions = [
        {
            **describe(found.term),
            "definition": ontology.stored.definition(found.term),
            "coverage": len(found.covers),
            "covers": [describe(term) for term in found.covers[:_COVERED_SHOWN].tolist()],
        }
        for found in next_seeds(selection.ranker.embedding, selection.ranking, body.limit)
    ]
    return {"suggestions": suggestions} | selection.echo()


@router.question("/v1/ontologies/{o}/map", response_model=TermMap)
def map_terms(ontology: TheOntology, body: MapRequest) -> Json:
    """Two-dimensional coordinates of the seeds, the top terms and a sample of the rest."""
    selection = Selection(ontology, body, body.force)
    ranking = selection.ranking
    places = sampled_places(ranking, body.top, body.background)
    terms = ranking.top(len(ranking))[places]
    groups = np.searchsorted([len(ranking.seeds), len(ranking.seeds) + body.top], places, "right")
    columns = (terms, coordinates(selection.ranker.embedding, terms), groups, ranking.relevance(places))
    points = [
        {**ontology.terms.describe(term), "x": x, "y": y, "group": _GROUPS[group], "relevance": relevance}
        for term, (x, y), group, relevance in zip(*(column.tolist() for column in columns), strict=True)
    ]
    return {"points": points} | selection.echo()


def _ranked(selection: Selection, terms: Array, places: Array, explain: bool) -> list[Json]:
    ontology, relevances = selection.ontology, selection.ranking.relevance(places)
    items = [
        {**ontology.terms.describe(term), "relevance": relevance, "distance": None, "nearest_seed": None}
        for term, relevance in zip(terms.tolist(), relevances.tolist(), strict=True)
    ]
    if selection.ranker.vectors is not None:
        nearest = _add_nearest_seeds(items, selection, terms)
        if explain:
            _add_reasons(items, selection, terms, nearest)
    if explain:
        for item, term in zip(items, terms.tolist(), strict=True):
            item["definition"] = ontology.stored.definition(term)
    return items


def _add_nearest_seeds(items: list[Json], selection: Selection, terms: Array) -> Array:
    query = selection.query
    nearest, distances = nearest_seeds(selection.ranker.embedding, terms, query.positives, query.distance)
    if query.method == "nn-rank" and not len(query.rejected):
        # Worked out twice, a distance may differ in its last digit, and the page would look unsorted.
        distances = np.where(terms == nearest, 0, np.abs(selection.ranking.scores[terms]))
    seeds = {seed: selection.ontology.terms.describe(seed) for seed in distinct(nearest).tolist()}
    for item, seed, distance in zip(items, nearest.tolist(), distances.tolist(), strict=True):
        item.update(distance=distance, nearest_seed=seeds[seed])
    return nearest


def _add_reasons(items: list[Json], selection: Selection, terms: Array, nearest: Array) -> None:
    ranker, names = selection.ranker, selection.ontology.terms
    found = reasons(ranker.ontology, ranker.embedding.context, ranker.known_sets, terms, nearest)
    axioms = _rendered(names, sorted({axiom for reason in found for axiom in reason.axioms}))
    links = {link: names.describe(link) for link in {link for reason in found for link in reason.links}}
    for item, reason, is_seed in zip(items, found, (terms == nearest).tolist(), strict=True):
        shared = {
            "words": reason.words,
            "axioms": [axioms[axiom] for axiom in reason.axioms],
            "links": [links[link] for link in reason.links],
            "term_sets": reason.sets,
        }
        item["reason"] = None if is_seed else shared


def _rendered(terms: Terms, axiom_ids: list[int]) -> dict[int, str]:
    stored = terms.ontology
    ids = {stored.entity(i): i for i in set(stored.signatures.take(axiom_ids).values.tolist())}

    def name(entity: Entity) -> str:
        return (entity in ids and stored.label(ids[entity])) or local_name(entity.iri)

    return {
        i: manchester.render(axiom, name)
        for i, axiom in zip(axiom_ids, stored.axioms(axiom_ids), strict=True)
    }
