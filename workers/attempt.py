"""Runs a job in a child process, under its caps, and records how it ended."""

import json
import logging
import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy.exc import OperationalError

from app.lifetime import child_environment
from app.owl.errors import InputError
from app.store.errors import DiskFull, is_disk_full
from app.store.orders import TRAINING
from app.store.resources import Json
from app.store.runs import Run
from app.store.store import Store
from workers.memory import JobMemory

MOST_CRASHES = 5
MOST_ATTEMPTS = 20
"""Also counts the attempts that ended with the worker's own death, which is rarely the job's fault."""
_WATCH_SECONDS = 0.2
_CHUNK_BYTES = 1 << 20
_TRAINING_NICENESS = 10

log = logging.getLogger(__name__)


class _Crashed(Exception):
    pass


class _Crowded(Exception):
    def __init__(self, by: int) -> None:
        self.by = by


def run_job(
    store: Store, resource_id: str, ticket: str, stopping: threading.Event, memory: JobMemory
) -> None:
    crashes: list[str] = []
    while not stopping.is_set() and (run := Run.claim(store, resource_id, ticket)):
        fields = {"resource": resource_id, "job": run.resource.job, "attempt": run.resource.attempts}
        started = time.monotonic()
        try:
            if len(crashes) >= MOST_CRASHES or run.resource.attempts > MOST_ATTEMPTS:
                cause = crashes[-1] if crashes else "its worker died"
                raise InputError(
                    "job_crashed", f"The job kept crashing ({cause}). See the service's log, then retry."
                )
            log.info("job started", extra={"fields": fields})
            ending = _attempt(run, stopping, memory)
        except _Crowded as crowded:
            run.report(0, "waiting for memory")
            while crowded.by in memory and run.is_current() and not stopping.wait(_WATCH_SECONDS):
                pass
            run.hand_back()
            ending = "made room"
        except _Crashed as crash:
            crashes.append(str(crash))
            log.warning("job crashed", extra={"fields": fields | {"cause": str(crash)}})
            continue
        except InputError as error:
            run.fail(error.as_json())
            ending = error.code
        seconds = round(time.monotonic() - started, 2)
        log.info("job ended", extra={"fields": fields | {"ending": ending, "seconds": seconds}})
        return


def _attempt(run: Run, stopping: threading.Event, memory: JobMemory) -> str:
    try:
        with run.store.files.drafting(run.id) as draft:
            outcome = _child_outcome(run, stopping, memory)
            if outcome is None:
                run.hand_back()
                return "interrupted"
            if "error" in outcome:
                raise InputError(**outcome["error"])
            run.store.files.publish(draft)
        run.succeed(**outcome)
    except Exception as error:
        if not is_disk_full(error):
            raise
        run.store.files.remove(run.id)
        raise DiskFull from error
    return "done"


def _child_outcome(run: Run, stopping: threading.Event, memory: JobMemory) -> Json | None:
    """None if the job was cancelled, deleted or taken over, or if the worker is stopping."""
    command = [sys.executable, "-P", "-m", "workers.child", run.resource.id, run.id]
    started = time.monotonic()
    # A group of its own takes its reasoner along. In a session of its own, Linux would ignore its niceness.
    child = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=child_environment(), process_group=0
    )
    with memory.counting(child.pid), child:
        try:
            if run.resource.queue == TRAINING:
                os.setpriority(os.PRIO_PGRP, child.pid, os.nice(0) + _TRAINING_NICENESS)
            for message in _messages(child):
                if message and "stage" not in message:
                    return message
                if stopping.is_set() or not run.is_current():
                    return None
                if message:
                    # Progress is not worth a job: the disk may be full, or the database away.
                    with suppress(OperationalError):
                        run.report(**message)
                _enforce_time_cap(run.store.settings.job_seconds, started)
                if larger := memory.crowding(child.pid):
                    raise _Crowded(larger)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
    code = child.returncode
    raise _Crashed(f"signal {-code}" if code < 0 else f"exit code {code}")


def _messages(child: "subprocess.Popen[bytes]") -> Iterator[Json | None]:
    """The child's newest line whenever it has written, and None whenever it is quiet for a moment."""
    assert child.stdout is not None
    pending = b""
    while True:
        lines: list[bytes] = []
        if select.select([child.stdout], [], [], _WATCH_SECONDS)[0]:
            chunk = os.read(child.stdout.fileno(), _CHUNK_BYTES)
            if not chunk:
                return
            *lines, pending = (pending + chunk).split(b"\n")
        yield json.loads(lines[-1]) if lines else None


def _enforce_time_cap(cap: float, started: float) -> None:
    if time.monotonic() - started > cap:
        detail = f"The job passed its cap of {cap:g} s. Raise ONTOCARVE_JOB_SECONDS and retry."
        raise InputError("job_timed_out", detail)
