"""From an uploaded file to its documents: unpacks it, tells its syntax and resolves its imports."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ontocarve.formats import rf2
from ontocarve.formats.archives import Limits, Unpacker, archive_faults, is_zip
from ontocarve.formats.bundle import Bundle
from ontocarve.formats.context import SAMPLES_PER_WARNING, Context, ReadWarning
from ontocarve.formats.documents import read_document
from ontocarve.formats.imports import Document, FindImport, Library, listed, with_anonymous_individuals_apart
from ontocarve.owl.errors import InputError
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.progress import Progress, unreported, within

__all__ = ["Limits", "Upload", "read_upload"]

_UNPACKED = 0.05
_PARSED = 0.95
_DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class Upload:
    documents: list[Ontology]
    """The root, then its import closure."""
    syntax: str
    """The root's: a name in `FORMATS`, or "rf2"."""
    warnings: list[ReadWarning]
    term_sets: dict[str, list[str]]
    missing_imports: list[str]
    """Those that the caller chose to go on without."""


def read_upload(
    path: Path,
    *,
    limits: Limits = _DEFAULT_LIMITS,
    ignore_missing_imports: bool = False,
    find_import: FindImport = lambda iri: None,
    progress: Progress = unreported,
) -> Upload:
    unpacker = Unpacker(limits, path.stat().st_size)
    context = Context(within(progress, _UNPACKED, _PARSED))
    with path.open("rb") as file, unpacker.gunzipped(file, within(progress, 0, _UNPACKED)) as stream:
        root, library = _read_root(stream, unpacker, find_import, context)
    progress(_PARSED, "resolving imports")
    imported, missing = library.closure(root)
    if missing and not ignore_missing_imports:
        raise InputError(
            "missing_import",
            f"These imports were not found: {listed(missing)}. The service fetches nothing. Upload each one "
            "first, or zip them with this file and its catalog-v001.xml, or go on without them with "
            "imports=ignore.",
            imports=missing,
        )
    for iri in missing:
        context.warn("missing_import", "An import was not found, so its axioms are in no result.", iri)
    documents = [root, *imported]
    return Upload(
        documents=with_anonymous_individuals_apart([document.ontology for document in documents]),
        syntax=root.syntax,
        warnings=_merged(context.warnings, documents),
        term_sets=root.context.term_sets,
        missing_imports=missing,
    )


def _read_root(
    stream: BinaryIO, unpacker: Unpacker, find_import: FindImport, context: Context
) -> tuple[Document, Library]:
    library = Library({}, find_import)
    if not is_zip(stream):
        root = read_document(stream, "", library, context.progress)
        library.add(root)
        return root, library
    archive = unpacker.open_zip(stream)
    if rf2.is_release(archive.namelist()):
        own = Context(context.progress)
        with archive_faults("zip"):
            return Document(rf2.read(stream, own), syntax="rf2", context=own), library
    bundle = Bundle(archive, unpacker, find_import)
    return bundle.read(context), bundle.library


def _merged(warnings: dict[str, ReadWarning], documents: list[Document]) -> list[ReadWarning]:
    for document in documents:
        source = f"{document.name}: " if document.name and len(documents) > 1 else ""
        for code, warning in document.context.warnings.items():
            total = warnings.setdefault(code, ReadWarning(code, warning.detail))
            total.count += warning.count
            total.samples += [source + sample for sample in warning.samples]
            del total.samples[SAMPLES_PER_WARNING:]
    return list(warnings.values())
