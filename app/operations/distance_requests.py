"""What all requests about distances share: the measure's fields and the membership table."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, PrivateAttr, model_validator

from ontocarve.distance.measures import Measure, MeasureName, Weighting, masses_of
from ontocarve.distance.space import Space
from ontocarve.distance.table import Table, key_of, members
from ontocarve.formats.concepts import read_concept, shown
from ontocarve.operations.committee_tables import default_plan, find_columns, find_committee, table_of
from ontocarve.operations.ontology import OpenOntology, Product
from ontocarve.operations.products import WithParameters
from ontocarve.operations.requests import Fields, Force, Id, TermList, exclusive
from ontocarve.operations.results import Row, Term, Unresolved
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Class, ClassExpression, NamedIndividual
from ontocarve.reasoning.hermit.cells import Cell

Subject = NamedIndividual | ClassExpression
Concept = Annotated[
    str, Field(min_length=1, max_length=20_000, description="A class or a Manchester expression.")
]
IndividualOrConcept = Annotated[
    str,
    Field(min_length=1, max_length=20_000, description="An individual, a class or a Manchester expression."),
]
Share = Annotated[float, Field(ge=0, le=1)]
Membership = Literal["out", "unknown", "in", "undetermined"]
MEMBERSHIPS: tuple[Membership, ...] = ("out", "unknown", "in", "undetermined")
"""Indexed by `Cell`."""


class Masses(Fields):
    members: Share = Field(description="m⁺")
    non_members: Share = Field(description="m⁻")

    @model_validator(mode="after")
    def _at_most_one(self) -> Self:
        if self.members + self.non_members > 1 + 1e-9:
            raise ValueError("the two masses sum to more than 1")
        return self


class Timed(Fields):
    _asked_at: float = PrivateAttr(default_factory=time.time)

    @property
    def asked_at(self) -> float:
        """When the request arrived. It does not change while the request waits for a table."""
        return self._asked_at


class MeasureFields(Timed):
    measure: MeasureName = "minkowski"
    p: float = Field(default=1, ge=0.05, le=1e6, description="For `minkowski`. Below 1 it is no metric.")
    weights: Weighting | list[Annotated[float, Field(ge=0, le=1e100)]] = Field(
        default="committee",
        description="A weighting, or a number for each feature in the committee's order. `committee` is the "
        "default committee's own weights, and `uniform` for any other.",
    )
    unique_names: bool = Field(
        default=False, description="Adds a feature that tells any two individuals apart."
    )
    masses: list[Masses | None] | None = Field(
        default=None,
        description="Prior masses for each feature, or null for the counted shares. Not for `minkowski`.",
    )

    @model_validator(mode="after")
    def _fit_the_measure(self) -> Self:
        if self.measure != "minkowski" and self.p != 1:
            raise ValueError("`p` is only for the measure `minkowski`")
        if self.measure == "minkowski" and self.masses is not None:
            raise ValueError("`masses` are only for the measures `evidence` and `pignistic`")
        return self

    def as_measure(self) -> Measure:
        pairs = [(each.members, each.non_members) if each else None for each in self.masses or ()]
        masses = None if self.masses is None else pairs
        return Measure(self.measure, self.p, self.weights, self.unique_names, masses)


class Question(MeasureFields):
    committee: Id | None = Field(default=None, description="By default, one drawn from the data.")


class GroupQuestion(Question):
    """With neither field, the group is every individual."""

    concept: Concept | None = None
    individuals: TermList | None = None
    force: Force = False

    _one_group = exclusive("concept", "individuals")


class Answer(WithParameters):
    committee: str
    undetermined: int = Field(
        description="Cells behind this result that the reasoner left undecided. They count as unknown."
    )
    warnings: list[str]
    unresolved: Unresolved


class ShownFeature(Row):
    expression: str = Field(description="In Manchester syntax, as a request would give it.")
    term: Term | None = Field(description="Set for a named class.")


def shown_feature(ontology: OpenOntology, table: Table, place: int) -> ShownFeature:
    feature = table.features[place]
    return ShownFeature(
        expression=feature.expression, term=ontology.term(Class(feature.iri)) if feature.iri else None
    )


@dataclass
class DistanceQuery:
    """One attempt at answering a request. The table and the columns are loaded on first use."""

    ontology: OpenOntology
    question: Question
    open_cells: int = 0
    """Undetermined cells met in the concepts that were asked about."""
    unresolved: list[str] = field(default_factory=list)

    @cached_property
    def committee(self) -> Product:
        return find_committee(
            self.ontology, self.question.committee or default_plan(self.ontology), self.question.asked_at
        )

    @cached_property
    def table(self) -> Table:
        return table_of(self.ontology, self.committee)

    @cached_property
    def space(self) -> Space:
        return Space(self.table, self.question.as_measure())

    @cached_property
    def entity_ids(self) -> Array:
        """The entity id of each individual in the table."""
        return self.ontology.stored.ids_of(NamedIndividual)

    @property
    def everyone(self) -> Array:
        return np.arange(len(self.entity_ids))

    def term(self, place: int) -> Term:
        return self.ontology.term(int(self.entity_ids[place]))

    def places(self, terms: Sequence[str], force: bool) -> Array:
        """The positions in the table of the named individuals, in the order given."""
        resolved = self.ontology.terms.resolve(terms, [NamedIndividual], force=force)
        if not resolved.ids:
            raise InputError("no_terms", "The list names no individual.")
        self.unresolved += resolved.unresolved
        return np.searchsorted(self.entity_ids, resolved.ids)

    def columns(self, concepts: Sequence[ClassExpression]) -> list[Array]:
        columns = find_columns(
            self.ontology, [key_of(concept) for concept in concepts], self.question.asked_at, self.table
        )
        self.open_cells += int(np.count_nonzero(np.equal(columns, Cell.UNDETERMINED)))
        return columns

    def extensions(self, subjects: Sequence[Subject]) -> list[Array]:
        """The members of each subject: an individual itself, or a concept's provable instances."""
        concepts = [subject for subject in subjects if not isinstance(subject, NamedIndividual)]
        columns = dict(zip(concepts, self.columns(concepts), strict=True))
        return [
            np.searchsorted(self.entity_ids, self.ontology.stored.find_all([subject]))
            if isinstance(subject, NamedIndividual)
            else self.instances(subject, columns[subject])
            for subject in subjects
        ]

    def instances(self, concept: ClassExpression, column: Array) -> Array:
        found = members(column)
        if not len(found):
            gaps = np.count_nonzero(column == Cell.UNDETERMINED)
            detail = (
                f"{shown(self.ontology.terms, concept)} has no known instance"
                + f" (the reasoner left {gaps:,} undetermined)" * bool(gaps)
                + ", so it has no medoid. To compare classes by embedding similarity or by shared ancestors, "
                "ask for /similarity."
            )
            raise InputError("no_instances", detail)
        return found

    def group(self, question: GroupQuestion) -> Array:
        if question.concept is not None:
            return self.extensions([read_concept(self.ontology.terms, question.concept)])[0]
        if question.individuals is None:
            return self.everyone
        return self.places(question.individuals, question.force)

    def echo(self, *groups: Array) -> Answer:
        """The common fields of a result that used these individuals' cells; by default everyone's."""
        whole = not groups or self.question.as_measure().counts_the_table
        gaps = self.table.gaps if whole else self.table.gaps[np.unique(np.concatenate(groups))]
        undetermined = int(gaps.sum() + self.open_cells)
        answer = echo(self.ontology, [self.committee], self.question, undetermined, self.unresolved)
        answer.warnings.extend(measure_warnings(self.table, self.question.as_measure()))
        return answer


def measure_warnings(table: Table, measure: Measure) -> list[str]:
    if measure.name != "evidence" or masses_of(table.counts, measure.masses)[1].any():
        return []
    return [
        "`evidence` finds no difference here: it needs individuals that are provably outside a feature, "
        "and no negation or disjointness in the ontology gives any. Use `minkowski` or `pignistic`, or "
        "supply `masses`."
    ]


def echo(
    ontology: OpenOntology,
    committees: Sequence[Product],
    question: Fields,
    undetermined: int,
    unresolved: list[str],
) -> Answer:
    warnings = list(dict.fromkeys(note for each in committees for note in each.result["limitations"]))
    if undetermined:
        warnings.append(
            f"This result may be wrong: the reasoner left {undetermined:,} of its cells undetermined, and "
            "they count as unknown. If time ran out, create a committee with a larger `time_limit`."
        )
    elif not all(each.result["equalities_determined"] for each in committees):
        warnings.append("The reasoner did not decide whether some individuals are the same.")
    return Answer(
        ontology=ontology.ref,
        committee=committees[0].id,
        parameters=question.model_dump(),
        undetermined=undetermined,
        warnings=warnings,
        unresolved=unresolved,
    )
