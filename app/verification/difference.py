"""Logical difference: what one ontology entails over a signature and another does not.

If a uniform interpolant of the first is exact, there is a difference just when the second fails to entail
one of its axioms, and those axioms are the witnesses.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from ontocarve.forgetting.interpolants import Options, interpolate
from ontocarve.owl.axioms import LogicalAxiom
from ontocarve.owl.expressions import AnonymousIndividual, Entity
from ontocarve.owl.progress import Progress, unreported, within
from ontocarve.owl.signature import parts
from ontocarve.reasoning.hermit import Verdict
from ontocarve.verification.checks import Check, Side
from ontocarve.verification.consequences import Consequences

Completeness = Literal["complete", "class-inclusions", "partial"]

_OF_LEVEL: dict[str, Completeness] = {"model-exact": "complete", "consequence-exact": "class-inclusions"}


@dataclass(frozen=True)
class Difference:
    checks: dict[str, Check]
    """A refuted axiom is a witness."""
    completeness: Completeness
    """Which of the first's consequences follow once the witnesses are added to the second."""

    @property
    def witnesses(self) -> list[LogicalAxiom]:
        return list(dict.fromkeys(axiom for check in self.checks.values() for axiom in check.refuted))

    @property
    def undetermined(self) -> list[LogicalAxiom]:
        return list(dict.fromkeys(axiom for check in self.checks.values() for axiom in check.undetermined))

    @property
    def exists(self) -> Verdict:
        if self.witnesses:
            return Verdict.PROVED
        return Verdict.REFUTED if self.completeness == "complete" else Verdict.UNDETERMINED


def difference(
    first: Side, second: Side, names: Collection[Entity], progress: Progress = unreported
) -> Difference:
    """`names` must hold the first's individuals, which an interpolant always keeps."""
    reasoner = first.reasoner
    progress(0, "comparing modules")
    module = first.module(names, "star")
    with reasoner.share_of_time(0.15):
        whole = second.check(module)
    if whole.verdict is Verdict.PROVED and _is_entailed_jointly(module, second):
        return Difference({"module": whole}, "complete")

    options = Options(seconds=reasoner.time_left / 3, keep_stated=True, is_bounded=False, keep_universal=True)
    _, stated, derived = interpolate(
        first.index, first.stored.find_all(names), options, within(progress, 0.1, 0.4)
    )
    axioms = [*first.stored.axioms(stated), *derived.axioms]
    progress(0.4, "checking the interpolant")
    with reasoner.share_of_time(0.6):
        check = second.check(axioms)
    decided = not check.undetermined and _is_entailed_jointly(axioms, second)
    completeness = _OF_LEVEL.get(derived.level, "partial") if decided else "partial"
    if completeness == "complete" and not check.refuted:
        return Difference({"interpolant": check}, completeness)
    simple = Consequences(first, second, names).check_all(within(progress, 0.6, 1))
    return Difference({"interpolant": check} | simple, completeness)


def _is_entailed_jointly(axioms: list[LogicalAxiom], second: Side) -> bool:
    """Axioms that share an anonymous individual say more together than one by one."""
    anonymous = [a for a in axioms if any(isinstance(part, AnonymousIndividual) for part in parts(a))]
    return len(second.stated(anonymous)) == len(set(anonymous))
