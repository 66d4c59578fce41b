"""Creating committees of features, and listing their memberships."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from ontocarve.distance.measures import Measure
from ontocarve.distance.objectives import Objective
from ontocarve.distance.optimisation import Method, Options
from ontocarve.distance.space import Space
from ontocarve.distance.table import key_of
from ontocarve.formats.concepts import read_concepts
from ontocarve.operations.committee_tables import (
    COLUMNS_KIND,
    DEFAULT_TIME_LIMIT,
    KIND,
    committee_plan,
    table_of,
)
from ontocarve.operations.distance_requests import MEMBERSHIPS, Membership, ShownFeature, shown_feature
from ontocarve.operations.ontology import OpenOntology, Plan, Product, Subresource
from ontocarve.operations.operation import creation, operation
from ontocarve.operations.products import ProductResult
from ontocarve.operations.requests import Fields, Force, Paged, Seconds, examples
from ontocarve.operations.results import Findings, Page, Term, Unresolved
from ontocarve.owl.expressions import NamedIndividual


class Optimisation(Fields):
    method: Method = Options.method
    objective: Objective = Options.objective
    max_features: int | None = Field(
        default=None, ge=1, le=200, description="By default half of the named classes, but from 8 to 100."
    )
    feature_cost: float = Field(
        default=Options.feature_cost, ge=0, le=1, description="What a feature must add to the objective."
    )
    iterations: int = Field(
        default=Options.iterations, ge=1, le=200_000, description="How many committees to try."
    )
    sample: int = Field(
        default=Options.sample, ge=2, le=25_000, description="How many individuals to score them on."
    )
    seed: int = Field(default=Options.seed, ge=0, lt=2**32)


class CommitteeRequest(Fields):
    model_config = examples({"features": ["FootballPlayer", "VegetarianDish", "not Dish"]})

    features: list[Annotated[str, Field(max_length=20_000)]] | None = Field(
        default=None,
        max_length=5000,
        description="Classes or Manchester expressions; by default every named class.",
    )
    force: Force = False
    optimize: Optimisation | Method | Literal[True, False] | None = Field(
        default=None, description="Search for the features: `true`, a method's name, or options."
    )
    time_limit: Seconds = Field(
        default=DEFAULT_TIME_LIMIT, description="Seconds. Cells left by then are `undetermined`."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.features is not None and self.optimize:
            raise ValueError("give `features` or `optimize`, not both")
        return self

    def options(self) -> Options | None:
        match self.optimize:
            case Optimisation():
                return Options(**self.optimize.model_dump())
            case str(method):
                return Options(method=method)
        return Options() if self.optimize else None


class CountedFeature(ShownFeature):
    members: int
    non_members: int
    unknown: int = Field(description="Neither membership nor non-membership is entailed.")
    undetermined: int = Field(description="The reasoner did not finish.")
    weight: float = Field(description="Under the default `weights`.")


class TableFindings(Findings):
    individuals: int
    feature_count: int
    undetermined: int = Field(description="The number of cells that the reasoner left open.")
    separation: float = Field(description="The share of pairs that some feature separates.")
    discernibility: float = Field(description="The mean of δ over pairs and features.")
    retention: float | None = Field(
        description="If optimised: of the pairs that named classes separate, the share that it separates too."
    )
    reused_columns: int = Field(description="How many columns were copied from other committees.")


class CommitteeSummary(ProductResult, TableFindings):
    kind = KIND

    unresolved: Unresolved = Field(default=[])


class Committee(CommitteeSummary):
    summary = CommitteeSummary

    features: list[CountedFeature] = Field(default=[])
    limitations: list[str] = Field(
        default=[], description="Axioms and datatypes that the reasoner does not support."
    )

    @classmethod
    def of(cls, ontology: OpenOntology, product: Product, **fields: Any) -> Self:
        if product.status == "ready":
            table, names = table_of(ontology, product), ("non_members", "unknown", "members", "undetermined")
            weights = Space(table, Measure()).weights
            fields["features"] = [
                CountedFeature(
                    **vars(shown_feature(ontology, table, place)),
                    **dict(zip(names, counts, strict=True)),
                    weight=weights[place],
                )
                for place, counts in enumerate(table.counts.tolist())
            ]
        return super().of(ontology, product, **fields)


class Projection(Committee):
    kind = COLUMNS_KIND


class Memberships(Term):
    memberships: list[Membership] = Field(description="In the order of the committee's features.")


@creation("committees", CommitteeRequest, Committee)
def create_committee(ontology: OpenOntology, request: CommitteeRequest) -> Plan:
    """Computes, for each feature, which individuals are in it, outside it, or unknown.

    >>> [feature.expression for feature in leisure.committee(features=["Dish", "not Dish"]).features]
    ['dish', 'not dish']
    """
    concepts, unresolved = read_concepts(ontology.terms, request.features or (), request.force)
    keys = None if request.features is None else [key_of(concept) for concept in dict.fromkeys(concepts)]
    plan = committee_plan(ontology, keys, request.options(), request.time_limit)
    return replace(plan, parameters={**plan.parameters, "unresolved": unresolved}) if unresolved else plan


@operation("lookup", "memberships", Paged, on=KIND)
def list_memberships(committee: Subresource, request: Paged) -> Page[Memberships]:
    """A committee's table, a row for each individual, by IRI.

    >>> len(leisure.memberships(leisure.committee(features=["Dish", "not Dish"]))[0].memberships)
    2
    """
    ontology, table = committee.ontology, table_of(committee.ontology, committee.product)
    ids, rows = request.part_of(ontology.stored.ids_of(NamedIndividual)), request.part_of(table.cells.T)
    words = np.array(MEMBERSHIPS, object)
    items = (
        Memberships(**ontology.terms.describe(entity_id), memberships=words[row].tolist())
        for entity_id, row in zip(ids.tolist(), rows, strict=True)
    )
    return Page[Memberships].of(request, items, table.size)
