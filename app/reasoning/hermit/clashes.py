"""The axioms that make an ontology inconsistent."""

from collections.abc import Iterable
from dataclasses import dataclass

from ontocarve.owl.axioms import Axiom, LogicalAxiom
from ontocarve.owl.expressions import Individual
from ontocarve.owl.signature import parts
from ontocarve.reasoning.hermit.reasoner import Reasoner, Verdict


@dataclass(frozen=True)
class Clash:
    axioms: list[Axiom]
    """Inconsistent on their own."""
    minimal: bool
    """Whether each of them was shown to be needed."""


def find_clash(reasoner: Reasoner, inconsistent: Iterable[Axiom]) -> Clash:
    """Drops ever smaller runs of axioms for as long as the rest stays inconsistent."""
    axioms = _by_neighbourhood([axiom for axiom in inconsistent if isinstance(axiom, LogicalAxiom)])
    size, minimal = len(axioms), True
    while size > 1 and not reasoner.out_of_time:
        size, minimal = (min(size, len(axioms)) + 1) // 2, True
        for start in reversed(range(0, len(axioms), size)):
            if reasoner.out_of_time:
                break
            rest = axioms[:start] + axioms[start + size :]
            verdict = reasoner.load(rest).consistency()
            if verdict is Verdict.REFUTED:
                axioms = rest
            minimal &= verdict is not Verdict.UNDETERMINED
    return Clash(axioms, minimal and not reasoner.out_of_time)


def _by_neighbourhood(axioms: list[Axiom]) -> list[Axiom]:
    """The TBox, then the facts by individual, so that a clash lies in few runs."""

    def individual(axiom: Axiom) -> str:
        return min((repr(part) for part in parts(axiom) if isinstance(part, Individual)), default="")

    return sorted(axioms, key=individual)
