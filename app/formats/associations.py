"""Many term sets in one file: a table of set and term, a GAF file, or HPO's annotation file."""

import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice

from ontocarve.formats.tables import Line, bad_table, is_workbook, plain_cell, read_sheets, split_rows

MOST_LINES = 10_000_000
LONGEST_LINE = 100_000
_LINES_SAMPLED = 200
_GAF_COLUMNS = 15


@dataclass
class Associations:
    terms: dict[str, dict[str, None]] = field(default_factory=dict)
    """Each set's distinct terms, by its name."""
    descriptions: dict[str, str] = field(default_factory=dict)
    negated: int = 0
    """The rows that say NOT."""
    headings: list[Line] = field(default_factory=list)
    """The title and the header of a table."""

    def add(self, line: Line, name: str, term: str, description: str = "", qualifier: str = "") -> None:
        if not (name and term):
            raise bad_table(f'Row {line.number} lacks its set or its term: "{line}".')
        if "NOT" in qualifier.upper().split("|"):
            self.negated += 1
            return
        self.terms.setdefault(name, {})[term] = None
        self.descriptions.setdefault(name, description)


def read_associations(data: bytes, is_term: Callable[[str], bool]) -> Associations:
    """The file may be gzipped or a workbook. `is_term` tells a table's header from its rows."""
    rows = (row for row in _rows(data) if any(row.cells))
    head, found = list(islice(rows, _LINES_SAMPLED)), Associations()
    rows = (row for row in chain(head, rows) if not _is_comment(row))
    if header := next(filter(_is_hpoa_header, head), None):
        for row in rows:
            if not _is_hpoa_header(row) and row.number > header.number:
                found.add(row, row.cell(0), row.cell(3), row.cell(1), row.cell(2))
    elif any(len(row.cells) >= _GAF_COLUMNS and row.cell(8) in ("P", "F", "C") for row in head):
        for row in rows:
            name = row.cell(1) and f"{row.cell(0)}:{row.cell(1)}"
            found.add(row, name, row.cell(4), f"{row.cell(2)} {row.cell(9)}".strip(), row.cell(3))
    else:
        _read_pairs(rows, [row for row in head if not _is_comment(row)], is_term, found)
    if not found.terms:
        raise bad_table("The file gives no set a term. It should have a row for each set and term.")
    return found


def _read_pairs(
    rows: Iterable[Line], head: list[Line], is_term: Callable[[str], bool], found: Associations
) -> None:
    first, second = (sum(is_term(plain_cell(row.cell(place))) for row in head) for place in (0, 1))
    name_at, term_at = (1, 0) if first > 2 * second else (0, 1)
    may_be_heading = True
    for row in rows:
        name, term = plain_cell(row.cell(name_at)), plain_cell(row.cell(term_at))
        if may_be_heading and not is_term(term):
            # Any number of titles, then one header.
            may_be_heading = not (name and term)
            found.headings.append(row)
        elif any(row.cells[2:]):
            raise bad_table(
                f"Row {row.number} has more than a set and a term. Give two columns, a GAF file, or HPO's "
                "phenotype.hpoa with its header."
            )
        else:
            may_be_heading = False
            found.add(row, name, term)


def _rows(data: bytes) -> Iterator[Line]:
    if is_workbook(data):
        return next((rows for _, rows in read_sheets(data)), iter(()))
    lines = _lines(data)
    head = list(islice(lines, _LINES_SAMPLED))
    delimiter = max("\t,;", key=lambda each: sum(each in line for line in head if line[0] not in "!#"))
    if delimiter != "\t":
        return split_rows(chain(head, lines), delimiter)
    # In GAF and HPO's file, a quote is an ordinary character.
    numbered = enumerate(chain(head, lines), 1)
    return (Line(number, [cell.strip() for cell in line.split("\t")]) for number, line in numbered)


def _lines(data: bytes) -> Iterator[str]:
    try:
        stream = gzip.GzipFile(fileobj=io.BytesIO(data)) if data.startswith(b"\x1f\x8b") else io.BytesIO(data)
        encoding = json.detect_encoding(stream.read(4))
        stream.seek(0)
        text = io.TextIOWrapper(stream, encoding, "replace")
        for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
            if number > MOST_LINES or len(line) == LONGEST_LINE:
                raise bad_table(
                    f"The file may have {MOST_LINES:,} lines of under {LONGEST_LINE:,} characters."
                )
            yield line
    except (OSError, EOFError, zlib.error):
        raise bad_table("The gzipped file is damaged or cut short.") from None


def _is_comment(row: Line) -> bool:
    return row.cell(0).startswith("!") or (row.cell(0).startswith("#") and not any(row.cells[1:2]))


def _is_hpoa_header(row: Line) -> bool:
    return [cell.lower().replace("_", "") for cell in row.cells[2:4]] == ["qualifier", "hpoid"]
