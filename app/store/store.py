"""One process's handle on the catalogue and the data directory."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from ontocarve.settings import Settings
from ontocarve.store.cache import OpenFolders
from ontocarve.store.database import Database, database_url
from ontocarve.store.errors import MissingFile, is_disk_full
from ontocarve.store.files import DataDirectory
from ontocarve.store.resources import Catalogue, Resource

if TYPE_CHECKING:
    from ontocarve.store.queue import JobQueue

T = TypeVar("T")


class Store:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(database_url(settings))
        self.files = DataDirectory(settings.data_dir)
        self.catalogue = Catalogue(self.database)
        self.open_folders = OpenFolders(settings.cache_size)

    @cached_property
    def queue(self) -> "JobQueue":
        # Importing DBOS would add half a second to every job's child, and few of them enqueue.
        from ontocarve.store.queue import JobQueue

        return JobQueue(self.database)

    def keep_reserve(self) -> None:
        """SQLite needs room even to delete, and shares its disk with the files."""
        if self.database.is_sqlite:
            self.files.keep_reserve()

    def even_on_a_full_disk(self, write: Callable[[Connection], T]) -> T:
        """Runs a transaction that frees space or ends a job. It may spend the reserve."""
        while True:
            try:
                with self.database.writing() as connection:
                    return write(connection)
            except OperationalError as error:
                if not (is_disk_full(error) and self.files.spend_reserve()):
                    raise

    def folder(self, resource: Resource) -> Path:
        """Where a resource's files are, once its job has published them."""
        if resource.folder is None:
            raise resource.not_ready()
        return self.files.published / resource.folder

    def read(self, resource: Resource, read_folder: Callable[[Path], T]) -> T:
        """Calls `read_folder` on a resource's folder. Its result must not need the folder, which may go."""
        try:
            return read_folder(self.folder(resource))
        except (FileNotFoundError, RuntimeError) as error:
            # FAISS raises RuntimeError for a missing file. `get` raises NotFound if the resource was deleted.
            self.catalogue.get(resource.kind, resource.id)
            if all((self.folder(resource) / name).exists() for name in resource.hashes):
                raise
            raise MissingFile(resource.kind, resource.id) from error

    def opened(self, resource: Resource, open_folder: Callable[[Path], T]) -> T:
        """`read`, kept for the most recently used resources.

        The function is part of the cache's key, so pass a class or a module's function, not a lambda.
        """
        views = self.open_folders.views(self.folder(resource), is_fragment=resource.kind == "fragment")
        if open_folder not in views:
            views.setdefault(open_folder, self.read(resource, open_folder))
        return views[open_folder]
