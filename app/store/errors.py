"""Errors that come from the state of the store, not from the request alone."""

import errno

from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from ontocarve.operations.errors import Conflict as Conflict
from ontocarve.operations.errors import NotFound as NotFound
from ontocarve.owl.errors import InputError

OUTAGES = (OperationalError, PoolTimeout)
"""Errors that mean that the database is unreachable, overloaded or full for now."""


class QueueFull(InputError):
    def __init__(self, limit: int) -> None:
        super().__init__("queue_full", f"{limit} jobs are waiting already. Try again when some have run.")


class TooLarge(InputError):
    def __init__(self, what: str, limit_mb: int, setting: str) -> None:
        super().__init__("too_large", f"The {what} is over the limit of {limit_mb} MB, which {setting} sets.")


class DiskFull(InputError):
    def __init__(self) -> None:
        super().__init__(
            "disk_full", "The service's disk is full, and nothing was stored. Free some space and try again."
        )


class MissingFile(InputError):
    def __init__(self, kind: str, resource_id: str, fault: str = "is missing") -> None:
        super().__init__(
            "missing_file",
            f"A stored file of the {kind} {resource_id} {fault}. "
            f"`ontocarve restore` mends it from an earlier backup; without one, delete the {kind}.",
        )


def cause_of(error: Exception) -> str:
    """The driver's own first line, without the statement."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, DBAPIError):
        # SQLite's own name for it, and PostgreSQL's SQLSTATE.
        names = getattr(error.orig, "sqlite_errorname", None), getattr(error.orig, "sqlstate", None)
        return "SQLITE_FULL" in names or "53100" in names
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
