"""The paper's two logical baselines. Each gives a set of terms, not an order."""

import numpy as np

from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract_module
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.expressions import Class, NamedIndividual
from ontocarve.owl.stored import KIND_CODES, StoredOntology


def star_modularization(index: LocalityIndex, seeds: Array) -> Array:
    """The signature of the seeds' star module."""
    return distinct(seeds, extract_module(index, seeds).entity_ids)


def sig_ext(ontology: StoredOntology, seeds: Array, depth: int) -> Array:
    """`depth` rounds of adding the terms of the axioms that mention a term found so far.

    As in the paper, whose signatures hold only concept names, a property that is found leads no further.
    """
    found = np.zeros(ontology.entity_count, np.bool_)
    found[seeds] = True
    leads_on = np.isin(ontology.kinds, (KIND_CODES[Class], KIND_CODES[NamedIndividual])) & ~ontology.built_in
    fresh = seeds
    for _ in range(depth):
        met = ontology.entities_of(ontology.axioms_with(fresh))
        fresh = met[~found[met] & leads_on[met]]
        found[met] = True
    return np.flatnonzero(found)
