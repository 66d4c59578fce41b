"""Starts each job as a fork of one process that has done the imports, which take longer than most jobs."""

import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ontocarve.store.runs import Run

LONGEST_LINE = 1024


@dataclass
class Child:
    pid: int
    output: int
    """The descriptor that its messages come from."""
    exit_code: int = -signal.SIGKILL
    """If the fork server dies, so do its children, and nobody can tell their codes."""


class ForkServer:
    """The worker's connection to `child.serve`. That process ends when the socket closes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._launch()

    @contextmanager
    def running(self, run: Run) -> Iterator[Child]:
        """At the end the job is killed, with its process group and so its reasoner."""
        reading, writing = os.pipe()
        with open(reading, "rb"):
            with open(writing, "wb"):
                pid = self._ask(f"start {run.resource.job} {run.resource.id} {run.id}", writing)
            child = Child(pid, reading)
            try:
                yield child
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)
                with suppress(ConnectionError):
                    child.exit_code = self._ask(f"reap {child.pid}")

    def _ask(self, line: str, *descriptors: int) -> int:
        with self._lock:
            if self._process.poll() is not None:
                self._socket.close()
                self._launch()
            socket.send_fds(self._socket, [line.encode()], descriptors)
            if not (answer := self._socket.recv(LONGEST_LINE)):
                self._process.wait()
                raise ConnectionError("the fork server died")
            return int(answer)

    def _launch(self) -> None:
        self._socket, theirs = socket.socketpair()
        with theirs:
            # In its own group, so that Ctrl-C reaches a job only as the worker's orderly stop.
            command = [sys.executable, "-P", "-m", "ontocarve.workers.child"]
            self._process = subprocess.Popen(
                command, stdin=theirs.fileno(), stdout=sys.stderr, process_group=0
            )
