"""A classification as seen through a signature: the hierarchy and the relations among the kept names."""

from functools import cache, cached_property
from typing import Any

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, Ragged, distinct, paired, unpaired
from ontocarve.owl.closure import successors
from ontocarve.owl.hierarchy import subsumption
from ontocarve.reasoning.el.classification import Classification
from ontocarve.reasoning.el.graph import Ends


class Projection:
    """Kept classes that are equivalent are represented by the first of them."""

    def __init__(self, classification: Classification, signature: Array) -> None:
        self.classification, self.stored = classification, classification.stored
        self.signature = distinct(signature[~self.stored.built_in[signature]])
        self.entity: Any = cache(self.stored.entity)
        satisfiable = classification.classes(self.signature)
        self._synonyms = successors(
            zip(classification.leaders[satisfiable].tolist(), satisfiable.tolist(), strict=True)
        )
        self.classes = np.array([same[0] for same in self._synonyms.values()], np.int32)
        self.individuals = classification.individuals(self.signature)
        self.properties = self._of_kind(ex.ObjectProperty)
        self.data_properties = self._of_kind(ex.DataProperty)

    def stated(self) -> Array:
        """The ids of the source's axioms that mention nothing else."""
        return self.stored.axioms_over(self.signature, self.stored.axioms_with(self.signature))

    def nearest(self, starts: Ragged, wanted: Array) -> Ragged:
        """For each row of vertices, the first wanted ones on each way up. One may be above another."""
        up = self.classification.up
        return self.classification.follow(up, None, starts, self.classification.mask(wanted), Ends.FIRST)

    def above(self, names: Array, wanted: Array) -> Ragged:
        """The same for what is strictly above each class or individual."""
        found = self.nearest(self.classification.up.is_a.take(self.classification.leaders[names]), wanted)
        proper = found.values != names[found.rows()]
        return Ragged.grouped(found.rows()[proper], found.values[proper], len(names))

    @cached_property
    def parents(self) -> Ragged:
        """By place in `classes`, the direct superclasses among them."""
        near = self.above(self.classes, self.classes)
        rows, ids = near.rows(), near.values
        several = np.flatnonzero(np.diff(near.offsets) > 1)
        grand = near.take(self.classes.searchsorted(near.take(several).values))
        starts = Ragged(grand.offsets[near.take(several).offsets], grand.values)
        further = self.classification.follow(
            self.classification.up, None, starts, self.classification.mask(self.classes)
        )
        direct = ~np.isin(paired(rows, ids), paired(several[further.rows()], further.values))
        return Ragged.grouped(rows[direct], ids[direct], len(self.classes))

    def hierarchy(self) -> list[ax.Axiom]:
        """The inferred hierarchy of the classes, with no redundant parent, and the empty ones."""
        entity, parents = self.entity, self.parents
        empty = np.intersect1d(self.signature, self.classification.unsatisfiable)
        universal = self._synonyms.get(self.classification.top, [])[:1]
        return [
            *(ax.EquivalentClasses(tuple(map(entity, same))) for same in self._synonyms.values() if same[1:]),
            *(ax.SubClassOf(ex.THING, entity(each)) for each in universal),
            *(ax.SubClassOf(entity(each), ex.NOTHING) for each in empty.tolist()),
            *map(
                ax.SubClassOf,
                *(map(entity, ids.tolist()) for ids in (self.classes[parents.rows()], parents.values)),
            ),
        ]

    @cached_property
    def super_properties(self) -> dict[int, set[int]]:
        """Each kept property's kept super-properties, without itself."""
        kept = {*self.properties.tolist(), *self.data_properties.tolist()}
        return {
            r: kept.intersection(self.classification.super_properties(r).tolist()) - {r} for r in sorted(kept)
        }

    def property_hierarchy(self) -> list[ax.Axiom]:
        above = self.super_properties
        strictly = {r: {s for s in supers if r not in above[s]} for r, supers in above.items()}
        return [
            subsumption(self.entity(r), self.entity(s))
            for r, supers in above.items()
            for s in sorted(supers.difference(*(strictly[between] for between in strictly[r])))
        ]

    def relations(self, subjects: Array) -> list[ax.Axiom]:
        """Axioms that, with both hierarchies, entail each A ⊑ ∃r.B of the subjects. Some may be redundant."""
        classification, classes = self.classification, self.classes
        subjects = classes[np.isin(classification.leaders[classes], classification.leaders[subjects])]
        wanted, inheritors = classification.mask(classes), self.above(subjects, subjects)
        inheritors = Ragged.grouped(
            subjects.searchsorted(inheritors.values), inheritors.rows(), len(subjects)
        )
        found = {
            r: classification.follow(classification.up, r, Ragged.singly(subjects), wanted)
            for r in self.properties.tolist()
        }
        axioms: list[ax.Axiom] = []
        for r, fillers in found.items():
            rows, ids = fillers.rows(), fillers.values
            wider, inheriting = self.parents.take(classes.searchsorted(ids)), inheritors.take(rows)
            implied = [
                paired(rows[wider.rows()], wider.values),
                paired(inheriting.values, ids[inheriting.rows()]),
            ]
            for q, supers in self.super_properties.items():
                if r in supers and q not in self.super_properties[r]:
                    implied.append(paired(found[q].rows(), found[q].values))
            rows, ids = unpaired(np.setdiff1d(paired(rows, ids), np.concatenate(implied)))
            for a, b in zip(subjects[rows].tolist(), ids.tolist(), strict=True):
                axioms.append(
                    ax.SubClassOf(self.entity(a), ex.ObjectSomeValuesFrom(self.entity(r), self.entity(b)))
                )
        return axioms

    def _of_kind(self, kind: type[ex.Entity]) -> Array:
        return self.signature[self.stored.is_kind(self.signature, kind)]
