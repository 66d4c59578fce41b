"""Large downloads, kept as files until what they were written from is deleted."""

from ontocarve import __version__
from ontocarve.store.ontologies import find_ontology
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store
from ontocarve.store.submission import JobRequest

CONTENT_FILE = "content"
LEFT_OUT_FILE = "left-out.ofn"


def export_request(store: Store, source: Resource, format: str, options: dict[str, bool]) -> JobRequest:
    # With the release among the parameters, a mended writer's output replaces the old.
    parameters = {"format": format, "options": options, "release": __version__}
    ontology = find_ontology(store, source.ontology_id or source.id)
    return JobRequest("export", "export", ontology, parameters, parent=source, shared=True)
