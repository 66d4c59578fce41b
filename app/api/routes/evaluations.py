"""Evaluating the ranking methods on an ontology's term sets."""

from typing import Annotated, Self

from fastapi import Path, Response
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ontocarve.api.models import Body, Id, OntologyRef, Page, Slow, slow_fields
from ontocarve.api.parameters import Paging, TheOntology, TheStore, Wait
from ontocarve.api.routing import Router
from ontocarve.api.selection import MOST_SEEDS, Seeds
from ontocarve.api.slow import SlowKind
from ontocarve.embedding.text import EMBEDDED_KINDS
from ontocarve.owl.errors import InputError
from ontocarve.selection.methods import CONTENDERS, Contender
from ontocarve.store.embeddings import find_embedding
from ontocarve.store.ontologies import OpenOntology, find_ontology
from ontocarve.store.orders import Order, submit
from ontocarve.store.reports import read_report
from ontocarve.store.resources import Json, Resource
from ontocarve.store.store import Store
from ontocarve.store.term_sets import chosen_sets

router = Router("evaluations")

KIND = "evaluation"
_EVERY_METHOD = list(CONTENDERS)
_RANDOM_OPTIONS = {"term_sets", "seed_counts", "draws", "random_seed"}


class EvaluationRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"methods": ["nn-rank", "blend"], "draws": 2}]})

    embedding: Id | None = Field(None, description="By default, the upload's own.")
    methods: list[Contender] = Field(_EVERY_METHOD, min_length=1)
    term_sets: list[Id] | None = Field(
        None, min_length=1, description="The sets to find; by default all. Any others are only learnt from."
    )
    seed_counts: list[Annotated[int, Field(ge=1, le=MOST_SEEDS)]] = Field([1, 5], min_length=1, max_length=20)
    draws: int = Field(10, ge=1, le=1000, description="Random draws of seeds, for each set and count.")
    random_seed: int = Field(0, ge=0, le=2**32)
    seeds: dict[Id, Annotated[list[Seeds], Field(min_length=1)]] | None = Field(
        None, min_length=1, description="In place of random draws: by a set's id, lists of seeds to try."
    )

    @model_validator(mode="after")
    def _check_seeds(self) -> Self:
        if self.seeds and (random := sorted(_RANDOM_OPTIONS & self.model_dump(exclude_defaults=True).keys())):
            raise ValueError(f"`seeds` names the sets and their seeds, so leave out {', '.join(random)}")
        return self


class Figure(BaseModel):
    """In percent, over the trials."""

    mean: float
    deviation: float


class Row(BaseModel):
    method: Contender
    seed_count: int
    trials: int
    ndcg: Figure
    auc: Figure
    r_precision: Figure


class Evaluation(Slow):
    ontology: OntologyRef
    rows: list[Row] = Field([])
    table: str | None = Field(None, description="The rows in Markdown, laid out as in the paper.")
    sets_evaluated: int | None = None
    sets_too_small: int | None = Field(None, description="They have no class left beside the seeds.")
    not_applicable: list[Contender] = Field([], description="Methods that had no other set to learn from.")


class SetScores(BaseModel):
    id: str
    name: str
    revision: int
    rows: list[Row]


def _view(store: Store, resource: Resource) -> Evaluation:
    ontology = OntologyRef.of(find_ontology(store, resource.ontology_id or ""))
    return Evaluation(**slow_fields(resource), **resource.result, ontology=ontology)


evaluations = SlowKind(KIND, "evaluations", Evaluation, _view)


@router.post("/v1/ontologies/{o}/evaluations", **evaluations.creation)
def create_evaluation(
    store: TheStore, ontology: TheOntology, body: EvaluationRequest, wait: Wait = 0
) -> Response:
    """How well each method finds the rest of a term set from a few members, cross-validated over the sets."""
    parameters: Json = body.model_dump() | {
        "embedding": find_embedding(ontology, body.embedding).id,
        "methods": list(dict.fromkeys(body.methods)),
        "seed_counts": sorted(set(body.seed_counts)),
    }
    if body.seeds:
        seeds = {set_id: [_iris(ontology, each) for each in lists] for set_id, lists in body.seeds.items()}
        parameters |= dict.fromkeys(_RANDOM_OPTIONS) | {"seeds": seeds, "term_sets": list(seeds)}
    chosen_sets(ontology, parameters["term_sets"])
    order = Order(KIND, "evaluation", ontology.resource, parameters, heavy=True)
    return evaluations.created(store, submit(store, order), wait)


evaluations.add_routes(router)


@router.get("/v1/evaluations/{id}/term-sets", response_model=Page[SetScores])
def list_evaluated_sets(
    store: TheStore, id: Annotated[str, Path(description="The evaluation's id.")], window: Paging
) -> Json:
    """The same figures for each set by itself."""
    scores = read_report(store, store.catalogue.get(KIND, id).require_ready())["term_sets"]
    return window.page(window.of(scores), len(scores))


def _iris(ontology: OpenOntology, seeds: list[str]) -> list[str]:
    ids = ontology.terms.resolve(seeds, EMBEDDED_KINDS).ids
    if not ids:
        raise InputError("no_seeds", "Each list in `seeds` needs at least one term.")
    return sorted({ontology.stored.iris[term] for term in ids})
