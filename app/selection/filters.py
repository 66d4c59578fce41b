"""Which terms take part in a ranking. Each function gives a mask by entity id."""

from collections.abc import Iterable

import numpy as np

from ontocarve.embedding.branches import reached
from ontocarve.embedding.outline import told_sources
from ontocarve.embedding.part_whole import with_subproperties
from ontocarve.owl.arrays import Array, Ragged, distinct
from ontocarve.owl.expressions import Class, Entity
from ontocarve.owl.stored import KIND_CODES, Column, StoredOntology
from ontocarve.owl.vocabulary import OBO_IN_OWL


def live(ontology: StoredOntology, kinds: Iterable[type[Entity]] = (Class,)) -> Array:
    """The terms of these kinds that are neither deprecated nor built in. Of classes, the paper's N."""
    wanted = np.logical_or.reduce([ontology.kinds == KIND_CODES[kind] for kind in kinds])
    return wanted & ~ontology.deprecated & ~ontology.built_in


def in_branches(ontology: StoredOntology, kinds: Ragged, heads: Array, relations: Array) -> Array:
    """The heads and what is below them, through the hierarchy and the relations with their subproperties."""
    linked = told_sources(ontology, with_subproperties(ontology, relations.tolist()))
    return reached(heads, kinds, linked)


def in_namespace(ontology: StoredOntology, starts: Iterable[str], obo_namespace: str) -> Array:
    """The terms whose IRI has one of the starts, or which have this OBO namespace."""
    found = np.zeros(ontology.entity_count, np.bool_)
    for start in starts:
        span = ontology.iris.starting_with(start)
        found[span.start : span.stop] = True
    if found.any():
        return found
    rows = ontology.assertions.values
    rows = rows[np.isin(rows[:, Column.PROPERTY], ontology.property_ids([OBO_IN_OWL + "hasOBONamespace"]))]
    named = [
        text for text in distinct(rows[:, Column.TEXT]).tolist() if ontology.texts[text] == obo_namespace
    ]
    return np.isin(ontology.subjects, rows[np.isin(rows[:, Column.TEXT], named), Column.SUBJECT])
