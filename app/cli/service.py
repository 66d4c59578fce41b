"""The commands that run and look after a service. Each imports its work late, so the others start fast."""

import logging
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontocarve.owl.errors import InputError

if TYPE_CHECKING:
    from ontocarve.settings import Settings

commands = typer.Typer()

DataDir = Annotated[
    Path | None, typer.Option(help="Where everything is stored.", show_default="ontocarve-data")
]


@commands.command()
def serve(
    host: Annotated[
        str | None, typer.Option(help="Any address but loopback needs a token.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, typer.Option(show_default="8000")] = None,
    data_dir: DataDir = None,
    workers: Annotated[int | None, typer.Option(help="0 for the API alone.", show_default="1")] = None,
    example: Annotated[
        bool, typer.Option("--example", help="Load the example ontology, as `example`.")
    ] = False,
) -> None:
    """Run the API and its workers."""
    settings = _server_settings(
        host=host, port=port, data_dir=data_dir, workers=workers, example=example or None
    )
    from ontocarve.cli import serving

    serving.serve(settings)


@commands.command()
def worker(
    id: Annotated[str, typer.Option(help="Unique among the workers, and the same after a restart.")],
    data_dir: DataDir = None,
) -> None:
    """Run jobs for a service that shares this data directory and database."""
    from ontocarve.lifetime import PARENT_VARIABLE, die_with_parent

    if PARENT_VARIABLE in os.environ:
        die_with_parent()
    settings = _server_settings(data_dir=data_dir)
    from ontocarve.store.identity import require_catalogue, reserved_id
    from ontocarve.store.migration import migrate
    from ontocarve.store.store import Store
    from ontocarve.workers.worker import work

    store = Store(settings)
    require_catalogue(store)
    migrate(store)
    with reserved_id(store, id):
        work(store, id)


@commands.command()
def backup(
    archive: Annotated[Path, typer.Argument(help="The file to write.")], data_dir: DataDir = None
) -> None:
    """Write everything stored to one archive. The service may be running."""
    from ontocarve.store.backup import back_up
    from ontocarve.store.store import Store

    count = back_up(Store(read_settings(data_dir=data_dir)), archive)
    typer.echo(f"Backed up {count} resources to {archive}.")


@commands.command()
def restore(
    archive: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file that `backup` wrote.")],
    data_dir: DataDir = None,
) -> None:
    """Add an archive's contents to a data directory, and mend damaged files. The service may be running."""
    from ontocarve.store.backup import restore_from
    from ontocarve.store.store import Store

    count, mended = restore_from(Store(read_settings(data_dir=data_dir)), archive)
    typer.echo(f"Restored {count} resources from {archive}.")
    if mended:
        typer.echo(f"Mended {mended} missing or damaged files. Restart the service if it is running.")


def _server_settings(**options: object) -> "Settings":
    from ontocarve.logs import log_uncaught_errors
    from ontocarve.settings import misspelt_settings

    settings = read_settings(**options)
    log_uncaught_errors()
    for name, meant in misspelt_settings().items():
        logging.getLogger(__name__).warning(
            "unknown setting", extra={"fields": {"name": name, "like": meant}}
        )
    return settings


def read_settings(**options: object) -> "Settings":
    """Options go through the environment, so that workers and their jobs get the same settings."""
    from pydantic import ValidationError

    from ontocarve.logs import configure_logs
    from ontocarve.settings import ENV_PREFIX, Settings

    os.environ.update(
        {ENV_PREFIX + name.upper(): str(value) for name, value in options.items() if value is not None}
    )
    try:
        settings = Settings()
    except ValidationError as error:
        causes = [
            f"{ENV_PREFIX}{str(each['loc'][0]).upper()}: {each['msg']}." if each["loc"] else f"{each['msg']}."
            for each in error.errors()
        ]
        raise InputError("invalid_setting", " ".join(causes).replace("Value error, ", "")) from None
    configure_logs(settings.log_level)
    return settings
