"""How alike classes, or lists of classes, are. Unlike a distance, it needs no individuals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from ontocarve.distance.best_matches import (
    NO_ANCESTOR,
    AncestryMeasure,
    Combination,
    Compare,
    Similarities,
    best_matches,
    combined,
)
from ontocarve.embedding.part_whole import part_whole_properties, with_subproperties
from ontocarve.operations.classifications import classification_of
from ontocarve.operations.ontology import OpenOntology, Product
from ontocarve.operations.operation import operation
from ontocarve.operations.products import WithParameters
from ontocarve.operations.requests import Fields, Force, Id, examples
from ontocarve.operations.results import Row, Term, Unresolved
from ontocarve.operations.set_storage import StoredSet
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import THING, Class, ObjectProperty

if TYPE_CHECKING:
    from ontocarve.distance.ancestry import Ancestry

MOST_TERMS = 2000
_DIGITS = 12

Classes = Annotated[
    Annotated[str, Field(min_length=1, max_length=20_000)] | list[Annotated[str, Field(max_length=20_000)]],
    Field(description="A named class, or a list of them."),
]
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


class Basis(WithParameters):
    measure: SimilarityMeasure
    relations: list[Term] = Field(description="The properties that were followed besides `is a`.")
    embedding: str | None
    unresolved: Unresolved


@dataclass(frozen=True, eq=False)
class _ClassSets:
    """The term sets that hold a class, by name."""

    headers: list[StoredSet]
    """The sets without their members."""
    rows: Ragged
    """The classes in each set."""

    @classmethod
    def of(cls, ontology: OpenOntology) -> Self:
        from ontocarve.operations.rankers import as_known_sets

        sets = ontology.sets.listed()[0]
        members = as_known_sets(ontology, sets).rows
        kept = np.isin(members.values, ontology.stored.ids_of(Class))
        places, rows = np.unique(members.rows()[kept], return_inverse=True)
        headers = [replace(sets[place], members=[]) for place in places.tolist()]
        return cls(headers, Ragged.grouped(rows, members.values[kept], len(places)))


@dataclass
class Comparison:
    ontology: OpenOntology
    request: SimilarityFields
    unresolved: list[str] = field(default_factory=list)

    def classes(self, *lists: Sequence[str]) -> list[Array]:
        if max(map(len, lists)) > MOST_TERMS:
            raise InputError("too_many_terms", f"A list to compare may have {MOST_TERMS:,} classes.")
        resolve = partial(self.ontology.terms.resolve, kinds=[Class], force=self.request.force)
        # Resolved together, so that one error names the unknown terms of every list.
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
        ontology = self.ontology
        sets = ontology.remembered("class sets", ontology.sets.state(), lambda: _ClassSets.of(ontology))
        if not len(sets.rows):
            detail = (
                "The ontology has no term set of classes. Create some, or load an annotation file as sets."
            )
            raise InputError("no_term_sets", detail)
        return sets

    @cached_property
    def _compare(self) -> Compare:
        if self.request.measure != "embedding":
            return partial(
                self._ancestry.likeness, measure=self.request.measure, information=self._information
            )
        from ontocarve.operations.rankers import open_embedding

        return partial(self._cosines, open_embedding(self.ontology, self._embedding).units)

    @cached_property
    def _relations(self) -> Array:
        stored, named = self.ontology.stored, self.request.relations
        if named is not None:
            ids = self.ontology.terms.resolve(named, [ObjectProperty]).ids
            return with_subproperties(stored, ids) if ids else np.empty(0, np.int32)
        return self.ontology.remembered("part-whole", None, lambda: part_whole_properties(stored))

    @cached_property
    def _ancestry(self) -> "Ancestry":
        from ontocarve.distance.ancestry import Ancestry

        ontology, relations = self.ontology, self._relations
        # Cached under separate names, so that other relations do not evict the two usual ancestries.
        name = "ancestry", self.request.relations is None, bool(len(relations))
        return ontology.remembered(
            name, relations.tolist(), lambda: Ancestry(classification_of(ontology), relations)
        )

    @property
    def _information(self) -> Array:
        if self.request.information == "hierarchy":
            return self._ancestry.information
        ancestry, sets = self._ancestry, self.sets
        return self.ontology.remembered(
            "information", (ancestry, sets), lambda: ancestry.information_from(sets.rows)
        )

    @cached_property
    def _embedding(self) -> Product:
        from ontocarve.operations.rankers import find_embedding

        return find_embedding(self.ontology, self.request.embedding)

    def _cosines(self, units: Array, one: int, others: Array) -> Similarities:
        if not units[one].any():
            detail = f"The embedding knows nothing of {self.ontology.stored.iris[one]}. Use another measure."
            raise InputError("no_vector", detail)
        cosines = (units[others] @ units[one]).astype(float).clip(max=1).round(6)
        return Similarities(cosines, np.full(len(others), NO_ANCESTOR))


class SimilarityQuestion(SimilarityFields):
    model_config = examples({"a": "Football", "b": "Tennis", "measure": "lin"})

    a: Classes = Field(kw_only=False)
    b: Classes = Field(kw_only=False)


class Similarity(Basis):
    similarity: float = Field(description="Larger is more alike. Resnik's is in bits, `embedding` a cosine.")
    a: Term | list[Term]
    b: Term | list[Term]
    ancestor: Term | None = Field(description="The most informative common ancestor of the best match.")
    matches: list[BestMatch] = Field(description="For each class of `a`, the most like it in `b`.")
    reverse_matches: list[BestMatch] = Field(description="For each class of `b`, the most like it in `a`.")


@operation("question", "similarity", SimilarityQuestion, derives=True)
def measure_similarity(ontology: OpenOntology, request: SimilarityQuestion) -> Similarity:
    """The similarity of two classes or lists of classes, by shared ancestors or by embedding.

    >>> leisure.similarity("football", "football").similarity
    1.0
    >>> leisure.similarity(["football", "tennis"], ["tennis"], combine="maximum").similarity
    1.0
    """
    sides = [[side] if isinstance(side, str) else side for side in (request.a, request.b)]
    comparison = Comparison(ontology, request)
    a, b = comparison.classes(*sides)
    (forward,) = comparison.matches(a, Ragged.of([b.tolist()]))
    (backward,) = comparison.matches(b, Ragged.of([a.tolist()]))
    shown_a, shown_b = (
        matches[0].term if isinstance(side, str) else [each.term for each in matches]
        for side, matches in ((request.a, forward), (request.b, backward))
    )
    return Similarity(
        similarity=comparison.scores(a, Ragged.of([b.tolist()]))[0],
        a=shown_a,
        b=shown_b,
        ancestor=max(forward, key=lambda each: each.similarity).ancestor,
        matches=forward,
        reverse_matches=backward,
        **vars(comparison.basis()),
    )
