"""Runs the API, and keeps its workers running."""

import gc
import logging
import shutil
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import uvicorn

from ontocarve.api.access import is_loopback
from ontocarve.api.server import create_app
from ontocarve.embedding.models import DEFAULT_MODEL
from ontocarve.example import EXAMPLE
from ontocarve.lifetime import child_environment
from ontocarve.owl.errors import InputError
from ontocarve.settings import Settings
from ontocarve.store.migration import migrate
from ontocarve.store.ontologies import accept_upload
from ontocarve.store.store import Store

_DRAIN_SECONDS = 20
_STOP_SECONDS = 15
_LONGEST_PAUSE = 30
_IDLE_CONNECTION_SECONDS = 75

log = logging.getLogger(__name__)


def serve(settings: Settings) -> None:
    if settings.token is None and not is_loopback(settings.host):
        raise InputError(
            "token_needed",
            f"On {settings.host} anyone who can reach this machine could read and delete everything. "
            "Set ONTOCARVE_TOKEN, or leave the host at 127.0.0.1.",
        )
    with _listener(settings) as listener:
        store = Store(settings)
        migrate(store)
        store.keep_reserve()
        port = listener.getsockname()[1]
        with supervised_workers([f"{socket.gethostname()}-{port}-{n}" for n in range(settings.workers)]):
            example_id = _load_example(store) if settings.example else None
            app = create_app(store, example_id)
            config = uvicorn.Config(
                app,
                log_config=None,
                access_log=False,
                server_header=False,
                ws="none",
                timeout_keep_alive=_IDLE_CONNECTION_SECONDS,
                timeout_graceful_shutdown=_DRAIN_SECONDS,
            )
            server = uvicorn.Server(config)
            app.state.stopping = lambda: server.should_exit
            # Uvicorn raises the signal again once it has stopped, which must not cut off the workers' stop.
            for stop_signal in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop_signal, server.handle_exit)
            host = f"[{settings.host}]" if ":" in settings.host else settings.host
            log.info(
                "serving", extra={"fields": {"url": f"http://{host}:{port}", "data_dir": settings.data_dir}}
            )
            gc.freeze()  # Or each full collection walks all that was imported, and stalls every request.
            server.run([listener])
    log.info("stopped")


def _listener(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        detail = f"Cannot listen: {error.strerror}. Choose another --host or --port."
        raise InputError("cannot_listen", detail) from None


def _load_example(store: Store) -> str:
    with store.files.drafting() as draft:
        upload = draft / "upload"
        shutil.copyfile(EXAMPLE, upload)
        return accept_upload(store, upload, "example", DEFAULT_MODEL, ignore_imports=False).id


@contextmanager
def supervised_workers(worker_ids: Sequence[str]) -> Iterator[None]:
    stopping = threading.Event()
    threads = [threading.Thread(target=_keep_running, args=(each, stopping)) for each in worker_ids]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join()


def _keep_running(worker_id: str, stopping: threading.Event) -> None:
    command = [sys.executable, "-P", "-m", "ontocarve", "worker", "--id", worker_id]
    pause = 0.0
    while not stopping.wait(pause):
        # In its own group, so that Ctrl-C reaches it only as the orderly stop below.
        worker = subprocess.Popen(command, stdin=subprocess.DEVNULL, env=child_environment(), process_group=0)
        while worker.poll() is None and not stopping.wait(0.2):
            pass
        if worker.returncode is None:
            _stop(worker)
            return
        log.warning("worker died", extra={"fields": {"worker": worker_id, "exit_code": worker.returncode}})
        # A killed worker restarts at once. One that exited with an error will probably fail again.
        pause = 0.0 if worker.returncode < 0 else min(2 * pause + 1, _LONGEST_PAUSE)


def _stop(worker: "subprocess.Popen[bytes]") -> None:
    worker.terminate()
    try:
        worker.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        worker.kill()
        worker.wait()
