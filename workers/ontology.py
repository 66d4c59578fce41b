"""Parses an upload, or merges several, into the files that the API maps."""

from ontocarve.formats.imports import EarlierUpload, listed, missing_import_error
from ontocarve.formats.reading import Limits, read_upload
from ontocarve.operations.builds.parsing import READING, store_merged, store_parsed
from ontocarve.operations.parsed import Parsed
from ontocarve.operations.products import without_gc
from ontocarve.owl.errors import InputError
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.progress import Progress, within
from ontocarve.settings import MEBIBYTE
from ontocarve.store.imports import LOOKED_UP, find_import, uploads_named
from ontocarve.store.ontologies import open_ontology, source_file
from ontocarve.store.resources import Resource
from ontocarve.store.runs import OWN_SHARE
from ontocarve.store.store import Store
from ontocarve.workers.job import Job

_MOST_IMPORTS_NAMED = 10


@without_gc()
def build(job: Job) -> object:
    progress = within(job.progress, 0, OWN_SHARE) if job.parameters["embed"] else job.progress
    return _merged(job, progress) if "merge" in job.parameters else _parsed(job, progress)


def _parsed(job: Job, progress: Progress) -> object:
    store, parameters = job.ontology.store, job.parameters
    source = source_file(store, job.product)
    pins, used = parameters.get("pin", []), dict[str, str | None]()

    def earlier(iri: str) -> EarlierUpload | None:
        if found := find_import(store, iri, pins):
            used[found.id] = found.name
        return _as_earlier(store, found) if found else None

    try:
        upload = read_upload(
            source,
            limits=Limits(unpacked_bytes=store.settings.max_unpacked_mb * MEBIBYTE),
            ignore_missing_imports=parameters["imports"] == "ignore",
            root_name=parameters.get("root"),
            find_import=earlier,
            progress=within(progress, 0, READING),
        )
    except InputError as error:
        raise _with_fragments_named(store, error) from None
    if unused := [pin for pin in pins if pin not in used]:
        detail = f"No import that the file lacks has the IRI of the pinned upload {', '.join(unused)}."
        raise InputError("unused_pin", detail, pins=unused)
    parsed = store_parsed(job.folder, upload, source.stat().st_size, progress, used)
    return parsed.model_dump() | {LOOKED_UP: upload.looked_up}


def _merged(job: Job, progress: Progress) -> object:
    recipe = job.parameters["merge"]
    uploads = [job.ontology.other(id) for id in recipe["sources"]]
    sources = [(Parsed.model_validate(upload.resource.result), upload.terms) for upload in uploads]
    parsed = store_merged(job.folder, sources, recipe["exclude"], recipe["base_iris"], progress)
    if parsed.missing_imports and job.parameters["imports"] != "ignore":
        raise missing_import_error(parsed.missing_imports)
    result = parsed.model_dump()
    for document, upload in zip(result["imported"], uploads, strict=False):
        document.update(upload=upload.id, name=upload.resource.name)
    return result | {LOOKED_UP: {}}


def _as_earlier(store: Store, upload: Resource) -> EarlierUpload:
    def documents() -> list[Ontology]:
        stored = open_ontology(store, upload).stored
        return [stored.load(origin) for origin in range(len(stored.documents))]

    editions = (store.catalogue.find(id) for id in upload.result.get(LOOKED_UP, {}).values() if id)
    releases = [
        source_file(store, each) for each in (*editions, upload) if each and each.result["syntax"] == "rf2"
    ]
    iri, version_iri = upload.result["iri"], upload.result["version_iri"]
    return EarlierUpload(upload.id, upload.requested_at, iri, version_iri, documents, releases)


def _with_fragments_named(store: Store, error: InputError) -> InputError:
    iris = error.fields["imports"][:_MOST_IMPORTS_NAMED] if error.code == "missing_import" else []
    parts = [upload.name or upload.id for iri in iris for upload in uploads_named(store, iri)[:1]]
    if not parts:
        return error
    detail = (
        f"{error.detail} Only part of an import has been uploaded, as {listed(parts)}. `pin` takes it anyway."
    )
    return error.saying(detail)
