"""One process's handle on the catalogue and the data directory."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from app.settings import Settings
from app.store.cache import OpenFolders
from app.store.database import Database, database_url
from app.store.files import DataDirectory
from app.store.resources import Catalogue, Resource

if TYPE_CHECKING:
    from app.store.queue import JobQueue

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
        from app.store.queue import JobQueue

        return JobQueue(self.database)

    def folder(self, resource: Resource) -> Path:
        """Where a resource's files are, once its job has published them."""
        if resource.folder is None:
            raise resource.not_ready()
        return self.files.published / resource.folder

    def read(self, resource: Resource, read_folder: Callable[[Path], T]) -> T:
        """`read_folder(folder)`. What it gives must need no path later, when the folder may be gone."""
        try:
            return read_folder(self.folder(resource))
        except FileNotFoundError:
            # Says "not found" if it has just been deleted; a file that is missing otherwise is a fault.
            self.catalogue.get(resource.kind, resource.id)
            raise

    def opened(self, resource: Resource, open_folder: Callable[[Path], T]) -> T:
        """`read`, kept for the most recently used resources.

        The function is part of the cache's key, so pass a class or a module's function, not a lambda.
        """
        views = self.open_folders.views(self.folder(resource), is_fragment=resource.kind == "fragment")
        if open_folder not in views:
            views.setdefault(open_folder, self.read(resource, open_folder))
        return views[open_folder]
