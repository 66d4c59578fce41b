"""What the commands print. Results go to standard output, and everything else to standard error."""

import csv
import json
import logging
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from ontocarve.formats.tables import spreadsheet_cell
from ontocarve.owl.progress import Progress, unreported

if TYPE_CHECKING:
    from pydantic import BaseModel

    from ontocarve.operations.results import Term

# With these, an ontology's text could move the cursor, retitle the window or reverse a line.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """One line, with each control character spelt out."""
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else f"\\u{ord(found[0]):04x}", text)


def say(text: str) -> None:
    print(plain(text))


def note(text: str) -> None:
    print(plain(text), file=sys.stderr)


def print_json(result: "BaseModel", exclude: set[str] | None = None, **more: object) -> None:
    print(json.dumps(result.model_dump(mode="json", exclude=exclude) | more, indent=2))


def note_unresolved(terms: Iterable[str]) -> None:
    for term in terms:
        note(f"Warning: went on without {term}.")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> None:
    """Aligned on a terminal, and tab-separated for a pipe or a spreadsheet."""
    if not sys.stdout.isatty():
        writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
        writer.writerows(map(_exported, row) for row in (header, *rows))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(Text(plain(title)), overflow="fold") for title in header)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    Console().print(table)


def identifier(term: "Term") -> str:
    return term.curie or term.iri


def titled(term: "Term") -> str:
    return f"{term.label} ({identifier(term)})" if term.label else identifier(term)


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{kind.replace('_', ' ')}: {n:,}" for kind, n in counts.items() if n) or "empty"


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    start = time.perf_counter()
    with _bar(title) if sys.stderr.isatty() else nullcontext(unreported) as progress:
        yield progress
    logging.getLogger("ontocarve").info("%s: %.2f s", plain(title), time.perf_counter() - start)


@contextmanager
def _bar(title: str) -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(plain(title), total=1)
        yield lambda done, stage: bar.update(task, completed=done, description=plain(f"{title}: {stage}"))


def _cell(value: str | float | None) -> str:
    return f"{value:.4f}" if isinstance(value, float | int) else plain(value or "")


def _exported(value: str | float | None) -> str:
    return spreadsheet_cell(_cell(value)) if isinstance(value, str) else _cell(value)
