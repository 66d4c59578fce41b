"""A zip of ontologies: which of its files count, and which one is the root."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO
from zipfile import ZipFile

from ontocarve.formats.archives import Unpacker
from ontocarve.formats.catalog import is_catalog, read_catalog
from ontocarve.formats.context import Context
from ontocarve.formats.documents import read_document
from ontocarve.formats.imports import Document, FindImport, ImportResolver, listed
from ontocarve.owl.errors import InputError
from ontocarve.owl.progress import unreported, within

# A file with one of these suffixes must be an ontology. Any other is skipped if it is not one.
ONTOLOGY_SUFFIXES = (".owl", ".rdf", ".ttl", ".ofn", ".owx", ".omn", ".obo", ".jsonld", ".nt")
_DATA_SUFFIXES = (".json", ".xml")
_NOT_AN_ONTOLOGY = ("unknown_syntax", "empty_file", "html_page")
_ARCHIVE_FAULTS = ("damaged_archive", "unpacked_size_limit")
_UNUSED = "A file in the zip was left out, because the root ontology does not import it."


class Bundle:
    def __init__(self, archive: ZipFile, unpacker: Unpacker, find_import: FindImport) -> None:
        self._archive, self._unpacker = archive, unpacker
        self._sizes = {
            each.filename: each.file_size for each in archive.infolist() if _is_content(each.filename)
        }
        catalog: dict[str, str] = {}
        # The outermost catalog overrides the others.
        for name in sorted(filter(is_catalog, self._sizes), key=lambda name: -name.count("/")):
            with self._opened(name) as stream:
                catalog |= read_catalog(stream, name).paths
        self.resolver = ImportResolver(catalog, find_import)

    def read(self, context: Context, root_name: str | None) -> Document:
        """Reads every ontology into `resolver`, and returns the root."""
        self._read_members(context)
        root = self._named(root_name) if root_name else self._root()
        used = [*self.resolver.closure(root).imported, root]
        for name in sorted(self.resolver.members.keys() - {document.name for document in used}):
            context.warn("unused_file", _UNUSED, name)
        for document in used:
            # Its imports decide the kinds of its names, and some of them were read after it.
            if document.typed_by not in (None, set(self.resolver.closure(document).imported)):
                with self._opened(document.name) as stream:
                    document.replace_with(read_document(stream, document.name, self.resolver, unreported))
        return root

    def _read_members(self, context: Context) -> None:
        done, total = 0, max(sum(self._sizes.values()), 1)
        # Imports tend to be smaller than what imports them, so this order seldom reads a file twice.
        for size, name in sorted((size, name) for name, size in self._sizes.items()):
            progress = within(context.progress, done / total, (done + size) / total)
            done += size
            try:
                with self._opened(name) as stream:
                    document = read_document(stream, name, self.resolver, progress)
            except InputError as error:
                if _is_fatal(name, error):
                    raise
                if error.code not in _NOT_AN_ONTOLOGY:
                    context.warn(
                        "unreadable_file", "A file in the zip is not a readable ontology.", error.detail
                    )
                continue
            if document.ontology.iri or document.ontology.axioms or document.ontology.imports:
                self.resolver.add(document)

    def _named(self, root_name: str) -> Document:
        """Finds a file of the zip by its path, the end of its path, or its IRI."""
        members = self.resolver.members
        found = [members[name] for name in members if f"/{name}".endswith(f"/{root_name}")]
        if document := members.get(root_name) or (
            found[0] if len(found) == 1 else self.resolver.member(root_name)
        ):
            return document
        names = sorted(members)
        detail = f"`root` must name one ontology of the zip, by its path or IRI. It holds: {listed(names)}."
        raise InputError("unknown_root", detail, files=names)

    def _root(self) -> Document:
        """The file that imports the rest. In a cycle, the one nearest the top folder, then the largest."""
        resolver = self.resolver
        members = sorted(
            resolver.members.values(), key=lambda each: (each.name.count("/"), -self._sizes[each.name])
        )
        if not members:
            raise InputError("no_ontology", "The zip holds no readable ontology and is not an RF2 release.")
        importers = [
            each
            for each in members
            if any(resolver.member(iri) not in (None, each) for iri in each.ontology.imports)
        ]
        roots: dict[Document, None] = {}
        reached: set[Document] = set()
        for document in importers or members:
            if document not in reached:
                for imported in resolver.closure(document).imported:
                    roots.pop(imported, None)
                    reached.add(imported)
                roots[document] = None
        if len(roots) > 1:
            names = sorted(document.name for document in roots)
            raise InputError(
                "ambiguous_root",
                f"The zip holds several ontologies and none imports the others: {listed(names)}. "
                "Name the main one with the option `root`.",
                files=names,
            )
        return next(iter(roots))

    @contextmanager
    def _opened(self, name: str) -> Iterator[BinaryIO]:
        try:
            with self._unpacker.member(self._archive, name) as stream:
                yield stream
        except InputError as error:
            raise InputError(error.code, f"{name}: {error.detail}", **error.fields | {"file": name}) from None


def _is_content(name: str) -> bool:
    """False for a folder, and for the hidden files that macOS or git adds."""
    *folders, base = name.split("/")
    return bool(base) and not base.startswith(".") and {"__MACOSX", ".git"}.isdisjoint(folders)


def _is_fatal(name: str, error: InputError) -> bool:
    suffix = posixpath.splitext(name.lower().removesuffix(".gz"))[1]
    is_broken_ontology = suffix in _DATA_SUFFIXES and error.code not in _NOT_AN_ONTOLOGY
    return suffix in ONTOLOGY_SUFFIXES or is_broken_ontology or error.code in _ARCHIVE_FAULTS
