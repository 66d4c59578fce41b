"""The term sets of all ontologies, and files of many sets."""

from typing import Annotated

from fastapi import Depends, Response

from ontocarve.api.bodies import bounded_body
from ontocarve.api.offering import part_of
from ontocarve.api.parameters import Paging, TheOntology, TheStore
from ontocarve.api.routing import Router
from ontocarve.api.waiting import json_response
from ontocarve.operations import reviews, set_imports, set_search, term_sets
from ontocarve.operations.ontology import Part
from ontocarve.operations.results import Page
from ontocarve.store.term_sets import StoredSets

router = Router("term sets")

_REFSET = (
    "id\teffectiveTime\tactive\tmoduleId\trefsetId\treferencedComponentId\r\n"
    "6f1c0a52-6a7e-4c0b-9d55-0c1d2e3f4a5b\t20260101\t1\t900000000000207008\t900009\t100001\r\n"
)


def _file(example: str) -> object:
    return {
        "application/octet-stream": {"schema": {"type": "string", "format": "binary"}, "example": example}
    }


@router.post(
    "/v1/ontologies/{o}/term-sets/refsets",
    status_code=201,
    openapi_extra={"requestBody": {"required": True, "content": _file(_REFSET)}},
)
def import_refsets(
    ontology: TheOntology, content: Annotated[bytes, Depends(bounded_body)], force: bool = False
) -> term_sets.CreatedSets:
    """One term set for each refset of the RF2 simple refset file in the body: its active members."""
    return set_imports.import_refsets(ontology, set_imports.RefsetImport(content=content, force=force))


@router.post(
    "/v1/ontologies/{o}/term-sets/annotations",
    status_code=201,
    openapi_extra={"requestBody": {"required": True, "content": _file("Ann,Football\nAnn,Rugby\n")}},
)
def import_annotations(
    ontology: TheOntology, content: Annotated[bytes, Depends(bounded_body)], force: bool = False
) -> set_search.AnnotatedSets:
    """Term sets from the table of set and term, GAF file or HPO annotation file in the body."""
    return set_search.import_annotations(ontology, set_search.AnnotationImport(content=content, force=force))


@router.patch(
    "/v1/term-sets/{id}/review",
    response_model=term_sets.TermSet,
    openapi_extra={"requestBody": {"required": True, "content": _file("id,verdict\nTennis,accept\n")}},
)
def apply_review(
    part: Annotated[Part, part_of(term_sets.KIND)],
    content: Annotated[bytes, Depends(bounded_body)],
    force: bool = False,
) -> Response:
    """Applies the verdicts of the review sheet in the body: all of them, or none."""
    return json_response(reviews.apply_review(part, reviews.Review(content=content, force=force)))


@router.get("/v1/term-sets", response_model=Page[term_sets.TermSetSummary])
def list_term_sets(store: TheStore, window: Paging) -> Response:
    """By name, without their members."""
    return json_response(
        term_sets.page_of_sets(window, *StoredSets(store).listed(window.limit, window.offset))
    )
