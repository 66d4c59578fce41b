"""Connections to the catalogue, on SQLite or PostgreSQL."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from ontocarve.owl.errors import InputError
from ontocarve.settings import Settings

SQLITE_FILE = "catalogue.sqlite"
# Without these, a connection to a machine that has dropped out would hang for a quarter of an hour or more.
_POSTGRES_TIMEOUTS = {"connect_timeout": "10", "keepalives_idle": "10", "tcp_user_timeout": "30000"}


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data_dir / SQLITE_FILE))
    # Neither the URL nor the parser's message is shown, since any part of a wrong one may be the password.
    refusal = InputError(
        "invalid_setting",
        "ONTOCARVE_DATABASE_URL must look like postgresql://user:password@host:5432/database, "
        "with any @, / or % in the password written as %40, %2F or %25.",
    )
    try:
        url = make_url(settings.database_url.get_secret_value().strip())
    except (ArgumentError, ValueError):
        raise refusal from None
    if url.get_backend_name() == "sqlite":
        return url
    if not url.drivername.startswith("postgres") or "@" in f"{url.host}{url.database}":
        raise refusal
    return url.set(drivername="postgresql+psycopg", query={**_POSTGRES_TIMEOUTS, **url.query})


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            self.url, pool_size=10, max_overflow=10, pool_pre_ping=not self.is_sqlite, hide_parameters=True
        )
        # SQLite's writers wait by sleeping, which starves some, so this process's writers use a lock.
        self._writer = threading.Lock() if self.is_sqlite else nullcontext()
        event.listen(self.engine, "connect", _set_up_sqlite if self.is_sqlite else _set_up_postgres)

    def reading(self) -> Connection:
        return self.engine.connect()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection whose reads all see the same state."""
        with self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends."""
        with self._writer, self.engine.begin() as connection:
            if self.is_sqlite:
                # A transaction that reads first could not wait for the write lock later.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection


def _set_up_sqlite(connection: Any, _: object) -> None:
    for pragma in ("busy_timeout=60000", "foreign_keys=ON", "synchronous=FULL"):
        connection.execute(f"PRAGMA {pragma}")


def _set_up_postgres(connection: Any, _: object) -> None:
    # A machine that fails in mid-transaction must not keep its rows locked.
    connection.execute("SET idle_in_transaction_session_timeout = '30s'")
    connection.commit()
