"""Where a fragment is written, and what is said about it."""

import gzip
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from ontocarve.cli.files import replacing
from ontocarve.cli.terminal import Json, counted, identifier, name, note, print_json
from ontocarve.owl.errors import InputError

_BOOKKEEPING = ("id", "status", "progress", "stage", "error", "created_at", "finished_at", "ontology")
_FORMAT_ALIASES = {"rdf": "owl"}


@dataclass(frozen=True)
class Fragment:
    """A fragment that is ready, in a service or in this process."""

    facts: Json
    write: Callable[[str, BinaryIO], int]
    """Writes it in a format, and returns how many axioms that could not hold."""
    write_left_out: Callable[[str, BinaryIO], object]


@dataclass(frozen=True)
class Output:
    path: Path | None
    """None for standard output."""
    format: str

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        if self.path is None:
            yield sys.stdout.buffer
            return
        with replacing(self.path) as out:
            if self.path.suffix.lower() != ".gz":
                yield out
                return
            with gzip.GzipFile("", "wb", fileobj=out, mtime=0) as packed:
                yield cast(BinaryIO, packed)


def planned(paths: list[Path] | None, format: str | None, as_json: bool) -> list[Output]:
    """Checked before any work is done."""
    targets = [None if str(path) == "-" else path for path in paths or ()] or [None]
    if as_json and None in targets:
        raise InputError("usage", "--json takes standard output, so give --output a file.")
    for path in filter(None, targets):
        if not path.parent.is_dir():
            raise InputError("usage", f"There is no folder {path.parent} to write {path.name} in.")
    return [Output(path, _format(path, format)) for path in targets]


def deliver(fragment: Fragment, outputs: list[Output], as_json: bool) -> None:
    for output in outputs:
        with output.opened() as out:
            left_out = fragment.write(output.format, out)
        _keep_left_out(fragment, output, left_out)
    facts = fragment.facts
    if as_json:
        return print_json({field: value for field, value in facts.items() if field not in _BOOKKEEPING})
    for term in facts["unresolved"]:
        note(f"Warning: went on without {term}.")
    for deprecation in facts["deprecated"]:
        successors = ", ".join(map(identifier, deprecation["replaced_by"] or deprecation["consider"]))
        note(f"Warning: {name(deprecation['term'])} is deprecated{successors and f'; see {successors}'}.")
    helpers = {"helpers": len(facts["helpers"])}
    note(f"{counted({'signature': len(facts['signature'])} | facts['counts'] | helpers).capitalize()}.")
    return note(f"Guarantee: {facts['guarantee']}. {facts['preserves']}")


def _keep_left_out(fragment: Fragment, output: Output, count: int) -> None:
    if not count:
        return
    lost = f"{output.format} cannot hold {count:,} of the axioms."
    if output.path is None or not output.path.is_file():
        raise InputError("inexact", f"{lost} Choose another --format, or give --output a file.")
    rest = output.path.with_name(f"{output.path.name}.left-out.ofn")
    with replacing(rest) as out:
        fragment.write_left_out(output.format, out)
    note(f"Warning: {lost} They are in {rest}.")


def _format(path: Path | None, chosen: str | None) -> str:
    from ontocarve.formats.writing import FORMATS

    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:] if path else "ofn"
    format = (chosen or suffix).lower()
    format = _FORMAT_ALIASES.get(format, format)
    if format not in FORMATS:
        cause = f"There is no format {chosen}" if chosen else f"The suffix of {path} names no format"
        raise InputError("usage", f"{cause}. Give --format one of: {', '.join(FORMATS)}.")
    return format
