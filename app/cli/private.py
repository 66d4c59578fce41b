"""The service, run inside one command over a cache entry, on a socket that only this user can open."""

import os
import shutil
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import uvicorn

from ontocarve.api.server import create_app
from ontocarve.cli.client import Client, connected
from ontocarve.cli.service import read_settings
from ontocarve.store import lifecycle
from ontocarve.store.migration import migrate
from ontocarve.store.queue import JobQueue
from ontocarve.store.resources import UNFINISHED
from ontocarve.store.store import Store
from ontocarve.workers.attempt import run_job
from ontocarve.workers.memory import JobMemory

# These may be set for the user's real service, which a command on a file must leave alone.
_SERVICE_SETTINGS = {"database_url": "", "token": "", "read_token": "", "cors_origins": ""}
_JOB_KINDS = ("ontology", "embedding", "fragment", "export", "committee", "projection")


class _Jobs:
    """Stands in for the queue and its workers: each job starts as soon as it is ordered."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._stopping = threading.Event()
        self._memory = JobMemory(store.settings.job_memory_mb)
        self._threads: list[threading.Thread] = []

    def enqueue(self, connection: object, queue: str, resource_id: str, ticket: str) -> None:
        job = (self._store, resource_id, ticket, self._stopping, self._memory)
        thread = threading.Thread(target=run_job, args=job)
        thread.start()
        self._threads.append(thread)

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()


@contextmanager
def private_service(data_dir: Path) -> Iterator[tuple[Client, Store]]:
    """The caller holds the entry's lock."""
    store = _tidied_store(data_dir)
    jobs = _Jobs(store)
    store.queue = cast(JobQueue, jobs)
    app = create_app(store)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", lifespan="off"))
    app.state.stopping = lambda: server.should_exit
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        address = Path(folder, "api")
        listener.bind(os.fspath(address))
        listener.listen()
        serving = threading.Thread(target=server.run, args=([listener],))
        serving.start()
        try:
            with connected("http://localhost", None, address) as client:
                yield client, store
        finally:
            server.should_exit = True
            serving.join()
            jobs.stop()


def _tidied_store(data_dir: Path) -> Store:
    store = Store(read_settings(data_dir=data_dir, log_level="error", **_SERVICE_SETTINGS))
    if not store.files.scratch.exists():
        migrate(store)
    # Under the lock, whatever is unfinished was left by a call that crashed or was interrupted.
    for kind in _JOB_KINDS:
        for status in UNFINISHED:
            for resource in store.catalogue.matching(kind, status=status):
                lifecycle.cancel(store, resource)
    for fragment in store.catalogue.matching("fragment"):
        lifecycle.remove(store, fragment, cascade=True)
    for draft in store.files.scratch.iterdir():
        shutil.rmtree(draft)
    return store
