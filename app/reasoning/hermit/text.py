"""Our axioms as the functional syntax that HermiT reads."""

from collections.abc import Iterable

from ontocarve.formats.functional import render
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex


def as_text(axioms: Iterable[ax.Axiom]) -> str:
    return "\n".join(render(each) for axiom in axioms for each in _without_repeats(axiom))


def _without_repeats(axiom: ax.Axiom) -> list[ax.Axiom]:
    """HermiT's parser merges equal operands, which would lose "disjoint from itself"."""
    match axiom:
        case ax.DisjointClasses((a, b)) if a == b:
            return [ax.SubClassOf(a, ex.NOTHING)]
        case ax.DisjointUnion(defined, (a, b)) if a == b:
            return [ax.SubClassOf(a, ex.NOTHING), ax.SubClassOf(defined, ex.NOTHING)]
        case ax.DisjointObjectProperties((r, s)) if r == s:
            return [ax.ObjectPropertyDomain(r, ex.NOTHING)]
        case ax.DisjointDataProperties((p, q)) if p == q:
            return [ax.DataPropertyDomain(p, ex.NOTHING)]
        case ax.DifferentIndividuals((x, y)) if x == y:
            return [ax.ClassAssertion(ex.NOTHING, x)]
    return [axiom]
