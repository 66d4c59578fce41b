"""The cache of the library and the commands: a folder for each release, and in it one for each file."""

import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from ontocarve import __version__
from ontocarve.library.files import replacing
from ontocarve.owl.progress import Watch
from ontocarve.store.files import sha256_of, sync

_UNUSED_SECONDS = 30 * 24 * 3600
_SETTLED_SECONDS = 3
"""Longer than any file system's clock tick, so that a later write shows in the file's times."""
_ENTRIES = f"parses-*/{'[0-9a-f]' * 64}*"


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


def content_hash(file: Path) -> str:
    """A file's SHA-256. As in git, the file is read again only if its path, size or times changed."""
    status = file.stat()
    if time.time() - status.st_ctime < _SETTLED_SECONDS:
        return sha256_of(file)
    stamp = file.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    record = entry(hashlib.sha256(ascii(stamp).encode()).hexdigest()) / "sha256"
    if not record.exists():
        with replacing(record) as out:
            out.write(sha256_of(file).encode())
    return record.read_text()


def kept(folder: Path, build: Callable[[Path], None], progress: Watch) -> Path:
    """A cached folder, built by the first process that asks. It never changes, so readers need no lock."""
    if folder.exists():
        return folder
    # The system frees the lock however its process ends.
    with folder.with_suffix(".lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            with progress("Waiting for another ontocarve that is working on the same file"):
                fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            fill(draft := folder.with_suffix(".draft"), build)
            for path in (*draft.iterdir(), draft):
                sync(path)
            draft.rename(folder)
    return folder


def fill(folder: Path, build: Callable[[Path], None]) -> None:
    """Builds a folder, after clearing what a crash left. A failed build leaves nothing."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        build(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _remove_unused(root: Path) -> None:
    for folder in root.glob(_ENTRIES):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                # Renamed first, so that a crash cannot leave half an entry under its key.
                shutil.rmtree(folder.rename(folder.with_suffix(".removed")))
