"""One attempt at a job. Each write checks that the attempt still holds its resource.

So a worker that was presumed dead, or whose job was cancelled, can change nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlalchemy import Connection, update

from ontocarve.operations.classifications import PARAMETERS, Classified
from ontocarve.owl.errors import InputError
from ontocarve.store.files import new_id
from ontocarve.store.lifecycle import end, requeue
from ontocarve.store.resources import Resource, change, current_run, read
from ontocarve.store.store import Store
from ontocarve.store.submission import JobRequest, enqueue
from ontocarve.store.tables import resources

OWN_SHARE = 0.4
"""How much of a resource's progress is its own job's, when it goes on to await another."""


def await_embedding(store: Store, connection: Connection, ontology: Resource) -> None:
    """Queues the embedding that a parsed upload asked for. The upload's status then follows that job's."""
    request = JobRequest(
        "embedding", "embedding", ontology, {"model": ontology.parameters["embed"]}, heavy=True
    )
    awaited = enqueue(store, connection, request)
    waiting = {"status": "running", "progress": OWN_SHARE, "stage": f"waiting for its {awaited.kind}"}
    change(connection, ontology.id, **waiting, awaited_id=awaited.id, finished_at=None)


@dataclass(frozen=True)
class Run:
    store: Store
    resource: Resource
    id: str

    @classmethod
    def claim(cls, store: Store, resource_id: str, ticket: str) -> "Run | None":
        with store.database.writing() as connection:
            resource = read(connection, resource_id, lock=True)
            if resource is None or resource.ended or resource.ticket != ticket:
                return None
            run = cls(store, replace(resource, attempts=resource.attempts + 1), new_id())
            started = {"status": "running", "stage": "starting", "attempts": run.resource.attempts}
            change(connection, resource_id, **started, run=run.id)
        if resource.run:
            store.files.remove(resource.run)
        return run

    def is_current(self) -> bool:
        with self.store.database.reading() as connection:
            return current_run(connection, self.resource.id) == self.id

    def report(self, done: float, stage: str) -> None:
        with self.store.database.writing() as connection:
            if self._holds(connection):
                change(connection, self.resource.id, progress=done, stage=stage)
                connection.execute(
                    update(resources).where(resources.c.awaited_id == self.resource.id),
                    {"progress": OWN_SHARE + (1 - OWN_SHARE) * done, "stage": stage},
                )

    def succeed(self, result: dict[str, object], hashes: dict[str, str]) -> None:
        """Records the published folder. An upload that asked for an embedding goes on to wait for that."""

        def name_folder(connection: Connection) -> None:
            published = {"result": result, "folder": self.id, "hashes": hashes}
            change(connection, self.resource.id, **published, ticket=None, run=None)
            if self.resource.parameters.get("embed"):
                parsed = replace(self.resource, result=result)
                await_embedding(self.store, connection, parsed)
                # Classify in the background now, so that the first request that reasons need not wait.
                kind = Classified.kind
                request = JobRequest(kind, kind, parsed, PARAMETERS, heavy=True, shared=True)
                enqueue(self.store, connection, request)
            else:
                end(connection, self.resource.id, "ready")

        if self._end(name_folder):
            return
        # An earlier call may have been stored although its connection broke.
        resource = self.store.catalogue.find(self.resource.id)
        if resource is None or resource.folder != self.id:
            self.store.files.remove(self.id)

    def fail(self, error: InputError) -> None:
        self._end(lambda connection: end(connection, self.resource.id, "failed", error))

    def hand_back(self) -> None:
        """Queues the job again without counting this attempt."""
        with self.store.database.writing() as connection:
            if self._holds(connection):
                requeue(self.store, connection, self.resource, attempts=self.resource.attempts - 1)

    def _end(self, write: Callable[[Connection], None]) -> bool:
        def if_held(connection: Connection) -> bool:
            if is_held := self._holds(connection):
                write(connection)
            return is_held

        return self.store.even_on_a_full_disk(if_held)

    def _holds(self, connection: Connection) -> bool:
        return current_run(connection, self.resource.id, lock=True) == self.id
