"""Asking whether an ontology entails many axioms, and the tally of its answers."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.locality import ModuleType
from ontocarve.extraction.modules import extract_module
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.axioms import (
    ClassAssertion,
    Declaration,
    DisjointClasses,
    EquivalentClasses,
    LogicalAxiom,
    SubClassOf,
)
from ontocarve.owl.expressions import DataHasValue, Entity, ObjectHasValue
from ontocarve.owl.signature import parts, signature
from ontocarve.reasoning.el.classification import Classification
from ontocarve.reasoning.el.classifying import classify
from ontocarve.reasoning.el.profile import is_plain_el
from ontocarve.reasoning.el.projection import Projection
from ontocarve.reasoning.el.theory import entailed, is_too_wide
from ontocarve.reasoning.hermit import Reasoner, Theory, Verdict

AXIOMS_PER_MODULE = 200
SECONDS_BY_PASS = (5, 60, float("inf"))
"""Seconds for one question, in each pass over those that are still open."""


@dataclass(frozen=True)
class Check:
    proved: int = 0
    refuted: list[LogicalAxiom] = field(default_factory=list)
    undetermined: list[LogicalAxiom] = field(default_factory=list)
    unfinished: str | None = None
    """Why the axioms to check could not all be listed, if so."""
    sampled: bool = False

    @classmethod
    def of(cls, verdicts: Mapping[LogicalAxiom, Verdict], sampled: bool = False) -> "Check":
        refuted, undetermined = (
            [axiom for axiom, verdict in verdicts.items() if verdict is wanted]
            for wanted in (Verdict.REFUTED, Verdict.UNDETERMINED)
        )
        return cls(len(verdicts) - len(refuted) - len(undetermined), refuted, undetermined, sampled=sampled)

    @property
    def verdict(self) -> Verdict:
        if self.refuted:
            return Verdict.REFUTED
        return Verdict.UNDETERMINED if self.undetermined or self.unfinished else Verdict.PROVED


def overall(checks: Iterable[Check]) -> Verdict:
    verdicts = {check.verdict for check in checks}
    return next((v for v in (Verdict.REFUTED, Verdict.UNDETERMINED) if v in verdicts), Verdict.PROVED)


class Side:
    """One of two ontologies under comparison.

    A question goes to the EL reasoner first. HermiT sees only the module of what that leaves open.
    """

    def __init__(
        self, index: LocalityIndex, reasoner: Reasoner, classification: Classification | None = None
    ) -> None:
        self.stored, self.reasoner, self.index = index.stored, reasoner, index
        self.classification = classification or classify(index.stored)
        self.limitations: dict[str, None] = {}

    def stated(self, axioms: Collection[LogicalAxiom]) -> set[LogicalAxiom]:
        """Those of the axioms that this ontology states."""
        names = self.stored.find_all(signature(axioms))
        own = self.stored.axioms_with(names[self.stored.built_in[names]])
        own = distinct(own, Projection(self.classification, names).stated())
        return set(self.stored.axioms(own)).intersection(axioms)

    def module_ids(self, names: Iterable[Entity], type: ModuleType) -> Array:
        return extract_module(self.index, self.stored.find_all(names), type).axiom_ids

    def module(self, names: Iterable[Entity], type: ModuleType) -> list[LogicalAxiom]:
        return self.stored.axioms(self.module_ids(names, type))

    def is_in_el(self, axiom_ids: Array) -> bool:
        """Whether the EL reasoner uses the whole of each axiom."""
        return not np.isin(self.classification.outside, axiom_ids).any()

    def theory(self, names: Sequence[Entity], extra: Iterable[LogicalAxiom] = ()) -> Theory:
        """HermiT on the ⊥-module. That is larger than the star module, so it also tests that one."""
        return self.reasoner.load([*map(Declaration, names), *self.module(names, "bot"), *extra])

    def check(self, axioms: Iterable[LogicalAxiom], sampled: bool = False, with_hermit: bool = True) -> Check:
        verdicts = dict.fromkeys(axioms, Verdict.UNDETERMINED)
        verdicts |= dict.fromkeys(self.stated(verdicts), Verdict.PROVED)
        if not self.reasoner.out_of_time:
            verdicts |= self._by_el([a for a, verdict in verdicts.items() if verdict is not Verdict.PROVED])
        for seconds in SECONDS_BY_PASS if with_hermit else ():
            pending = [axiom for axiom, verdict in verdicts.items() if verdict is Verdict.UNDETERMINED]
            if not pending or self.reasoner.out_of_time:
                break
            for theory, batch in self._batches(pending):
                # Consistency is decided first, since the short time limit is not meant for the whole ABox.
                theory.consistency()
                with self.reasoner.patience(seconds):
                    verdicts |= {axiom: theory.entails(axiom) for axiom in batch}
                self.limitations |= dict.fromkeys(theory.limitations())
        return Check.of(verdicts, sampled)

    def _by_el(self, axioms: list[LogicalAxiom]) -> dict[LogicalAxiom, Verdict]:
        axioms = [a for a in axioms if not is_too_wide(a)]
        if not axioms:
            return {}
        module = self.module_ids(signature(axioms), "star")
        is_complete = self.is_in_el(module)
        return {
            axiom: Verdict.PROVED if follows else Verdict.REFUTED
            for axiom, follows in zip(axioms, entailed(axioms, (), self.stored, module), strict=True)
            if follows or (is_complete and _is_plain(axiom))
        }

    def _batches(self, axioms: list[LogicalAxiom]) -> Iterator[tuple[Theory, list[LogicalAxiom]]]:
        whole = self.module_ids(signature(axioms), "star")
        rest = []
        for start in range(0, len(axioms), AXIOMS_PER_MODULE):
            if self.reasoner.out_of_time:
                return
            batch = axioms[start : start + AXIOMS_PER_MODULE]
            own = self.module_ids(signature(batch), "star")
            # Modules that are much of the whole are not worth loading one by one.
            if 3 * len(own) > len(whole):
                rest += batch
            else:
                yield self.reasoner.load(self.stored.axioms(own)), batch
        if rest:
            yield self.reasoner.load(self.stored.axioms(whole)), rest


def _is_plain(axiom: LogicalAxiom) -> bool:
    """Whether it is a question about classes that EL's rules decide for any ontology in EL."""
    return (
        isinstance(axiom, SubClassOf | EquivalentClasses | DisjointClasses | ClassAssertion)
        and is_plain_el(axiom)
        and not any(isinstance(part, ObjectHasValue | DataHasValue) for part in parts(axiom))
    )
