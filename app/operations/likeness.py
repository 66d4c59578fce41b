"""What the questions about similarity share: their fields, and the comparison that those describe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from ontocarve import operations
from ontocarve.distance.best_matches import (
    NO_ANCESTOR,
    AncestryMeasure,
    Combination,
    Compare,
    Likeness,
    best_matches,
    combined,
)
from ontocarve.embedding.part_whole import part_whole_properties, with_subproperties
from ontocarve.operations.classifications import classification_of
from ontocarve.operations.ontology import OpenOntology, Product
from ontocarve.operations.products import Echo
from ontocarve.operations.requests import Fields, Force, Id
from ontocarve.operations.results import Row, Term, Unresolved
from ontocarve.operations.sets import StoredSet
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import THING, Class, ObjectProperty

if TYPE_CHECKING:
    from ontocarve.distance.ancestry import Ancestry

MOST_TERMS = 2000
_ANCESTRIES_KEPT = 4
_DIGITS = 12

SimilarityMeasure = AncestryMeasure | Literal["embedding"]
Information = Literal["hierarchy", "term-sets"]
INFORMATION = "A class is informative if few classes, or few of the ontology's term sets, lie at or below it."


class SimilarityFields(Fields):
    measure: SimilarityMeasure = "lin"
    combine: Combination = Field(
        default="average",
        description="How the best matches of two lists make one figure. `jaccard` compares the lists whole.",
    )
    relations: list[str] | None = Field(
        default=None,
        max_length=1000,
        description="Properties to follow besides `is a`. By default the part-whole ones; `[]` for none.",
    )
    information: Information = Field(default="hierarchy", description=INFORMATION)
    embedding: Id | None = Field(default=None, description="For `embedding`; by default the upload's own.")
    force: Force = False

    @model_validator(mode="after")
    def _fits_the_measure(self) -> Self:
        if self.embedding is not None and self.measure != "embedding":
            raise ValueError('`embedding` needs "measure": "embedding"')
        if self.relations is not None and self.measure == "embedding":
            raise ValueError("`relations` are not for the measure `embedding`")
        return self


class BestMatch(Row):
    term: Term
    match: Term
    similarity: float
    ancestor: Term | None = Field(description="Their most informative common ancestor.")


class Basis(Echo):
    measure: SimilarityMeasure
    relations: list[Term] = Field(description="The properties that were followed besides `is a`.")
    embedding: str | None
    unresolved: Unresolved


@dataclass(frozen=True)
class _ClassSets:
    """The term sets that hold a class, by name."""

    state: object
    headers: list[StoredSet]
    """Without their members."""
    rows: Ragged
    """Their classes."""

    @classmethod
    def of(cls, ontology: OpenOntology, state: object) -> Self:
        sets = ontology.sets.listed()[0]
        members = operations.rankers.as_known_sets(ontology, sets).rows
        kept = np.isin(members.values, ontology.stored.ids_of(Class))
        places, rows = np.unique(members.rows()[kept], return_inverse=True)
        headers = [replace(sets[place], members=[]) for place in places.tolist()]
        return cls(state, headers, Ragged.grouped(rows, members.values[kept], len(places)))


class _Kept:
    """What stays in memory between the questions to one ontology. Each field is replaced whole."""

    def __init__(self, _: Path) -> None:
        self.part_whole: Array | None = None
        self.ancestries: dict[bytes, Ancestry] = {}
        self.sets: _ClassSets | None = None
        self.information: tuple[object, object, Array] | None = None


@dataclass
class Comparison:
    ontology: OpenOntology
    request: SimilarityFields
    unresolved: list[str] = field(default_factory=list)

    def classes(self, *lists: Sequence[str]) -> list[Array]:
        if max(map(len, lists)) > MOST_TERMS:
            raise InputError("too_many_terms", f"A list to compare may have {MOST_TERMS:,} classes.")
        resolve = partial(self.ontology.terms.resolve, kinds=[Class], force=self.request.force)
        # One refusal names the faults of every list.
        self.unresolved = resolve([term for terms in lists for term in terms]).unresolved
        found = [resolve(terms).ids for terms in lists]
        if not all(found):
            raise InputError("no_terms", "A list to compare names no class.")
        return [np.array(ids) for ids in found]

    def scores(self, query: Array, rows: Ragged) -> Array:
        if self.request.measure == "jaccard":
            return self._ancestry.jaccard(query, rows).round(_DIGITS)
        return combined(self._compare, query, rows, self.request.combine).round(_DIGITS)

    def matches(self, query: Array, rows: Ragged) -> Iterator[list[BestMatch]]:
        term = cache(lambda entity_id: self.ontology.term(THING if entity_id == NO_ANCESTOR else entity_id))
        has_ancestors = self.request.measure != "embedding"
        for row in zip(*(part.tolist() for part in best_matches(self._compare, query, rows)), strict=True):
            yield [
                BestMatch(
                    term=term(one),
                    match=term(partner),
                    similarity=round(score, _DIGITS),
                    ancestor=term(ancestor) if has_ancestors else None,
                )
                for one, partner, score, ancestor in zip(query.tolist(), *row, strict=True)
            ]

    def basis(self) -> Basis:
        by_embedding = self.request.measure == "embedding"
        return Basis(
            ontology=self.ontology.ref,
            parameters=self.request.model_dump(),
            measure=self.request.measure,
            relations=[] if by_embedding else list(map(self.ontology.term, self._relations.tolist())),
            embedding=self._embedding.id if by_embedding else None,
            unresolved=self.unresolved,
        )

    @cached_property
    def sets(self) -> _ClassSets:
        state, sets = self.ontology.sets.state(), self._kept.sets
        if sets is None or sets.state != state:
            self._kept.sets = sets = _ClassSets.of(self.ontology, state)
        if not len(sets.rows):
            detail = (
                "The ontology has no term set of classes. Create some, or load an annotation file as sets."
            )
            raise InputError("no_term_sets", detail)
        return sets

    @cached_property
    def _compare(self) -> Compare:
        if self.request.measure == "embedding":
            return partial(
                self._cosines, operations.rankers.open_embedding(self.ontology, self._embedding).units
            )
        return partial(self._ancestry.likeness, measure=self.request.measure, information=self._information)

    @cached_property
    def _kept(self) -> _Kept:
        return self.ontology.opened(_Kept)

    @cached_property
    def _relations(self) -> Array:
        stored, named = self.ontology.stored, self.request.relations
        if named is not None:
            ids = self.ontology.terms.resolve(named, [ObjectProperty]).ids
            return with_subproperties(stored, ids) if ids else np.empty(0, np.int32)
        if self._kept.part_whole is None:
            self._kept.part_whole = part_whole_properties(stored)
        return self._kept.part_whole

    @cached_property
    def _ancestry(self) -> "Ancestry":
        from ontocarve.distance.ancestry import Ancestry

        key, kept = self._relations.tobytes(), self._kept.ancestries
        if key in kept:
            return kept[key]
        ancestry = Ancestry(classification_of(self.ontology), self._relations)
        self._kept.ancestries = dict([*kept.items(), (key, ancestry)][-_ANCESTRIES_KEPT:])
        return ancestry

    @property
    def _information(self) -> Array:
        if self.request.information == "hierarchy":
            return self._ancestry.information
        ancestry, sets, kept = self._ancestry, self.sets, self._kept.information
        if kept is None or kept[0] is not ancestry or kept[1] is not sets:
            self._kept.information = kept = ancestry, sets, ancestry.information_from(sets.rows)
        return kept[2]

    @cached_property
    def _embedding(self) -> Product:
        return operations.rankers.find_embedding(self.ontology, self.request.embedding)

    def _cosines(self, units: Array, one: int, others: Array) -> Likeness:
        if not units[one].any():
            detail = f"The embedding knows nothing of {self.ontology.stored.iris[one]}. Use another measure."
            raise InputError("no_vector", detail)
        cosines = (units[others] @ units[one]).astype(float).clip(max=1).round(6)
        return Likeness(cosines, np.full(len(others), NO_ANCESTOR))
