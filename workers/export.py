"""Writes a large ontology or fragment in one syntax."""

from importlib import import_module

from ontocarve.formats.writing import FORMATS, left_out_document, write
from ontocarve.operations.fragments import open_fragment
from ontocarve.operations.products import without_gc
from ontocarve.store.files import CONTENT_FILE, LEFT_OUT_FILE
from ontocarve.workers.job import Job

# Each job is a fork of the process that imports this module, and so finds its writer ready.
for each in FORMATS.values():
    import_module(f"ontocarve.formats.{each.writer}")


@without_gc()
def build(job: Job) -> dict[str, int]:
    job.progress(0, "loading")
    if job.product.parent_id == job.ontology.id:
        ontology = job.ontology.document(**job.parameters["options"])
    else:
        ontology = open_fragment(job.parent).document()
    job.progress(0.5, "writing")
    with (job.folder / CONTENT_FILE).open("wb") as out:
        left_out = write(ontology, job.parameters["format"], out)
    (job.folder / LEFT_OUT_FILE).write_bytes(left_out_document(ontology, left_out))
    return {"left_out": len(left_out)}
