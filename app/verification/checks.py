"""Asking whether an ontology entails many axioms, and the tally of its answers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.locality import ModuleType
from ontocarve.extraction.modules import extract_module
from ontocarve.owl.arrays import Array
from ontocarve.owl.axioms import Declaration, LogicalAxiom
from ontocarve.owl.expressions import Entity
from ontocarve.owl.signature import signature
from ontocarve.reasoning.hermit import Reasoner, Theory, Verdict
from ontocarve.reasoning.hermit.limitations import limitations

AXIOMS_PER_MODULE = 200
PATIENCE = (5, 60, float("inf"))
"""Seconds for one question, in each pass over those that are still open."""


@dataclass(frozen=True)
class Check:
    proved: int = 0
    refuted: list[LogicalAxiom] = field(default_factory=list)
    undetermined: list[LogicalAxiom] = field(default_factory=list)
    unfinished: str | None = None
    """Why some of the axioms to ask about could not even be listed."""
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
    """One of two ontologies under comparison. HermiT only ever sees the module that a question needs."""

    def __init__(self, index: LocalityIndex, reasoner: Reasoner) -> None:
        self.stored, self.reasoner, self._index = index.stored, reasoner, index
        self.limitations: dict[str, None] = {}

    @cached_property
    def stated(self) -> frozenset[LogicalAxiom]:
        return frozenset(self.stored.axioms())

    def module(self, names: Iterable[Entity], type: ModuleType) -> list[LogicalAxiom]:
        return self.stored.axioms(self._module_ids(names, type))

    def theory(self, names: Sequence[Entity], extra: Iterable[LogicalAxiom] = ()) -> Theory:
        """The ⊥-module, which is larger than the star module and so also puts that one to the test."""
        return self.reasoner.load([*map(Declaration, names), *self.module(names, "bot"), *extra])

    def check(self, axioms: Iterable[LogicalAxiom], sampled: bool = False) -> Check:
        verdicts = {a: Verdict.PROVED if a in self.stated else Verdict.UNDETERMINED for a in axioms}
        for seconds in PATIENCE:
            pending = [axiom for axiom, verdict in verdicts.items() if verdict is Verdict.UNDETERMINED]
            if not pending or self.reasoner.out_of_time:
                break
            for theory, batch in self._batches(pending):
                # Settled first, since the short patience is not meant for the whole ABox.
                theory.consistency()
                with self.reasoner.patience(seconds):
                    verdicts |= {axiom: theory.entails(axiom) for axiom in batch}
                self.limitations |= dict.fromkeys(limitations(theory))
        return Check.of(verdicts, sampled)

    def _batches(self, axioms: list[LogicalAxiom]) -> Iterator[tuple[Theory, list[LogicalAxiom]]]:
        whole = self._module_ids(signature(axioms), "star")
        rest = []
        for start in range(0, len(axioms), AXIOMS_PER_MODULE):
            if self.reasoner.out_of_time:
                return
            batch = axioms[start : start + AXIOMS_PER_MODULE]
            own = self._module_ids(signature(batch), "star")
            # Modules that are much of the whole are not worth loading one by one.
            if 3 * len(own) > len(whole):
                rest += batch
            else:
                yield self.reasoner.load(self.stored.axioms(own)), batch
        if rest:
            yield self.reasoner.load(self.stored.axioms(whole)), rest

    def _module_ids(self, names: Iterable[Entity], type: ModuleType) -> Array:
        return extract_module(self._index, self.stored.find_all(names), type).axiom_ids
