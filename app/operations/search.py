"""Searching an ontology's terms."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import ENTITY_TYPE_OF, Kind, Paged
from ontocarve.operations.results import Page, Term, in_batches
from ontocarve.owl.arrays import Array
from ontocarve.owl.stored import LONGEST_LABEL


class SearchRequest(Paged):
    q: str = Field(
        default="", kw_only=False, max_length=2000, description="What was typed so far.", examples=["footb"]
    )
    kind: list[Kind] = Field(default=[], description="May be repeated.")


class FoundTerm(Term):
    definition: str | None
    deprecated: bool
    matched: str | None = Field(description="The label, synonym or local name that the query matched.")


@operation("lookup", "terms", SearchRequest)
def search_terms(ontology: OpenOntology, request: SearchRequest) -> Page[FoundTerm]:
    """Terms by label, synonym, CURIE or local name, best first. Without `q`, all of them, by IRI.

    >>> leisure.search("soccer", kind=["class"])[0].label
    'football'
    """
    terms, stored = ontology.terms, ontology.stored
    kinds = [ENTITY_TYPE_OF[name] for name in request.kind] or None
    hits = terms.search(request.q, kinds) if request.q.strip() else terms.everything(kinds)

    def found(batch: Array) -> Iterator[FoundTerm]:
        ids, names = batch.T
        columns = terms.describe_all(ids), stored.definitions(ids), stored.deprecated[ids].tolist()
        for term, definition, deprecated, name in zip(*columns, names.tolist(), strict=True):
            matched = terms.name(name).text[:LONGEST_LABEL] if name >= 0 else None
            yield FoundTerm.unchecked(term, definition=definition, deprecated=deprecated, matched=matched)

    page = np.column_stack((request.part_of(hits.entities), request.part_of(hits.names)))
    return Page[FoundTerm].of(request, in_batches(page, found), len(hits.entities))
