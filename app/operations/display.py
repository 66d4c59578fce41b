"""A result as a prompt or a notebook shows it: its short fields, and the start of each list."""

from html import escape
from typing import Any

from pydantic import BaseModel

_MOST_ROWS, _MOST_CHARACTERS = 20, 50
_BOOKKEEPING = ("id", "ontology", "parameters", "limit", "offset", "sha256", "embedding", "committee")


def text(result: BaseModel) -> str:
    """Shows a page's items as a table, and only the length of any other list."""
    fields = _fields(result, _BOOKKEEPING)
    items = fields.pop("items", None)
    summary = ", ".join(
        f"{name}=[{len(value):,} item{'s' * (len(value) > 1)}]"
        if isinstance(value, list)
        else f"{name}={_short(value)}"
        for name, value in fields.items()
    )
    table = _table(items) if isinstance(items, list) else []
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
    return "\n".join([f"{type(result).__name__}({summary})", *lines])


def html(result: BaseModel) -> str:
    def cell(value: object) -> str:
        if not isinstance(value, list):
            return escape(value if isinstance(value, str) else _short(value))
        rows = ("".join(f"<td>{escape(each)}</td>" for each in row) for row in _table(value))
        return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"

    rows = "".join(
        f"<tr><th>{name}</th><td>{cell(value)}</td></tr>"
        for name, value in _fields(result, _BOOKKEEPING).items()
    )
    # Jupyter would otherwise read a label between two dollar signs as mathematics.
    return f'<table class="tex2jax_ignore mathjax_ignore">{rows}</table>'


def _fields(value: Any, hidden: tuple[str, ...] = ()) -> dict[str, object]:
    """The non-empty fields of a result or a row, in the order of their declaration."""
    declared = getattr(value, "__dataclass_fields__", None) or value.__pydantic_fields__
    shown = (name for name, field in declared.items() if field.repr and name not in hidden)
    return {name: part for name in shown if (part := getattr(value, name)) not in (None, [])}


def _short(value: object) -> str:
    if hasattr(value, "__dataclass_fields__") and not hasattr(value, "iri"):
        return f"({', '.join(f'{name}={_short(part)}' for name, part in _fields(value).items() if part)})"
    return repr(
        str(value) if hasattr(value, "iri") else round(value, 4) if isinstance(value, float) else value
    )


def _table(items: list[object]) -> list[list[str]]:
    """A header and the first rows. IRIs are left out if every row has a CURIE."""
    rows = [_fields(item) if hasattr(item, "__dict__") else {"": item} for item in items[:_MOST_ROWS]]
    names = list(dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row))
    if all("curie" in row for row in rows):
        names.remove("iri")
    table = [names, *([_cell(row.get(name, "")) for name in names] for row in rows)]
    rest = [f"and {len(items) - len(rows):,} more", *[""] * (len(names) - 1)]
    return [*table, rest] if len(items) > len(rows) else table


def _cell(value: object) -> str:
    """A term is shown by its name, and any other row by its first field."""
    if hasattr(value, "__dataclass_fields__") and not hasattr(value, "iri"):
        return _cell(next(iter(_fields(value).values()), ""))
    if isinstance(value, list):
        value = ", ".join(map(_cell, value[:_MOST_ROWS]))
    shown = f"{value:.4g}" if isinstance(value, float) else str(value)[: _MOST_CHARACTERS + 1]
    shown = "".join(each if each.isprintable() else " " for each in shown)
    return shown if len(shown) <= _MOST_CHARACTERS else f"{shown[:-2]}…"
