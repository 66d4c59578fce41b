"""Forgetting a few names from a large module, without working through the axioms that they cannot affect.

If O₂ has no forgotten name, ∃X.(O₁ ∧ O₂) is (∃X.O₁) ∧ O₂. That holds of models, not of weaker guarantees.
"""

import numpy as np

from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract_module
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.expressions import Class, DataProperty, NamedIndividual, ObjectProperty
from ontocarve.owl.stored import StoredOntology

SMALLEST_MODULE = 10_000
LARGEST_SHARE = 0.1


def forgettable(stored: StoredOntology, ids: Array) -> Array:
    return ids[stored.is_kind(ids, Class, ObjectProperty, DataProperty) & ~stored.built_in[ids]]


def focus(index: LocalityIndex, module: Array, forgotten: Array) -> Array | None:
    """The positions of O₁'s axioms in a module, if they are a small part of a large one.

    Beside the axioms with a forgotten name it has what is said of their terms, which steps use as premises,
    and the property hierarchy, without which a step could count a property that is not simple.
    """
    stored, most = index.stored, LARGEST_SHARE * len(module)
    if len(module) < SMALLEST_MODULE:
        return None
    touched = np.intersect1d(stored.axioms_with(forgotten), module, assume_unique=True)
    if len(touched) > most:
        return None
    premises = extract_module(index, stored.entities_of(touched), "bot").axiom_ids
    if len(premises) > most / 2:
        # In a well-connected ontology that module is most of it. The axioms with the names are enough.
        premises = touched
    beyond_properties = stored.axioms_with(distinct(stored.ids_of(Class), stored.ids_of(NamedIndividual)))
    part = distinct(touched, premises, module[~np.isin(module, beyond_properties)])
    # Taking every axiom over the part's entities ensures that nothing derived is also stated outside it.
    places = module.searchsorted(stored.axioms_over(stored.entities_of(part), module))
    return places if len(places) <= most else None
