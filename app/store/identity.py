"""Ties a data directory to its catalogue. With the wrong one, clean-up would delete all its files."""

import fcntl
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import select

from ontocarve.owl.errors import InputError
from ontocarve.store.database import SQLITE_FILE
from ontocarve.store.files import sync
from ontocarve.store.store import Store
from ontocarve.store.tables import identity, resources

_MARK = ".catalogue-id"


def check_identity(store: Store) -> None:
    """Marks a new data directory with its catalogue's id, and refuses one that is another's."""
    root = store.files.root
    with store.database.reading() as connection:
        own = connection.execute(select(identity)).scalar_one() + _MARK
        uploads = connection.scalars(select(resources.c.id).where(resources.c.ontology_id.is_(None))).all()
    marks = [path.name for path in root.glob(f"*{_MARK}")]
    if own in marks:
        return
    if marks:
        raise InputError(
            "other_catalogue",
            f"{root} belongs to another catalogue. Set ONTOCARVE_DATABASE_URL as it was when this "
            "directory was made. For a new catalogue, restore a backup into a new directory.",
        )
    if uploads and not any((store.files.published / upload).is_dir() for upload in uploads):
        raise InputError(
            "other_directory",
            f"The catalogue's files are not in {root}. Set --data-dir to the directory that holds them. "
            "If they are lost, restore a backup into a new database.",
        )
    # The id is the file's name, so that no crash or second process can leave half of it.
    (root / own).touch()
    sync(root)


def require_catalogue(store: Store) -> None:
    """Refuses a directory that no service has used, where a worker would never get a job."""
    root = store.files.root
    if not any(root.glob(f"*{_MARK}")) and not (root / SQLITE_FILE).exists():
        raise InputError(
            "no_catalogue",
            f"{root} has no catalogue, since no service has used it. Give the worker the service's "
            "--data-dir, or start `ontocarve serve` on this one first.",
        )


@contextmanager
def reserved_id(store: Store, worker_id: str) -> Iterator[None]:
    """Locks one byte of the directory's mark, which the system frees however the process ends."""
    position = int.from_bytes(hashlib.sha256(worker_id.encode()).digest()[:7])
    with next(store.files.root.glob(f"*{_MARK}")).open("ab") as mark:
        try:
            fcntl.lockf(mark, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, position)
        except (BlockingIOError, PermissionError):
            detail = f'A live worker has the id "{worker_id}". Stop it, or give this one another --id.'
            raise InputError("worker_id_taken", detail) from None
        yield
