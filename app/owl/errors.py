"""The one error that callers are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


class InputError(Exception):
    """A file or request that cannot be used.

    `code` is a stable word for programs. `detail` names the cause and the way out. `fields` hold
    JSON values that a program would otherwise have to parse from the detail, such as a line number.
    """

    def __init__(self, code: str, detail: str, **fields: Any) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.fields = fields

    def saying(self, detail: str) -> "InputError":
        """The same error with another message."""
        return InputError(self.code, detail, **self.fields)

    def as_json(self) -> dict[str, Any]:
        return self.fields | {"code": self.code, "detail": self.detail}


class OntocarveWarning(UserWarning):
    """A file was read or written, but not all of it."""


@contextmanager
def naming(file: Path | str) -> Iterator[None]:
    """Says which file an error is about."""
    try:
        yield
    except InputError as error:
        is_named = error.detail.startswith(str(file))
        raise error.saying(error.detail if is_named else f"{file}: {error.detail}") from None
