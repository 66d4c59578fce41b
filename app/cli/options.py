"""The options that several commands share."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from ontocarve.cli.sources import DEFAULT_URL, Source
from ontocarve.formats.term_file import read_terms
from ontocarve.owl.errors import InputError

_SOURCE = "The ontology"
_SEEDS = "Extending the signature"


def file_option(*flags: str, help: str, panel: str | None = None) -> Any:
    return typer.Option(*flags, exists=True, dir_okay=False, metavar="FILE", help=help, rich_help_panel=panel)


def term_option(*flags: str, help: str, panel: str | None = None) -> Any:
    return typer.Option(*flags, metavar="TERM", help=f"{help} May be repeated.", rich_help_panel=panel)


Input = Annotated[
    Path | None, file_option("--input", "-i", help="A file. It needs no server.", panel=_SOURCE)
]
Uploaded = Annotated[
    str | None,
    typer.Option("--ontology", metavar="NAME", help="Or an upload's name or id.", rich_help_panel=_SOURCE),
]
Url = Annotated[
    str | None,
    typer.Option(
        help="The service. With --input, the file is sent there.",
        show_default=f"$ONTOCARVE_URL, or {DEFAULT_URL}",
        rich_help_panel=_SOURCE,
    ),
]
Token = Annotated[
    str | None, typer.Option(envvar="ONTOCARVE_TOKEN", help="The service's token.", rich_help_panel=_SOURCE)
]
Catalog = Annotated[
    Path | None,
    file_option(help="Maps imports to files. By default, catalog-v001.xml beside the file.", panel=_SOURCE),
]
IgnoreMissingImports = Annotated[
    bool, typer.Option("--ignore-missing-imports", help="Go on without them.", rich_help_panel=_SOURCE)
]
Force = Annotated[bool, typer.Option("--force", "-f", help="Go on without unknown or ambiguous terms.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

Seeds = Annotated[list[str] | None, term_option("--seed", help="A term of the topic.", panel=_SEEDS)]
SeedFiles = Annotated[list[Path] | None, file_option("--seed-file", help="A term file.", panel=_SEEDS)]
Phrases = Annotated[
    list[str] | None,
    typer.Option("--phrase", metavar="TEXT", help="Or some words for it.", rich_help_panel=_SEEDS),
]
Accept = Annotated[list[str] | None, term_option("--accept", help="A right suggestion.", panel=_SEEDS)]
Reject = Annotated[list[str] | None, term_option("--reject", help="A wrong one.", panel=_SEEDS)]
PartWhole = Annotated[
    list[str] | None,
    term_option("--part-whole", help="A part-whole property, in place of those found.", panel=_SEEDS),
]
Threshold = Annotated[
    float | None,
    typer.Option(help="Take terms of at least this relevance.", rich_help_panel=_SEEDS),
]
Size = Annotated[
    str | None,
    typer.Option(
        metavar="N|auto", help="Or take this many terms.", show_default="auto", rich_help_panel=_SEEDS
    ),
]


def source(
    ontology: str | None,
    file: Path | None,
    url: str | None,
    token: str | None,
    catalog: Path | None,
    ignore_missing_imports: bool,
) -> Source:
    if bool(ontology) == (file is not None):
        raise InputError("usage", "Give either --input FILE or --ontology NAME.")
    # A variable that was set for other commands must not send a file off this machine.
    return Source(ontology, file, url if file else service_url(url), token, catalog, ignore_missing_imports)


def service_url(url: str | None) -> str:
    return url or os.environ.get("ONTOCARVE_URL") or DEFAULT_URL


def listed(terms: list[str] | None, files: list[Path] | None, column: str | None = None) -> list[str]:
    found = list(terms or ())
    for file in files or ():
        try:
            found += read_terms(file.read_bytes(), column)
        except InputError as error:
            raise InputError(error.code, f"{file}: {error.detail}") from None
    return found


def given(**fields: object) -> dict[str, Any]:
    """A request's fields, without those that are left to the service's defaults."""
    return {name: value for name, value in fields.items() if value is not None and value != []}
