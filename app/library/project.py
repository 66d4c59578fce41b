"""The file that lists a project's imports, for `refresh`."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from ontocarve.formats.imports import listed
from ontocarve.library.files import format_of
from ontocarve.owl.errors import InputError

DEFAULT_FILE = "imports.toml"

Text = Annotated[str, msgspec.Meta(min_length=1)]


class Import(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Paths start in the project file's folder. In an IRI, `{output}` stands for the output's path."""

    output: Text
    mirrors: Annotated[tuple[Text, ...], msgspec.Meta(min_length=1)]
    terms: tuple[Text, ...] = ()
    term_files: tuple[Text, ...] = ()
    terms_from: tuple[Text, ...] = ()
    exclude: tuple[Text, ...] = ()
    base_iris: list[Text] | dict[str, list[Text]] = []
    """For all the mirrors, or by mirror."""
    method: Literal["bot", "star", "top", "mireot", "subset", "subontology"] = "bot"
    individuals: Literal["include", "minimal", "definitions", "exclude"] = "include"
    intermediates: Literal["all", "minimal", "none"] = "all"
    annotation_properties: list[Text] | None = None
    languages: list[Text] | None = None
    annotate_with_source: bool = False
    iri: Text | None = None
    version_iri: Text | None = None
    format: Text | None = None

    def __post_init__(self) -> None:
        for field, known in (("iri", ["{output}"]), ("version_iri", ["{output}", "{date}"])):
            if unknown := set(re.findall(r"\{.*?\}", getattr(self, field) or "")).difference(known):
                raise ValueError(
                    f"`{field}` has the placeholder {min(unknown)}. It takes {' and '.join(known)}"
                )
        if isinstance(self.base_iris, dict) and (strangers := self.base_iris.keys() - set(self.mirrors)):
            raise ValueError(f"`base_iris` names {min(strangers)}, which is not among `mirrors`")
        if self.method == "subontology" and (self.individuals, self.intermediates) != ("include", "all"):
            raise ValueError("`individuals` and `intermediates` are for modules, not for a subontology")

    @property
    def bases(self) -> list[str] | list[list[str]]:
        if isinstance(self.base_iris, dict):
            return [self.base_iris.get(mirror, []) for mirror in self.mirrors] if self.base_iris else []
        return self.base_iris


def read_project(path: Path) -> list[Import]:
    """Keys above the first `[[imports]]` are defaults for all. Every file that they name must be there."""
    if not path.is_file():
        raise InputError("usage", f"There is no {path}. It lists the imports, each under [[imports]].")
    try:
        defaults = tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError("bad_project", f"{path} is not TOML in UTF-8: {error}.") from None
    tables = defaults.pop("imports", None)
    if not (tables and isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise InputError("bad_project", f"{path} lists no import. Start each with a line [[imports]].")
    imports = []
    for number, table in enumerate(tables, 1):
        fields = defaults | table
        fields |= {key: fields[key].lower() for key in ("method",) if isinstance(fields.get(key), str)}
        try:
            imports.append(msgspec.convert(fields, Import))
        except msgspec.ValidationError as error:
            raise InputError("bad_project", f"{path}, import {number}: {error}.") from None
    _check_files(path, imports)
    return imports


def _check_files(path: Path, imports: list[Import]) -> None:
    inputs = dict.fromkeys(
        name for each in imports for name in (*each.mirrors, *each.term_files, *each.terms_from)
    )
    if missing := [name for name in inputs if not (path.parent / name).is_file()]:
        detail = f"These files of {path} are missing: {listed(missing)}. Nothing is fetched."
        raise InputError("missing_file", detail, files=missing)
    taken = {(path.parent / name).resolve() for name in (*inputs, path.name)}
    for each in imports:
        format_of(Path(each.output), each.format)
        if (output := (path.parent / each.output).resolve()) in taken or output.is_dir():
            raise InputError(
                "bad_project", f"The output {each.output} is also an input, another output or a folder."
            )
        taken.add(output)
