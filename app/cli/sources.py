"""The ontology that a command works on: a service's upload, or a file."""

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import ontocarve
from ontocarve.cli.options import file_option
from ontocarve.cli.terminal import progress_bar
from ontocarve.owl.errors import InputError

DEFAULT_URL = "http://127.0.0.1:8000"

_option = partial(typer.Option, rich_help_panel="The ontology")
_file = partial(file_option, panel="The ontology")


@dataclass
class Sending:
    url: Annotated[
        str | None,
        _option(
            help="The service. With --input, the file is sent there.",
            show_default=f"$ONTOCARVE_URL, or {DEFAULT_URL}",
        ),
    ] = None
    token: Annotated[str | None, _option(envvar="ONTOCARVE_TOKEN", help="The service's token.")] = None
    catalog: Annotated[
        Path | None, _file(help="Maps imports to files. By default, catalog-v001.xml beside the file.")
    ] = None
    ignore_missing_imports: Annotated[
        bool, _option("--ignore-missing-imports", help="Go on without them.")
    ] = False

    def service(self) -> "ontocarve.Service":
        url = self.url or os.environ.get("ONTOCARVE_URL") or DEFAULT_URL
        return ontocarve.connect(url, token=self.token, progress=progress_bar)

    def upload(self, file: Path, name: str, embed: str) -> "ontocarve.Ontology":
        return self.service().upload(
            file, name, embed=embed, catalog=self.catalog, ignore_missing_imports=self.ignore_missing_imports
        )


@dataclass
class Source(Sending):
    input: Annotated[Path | None, _file("--input", "-i", help="A file. It needs no server.")] = None
    ontology: Annotated[
        str | None, _option("--ontology", metavar="NAME", help="Or an upload's name or id.")
    ] = None

    def __post_init__(self) -> None:
        if bool(self.ontology) == (self.input is not None):
            raise InputError("usage", "Give either --input FILE or --ontology NAME.")

    @property
    def is_local(self) -> bool:
        """ONTOCARVE_URL may be set for other commands, and must not send a file off this machine."""
        return not (self.url or self.ontology)

    def open(self) -> "ontocarve.Ontology":
        if self.input is None:
            return self.service().ontology(self.ontology or "")
        if self.url:
            return self.upload(self.input, self.input.name, "false")
        ignore = self.ignore_missing_imports
        return ontocarve.load(
            self.input, catalog=self.catalog, ignore_missing_imports=ignore, progress=progress_bar
        )
