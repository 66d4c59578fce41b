"""How slow functions tell their caller how far they are."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Progress = Callable[[float, str], None]
"""Takes the share done, from 0 to 1, and the name of the current stage."""


def unreported(done: float, stage: str) -> None:
    """A `Progress` that reports nothing."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a part that takes the whole from `start` to `end`."""
    return lambda done, stage: progress(start + (end - start) * done, stage)


Watch = Callable[[str], AbstractContextManager[Progress]]
"""Takes the title of a slow step, and gives its progress while it lasts."""


def unwatched(title: str) -> AbstractContextManager[Progress]:
    return nullcontext(unreported)
