"""The ontology that a command works on: a service's upload, or a file."""

import os
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import ontocarve
from ontocarve.cli.options import file_option
from ontocarve.cli.terminal import progress_bar
from ontocarve.library.files import format_of
from ontocarve.owl.errors import InputError

DEFAULT_URL = "http://127.0.0.1:8000"

_HARMLESS = ("missing_import", "unused_file", "unread_file", "unread_refset", "unfinished_line")

_option = partial(typer.Option, rich_help_panel="The ontology")
_file = partial(file_option, panel="The ontology")


@dataclass
class Connection:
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
        bool, _option("--ignore-missing-imports", help="Go on without imports that are not found.")
    ] = False
    root: Annotated[str | None, _option(metavar="PATH", help="The main file of a zip.")] = None
    pin: Annotated[
        list[str] | None, _option(metavar="NAME", help="On a service, the upload that stands for an import.")
    ] = None

    def service(self) -> "ontocarve.Service":
        url = self.url or os.environ.get("ONTOCARVE_URL") or DEFAULT_URL
        return ontocarve.connect(url, token=self.token, progress=progress_bar)

    def upload(self, file: Path, name: str, embed: str) -> "ontocarve.Ontology":
        return self.service().upload(
            file,
            name,
            embed=embed,
            catalog=self.catalog,
            ignore_missing_imports=self.ignore_missing_imports,
            root=self.root,
            pin=self.pin or (),
        )


@dataclass
class Source(Connection):
    input: Annotated[
        list[Path] | None, _file("--input", "-i", help="A file. It needs no server. Several are read as one.")
    ] = None
    ontology: Annotated[
        list[str] | None,
        _option(
            "--ontology", metavar="NAME", help="An upload's name or id, in place of a file. May be repeated."
        ),
    ] = None
    exclude: Annotated[
        list[str] | None,
        _option(metavar="PATTERN", help="Take out a term, or a pattern such as BFO:*. May be repeated."),
    ] = None
    base_iri: Annotated[
        list[str] | None,
        _option(metavar="IRI", help="Keep only the axioms about IRIs that start so. May be repeated."),
    ] = None

    input_format: Annotated[
        str | None, _option(help="Refuse a file in another syntax. The syntax is detected from the content.")
    ] = None
    strict: Annotated[
        bool, _option("--strict", help="Refuse a file that cannot be read without a warning.")
    ] = False

    def __post_init__(self) -> None:
        self._others: list[ontocarve.Ontology] = []
        if bool(self.ontology) == bool(self.input):
            raise InputError("usage", "Give either --input FILE or --ontology NAME.")
        if self.pin and not (self.input and self.url):
            raise InputError(
                "usage", "--pin is for a file that is sent to a service, with --input and --url."
            )

    @property
    def is_local(self) -> bool:
        """ONTOCARVE_URL may be set for other commands, and must not send a file off this machine."""
        return not (self.url or self.ontology)

    def open(self) -> "ontocarve.Ontology":
        ontology = self._opened()
        expected = format_of(None, self.input_format) if self.input_format else ontology.syntax
        if ontology.syntax not in (expected, "merged") and {expected, ontology.syntax} != {"ttl", "nt"}:
            raise InputError("wrong_syntax", f"The file's syntax is {ontology.syntax}, not {expected}.")
        serious = [each for each in ontology.warnings if each.code not in _HARMLESS]
        if self.strict and serious:
            causes = " ".join(
                f"{each.detail} ({', '.join(each.samples[:1]) or each.count})" for each in serious
            )
            raise InputError("syntax_error", f"--strict refuses the file. {causes}")
        return ontology

    def open_alone(self, file: Path) -> "ontocarve.Ontology":
        """Opens another file without its imports, in this process or on the service, like the ontology."""
        if not self.is_local:
            return self.service().upload(file, file.name, embed=False, ignore_missing_imports=True)
        from ontocarve.library.local import opened
        from ontocarve.library.sources import parse_file

        self._others.append(opened(parse_file(file, file.name, None, progress_bar), progress_bar))
        return self._others[-1]

    def _opened(self) -> "ontocarve.Ontology":
        files, names = self.input or [], self.ontology or []
        cut: Any = {"exclude": self.exclude or (), "base_iris": self.base_iri}
        cut["ignore_missing_imports"] = self.ignore_missing_imports
        if self.is_local:
            return ontocarve.load(files, catalog=self.catalog, root=self.root, progress=progress_bar, **cut)
        is_plain = len(files or names) == 1 and not (self.exclude or self.base_iri)
        # One source may be another's import.
        sending = self if is_plain else replace(self, ignore_missing_imports=True)
        uploads = [
            *map(self.service().ontology, names),
            *(sending.upload(file, file.name, "false") for file in files),
        ]
        return uploads[0] if is_plain else self.service().merge(uploads, embed=False, **cut)
