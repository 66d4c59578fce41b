"""From an uploaded file to its documents: unpacks it, tells its syntax and resolves its imports."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipFile

from msgspec.structs import replace

from ontocarve.formats import rf2
from ontocarve.formats.archives import Limits, Unpacker, archive_faults, is_zip
from ontocarve.formats.bundle import Bundle
from ontocarve.formats.context import SAMPLES_PER_WARNING, Context, ReadWarning
from ontocarve.formats.documents import read_document
from ontocarve.formats.imports import (
    Document,
    FindImport,
    ImportResolver,
    missing_import_error,
    with_anonymous_individuals_apart,
)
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
    """The root document's syntax: a name in `FORMATS`, or "rf2"."""
    warnings: list[ReadWarning]
    term_sets: dict[str, list[str]]
    missing_imports: list[str]
    """The imports that were not found, and that the caller chose to ignore."""
    uploads: list[str | None]
    """For each document, the id of the earlier upload that it came from."""
    looked_up: dict[str, str | None]
    """For each IRI that was sought among earlier uploads, the id of the one found."""


def read_upload(
    path: Path,
    *,
    limits: Limits = _DEFAULT_LIMITS,
    ignore_missing_imports: bool = False,
    root_name: str | None = None,
    find_import: FindImport = lambda iri: None,
    progress: Progress = unreported,
) -> Upload:
    unpacker = Unpacker(limits, path.stat().st_size)
    context = Context(within(progress, _UNPACKED, _PARSED))
    with path.open("rb") as file, unpacker.gunzipped(file, within(progress, 0, _UNPACKED)) as stream:
        root, resolver = _read_root(stream, root_name, unpacker, find_import, context)
    progress(_PARSED, "resolving imports")
    imported, missing = resolver.closure(root)
    if missing and not ignore_missing_imports:
        raise missing_import_error(missing)
    for iri in missing:
        context.warn("missing_import", "An import was not found, so its axioms are in no result.", iri)
    documents = [root, *imported]
    return Upload(
        documents=with_anonymous_individuals_apart([document.ontology for document in documents]),
        syntax=root.syntax,
        warnings=_merged(context.warnings, documents),
        term_sets=root.context.term_sets,
        missing_imports=missing,
        uploads=[document.upload.id if document.upload else None for document in documents],
        looked_up={iri: found.id if found else None for iri, found in resolver.looked_up.items()},
    )


def _read_root(
    stream: BinaryIO, root_name: str | None, unpacker: Unpacker, find_import: FindImport, context: Context
) -> tuple[Document, ImportResolver]:
    resolver = ImportResolver({}, find_import)
    if not is_zip(stream):
        if root_name:
            raise InputError("unknown_root", "`root` names a file in a zip, and this is not a zip.")
        root = read_document(stream, "", resolver, context.progress)
        resolver.add(root)
        return root, resolver
    archive = unpacker.open_zip(stream)
    with rf2.packages(archive, unpacker) as packages:
        if packages:
            return _read_release(packages, unpacker, resolver, Context(context.progress)), resolver
    bundle = Bundle(archive, unpacker, find_import)
    return bundle.read(context, root_name), bundle.resolver


def _read_release(
    packages: list[ZipFile], unpacker: Unpacker, resolver: ImportResolver, context: Context
) -> Document:
    """An import can only add, so an extension is read again with the edition whose rows it overrides."""
    with archive_faults("zip"):
        ontology = rf2.read(packages, context)
    edition = next(filter(None, map(resolver.earlier, ontology.imports)), None)
    if edition and not edition.releases:
        detail = "The edition was not uploaded as RF2, so what this extension inactivates stays in force."
        context.warn("edition_not_rf2", detail)
    elif edition:
        context.warnings.clear()
        with ExitStack() as files, archive_faults("zip"):
            for path in edition.releases:
                own = Unpacker(unpacker.limits, path.stat().st_size)
                stream = files.enter_context(own.gunzipped(files.enter_context(path.open("rb"))))
                packages = files.enter_context(rf2.packages(own.open_zip(stream), own)) + packages
            whole = rf2.read(packages, context)
        in_force = set(whole.axioms)
        ontology = replace(ontology, axioms=[axiom for axiom in ontology.axioms if axiom in in_force])
        added = set(ontology.axioms)
        rest = [axiom for axiom in whole.axioms if axiom not in added]
        resolver.adopt(edition, [Ontology(iri=edition.iri, version_iri=edition.version_iri, axioms=rest)])
    return Document(ontology, syntax="rf2", context=context)


def _merged(warnings: dict[str, ReadWarning], documents: list[Document]) -> list[ReadWarning]:
    for document in documents:
        source = f"{document.name}: " if document.name and len(documents) > 1 else ""
        for code, warning in document.context.warnings.items():
            total = warnings.setdefault(code, ReadWarning(code, warning.detail))
            total.count += warning.count
            total.samples += [source + sample for sample in warning.samples]
            del total.samples[SAMPLES_PER_WARNING:]
    return list(warnings.values())
