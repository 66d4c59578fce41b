"""Searching an ontology's terms."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import Field

from ontocarve.api.models import ENTITY_TYPE_OF, Kind, Page, Term
from ontocarve.api.parameters import Paging, TheOntology
from ontocarve.api.routing import Router
from ontocarve.api.streaming import streamed_page

router = Router("terms")


class FoundTerm(Term):
    definition: str | None
    deprecated: bool
    matched: str | None = Field(description="The label, synonym or local name that the query matched.")


@router.get("/v1/ontologies/{o}/terms", response_model=Page[FoundTerm])
def search_terms(
    ontology: TheOntology,
    window: Paging,
    q: Annotated[str, Query(max_length=2000, description="What was typed so far.", examples=["footb"])] = "",
    kind: Annotated[list[Kind], Query(description="May be repeated.")] = [],  # noqa: B006
) -> Response:
    """Terms by label, synonym, CURIE or local name, best first. Without `q`, all of them, by IRI."""
    terms, stored = ontology.terms, ontology.stored
    kinds = [ENTITY_TYPE_OF[name] for name in kind] or None
    hits = terms.search(q, kinds) if q.strip() else terms.everything(kinds)
    items = (
        {
            **terms.describe(entity),
            "definition": stored.definition(entity),
            "deprecated": bool(stored.deprecated[entity]),
            "matched": terms.name(name).text if name >= 0 else None,
        }
        for entity, name in zip(
            window.of(hits.entities).tolist(), window.of(hits.names).tolist(), strict=True
        )
    )
    return streamed_page(window, items, len(hits.entities))
