"""Runs the command. Most runs last a third of a second, so their start and their exit are cut short."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader

_SELDOM_USED = {
    "numpy.f2py",
    "numpy.testing",
    "numpy.ma",
    "numpy.polynomial",
    "yaml",
    "importlib.metadata._adapters",
}
"""Pydantic, SciPy and numba import these modules. Deferring them saves a tenth of a command's time."""


class _Deferring:
    """An import hook that runs the deferred modules only when one of their names is first used."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _SELDOM_USED else None
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
        return spec


def main() -> None:
    # OpenBLAS's threads would spin for 20 ms after each product, on cores that other work needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    codes: list[int] = []
    if {"serve", "worker"}.isdisjoint(sys.argv):
        gc.set_threshold(2_000_000)
        os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
        sys.meta_path.insert(0, _Deferring())
        atexit.register(_leave, codes)
    from ontocarve.cli import main

    try:
        main.main()
    except SystemExit as exit:
        codes += [exit.code] if isinstance(exit.code, int) else []
        raise


def _leave(codes: list[int]) -> None:
    """The last exit handler. It ends the process, since Python would only spend time unloading modules."""
    if codes and sys.stdout and sys.stderr:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(codes[0])


if __name__ == "__main__":
    main()
