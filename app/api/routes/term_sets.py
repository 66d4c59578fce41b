"""The term sets of all ontologies."""

from fastapi import Response

from ontocarve.api.parameters import Paging, TheStore
from ontocarve.api.routing import Router
from ontocarve.api.waiting import json_response
from ontocarve.operations import term_sets
from ontocarve.operations.results import Page
from ontocarve.store.term_sets import StoredSets

router = Router("term sets")


@router.get("/v1/term-sets", response_model=Page[term_sets.TermSetSummary])
def list_term_sets(store: TheStore, window: Paging) -> Response:
    """All term sets, by name, without their members."""
    found, total = StoredSets(store).listed(window.limit, window.offset)
    return json_response(term_sets.page_of_sets(window, found, total))
