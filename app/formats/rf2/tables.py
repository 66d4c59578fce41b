"""The tab-separated files of a release, and the rows of theirs that are in force."""

import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import compress, count
from zipfile import ZipFile

import numpy as np

from ontocarve.formats.context import Context
from ontocarve.owl.errors import InputError

# FileType_ContentType_ContentSubType_CountryNamespace_VersionDate. An x or z marks a pre-release.
_FILE_NAME = re.compile(
    r"(?:.*[/\\])?[xz]?(?:sct|der)2_[^_/\\]+_[^/\\]*?(?P<type>Snapshot|Full|Delta)[^/\\]*?(?P<date>\d{8})?\.txt",
    re.IGNORECASE,
)
_COMPONENT = ("id", "effectivetime", "active", "moduleid")
_MEMBER = (*_COMPONENT, "refsetid", "referencedcomponentid")
_UNPUBLISHED = b"99999999"
_BUFFER_BYTES = 1 << 20

Row = tuple[str, int, list[str]]
"""File name, line number and cells."""


class Table(Enum):
    """A kind of file, by its header row. Editions name their files too freely for names to tell."""

    CONCEPTS = (*_COMPONENT, "definitionstatusid")
    DESCRIPTIONS = (*_COMPONENT, "conceptid", "languagecode", "typeid", "term", "casesignificanceid")
    OWL_EXPRESSIONS = (*_MEMBER, "owlexpression")
    LANGUAGES = (*_MEMBER, "acceptabilityid")
    SIMPLE_REFSETS = _MEMBER


def is_release(names: Iterable[str]) -> bool:
    return any(map(_FILE_NAME.fullmatch, names))


def row_error(name: str, line: int, cause: str, code: str = "syntax_error") -> InputError:
    return InputError(code, f"{name}, line {line}: {cause}.", file=name, line=line)


class Release:
    """The Snapshot files of every package in a zip, or the Full files where there are none."""

    def __init__(self, archive: ZipFile, context: Context) -> None:
        self._archive, self._progress = archive, context.progress
        found = [match for name in sorted(archive.namelist()) if (match := _FILE_NAME.fullmatch(name))]
        chosen = [match for match in found if match["type"].lower() == "snapshot"] or [
            match for match in found if match["type"].lower() == "full"
        ]
        if not chosen:
            detail = "The zip holds only Delta files, which are changes to a release. Upload its Snapshot."
            raise InputError("unusable_release", detail)
        self.date = max(match["date"] or "" for match in chosen)
        self._files: defaultdict[Table, list[str]] = defaultdict(list)
        for name in (match[0] for match in chosen):
            if table := self._table_of(name):
                self._files[table].append(name)
            else:
                detail = "Files of relationships, maps, history and the like were not read."
                context.warn("unread_file", detail, name.rpartition("/")[2])
        self._size = sum(archive.getinfo(name).file_size for names in self._files.values() for name in names)
        self._done = 0

    def rows(self, table: Table, active: bool | None = True) -> Iterator[Row]:
        """The latest version of each id; by default only of the active ones."""
        wanted, width = self._latest(table, active), len(table.value)
        for name in self._files[table]:
            for number, line in compress(self._lines(name), wanted[name]):
                try:
                    cells = line.decode().rstrip("\r\n").split("\t")
                except UnicodeDecodeError as error:
                    raise row_error(name, number, "the text is not UTF-8", "bad_encoding") from error
                if len(cells) != width:
                    raise row_error(name, number, f"the row has {len(cells)} cells, and its header {width}")
                yield name, number, cells

    def _table_of(self, name: str) -> Table | None:
        with self._archive.open(name) as file:
            header = file.readline(_BUFFER_BYTES).decode("utf-8-sig", "replace")
        columns = tuple(header.strip().lower().split("\t"))
        if "effectivetime" not in columns:
            raise row_error(name, 1, "the header row of an RF2 file, in UTF-8 with tabs, is expected")
        return next((table for table in Table if table.value == columns), None)

    def _lines(self, name: str) -> Iterator[tuple[int, bytes]]:
        with self._archive.open(name) as file:
            lines = io.BufferedReader(file, _BUFFER_BYTES)  # type: ignore[type-var]
            lines.readline()
            numbers = count(2)
            while block := lines.readlines(_BUFFER_BYTES):
                yield from ((n, line) for line, n in zip(block, numbers, strict=False) if not line.isspace())
                # Each file is read twice.
                self._done += sum(map(len, block))
                self._progress(min(self._done / (2 * self._size), 1), "parsing")

    def _latest(self, table: Table, active: bool | None) -> dict[str, bytes]:
        """By file, which rows are wanted. An extension overrides a row by repeating its id at a later time.

        Ids are kept as 64-bit hashes: millions of UUIDs would outweigh the ontology.
        """
        ids, versions, ends = array("q"), array("i"), {}
        for name in self._files[table]:
            for number, line in self._lines(name):
                match line.split(b"\t", 3):
                    case [id, time, b"0" | b"1" as flag, _] if not time or (
                        len(time) == 8 and time.isdigit()
                    ):
                        ids.append(hash(id.lower()))
                        versions.append(int(time or _UNPUBLISHED) * 2 + (flag == b"1"))
                    case _:
                        raise row_error(
                            name, number, "a row starts with an id, a date as YYYYMMDD, and 0 or 1"
                        )
            ends[name] = len(ids)
        id_array, version_array = np.frombuffer(ids, np.int64), np.frombuffer(versions, np.int32)
        order = np.lexsort((version_array, id_array))
        wanted = np.ones(len(order), np.bool_)
        wanted[order[:-1]] = id_array[order[:-1]] != id_array[order[1:]]
        if active is not None:
            wanted &= version_array % 2 == active
        return dict(
            zip(ends, (part.tobytes() for part in np.split(wanted, list(ends.values()))), strict=False)
        )
