"""A sheet of terms for a curator to judge, and the verdicts on one that comes back."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ontocarve.formats.tables import (
    Line,
    is_workbook,
    plain_cell,
    read_lines,
    read_sheets,
    split_rows,
    spreadsheet_cell,
)
from ontocarve.owl.errors import InputError
from ontocarve.owl.terms import MOST_TERMS, too_many_terms

_TITLE_ROWS = 20
_WIDTHS = (18, 40, 10, 11, 32, 90)
_VERDICTS: dict[str, bool | None] = {
    **dict.fromkeys(("accept", "accepted", "yes", "y", "keep", "include", "true", "1", "✓"), True),
    **dict.fromkeys(("reject", "rejected", "no", "n", "drop", "remove", "exclude", "false", "0"), False),
    **dict.fromkeys(("", "?", "maybe", "unsure"), None),
}


class Entry(NamedTuple):
    id: str
    label: str
    verdict: str
    status: str
    """The term's status in its set when the sheet was made."""
    reason: str = ""
    definition: str = ""

    @property
    def is_readable(self) -> bool:
        return self.verdict.casefold() in _VERDICTS

    @property
    def accepts(self) -> bool | None:
        return _VERDICTS.get(self.verdict.casefold())


def write_csv(entries: Iterable[Entry]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(spreadsheet_cell, row) for row in (Entry._fields, *entries))
    # Without a byte order mark, Excel does not read the file as UTF-8.
    return text.getvalue().encode("utf-8-sig")


def write_workbook(entries: Sequence[Entry]) -> bytes:
    """Every cell is text, so none is run as a formula or rounded as a number."""
    from xlsxwriter import Workbook

    file, verdicts = io.BytesIO(), Entry._fields.index("verdict")
    with Workbook(file, {"in_memory": True}) as book:
        sheet, text, bold = (
            book.add_worksheet("Review"),
            book.add_format({"num_format": "@"}),
            book.add_format({"bold": True}),
        )
        for column, width in enumerate(_WIDTHS):
            sheet.set_column(column, column, width, text)
        for number, row in enumerate((Entry._fields, *entries)):
            for column, cell in enumerate(row):
                if cell:
                    sheet.write_string(number, column, cell, text if number else bold)
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, len(entries), len(_WIDTHS) - 1)
        choice = {"validate": "list", "source": ["accept", "reject", "unsure"], "show_error": False}
        sheet.data_validation(1, verdicts, max(len(entries), 1), verdicts, choice)
    return file.getvalue()


def read_entries(data: bytes) -> Iterator[tuple[int, Entry]]:
    """Each row that has a verdict, with its number. Columns may have been moved, added or dropped."""
    if is_workbook(data):
        tables: Iterable[Iterator[Line]] = (rows for _, rows in read_sheets(data))
    else:
        top = list(islice(read_lines(data), _TITLE_ROWS))
        marks = (mark for mark in ",;\t" if any(map(_is_header, split_rows(top, mark, strict=False))))
        tables = (split_rows(read_lines(data), mark) for mark in islice(marks, 1))
    is_found = False
    for rows in tables:
        if header := next(filter(_is_header, islice(rows, _TITLE_ROWS)), None):
            is_found, names = True, _names(header)
            if names.count("verdict") > 1:
                raise InputError("bad_review", 'Several columns are headed "verdict". Keep one of them.')
            places = [names.index(name) if name in names else None for name in Entry._fields[:4]]
            for row in rows:
                if row.number > MOST_TERMS:
                    raise too_many_terms()
                entry = Entry(*(plain_cell(row.cell(place)) for place in places))
                if entry.verdict and row.cells != header.cells:
                    yield row.number, entry
    if not is_found:
        raise InputError("bad_review", 'No row of the file has the headers "id" and "verdict".')


def _is_header(row: Line) -> bool:
    return {"id", "verdict"} <= set(_names(row))


def _names(header: Line) -> list[str]:
    """Only ASCII letters, since a spreadsheet may have saved the byte order mark as text."""
    return [re.sub("[^a-z]", "", cell.casefold()) for cell in header.cells]
