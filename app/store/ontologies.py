"""Uploaded ontologies: accepting one, finding one by id or name, and opening its parsed files."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from ontocarve.extraction.scope import OverBudget
from ontocarve.operations.errors import Conflict
from ontocarve.operations.ontology import OpenOntology, Plan, Product
from ontocarve.operations.parsed import open_terms
from ontocarve.operations.products import Build
from ontocarve.operations.results import OntologyRef
from ontocarve.owl.coded import coded_document
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.progress import unreported
from ontocarve.settings import Settings
from ontocarve.store.errors import NotFound
from ontocarve.store.files import new_id, sha256_of, sync
from ontocarve.store.imports import has_current_imports
from ontocarve.store.lifecycle import retry
from ontocarve.store.resources import Resource, change, read
from ontocarve.store.runs import await_embedding
from ontocarve.store.store import Store
from ontocarve.store.submission import JobRequest, Pending, build_now, submit
from ontocarve.store.term_sets import StoredSets

KIND = "ontology"

T = TypeVar("T")


class OpenUpload(OpenOntology):
    """An upload as an `OpenOntology`. Its embedding may not be ready yet."""

    budget = 20_000
    """About half a second of the API process."""

    def __init__(self, store: Store, resource: Resource) -> None:
        self.store, self.resource, self.sets = store, resource, StoredSets(store, resource.id)
        self.ref = OntologyRef(id=resource.id, name=resource.name, sha256=resource.parameters["sha256"])

    @property
    def settings(self) -> Settings:
        return self.store.settings

    def read(self, read_folder: Callable[[Path], T], product: Product | None = None) -> T:
        return self.store.read(cast(Resource, product or self.resource), read_folder)

    def opened(self, open_folder: Callable[[Path], T], product: Product | None = None) -> T:
        return self.store.opened(cast(Resource, product or self.resource), open_folder)

    def other(self, reference: str) -> "OpenUpload":
        return open_ontology(self.store, reference)

    def product(self, kind: str, id: str) -> Resource:
        return self.store.catalogue.get(kind, id)

    def products(self, kind: str) -> list[Product]:
        return [*self.store.catalogue.matching(kind, ontology_id=self.id, status="ready")]

    def obtain(self, wanted: Plan | Product) -> Resource:
        resource = start_plan(wanted) if isinstance(wanted, Plan) else cast(Resource, wanted)
        if not resource.ended:
            raise Pending(resource)
        return resource.require_ready()

    def default_embedding(self, required: bool) -> Resource | None:
        """The embedding that the upload made, or else the oldest one that is ready."""
        found, own = self.store.catalogue.matching("embedding", ontology_id=self.id), self.resource.awaited_id
        if required and not found:
            detail = f"The ontology has no embedding. POST /v1/ontologies/{self.id}/embeddings."
            raise Conflict("no_embedding", detail)
        best = min(found, key=lambda each: (each.status != "ready", each.ended, each.id != own), default=None)
        return best if best and (required or best.status == "ready") else None

    def document(self, with_imports: bool) -> Ontology:
        """The ontology with its imports' axioms, or as it was uploaded."""
        return (
            self.whole(self.resource.result["missing_imports"])
            if with_imports or self.stored.root_count > 1
            else coded_document(self.stored, origin=0)
        )


def start_plan(plan: Plan) -> Resource:
    """A ready resource if the plan is quick enough, and otherwise a job."""
    upload = cast(OpenUpload, plan.ontology)
    # Two equal fragments of one name could not be told apart in a list.
    shared = plan.shared or (plan.kind == "fragment" and bool(plan.parameters.get("name")))
    flags = {"heavy": not plan.quick, "users_data": plan.users_data, "shared": shared}
    request = JobRequest(plan.kind, plan.job, upload.resource, plan.parameters, None, plan.parent, **flags)
    with suppress(OverBudget):
        if plan.quick:
            return build_now(
                upload.store, request, partial(Build, upload, progress=unreported, budget=upload.budget)
            )
    return submit(upload.store, request)


def accept_upload(
    store: Store, upload: Path, name: str | None, model: str | None, ignore_imports: bool, **options: object
) -> Resource:
    """Takes over `upload`, the only file of a draft folder, and queues its parsing. Options that are not
    empty join its parameters: `root`, `pin`, or `merge` if the file is the recipe of a merge.
    """
    sha256 = sha256_of(upload)
    sync(upload.rename(upload.with_name(sha256)))
    sync(upload.parent)
    # The folder's name becomes the ontology's id, which is how the catalogue names it.
    folder = store.files.publish(upload.parent)
    parameters = {
        "sha256": sha256,
        "embed": model,
        "imports": "ignore" if ignore_imports else "require",
    } | {option: value for option, value in options.items() if value}
    try:
        parameters |= _reading_of(store, name, parameters, folder)
        resource = submit(
            store, JobRequest(KIND, "ontology", None, parameters, name=name, shared=True), folder
        )
    finally:
        if store.catalogue.find(folder) is None:
            store.files.remove(folder)
    if resource.id == folder:
        return resource
    with store.database.writing() as connection:
        change(connection, resource.id, requested_at=time.time())
    return _embedded_again(store, resource)


def _reading_of(
    store: Store, name: str | None, parameters: Mapping[str, object], new_id: str
) -> dict[str, str]:
    """A parameter that tells this upload from equal earlier ones, if an import has changed since."""
    equal = [
        each
        for each in store.catalogue.matching(KIND, name=name)
        if each.name == name and {k: v for k, v in each.parameters.items() if k != "reading"} == parameters
    ]
    current = (each.parameters.get("reading") for each in equal if has_current_imports(store, each))
    reading = next(current, new_id if equal else None)
    return {"reading": reading} if reading else {}


def retry_upload(store: Store, ontology: Resource) -> Resource:
    return _embedded_again(store, retry(store, ontology))


def _embedded_again(store: Store, ontology: Resource) -> Resource:
    """An upload that asks for an embedding gets one, even if the one that it made has been deleted."""
    if not ontology.parameters["embed"]:
        return ontology
    with store.database.writing() as connection:
        current = read(connection, ontology.id, lock=True)
        if current and current.status == "ready" and current.awaited_id is None:
            await_embedding(store, connection, current)
    return store.catalogue.get(KIND, ontology.id)


def source_file(store: Store, ontology: Resource) -> Path:
    return store.files.published / ontology.id / ontology.parameters["sha256"]


def find_ontology(store: Store, reference: str) -> Resource:
    """By id, or the newest upload of that name: of the ready ones if any, else of the parsed ones."""
    resource = store.catalogue.find(reference) if len(reference) == len(new_id()) else None
    if resource is not None and resource.kind == KIND:
        return resource
    named = store.catalogue.matching(KIND, name=reference)
    if not named:
        raise NotFound(KIND, reference)
    return max(named, key=lambda each: (each.status == "ready", each.folder is not None, each.requested_at))


def open_ontology(store: Store, ontology: Resource | str) -> OpenUpload:
    """Opens an upload, or raises an error if it is not parsed yet."""
    upload = OpenUpload(store, find_ontology(store, ontology) if isinstance(ontology, str) else ontology)
    upload.terms = upload.opened(open_terms)
    return upload
