"""A smaller ABox, in which individuals that look alike are one.

OWL does not assume unique names, so a model of the summary is a model of the ontology: what is possible
for a representative is possible for all that it stands for. What is impossible there proves nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.expressions import Individual
from ontocarve.owl.signature import parts

_ASSERTIONS = (ax.ClassAssertion, ax.ObjectPropertyAssertion, ax.DataPropertyAssertion)


def summarise(
    axioms: Collection[ax.Axiom], types: Callable[[Individual], Hashable]
) -> tuple[list[ax.Axiom], dict[Individual, Individual]]:
    """The summary's axioms, and the representative of each individual that has been merged."""
    others = [a for a in axioms if not isinstance(a, (*_ASSERTIONS, ax.Declaration))]
    asserted = {axiom.expression for axiom in axioms if isinstance(axiom, ax.ClassAssertion)}
    unconstraining = (ax.DataPropertyDomain, ax.DataPropertyRange)
    constrained = set(parts(*asserted, *(a for a in others if not isinstance(a, unconstraining))))

    values: dict[Individual, set[Hashable]] = defaultdict(set)
    for axiom in axioms:
        match axiom:
            case ax.DataPropertyAssertion(p, a, value):
                values[a].add((p, value) if p in constrained else None)
            case ax.ObjectPropertyAssertion(_, a, b):
                values[a].add(None)
                values[b].add(None)
            case ax.ClassAssertion(_, a) | ax.Declaration(ex.NamedIndividual() as a):
                values[a].add(None)
    first: dict[Hashable, Individual] = {}
    standing_for = {
        a: first.setdefault((type(a), types(a), frozenset(known - {None})), a)
        for a, known in values.items()
        if a not in constrained
    }

    def merged(axiom: ax.Axiom) -> ax.Axiom:
        match axiom:
            case ax.ClassAssertion(expression, a):
                return ax.ClassAssertion(expression, standing_for.get(a, a))
            case ax.ObjectPropertyAssertion(r, a, b):
                return ax.ObjectPropertyAssertion(r, standing_for.get(a, a), standing_for.get(b, b))
            case ax.DataPropertyAssertion(p, a, value):
                return ax.DataPropertyAssertion(p, standing_for.get(a, a), value)
            case ax.Declaration(ex.NamedIndividual() as a) if a in standing_for:
                return ax.ClassAssertion(ex.THING, standing_for[a])
        return axiom

    return list(dict.fromkeys(map(merged, axioms))), standing_for
