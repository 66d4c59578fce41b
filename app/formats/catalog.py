"""The XML catalogs with which Protégé and ROBOT map an import's IRI to a file."""

import posixpath
import re
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote

from ontocarve.formats.xml import XML_BASE, guarded_parser, parse_xml
from ontocarve.owl.progress import unreported

_FOLDER_GROUP = re.compile(r"Folder Repository, directory=([^,]*), recursive=(\w+)")


def is_catalog(name: str) -> bool:
    base = posixpath.basename(name).lower()
    return base.startswith("catalog") and base.endswith(".xml")


class Catalog(NamedTuple):
    paths: dict[str, str]
    """By IRI."""
    folders: list[tuple[str, bool]]
    """The folders that Protégé searches for any other IRI, and whether it searches their subfolders."""


def read_catalog(stream: BinaryIO, name: str) -> Catalog:
    """Paths are relative to `name`, the catalog's own path. No file is opened here."""
    paths: dict[str, str] = {}
    searched: list[tuple[str, bool]] = []
    folders = [posixpath.dirname(name)]

    def located(reference: str) -> str:
        return posixpath.join(folders[-1], unquote(reference).replace("\\", "/").removeprefix("file:"))

    def start(element: str, attributes: dict[str, str]) -> None:
        base = attributes.get(XML_BASE)
        folders.append(posixpath.dirname(located(base)) if base else folders[-1])
        if element.rpartition(" ")[2] == "uri" and "name" in attributes and "uri" in attributes:
            paths.setdefault(attributes["name"], posixpath.normpath(located(attributes["uri"])))
        elif group := _FOLDER_GROUP.match(attributes.get("id", "")):
            searched.append((posixpath.normpath(posixpath.join(folders[0], group[1])), group[2] == "true"))

    parser = guarded_parser()
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda element: folders.pop()
    parse_xml(parser, stream, unreported)
    return Catalog(paths, searched)
