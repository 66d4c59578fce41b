"""One job: an upload to parse, a file to export, or one of the operations' builds."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from ontocarve.operations.products import Build
from ontocarve.owl.progress import Progress
from ontocarve.store.ontologies import OpenUpload, open_ontology
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store

_OWN_JOBS = ("ontology", "export")


def module_of(job: str) -> str:
    return f"ontocarve.workers.{job}" if job in _OWN_JOBS else f"ontocarve.operations.builds.{job}"


@dataclass
class Job:
    """A job may be killed at any point and run again, so it changes nothing but its folder."""

    store: Store
    resource: Resource
    folder: Path
    """Empty at the start. The files left in it, with no subfolders, become the resource's."""
    progress: Progress

    @cached_property
    def ontology(self) -> OpenUpload:
        return open_ontology(self.store, self.resource.ontology_id or self.resource.id)

    def run(self) -> Any:
        """The resource's result, as JSON values."""
        if self.resource.job in _OWN_JOBS:
            return import_module(module_of(self.resource.job)).run(self)
        return Build(self.ontology, self.resource, self.folder, self.progress).run()
