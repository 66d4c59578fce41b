"""Keeps a child process from outliving its parent."""

import ctypes
import os
import signal
import sys
import threading
import time

PARENT_VARIABLE = "ONTOCARVE_PARENT_PID"
_PR_SET_PDEATHSIG = 1


def child_environment() -> dict[str, str]:
    """The environment for a child that calls `die_with_parent`."""
    return os.environ | {PARENT_VARIABLE: str(os.getpid())}


def die_with_parent() -> None:
    """Ends this process when the one that started it ends, even by SIGKILL.

    On Linux the parent is the *thread* that started the child, so start it from one that outlasts it.
    """
    # The parent passes its pid in the environment, since it may be gone before this runs.
    parent = int(os.environ.pop(PARENT_VARIABLE, os.getppid()))
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
