"""Parses a file into those that operations map. It has no `build`, since no ontology is open before it."""

import json
from dataclasses import asdict
from pathlib import Path

from ontocarve.extraction.index import store_locality_index
from ontocarve.formats.reading import Upload
from ontocarve.operations.parsed import (
    AXIOMS_FILE,
    LOCALITY_FILE,
    NAMES_FILE,
    TERM_SETS_FILE,
    Parsed,
    UploadWarning,
)
from ontocarve.operations.results import Counts
from ontocarve.owl.name_index import store_name_index
from ontocarve.owl.progress import Progress, within
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology

READING = 0.55
"""The share of the whole that reading takes."""


def store_parsed(folder: Path, upload: Upload, size: int, progress: Progress) -> Parsed:
    store_ontology(folder / AXIOMS_FILE, upload.documents, within(progress, READING, 0.8))
    stored = StoredOntology(folder / AXIOMS_FILE)
    progress(0.8, "indexing")
    store_name_index(folder / NAMES_FILE, stored)
    progress(0.9, "indexing")
    store_locality_index(folder / LOCALITY_FILE, stored)
    (folder / TERM_SETS_FILE).write_text(json.dumps(upload.term_sets))
    root, *imported = upload.documents
    return Parsed(
        iri=root.iri,
        version_iri=root.version_iri,
        syntax=upload.syntax,
        bytes=size,
        counts=Counts(**stored.counts()),
        imported=[document.iri for document in imported],
        missing_imports=list(upload.missing_imports),
        warnings=[UploadWarning(**asdict(warning)) for warning in upload.warnings],
    )
