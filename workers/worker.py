"""A worker process: takes jobs from DBOS's queues until it is told to stop."""

import logging
import signal
import threading
from collections import deque
from contextlib import suppress

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, WorkflowSerializationFormat

from ontocarve.store.errors import OUTAGES, cause_of
from ontocarve.store.queue import APPLICATION, APPLICATION_VERSION, WORKFLOW
from ontocarve.store.store import Store
from ontocarve.store.submission import QUEUES
from ontocarve.workers.attempt import run_job
from ontocarve.workers.forking import ForkServer
from ontocarve.workers.maintenance import SILENT_ROUNDS, Maintenance
from ontocarve.workers.memory import JobMemory

_LOOK_SECONDS = 0.03
_POLL_SECONDS = 1
"""DBOS's own polling interval, for jobs that the faster check missed."""
_STOP_SECONDS = 5

log = logging.getLogger(__name__)


def work(store: Store, worker_id: str) -> None:
    stopping = threading.Event()
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_: stopping.set())
    tickets: set[str] = set()
    _launch(store, worker_id, stopping, tickets)
    log.info("worker started", extra={"fields": {"worker": worker_id, "data_dir": store.files.root}})

    maintenance = Maintenance(store, worker_id, tickets)
    while not stopping.is_set():
        try:
            maintenance.do_round()
        except OUTAGES as error:
            log.warning("database unavailable", extra={"fields": {"cause": cause_of(error)}})
        except Exception:
            log.exception("maintenance failed")
        stopping.wait(store.settings.worker_timeout_seconds / SILENT_ROUNDS)

    DBOS.destroy(workflow_completion_timeout_sec=_STOP_SECONDS)
    with suppress(*OUTAGES):
        maintenance.leave()
    log.info("worker stopped", extra={"fields": {"worker": worker_id}})


def _launch(store: Store, worker_id: str, stopping: threading.Event, tickets: set[str]) -> None:
    """`tickets` is kept to those that this process is working on."""
    dbos = DBOS(
        config=DBOSConfig(
            name=APPLICATION,
            application_version=APPLICATION_VERSION,
            executor_id=worker_id,
            system_database_url=store.database.url.render_as_string(hide_password=False),
            sys_db_pool_size=10,
            serializer=DBOSPortableJSONSerializer(),
            run_migrations=False,
            log_level="WARNING",
        )
    )
    memory, forks = JobMemory(store.settings.job_memory_mb), ForkServer()

    @DBOS.step()
    def attempt(resource_id: str, ticket: str) -> None:
        tickets.add(ticket)
        try:
            run_job(store, resource_id, ticket, stopping, memory, forks)
        finally:
            tickets.discard(ticket)

    @DBOS.workflow(
        name=WORKFLOW, max_recovery_attempts=3, serialization_type=WorkflowSerializationFormat.PORTABLE
    )
    def workflow(resource_id: str, ticket: str) -> None:
        attempt(resource_id, ticket)

    # DBOS's public `register_queue` stores one limit for all workers. This keeps it in the process, and is
    # why pyproject.toml holds DBOS to one minor release.
    for queue in QUEUES:
        dbos._registry._register_internal_queue(
            queue, worker_concurrency=store.settings.job_slots, polling_interval_sec=_POLL_SECONDS
        )
    DBOS.launch()
    threading.Thread(target=_wake_queues, args=(store, stopping, tickets), daemon=True).start()


def _wake_queues(store: Store, stopping: threading.Event, tickets: set[str]) -> None:
    """One light query stands in for a transaction on each queue, so it can be made often."""
    # DBOS frees a slot a moment after its job has ended, so a change is news for a few looks.
    recent: deque[object] = deque([None], maxlen=5)
    while not stopping.wait(_LOOK_SECONDS):
        with suppress(*OUTAGES):
            waiting = store.catalogue.waiting()
            recent.append((waiting, len(tickets)))
            for queue in waiting if recent.count(recent[0]) < len(recent) else ():
                DBOS.wake_queue(queue)
