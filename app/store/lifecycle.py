"""What a user can do to a resource: cancel, retry and delete it."""

import time

from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, update

from ontocarve.embedding.models import FINE_TUNED
from ontocarve.owl.errors import InputError
from ontocarve.store.errors import Conflict, NotFound, QueueFull
from ontocarve.store.files import new_id
from ontocarve.store.resources import Resource, Status, change, read
from ontocarve.store.store import Store
from ontocarve.store.tables import resources, term_sets


def cancel(store: Store, resource: Resource) -> Resource:
    """The worker notices within a second, and kills the job's process."""

    def write(connection: Connection) -> Resource:
        current = _locked(connection, resource)
        if not current.ended:
            end(connection, current.awaited_id or current.id, "cancelled")
        elif current.status != "cancelled":
            detail = f"The {current.kind} has ended already: its status is {current.status}."
            raise Conflict("already_ended", detail)
        return _locked(connection, resource)

    return store.even_on_a_full_disk(write)


def retry(store: Store, resource: Resource, *, strict: bool = True) -> Resource:
    require_room(store)
    with store.database.writing() as connection:
        current = _locked(connection, resource)
        if current.status in ("failed", "cancelled"):
            target = read(connection, current.awaited_id or current.id) or current
            if target.folder is None:
                requeue(store, connection, target, attempts=0)
            else:
                # Its own job is done, and the embedding that it waited for has been deleted.
                end(connection, target.id, "ready")
        elif strict:
            raise Conflict(
                "not_retryable",
                f"Only a failed or cancelled {current.kind} can be retried; this is {current.status}.",
            )
        return _locked(connection, resource)


def remove(store: Store, resource: Resource, *, cascade: bool = False) -> None:
    """Deletes a resource with all that was derived from it. Users' data goes only with `cascade`."""
    for folder in store.even_on_a_full_disk(lambda connection: _delete_rows(connection, resource, cascade)):
        store.files.remove(folder)
    store.open_folders.forget_deleted()


def _delete_rows(connection: Connection, resource: Resource, cascade: bool) -> list[str]:
    """Deletes the resource's rows, and returns the folders that can now be removed."""
    owned = or_(resources.c.ontology_id == resource.id, resources.c.parent_id == resource.id)
    # The lock also holds off anyone who is adding to it.
    current = _locked(connection, resource)
    if not cascade:
        _refuse_losing_users_data(connection, current, owned)
    if not current.ended:
        end(connection, current.id, "cancelled")
    named = select(resources.c.id, resources.c.folder).where(owned | (resources.c.id == resource.id))
    folders = [folder for row in connection.execute(named) for folder in row if folder]
    connection.execute(delete(resources).where(resources.c.id == resource.id))
    return folders


def end(connection: Connection, resource_id: str, status: Status, error: InputError | None = None) -> None:
    """Ends a resource, and any that awaits it."""
    values = {
        "status": status,
        "error": error and error.as_json(),
        "stage": None,
        "run": None,
        "finished_at": time.time(),
    }
    connection.execute(
        update(resources).where(or_(resources.c.id == resource_id, resources.c.awaited_id == resource_id)),
        values | ({"progress": 1.0} if status == "ready" else {}),
    )


def requeue(store: Store, connection: Connection, resource: Resource, *, attempts: int) -> None:
    """Queues the job under a new ticket, so that a workflow with the old ticket can no longer run it."""
    ticket = new_id()
    reopened = {"error": None, "finished_at": None, "stage": None}
    queued = reopened | {"status": "queued", "progress": 0.0, "run": None}
    change(connection, resource.id, **queued, ticket=ticket, attempts=attempts)
    connection.execute(
        update(resources).where(resources.c.awaited_id == resource.id), reopened | {"status": "running"}
    )
    store.queue.enqueue(connection, resource.queue or "short", resource.id, ticket)


def require_room(store: Store) -> None:
    if store.catalogue.count(None, status="queued") >= store.settings.max_queued_jobs:
        raise QueueFull(store.settings.max_queued_jobs)


def _locked(connection: Connection, resource: Resource) -> Resource:
    # What it awaits is locked first, as a worker does, or the two could deadlock.
    if resource.awaited_id:
        read(connection, resource.awaited_id, lock=True)
    current = read(connection, resource.id, lock=True)
    if current is None:
        raise NotFound(resource.kind, resource.id)
    return current


def _refuse_losing_users_data(connection: Connection, resource: Resource, owned: ColumnElement[bool]) -> None:
    # The term sets that an embedding was fine-tuned on may have changed or gone since.
    is_fine_tuned = resources.c.parameters["model"].as_string() == FINE_TUNED
    irreplaceable = resources.c.users_data | ((resources.c.kind == "embedding") & is_fine_tuned)
    by_kind = select(resources.c.kind, func.count()).where(owned, irreplaceable).group_by(resources.c.kind)
    counts = dict(connection.execute(by_kind).all())
    sets = select(func.count()).where(term_sets.c.ontology_id == resource.id)
    if set_count := connection.execute(sets).scalar_one():
        counts["term_set"] = set_count
    if counts:
        listed = ", ".join(
            f"{n} {kind.replace('_', ' ')}{'s' * (n > 1)}" for kind, n in sorted(counts.items())
        )
        raise Conflict(
            "in_use",
            f"Deleting this {resource.kind} would also delete {listed}. "
            "Delete those first, or add ?cascade=true to delete them with it.",
            dependants=counts,
        )
