"""The projections of every individual on a committee's features."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np

from ontocarve.formats import functional
from ontocarve.formats.concepts import shown
from ontocarve.owl.arrays import Array, map_arrays, save_arrays
from ontocarve.owl.axioms import SubClassOf
from ontocarve.owl.expressions import Class, ClassExpression
from ontocarve.owl.terms import Terms
from ontocarve.reasoning.hermit.cells import Cell

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Feature:
    key: str
    """Its functional syntax with full IRIs, which is the same in every upload."""
    expression: str
    """Its Manchester syntax, with labels."""
    iri: str | None = None
    """Set for a named class."""


@dataclass(frozen=True, eq=False)
class Table:
    """An individual is its place among the ontology's named individuals, which are in the order of IRIs."""

    features: list[Feature]
    cells: Array
    """Features × individuals, of `Cell`."""
    same: Array
    """By individual, the first one that is provably the same."""
    counts: Array
    """Features × `Cell`."""
    profiles: Array
    """The distinct rows of 2π, in which an undetermined cell counts as unknown. Profiles × features."""
    profile_of: Array
    gaps: Array
    """By individual, how many of its cells are undetermined."""
    weights: Array | None = None
    """By feature, if the committee has weights of its own."""

    @classmethod
    def of(cls, features: Sequence[Feature], cells: Array, same: Array | None = None) -> Table:
        rows = np.ascontiguousarray(projections(cells).T)
        _, first, profile_of = np.unique(
            rows.view(f"V{len(features)}").ravel(), return_index=True, return_inverse=True
        )
        return cls(
            list(features),
            cells,
            np.arange(len(rows)) if same is None else same,
            np.array([np.bincount(column, minlength=len(Cell)) for column in cells]),
            rows[first],
            profile_of,
            np.count_nonzero(cells == Cell.UNDETERMINED, axis=0),
        )

    @classmethod
    def open(cls, path: Path) -> Table:
        arrays, header = map_arrays(path)
        return cls([Feature(*feature) for feature in header["features"]], **arrays)

    def save(self, path: Path) -> None:
        arrays = {f.name: array for f in fields(self)[1:] if (array := getattr(self, f.name)) is not None}
        features = [(feature.key, feature.expression, feature.iri) for feature in self.features]
        save_arrays(path, arrays, {"version": FORMAT_VERSION, "features": features})

    @property
    def size(self) -> int:
        return self.cells.shape[1]

    @cached_property
    def places(self) -> dict[str, int]:
        """Each feature's place, by its key."""
        return {feature.key: place for place, feature in enumerate(self.features)}

    def column(self, key: str) -> Array | None:
        return self.cells[self.places[key]] if key in self.places else None


def projections(cells: Array) -> Array:
    """2π: 0, 1 or 2."""
    return np.where(cells == Cell.UNDETERMINED, np.int8(Cell.UNKNOWN), cells)


def members(column: Array) -> Array:
    """The individuals that are provably in a concept."""
    return np.flatnonzero(column == Cell.IN)


def key_of(concept: ClassExpression) -> str:
    return functional.render(concept)


def concepts_of(keys: Iterable[str]) -> list[ClassExpression]:
    inclusions = "\n".join(f"SubClassOf({key} owl:Thing)" for key in keys)
    axioms = functional.parse(f"Ontology({inclusions})").axioms
    return [axiom.sub for axiom in axioms if isinstance(axiom, SubClassOf)]


def feature_of(terms: Terms, concept: ClassExpression) -> Feature:
    return Feature(
        key_of(concept), shown(terms, concept), concept.iri if isinstance(concept, Class) else None
    )
