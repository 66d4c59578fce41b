"""Writing a file atomically, in the format that its suffix names."""

import gzip
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from ontocarve.formats.writing import FORMATS
from ontocarve.owl.errors import InputError
from ontocarve.store.files import require_folder_of


def format_of(path: Path | None, chosen: str | None) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:] if path else "ofn"
    format = (chosen or suffix).lower()
    format = {"rdf": "owl"}.get(format, format)
    if format not in FORMATS:
        cause = f"There is no format {chosen}" if chosen else f"The suffix of {path} names no format"
        raise InputError("usage", f"{cause}. Give `format` one of: {', '.join(FORMATS)}.")
    return format


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    with _whole(path) as out:
        if path.suffix.lower() != ".gz":
            yield out
            return
        with gzip.GzipFile("", "wb", fileobj=out, mtime=0) as packed:
            yield cast(BinaryIO, packed)


@contextmanager
def _whole(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():
        # A pipe or a device, such as /dev/null, must stay what it is.
        with path.open("wb") as stream:
            yield stream
        return
    require_folder_of(path)
    path = path.resolve()
    draft = path.with_name(f".ontocarve-{secrets.token_hex(6)}")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
