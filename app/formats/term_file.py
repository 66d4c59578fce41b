"""Lists of terms: one a line as ROBOT reads them, or a column of a CSV or TSV file."""

import csv
import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from ontocarve.owl.errors import InputError

TITLE_ROWS = 20
"""How far down a header row is looked for."""

_TITLES_ABOVE_LABELS = 2
"""More lines above a header word in a list of labels are terms, and so is the word."""
_SAMPLED_ROWS = 100
_SAMPLED_CHARACTERS = 10_000
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_COMMENT_ROW = re.compile(r"#(?!\d|N/A|[A-Z/0]+[!?])")
"""Neither a row number nor a spreadsheet's error value."""
_IRI = re.compile(r"<?(?:[a-z][a-z0-9+.-]*://|urn:)\S+", re.IGNORECASE)
# Narrower than a CURIE, since labels such as "sodium:proton antiporter" start like one.
_NUMBERED_ID = re.compile(r"[A-Za-z][\w.-]*:[A-Z]*\d+|[A-Z][A-Za-z]*_[A-Z]*\d+|\d{6,18}")
_CURIE = re.compile(r"(?:[A-Za-z][\w.-]*)?:[\w.-]+")
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+[12]\d")
_GUARDED_CELL = re.compile(r"""^'(?=[=+\-@\d])|^="(.*)"$""")

# Headers are compared in lower case, with only their letters and digits.
_ID_HEADER = re.compile(
    r"(?:term|concept|class|entity|ontology|obo|seed|snomed(?:ct)?|sct|referencedcomponent)?"
    r"(?:iri|uri|curie|id|identifier)s?|(?:term|seed)s?"
)
_LABEL_HEADER = re.compile(r"(?:term|concept|class|preferred|pref|rdfs)?labels?|(?:term|concept|class)names?")
_VAGUE_HEADER = re.compile(r"names?|codes?|concepts?|class(?:es)?|entity|entities|iris|seeds?|identifiers?")
"""These may be labels too, so they make a header only beside other headers or above ids."""
_OTHER_TERM_HEADER = re.compile("parent|super|ancestor|xref|reference|source|replace|mapp|related")


@dataclass(frozen=True)
class _Column:
    number: int
    header: str
    cells: list[str]

    @property
    def holds_ids(self) -> bool:
        return 2 * sum(map(_is_id, self.cells)) > len(self.cells)

    @property
    def is_headed_as_ids(self) -> bool:
        """Row numbers are often headed "id" as well."""
        numbered = not self.holds_ids and all(map(str.isdecimal, self.cells))
        return bool(_ID_HEADER.fullmatch(_key(self.header))) and not numbered


def read_terms(data: bytes, column: str | None = None) -> list[str]:
    """The distinct IRIs, CURIEs or labels of a term file, in order. `column` is a header, or a number from 1.

    >>> read_terms(b"GO:0005634 # nucleus\\ndiabetes, type 2\\n")
    ['GO:0005634', 'diabetes, type 2']
    >>> read_terms(b"Name;ID\\nnucleus;GO:0005634\\n")
    ['GO:0005634']
    """
    if data.startswith(_WORKBOOKS):
        raise _bad_file("This is a workbook or an archive. Save the sheet as CSV.")
    # JSON's rule for telling UTF-16 from UTF-8 fits here. A stray byte matters only in a cell that is used.
    text = data.decode(json.detect_encoding(data), "replace").replace("\xa0", " ")
    lines = [line for line in io.StringIO(text, newline=None) if not line.lower().startswith("sep=")]
    entries = [entry for entry in map(_uncommented, lines) if entry]
    delimiter = _delimiter(entries)
    if column:
        cells = _named_column(lines, delimiter or "\t", column)
    elif delimiter:
        cells = _term_column(_rows(lines, delimiter))
    else:
        cells = _below_header([cell for entry in entries if (cell := _lone_cell(entry))])
    return list(dict.fromkeys(term for cell in cells for term in _terms_in(cell)))


def _bad_file(detail: str) -> InputError:
    return InputError("bad_term_file", detail)


def _key(header: str) -> str:
    return "".join(filter(str.isalnum, header.casefold()))


def _is_header(cell: str) -> bool:
    key = _key(cell)
    return bool(_ID_HEADER.fullmatch(key) or _LABEL_HEADER.fullmatch(key)) and not _VAGUE_HEADER.fullmatch(
        key
    )


def _may_be_header(cell: str) -> bool:
    return _is_header(cell) or bool(_VAGUE_HEADER.fullmatch(_key(cell)))


def _is_id(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in (_IRI, _CURIE, _NUMBERED_ID, _ROUNDED_NUMBER))


def _uncommented(line: str) -> str:
    """ROBOT's rule: a comment starts a line or follows white space, so an IRI keeps its own `#`."""
    start = line.rfind('"') + 1 if line.startswith('"') else 0
    return (line[:start] + _COMMENT.sub("", line[start:])).strip()


def _lone_cell(entry: str) -> str:
    cell = entry.strip(",; \t")
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return _plain(cell[1:-1].replace('""', '"') if quoted else cell)


def spreadsheet_cell(text: str) -> str:
    """The text as a CSV cell that no spreadsheet takes for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def _plain(cell: str) -> str:
    """Without the marks that keep a spreadsheet from taking text for a formula or a number."""
    return _GUARDED_CELL.sub(r"\1", cell.strip())


def _parsed(lines: Iterable[str], delimiter: str) -> list[list[str]]:
    try:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return [[_plain(cell) for cell in row] for row in rows]
    except csv.Error as error:
        raise _bad_file(f"The table cannot be read: {error}. A quote may not be closed.") from error


def _rows(lines: list[str], delimiter: str) -> list[list[str]]:
    """Without blank rows and comments. A header may start with `#`."""
    *rows, end = _parsed([*lines, "\n"], delimiter)
    if end:
        raise _bad_file(f"The quote before {end[-1][:60]!r} is not closed.")
    return [row for row in rows if any(row) and (not _COMMENT_ROW.match(row[0]) or any(map(_is_header, row)))]


def _delimiter(entries: list[str]) -> str | None:
    """None for a plain list. Labels and IRIs hold commas too, so it takes a header or an id beside one."""
    sample = [
        entry for entry in entries[:_SAMPLED_ROWS] if entry.count("//") > 1 or not _IRI.fullmatch(entry)
    ]

    def evidence(delimiter: str) -> tuple[int, int]:
        rows = [list(filter(None, _parsed([entry[:_SAMPLED_CHARACTERS]], delimiter)[0])) for entry in sample]
        split = [row for row in rows if len(row) > 1]
        headed = sum(any(map(_is_header, row)) for row in split)
        plausible = delimiter == "\t" or (split and split == rows and any(map(_may_be_header, rows[0])))
        return headed, len(split) if plausible else sum(any(map(_is_id, row)) for row in split)

    best = max("\t;,", key=evidence)
    return best if any(evidence(best)) else None


def _below_header(cells: list[str]) -> list[str]:
    for place, cell in enumerate(cells[:TITLE_ROWS]):
        if _is_id(cell):
            break
        below = cells[place + 1 :]
        if (_is_header(cell) and (place <= _TITLES_ABOVE_LABELS or any(map(_is_id, below[:1])))) or (
            below and _may_be_header(cell) and all(map(_is_id, below))
        ):
            return [other for other in below if other != cell]
    return cells


def _in_force(header: list[str], body: list[list[str]]) -> list[list[str]]:
    """An RF2 file also lists what has been withdrawn. Of each id, the latest row counts, if it is active."""
    if [_key(name) for name in header[:3]] != ["id", "effectivetime", "active"]:
        return body
    latest = {row[0]: row for row in sorted(body, key=lambda row: row[1:3])}
    return [row for row in body if latest[row[0]] is row and row[2:3] != ["0"]]


def _columns(header: list[str], body: list[list[str]]) -> list[_Column]:
    cells: list[list[str]] = [[] for _ in range(max(map(len, [header, *body])))]
    for row in _in_force(header, body):
        if row != header:
            for column, cell in zip(cells, row, strict=False):
                if cell:
                    column.append(cell)
    names = header + [""] * (len(cells) - len(header))
    return [_Column(place + 1, names[place], found) for place, found in enumerate(cells)]


def _table(rows: list[list[str]]) -> list[_Column]:
    """The header is the widest row that names a column, or else the row above the first id."""
    top = rows[:TITLE_ROWS]
    widths = [sum(map(bool, row)) for row in top]
    # A title is narrower than its header. A row of data that holds "seed" or "name" is not the widest so far.
    named = [
        place
        for place, row in enumerate(top)
        if any(map(_is_header if widths[place] <= max(widths[:place], default=0) else _may_be_header, row))
    ]
    first_id = next((place for place, row in enumerate(top) if any(map(_is_id, row))), None)
    if named:
        place = max(named, key=lambda place: (widths[place], -place))
        if first_id is None or place < first_id or not any(map(_is_id, top[place])):
            return _columns(rows[place], rows[place + 1 :])
    if first_id and widths[first_id - 1] > 1:
        return _columns(rows[first_id - 1], rows[first_id:])
    return _columns([], rows)


def _term_column(rows: list[list[str]]) -> list[str]:
    if len(rows) == 1 and all(map(_is_id, filter(None, rows[0]))):
        return list(filter(None, rows[0]))
    columns = [column for column in _table(rows) if column.cells]
    ids = [column for column in columns if column.holds_ids]
    headed = [column for column in columns if column.is_headed_as_ids]
    candidates = (
        [column for column in headed if column.holds_ids]
        or [column for column in ids if not _OTHER_TERM_HEADER.search(_key(column.header))]
        or headed
        or [column for column in columns if _LABEL_HEADER.fullmatch(_key(column.header))]
        or [column for column in columns if _VAGUE_HEADER.fullmatch(_key(column.header))]
        or [column for column in columns if any(map(str.isalpha, column.cells[0]))]
        or columns
    )
    # An export may give each term as IRI, CURIE and local name. The IRI needs no prefix table.
    candidates.sort(key=lambda column: not _IRI.fullmatch(column.cells[0]))
    if len(candidates) <= 3 and all(_same_terms(candidates[0], other) for other in candidates[1:]):
        return candidates[0].cells if candidates else []
    names = [column.header or str(column.number) for column in sorted(candidates, key=lambda c: c.number)]
    detail = f"Several columns could hold the terms: {_listed(names)}. Pass `column` to say which."
    raise InputError("ambiguous_column", detail, columns=names[:TITLE_ROWS])


def _same_terms(iris: _Column, curies: _Column) -> bool:
    unused = (cell for cell in iris.cells if _IRI.fullmatch(cell))
    return all(any(iri.endswith(curie.rpartition(":")[2]) for iri in unused) for curie in curies.cells)


def _named_column(lines: list[str], likely: str, column: str) -> list[str]:
    for delimiter in dict.fromkeys(likely + "\t;,"):
        rows = _rows(lines, delimiter)
        for place, row in enumerate(rows[:TITLE_ROWS]):
            places = [n for n, cell in enumerate(row) if cell.casefold() == column.casefold()] or [
                n for n, cell in enumerate(row) if _key(cell) == _key(column) != ""
            ]
            if len(places) > 1:
                detail = f"{len(places)} columns are headed {column!r}. Pass `column` as a number from 1."
                raise InputError("ambiguous_column", detail, columns=[str(n + 1) for n in places])
            if places and not column.isdecimal():
                return _columns(row, rows[place + 1 :])[places[0]].cells
    columns = _table(_rows(lines, likely))
    if numbered := next((found for found in columns if str(found.number) == column), None):
        return numbered.cells
    names = [found.header or str(found.number) for found in columns]
    detail = f"The file has no column {column[:60]!r}. Its columns are: {_listed(names)}."
    raise InputError("unknown_column", detail, columns=names[:TITLE_ROWS])


def _listed(names: list[str]) -> str:
    return ", ".join(name[:60] for name in islice(names, TITLE_ROWS))


def _terms_in(cell: str) -> list[str]:
    """The cell itself, or its id without the label that follows it, or each of several ids."""
    if "\ufffd" in cell or "\x00" in cell:
        raise InputError("bad_encoding", f"{cell[:60]!r} is not UTF-8 text. Save the file as UTF-8.")
    if "\n" in cell:
        raise _bad_file(f"The cell {cell[:60]!r} spans several lines. A quote may not be closed.")
    if _ROUNDED_NUMBER.fullmatch(cell):
        raise _bad_file(
            f"A spreadsheet has rounded an id to {cell}. Format the column as text and fill it again."
        )
    words = [word.rstrip(",;") for word in re.split(r"[\s|]+", cell)]
    ids = [word for word in words if _IRI.fullmatch(word) or _NUMBERED_ID.fullmatch(word)]
    if len(words) == 1 or words[:1] != ids[:1]:
        return [cell]
    return ids if ids == words else ids[:1]
