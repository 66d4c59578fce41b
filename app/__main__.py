"""Tunes the process before the command's imports."""

import atexit
import gc
import os
import sys


def main() -> None:
    # OpenBLAS's threads would spin for 20 ms after each product, on cores that other work needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    if {"serve", "worker"}.isdisjoint(sys.argv):
        # Collecting garbage would take a third of a process that lasts a second.
        gc.set_threshold(500_000)
        atexit.register(gc.freeze)
        os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    from ontocarve.cli import main

    main.main()


if __name__ == "__main__":
    main()
