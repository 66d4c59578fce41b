"""Reads rows of text from delimited files and workbooks, and escapes cells for spreadsheets."""

import csv
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ontocarve.owl.errors import InputError

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_CELLS = 20_000_000
_MOST_UNPACKED = 400 << 20
_CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"')
_GUARDED_CELL = re.compile(r"""^'(?=[=+\-@\d])|^="(.*)"$""")
_QUOTED = re.compile('(?:"[^"]*")+')
_EXACT_DIGITS = 15


class Skipped(NamedTuple):
    line: int
    text: str
    reason: str


class Line(NamedTuple):
    number: int
    """From 1, as an editor or a spreadsheet shows it."""
    cells: list[str]

    def cell(self, place: int | None) -> str:
        return self.cells[place] if place is not None and place < len(self.cells) else ""

    def skipped(self, reason: str) -> Skipped:
        return Skipped(self.number, str(self), reason)

    @property
    def width(self) -> int:
        """How many cells are filled."""
        return sum(map(bool, self.cells))

    @property
    def is_rf2(self) -> bool:
        """Whether it is the header of a SNOMED CT release file."""
        return [cell.lower() for cell in self.cells[:3]] == ["id", "effectivetime", "active"]

    def __str__(self) -> str:
        return ", ".join(filter(None, self.cells))[:200]


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOKS)


def read_lines(data: bytes) -> Iterator[str]:
    """UTF-8 or UTF-16, which JSON's rule tells apart. Any other byte becomes U+FFFD."""
    return io.StringIO(data.decode(json.detect_encoding(data), "replace").replace("\xa0", " "), newline=None)


def split_rows(lines: Iterable[str], delimiter: str, *, strict: bool = True) -> Iterator[Line]:
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict), 1
    try:
        for cells in reader:
            yield Line(start, [cell.strip() for cell in cells])
            start = reader.line_num + 1
    except csv.Error as error:
        raise bad_table(f"Row {start} cannot be read: {error}. A quote may not be closed.") from None


def read_sheets(data: bytes) -> Iterator[tuple[str, Iterator[Line]]]:
    """The name and rows of each sheet of an .xlsx, .xls or .ods file."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _refuse_huge(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.start:
                yield name, _lines([""] * sheet.start[1], sheet.iter_rows())
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise bad_table(f"The file is not a workbook that can be read: {error}.") from None


def inactive_rows(rows: list[Line]) -> set[int]:
    """The numbers of an RF2 file's rows that are not in force: of each id the latest counts, if active."""
    latest = {row.cell(0): row for row in sorted(rows, key=lambda row: row.cells[1:3])}
    return {row.number for row in rows if latest[row.cell(0)] is not row or row.cell(2) == "0"}


def refuse_rows(faults: list[Skipped], way_out: str) -> InputError:
    sentences = [f'Row {line}, "{text}", {reason}' for line, text, reason in faults[:10]]
    if len(faults) > 10:
        sentences.append(f"{len(faults):,} rows have faults.")
    rows = [fault._asdict() for fault in faults[:1000]]
    return InputError("bad_rows", " ".join([*sentences, way_out]), rows=rows)


def bad_table(detail: str) -> InputError:
    return InputError("bad_term_file", detail)


def spreadsheet_cell(text: str) -> str:
    """The text as a CSV cell that no spreadsheet takes for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def plain_cell(cell: str) -> str:
    """Without quotes, or the marks that keep a spreadsheet from taking text for a formula or a number."""
    if _QUOTED.fullmatch(cell):
        cell = cell[1:-1].replace('""', '"')
    return _GUARDED_CELL.sub(r"\1", cell)


def _lines(margin: list[str], rows: Iterable[Iterable[object]]) -> Iterator[Line]:
    return (Line(number, margin + list(map(_text, row))) for number, row in enumerate(rows, 1))


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        # A longer number has lost digits. Scientific notation marks it, so that it is refused later.
        return str(int(value)) if abs(value) < 10**_EXACT_DIGITS else f"{value:.14E}"
    return str(value).replace("\xa0", " ").strip()


def _refuse_huge(data: bytes) -> None:
    """A sheet is loaded as the rectangle around its cells, so one stray cell can cost gigabytes."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
            raise bad_table(f"The workbook unpacks to over {_MOST_UNPACKED >> 20} MB. Save the sheet as CSV.")
        for name in filter(re.compile(r".*worksheets/[^/]*\.xml").fullmatch, archive.namelist()):
            rows = columns = 0
            for found in _CELL_ADDRESS.finditer(archive.read(name)):
                column = sum((letter - 64) * 26**place for place, letter in enumerate(found[1][::-1]))
                rows, columns = max(rows, int(found[2])), max(columns, column)
            if rows * columns > _MOST_CELLS:
                raise bad_table(
                    f"A sheet spans {rows:,} rows and {columns:,} columns. Delete its stray cells."
                )
