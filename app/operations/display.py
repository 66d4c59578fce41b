"""A result as a prompt or a notebook shows it: its short fields, and the start of each list."""

from dataclasses import is_dataclass
from html import escape

from pydantic import BaseModel

_MOST_ROWS, _MOST_CHARACTERS = 20, 60
_BOOKKEEPING = ("id", "ontology", "parameters", "limit", "offset", "sha256")


def text(result: BaseModel) -> str:
    """A page's items are a table. Any other list is only counted."""
    fields = _fields(result)
    items = fields.pop("items", None)
    summary = ", ".join(
        f"{name}=[{len(value):,} items]" if isinstance(value, list) else f"{name}={value!r}"
        for name, value in fields.items()
    )
    table = _table(items) if isinstance(items, list) else []
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
    return "\n".join([f"{type(result).__name__}({summary})", *lines])


def html(result: BaseModel) -> str:
    def cell(value: object) -> str:
        if not isinstance(value, list):
            return escape(_cell(value))
        rows = ("".join(f"<td>{escape(each)}</td>" for each in row) for row in _table(value))
        return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"

    rows = "".join(
        f"<tr><th>{name}</th><td>{cell(value)}</td></tr>" for name, value in _fields(result).items()
    )
    # Jupyter would otherwise read a label between two dollar signs as mathematics.
    return f'<table class="tex2jax_ignore mathjax_ignore">{rows}</table>'


def _fields(result: BaseModel) -> dict[str, object]:
    shown = (name for name, field in type(result).model_fields.items() if field.repr)
    values = {name: getattr(result, name) for name in shown if name not in _BOOKKEEPING}
    return {name: value for name, value in values.items() if value not in (None, [])}


def _table(items: list[object]) -> list[list[str]]:
    """A header and the first rows. It leaves out empty columns, and the IRI where a CURIE says the same."""
    rows = [vars(item) if hasattr(item, "__dict__") else {"": item} for item in items[:_MOST_ROWS]]
    names = [name for name in rows[0] if any(row[name] not in (None, []) for row in rows)]
    if "curie" in names and all(row["curie"] for row in rows):
        names.remove("iri")
    table = [names, *([_cell(row[name], _MOST_CHARACTERS) for name in names] for row in rows)]
    rest = [f"and {len(items) - len(rows):,} more", *[""] * (len(names) - 1)]
    return [*table, rest] if len(items) > len(rows) else table


def _cell(value: object, width: int = 1000) -> str:
    if isinstance(value, list):
        shown = ", ".join(map(_cell, value[:_MOST_ROWS]))
    elif is_dataclass(value) and not hasattr(value, "iri"):
        shown = ", ".join(f"{name}: {_cell(part)}" for name, part in vars(value).items() if part)
    else:
        shown = "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
    shown = "".join(each if each.isprintable() else " " for each in shown[: width + 1])
    return shown if len(shown) <= width else f"{shown[: width - 1]}…"
