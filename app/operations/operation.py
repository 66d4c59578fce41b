"""An operation, declared once. The service makes a route of it, and the library a method."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from inspect import get_annotations
from typing import Any, Generic, Literal, ParamSpec, TypeVar

from ontocarve.operations.ontology import OpenOntology, Plan, Subresource
from ontocarve.operations.products import NOTES, ProductResult
from ontocarve.operations.requests import Fields
from ontocarve.operations.results import SkippedLine, WithWarnings
from ontocarve.operations.term_files import read_term_files, with_term_files
from ontocarve.owl.terms import collected_warnings

P = ParamSpec("P")
Q = TypeVar("Q", bound=Fields)
R = TypeVar("R")
M = TypeVar("M", bound=ProductResult)

Effect = Literal["lookup", "question", "addition", "edit", "removal", "creation"]
"""Lookups and questions change nothing, and a lookup's fields fit in a URL. A creation returns a `Plan`."""
METHODS = {"lookup": "GET", "edit": "PATCH", "removal": "DELETE"} | dict.fromkeys(
    ("question", "addition", "creation"), "POST"
)
"""The HTTP method for each effect, for both the service and its client."""


@dataclass(frozen=True)
class Operation(Generic[P, R]):
    name: str
    effect: Effect
    fields: Any
    """The model that `run` takes."""
    result: Any
    run: Callable[[Any, Any], Any]
    """Takes an ontology or a `Subresource`, and the request. Its docstring ends with an example."""
    on: str
    """`ontology`, or the kind of its `Subresource`."""
    derives: bool = False
    """It may first have to `obtain` derived data."""

    @cached_property
    def request(self) -> Any:
        """The fields that a caller may give."""
        if self.effect == "lookup":
            return self.fields
        return with_term_files(self.fields, takes_set=self.on != "term-set")

    def __call__(self, subject: OpenOntology | Subresource, request: Fields) -> Any:
        """Every request passes through here, whether from HTTP, the command or the library."""
        skipped, warnings = list[SkippedLine](), list[str]()
        term_set = getattr(request, "term_set", None)
        if self.request is not self.fields:
            ontology = subject.ontology if isinstance(subject, Subresource) else subject
            request, skipped, warnings = read_term_files(ontology, request, self.fields)
        with collected_warnings() as more:
            result = self.run(subject, request)
        warnings += more
        if isinstance(result, Plan) and result.kind == "fragment" and term_set:
            result = replace(result, parameters={**result.parameters, "term_set": term_set})
        if isinstance(result, Plan) and (skipped or warnings):
            notes = WithWarnings(skipped=skipped, warnings=warnings).model_dump(mode="json")
            return replace(result, parameters={**result.parameters, NOTES: notes})
        if isinstance(result, WithWarnings) and (skipped or warnings):
            return result.model_copy(update={"skipped": skipped, "warnings": [*warnings, *result.warnings]})
        return result


def operation(
    effect: Effect, name: str, request: Callable[P, Q], *, on: str = "ontology", derives: bool = False
) -> Callable[[Callable[[Any, Q], R]], Operation[P, R]]:
    return lambda run: Operation(name, effect, request, get_annotations(run)["return"], run, on, derives)


def creation(
    name: str, request: Callable[P, Q], result: type[M], *, on: str = "ontology"
) -> Callable[[Callable[[Any, Q], Plan]], Operation[P, M]]:
    return lambda run: Operation(name, "creation", request, result, run, on)
