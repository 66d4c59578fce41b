"""The XML catalogs with which Protégé and ROBOT map an import's IRI to a file."""

import posixpath
from typing import BinaryIO
from urllib.parse import unquote

from ontocarve.formats.xml import guarded_parser, parse_xml
from ontocarve.owl.progress import unreported

_XML_BASE = "http://www.w3.org/XML/1998/namespace base"


def is_catalog(name: str) -> bool:
    base = posixpath.basename(name).lower()
    return base.startswith("catalog") and base.endswith(".xml")


def read_catalog(stream: BinaryIO, name: str) -> dict[str, str]:
    """Each IRI's path in the zip that holds the catalog as `name`. A path is only ever looked up there."""
    paths: dict[str, str] = {}
    folders = [posixpath.dirname(name)]

    def located(reference: str) -> str:
        return posixpath.join(folders[-1], unquote(reference).replace("\\", "/").removeprefix("file:"))

    def start(element: str, attributes: dict[str, str]) -> None:
        base = attributes.get(_XML_BASE)
        folders.append(posixpath.dirname(located(base)) if base else folders[-1])
        if element.rpartition(" ")[2] == "uri" and "name" in attributes and "uri" in attributes:
            paths.setdefault(attributes["name"], posixpath.normpath(located(attributes["uri"])))

    parser = guarded_parser()
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda element: folders.pop()
    parse_xml(parser, stream, unreported)
    return paths
