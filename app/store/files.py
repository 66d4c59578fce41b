"""The data directory. A folder is filled under `scratch/`, synced, and renamed into `files/`.

Only then does the catalogue name it, and it never changes again, so no partial file is ever served.
"""

import hashlib
import json
import os
import secrets
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from ontocarve.owl.errors import InputError

CONTENT_FILE, LEFT_OUT_FILE = "content", "left-out.ofn"
"""A large download's files. They are kept until what they were written from is deleted."""
_RESERVE_BYTES, _SLICE_BYTES = 8 << 20, 128 << 10


def new_id() -> str:
    return secrets.token_hex(10)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of(value: object) -> str:
    """The SHA-256 of a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def require_folder_of(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError("usage", f"There is no folder {path.parent} to write {path.name} in.")


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def seal(folder: Path) -> dict[str, str]:
    """Syncs a finished folder's files, and gives their hashes by name."""
    paths = sorted(folder.iterdir())
    for path in (*paths, folder):
        sync(path)
    return {path.name: sha256_of(path) for path in paths}


class DataDirectory:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.published = root / "files"
        self.scratch = root / "scratch"
        self._reserve = root / "reserve"

    def create(self) -> None:
        for folder in (self.published, self.scratch):
            folder.mkdir(exist_ok=True)

    def keep_reserve(self) -> None:
        """Sets some space aside, unless that would take the last of it."""
        disk = shutil.disk_usage(self.root)
        size = min(_RESERVE_BYTES, disk.total // 16)
        if self._reserved() < size and disk.free > 2 * size:
            # Zeros would take no room on a file system that compresses.
            self._reserve.write_bytes(os.urandom(size))

    def spend_reserve(self) -> bool:
        """Frees a small part of the reserve, if any is left. Whatever filled the disk would take the rest."""
        if left := self._reserved():
            os.truncate(self._reserve, max(left - _SLICE_BYTES, 0))
        return left > 0

    def _reserved(self) -> int:
        return self._reserve.stat().st_size if self._reserve.exists() else 0

    @contextmanager
    def drafting(self, name: str | None = None) -> Iterator[Path]:
        """An empty folder that is removed afterwards, unless it was published."""
        folder = self.scratch / (name or new_id())
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def publish(self, sealed: Path) -> str:
        sealed.rename(self.published / sealed.name)
        sync(self.published)
        return sealed.name

    def fill(self, name: str, sealed: Path) -> None:
        """Moves a draft's files into a published folder, which may exist. Only a restore does this."""
        folder = self.published / name
        folder.mkdir(exist_ok=True)
        for path in sealed.iterdir():
            path.replace(folder / path.name)
        sync(folder)
        sync(self.published)

    def remove(self, name: str) -> None:
        for parent in (self.published, self.scratch):
            shutil.rmtree(parent / name, ignore_errors=True)

    def abandoned(self, named: Collection[str], idle_seconds: float) -> list[str]:
        """Folders that a crash left: nothing names them, and nothing has written to them for a while."""
        horizon = time.time() - idle_seconds
        folders = [*self.published.iterdir(), *self.scratch.iterdir()]
        return [folder.name for folder in folders if folder.name not in named and _touched(folder) < horizon]


def _touched(folder: Path) -> float:
    try:
        # A rename changes ctime alone.
        return max(path.stat().st_ctime for path in (folder, *folder.iterdir()))
    except OSError:
        return time.time()
