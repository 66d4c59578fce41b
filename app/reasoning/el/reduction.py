"""Leaving out the inclusions that the others imply."""

from collections.abc import Iterable, Sequence

from ontocarve.owl import axioms as ax
from ontocarve.reasoning.el.profile import is_plain_el
from ontocarve.reasoning.el.theory import Theory, inclusions

_ONE_INCLUSION = (
    ax.SubClassOf,
    ax.ObjectPropertyDomain,
    ax.ClassAssertion,
    ax.ObjectPropertyAssertion,
    ax.DataPropertyAssertion,
)


def reduced(axioms: Iterable[ax.AnyAxiom], fixed: Iterable[ax.Axiom] = ()) -> list[ax.AnyAxiom]:
    """The distinct axioms, without the inclusions and assertions that follow from the rest and `fixed`.

    Only what is in plain EL counts as a reason, so that an EL reasoner loses nothing either.
    """
    distinct = list(dict.fromkeys(axioms))
    usable = list(filter(is_plain_el, distinct))
    candidates = [
        axiom
        for axiom in usable
        if isinstance(axiom, _ONE_INCLUSION)
        or (isinstance(axiom, ax.DisjointClasses) and len(axiom.operands) == 2)
    ]
    spare = set(candidates)
    others = [axiom for axiom in usable if axiom not in spare] + [
        axiom for axiom in fixed if is_plain_el(axiom)
    ]
    spare.difference_update(without_redundant(candidates, others))
    return [axiom for axiom in distinct if axiom not in spare]


def without_redundant(candidates: Sequence[ax.AnyAxiom], fixed: Iterable[ax.Axiom] = ()) -> list[ax.AnyAxiom]:
    """Candidates that entail all the others together with `fixed`, and of which none can be spared.

    Each must amount to one class inclusion. Where there is a choice, the earlier ones go.
    """
    pairs = [
        (axiom.sub, axiom.sup) if isinstance(axiom, ax.SubClassOf) else (inclusions(axiom) or [])[0]
        for axiom in candidates
    ]
    theory = Theory(fixed, premises=(a for a, _ in pairs), goals=(b for _, b in pairs), optional=pairs)
    told, places = theory.rules.told, theory.switches.tolist()
    effects, on = told[places].tolist(), [True] * len(pairs)
    premises = [theory.premise[sub] for sub, _ in pairs]

    def switch(i: int, state: bool) -> None:
        on[i] = state
        told[places[i]] = theory.implied.atoms[places[i]] = effects[i] if state else theory.rules.top

    def follows(i: int) -> bool:
        return theory.holds(premises[i], theory.goal[pairs[i][1]])

    # Fillers keep the subsumers that they had with every axiom on. That is fast, and wrong only in cycles.
    for i in range(len(pairs)):
        switch(i, False)
        switch(i, not follows(i))
    theory.saturate()
    lost = [i for i in range(len(pairs)) if not on[i] and not follows(i)]
    if lost:
        for i in lost:
            switch(i, True)
        theory.saturate()
        generous = theory.implied
        for i in (i for i in range(len(pairs)) if on[i]):
            switch(i, False)
            spared = follows(i)
            if spared:
                theory.saturate([premises[i]])
                spared = follows(i)
                theory.implied = generous
            switch(i, not spared)
    return [axiom for axiom, kept in zip(candidates, on, strict=True) if kept]
