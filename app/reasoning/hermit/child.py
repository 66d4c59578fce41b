"""The parent's end of the reasoner process. A request that cannot be interrupted in time ends the process."""

import json
import selectors
import subprocess
import sys
from contextlib import suppress
from typing import Any

from ontocarve.lifetime import child_environment

START_SECONDS = 120
GRACE_SECONDS = 2


class Undetermined(Exception):
    """The reasoner gave no answer. This is not the open world's "unknown", which is an answer."""


class Refused(Undetermined):
    """HermiT does not support the input."""


class Child:
    def __init__(self, heap_mb: int) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ontocarve.reasoning.hermit.bridge", str(heap_mb)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=child_environment(),
        )
        try:
            self._reply(START_SECONDS)
        except Undetermined as error:
            raise RuntimeError(f"The reasoner did not start: {error}") from error

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, seconds: float, request: str, *arguments: Any) -> Any:
        assert self._process.stdin
        # If the process has died, the missing reply says so.
        with suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps([seconds, request, *arguments]).encode() + b"\n")
            self._process.stdin.flush()
        return self._reply(seconds)

    def kill(self) -> None:
        self._process.kill()
        with suppress(BrokenPipeError):
            self._process.__exit__(None, None, None)
        self._process.wait()

    def _reply(self, seconds: float) -> Any:
        assert self._process.stdout
        late = Undetermined(f"HermiT did not answer within {seconds:.3g} s.")
        try:
            with selectors.DefaultSelector() as selector:
                selector.register(self._process.stdout, selectors.EVENT_READ)
                if not selector.select(seconds + GRACE_SECONDS):
                    raise late
            line = self._process.stdout.readline()
            if not line.endswith(b"\n"):
                raise Undetermined("HermiT's process ended without an answer.")
            outcome, value = json.loads(line)
            if outcome == "exhausted":
                raise Undetermined(f"HermiT ran out of memory ({value}).")
        except BaseException:
            # Also on an interrupt: a late reply would be taken for the next request's.
            self.kill()
            raise
        if outcome == "interrupted":
            raise late
        if outcome == "refused":
            raise Refused(value)
        return value
