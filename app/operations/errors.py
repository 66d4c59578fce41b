"""Errors that every operation may raise."""

import re
from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ontocarve.extraction.options import IRI_PATTERN, LANGUAGE_PATTERN
from ontocarve.owl.errors import InputError

Model = TypeVar("Model", bound=BaseModel)

LINE_PATTERN = r"^[^\x00-\x1f\x7f]+$"
NAME_PATTERN = r"^[^\x00-\x1f\x7f/]+$"

TEXT_PATTERN = r"^[^\x00]*$"
SCTID_PATTERN = r"^[0-9]{6,18}$"
_ERRORS_IN_DETAIL = 10
_PATTERN_RULES = {
    LINE_PATTERN: "Should hold no control character",
    NAME_PATTERN: "Should hold no / and no control character",
    TEXT_PATTERN: "Should hold no NUL character",
    SCTID_PATTERN: "Should be a SNOMED CT id, of 6 to 18 digits",
    IRI_PATTERN: 'Should be an absolute IRI, with no space and none of <>"{}|^`\\',
    LANGUAGE_PATTERN: "Should be a language tag, such as en or en-GB",
    r"\S": "Should not be blank",
}
# Pydantic puts the member of a union that it tried into an error's location.
_UNION_MEMBER = re.compile(r"(literal|list|dict)\[.*|(constrained|function)-.*|str|int|float|bool")


class NotFound(InputError):
    def __init__(self, kind: str, reference: str) -> None:
        noun = kind.replace("_", " ")
        super().__init__("not_found", f'There is no {noun} "{reference}". It may have been deleted.')


class Conflict(InputError):
    """The resource is not in a state that allows this."""


def invalid_request(faults: Iterable[ErrorDetails]) -> InputError:
    """One error for Pydantic's. Each location starts with the request's part, such as `body`."""
    errors = [_field_error(each) for each in faults]
    detail = " ".join(f"{each['field']}: {each['message']}." for each in errors[:_ERRORS_IN_DETAIL])
    return InputError("invalid_request", detail, errors=errors[:100])


def validated(model: type[Model], fields: object) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise invalid_request(each | {"loc": ("request", *each["loc"])} for each in error.errors()) from None


def _field_error(error: ErrorDetails) -> dict[str, str]:
    place, *path = map(str, error["loc"])
    rule = _PATTERN_RULES.get(error.get("ctx", {}).get("pattern", ""))
    return {
        "field": ".".join(part for part in path if not _UNION_MEMBER.fullmatch(part)) or place,
        "message": rule or error["msg"].removeprefix("Value error, ").rstrip("."),
    }


class NotYet(Exception):
    """Derived data that an operation needs is still being built elsewhere."""


def refuse_overlap(both: list[str], lists: str) -> None:
    if both:
        raise InputError("conflicting_terms", f"{both[0]} is both {lists}. Keep it in one list.", terms=both)
