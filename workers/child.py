"""The process that runs one job: `python -m ontocarve.workers.child RESOURCE RUN`."""

import logging
import os
import sys
import tempfile
import time
from typing import BinaryIO

import msgspec

from ontocarve.lifetime import die_with_parent
from ontocarve.logs import configure_logs, log_uncaught_errors
from ontocarve.owl.errors import InputError
from ontocarve.settings import Settings
from ontocarve.store.errors import OUTAGES, DiskFull, is_disk_full
from ontocarve.store.files import seal
from ontocarve.store.store import Store
from ontocarve.workers.job import Job
from ontocarve.workers.messages import Failed, Finished, Message, Progressed

_REPORT_SECONDS = 0.25

log = logging.getLogger("ontocarve.workers.child")


class _Reporter:
    """Progress that never goes back, sent a few times a second at most. The worker stores it."""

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
            # As a crash, it starts again once the worker reaches the database.
            raise
        log.exception("job raised an error", extra={"fields": {"resource": job.resource.id}})
        detail = (
            f"The job met a fault in Ontocarve ({type(error).__name__}). The service's log has the trace."
        )
        return Failed(InputError("internal_error", detail).as_json())


def main(resource_id: str, run_id: str) -> None:
    die_with_parent()
    # Whatever a library prints must not mix with the outcome.
    out = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    store = Store(Settings())
    configure_logs(store.settings.log_level)
    log_uncaught_errors()
    resource = store.catalogue.find(resource_id)
    if resource is not None:
        _send(out, _outcome(Job(store, resource, store.files.scratch / run_id, _Reporter(out))))
    # Freeing millions of axioms one by one would only keep the user waiting.
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
