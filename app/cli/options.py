"""The options that several commands share, and dataclasses as groups of options."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache, wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer


def file_option(*flags: str, help: str, panel: str | None = None) -> Any:
    return typer.Option(*flags, exists=True, dir_okay=False, metavar="FILE", help=help, rich_help_panel=panel)


def term_option(*flags: str, help: str, panel: str | None = None) -> Any:
    return typer.Option(*flags, metavar="TERM", help=f"{help} May be repeated.", rich_help_panel=panel)


Force = Annotated[bool, typer.Option("--force", "-f", help="Go on without unknown or ambiguous terms.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def given(**fields: object) -> dict[str, Any]:
    """A request's fields, without those that were not given."""
    return {name: value for name, value in fields.items() if value is not None and value != []}


@cache
def _options(group: type) -> list[Parameter]:
    return [each.replace(kind=Parameter.KEYWORD_ONLY) for each in signature(group).parameters.values()]


class Commands(typer.Typer):
    """Commands whose parameters may be dataclasses, each a group of options."""

    def command(self, *names: Any, **settings: Any) -> Callable[[Any], Any]:
        register = super().command(*names, **settings)
        return lambda command: register(_grouped(command))


def _grouped(command: Callable[..., None]) -> Callable[..., None]:
    own = signature(command).parameters
    groups: Any = {name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)}

    @wraps(command)
    def run(**options: Any) -> None:
        for name, group in groups.items():
            options[name] = group(**{each.name: options.pop(each.name) for each in _options(group)})
        command(**options)

    flat = [each.replace(kind=each.KEYWORD_ONLY) for name, each in own.items() if name not in groups]
    flat += [each for group in groups.values() for each in _options(group)]
    run.__signature__ = Signature(flat)  # type: ignore[attr-defined]
    return run
