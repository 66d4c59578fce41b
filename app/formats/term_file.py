"""Lists of terms: one a line as ROBOT reads them, or a table's column. The ontology decides what is one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from ontocarve.formats.tables import (
    Line,
    bad_table,
    is_workbook,
    plain_cell,
    read_lines,
    read_sheets,
    split_rows,
)
from ontocarve.owl.errors import InputError
from ontocarve.owl.names import Namespaces
from ontocarve.owl.terms import MANGLED, MOST_TERMS, Terms, is_mangled, too_many_terms

_SAMPLE = 100
"""How many rows, and how many columns, tell a file's layout."""
_LONGEST_TERM = 10_000
_COMMENT = re.compile(r"(?:^|\s)#.*")
_NO_VALUE = re.compile(r"#(?:N/A|NV|[A-Z/0]+[!?])|(?:N/?A|NULL|NaN|-)$")
_SEPARATOR = re.compile("[,;\t]")
_ID = re.compile(r"<?(?:\w+://|urn:)[^\s|]*[^\s|,;]|[A-Za-z][\w.-]*_[A-Z]*\d+|\d{6,18}|[\w.-]*:[\w.-]+")
_ID_IN_TEXT = re.compile(rf"(?<![^\s,;|])({_ID.pattern})(?![^\s,;|])")
# Header words never hide a term. They mark a header, and choose among columns that all hold terms.
_ID_HEADER = re.compile(r"(?:term|concept|class|sct)?(?:iri|uri|curie|id|identifier|code)s?|(?:term|seed)s?")
_LABEL_HEADER = re.compile(r"(?:term|concept|class|pref|preferred|rdfs)?(?:label|name)s?|concept|class")
_OTHER_HEADER = re.compile("parent|super|ancestor|broader|xref|source|replace|mapp|related")


class Skipped(NamedTuple):
    line: int
    text: str
    reason: str


class TermReader:
    """Reads one file. `column` is a header, or a number from 1."""

    def __init__(self, terms: Terms, column: str | None = None, prefixes: Namespaces | None = None) -> None:
        self._terms, self._column, self._expand = (
            terms,
            _key(column or ""),
            (prefixes or Namespaces({})).expand,
        )
        self._means = lru_cache(_SAMPLE**2)(self._meanings)
        self.skipped: list[Skipped] = []
        """Every line that gave no term, but for blank ones."""
        self.warnings: list[str] = []

    def read(self, data: bytes, *, force: bool = False) -> list[str]:
        """Distinct and in order. Some may be unknown or ambiguous, which resolving them tells."""
        found, faults = dict[str, None](), list[Skipped]()
        for line, cell, label in self.cells(data):
            entries = self._entries(cell)
            if fault := next(filter(None, (self.fault(term, own or label) for term, own in entries)), None):
                faults.append(Skipped(line.number, str(line), fault))
            else:
                found.update((self._expand(term), None) for term, _ in entries)
        if faults and not force:
            raise refuse_rows(faults, 'Mend such rows, or set "force": true to skip them.')
        self.skipped = sorted(self.skipped + faults)
        return list(found)

    def cells(self, data: bytes) -> Iterator[tuple[Line, str, str]]:
        """Each row with the cell of its term and that of its label."""
        lines = (line for line in (self._sheet(data) if is_workbook(data) else self._text(data)) if str(line))
        top = list(islice(lines, _SAMPLE))
        start = self._start(top)
        header = top[start - 1] if start else Line(0, [])
        place, label = self._columns(header, [line for line in top[start:] if not self._is_comment(line)])
        if {"verdict", "status"} <= set(header.cells) and not self._column:
            raise bad_table("This review sheet lists rejected terms too. Apply it to its set, and use that.")
        withdrawn = set[int]()
        if header.is_rf2:
            # Of each id the latest row counts, if it is active.
            top += lines
            latest = {line.cell(0): line for line in sorted(top[start:], key=lambda line: line.cells[1:3])}
            withdrawn = {n.number for n in top[start:] if latest[n.cell(0)] is not n or n.cell(2) == "0"}
        for line in chain(top, lines):
            is_title = line.number < header.number
            if line.number > MOST_TERMS:
                raise too_many_terms()
            if self._is_comment(line):
                self.skipped.append(Skipped(line.number, str(line), "comment"))
            elif (
                line.cells == header.cells or line.number in withdrawn or (is_title and not self._names(line))
            ):
                reason = "title" if is_title else "inactive" if line.number in withdrawn else "header"
                self.skipped.append(Skipped(line.number, str(line), reason))
            elif is_title or place is None:
                yield line, "\t".join(filter(self._means if is_title else None, line.cells)), ""
            else:
                yield line, line.cell(place), line.cell(label)

    def _sheet(self, data: bytes) -> Iterator[Line]:
        sheets = {name: (list(islice(rows, _SAMPLE)), rows) for name, rows in read_sheets(data)}
        chosen = max(sheets, key=lambda name: any(map(self._names, sheets[name][0])), default="")
        self.warnings += (f'The sheet "{name}" was not read.' for name in sheets if name != chosen)
        return chain(*sheets.get(chosen, ()))

    def _text(self, data: bytes) -> Iterator[Line]:
        """Labels and IRIs hold commas too, so a file is a table only if it makes more sense as one."""
        if max(data.count(b"\n"), data.count(b"\r")) > MOST_TERMS:
            raise too_many_terms()
        lines = (line[:_LONGEST_TERM].strip(" \n") for line in islice(read_lines(data), _SAMPLE))
        top = [line for line in lines if _bare(line)]
        unread = [line for line in top if not self._means(_bare(line)) or line.endswith("\t")]

        def sense(delimiter: str) -> int:
            """How many cells it uncovers that are ids, header words or terms."""
            rows = [
                row.cells
                for row in split_rows(map(_uncommented, unread), delimiter, strict=False)
                if row.cells[1:]
            ]
            cells = [cell for row in rows if len(row) <= _SAMPLE for cell in row]
            marks = sum(_is_id(cell) or self._is_heading(cell) for cell in cells)
            is_prose = len(rows) < 2 or (not marks and any(f"{delimiter} " in text for text in unread))
            is_headed = (
                rows and top[0].startswith(f"{rows[0][0]}{delimiter}") and self._is_heading(rows[0][0])
            )
            is_list = not is_headed and (
                (is_prose and delimiter != "\t") or len(rows) < len(top) - len(unread)
            )
            return 0 if is_list else marks + sum(bool(self._means(cell)) for cell in cells)

        if sense(delimiter := max("\t;,", key=sense)):
            return split_rows(read_lines(data), delimiter)
        return (Line(number, [line.strip().strip(",;")]) for number, line in enumerate(read_lines(data), 1))

    def _start(self, top: list[Line]) -> int:
        """How many lines are titles and a header."""
        data = [line for line in top if not self._is_comment(line)]
        first = next((line for line in data if self._names(line) or any(map(_is_id, line.cells))), None)
        for place, line in enumerate(top):
            below = next((each for each in data if each.number > line.number), line)
            is_over_codes = any(
                a and _is_code(b) > _is_code(a) for a, b in zip(line.cells, below.cells, strict=False)
            )
            if self._column and not self._column.isdecimal():
                if self._column in map(_key, line.cells):
                    return place + 1
            elif any(map(self._is_heading, line.cells)) and not any(map(_is_id, line.cells)):
                is_leading = is_over_codes or (line.number <= first.number if first else place < 3)
                is_table = len(line.cells) > 1 and not any(map(_is_code, line.cells))
                if (is_over_codes and is_table) or (is_leading and not self._names(line)):
                    return place + 1
                if not place:
                    self.warnings.append(f'"{line}" names a term. If it is a header, give it as `column`.')
        if not first or not (start := top.index(first)):
            return 0
        # Right above a list of labels, a line that names nothing is likelier a misspelt term than a title.
        return start * (
            first.number > top[start - 1].number + 1 or len(first.cells) > 1 or _is_id(str(first))
        )

    def _columns(self, header: Line, rows: list[Line]) -> tuple[int | None, int | None]:
        """The places of the terms and of their labels. With no place, every cell is a term."""
        table = list(zip_longest(*(line.cells[:_SAMPLE] for line in (header, *rows)), fillvalue=""))
        keys, names = (
            [_key(cells[0]) for cells in table],
            [c[0][:60] or str(n) for n, c in enumerate(table, 1)],
        )
        known = [[cell for cell in cells[1:] if self._means(cell)] for cells in table]

        def agreeing(a: int, b: int) -> int:
            return sum(map(self._agree, table[a][1:], table[b][1:]))

        def merit(n: int) -> tuple[bool, ...]:
            """Unknown ids count too, or a column of labels would hide that they are wrong."""
            ids = sum(_is_id(cell) or (_is_code(cell) and cell in known[n]) for cell in table[n][1:])
            has_ids = 2 * ids >= sum(map(bool, table[n][1:])) > 0
            is_headed = bool(_ID_HEADER.fullmatch(keys[n]))
            has_terms = len(known[n]) > bool(header.cells) * max(map(len, known)) // 2
            is_likely = has_terms or (has_ids and (is_headed or not keys[n] or not any(known)))
            return is_likely, not _OTHER_HEADER.search(keys[n]), has_ids, is_headed, self._is_heading(keys[n])

        wanted = self._column or "referencedcomponentid" * (header.is_rf2 and "referencedcomponentid" in keys)
        best, all_places = max(map(merit, range(len(table))), default=()), range(len(table))
        places = [n for n in all_places if (wanted in (keys[n], str(n + 1)) if wanted else merit(n) == best)]
        if wanted and not places:
            raise _refusal("unknown_column", "The file has no such column, but has", names)
        place = max(places, key=lambda n: (len(known[n]), any(table[n])), default=0)
        if any(len(known[other]) > agreeing(place, other) for other in places):
            if not header.cells and (len(rows) == 1 or not all(all(table[n][1:]) for n in places)):
                return None, None
            raise _refusal(
                "ambiguous_column", "The terms could be in the columns", [names[n] for n in places]
            )
        # Labels are checked against their ids, unless the column turns out to hold other terms.
        labels = [n for n in all_places if n != place and known[n] and merit(place)[2]]
        label = max(labels, key=lambda n: (agreeing(place, n), self._is_heading(keys[n])), default=place)
        is_label = labels and (_LABEL_HEADER.fullmatch(keys[label]) or not (header.cells or wanted))
        return place, label if is_label or (
            labels and 2 * agreeing(place, label) >= len(known[label])
        ) else None

    def _entries(self, cell: str) -> list[tuple[str, str]]:
        """The terms in a cell, each with any label that follows it."""
        if _is_id(cell) and "," not in cell:
            return [(plain_cell(cell), "")]
        if sum(map(cell.count, ",;\t| ")) > MOST_TERMS:
            raise too_many_terms()
        text = next(filter(self._means, (plain_cell(cell), cell)), _bare(cell) or cell)
        if self._means(text) and not text.endswith("|"):
            return [(text, "")]
        ids, pieces = list(_ID_IN_TEXT.finditer(text)), _pieces(text) or [text]
        if ids and not ids[0].start():
            # A label may hold what looks like an id, as "COVID_19 vaccine" does.
            known = _labelled(text, [id for id in ids if id is ids[0] or self._means(id[0])])
            if all(self._agree(*entry) for entry in known):
                return known
            entries = _labelled(text, ids)
            if any(self._means(id) for id, _ in entries) or not any(label for _, label in entries):
                return entries
        return [(each, "") for each in (pieces if "\t" in text or all(map(self._means, pieces)) else [text])]

    def fault(self, term: str, label: str) -> str | None:
        """What is wrong with a row that has this id and label, as the end of a sentence."""
        if ("\ufffd" in term or "\x00" in term) and not self._means(term):
            raise InputError("bad_encoding", f"{term[:60]!r} is not UTF-8 text. Save the file as UTF-8.")
        if (not term or _NO_VALUE.match(term) or is_mangled(term)) and not self._means(term):
            return f"has {MANGLED}" if is_mangled(term) else "has no id."
        other = label and next(filter(self._means, [label, *_pieces(label)]), None)
        if not (other and self._means(term)) or self._agree(term, label) or self._agree(term, other):
            return None
        own, others = (self._terms.title(min(self._means(each))) for each in (term, other))
        return f"has the id of {own} but the name of {others}."

    def _meanings(self, text: str) -> frozenset[int]:
        found = self._terms.meanings(self._expand(text)) if 0 < len(text) <= _LONGEST_TERM else []
        return frozenset(int(self._terms.ontology.subjects[each]) for each in found)

    def _agree(self, term: str, label: str) -> bool:
        own = self._means(term)
        return bool(own & self._means(label)) or any(
            n.subject in own for n in self._terms.alike(label[:_LONGEST_TERM])
        )

    def _names(self, line: Line) -> bool:
        """Annotation properties do not count, since `id` and `label` are two in nearly every ontology."""
        terms = (term for cell in line.cells[:_SAMPLE] for term, _ in self._entries(cell[:_LONGEST_TERM]))
        entities = (self._terms.ontology.entity(each) for term in terms for each in self._means(term))
        return any(entity.kind != "annotation_property" for entity in entities)

    def _is_heading(self, cell: str) -> bool:
        key = _key(cell)
        return bool(_ID_HEADER.fullmatch(key) or _LABEL_HEADER.fullmatch(key)) or key == self._column != ""

    def _is_comment(self, line: Line) -> bool:
        first = line.cell(0)
        is_value = _NO_VALUE.match(first) or (len(line.cells) > 1 and first[1:].isdecimal())
        return first.startswith(("#", "sep=")) and not is_value and not self._means(first)


def refuse_rows(faults: list[Skipped], way_out: str) -> InputError:
    rows = [f'Row {line}, "{text}", {reason}' for line, text, reason in faults[:10]]
    detail = " ".join([*rows, *[f"{len(faults):,} rows have faults."] * (len(faults) > 10), way_out])
    return InputError("bad_rows", detail, rows=[fault._asdict() for fault in faults[:1000]])


def _key(header: str) -> str:
    return "".join(filter(str.isalnum, header[:_SAMPLE].casefold()))


def _uncommented(line: str) -> str:
    """ROBOT's rule: a comment starts a line or follows white space, so an IRI keeps its own `#`."""
    return line if line.startswith('"') or _NO_VALUE.match(line) else _COMMENT.sub("", line)


def _bare(line: str) -> str:
    return plain_cell(_uncommented(line).strip())


def _labelled(text: str, ids: list[re.Match[str]]) -> list[tuple[str, str]]:
    ends = [*(id.start() for id in ids[1:]), len(text)]
    return [(id[0], text[id.end() : end].strip(" \t,;|!")) for id, end in zip(ids, ends, strict=True)]


def _pieces(text: str) -> list[str]:
    return [piece for each in _SEPARATOR.split(text) if (piece := each.strip())]


def _is_id(cell: str) -> bool:
    found = len(cell) <= _LONGEST_TERM and (_ID.fullmatch(plain_cell(cell)) or _NO_VALUE.match(cell))
    return bool(found) or is_mangled(cell)


def _is_code(cell: str) -> bool:
    return _is_id(cell) or bool(re.fullmatch(r"[-+]?\d[\d.,]*", cell))


def _refusal(code: str, cause: str, names: list[str]) -> InputError:
    return InputError(
        code, f"{cause}: {', '.join(names[:20])}. Pass `column` to say which.", columns=names[:20]
    )
