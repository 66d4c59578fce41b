"""The axioms that one extraction may use, and a bound on how many of them it may decode."""

import math
from dataclasses import dataclass, field

from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.locality import Module, ModuleType
from ontocarve.owl.arrays import Array
from ontocarve.owl.axioms import Axiom, LogicalAxiom
from ontocarve.owl.expressions import Entity
from ontocarve.owl.stored import StoredOntology


class OverBudget(Exception):
    """The extraction is larger than its caller wants to wait for."""


@dataclass
class Scope:
    index: LocalityIndex
    without: int = 0
    """Axioms with any of these traits are out of scope."""
    budget: float = math.inf
    """How many more axioms may be handled as Python objects."""
    axiom_ids: dict[Axiom, int] = field(default_factory=dict)
    """Of every axiom decoded so far."""

    @property
    def stored(self) -> StoredOntology:
        return self.index.stored

    def spend(self, axioms: float) -> None:
        self.budget -= axioms
        if self.budget < 0:
            raise OverBudget

    def module(self, entity_ids: Array, type: ModuleType, without: int = 0) -> Module:
        return self.index.locality.module(entity_ids, type, self.without | without)

    def mentioning(self, entity_ids: Array, trait: int = 0) -> Array:
        """The axioms, with that trait if one is given, that mention any of the entities."""
        ids = self.stored.axioms_with(entity_ids)
        return ids[self.index.locality.traits[ids] & (self.without | trait) == trait]

    def among(self, axiom_ids: Array) -> Array:
        """Those of the axioms that are in scope."""
        return axiom_ids[self.index.locality.traits[axiom_ids] & self.without == 0]

    def decoded(self, axiom_ids: Array) -> list[LogicalAxiom]:
        self.spend(len(axiom_ids))
        axioms = self.stored.axioms(axiom_ids)
        self.axiom_ids.update(zip(axioms, axiom_ids.tolist(), strict=True))
        return axioms

    def entities(self, entity_ids: Array) -> set[Entity]:
        return set(map(self.stored.entity, entity_ids.tolist()))
