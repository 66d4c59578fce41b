"""Stores a parsed ontology and its indexes. It has no `build`, since no ontology is open yet."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from ontocarve.extraction.combining import bases_by_source, store_combined
from ontocarve.extraction.guarantee import missing_imports
from ontocarve.extraction.index import store_locality_index
from ontocarve.formats.reading import Upload
from ontocarve.operations.parsed import (
    AXIOMS_FILE,
    LOCALITY_FILE,
    MERGED,
    NAMES_FILE,
    TERM_SETS_FILE,
    BaseIris,
    Imported,
    Parsed,
    UploadWarning,
)
from ontocarve.operations.results import Counts
from ontocarve.owl.name_index import store_name_index
from ontocarve.owl.progress import Progress, within
from ontocarve.owl.search import defer_name_index
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.terms import Terms

READING = 0.55
"""The share of the progress bar that reading takes."""


def store_parsed(
    folder: Path,
    upload: Upload,
    size: int,
    progress: Progress,
    names: Mapping[str, str | None] | None = None,
    searchable: bool = True,
) -> Parsed:
    """`names` maps the ids of imported uploads to their names."""
    store_ontology(folder / AXIOMS_FILE, upload.documents, within(progress, READING, 0.8))
    stored = _indexed(folder, upload.term_sets, progress, searchable)
    root = upload.documents[0]
    return Parsed(
        iri=root.iri,
        version_iri=root.version_iri,
        syntax=upload.syntax,
        bytes=size,
        counts=Counts(**stored.counts()),
        imported=[
            Imported(iri=each.iri, version_iri=each.version_iri, upload=id, name=(names or {}).get(id or ""))
            for each, id in zip(upload.documents[1:], upload.uploads[1:], strict=True)
        ],
        missing_imports=list(upload.missing_imports),
        warnings=[UploadWarning(**asdict(warning)) for warning in upload.warnings],
    )


def store_merged(
    folder: Path,
    sources: Sequence[tuple[Parsed, Terms]],
    exclude: Sequence[str],
    base_iris: BaseIris,
    progress: Progress,
    searchable: bool = True,
) -> Parsed:
    findings, terms = zip(*sources, strict=True)
    shared = [base for base in base_iris if isinstance(base, str)]
    own = [bases for bases in base_iris if not isinstance(bases, str)]
    progress(0, "joining")
    store_combined(folder / AXIOMS_FILE, terms, exclude, own or bases_by_source(terms, shared))
    stored = _indexed(folder, {}, progress, searchable)
    missing = list(missing_imports(stored))
    return Parsed(
        iri=findings[0].iri,
        version_iri=findings[0].version_iri,
        syntax=MERGED,
        bytes=sum(each.bytes for each in findings),
        counts=Counts(**stored.counts()),
        imported=[
            *(Imported(iri=each.iri, version_iri=each.version_iri) for each in findings),
            *(document for each in findings for document in each.imported),
        ],
        missing_imports=missing,
        warnings=[w for each in findings for w in each.warnings if missing or w.code != "missing_import"],
    )


def _indexed(
    folder: Path, term_sets: Mapping[str, list[str]], progress: Progress, searchable: bool
) -> StoredOntology:
    stored = StoredOntology(folder / AXIOMS_FILE)
    progress(0.8, "indexing")
    if searchable:
        store_name_index(folder / NAMES_FILE, stored)
    else:
        defer_name_index(folder / NAMES_FILE)
    progress(0.9, "indexing")
    store_locality_index(folder / LOCALITY_FILE, stored)
    (folder / TERM_SETS_FILE).write_text(json.dumps(term_sets))
    return stored
