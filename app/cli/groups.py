"""Lets commands share options: a parameter whose type is a dataclass stands for that class's fields."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache, wraps
from inspect import Parameter, Signature, signature
from typing import Any


@cache
def _options(group: type) -> list[Parameter]:
    return [each.replace(kind=Parameter.KEYWORD_ONLY) for each in signature(group).parameters.values()]


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    own = signature(command).parameters
    groups: Any = {name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)}

    @wraps(command)
    def run(**options: Any) -> None:
        for name, group in groups.items():
            options[name] = group(**{each.name: options.pop(each.name) for each in _options(group)})
        command(**options)

    shared = (each for group in groups.values() for each in _options(group))
    flat = (
        *(each.replace(kind=each.KEYWORD_ONLY) for name, each in own.items() if name not in groups),
        *shared,
    )
    run.__signature__ = Signature(flat)  # type: ignore[attr-defined]
    return run
