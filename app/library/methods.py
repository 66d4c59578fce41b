"""Makes a method of an operation, with the request's fields as its keywords and the operation's docstring."""

import inspect
from collections.abc import Callable, Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from types import MethodType
from typing import Any, BinaryIO, Generic, ParamSpec, Protocol, TypeVar, get_type_hints

from ontocarve.operations.errors import validated
from ontocarve.operations.operation import Operation
from ontocarve.operations.requests import Fields
from ontocarve.operations.results import Page, Result, Term
from ontocarve.operations.term_files import TermFile

P = ParamSpec("P")
R = TypeVar("R")


class Backend(Protocol):
    """One ontology, in this process or in a service. An id is that of what the operation is `on`."""

    def call(self, operation: Operation[..., Any], id: str, request: Fields, result: type[R]) -> R: ...

    def write(self, fragment: str | None, format: str, out: BinaryIO, left_out: bool) -> int:
        """Writes the ontology or a fragment, or only what the format cannot hold, and counts those axioms."""

    def release(self, fragment: str) -> None:
        """Called when the caller no longer holds the fragment."""


class Method(Generic[P, R]):
    """A descriptor that finds its operation at first use, so a program imports only what it calls."""

    def __init__(self, find: Callable[[], Operation[P, R]]) -> None:
        self.find = find

    def __set_name__(self, owner: Any, name: str) -> None:
        self._owner, self._name = owner, name

    def __get__(self, instance: object, owner: type) -> Callable[P, R]:
        return self._function if instance is None else MethodType(self._function, instance)

    @cached_property
    def _function(self) -> Any:
        operation, parameter = self.find(), inspect.Parameter
        subject = [] if operation.on == self._owner.kind else [operation.on.replace("-", "_")]
        # Without Pydantic's constraints, which would fill the screen.
        types = get_type_hints(operation.request)
        leading = [parameter(name, parameter.POSITIONAL_ONLY) for name in ("self", *subject)]
        fields = [
            parameter(
                name,
                parameter.POSITIONAL_OR_KEYWORD if field.kw_only is False else parameter.KEYWORD_ONLY,
                default=parameter.empty if field.is_required() else field.default,
                annotation=types[name],
            )
            for name, field in operation.request.model_fields.items()
        ]
        signature = inspect.Signature(sorted(leading + fields, key=lambda each: each.kind))

        def method(*arguments: Any, **keywords: Any) -> Any:
            given = signature.bind(*arguments, **keywords).arguments
            handle = given.pop("self")
            if isinstance(given.get("content"), PathLike):
                given["content"] = Path(given["content"]).read_bytes()
            id = _plain(given.pop(subject[0])) if subject else handle.id
            request = validated(
                operation.request, _with_files({name: _plain(each) for name, each in given.items()})
            )
            return handle._call(operation, id, request)

        method.__name__, method.__qualname__ = self._name, f"{self._owner.__name__}.{self._name}"
        method.__doc__ = _documented(operation)
        method.__signature__ = signature.replace(return_annotation=operation.result)  # type: ignore[attr-defined]
        return method


def _documented(operation: Operation[..., Any]) -> str:
    fields = operation.request.model_fields.items()
    keywords = "".join(f"\n{name}: {field.description}" for name, field in fields if field.description)
    return f"{inspect.getdoc(operation.run)}\n{keywords}"


def _with_files(fields: dict[str, object]) -> dict[str, object]:
    """A path or a `TermFile`, in a list of terms or in its place, is read as a term file."""
    files = []
    for name, value in fields.items():
        items = value if isinstance(value, list) else [value]
        if name != "term_files" and (
            own := [each for each in items if isinstance(each, PathLike | TermFile)]
        ):
            fields[name] = [each for each in items if not isinstance(each, PathLike | TermFile)]
            read = (each if isinstance(each, TermFile) else TermFile.of(each) for each in own)
            files += [each.model_copy(update={"field": name}) for each in read]
    return fields | {"term_files": files} if files else fields


def as_list(values: Iterable[Any] | None) -> list[Any]:
    """A lone string is one value, and not its letters."""
    return [values] if isinstance(values, str) and values else list(values or ())


def _plain(value: Any) -> Any:
    """An argument as JSON: an IRI for a term, terms for a signature or DataFrame, an id for a result."""
    if isinstance(value, Term):
        return value.iri
    if isinstance(value, list | tuple | set | Page):
        return list(map(_plain, value))
    if isinstance(value, Result):
        if hasattr(value, "id"):
            return value.id
        return _plain(value.terms) if hasattr(value, "terms") else value
    return list(value["iri"]) if "iri" in getattr(value, "columns", ()) else value
