"""Fragments of a SKOS thesaurus. No assertion is local, so a module alone would hold every concept."""

from collections.abc import Iterable

import numpy as np

from ontocarve.extraction.locality import ModuleType
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array, distinct
from ontocarve.owl.hierarchy import Hierarchy
from ontocarve.owl.skos import is_concept
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.vocabulary import SKOS

_BROADER = ex.ObjectProperty(SKOS + "broader")


def concepts_among(stored: StoredOntology, entity_ids: Array) -> Array:
    individuals = entity_ids[stored.is_kind(entity_ids, ex.NamedIndividual)]
    return individuals[is_concept(stored)[individuals]] if len(individuals) else NO_IDS


def with_relatives(stored: StoredOntology, terms: Array, type: ModuleType) -> Array:
    """As with classes, ⊥ adds the concepts above the terms, ⊤ those below, and ⋆ those between two."""
    if not len(concepts := concepts_among(stored, terms)):
        return terms
    above, below = Hierarchy.of(stored).ancestors(concepts), Hierarchy.of(stored).descendants(concepts)
    return distinct(terms, {"bot": above, "top": below, "star": np.intersect1d(above, below)}[type])


def without_other_concepts(stored: StoredOntology, axiom_ids: Array, terms: Array) -> Array:
    """The axioms that bring in no concept besides the terms."""
    if not len(concepts_among(stored, terms)):
        return axiom_ids
    signatures = stored.signatures.take(axiom_ids)
    others = is_concept(stored)[signatures.values] & ~np.isin(signatures.values, terms)
    return np.delete(axiom_ids, signatures.rows()[others])


def in_source_form(stored: StoredOntology, axioms: Iterable[ax.Axiom]) -> list[ax.Axiom]:
    """Links to broader concepts as assertions, if the source makes skos:broader an object property."""
    asserted = stored.find(_BROADER) is not None
    return [
        ax.ObjectPropertyAssertion(_BROADER, *map(ex.NamedIndividual, map(str, (axiom.subject, axiom.value))))
        if asserted and isinstance(axiom, ax.AnnotationAssertion)
        else axiom
        for axiom in axioms
    ]


def linked_concepts(stored: StoredOntology, axioms: Iterable[ax.Axiom]) -> Array:
    """The two ends of each link that `subsumption` made."""
    links = (axiom for axiom in axioms if isinstance(axiom, ax.AnnotationAssertion))
    iris = {str(end) for link in links for end in (link.subject, link.value)}
    return stored.find_all(map(ex.NamedIndividual, iris))
