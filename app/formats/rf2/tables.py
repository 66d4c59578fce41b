"""The tab-separated files of a release, and their current rows."""

import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from enum import Enum
from itertools import compress, count
from typing import NamedTuple
from zipfile import ZipFile

import numpy as np

from ontocarve.formats.archives import Unpacker, is_zip
from ontocarve.formats.context import Context
from ontocarve.owl.errors import InputError

# FileType_ContentType_ContentSubType_CountryNamespace_VersionDate. An x or z marks a pre-release.
_FILE_NAME = re.compile(
    r"(?:.*[/\\])?[xz]?(?:sct|der)2_[^_/\\]+_[^/\\]*?(?P<type>Snapshot|Full|Delta)[^/\\]*?(?P<date>\d{8})?\.txt",
    re.IGNORECASE,
)
_RELEASE_TYPES = ("snapshot", "full", "delta")
_COMPONENT = ("id", "effectivetime", "active", "moduleid")
_MEMBER = (*_COMPONENT, "refsetid", "referencedcomponentid")
_UNPUBLISHED = b"99999999"
_BUFFER_BYTES = 1 << 20

Row = tuple[str, int, list[str]]
"""File name, line number and cells."""


class Table(Enum):
    """A kind of file, recognised by its header row, since editions name their files inconsistently."""

    CONCEPTS = (*_COMPONENT, "definitionstatusid")
    DESCRIPTIONS = (*_COMPONENT, "conceptid", "languagecode", "typeid", "term", "casesignificanceid")
    OWL_EXPRESSIONS = (*_MEMBER, "owlexpression")
    LANGUAGES = (*_MEMBER, "acceptabilityid")
    ASSOCIATIONS = (*_MEMBER, "targetcomponentid")
    SIMPLE_REFSETS = _MEMBER


@contextmanager
def packages(archive: ZipFile, unpacker: Unpacker) -> Iterator[list[ZipFile]]:
    """The zips that hold RF2 files, of an archive and the zips in it. Packages may be zipped as they came."""
    with ExitStack() as files:
        found = [archive]
        for name in sorted(archive.namelist()):
            if name.lower().endswith(".zip") and not name.startswith("__MACOSX/"):
                stream = files.enter_context(unpacker.member(archive, name))
                if is_zip(stream):
                    found.append(unpacker.open_zip(stream))
        yield [package for package in found if any(map(_FILE_NAME.fullmatch, package.namelist()))]


def row_error(name: str, line: int, cause: str, code: str = "syntax_error") -> InputError:
    return InputError(code, f"{name}, line {line}: {cause}.", file=name, line=line)


class _File(NamedTuple):
    archive: ZipFile
    name: str
    stem: str
    """Its name without the release type, which the table's Snapshot, Full and Delta files share."""
    type: int
    """Its place in `_RELEASE_TYPES`."""
    date: str

    @property
    def is_international(self) -> bool:
        return "_int_" in self.stem


class Release:
    """Each table of every package, from its Snapshot file, or else its Full one, or else its Delta."""

    def __init__(self, archives: Sequence[ZipFile], context: Context) -> None:
        self._context = context
        found = [file for archive in archives for file in _files_of(archive)]
        best = {file.stem: file.type for file in sorted(found, key=lambda file: -file.type)}
        # Of two rows with the same id and time, the later file's counts.
        chosen = sorted(
            (file for file in found if file.type == best[file.stem]),
            key=lambda file: (not file.is_international, file.date, file.name),
        )
        deltas = [file for file in chosen if _RELEASE_TYPES[file.type] == "delta"]
        if len(deltas) == len(chosen):
            detail = "The zip holds only Delta files, which are changes to a release. Upload its Snapshot."
            raise InputError("unusable_release", detail)
        for file in deltas:
            detail = "Delta files were applied. They lack what earlier releases of their package changed."
            context.warn("delta_file", detail, file.name.rpartition("/")[2])
        self.date = max(file.date for file in chosen)
        self.is_extension = not any(file.is_international for file in chosen)
        self._files: defaultdict[Table, list[_File]] = defaultdict(list)
        for file in chosen:
            if table := _table_of(file):
                self._files[table].append(file)
            else:
                detail = "Files of relationships, maps and the like were not read."
                context.warn("unread_file", detail, file.name.rpartition("/")[2])
        self._size = sum(
            file.archive.getinfo(file.name).file_size for files in self._files.values() for file in files
        )
        self._done = 0

    def rows(self, table: Table, active: bool | None = True) -> Iterator[Row]:
        """The latest version of each id; by default only of the active ones."""
        wanted, width = self._latest(table, active), len(table.value)
        for file in self._files[table]:
            name = file.name
            for number, line in compress(self._lines(file), wanted[file]):
                try:
                    cells = line.decode().rstrip("\r\n").split("\t")
                except UnicodeDecodeError as error:
                    raise row_error(name, number, "the text is not UTF-8", "bad_encoding") from error
                if len(cells) != width:
                    raise row_error(name, number, f"the row has {len(cells)} cells, and its header {width}")
                yield name, number, cells

    def _lines(self, file: _File) -> Iterator[tuple[int, bytes]]:
        with file.archive.open(file.name) as stream:
            lines = io.BufferedReader(stream, _BUFFER_BYTES)  # type: ignore[type-var]
            lines.readline()
            numbers = count(2)
            while block := lines.readlines(_BUFFER_BYTES):
                yield from ((n, line) for line, n in zip(block, numbers, strict=False) if not line.isspace())
                # Each file is read twice.
                self._done += sum(map(len, block))
                self._context.progress(min(self._done / (2 * self._size), 1), "parsing")

    def _latest(self, table: Table, active: bool | None) -> dict[_File, bytes]:
        """By file, which rows are wanted. An extension overrides a row by repeating its id at a later time.

        Ids are kept as 64-bit hashes: millions of UUIDs would outweigh the ontology.
        """
        ids, contents, versions, ends = array("q"), array("q"), array("i"), {}
        for file in self._files[table]:
            for number, line in self._lines(file):
                match line.split(b"\t", 3):
                    case [id, time, b"0" | b"1" as flag, rest] if not time or (
                        len(time) == 8 and time.isdigit()
                    ):
                        ids.append(hash(id.lower()))
                        contents.append(hash((flag, rest.rstrip())))
                        versions.append(int(time or _UNPUBLISHED) * 2 + (flag == b"1"))
                    case _:
                        raise row_error(
                            file.name, number, "a row starts with an id, a date as YYYYMMDD, and 0 or 1"
                        )
            ends[file] = len(ids)
        id_array, version_array = np.frombuffer(ids, np.int64), np.frombuffer(versions, np.int32)
        order = np.lexsort((version_array // 2, id_array))
        wanted = np.ones(len(order), np.bool_)
        wanted[order[:-1]] = id_array[order[:-1]] != id_array[order[1:]]
        last_steps = np.flatnonzero(~wanted[order[:-1]] & wanted[order[1:]])
        overridden, winners = order[last_steps], order[last_steps + 1]
        content_array = np.frombuffer(contents, np.int64)
        tied = version_array[overridden] // 2 == version_array[winners] // 2
        for row in winners[tied & (content_array[overridden] != content_array[winners])].tolist():
            detail = (
                "Rows with the same id and date disagree. The extension's, or else the later one, counts."
            )
            name = next(file.name for file, end in ends.items() if row < end)
            self._context.warn("conflicting_rows", detail, name.rpartition("/")[2])
        if active is not None:
            wanted &= version_array % 2 == active
        return dict(
            zip(ends, (part.tobytes() for part in np.split(wanted, list(ends.values()))), strict=False)
        )


def _files_of(archive: ZipFile) -> Iterator[_File]:
    for match in filter(None, map(_FILE_NAME.fullmatch, archive.namelist())):
        type = match["type"].lower()
        stem = re.split(r"[/\\]", match[0])[-1].lower().replace(type, "")
        yield _File(archive, match[0], stem, _RELEASE_TYPES.index(type), match["date"] or "")


def _table_of(file: _File) -> Table | None:
    with file.archive.open(file.name) as stream:
        header = stream.readline(_BUFFER_BYTES).decode("utf-8-sig", "replace")
    columns = tuple(header.strip().lower().split("\t"))
    if "effectivetime" not in columns:
        raise row_error(file.name, 1, "the header row of an RF2 file, in UTF-8 with tabs, is expected")
    return next((table for table in Table if table.value == columns), None)
