"""The options that several commands share."""

from typing import Annotated, Any

import typer


def file_option(*flags: str, help: str, panel: str | None = None) -> Any:
    return typer.Option(*flags, exists=True, dir_okay=False, metavar="FILE", help=help, rich_help_panel=panel)


def term_option(*flags: str, help: str, panel: str | None = None) -> Any:
    return typer.Option(*flags, metavar="TERM", help=f"{help} May be repeated.", rich_help_panel=panel)


AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def given(**fields: object) -> dict[str, Any]:
    """A request's fields, without those that are left to the service's defaults."""
    return {name: value for name, value in fields.items() if value is not None and value != []}
