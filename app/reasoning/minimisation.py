"""Finding a minimal subset that still has some property, such as entailing an axiom."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def shrink(items: list[T], suffices: Callable[[list[T]], bool | None]) -> tuple[list[T], bool]:
    """Removes ever smaller runs of items while the rest suffices. Also says if the result is minimal.

    `suffices` gives None where it cannot tell.
    """
    size, minimal = 2 * len(items), True
    while size > 1:
        size, minimal = (min(size, len(items)) + 1) // 2 or 1, True
        for start in reversed(range(0, len(items), size)):
            rest = items[:start] + items[start + size :]
            enough = suffices(rest)
            items = rest if enough else items
            minimal &= enough is not None
    return items, minimal
