"""ROBOT's conventions: switches that take `true` or `false`, prefixes, and a table of sources."""

import json
import re
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from ontocarve.formats.tables import read_lines, split_rows
from ontocarve.owl.errors import InputError
from ontocarve.owl.names import Prefixes
from ontocarve.owl.ontology import Ontology

_SWITCHES = ("--force", "-f", "--copy-ontology-annotations", "-c", "--annotate-with-source", "-a")
_PREFIX = re.compile(r"\s*([^\s:]*):\s*<?([^\s<>]+)>?\s*")


class WithSwitches(TyperCommand):
    """Takes `--force true` and `--force false` as well as `--force`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        plain: list[str] = []
        for argument in args:
            flag, _, value = argument.partition("=")
            for part in (flag, value) if flag in _SWITCHES and value else (argument,):
                if not (plain and plain[-1] in _SWITCHES and part.lower() in ("true", "false")):
                    plain.append(part)
                elif part.lower() == "false":
                    plain.pop()
        return super().parse_args(ctx, plain)


def read_prefixes(declarations: list[str] | None, contexts: list[Path] | None = None) -> dict[str, str]:
    starts = {name: iri for file in contexts or () for name, iri in _context(file).items()}
    for declaration in declarations or ():
        if not (parts := _PREFIX.fullmatch(declaration)):
            raise InputError("usage", f'--prefix takes "ex: http://example.org/", not "{declaration}".')
        starts[parts[1]] = parts[2]
    return starts


def _context(file: Path) -> dict[str, str]:
    """The prefixes of a JSON-LD context."""
    try:
        terms = json.loads(file.read_bytes())["@context"].items()
        iris = {
            name: value["@id"] if isinstance(value, dict) else value
            for name, value in terms
            if name[:1] != "@"
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            "usage", f'{file} is not JSON such as {{"@context": {{"ex": "http://example.org/"}}}}.'
        ) from None
    return {name: iri for name, iri in iris.items() if isinstance(iri, str)}


def read_sources(file: Path, prefixes: dict[str, str]) -> dict[str, str]:
    """Each term's source, an IRI or a prefix, from two columns under an optional header."""
    known = Prefixes([Ontology(prefixes=prefixes)])
    lines = list(read_lines(file.read_bytes()))
    delimiter = next((mark for mark in "\t,;" if any(mark in line for line in lines)), ",")
    sources: dict[str, str] = {}
    for line, row in split_rows(lines, delimiter):
        term, source, *_ = *row, "", ""
        if term and ":" in source:
            sources[term] = known.expand(source)
        elif term and source.isidentifier() and (sources or ":" in term):
            # As in ROBOT, RO stands for …/obo/ro.owl.
            sources[term] = known.iri(f"{source}:").lower().rstrip("#_/") + ".owl"
        elif sources and (term or source):
            raise InputError("bad_sources", f"{file}: row {line} needs a term, and then its source.")
    if not sources:
        raise InputError("bad_sources", f"{file} has no row with a term, and then its source.")
    return sources
