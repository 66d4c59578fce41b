"""A file and the local files that it imports through its catalog, as one upload."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ontocarve.library import cache
from ontocarve.library.files import replacing
from ontocarve.owl.errors import InputError
from ontocarve.owl.progress import Watch, unwatched
from ontocarve.store.files import sha256_of

_CATALOG = "catalog-v001.xml"
_NAMESPACE = "urn:oasis:names:tc:entity:xmlns:xml:catalog"


@contextmanager
def with_imports(
    source: Any, catalog: str | os.PathLike[str] | None, progress: Watch = unwatched
) -> Iterator[Path]:
    """The file itself or, if any of its imports are found, a zip that holds them too."""
    with TemporaryDirectory() as folder:
        if isinstance(source, str | os.PathLike):
            file = Path(source).expanduser()
            if not file.is_file():
                cause = "is not a regular file. Save it to one first" if file.exists() else "does not exist"
                raise InputError("usage", f"{source} {cause}. Nothing is fetched.")
            listing = Path(catalog or file.with_name(_CATALOG))
            imported = _closure(file, listing, progress) if catalog or listing.is_file() else {}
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


def _closure(root: Path, catalog: Path, progress: Watch) -> dict[str, Path]:
    """A catalog may list far more than the root imports, and nothing else is read or sent."""
    from ontocarve.formats.archives import is_zip
    from ontocarve.formats.catalog import read_catalog

    with root.open("rb") as stream:
        if is_zip(stream):
            return {}
    with _naming(catalog), catalog.open("rb") as stream:
        listed = read_catalog(stream, str(catalog.absolute()))
    files = {iri.removesuffix("#"): Path(path) for iri, path in listed.items() if Path(path).is_file()}
    found: dict[str, Path] = {}
    waiting = [root] if files else []
    while waiting:
        for iri in _imports_of(waiting.pop(), progress):
            if iri not in found and (file := files.get(iri.removesuffix("#"))):
                found[iri] = file.resolve()
                waiting.append(file)
    return found


def _imports_of(file: Path, watch: Watch) -> list[str]:
    record = cache.entry(sha256_of(file)) / "imports.json"
    if not record.exists():
        from ontocarve.formats.reading import read_upload

        with _naming(file), watch(f"Looking for imports in {file.name}") as progress:
            imports = read_upload(file, ignore_missing_imports=True, progress=progress).missing_imports
        with replacing(record) as out:
            out.write(json.dumps(imports).encode())
    return json.loads(record.read_bytes())


def _write_zip(path: Path, root: Path, imported: dict[str, Path]) -> None:
    """The same contents give the same bytes, wherever the files lie and whenever they were saved."""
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


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.code, f"{file}: {error.detail}", **error.fields) from None
