"""The entry point of the `ontocarve` command. Commands import their work late, so that each starts fast."""

import sys
import warnings
from typing import Annotated

import typer

from ontocarve import __version__
from ontocarve.cli import fragments, questions, reasoning, service
from ontocarve.cli.exits import Exit, exit_code, message
from ontocarve.cli.terminal import note
from ontocarve.owl.errors import InputError, OntocarveWarning

# Typer's own tracebacks can show local variables, and so a token.
cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for group in (questions, reasoning, fragments, service):
    cli.add_typer(group.commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"ontocarve {__version__}")
        raise typer.Exit


@cli.callback()
def ontocarve(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Carve a topic out of a large OWL ontology."""


def main() -> None:
    try:
        with warnings.catch_warnings(action="always", category=OntocarveWarning):
            warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
            cli(prog_name="ontocarve")
    except InputError as error:
        note(f"ontocarve: {message(error)}")
        sys.exit(exit_code(error))
    except OSError as error:
        note(f"ontocarve: {error}")
        sys.exit(Exit.FAILED)
