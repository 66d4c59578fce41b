"""Brings a catalogue up to this release, and refuses one from a later release."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from dbos import DBOS
from sqlalchemy import func, select
from sqlalchemy.exc import DatabaseError

from ontocarve import __version__, migrations
from ontocarve.owl.errors import InputError
from ontocarve.store.database import Database
from ontocarve.store.identity import check_identity
from ontocarve.store.store import Store

_MIGRATION_LOCK = 0x0C_A7_A1_06


def migrate(store: Store) -> None:
    """Makes a data directory ready for use. Safe to run in several processes at once."""
    if store.files.root.is_file():
        raise InputError("usage", f"The data directory {store.files.root} is a file. Name a folder.")
    store.files.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        migrate_catalogue(store.database)
        check_identity(store)
    except DatabaseError as error:
        raise InputError("no_database", f"Cannot open the catalogue: {error.orig}") from None
    finally:
        # Closing removes SQLite's side files, so that a refused directory is left as it was.
        store.database.engine.dispose()
    if store.database.is_sqlite:
        with store.database.reading() as connection:
            # Readers then never wait for a writer. The mode is kept in the file.
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    DBOS.migrate(store.database.url.render_as_string(hide_password=False))
    store.files.create()


def migrate_catalogue(database: Database) -> None:
    if is_current(database):
        return
    with database.writing() as connection:
        if not database.is_sqlite:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        config = _config()
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def is_current(database: Database) -> bool:
    """False for an empty or older catalogue. A newer one is refused."""
    with database.reading() as connection:
        revision = MigrationContext.configure(connection).get_current_revision()
    scripts = ScriptDirectory.from_config(_config())
    if revision not in (None, *(script.revision for script in scripts.walk_revisions())):
        raise InputError(
            "newer_data",
            f"This data was written by a newer release than Ontocarve {__version__} (its catalogue is at "
            f"revision {revision}). Nothing was changed. Upgrade Ontocarve to open it.",
        )
    return revision == scripts.get_current_head()


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(migrations.__file__).parent).replace("%", "%%"))
    return config
