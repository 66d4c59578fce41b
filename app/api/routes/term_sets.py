"""Term sets: curated lists of terms, such as SNOMED CT's refsets and OBO's subsets."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import Depends, Path, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from ontocarve.api.bodies import bounded_body
from ontocarve.api.downloads import attachment
from ontocarve.api.models import Body, Force, OntologyRef, Page, Term, TermList, Window
from ontocarve.api.parameters import OntologyPath, Paging, TheOntology, TheStore
from ontocarve.api.problems import LINE_PATTERN
from ontocarve.api.routing import Router
from ontocarve.api.streaming import streamed
from ontocarve.owl.errors import InputError
from ontocarve.owl.terms import Description
from ontocarve.owl.vocabulary import SNOMED
from ontocarve.selection import set_files
from ontocarve.store import term_sets
from ontocarve.store.ontologies import OpenOntology, find_ontology, open_ontology
from ontocarve.store.resources import Json
from ontocarve.store.store import Store
from ontocarve.store.term_sets import Draft, Source

router = Router("term sets")

_MOST_SETS_AT_ONCE = 100_000
_SCTID = r"^[0-9]{6,18}$"
_REFSET = (
    "id\teffectiveTime\tactive\tmoduleId\trefsetId\treferencedComponentId\r\n"
    "6f1c0a52-6a7e-4c0b-9d55-0c1d2e3f4a5b\t20260101\t1\t900000000000207008\t900009\t100001\r\n"
)
_MEDIA_TYPES = {"txt": "text/plain", "csv": "text/csv", "rf2": "text/tab-separated-values"}

SetId = Annotated[str, Path(description="The term set's id.")]
Name = Annotated[str, Field(min_length=1, max_length=200, pattern=LINE_PATTERN)]
Note = Annotated[str, Field(max_length=10_000, pattern=r"^[^\x00]*$")]


class NewSet(Body):
    name: Name
    terms: TermList
    description: Note | None = None


class TermSetRequest(NewSet):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"name": "games", "terms": ["Football", "Rugby"]}]}
    )

    force: Force = False


class TermSetBatch(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"sets": [{"name": "a", "terms": ["Rugby"]}]}]})

    sets: list[NewSet] = Field(max_length=_MOST_SETS_AT_ONCE)
    force: Force = False


class SubsetImport(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"names": ["sport_topic"]}]})

    names: list[str] | None = Field(None, description="As `/subsets` lists them. By default, all.")


class TermSetEdit(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"add": ["Tennis"], "remove": ["Rugby"]}]})

    name: Name | None = None
    description: Note | None = None
    terms: TermList | None = Field(None, description="Replaces the members, before `add` and `remove`.")
    add: TermList = Field([])
    remove: TermList = Field([])
    revision: int | None = Field(
        None, description="Refuse the edit if the set is no longer at this revision."
    )
    force: Force = False


class Subset(BaseModel):
    name: str
    source: Source
    size: int


class TermSetSummary(BaseModel):
    id: str
    ontology_id: str
    name: str
    description: str | None
    source: Source
    size: int
    revision: int
    created_at: datetime
    updated_at: datetime


class TermSet(TermSetSummary):
    ontology: OntologyRef
    terms: list[Term] = Field(description="By IRI.")
    unresolved: list[str] = Field(description="What `force` went on without, in this request.")


class CreatedSets(BaseModel):
    items: list[TermSetSummary]
    total: int
    unresolved: list[str] = Field(description="What `force` went on without.")


@router.post("/v1/ontologies/{o}/term-sets", status_code=201, response_model=TermSet)
def create_term_set(ontology: TheOntology, body: TermSetRequest) -> Response:
    """From a list of terms, or from a term file with `?name=`."""
    [members], unresolved = _members(ontology, [body.terms], body.force)
    [created] = term_sets.add_sets(ontology, [Draft(body.name, members, body.description)])
    response = _view(ontology, created, unresolved, 201)
    response.headers["Location"] = f"/v1/term-sets/{created.id}"
    return response


@router.post("/v1/ontologies/{o}/term-sets/batch", status_code=201, response_model=CreatedSets)
def create_term_sets(ontology: TheOntology, body: TermSetBatch) -> Json:
    """Many sets in one request: all of them or none."""
    lists, unresolved = _members(ontology, [each.terms for each in body.sets], body.force)
    drafts = [Draft(each.name, iris, each.description) for each, iris in zip(body.sets, lists, strict=True)]
    return _created(ontology, drafts, unresolved)


@router.get("/v1/ontologies/{o}/subsets", response_model=Page[Subset])
def list_subsets(ontology: TheOntology, window: Paging) -> Json:
    """The OBO subsets and RF2 simple refsets that came with the ontology."""
    return window.page_of(
        _shipped(ontology), lambda each: Subset(name=each.name, source=each.source, size=len(each.members))
    )


@router.post("/v1/ontologies/{o}/term-sets/subsets", status_code=201, response_model=CreatedSets)
def import_subsets(ontology: TheOntology, body: SubsetImport) -> Json:
    """Makes term sets of the ontology's own subsets and refsets. Doing so twice adds nothing."""
    shipped = _shipped(ontology)
    names = {each.name for each in shipped}
    wanted = names if body.names is None else set(body.names)
    if missing := sorted(wanted - names):
        detail = (
            f'The ontology has no subset "{missing[0]}". GET /v1/ontologies/{ontology.id}/subsets lists them.'
        )
        raise InputError("unknown_subset", detail, names=missing)
    return _created(ontology, [each for each in shipped if each.name in wanted], [])


@router.post(
    "/v1/ontologies/{o}/term-sets/refsets",
    status_code=201,
    response_model=CreatedSets,
    openapi_extra={
        "requestBody": {
            "required": True,
            "content": {
                "application/octet-stream": {
                    "schema": {"type": "string", "format": "binary"},
                    "example": _REFSET,
                }
            },
        }
    },
)
def import_refsets(
    ontology: TheOntology, content: Annotated[bytes, Depends(bounded_body)], force: bool = False
) -> Json:
    """One term set for each refset of the RF2 simple refset file in the body: its active members."""
    refsets = set_files.read_refsets(content)
    lists, unresolved = _members(ontology, refsets.values(), force)
    return _created(
        ontology, [_refset(ontology, *each) for each in zip(refsets, lists, strict=True)], unresolved
    )


@router.get("/v1/term-sets", response_model=Page[TermSetSummary])
def list_term_sets(store: TheStore, window: Paging) -> Json:
    """By name, without their members."""
    return _page(store, None, window)


@router.get("/v1/ontologies/{o}/term-sets", response_model=Page[TermSetSummary])
def list_ontology_term_sets(store: TheStore, o: OntologyPath, window: Paging) -> Json:
    """Those of one ontology, by name, without their members."""
    return _page(store, find_ontology(store, o).id, window)


@router.get("/v1/term-sets/{id}", response_model=TermSet)
def get_term_set(store: TheStore, id: SetId) -> Response:
    """With its members."""
    found = term_sets.get_set(store, id)
    return _view(open_ontology(store, found.ontology_id), found, [])


@router.patch("/v1/term-sets/{id}", response_model=TermSet)
def edit_term_set(store: TheStore, id: SetId, body: TermSetEdit) -> Response:
    """Changes only what is given."""
    ontology = open_ontology(store, term_sets.get_set(store, id).ontology_id)
    (terms, added, removed), unresolved = _members(
        ontology, [body.terms or [], body.add, body.remove], body.force
    )

    def edit(current: term_sets.TermSet) -> term_sets.TermSet:
        members = {*(current.members if body.terms is None else terms), *added}.difference(removed)
        description = body.description if "description" in body.model_fields_set else current.description
        return replace(
            current, name=body.name or current.name, description=description, members=list(members)
        )

    return _view(ontology, term_sets.edit_set(store, id, body.revision, edit), unresolved)


@router.delete("/v1/term-sets/{id}", status_code=204)
def delete_term_set(store: TheStore, id: SetId) -> None:
    """Embeddings and evaluations that were made with it stay."""
    term_sets.delete_set(store, id)


@router.get(
    "/v1/term-sets/{id}/content",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def download_term_set(
    store: TheStore,
    id: SetId,
    format: Literal["txt", "csv", "rf2"] = "txt",
    refset_id: Annotated[
        str | None,
        Query(pattern=_SCTID, description="For `rf2`. By default, the set's name if that is an id."),
    ] = None,
    module_id: Annotated[str, Query(pattern=_SCTID, description="For `rf2`.")] = set_files.CORE_MODULE,
) -> Response:
    """As a ROBOT term file, as CSV, or as an RF2 simple refset."""
    found = term_sets.get_set(store, id)
    if format == "rf2":
        day = datetime.fromtimestamp(found.updated_at, UTC).date()
        content = set_files.write_refset(found.members, refset_id or found.name, module_id, day)
        name = f"der2_Refset_SimpleSnapshot_INT_{day:%Y%m%d}.txt"
    else:
        write = set_files.write_csv if format == "csv" else set_files.write_term_file
        content = write(_terms(open_ontology(store, found.ontology_id), found))
        name = f"{found.name}.{format}"
    return Response(content, media_type=_MEDIA_TYPES[format], headers=attachment(name))


def _page(store: Store, ontology_id: str | None, window: Window) -> Json:
    found, total = term_sets.list_sets(store, ontology_id, **window.bounds)
    return window.page([vars(each) for each in found], total)


def _members(
    ontology: OpenOntology, lists: Iterable[list[str]], force: bool
) -> tuple[list[list[str]], list[str]]:
    """The IRIs of each list, and what `force` left out. One refusal names the faults of every list."""
    lists = list(lists)
    terms = dict.fromkeys(term for each in lists for term in each if term.strip())
    unresolved = ontology.terms.resolve(terms, force=force).unresolved
    iris = {
        term: ontology.stored.iris[ontology.terms.meanings(term)[0]] for term in terms.keys() - unresolved
    }
    return [[iris[term] for term in each if term in iris] for each in lists], unresolved


def _shipped(ontology: OpenOntology) -> list[Draft]:
    subsets = set_files.subsets(ontology.stored)
    return [
        *(Draft(name, iris, source="subset") for name, iris in subsets.items()),
        *(_refset(ontology, *each) for each in ontology.shipped_term_sets().items()),
    ]


def _refset(ontology: OpenOntology, refset_id: str, iris: list[str]) -> Draft:
    """A refset is a concept too, and that concept's label says what it is."""
    concepts = ontology.stored.iris.equal_to(SNOMED + refset_id)
    return Draft(refset_id, iris, ontology.stored.label(concepts[0]) if concepts else None, "refset")


def _created(ontology: OpenOntology, drafts: list[Draft], unresolved: list[str]) -> Json:
    items = [vars(each) for each in term_sets.add_sets(ontology, drafts)]
    return {"items": items, "total": len(items), "unresolved": unresolved}


def _view(
    ontology: OpenOntology, found: term_sets.TermSet, unresolved: list[str], status: int = 200
) -> Response:
    fields = TermSet(**vars(found), ontology=OntologyRef.of(ontology), terms=[], unresolved=unresolved)
    return streamed(
        "terms", _terms(ontology, found), fields.model_dump(mode="json", exclude={"terms"}), status
    )


def _terms(ontology: OpenOntology, found: term_sets.TermSet) -> Iterator[Description]:
    iris = ontology.stored.iris
    return (ontology.terms.describe(term) for iri in found.members for term in iris.equal_to(iri)[:1])
