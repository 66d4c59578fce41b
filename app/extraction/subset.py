"""ROBOT's subset method: only the terms, with the relations between them that hold through other terms."""

from collections.abc import Sequence, Set

import numpy as np

from ontocarve.extraction.saturation import Saturation
from ontocarve.extraction.scope import Scope
from ontocarve.extraction.traits import ASSERTION
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.closure import reachable, successors
from ontocarve.owl.hierarchy import subsumption, told_parents

_COST_OF_REASONING = 10
"""Saturating an axiom takes about as long as decoding this many."""


def subset(scope: Scope, term_ids: Array) -> list[ax.Axiom]:
    """Materialises A ⊑ B and A ⊑ ∃r.B, filters to the terms, and reduces."""
    module = scope.module(term_ids, "bot", without=ASSERTION).axiom_ids
    scope.spend(_COST_OF_REASONING * len(module))
    premises, terms = scope.decoded(module), scope.entities(term_ids)
    stated = scope.decoded(_within(scope, term_ids))
    return _reduced(list(dict.fromkeys([*stated, *_materialised(premises, terms)])))


def _within(scope: Scope, term_ids: Array) -> Array:
    """The axioms that mention nothing but the terms."""
    axiom_ids = scope.mentioning(term_ids)
    signatures = scope.stored.signatures.take(axiom_ids)
    foreign = ~np.isin(signatures.values, term_ids) & ~scope.stored.built_in[signatures.values]
    return np.delete(axiom_ids, signatures.rows()[foreign])


def _materialised(premises: Sequence[ax.Axiom], terms: Set[ex.Entity]) -> list[ax.Axiom]:
    classes = {term for term in terms if isinstance(term, ex.Class)} - {ex.THING, ex.NOTHING}
    roles = [term for term in terms if isinstance(term, ex.ObjectProperty)]
    saturation = Saturation(premises)
    found: list[ax.Axiom] = []
    for a in classes:
        found += [ax.SubClassOf(a, b) for b in classes & saturation.subsumers(a) if b != a]
        for r in roles:
            found += [
                ax.SubClassOf(a, ex.ObjectSomeValuesFrom(r, b)) for b in classes & saturation.fillers(a, r)
            ]
    parents = successors(edge for axiom in premises for edge in told_parents(axiom))
    for property in terms - classes:
        nearest = reachable(property, parents, stop=terms.__contains__)
        found += [subsumption(property, above) for above in nearest if above in terms]
    return sorted(found, key=repr)


def _reduced(axioms: Sequence[ax.Axiom]) -> list[ax.Axiom]:
    """Without each A ⊑ C that follows from a strictly narrower A ⊑ D."""
    inclusions = [a for a in axioms if isinstance(a, ax.SubClassOf) and isinstance(a.sub, ex.Class)]
    questions = {inclusion.sup for inclusion in inclusions}
    subsumers = Saturation(axioms, questions).subsumers
    redundant: set[ax.SubClassOf] = set()
    for sub, supers in successors((inclusion.sub, inclusion.sup) for inclusion in inclusions).items():
        for narrow in supers:
            wider = subsumers(narrow).intersection(supers)
            redundant.update(ax.SubClassOf(sub, wide) for wide in wider if narrow not in subsumers(wide))
    # Around a cycle, two inclusions can each look redundant because of the other.
    subsumers = Saturation((axiom for axiom in axioms if axiom not in redundant), questions).subsumers
    redundant = {inclusion for inclusion in redundant if inclusion.sup in subsumers(inclusion.sub)}
    return [axiom for axiom in axioms if axiom not in redundant]
