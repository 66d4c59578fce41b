"""Finds the terms in a list or a table. The ontology decides the delimiter, the header and the column."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from ontocarve.formats import tables
from ontocarve.formats.tables import Line, Skipped
from ontocarve.formats.term_cells import LONGEST_TERM, NO_VALUE, TermCells, is_id, uncommented
from ontocarve.formats.term_columns import SAMPLE, choose_columns, is_heading, key
from ontocarve.owl.names import Namespaces
from ontocarve.owl.terms import MOST_TERMS, Terms, too_many_terms

_NO_HEADER = Line(0, [])
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")


class TermReader:
    """Reads one file. `column` is a header, or a number from 1."""

    def __init__(self, terms: Terms, column: str | None = None, prefixes: Namespaces | None = None) -> None:
        self._cells, self._column = TermCells(terms, prefixes), key(column or "")
        self.skipped: list[Skipped] = []
        """Every line that gave no term, but for blank ones."""
        self.warnings: list[str] = []

    def read(self, data: bytes, *, force: bool = False) -> list[str]:
        """Distinct and in order. Some may be unknown or ambiguous, which resolving them tells."""
        found, faults = dict[str, None](), list[Skipped]()
        for line, cell, label in self._rows(data):
            entries = self._cells.entries(cell)
            problems = (self._cells.fault(term, own_label or label) for term, own_label in entries)
            if fault := next(filter(None, problems), None):
                faults.append(line.skipped(fault))
            else:
                found.update((self._cells.expand(term), None) for term, _ in entries)
        if faults and not force:
            raise tables.refuse_rows(faults, 'Mend such rows, or set "force": true to skip them.')
        self.skipped = sorted(self.skipped + faults)
        return list(found)

    def _rows(self, data: bytes) -> Iterator[tuple[Line, str, str]]:
        """Each row that should hold a term, with the cell of that term and the cell of its label."""
        lines = filter(str, self._sheet(data) if tables.is_workbook(data) else self._text(data))
        top = list(islice(lines, SAMPLE))
        header, inactive = self._header(top), set[int]()
        if {"verdict", "status"} <= set(header.cells) and not self._column:
            raise tables.bad_table(
                "This review sheet lists rejected terms too. Apply it to its set, and use that."
            )
        rows = [line for line in top if line.number > header.number and not self._is_comment(line)]
        place, label = choose_columns(self._cells, header, rows, self._column)
        if header.is_rf2:
            top += lines
            inactive = tables.inactive_rows(top[top.index(header) + 1 :])
        for line in chain(top, lines):
            if line.number > MOST_TERMS:
                raise too_many_terms()
            if self._is_comment(line):
                self.skipped.append(line.skipped("comment"))
            elif line.cells == header.cells or line.number in inactive:
                self.skipped.append(line.skipped("inactive" if line.number in inactive else "header"))
            elif line.number > header.number:
                yield line, line.cell(place), line.cell(label)
            elif self._has_term(line):
                yield from ((line, cell, "") for cell in line.cells if self._cells.names_term(cell))
            else:
                self.skipped.append(line.skipped("title"))

    def _sheet(self, data: bytes) -> Iterator[Line]:
        """The first sheet that names a term."""
        sheets = {name: (list(islice(rows, SAMPLE)), rows) for name, rows in tables.read_sheets(data)}
        chosen = max(sheets, key=lambda name: any(map(self._has_term, sheets[name][0])), default="")
        self.warnings += (f'The sheet "{name}" was not read.' for name in sheets if name != chosen)
        return chain(*sheets.get(chosen, ()))

    def _text(self, data: bytes) -> Iterator[Line]:
        """Labels and IRIs hold commas too, so lines are split only if more of them then name a term."""
        if max(data.count(b"\n"), data.count(b"\r")) > MOST_TERMS:
            raise too_many_terms()
        texts = (uncommented(line[:LONGEST_TERM]).strip(" \n") for line in tables.read_lines(data))
        top = list(islice(filter(None, texts), SAMPLE))
        scores = {delimiter: self._rows_with_terms(top, delimiter) for delimiter in "\t;,"}
        best = max(scores, key=scores.__getitem__)
        if scores[best] > sum(bool(self._cells.means(text)) for text in top if not text.endswith("\t")):
            return tables.split_rows(tables.read_lines(data), best)
        return (Line(n, [line.strip().strip(",;")]) for n, line in enumerate(tables.read_lines(data), 1))

    def _rows_with_terms(self, top: list[str], delimiter: str) -> int:
        rows = [row.cells for row in tables.split_rows(top, delimiter, strict=False) if len(row.cells) > 1]
        # A single such line is a label with a comma, or several terms side by side.
        is_single = len(rows) == 1 and not self._column and not is_heading(rows[0][0])
        if is_single and (delimiter != "\t" or all(is_id(c) or self._cells.means(c) for c in rows[0])):
            return 0
        # "anemia, sickle cel" is a misspelt label, and no row about anemia.
        is_spaced = delimiter != "\t" and all(f"{delimiter} " in text for text in top if delimiter in text)
        has_numbers = len(rows) > 1 and all(any(map(_NUMBER.fullmatch, cells)) for cells in rows[1:])
        is_prose = is_spaced and not has_numbers

        def counts(cell: str) -> bool:
            if is_id(cell) or key(cell) == self._column != "":
                return True
            return not is_prose if self._cells.means(cell) else is_heading(cell)

        return sum(any(map(counts, cells[:SAMPLE])) for cells in rows)

    def _header(self, top: list[Line]) -> Line:
        """Finds the header row. The lines above it are titles."""
        named = (line for line in top if self._column in map(key, line.cells))
        if self._column and not self._column.isdecimal() and (header := next(named, None)):
            return header
        lines = [line for line in top if not self._is_comment(line)]
        headed = None
        for line, below in pairwise(lines):
            headed = line if _is_row_of_words(line) and _has_heading(line) else headed
            if _is_row_of_words(line) and self._is_header_of(line, below):
                return headed or line
            if line.width > 1 and self._has_term(line):
                break
        start = next((n for n, line in enumerate(lines) if self._has_term(line) or _has_id(line)), 1)
        above, first = lines[:start], next(iter(lines[start:]), _NO_HEADER)
        if headers := [*filter(_has_heading, above)] or [*filter(_is_row_of_words, above)]:
            return max(headers, key=lambda line: line.width)
        # Right above a label, a line that names nothing is likelier a misspelt term than a title.
        if above and (_has_id(first) or first.number > above[-1].number + 1):
            return above[-1]
        may_be_header = _has_heading(first) or any(map(_has_id, lines[start + 1 : start + 2]))
        if may_be_header and self._has_term(first) and not _has_id(first):
            self.warnings.append(f'"{first}" names a term. If it is a header, give it as `column`.')
        return _NO_HEADER

    def _is_header_of(self, line: Line, below: Line) -> bool:
        """Whether a row of words is a header, even if the ontology has a term called "name"."""
        over_ids = [
            cell for cell, lower in zip(line.cells, below.cells, strict=False) if cell and is_id(lower)
        ]
        return not all(map(self._cells.means, over_ids)) or (_has_heading(line) and _has_code(below))

    def _has_term(self, line: Line) -> bool:
        return any(map(self._cells.names_term, line.cells[:SAMPLE]))

    def _is_comment(self, line: Line) -> bool:
        first = line.cell(0)
        is_value = NO_VALUE.match(first) or (len(line.cells) > 1 and first[1:].isdecimal())
        return first.startswith(("#", "sep=")) and not is_value and not self._cells.means(first)


def _has_id(line: Line) -> bool:
    return any(is_id(cell.partition(" ")[0]) for cell in line.cells)


def _has_code(line: Line) -> bool:
    return _has_id(line) or any(map(_NUMBER.fullmatch, line.cells))


def _has_heading(line: Line) -> bool:
    return any(map(is_heading, line.cells))


def _is_row_of_words(line: Line) -> bool:
    return line.width > 1 and not _has_code(line)
