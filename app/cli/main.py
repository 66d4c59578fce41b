"""The entry point of the `ontocarve` command. Commands import their work late, so that each starts fast."""

import logging
import sys
import traceback
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ontocarve import __version__
from ontocarve.cli import fragments, questions, reasoning, refreshing, service, sets
from ontocarve.cli.arguments import rearranged, verbosity, with_standard_input
from ontocarve.cli.exits import Exit, exit_code, message
from ontocarve.cli.terminal import note
from ontocarve.owl.errors import InputError, OntocarveWarning

_GROUPS = [group.commands for group in (questions, reasoning, fragments, refreshing, service)]
_COMMANDS = {
    command.name or command.callback.__name__: command
    for group in _GROUPS
    for command in group.registered_commands
    if command.callback
}


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"ontocarve {__version__}")
        raise typer.Exit


def ontocarve(
    version: Annotated[
        bool, typer.Option("--version", "-V", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Carve a topic out of a large OWL ontology.

    With any command, -v shows each step and its time, -vv all logs, and -vvv also the trace of an error.
    """


def main() -> None:
    level = verbosity(sys.argv[1:])
    if level:
        logging.basicConfig(format="%(message)s", level=logging.DEBUG if level > 1 else logging.WARNING)
        logging.getLogger("ontocarve").setLevel(logging.DEBUG if level > 1 else logging.INFO)
    try:
        with (
            warnings.catch_warnings(action="always", category=OntocarveWarning),
            TemporaryDirectory() as folder,
        ):
            warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
            arguments = with_standard_input(rearranged(sys.argv[1:], set(_COMMANDS)), Path(folder))
            _application(arguments)(arguments, "ontocarve")
    except (InputError, OSError) as error:
        if level > 2:
            traceback.print_exc()
        note(f"ontocarve: {message(error) if isinstance(error, InputError) else error}")
        sys.exit(exit_code(error) if isinstance(error, InputError) else Exit.FAILED)


def _application(arguments: list[str]) -> typer.Typer:
    """The application with only the called command, since Typer builds all options of every command."""
    # Typer's own tracebacks can show local variables, and so a token.
    application = typer.Typer(
        callback=ontocarve,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    if arguments and arguments[0] in _COMMANDS:
        application.registered_commands.append(_COMMANDS[arguments[0]])
    else:
        for group in (*_GROUPS, sets.commands):
            application.add_typer(group)
    return application
