"""Why something follows: a minimal set of the source's axioms that entails it."""

from dataclasses import dataclass

import numpy as np

from ontocarve.extraction.index import LocalityIndex
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import StoredOntology
from ontocarve.reasoning.el.classification import is_queryable
from ontocarve.reasoning.el.profile import is_plain_el
from ontocarve.reasoning.el.theory import Theory, entailed
from ontocarve.reasoning.hermit import SMALL_ENOUGH, Reasoner, Verdict
from ontocarve.reasoning.minimisation import shrink

CONTRADICTION = ax.SubClassOf(ex.THING, ex.NOTHING)
_FIRST_TRY = 64


@dataclass(frozen=True)
class Explanation:
    verdict: Verdict
    axiom_ids: list[int]
    """Nearest to the left side first."""
    minimal: bool


def explain(index: LocalityIndex, question: ax.SubClassOf, reasoner: Reasoner) -> Explanation:
    stored, locality = index.stored, index.locality
    names = stored.find_all(signature([question]))
    module = locality.module(names, "star").axiom_ids
    steps = locality.steps(
        locality.bottom, locality.bottom.watch(module), stored.find_all(signature([question.sub]))
    )
    near = np.concatenate([NO_IDS, *(step.axiom_ids for step in steps)])
    ids: list[int] = np.concatenate((near, np.setdiff1d(module, near))).tolist()

    def by_el(some: list[int]) -> bool:
        return entailed([question], (), stored, np.array(some, np.int32))[0]

    def by_hermit(some: list[int]) -> bool | None:
        verdict = Verdict.UNDETERMINED
        if not reasoner.out_of_time:
            verdict = reasoner.load(stored.axioms(some)).entails(question)
        return None if verdict is Verdict.UNDETERMINED else verdict is Verdict.PROVED

    def is_decided(some: Array) -> bool:
        """Whether an entailment that EL does not derive is known not to hold."""
        plain = is_queryable(question.sup) and (is_plain_el(question.sub) or _is_individual(question.sub))
        return plain and not Theory((), stored, some).outside.any()

    # A chain of superclasses reads better than a detour through some other property's domain.
    direct = _without_other_properties(stored, ids, names)
    is_direct = len(direct) < len(ids) and by_el(direct)
    if is_direct or by_el(ids):
        ids = direct if is_direct else ids
        size = _FIRST_TRY
        while not by_el(ids[:size]):
            size *= 2
        ids, _ = shrink(ids[:size], by_el)
        if is_decided(np.array(ids, np.int32)):
            return Explanation(Verdict.PROVED, ids, True)
    elif is_decided(module):
        return Explanation(Verdict.REFUTED, [], False)
    elif not (follows := by_hermit(ids) if len(ids) <= SMALL_ENOUGH * 10 else None):
        return Explanation(Verdict.UNDETERMINED if follows is None else Verdict.REFUTED, [], False)
    return Explanation(Verdict.PROVED, *shrink(ids, by_hermit))


def _without_other_properties(stored: StoredOntology, axiom_ids: list[int], names: Array) -> list[int]:
    ids = np.array(axiom_ids, np.int32)
    signatures = stored.signatures.take(ids)
    is_other = np.isin(signatures.values, np.setdiff1d(stored.ids_of(ex.ObjectProperty), names))
    return np.delete(ids, signatures.rows()[is_other]).tolist()


def _is_individual(expression: ex.ClassExpression) -> bool:
    return isinstance(expression, ex.ObjectOneOf) and len(expression.individuals) == 1
