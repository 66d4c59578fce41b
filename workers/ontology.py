"""Parses an upload into the files that the API maps."""

from functools import partial

from ontocarve.formats.reading import Limits, read_upload
from ontocarve.operations.builds.parsing import READING, store_parsed
from ontocarve.operations.products import without_gc
from ontocarve.owl.progress import within
from ontocarve.settings import MEBIBYTE
from ontocarve.store.ontologies import imported_documents, source_file
from ontocarve.store.runs import OWN_SHARE
from ontocarve.workers.job import Job


@without_gc()
def run(job: Job) -> object:
    model = job.resource.parameters["embed"]
    progress = within(job.progress, 0, OWN_SHARE) if model else job.progress
    source = source_file(job.store, job.resource)
    upload = read_upload(
        source,
        limits=Limits(unpacked_bytes=job.store.settings.max_unpacked_mb * MEBIBYTE),
        ignore_missing_imports=job.resource.parameters["imports"] == "ignore",
        find_import=partial(imported_documents, job.store),
        progress=within(progress, 0, READING),
    )
    return store_parsed(job.folder, upload, source.stat().st_size, progress).model_dump()
