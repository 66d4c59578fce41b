"""Runs a job, again after each crash, and records how it ended."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ontocarve.owl.errors import InputError
from ontocarve.store.errors import OUTAGES, DiskFull, is_disk_full
from ontocarve.store.runs import Run
from ontocarve.store.store import Store
from ontocarve.workers.forking import ForkServer
from ontocarve.workers.memory import JobMemory
from ontocarve.workers.messages import Failed, Finished
from ontocarve.workers.watching import Crashed, Watch

MOST_CRASHES = 5
MOST_ATTEMPTS = 200
"""Also counts the attempts that ended with the worker's own death, which is hardly ever the job's fault."""
_OUTAGE_PAUSE_SECONDS = 1

T = TypeVar("T")

log = logging.getLogger(__name__)


def run_job(
    store: Store,
    resource_id: str,
    ticket: str,
    stopping: threading.Event,
    memory: JobMemory,
    forks: ForkServer,
) -> None:
    crashes: list[str] = []
    claim = partial(Run.claim, store, resource_id, ticket)
    while not stopping.is_set() and (run := _despite_outages(claim, stopping)):
        fields = {"resource": resource_id, "job": run.resource.job, "attempt": run.resource.attempts}
        log.info("job started", extra={"fields": fields})
        started = time.monotonic()
        try:
            _give_up_after_crashes(run, crashes)
            made = _attempt(run, Watch(run, stopping, memory, forks))
            _despite_outages(
                run.hand_back if made is None else partial(run.succeed, made.result, made.hashes), stopping
            )
            ending = "interrupted" if made is None else "done"
        except InputError as error:
            _despite_outages(partial(run.fail, error), stopping)
            ending = error.code
        except Exception as error:
            is_childs = isinstance(error, Crashed)
            crashes.append(str(error) if is_childs else type(error).__name__)
            log.warning(
                "job crashed", exc_info=not is_childs, extra={"fields": fields | {"cause": crashes[-1]}}
            )
            continue
        seconds = round(time.monotonic() - started, 2)
        log.info("job ended", extra={"fields": fields | {"ending": ending, "seconds": seconds}})
        return


def _give_up_after_crashes(run: Run, crashes: list[str]) -> None:
    if len(crashes) >= MOST_CRASHES or run.resource.attempts > MOST_ATTEMPTS:
        cause = crashes[-1] if crashes else "its worker died"
        raise InputError(
            "job_crashed", f"The job kept crashing ({cause}). See the service's log, then retry."
        )


def _attempt(run: Run, watch: Watch) -> Finished | None:
    """Publishes the job's folder. None if it was interrupted."""
    try:
        with run.store.files.drafting(run.id) as draft:
            outcome = watch.outcome()
            if outcome is None:
                return None
            if isinstance(outcome, Failed):
                raise InputError(**outcome.error)
            run.store.files.publish(draft)
            return outcome
    except OSError as error:
        if not is_disk_full(error):
            raise
        run.store.files.remove(run.id)
        raise DiskFull from error


def _despite_outages(write: Callable[[], T], stopping: threading.Event) -> T:
    """Retries a write while the database is unreachable or full, so that an outage loses no work."""
    while True:
        try:
            return write()
        except OUTAGES:
            if stopping.wait(_OUTAGE_PAUSE_SECONDS):
                raise
