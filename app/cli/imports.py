"""A file and the local files that it imports through its catalog, as one upload."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ontocarve.cli import cache
from ontocarve.cli.files import replacing
from ontocarve.cli.terminal import progress_bar
from ontocarve.owl.errors import InputError

_CATALOG = "catalog-v001.xml"
_NAMESPACE = "urn:oasis:names:tc:entity:xmlns:xml:catalog"


@contextmanager
def with_imports(file: Path, catalog: Path | None) -> Iterator[Path]:
    """The file itself or, if the catalog finds any of its imports, a zip that holds them too."""
    if not file.is_file():
        raise InputError("usage", f"{file} is not a regular file. Save it to one first.")
    catalog = catalog or file.with_name(_CATALOG)
    imported = _closure(file, catalog) if catalog.is_file() else {}
    if not imported:
        yield file
        return
    with TemporaryDirectory() as folder:
        bundle = Path(folder, f"{file.name}.zip")
        _write_zip(bundle, file, imported)
        yield bundle


def _closure(root: Path, catalog: Path) -> dict[str, Path]:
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
        for iri in _imports_of(waiting.pop()):
            if iri not in found and (file := files.get(iri.removesuffix("#"))):
                found[iri] = file.resolve()
                waiting.append(file)
    return found


def _imports_of(file: Path) -> list[str]:
    record = cache.entry(cache.sha256_of(file)) / "imports.json"
    if not record.exists():
        from ontocarve.formats.reading import read_upload

        with _naming(file), progress_bar(f"Looking for imports in {file.name}") as progress:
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
