"""The fork server, `python -m ontocarve.workers.child`, and the job that each of its children runs."""

import gc
import logging
import os
import signal
import socket
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import BinaryIO, NoReturn

import msgspec

from ontocarve.lifetime import PARENT_VARIABLE, die_with_parent
from ontocarve.logs import configure_logs, log_uncaught_errors
from ontocarve.owl.errors import InputError
from ontocarve.settings import Settings
from ontocarve.store.errors import OUTAGES, DiskFull, is_disk_full
from ontocarve.store.files import seal
from ontocarve.store.ontologies import OpenUpload, find_ontology
from ontocarve.store.store import Store
from ontocarve.workers.forking import LONGEST_LINE
from ontocarve.workers.job import Job
from ontocarve.workers.messages import Failed, Finished, Message, Progressed

_REPORT_SECONDS = 0.25

log = logging.getLogger("ontocarve.workers.child")


class _Reporter:
    """Sends progress to the worker, never backwards and at most a few times a second."""

    def __init__(self, out: BinaryIO) -> None:
        self._out = out
        self._done = 0.0
        self._stage = ""
        self._sent_at = 0.0

    def __call__(self, done: float, stage: str) -> None:
        self._done = min(max(self._done, float(done)), 0.99)
        if stage != self._stage or time.monotonic() - self._sent_at >= _REPORT_SECONDS:
            self._stage, self._sent_at = stage, time.monotonic()
            _send(self._out, Progressed(round(self._done, 4), stage))


def _send(out: BinaryIO, message: Message) -> None:
    out.write(msgspec.json.encode(message) + b"\n")
    out.flush()


def _outcome(job: Job) -> Finished | Failed:
    try:
        # Inside the job's folder, temporary files go away with it when the job is killed.
        with tempfile.TemporaryDirectory(dir=job.folder) as temporary:
            tempfile.tempdir = os.environ["TMPDIR"] = temporary
            result = job.run()
        return Finished(result, seal(job.folder))
    except InputError as error:
        return Failed(error.as_json())
    except MemoryError:
        return Failed(InputError("out_of_memory", "The job asked for more memory than there is.").as_json())
    except Exception as error:
        if is_disk_full(error):
            return Failed(DiskFull().as_json())
        if isinstance(error, OUTAGES):
            # Treated as a crash, so the job starts again once the worker reaches the database.
            raise
        log.exception("job raised an error", extra={"fields": {"resource": job.product.id}})
        detail = (
            f"The job met a fault in Ontocarve ({type(error).__name__}). The service's log has the trace."
        )
        return Failed(InputError("internal_error", detail).as_json())


def _run(store: Store, resource_id: str, run_id: str, out: BinaryIO) -> NoReturn:
    try:
        die_with_parent()
        if resource := store.catalogue.find(resource_id):
            upload = OpenUpload(store, find_ontology(store, resource.ontology_id or resource.id))
            _send(out, _outcome(Job(upload, resource, store.files.scratch / run_id, _Reporter(out))))
        # Freeing millions of axioms one by one would only keep the user waiting.
        os._exit(0)
    except BaseException:
        log.exception("job's process failed")
    finally:
        os._exit(1)


@cache
def _start_numba() -> None:
    """Its first call sets up LLVM, which takes far longer than loading a cached loop."""
    sys.modules["numba"].njit(lambda: 0)()


def serve(control: socket.socket) -> None:
    """Forks a child for each job. It starts no thread or connection itself, so it is safe to fork."""
    store = Store(Settings())
    configure_logs(store.settings.log_level)
    log_uncaught_errors()
    os.environ[PARENT_VARIABLE] = str(os.getpid())
    while (request := socket.recv_fds(control, LONGEST_LINE, 1))[0]:
        match request[0].decode().split(), request[1]:
            case ["start", job, resource_id, run_id], [descriptor]:
                # If this fails, the child gets the same error and reports it.
                with suppress(Exception):
                    import_module(Job.module_of(job))
                    if "numba" in sys.modules:
                        _start_numba()
                # Otherwise the child's garbage collector would touch, and so copy, every page that it
                # inherits.
                gc.freeze()
                with open(descriptor, "wb") as out:
                    os.set_inheritable(descriptor, False)
                    if not (answer := os.fork()):
                        os.dup2(os.open(os.devnull, os.O_RDONLY), control.fileno())
                        os.setpgid(0, 0)
                        _run(store, resource_id, run_id, out)
                # In a session of its own, a job's niceness would have no effect.
                with suppress(OSError):
                    os.setpgid(answer, answer)
            case ["reap", pid], _:
                answer = -signal.SIGKILL
                with suppress(ChildProcessError):
                    answer = os.waitstatus_to_exitcode(os.waitpid(int(pid), 0)[1])
        control.send(b"%d" % answer)


if __name__ == "__main__":
    with suppress(ConnectionError):
        serve(socket.socket(fileno=sys.stdin.fileno()))
