"""Parses an upload into the files that the API maps, then orders its embedding."""

import gc
import json
from dataclasses import asdict
from functools import partial

from ontocarve.extraction.index import store_locality_index
from ontocarve.formats.reading import Limits, read_upload
from ontocarve.owl.name_index import store_name_index
from ontocarve.owl.progress import within
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.settings import MEBIBYTE
from ontocarve.store.ontologies import embedding_sequel, imported_documents, source_file
from ontocarve.store.parsed import AXIOMS_FILE, LOCALITY_FILE, NAMES_FILE, TERM_SETS_FILE
from ontocarve.store.resources import Json
from ontocarve.store.runs import OWN_SHARE
from ontocarve.workers.job import Job


def run(job: Job) -> Json:
    # Axioms hold no cycles, and looking for some among millions of them takes a third of the time.
    gc.disable()
    model = job.parameters["embed"]
    progress = within(job.progress, 0, OWN_SHARE) if model else job.progress
    source = source_file(job.store, job.resource)
    upload = read_upload(
        source,
        limits=Limits(unpacked_bytes=job.store.settings.max_unpacked_mb * MEBIBYTE),
        ignore_missing_imports=job.parameters["imports"] == "ignore",
        find_import=partial(imported_documents, job.store),
        progress=within(progress, 0, 0.55),
    )
    store_ontology(job.folder / AXIOMS_FILE, upload.documents, within(progress, 0.55, 0.8))
    stored = StoredOntology(job.folder / AXIOMS_FILE)
    progress(0.8, "indexing")
    store_name_index(job.folder / NAMES_FILE, stored)
    progress(0.9, "indexing")
    store_locality_index(job.folder / LOCALITY_FILE, stored)
    (job.folder / TERM_SETS_FILE).write_text(json.dumps(upload.term_sets))

    if model:
        job.sequel = embedding_sequel(model)
    root, *imported = upload.documents
    return {
        "iri": root.iri,
        "version_iri": root.version_iri,
        "syntax": upload.syntax,
        "bytes": source.stat().st_size,
        "counts": stored.counts(),
        "imported": [document.iri for document in imported],
        "missing_imports": list(upload.missing_imports),
        "warnings": [asdict(warning) for warning in upload.warnings],
    }
