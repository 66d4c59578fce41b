"""The memory that one worker's jobs hold. They share one cap, and take turns when they pass it together."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from ontocarve.owl.errors import InputError
from ontocarve.settings import MEBIBYTE


class JobMemory:
    def __init__(self, cap_mb: int) -> None:
        self._cap_mb = cap_mb
        self._held: dict[int, int] = {}
        self._lock = threading.Lock()

    def __contains__(self, pid: int) -> bool:
        return pid in self._held

    @contextmanager
    def counting(self, pid: int) -> Iterator[None]:
        # If the machine runs out all the same, Linux then kills a job, which starts again, and not the API.
        with suppress(OSError):
            Path(f"/proc/{pid}/oom_score_adj").write_text("1000")
        try:
            yield
        finally:
            with self._lock:
                self._held.pop(pid, None)

    def crowding(self, pid: int) -> int | None:
        """Measures a job's memory. If it must stop to make room, returns the pid of the job to wait for."""
        own, cap = _private_memory(pid), self._cap_mb * MEBIBYTE
        if own > cap:
            detail = f"The job needs over {self._cap_mb} MB. Raise ONTOCARVE_JOB_MEMORY_MB and retry."
            raise InputError("out_of_memory", detail)
        with self._lock:
            self._held[pid] = own
            if sum(self._held.values()) <= cap:
                return None
            # The largest always goes on, so some job ends. Stopping the next frees the most.
            largest, second, *_ = sorted(self._held, key=self._held.__getitem__, reverse=True)
            return largest if pid == second else None


def _private_memory(pid: int) -> int:
    """Of the process and its descendants. Mapped files are left out, since the system can drop them."""
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            memory = process.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)
    return total
