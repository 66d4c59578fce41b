"""Term files and term sets in a request. They become plain lists of terms before its operation runs."""

from base64 import b64decode, b64encode
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar, get_args, get_origin

from pydantic import BaseModel, Field, create_model

from ontocarve.operations.errors import validated
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.requests import Fields, Id
from ontocarve.operations.results import SkippedLine
from ontocarve.owl.errors import InputError, naming
from ontocarve.owl.names import Namespaces

Q = TypeVar("Q", bound=BaseModel)

_MAIN_LISTS = ("terms", "seeds", "individuals", "features", "positive", "b")


class TermFile(Fields):
    """A term a line, a CSV or TSV table, or an .xlsx or .ods workbook."""

    content: str = Field(description="The file in Base64.", repr=False)
    name: str = Field(default="", max_length=1000, description="The file's name, for messages.")
    field: str | None = Field(
        default=None, description="The list of terms that it adds to. By default, the main one."
    )
    column: str | None = Field(default=None, max_length=1000, description="A header, or a number from 1.")
    prefixes: dict[str, str] = Field(default={}, description="For CURIEs that the ontology does not declare.")

    @classmethod
    def of(cls, file: str | PathLike[str] | bytes, column: str | None = None, **fields: Any) -> Self:
        """From a path or from bytes."""
        data, name = (file, "") if isinstance(file, bytes) else (Path(file).read_bytes(), str(file))
        return cls.model_validate(
            {"content": b64encode(data).decode(), "column": column, "name": name} | fields
        )


def main_list(request: type[BaseModel]) -> str | None:
    """The field that a bare term file or a term set fills."""
    return next((name for name in _MAIN_LISTS if name in term_lists(request)), None)


def term_lists(request: type[BaseModel]) -> list[str]:
    return [name for name, field in request.model_fields.items() if _takes_texts(field.annotation)]


def with_term_files(request: type[Q], *, takes_set: bool) -> type[Q]:
    """The request with `term_files` and `term_set`, if it has a list that they could fill."""
    main = main_list(request)
    if not main:
        return request
    about = "Files of terms. A form, or a file as the whole body, is simpler."
    fields: dict[str, Any] = {"term_files": (list[TermFile], Field(default=[], description=about))}
    if takes_set:
        fields["term_set"] = Id | None, Field(default=None, description=f"Its members join `{main}`.")
    if (declared := request.model_fields[main]).is_required():
        fields[main] = (
            declared.annotation,
            Field(default=[], description=declared.description, kw_only=declared.kw_only),
        )
    return create_model(request.__name__, __base__=request, __doc__=request.__doc__, **fields)


def read_term_files(
    ontology: OpenOntology, request: BaseModel, plain: type[Q]
) -> tuple[Q, list[SkippedLine], list[str]]:
    """The request with its files and term set read into lists; the skipped lines; and warnings."""
    fields = {name: getattr(request, name) for name in request.model_fields_set}
    main, skipped, warnings = main_list(plain), list[SkippedLine](), list[str]()

    def extend(name: str, terms: list[str]) -> None:
        given = fields.get(name) or []
        fields[name] = [*([given] if isinstance(given, str) else given), *terms]

    if "term_set" not in plain.model_fields and (set_id := fields.pop("term_set", None)) and main:
        curation = ontology.sets.get(set_id).curation
        # A ranking continues from the set's seeds, accepted terms and rejections.
        lists = curation.as_ranking() if main == "seeds" else {main: curation.members}
        for name in lists.keys() & plain.model_fields.keys():
            extend(name, lists[name])
    for file in fields.pop("term_files", ()):
        if (name := file.field or main or "terms") not in term_lists(plain):
            raise InputError("invalid_request", f"`{name}` is no list of terms, so it takes no file.")
        terms, lines, file_warnings = _read(ontology, file, fields.get("force", False))
        extend(name, terms)
        skipped += lines
        warnings += file_warnings
    taken = validated(plain, fields)
    # A question keeps the time at which it was asked.
    object.__setattr__(taken, "__pydantic_private__", request.__pydantic_private__)
    return taken, skipped, warnings


def _read(
    ontology: OpenOntology, file: TermFile, force: bool
) -> tuple[list[str], list[SkippedLine], list[str]]:
    from ontocarve.formats.term_file import TermReader

    reader = TermReader(ontology.terms, file.column, Namespaces(file.prefixes))
    place = f"{file.name}: " if file.name else ""
    try:
        with naming(file.name):
            terms = reader.read(b64decode(file.content, validate=True), force=force)
    except ValueError as error:
        raise InputError("invalid_request", f"{place}`content` is not Base64: {error}.") from None
    lines = [SkippedLine(file=file.name or None, **each._asdict()) for each in reader.skipped]
    return terms, lines, [place + warning for warning in reader.warnings]


def _takes_texts(annotation: Any) -> bool:
    if get_origin(annotation) is list:
        (item,) = get_args(annotation)
        return str in (item, *get_args(item)[:1])
    return any(map(_takes_texts, get_args(annotation)))
