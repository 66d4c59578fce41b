"""What every worker does regularly: send a heartbeat, take over dead workers' jobs, and clean up."""

import logging
import time
from collections.abc import Container

from sqlalchemy import delete, insert, select, update

from ontocarve.store.lifecycle import requeue
from ontocarve.store.resources import UNFINISHED, read
from ontocarve.store.store import Store
from ontocarve.store.tables import heartbeats, resources

SILENT_ROUNDS = 6
"""Rounds are counted, not seconds, so a wrong clock or an outage does not make a worker look dead."""
_SWEEP_SECONDS = 600
_ABANDONED_SECONDS = 3600

log = logging.getLogger(__name__)


class Maintenance:
    def __init__(self, store: Store, worker: str, own_tickets: Container[str]) -> None:
        self._store = store
        self._worker = worker
        self._own_tickets = own_tickets
        self._last_heartbeat: float | None = None
        self._id_is_shared = False
        self._silences: dict[str, tuple[float | None, int]] = {}
        """By ticket, its worker's last heartbeat and for how many rounds that has not changed."""
        self._swept_at = -float("inf")

    def do_round(self) -> None:
        """If the heartbeat fails, the round stops: the other workers may be cut off in the same way."""
        self._send_heartbeat()
        self._rescue_jobs()
        self._sweep()
        self._store.keep_reserve()

    def leave(self) -> None:
        with self._store.database.writing() as connection:
            connection.execute(delete(heartbeats).where(heartbeats.c.worker == self._worker))

    def _send_heartbeat(self) -> None:
        own, now = heartbeats.c.worker == self._worker, time.time()
        with self._store.database.writing() as connection:
            last = connection.scalar(select(heartbeats.c.at).where(own))
            connection.execute(
                insert(heartbeats) if last is None else update(heartbeats).where(own),
                {"worker": self._worker, "at": now},
            )
        id_is_shared = None not in (last, self._last_heartbeat) and last != self._last_heartbeat
        if id_is_shared and not self._id_is_shared:
            log.error("another worker has this id", extra={"fields": {"worker": self._worker}})
        self._last_heartbeat, self._id_is_shared = now, id_is_shared

    def _rescue_jobs(self) -> None:
        """Queues again each unfinished job whose workflow is gone, has ended, or is run by nobody."""
        unfinished = select(resources.c.ticket, resources.c.id).where(
            resources.c.status.in_(UNFINISHED), resources.c.ticket.is_not(None)
        )
        with self._store.database.reading() as connection:
            stranded = dict(connection.execute(unfinished).all())
        if not stranded:
            return
        client = self._store.queue.client
        workflows = client.list_workflows(status=["ENQUEUED", "PENDING"], load_input=False, load_output=False)
        ended = stranded.keys() - {each.workflow_id for each in workflows}
        holders = {each.workflow_id: each.executor_id for each in workflows if each.status == "PENDING"}
        for ticket in ended | self._silent(holders):
            if ticket in stranded:
                self._rescue(stranded[ticket], ticket)
            client.cancel_workflow(ticket)

    def _silent(self, holders: dict[str, str | None]) -> set[str]:
        """The tickets that DBOS has handed out and whose worker has sent no heartbeat for a while."""
        beats, before, self._silences = self._store.catalogue.heartbeats(), self._silences, {}
        if not self._id_is_shared:
            # On a full disk DBOS cannot record a workflow's end, so our own heartbeat does not show that it
            # runs.
            beats.pop(self._worker, None)
        for ticket, worker in holders.items():
            if ticket not in self._own_tickets:
                beat = beats.get(worker or "")
                last, rounds = before.get(ticket, (beat, -1))
                self._silences[ticket] = beat, rounds + 1 if beat == last else 0
        return {ticket for ticket, (_, rounds) in self._silences.items() if rounds >= SILENT_ROUNDS}

    def _sweep(self) -> None:
        """Deletes ended workflows, and the folders that crashes left behind."""
        if time.monotonic() - self._swept_at < _SWEEP_SECONDS:
            return
        self._swept_at = time.monotonic()
        client = self._store.queue.client
        ended = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
        workflows = client.list_workflows(status=ended, limit=10_000, load_input=False, load_output=False)
        client.delete_workflows([workflow.workflow_id for workflow in workflows])
        with self._store.database.reading() as connection:
            rows = connection.execute(select(resources.c.id, resources.c.folder, resources.c.run))
            named = {name for row in rows for name in row}
        for name in self._store.files.abandoned(named, _ABANDONED_SECONDS):
            self._store.files.remove(name)

    def _rescue(self, resource_id: str, ticket: str) -> None:
        with self._store.database.writing() as connection:
            resource = read(connection, resource_id, lock=True)
            if resource is None or resource.ended or resource.ticket != ticket:
                return
            requeue(self._store, connection, resource, attempts=resource.attempts)
        if resource.run:
            self._store.files.remove(resource.run)
        log.warning("job taken over", extra={"fields": {"resource": resource_id}})
