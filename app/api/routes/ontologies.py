"""Uploading, listing, downloading and deleting ontologies."""

import json
import shutil
from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from ontocarve.api.downloads import DOWNLOAD, WantedFile, download
from ontocarve.api.parameters import OntologyPath, TheOntology, TheStore, Wait
from ontocarve.api.resources import ResourceKind, state_of, with_job_state
from ontocarve.api.routing import Router
from ontocarve.api.uploads import receive_upload
from ontocarve.embedding.models import DEFAULT_MODEL, MODELS
from ontocarve.operations.errors import validated
from ontocarve.operations.parsed import BaseIris, Parsed
from ontocarve.operations.requests import Fields, Id, examples
from ontocarve.owl.errors import InputError
from ontocarve.store.imports import LOOKED_UP
from ontocarve.store.lifecycle import require_room
from ontocarve.store.ontologies import (
    KIND,
    accept_upload,
    find_ontology,
    open_ontology,
    retry_upload,
    source_file,
)
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store

router = Router("ontologies")

_FILE = {"type": "string", "format": "binary"}
_UPLOAD_BODY = {
    "required": True,
    "description": "An ontology in any supported syntax: plain, gzipped, or in a zip with its imports.",
    "content": {
        "application/octet-stream": {
            "schema": _FILE,
            "example": "Prefix(:=<http://example.org/pets#>) Ontology(SubClassOf(:Cat :Pet))",
        },
        "multipart/form-data": {
            "schema": {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
        },
    },
}


class UploadOptions(Fields, defer_build=False):
    name: Id | None = Field(None, description="Stands for the newest ready upload of this name in any URL.")
    embed: str = Field("true", description=f"`true`, `false`, or a model: {', '.join(MODELS)}.")
    imports: Literal["require", "ignore"] = Field(
        "require", description="`ignore` goes on without missing ones."
    )
    root: str | None = Field(None, max_length=1000, description="A zip's main file, by its path or IRI.")
    pin: list[Id] = Field(
        [], description="Uploads, by id or name, that stand for the imports with their IRIs."
    )
    wait: Wait = 0


class MergeRequest(Fields, defer_build=False):
    model_config = examples({"sources": ["example"], "exclude": ["ball game"], "embed": False})

    sources: list[Id] = Field(
        min_length=1, max_length=1000, description="Uploads, by id or name. The first gives the IRI."
    )
    name: Id | None = None
    embed: bool | str = Field(True, description="As for an upload.")
    imports: Literal["require", "ignore"] = Field("require", description="As for an upload.")
    exclude: list[str] = Field(
        [], description="Terms to take out, or patterns such as `BFO:*` and `<~REGEX>`."
    )
    base_iris: BaseIris = Field(
        [], description="Keep only the axioms about IRIs that start so. Or a list for each source."
    )


class Ontology(Parsed):
    id: str
    parameters: dict[str, object]
    name: str | None
    sha256: str
    parsed: bool = Field(description="Search and modules work from now on, even while it is being embedded.")
    embedding: str | None = Field(description="The id of the embedding that the upload made.")


def _view(store: Store, resource: Resource) -> BaseModel:
    return with_job_state(Ontology)(
        id=resource.id,
        parameters=resource.parameters,
        **vars(state_of(resource)),
        **{field: value for field, value in resource.result.items() if field != LOOKED_UP},
        name=resource.name,
        sha256=resource.parameters["sha256"],
        parsed=resource.folder is not None,
        embedding=resource.awaited_id,
    )


ontologies = ResourceKind(KIND, with_job_state(Ontology), _view, retry=retry_upload)


@router.post("/v1/ontologies", **ontologies.creation, openapi_extra={"requestBody": _UPLOAD_BODY})
async def upload_ontology(
    request: Request, store: TheStore, options: Annotated[UploadOptions, Query()]
) -> Response:
    """Parses and embeds a file. The same bytes, name and options give the same ontology again."""
    # Checks that need no file are made before it is received.
    _model(options.embed)
    await run_in_threadpool(require_room, store)
    with store.files.drafting() as draft:
        upload = draft / "upload"
        from_form = await receive_upload(request, upload)
        options = _amended(options, from_form)
        model, ignore_imports = _model(options.embed), options.imports == "ignore"
        pins = sorted({(await run_in_threadpool(open_ontology, store, pin)).id for pin in options.pin})
        resource = await run_in_threadpool(
            accept_upload, store, upload, options.name, model, ignore_imports, root=options.root, pin=pins
        )
    return await run_in_threadpool(ontologies.created, store, resource, options.wait)


@router.post("/v1/ontologies/merge", **ontologies.creation)
def merge_ontologies(store: TheStore, request: MergeRequest, wait: Wait = 0) -> Response:
    """Makes one ontology from uploads, without parsing them again. It outlives them."""
    model = _model(str(request.embed))
    sources = [open_ontology(store, source).id for source in request.sources]
    recipe = {"sources": sources, "exclude": request.exclude, "base_iris": request.base_iris}
    require_room(store)
    with store.files.drafting() as draft:
        (draft / "recipe").write_text(json.dumps(recipe))
        resource = accept_upload(
            store, draft / "recipe", request.name, model, request.imports == "ignore", merge=recipe
        )
    return ontologies.created(store, resource, wait)


@router.post("/v1/ontologies/{o}/reread", **ontologies.creation)
def reread_ontology(
    store: TheStore,
    o: OntologyPath,
    imports: Literal["require", "ignore"] | None = None,
    root: Annotated[str | None, Query(max_length=1000)] = None,
    wait: Wait = 0,
) -> Response:
    """Makes another upload of the same stored file, with other options. The first stays as it is."""
    first = find_ontology(store, o)
    kept = {"root": root or first.parameters.get("root")}
    kept |= {name: first.parameters.get(name) for name in ("pin", "merge")}
    ignore_imports = (imports or first.parameters["imports"]) == "ignore"
    require_room(store)
    with store.files.drafting() as draft:
        copy = shutil.copyfile(source_file(store, first), draft / "upload")
        resource = accept_upload(store, copy, first.name, first.parameters["embed"], ignore_imports, **kept)
    return ontologies.created(store, resource, wait)


ontologies.add_routes(router)


@router.get("/v1/ontologies/{o}/content", **DOWNLOAD)
def download_ontology(
    store: TheStore,
    ontology: TheOntology,
    wanted: WantedFile,
    imports: Annotated[
        Literal["include", "exclude"],
        Query(description="`include` merges its imports in. `exclude` gives the uploaded document alone."),
    ] = "include",
) -> Response:
    """The whole ontology in any syntax."""
    stored, options = ontology.stored, {"with_imports": imports == "include"}
    return download(store, ontology.resource, wanted, stored, lambda: ontology.document(**options), options)


def _model(embed: str) -> str | None:
    choices = {"true": DEFAULT_MODEL, "false": None} | {name: name for name in MODELS}
    if embed.lower() not in choices:
        raise InputError("unknown_model", f"embed must be one of: {', '.join(choices)}.")
    return choices[embed.lower()]


def _amended(options: UploadOptions, from_form: dict[str, str]) -> UploadOptions:
    pins = {"pin": [*options.pin, from_form["pin"]]} if "pin" in from_form else {}
    return validated(UploadOptions, options.model_dump() | from_form | pins)
