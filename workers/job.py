"""What a job's `run(job)` is given. It returns the resource's result, as JSON values."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ontocarve.owl.progress import Progress
from ontocarve.store.ontologies import OpenOntology, open_ontology
from ontocarve.store.resources import Json, Resource
from ontocarve.store.store import Store


@dataclass
class Job:
    """A job may be killed at any point and run again, so it changes nothing but its folder."""

    store: Store
    resource: Resource
    folder: Path
    """Empty at the start. The files left in it, with no subfolders, become the resource's."""
    progress: Progress
    sequel: Json | None = None
    """An ontology's job sets this to the fields of an `Order` that must end before it is ready."""

    @property
    def parameters(self) -> Json:
        return self.resource.parameters

    @cached_property
    def ontology(self) -> OpenOntology:
        return open_ontology(self.store, self.resource.ontology_id or self.resource.id)
