"""Parses files into the cache, each by itself, and joins several into one."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ontocarve.library import cache
from ontocarve.library.imports import with_imports
from ontocarve.operations.parsed import BaseIris, Parsed, open_terms
from ontocarve.operations.products import without_gc
from ontocarve.owl.errors import InputError
from ontocarve.owl.progress import Watch, unwatched, within
from ontocarve.store.files import sha256_of

FINDINGS_FILE = "findings.json"

_BYTES_WORTH_A_PROCESS = 1 << 20


@dataclass(frozen=True)
class Cached:
    folder: Path
    name: str
    sha256: str
    is_new: bool

    @property
    def parsed(self) -> Parsed:
        return Parsed.model_validate_json((self.folder / FINDINGS_FILE).read_bytes())


def local_settings() -> Any:
    from ontocarve.settings import Settings

    # These may be set for the user's service, and are no concern of a file's.
    return Settings(token=None, read_token=None, cors_origins=[])


def parse(source: Any, catalog: str | os.PathLike[str] | None, root: str | None, progress: Watch) -> Cached:
    """A file with the imports that its catalog finds. Others are listed as missing."""
    with with_imports(source, catalog, progress) as file:
        return parse_file(
            file, Path(source).name if isinstance(source, str | os.PathLike) else source.name, root, progress
        )


def parse_file(file: Path, name: str, root: str | None, progress: Watch) -> Cached:
    sha256, is_new = cache.content_hash(file), False
    identity = _digest([sha256, root]) if root else sha256

    @without_gc()
    def build(folder: Path) -> None:
        from ontocarve.formats.reading import Limits, read_upload
        from ontocarve.operations.builds.parsing import READING, store_parsed

        nonlocal is_new
        with progress(f"Loading {name}") as step:
            upload = read_upload(
                file,
                limits=Limits(unpacked_bytes=local_settings().max_unpacked_mb << 20),
                ignore_missing_imports=True,
                root_name=root,
                progress=within(step, 0, READING),
            )
            parsed, is_new = store_parsed(folder, upload, file.stat().st_size, step, searchable=False), True
        if sha256_of(file) != sha256:
            raise InputError("file_changed", f"{name} changed while it was being read.")
        (folder / FINDINGS_FILE).write_text(parsed.model_dump_json(), "utf-8")

    return Cached(cache.kept(cache.entry(identity) / "parsed", build, progress), name, sha256, is_new)


def parse_all(
    sources: Sequence[Any], catalog: str | os.PathLike[str] | None, progress: Watch
) -> list[Cached]:
    """A second process starts from the other end, and the cache's locks keep the two apart."""
    files = [Path(source) for source in sources if isinstance(source, str | os.PathLike)]
    sizes = {file: file.stat().st_size for file in files if file.is_file()}
    large = sorted((file for file in sizes if sizes[file] > _BYTES_WORTH_A_PROCESS), key=sizes.__getitem__)
    waiting = [file for file in large if not (cache.entry(cache.content_hash(file)) / "parsed").exists()]
    with _helped(waiting[:-1] if (os.cpu_count() or 1) > 1 else [], catalog):
        found = {}
        for source in sorted(sources, key=lambda source: -sizes.get(Path(str(source)), 0)):
            try:
                found[source] = parse(source, catalog, None, progress)
            except InputError as error:
                cause = error.detail if str(source) in error.detail else f"{source}: {error.detail}"
                raise InputError(error.code, cause, **error.fields) from None
    return [found[source] for source in sources]


def combine(
    sources: Sequence[Cached], exclude: Sequence[str], base_iris: BaseIris, progress: Watch
) -> Cached:
    recipe = [[source.folder.parent.name for source in sources], exclude, base_iris]
    sha256, name, is_new = _digest(recipe), " + ".join(source.name for source in sources), False

    @without_gc()
    def build(folder: Path) -> None:
        from ontocarve.operations.builds.parsing import store_merged

        nonlocal is_new
        with progress(f"Joining {name}") as step:
            parts = [(source.parsed, open_terms(source.folder)) for source in sources]
            parsed, is_new = store_merged(folder, parts, exclude, base_iris, step, searchable=False), True
        (folder / FINDINGS_FILE).write_text(parsed.model_dump_json(), "utf-8")

    return Cached(cache.kept(cache.entry(sha256) / "parsed", build, progress), name, sha256, is_new)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


@contextmanager
def _helped(files: Sequence[Path], catalog: str | os.PathLike[str] | None) -> Iterator[None]:
    """The helper's errors are not shown, since the caller meets them again."""
    if not files:
        yield
        return
    command = [sys.executable, "-P", "-m", __name__, catalog or "", *files]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as helper:
        try:
            yield
        finally:
            helper.kill()


if __name__ == "__main__":
    for path in sys.argv[2:]:
        parse(path, sys.argv[1] or None, None, unwatched)
