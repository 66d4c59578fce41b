"""Parses files into the cache, each by itself, and joins several into one."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontocarve.library import cache
from ontocarve.library.imports import read_file, with_imports
from ontocarve.operations.parsed import BaseIris, Parsed, open_terms
from ontocarve.operations.products import without_gc
from ontocarve.owl.errors import InputError, naming
from ontocarve.owl.progress import Progress, Watch, unwatched, within
from ontocarve.store.files import digest_of, sha256_of

if TYPE_CHECKING:
    from ontocarve.formats.reading import Upload

FINDINGS_FILE = "findings.json"

_BYTES_WORTH_A_PROCESS = 1 << 20


@dataclass(frozen=True)
class Cached:
    folder: Path
    is_new: bool
    name: str
    sha256: str

    @property
    def parsed(self) -> Parsed:
        return Parsed.model_validate_json((self.folder / FINDINGS_FILE).read_bytes())


def parse(source: Any, catalog: str | os.PathLike[str] | None, root: str | None, progress: Watch) -> Cached:
    """A file with the imports that its catalog finds. Others are listed as missing."""
    name = Path(source).name if isinstance(source, str | os.PathLike) else source.name

    kept: list[Upload] = []

    @without_gc()
    def read(file: Path, step: Progress) -> "Upload":
        upload = read_file(file, step)
        # A file without imports is stored as it is, and need not be read again.
        if not upload.missing_imports:
            kept.append(upload)
        return upload

    with with_imports(source, catalog, progress, read) as file:
        return parse_file(file, name, root, progress, *kept)


def parse_file(
    file: Path, name: str, root: str | None, progress: Watch, read: "Upload | None" = None
) -> Cached:
    sha256 = cache.content_hash(file)

    def store(folder: Path, step: Progress) -> Parsed:
        from ontocarve.operations.builds.parsing import READING, store_parsed

        upload = read or read_file(file, within(step, 0, READING), root)
        parsed = store_parsed(folder, upload, file.stat().st_size, step, searchable=False)
        if sha256_of(file) != sha256:
            raise InputError("file_changed", f"{name} changed while it was being read.")
        return parsed

    key = digest_of([sha256, root]) if root else sha256
    return Cached(*_kept(key, store, f"Loading {name}", progress), name, sha256)


def parse_all(
    sources: Sequence[Any], catalog: str | os.PathLike[str] | None, progress: Watch
) -> list[Cached]:
    """Parses several files, large ones in two processes. The cache's locks prevent double work."""
    files = [Path(source) for source in sources if isinstance(source, str | os.PathLike)]
    sizes = {file: file.stat().st_size for file in files if file.is_file()}
    large = sorted((file for file in sizes if sizes[file] > _BYTES_WORTH_A_PROCESS), key=sizes.__getitem__)
    waiting = [file for file in large if not (cache.entry(cache.content_hash(file)) / "parsed").exists()]
    with _parsing_in_background(waiting[:-1] if (os.cpu_count() or 1) > 1 else [], catalog):
        found = {}
        for source in sorted(sources, key=lambda source: -sizes.get(Path(str(source)), 0)):
            with naming(str(source)):
                found[source] = parse(source, catalog, None, progress)
    return [found[source] for source in sources]


def combine(
    sources: Sequence[Cached], exclude: Sequence[str], base_iris: BaseIris, progress: Watch
) -> Cached:
    if len(sources) == 1 and not (exclude or base_iris):
        return sources[0]

    def store(folder: Path, step: Progress) -> Parsed:
        from ontocarve.operations.builds.parsing import store_merged

        parts = [(source.parsed, open_terms(source.folder)) for source in sources]
        return store_merged(folder, parts, exclude, base_iris, step, searchable=False)

    sha256 = digest_of([[source.folder.parent.name for source in sources], exclude, base_iris])
    name = " + ".join(source.name for source in sources)
    return Cached(*_kept(sha256, store, f"Joining {name}", progress), name, sha256)


def _kept(
    key: str, store: Callable[[Path, Progress], Parsed], title: str, progress: Watch
) -> tuple[Path, bool]:
    """The cache's folder for the key, and whether this call has filled it."""
    built = []

    def build(folder: Path) -> None:
        with without_gc(), progress(title) as step:
            (folder / FINDINGS_FILE).write_text(store(folder, step).model_dump_json(), "utf-8")
        built.append(folder)

    return cache.kept(cache.entry(key) / "parsed", build, progress), bool(built)


@contextmanager
def _parsing_in_background(files: Sequence[Path], catalog: str | os.PathLike[str] | None) -> Iterator[None]:
    """Parses the files in another process meanwhile. The caller reports any error when it gets there."""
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
