"""Every error as an RFC 9457 problem document."""

import logging
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from ontocarve.operations.errors import invalid_request
from ontocarve.owl.errors import InputError
from ontocarve.store.errors import (
    OUTAGES,
    Conflict,
    DiskFull,
    MissingFile,
    NotFound,
    QueueFull,
    TooLarge,
    cause_of,
    is_disk_full,
)

MEDIA_TYPE = "application/problem+json"
RETRY_AFTER = {"Retry-After": "5"}

_STATUSES = {NotFound: 404, Conflict: 409, TooLarge: 413, QueueFull: 429, MissingFile: 500, DiskFull: 507}

log = logging.getLogger(__name__)


class Problem(BaseModel):
    """An error. Some codes add fields, such as `line` or `terms`."""

    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="A stable word for programs.")
    detail: str = Field(description="The cause, and the way out.")


def problem(status: int, code: str, detail: str, /, **fields: Any) -> Problem:
    standard = {"title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}
    return Problem.model_validate(fields | standard)


def job_problem(error: Mapping[str, Any]) -> Problem:
    return problem(422, error["code"], error["detail"], **error)


def problem_response(document: Problem, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse(document.model_dump(mode="json"), document.status, headers, MEDIA_TYPE)


def refusal(status: int, code: str, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return problem_response(problem(status, code, detail), headers)


def unavailable(reason: str) -> JSONResponse:
    return refusal(503, "unavailable", f"The service {reason}. Try again shortly.", RETRY_AFTER)


def response_to(error: Exception) -> JSONResponse:
    if is_disk_full(error):
        error = DiskFull()
    match error:
        case InputError():
            status = _STATUSES.get(type(error), 422)
            headers = RETRY_AFTER if isinstance(error, QueueFull) else None
            return problem_response(problem(status, error.code, error.detail, **error.fields), headers)
        case RequestValidationError():
            return response_to(invalid_request(error.errors()))
        case HTTPException():
            detail = f"{error.detail.rstrip('.')}. The routes are listed at /docs."
            code = HTTPStatus(error.status_code).name.lower()
            return refusal(error.status_code, code, detail, error.headers)
        case ClientDisconnect():
            return refusal(400, "disconnected", "The request ended before its body did.")
    if isinstance(error, OUTAGES):
        log.error("database unavailable", extra={"fields": {"cause": cause_of(error)}})
        return unavailable("cannot reach its database just now")
    log.error("request raised an error", exc_info=error)
    detail = "The request met a fault in Ontocarve. The service's log has the trace, under X-Request-Id."
    return refusal(500, "internal_error", detail)


def answer_with_problems(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> JSONResponse:
        response = response_to(error)
        if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
            response.headers["Allow"] = ", ".join(_allowed_methods(request))
        return response

    for expected in (InputError, RequestValidationError, HTTPException):
        app.add_exception_handler(expected, handle)


def _allowed_methods(request: Request) -> Iterator[str]:
    """The methods of this path. Starlette would name only those of its first route."""
    for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
        scope = {"type": "http", "path": request.scope["path"], "method": method, "headers": []}
        if any(route.matches(dict(scope))[0] is Match.FULL for route in request.app.routes):
            yield "GET, HEAD" if method == "GET" else method
