"""Writes a large ontology or fragment in one syntax."""

from importlib import import_module

from ontocarve.extraction.folder import OpenFragment
from ontocarve.formats.writing import FORMATS, left_out_document, write
from ontocarve.operations.products import without_gc
from ontocarve.owl.ontology import Ontology
from ontocarve.store.exports import CONTENT_FILE, LEFT_OUT_FILE
from ontocarve.workers.job import Job

# Each job is a fork of the process that imports this module, and so finds its writer ready.
for each in FORMATS.values():
    import_module(f"ontocarve.formats.{each.writer}")


@without_gc()
def run(job: Job) -> dict[str, int]:
    job.progress(0, "loading")
    ontology = _load(job)
    job.progress(0.5, "writing")
    with (job.folder / CONTENT_FILE).open("wb") as out:
        left_out = write(ontology, job.resource.parameters["format"], out)
    (job.folder / LEFT_OUT_FILE).write_bytes(left_out_document(ontology, left_out))
    return {"left_out": len(left_out)}


def _load(job: Job) -> Ontology:
    source = job.store.catalogue.find(job.resource.parent_id or "")
    if source is not None and source.kind == "fragment":
        return job.store.opened(source, OpenFragment).document()
    return job.ontology.document(**job.resource.parameters["options"])
