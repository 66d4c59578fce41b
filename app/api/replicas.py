"""Extra processes that compute rankings and modules under heavy load, so that every core is used.

The API still reads, checks, counts and logs each request. It also answers whatever a replica does not: a
refusal, a long list, or a request whose replica died.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from multiprocessing.connection import Connection, Pipe
from queue import Empty, LifoQueue
from typing import Any

from pydantic import BaseModel

from ontocarve.lifetime import child_environment, die_with_parent
from ontocarve.operations import modules, ranking
from ontocarve.operations.operation import Operation
from ontocarve.operations.results import encoded
from ontocarve.settings import Settings
from ontocarve.store.ontologies import OpenUpload, open_ontology, start_plan
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store

CORES = min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, 8)
"""One API process cannot keep more replicas busy."""
SHARED: dict[str, Operation[..., Any]] = {
    each.name: each
    for each in (*vars(ranking).values(), modules.create_module)
    if isinstance(each, Operation)
}

_BUSY = 4
"""The number of concurrent requests that starts a replica. One page of the workbench makes fewer."""
_MACHINE_MB_EACH = 1024
_WAIT_SECONDS, _IDLE_SECONDS = 1, 60
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    # Otherwise glibc returns a ranking's arrays to the system, and faults them in again for the next.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}


class Replicas:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        most = min(CORES, settings.job_memory_mb // _MACHINE_MB_EACH)
        self._unstarted = threading.Semaphore(most if most > 1 else 0)
        self._idle: LifoQueue[Connection] = LifoQueue()
        self._ready: set[Connection] = set()
        self._asking: list[None] = []

    @contextmanager
    def asked(self, name: str, upload: OpenUpload, request: BaseModel) -> Iterator[bytes | Resource | None]:
        """A replica's JSON reply or created resource. With None, the caller does the work in this block."""
        self._asking.append(None)
        try:
            is_busy = len(self._asking) >= max(_BUSY, len(self._ready) + 1)
            if is_busy and self._unstarted.acquire(blocking=False):
                threading.Thread(target=self._run_replica, daemon=True).start()
            reply = None
            if len(self._asking) > 1 and self._ready:
                with suppress(Empty, OSError, EOFError):
                    replica = self._idle.get(timeout=_WAIT_SECONDS)
                    replica.send((name, upload.resource, request.model_dump(exclude_unset=True)))
                    reply = replica.recv()
                    self._idle.put(replica)
            yield reply
        finally:
            self._asking.pop()

    def _run_replica(self) -> None:
        ours, theirs = Pipe()
        try:
            with theirs:
                # In its own group, so that Ctrl-C lets it finish the API's last requests.
                command = [sys.executable, "-P", "-m", __name__]
                environment = child_environment() | _ENVIRONMENT
                process = subprocess.Popen(command, stdin=theirs.fileno(), env=environment, process_group=0)
            with process, suppress(OSError, EOFError):
                ours.send(self._settings)
                ours.recv()
                self._ready.add(ours)
                self._idle.put(ours)
        finally:
            self._ready.discard(ours)
            self._unstarted.release()


def _serve(api: Connection) -> None:
    store = Store(api.recv())
    api.send(None)
    while api.poll(_IDLE_SECONDS):
        name, resource, fields = api.recv()
        reply = None
        with suppress(Exception):
            reply = _work(SHARED[name], open_ontology(store, resource), fields)
        api.send(reply)
        store.open_folders.forget_deleted()


def _work(operation: Operation[..., Any], upload: OpenUpload, fields: object) -> bytes | Resource | None:
    result = operation(upload, operation.request.model_validate(fields))
    if operation.effect == "creation":
        return start_plan(result)
    first, *more = islice(encoded(result), 2)
    return None if more else first


if __name__ == "__main__":
    die_with_parent()
    with suppress(EOFError, ConnectionError):
        _serve(Connection(0))
