"""Uploaded ontologies: accepting one, finding one by id or name, and opening its parsed files."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from ontocarve.extraction.fragment import has_provenance
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.terms import Terms
from ontocarve.store.errors import NotFound
from ontocarve.store.files import sha256_of, sync
from ontocarve.store.lifecycle import retry
from ontocarve.store.orders import Order, requested_again, submit
from ontocarve.store.parsed import TERM_SETS_FILE, open_terms
from ontocarve.store.resources import Json, Resource, read
from ontocarve.store.runs import await_sequel
from ontocarve.store.store import Store

KIND = "ontology"

T = TypeVar("T")


@dataclass(frozen=True)
class OpenOntology:
    """An ontology that has been parsed. It may still be being embedded."""

    store: Store
    resource: Resource
    terms: Terms

    @property
    def id(self) -> str:
        return self.resource.id

    @property
    def sha256(self) -> str:
        return self.resource.parameters["sha256"]

    @property
    def stored(self) -> StoredOntology:
        return self.terms.ontology

    def opened(self, open_folder: Callable[[Path], T]) -> T:
        """Another view of its files, cached as long as this one is. See `Store.opened`."""
        return self.store.opened(self.resource, open_folder)

    def whole(self, with_imports: bool) -> Ontology:
        """One document that holds its imports' axioms too, or the root document as it was uploaded."""
        if not with_imports:
            return self.stored.load(origin=0)
        return replace(self.stored.load(), imports=tuple(self.resource.result["missing_imports"]))

    def shipped_term_sets(self) -> dict[str, list[str]]:
        """The named sets of IRIs that came with the upload, such as simple refsets."""
        return json.loads(
            self.store.read(self.resource, lambda folder: (folder / TERM_SETS_FILE).read_bytes())
        )


def accept_upload(
    store: Store, upload: Path, name: str | None, model: str | None, ignore_imports: bool
) -> Resource:
    """Takes over `upload`, the only file of a draft folder, and queues its parsing."""
    sha256 = sha256_of(upload)
    sync(upload.rename(upload.with_name(sha256)))
    sync(upload.parent)
    # The folder's name becomes the ontology's id, which is how the catalogue names it.
    folder = store.files.publish(upload.parent)
    parameters = {
        "sha256": sha256,
        "embed": model,
        "imports": "ignore" if ignore_imports else "require",
    }
    try:
        resource = submit(store, Order(KIND, "ontology", None, parameters, name=name, shared=True), folder)
    finally:
        if store.catalogue.find(folder) is None:
            store.files.remove(folder)
    if resource.id == folder:
        return resource
    requested_again(store, resource)
    return _embedded_again(store, resource)


def retry_upload(store: Store, ontology: Resource) -> Resource:
    return _embedded_again(store, retry(store, ontology))


def embedding_sequel(model: str) -> Json:
    return {"kind": "embedding", "job": "embedding", "parameters": {"model": model}}


def _embedded_again(store: Store, ontology: Resource) -> Resource:
    """An upload that asks for an embedding gets one, even if the one that it made has been deleted."""
    model = ontology.parameters["embed"]
    if not model:
        return ontology
    with store.database.writing() as connection:
        current = read(connection, ontology.id, lock=True)
        if current and current.status == "ready" and current.awaited_id is None:
            await_sequel(store, connection, current, embedding_sequel(model))
    return store.catalogue.get(KIND, ontology.id)


def source_file(store: Store, ontology: Resource) -> Path:
    return store.files.published / ontology.id / ontology.parameters["sha256"]


def find_ontology(store: Store, reference: str) -> Resource:
    """By id, or the newest upload of that name: of the ready ones if any, else of the parsed ones."""
    resource = store.catalogue.find(reference)
    if resource is not None and resource.kind == KIND:
        return resource
    named = store.catalogue.matching(KIND, name=reference)
    if not named:
        raise NotFound(KIND, reference)
    return max(named, key=lambda each: (each.status == "ready", each.folder is not None, each.requested_at))


def open_ontology(store: Store, ontology: Resource | str) -> OpenOntology:
    resource = find_ontology(store, ontology) if isinstance(ontology, str) else ontology
    return OpenOntology(store, resource, store.opened(resource, open_terms))


def imported_documents(store: Store, iri: str) -> list[Ontology] | None:
    """The documents of the newest parsed upload with this version IRI or, failing that, ontology IRI."""
    parsed = [resource for resource in store.catalogue.matching(KIND) if resource.folder]
    for field in ("version_iri", "iri"):
        if found := [resource for resource in parsed if resource.result[field] == iri]:
            found.sort(key=lambda resource: resource.requested_at, reverse=True)
            uploads = (open_ontology(store, resource).stored for resource in found)
            # A fragment has its source's IRI by default, and must not take the place of the whole.
            wholes = (upload for upload in uploads if not has_provenance(upload.documents[0]))
            stored = next(wholes, None) or open_ontology(store, found[0]).stored
            return [stored.load(origin) for origin in range(len(stored.documents))]
    return None
