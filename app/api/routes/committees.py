"""Committees of features, and the tables that questions make for themselves."""

from dataclasses import asdict, replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from fastapi import Path, Response
from pydantic import Field, model_validator

from ontocarve.api.distances import MEMBERSHIPS, Membership, ShownFeature, examples, shown_feature
from ontocarve.api.models import Body, Force, OntologyRef, Page, Slow, Term, slow_fields
from ontocarve.api.parameters import Paging, TheOntology, TheStore, Wait
from ontocarve.api.routing import Router
from ontocarve.api.slow import SlowKind
from ontocarve.api.streaming import streamed_page
from ontocarve.distance.features import key_of, read_concepts
from ontocarve.distance.objectives import Objective
from ontocarve.distance.optimisation import Method, Options
from ontocarve.owl.expressions import NamedIndividual
from ontocarve.store.committees import COLUMNS_KIND, DEFAULT_TIME_LIMIT, KIND, committee_order, table_of
from ontocarve.store.ontologies import find_ontology, open_ontology
from ontocarve.store.orders import submit
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store

router = Router("committees")


class Optimisation(Body):
    method: Method = Options.method
    objective: Objective = Options.objective
    max_features: int | None = Field(
        None, ge=1, le=200, description="By default half of the named classes, but from 8 to 100."
    )
    feature_cost: float = Field(
        Options.feature_cost, ge=0, le=1, description="What a feature must add to the objective."
    )
    iterations: int = Field(Options.iterations, ge=1, le=200_000, description="Committees to try.")
    sample: int = Field(Options.sample, ge=2, le=25_000, description="Individuals to judge them on.")
    seed: int = Field(Options.seed, ge=0, lt=2**32)


class CommitteeRequest(Body):
    model_config = examples({"features": ["FootballPlayer", "VegetarianDish", "not Dish"]})

    features: list[Annotated[str, Field(max_length=20_000)]] | None = Field(
        None, max_length=5000, description="Classes or Manchester expressions; by default every named class."
    )
    force: Force = False
    optimize: Optimisation | Method | Literal[True, False] | None = Field(
        None, description="Search for the features: `true`, a method's name, or options."
    )
    time_limit: float = Field(
        DEFAULT_TIME_LIMIT, gt=0, le=86_400, description="Seconds. Cells left by then are `undetermined`."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.features is not None and self.optimize:
            raise ValueError("give `features` or `optimize`, not both")
        return self

    def options(self) -> dict[str, Any] | None:
        match self.optimize:
            case Optimisation():
                return self.optimize.model_dump()
            case str(method):
                return asdict(Options(method=method))
        return asdict(Options()) if self.optimize else None


class CountedFeature(ShownFeature):
    members: int
    non_members: int
    unknown: int = Field(description="Neither is entailed.")
    undetermined: int = Field(description="The reasoner did not finish.")


class CommitteeSummary(Slow):
    ontology: OntologyRef
    individuals: int | None = None
    feature_count: int | None = None
    undetermined: int | None = Field(None, description="Cells, over all features.")
    separation: float | None = Field(None, description="The share of pairs that some feature separates.")
    discernibility: float | None = Field(None, description="The mean of δ over pairs and features.")
    retention: float | None = Field(
        None,
        description="If optimised: the share that it separates of the pairs that named classes separate.",
    )
    reused_columns: int | None = Field(None, description="Columns that other committees had already.")
    unresolved: list[str] = Field(description="What `force` went on without.")


class Committee(CommitteeSummary):
    features: list[CountedFeature] = Field([])
    limitations: list[str] = Field([], description="Axioms and datatypes that the reasoner does not support.")


class Row(Term):
    memberships: list[Membership] = Field(description="In the order of the committee's features.")


def _fields(store: Store, resource: Resource) -> dict[str, Any]:
    ontology = OntologyRef.of(find_ontology(store, resource.ontology_id or ""))
    unresolved = resource.parameters.get("unresolved", [])
    return slow_fields(resource) | resource.result | {"ontology": ontology, "unresolved": unresolved}


def _summary(store: Store, resource: Resource) -> CommitteeSummary:
    return CommitteeSummary.model_validate(_fields(store, resource))


def _view(store: Store, resource: Resource) -> Committee:
    features = []
    if resource.status == "ready":
        ontology, table = open_ontology(store, resource.ontology_id or ""), table_of(store, resource)
        names = ("non_members", "unknown", "members", "undetermined")
        features = [
            shown_feature(ontology, table, place) | dict(zip(names, counts, strict=True))
            for place, counts in enumerate(table.counts.tolist())
        ]
    return Committee.model_validate(_fields(store, resource) | {"features": features})


committees = SlowKind(KIND, "committees", Committee, _view, (CommitteeSummary, _summary))
committees.add_routes(router)
SlowKind(COLUMNS_KIND, "projections", Committee, _view, (CommitteeSummary, _summary)).add_routes(router)


@router.post("/v1/ontologies/{o}/committees", **committees.creation)
def create_committee(
    store: TheStore, ontology: TheOntology, body: CommitteeRequest, wait: Wait = 0
) -> Response:
    """Works out who is in each feature, who is outside it, and of whom that is unknown."""
    concepts, unresolved = read_concepts(ontology.terms, body.features or (), body.force)
    keys = None if body.features is None else [key_of(concept) for concept in dict.fromkeys(concepts)]
    order = committee_order(ontology, keys, body.options(), body.time_limit)
    if unresolved:
        order = replace(order, parameters=order.parameters | {"unresolved": unresolved})
    return committees.created(store, submit(store, order), wait)


@router.get("/v1/committees/{id}/memberships", response_model=Page[Row])
def list_memberships(
    store: TheStore, id: Annotated[str, Path(description="The committee's id.")], window: Paging
) -> Response:
    """The table, a row for each individual, by IRI."""
    committee = store.catalogue.get(KIND, id)
    table, ontology = table_of(store, committee), open_ontology(store, committee.ontology_id or "")
    ids, rows = window.of(ontology.stored.ids_of(NamedIndividual)), window.of(table.cells.T)
    words = np.array(MEMBERSHIPS, object)
    items = (
        {**ontology.terms.describe(entity_id), "memberships": words[row].tolist()}
        for entity_id, row in zip(ids.tolist(), rows, strict=True)
    )
    return streamed_page(window, items, table.size)
