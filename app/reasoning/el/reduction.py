"""Leaving out the inclusions that the others imply."""

from collections.abc import Iterable, Sequence

from ontocarve.owl import axioms as ax
from ontocarve.reasoning.el.theory import Theory


def without_redundant(
    candidates: Sequence[ax.SubClassOf], fixed: Iterable[ax.Axiom] = ()
) -> list[ax.SubClassOf]:
    """Candidates that entail all the others together with `fixed`, and of which none can be spared.

    Where there is a choice, the earlier ones go.
    """
    pairs = [(axiom.sub, axiom.sup) for axiom in candidates]
    theory = Theory(fixed, premises=(a for a, _ in pairs), goals=(b for _, b in pairs), optional=pairs)
    told, places = theory.rules.told, theory.switches.tolist()
    effects, on = told[places].tolist(), [True] * len(pairs)
    premises = [theory.premise[sub] for sub, _ in pairs]

    def switch(i: int, state: bool) -> None:
        on[i] = state
        told[places[i]] = theory.implied.atoms[places[i]] = effects[i] if state else theory.rules.top

    def follows(i: int) -> bool:
        return theory.holds(premises[i], theory.goal[pairs[i][1]])

    # Fillers keep what they had with everything on. That is quick, and wrong only around a cycle.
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
