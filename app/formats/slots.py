"""Text with slots (placeholders). A writer renders one axiom per pattern, and the rest are filled in."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from itertools import repeat
from typing import Any, TypeVar, cast

from ontocarve.owl.code import numbering

_BETWEEN = "Z" + os.urandom(8).hex()
MARK = f"urn:slot:{_BETWEEN}:"
"""Delimits a slot. It is random, so no file contains it, and it is valid as an IRI and as a word."""
SERIAL = -1
"""The place of the slot that is filled with a number of the axiom's own."""

Spelling = tuple[Callable[..., str], tuple[Hashable, ...]]
"""A function, and its arguments after the text."""
Function = TypeVar("Function", bound=Callable[..., str])
_ESCAPES: set[Callable[..., str]] = set()


class Template(str):
    """Text that has slots. A slot names a place in a pattern, and how to spell the value there."""

    __slots__ = ("example", "slots")
    slots: Slots
    example: str
    """For a lone slot, its value in the pattern's first axiom."""

    def __repr__(self) -> str:
        """Operands are sorted by this, and must stay as they stand in the axioms."""
        return repr(getattr(self, "example", "")) + self


class Slots:
    """Makes the slots of one document, and remembers how each is spelled."""

    def __init__(self) -> None:
        self.chains: defaultdict[tuple[Spelling, ...], int] = numbering([()])
        """The spellings that a value passes through."""
        self._spelled: dict[tuple[str, Spelling], Template] = {}

    def slot(self, place: int, variant: int = 0, example: str = "") -> Template:
        """Two slots are equal only if they have one variant, so what is decided about one may be cached."""
        slot = self.template(f"{MARK}{place:018}.0.{variant}{MARK}")
        slot.example = example
        return slot

    def template(self, text: str) -> Template:
        template = Template(text)
        template.slots = self
        return template

    def spelled(self, text: str, spelling: Spelling) -> Template:
        if (text, spelling) not in self._spelled:
            (function, arguments), chains, pieces = spelling, list(self.chains), text.split(MARK)
            pieces[::2] = [piece and function(piece, *arguments) for piece in pieces[::2]]
            pieces[1::2] = [
                f"{place:018}.{self.chains[(*chains[chain], spelling)]}"
                for place, chain in map(place_and_chain, pieces[1::2])
            ]
            self._spelled[text, spelling] = self.template(MARK.join(pieces))
        return self._spelled[text, spelling]


def spelling(function: Function) -> Function:
    """Lets a text function accept a single slot. The call is then deferred until the slot is filled."""

    @wraps(function)
    def spell(text: str, *arguments: Any) -> str:
        if type(text) is Template:
            return text.slots.spelled(text, (function, arguments))
        return function(text, *arguments)

    return cast(Function, spell)


def escaping(function: Function) -> Function:
    """A `spelling` that goes character by character, and leaves letters and digits alone.

    It takes any template, and is applied to many values at once.
    """
    _ESCAPES.add(function)
    return spelling(function)


def spelled(values: list[str], chain: tuple[Spelling, ...]) -> list[bytes]:
    """What fills a slot for each of the values."""
    if all(function in _ESCAPES for function, _ in chain):
        text = _BETWEEN.join(values)
        for function, arguments in chain:
            text = function(text, *arguments)
        return text.encode().split(_BETWEEN.encode())
    texts: Iterable[str] = values
    for function, arguments in chain:
        texts = map(function, texts, *map(repeat, arguments))
    return list(map(str.encode, texts))


def place_and_chain(between_marks: str) -> tuple[int, int]:
    place, chain, *_ = between_marks.split(".")
    return int(place), int(chain)


def example(text: str) -> str:
    """The text itself or, for a slot, an example of its values."""
    return text.example if type(text) is Template else text
