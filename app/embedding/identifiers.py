"""The order of terms' numeric ids. Curators assign them in batches, one topic at a time."""

import re

import numpy as np

from ontocarve.embedding.branches import Branches, pattern
from ontocarve.owl.arrays import Array
from ontocarve.owl.stored import StoredOntology

UNORDERED = -1

_NUMBER = re.compile(r"[A-Za-z_:.-]*([0-9]{1,18})")
_FEWEST_TERMS = 50
# The share of consecutive terms that are relatives must beat that of distant terms by this much. It does by
# over 0.2 in OBO ontologies and NCIt, and by about 0 where numbers are random.
_MARGIN = 0.1


def identifier_places(ontology: StoredOntology, namespaces: Array, branches: Branches) -> Array:
    """By entity id, its place by namespace and number, or `UNORDERED` where numbers say nothing of topics."""
    found = (_NUMBER.fullmatch(iri, max(iri.rfind("#"), iri.rfind("/")) + 1) for iri in ontology.iris)
    numbers = np.fromiter((int(match[1]) if match else -1 for match in found), np.int64)
    numbered = np.flatnonzero((numbers >= 0) & ~ontology.deprecated)
    order = numbered[np.lexsort((numbers[numbered], namespaces[numbered]))]
    size = len(numbers)
    parents = (pattern(branches.kinds, size) + pattern(branches.parts, size)).T.tocsr()

    def relatives(some: Array, others: Array) -> float:
        """The share of the pairs that have a parent or a whole in common."""
        return float((parents[some].multiply(parents[others]).sum(axis=1) > 0).mean())

    places = np.full(size, UNORDERED, np.int32)
    random = np.random.default_rng(0)
    for run in np.split(np.arange(len(order)), np.flatnonzero(np.diff(namespaces[order])) + 1):
        if len(run) >= _FEWEST_TERMS:
            terms = order[run]
            shuffled = random.permutation(terms)
            if relatives(terms[1:], terms[:-1]) > relatives(shuffled[1:], shuffled[:-1]) + _MARGIN:
                places[terms] = run
    return places
