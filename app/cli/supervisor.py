"""Keeps `serve`'s workers running."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ontocarve.lifetime import child_environment

_STOP_SECONDS = 15
_LONGEST_PAUSE = 30

log = logging.getLogger(__name__)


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
        # One that was killed can start at once. One that gave up is likely to give up again.
        pause = 0.0 if worker.returncode < 0 else min(2 * pause + 1, _LONGEST_PAUSE)


def _stop(worker: "subprocess.Popen[bytes]") -> None:
    worker.terminate()
    try:
        worker.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        worker.kill()
        worker.wait()
