"""Creating a resource: as a job for a worker, or at once in this process."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection, insert
from sqlalchemy.exc import DBAPIError, IntegrityError

from ontocarve.embedding.models import DEFAULT_MODEL
from ontocarve.operations.errors import NotYet
from ontocarve.operations.ontology import Product
from ontocarve.operations.products import Build
from ontocarve.store.errors import NotFound, is_disk_full
from ontocarve.store.files import digest_of, new_id, seal
from ontocarve.store.lifecycle import require_room, retry
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store
from ontocarve.store.tables import resources

TRAINING = "training"
QUEUES = ("short", "small", "long", TRAINING)
"""Each has its own slots: light jobs, heavy jobs on small ontologies and on large ones, and training."""
_SMALL_ONTOLOGY = 5_000


class Pending(NotYet):
    """An operation must wait for this resource's job."""

    def __init__(self, resource: Resource) -> None:
        super().__init__(resource.id)
        self.resource = resource


@dataclass(frozen=True)
class JobRequest:
    kind: str
    job: str
    """`ontology`, `export`, or a module of `operations.builds`."""
    ontology: Resource | None
    parameters: Mapping[str, object]
    name: str | None = None
    parent: Product | None = None
    heavy: bool = False
    """It embeds, forgets or reasons, and so may run for minutes."""
    users_data: bool = False
    shared: bool = False
    """An equal request gets the same resource again, and retries it if it failed or was cancelled."""

    @property
    def key(self) -> str | None:
        if not self.shared:
            return None
        owners = [owner and owner.id for owner in (self.ontology, self.parent)]
        return digest_of([self.kind, self.job, owners, self.name, dict(self.parameters)])

    @property
    def queue(self) -> str:
        if not self.heavy or self.ontology is None:
            return "short"
        # Evaluations and non-default embeddings have no time limit, and may run for hours.
        if self.job == "evaluation" or self.parameters.get("model", DEFAULT_MODEL) != DEFAULT_MODEL:
            return TRAINING
        return "small" if sum(self.ontology.result["counts"].values()) < _SMALL_ONTOLOGY else "long"


def submit(store: Store, request: JobRequest, resource_id: str | None = None) -> Resource:
    """Queues the request's job. Once this returns, the job survives any crash."""

    def queued() -> Resource:
        require_room(store)
        with store.database.writing() as connection:
            return enqueue(store, connection, request, resource_id)

    return _once(store, request, queued)


def build_now(store: Store, request: JobRequest, work: Callable[[Resource, Path], Build]) -> Resource:
    """Builds the resource in this process, without a worker, and stores it as ready."""

    def made() -> Resource:
        queued = _queued(request, None)
        with store.files.drafting() as draft:
            result = work(queued, draft).run()
            hashes = seal(draft)
            folder = store.files.publish(draft)
        ready = replace(queued, status="ready", progress=1.0, finished_at=time.time())
        resource = replace(ready, result=result, folder=folder, hashes=hashes)
        try:
            with store.database.writing() as connection:
                connection.execute(insert(resources), vars(resource))
        except DBAPIError as error:
            # After any other error the row may have been stored all the same.
            if isinstance(error, IntegrityError) or is_disk_full(error):
                store.files.remove(folder)
            raise
        return resource

    return _once(store, request, made)


def enqueue(
    store: Store, connection: Connection, request: JobRequest, resource_id: str | None = None
) -> Resource:
    resource = replace(_queued(request, resource_id), ticket=(ticket := new_id()))
    connection.execute(insert(resources), vars(resource))
    store.queue.enqueue(connection, request.queue, resource.id, ticket)
    return resource


def _once(store: Store, request: JobRequest, create: Callable[[], Resource]) -> Resource:
    def existing() -> Resource | None:
        for found in store.catalogue.matching(request.kind, key=request.key) if request.shared else ():
            return retry(store, found, strict=False) if found.status in ("failed", "cancelled") else found
        return None

    try:
        return existing() or create()
    except IntegrityError:
        # Either an equal request won the race, or the owner has just been deleted.
        winner = existing()
        owner = request.parent or request.ontology
        if winner is None and owner is not None:
            raise NotFound(owner.kind, owner.id) from None
        return winner or create()


def _queued(request: JobRequest, resource_id: str | None) -> Resource:
    now = time.time()
    return Resource(
        id=resource_id or new_id(),
        kind=request.kind,
        job=request.job,
        ontology_id=request.ontology.id if request.ontology else None,
        parent_id=request.parent.id if request.parent else None,
        name=request.name,
        key=request.key,
        users_data=request.users_data,
        parameters=dict(request.parameters),
        status="queued",
        result={},
        queue=request.queue,
        created_at=now,
        requested_at=now,
    )
