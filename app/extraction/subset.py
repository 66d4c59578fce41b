"""ROBOT's subset method: only the terms, with the relations between them that hold through other terms."""

from ontocarve.extraction.axiom_flags import ASSERTION
from ontocarve.extraction.scope import Scope
from ontocarve.owl import axioms as ax
from ontocarve.owl.arrays import Array
from ontocarve.owl.expressions import NOTHING, THING

_CLASSIFIED_PER_DECODING = 5
"""How many axioms are classified in the time that one is decoded."""
_COST_OF_REDUCING = 5
"""In decoded axioms, for each term and each relation."""


def subset(scope: Scope, term_ids: Array) -> list[ax.Axiom]:
    """Materialises A ⊑ B and A ⊑ ∃r.B, filters to the terms, and reduces."""
    module = scope.module(term_ids, "bot", without=ASSERTION).axiom_ids
    size = len(module) + scope.stored.entity_count
    scope.spend(size / _CLASSIFIED_PER_DECODING + _COST_OF_REDUCING * len(term_ids))
    # These import numba, which no other method needs.
    from ontocarve.reasoning.el.classifying import classify
    from ontocarve.reasoning.el.projection import Projection
    from ontocarve.reasoning.el.reduction import reduced

    classification = classify(scope.stored, module)
    if not classification.consistent:
        return [ax.SubClassOf(THING, NOTHING)]
    projection = Projection(classification, term_ids)
    stated = dict.fromkeys(scope.decoded(scope.among(projection.stated())))
    found = [
        *projection.hierarchy(),
        *projection.property_hierarchy(),
        *projection.relations(projection.classes),
    ]
    scope.spend(_COST_OF_REDUCING * len(found))
    # Of two axioms that say the same, the later one stays.
    inclusions = [axiom for axiom in stated if isinstance(axiom, ax.SubClassOf)]
    others = [axiom for axiom in stated if not isinstance(axiom, ax.SubClassOf)]
    return [*others, *reduced([*(axiom for axiom in found if axiom not in stated), *inclusions], others)]
