"""The axioms that make an ontology inconsistent."""

from collections.abc import Iterable
from dataclasses import dataclass

from ontocarve.owl.axioms import Axiom, LogicalAxiom
from ontocarve.owl.expressions import Individual
from ontocarve.owl.signature import parts
from ontocarve.reasoning.hermit.reasoner import Reasoner, Verdict
from ontocarve.reasoning.minimisation import shrink


@dataclass(frozen=True)
class Clash:
    axioms: list[Axiom]
    """Inconsistent on their own."""
    minimal: bool
    """Whether each of them was shown to be needed."""


def find_clash(reasoner: Reasoner, inconsistent: Iterable[Axiom]) -> Clash:
    def clash(axioms: list[Axiom]) -> bool | None:
        verdict = Verdict.UNDETERMINED if reasoner.out_of_time else reasoner.load(axioms).consistency()
        return None if verdict is Verdict.UNDETERMINED else verdict is Verdict.REFUTED

    logical: list[Axiom] = [axiom for axiom in inconsistent if isinstance(axiom, LogicalAxiom)]
    return Clash(*shrink(_by_neighbourhood(logical), clash))


def _by_neighbourhood(axioms: list[Axiom]) -> list[Axiom]:
    """The TBox, then the facts by individual, so that a clash lies in few runs."""

    def individual(axiom: Axiom) -> str:
        return min((repr(part) for part in parts(axiom) if isinstance(part, Individual)), default="")

    return sorted(axioms, key=individual)
