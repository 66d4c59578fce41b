"""Runs a job's process, passes on its progress, and stops it at its caps or when it is no longer wanted."""

import os
import select
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from ontocarve.owl.errors import InputError
from ontocarve.store.errors import OUTAGES
from ontocarve.store.runs import Run
from ontocarve.store.submission import TRAINING
from ontocarve.workers.forking import ForkServer
from ontocarve.workers.memory import JobMemory
from ontocarve.workers.messages import Failed, Finished, Message, Progressed

_WATCH_SECONDS = 0.2
_CHUNK_BYTES = 1 << 20
_TRAINING_NICENESS = 10


class Crashed(Exception):
    pass


@dataclass(frozen=True)
class Watch:
    run: Run
    stopping: threading.Event
    memory: JobMemory
    forks: ForkServer

    def outcome(self) -> Finished | Failed | None:
        """None if the job was cancelled, deleted or taken over, made room, or the worker is stopping."""
        started, larger = time.monotonic(), None
        with self.forks.running(self.run) as child, self.memory.counting(child.pid):
            if self.run.resource.queue == TRAINING:
                os.setpriority(os.PRIO_PGRP, child.pid, os.nice(0) + _TRAINING_NICENESS)
            for message in _messages(child.output):
                if isinstance(message, Finished | Failed):
                    return message
                if not self._goes_on(message):
                    return None
                self._enforce_time_cap(time.monotonic() - started)
                if larger := self.memory.crowding(child.pid):
                    break
        if larger is None:
            code = child.exit_code
            raise Crashed(f"signal {-code}" if code < 0 else f"exit code {code}")
        self._wait_for(larger)
        return None

    def _goes_on(self, progress: Progressed | None = None) -> bool:
        # While the database is unreachable or full, the job is assumed to be wanted. Its last write checks.
        with suppress(*OUTAGES):
            if not self.run.is_current():
                return False
            if progress:
                self.run.report(progress.done, progress.stage)
        return not self.stopping.is_set()

    def _enforce_time_cap(self, seconds: float) -> None:
        cap = self.run.store.settings.job_seconds
        if seconds > cap:
            detail = f"The job passed its cap of {cap:g} s. Raise ONTOCARVE_JOB_SECONDS and retry."
            raise InputError("job_timed_out", detail)

    def _wait_for(self, larger: int) -> None:
        self._goes_on(Progressed(0, "waiting for memory"))
        while larger in self.memory and self._goes_on():
            time.sleep(_WATCH_SECONDS)


def _messages(output: int) -> Iterator[Message | None]:
    """The child's newest line whenever it has written, and None whenever it is quiet for a moment."""
    pending = b""
    while True:
        lines: list[bytes] = []
        if select.select([output], [], [], _WATCH_SECONDS)[0]:
            chunk = os.read(output, _CHUNK_BYTES)
            if not chunk:
                return
            *lines, pending = (pending + chunk).split(b"\n")
        yield msgspec.json.decode(lines[-1], type=Message) if lines else None
