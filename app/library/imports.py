"""A file and the local files that it imports through its catalog, as one upload."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

from ontocarve.library import cache
from ontocarve.library.files import replacing
from ontocarve.owl.errors import InputError, naming
from ontocarve.owl.names import local_name
from ontocarve.owl.progress import Progress, Watch, unwatched

if TYPE_CHECKING:
    from ontocarve.formats.reading import Upload

_CATALOG = "catalog-v001.xml"
_HEAD_BYTES = 1 << 18
_NAMESPACE = "urn:oasis:names:tc:entity:xmlns:xml:catalog"

Read = Callable[[Path, Progress], "Upload"]


def read_file(file: Path, progress: Progress, root: str | None = None) -> "Upload":
    from ontocarve.formats.reading import Limits, read_upload

    limits = Limits(unpacked_bytes=local_settings().max_unpacked_mb << 20)
    return read_upload(file, limits=limits, ignore_missing_imports=True, root_name=root, progress=progress)


def local_settings() -> Any:
    from ontocarve.settings import Settings

    # These may be set for the user's service, and must not affect reading a file.
    return Settings(token=None, read_token=None, cors_origins=[])


@contextmanager
def with_imports(
    source: Any, catalog: str | os.PathLike[str] | None, progress: Watch = unwatched, read: Read = read_file
) -> Iterator[Path]:
    """The file itself or, if any of its imports are found, a zip that holds them too.

    `read` is called on the file if that is the only way to learn what it imports.
    """
    with TemporaryDirectory() as folder:
        if isinstance(source, str | os.PathLike):
            file = Path(source).expanduser()
            if not file.is_file():
                cause = "is not a regular file. Save it to one first" if file.exists() else "does not exist"
                raise InputError("usage", f"{source} {cause}. Nothing is fetched.")
            listing = Path(catalog or file.with_name(_CATALOG))
            imported = _closure(file, listing, progress, read) if catalog or listing.is_file() else {}
        else:
            file, imported = _saved(source, Path(folder))
        if imported:
            _write_zip(bundle := Path(folder, f"{file.name}.zip"), file, imported)
        yield bundle if imported else file


def _saved(ontology: Any, folder: Path) -> tuple[Path, dict[str, Path]]:
    """An owlready2 ontology as it is in memory, and the imports that it has loaded."""
    if not hasattr(ontology, "indirectly_imported_ontologies"):
        raise TypeError(f"Give a path or an owlready2 ontology, not {type(ontology).__name__}.")
    files = {each: folder / f"{n}.nt" for n, each in enumerate(ontology.indirectly_imported_ontologies())}
    for each, file in files.items():
        each.save(str(file), format="ntriples")
    root = files.pop(ontology)
    return root, {iri: file for each, file in files.items() for iri in (each.base_iri, each.base_iri[:-1])}


def _closure(root: Path, catalog: Path, progress: Watch, read: Read) -> dict[str, Path]:
    """The files of the root's import closure, by IRI. A catalog may list many more."""
    from ontocarve.formats.archives import is_zip
    from ontocarve.formats.catalog import read_catalog

    with root.open("rb") as stream:
        if is_zip(stream):
            return {}
    with naming(catalog), catalog.open("rb") as stream:
        listed = read_catalog(stream, str(catalog.absolute()))
    files = {iri.removesuffix("#"): Path(path) for iri, path in listed.paths.items() if Path(path).is_file()}
    found: dict[str, Path] = {}
    waiting = [root] if files or listed.folders else []
    while waiting:
        for iri in _header_of(waiting.pop(), progress, read_file if found else read).imports:
            key = iri.removesuffix("#")
            if iri not in found and (file := files.get(key) or _search(listed.folders, key, progress)):
                found[iri] = file.resolve()
                waiting.append(file)
    return found


def _search(folders: list[tuple[str, bool]], iri: str, progress: Watch) -> Path | None:
    """The file with that ontology or version IRI, nearest first. Only those that may have it are parsed."""
    from ontocarve.formats.bundle import ONTOLOGY_SUFFIXES

    stem = local_name(iri).partition(".")[0].encode()
    for folder, is_recursive in folders:
        paths = (path.relative_to(folder) for path in Path(folder).glob("**/*" if is_recursive else "*"))
        for path in sorted(paths, key=lambda path: (len(path.parts), path)):
            file = Path(folder, path)
            is_hidden = any(part.startswith(".") for part in path.parts)
            if is_hidden or path.suffix.lower() not in (*ONTOLOGY_SUFFIXES, ".xml") or not file.is_file():
                continue
            with file.open("rb") as stream:
                may_have_it = stem in stream.read(_HEAD_BYTES)
            with suppress(InputError):
                if may_have_it and iri in _header_of(file, progress).iris:
                    return file
    return None


class _Header(NamedTuple):
    iris: list[str]
    imports: list[str]


def _header_of(file: Path, watch: Watch, read: Read = read_file) -> _Header:
    record = cache.entry(cache.content_hash(file)) / "header.json"
    if not record.exists():
        with naming(file), watch(f"Looking for imports in {file.name}") as progress:
            upload = read(file, progress)
        iris = [
            iri.removesuffix("#") for iri in (upload.documents[0].iri, upload.documents[0].version_iri) if iri
        ]
        with replacing(record) as out:
            out.write(json.dumps([iris, upload.missing_imports]).encode())
    return _Header(*json.loads(record.read_bytes()))


def _write_zip(path: Path, root: Path, imported: dict[str, Path]) -> None:
    """Zips the files with a catalog. The bytes do not depend on the files' folders or times."""
    from urllib.parse import quote
    from xml.etree import ElementTree
    from zipfile import ZipFile, ZipInfo

    names = {root.resolve(): f"root/{root.name.lstrip('.')}"}
    catalog = ElementTree.Element("catalog", xmlns=_NAMESPACE)
    for iri, file in sorted(imported.items()):
        name = names.setdefault(file, f"imports/{len(names)}/{file.name.lstrip('.')}")
        ElementTree.SubElement(catalog, "uri", name=iri, uri=quote(name))
    with ZipFile(path, "w") as archive:
        archive.writestr(ZipInfo(_CATALOG), ElementTree.tostring(catalog))
        for file, name in names.items():
            with file.open("rb") as source, archive.open(ZipInfo(name), "w", force_zip64=True) as member:
                shutil.copyfileobj(source, member)
