"""An operation, declared once. The service makes a route of it, and the library a method."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import get_annotations
from typing import Any, Generic, Literal, ParamSpec, TypeVar

from ontocarve.operations.ontology import OpenOntology, Part, Plan
from ontocarve.operations.products import Made
from ontocarve.operations.requests import Fields

P = ParamSpec("P")
Q = TypeVar("Q", bound=Fields)
R = TypeVar("R")
M = TypeVar("M", bound=Made)

Effect = Literal["lookup", "question", "addition", "edit", "removal", "creation"]
"""The first two change nothing, and a lookup's fields are short and flat. A creation gives a `Plan`."""
METHODS = {"lookup": "GET", "edit": "PATCH", "removal": "DELETE"} | dict.fromkeys(
    ("question", "addition", "creation"), "POST"
)
"""By effect, for the service and its client to agree on."""


@dataclass(frozen=True)
class Operation(Generic[P, R]):
    name: str
    effect: Effect
    request: Any
    result: Any
    run: Callable[[Any, Any], Any]
    """Takes an `OpenOntology` or a `Part`, and the request. Its docstring ends with the library's example."""
    on: str
    """`ontology`, or the kind of its `Part`."""
    derives: bool = False
    """It may first have to `obtain` derived data."""

    def __call__(self, subject: OpenOntology | Part, request: Fields) -> Any:
        """Every request passes through here, whichever door it came by."""
        return self.run(subject, request)


def operation(
    effect: Effect, name: str, request: Callable[P, Q], *, on: str = "ontology", derives: bool = False
) -> Callable[[Callable[[Any, Q], R]], Operation[P, R]]:
    return lambda run: Operation(name, effect, request, get_annotations(run)["return"], run, on, derives)


def creation(
    name: str, request: Callable[P, Q], result: type[M], *, on: str = "ontology"
) -> Callable[[Callable[[Any, Q], Plan]], Operation[P, M]]:
    return lambda run: Operation(name, "creation", request, result, run, on)
