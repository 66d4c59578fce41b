"""A SKOS thesaurus. Its concepts are individuals, linked by annotations or by assertions."""

from collections.abc import Iterable

import numpy as np

from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.shapes import asserted_links, asserted_types
from ontocarve.owl.stored import Column, StoredOntology
from ontocarve.owl.vocabulary import BROADER_PROPERTIES, NARROWER_PROPERTIES, SKOS


def broader_edges(stored: StoredOntology) -> Array:
    """Rows of (concept, broader concept), whichever of the two states the link."""
    # The transitive properties also link a concept to remote ancestors, so they are used only if alone.
    for broader, narrower in (
        (BROADER_PROPERTIES, NARROWER_PROPERTIES),
        ([SKOS + "broaderTransitive"], [SKOS + "narrowerTransitive"]),
    ):
        if len(edges := np.concatenate((_links(stored, broader), _links(stored, narrower)[:, ::-1]))):
            break
    return edges


def is_concept(stored: StoredOntology) -> Array:
    """By entity id: whether it is typed as a skos:Concept, or has a broader or narrower one."""
    concept = stored.find_all([ex.Class(SKOS + "Concept")])
    typed = asserted_types(stored, concept)[:, 0]
    found = np.zeros(stored.entity_count, np.bool_)
    found[typed] = found[broader_edges(stored)] = True
    return found


def _links(stored: StoredOntology, property_iris: Iterable[str]) -> Array:
    """Rows of two individuals that one of the properties links."""
    properties = stored.with_iris(property_iris)
    if not len(properties):
        return np.empty((0, 2), np.int32)
    rows = stored.assertions.values[: stored.assertions.offsets[stored.entity_count]]
    rows = rows[np.isin(rows[:, Column.PROPERTY], properties) & (rows[:, Column.FORM] == 0)]
    individuals = stored.ids_of(ex.NamedIndividual)
    by_iri = {stored.iris[i]: i for i in individuals.tolist()}
    by_subject = np.full(stored.entity_count, -1, np.int32)
    by_subject[stored.subjects[individuals]] = individuals
    targets = np.array(
        [by_iri.get(stored.texts[text], -1) for text in rows[:, Column.TEXT].tolist()], np.int32
    )
    annotated = np.column_stack((by_subject[rows[:, Column.SUBJECT]], targets))
    return np.concatenate((asserted_links(stored, properties)[:, ::2], annotated[annotated.min(1) >= 0]))
