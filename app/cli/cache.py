"""What the commands keep between calls: a folder for each file's content, under one for the release."""

import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from ontocarve import __version__
from ontocarve.cli.terminal import note

_UNUSED_SECONDS = 30 * 24 * 3600
_ENTRIES = f"parses-*/{'[0-9a-f]' * 64}*"


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def entry(key: str) -> Path:
    """The folder for a key that starts with a SHA-256, marked as used just now."""
    root = Path(os.environ.get("ONTOCARVE_CACHE_DIR") or user_cache_path("ontocarve")).expanduser().absolute()
    folder = root / f"parses-{__version__}" / key
    try:
        os.utime(folder)
    except FileNotFoundError:
        _remove_unused(root)
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
    return folder


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Only the holder may change an entry. The system frees the lock however its process ends."""
    with (folder / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            note("Waiting for another ontocarve that is working on the same file.")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _remove_unused(root: Path) -> None:
    for folder in root.glob(_ENTRIES):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                # Renamed first, so that a crash cannot leave half an entry under its key.
                shutil.rmtree(folder.rename(folder.with_suffix(".removed")))
