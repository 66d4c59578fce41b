"""The router that every route uses. It checks the access, the query and the body of each request."""

import asyncio
import inspect
from collections.abc import Callable, Coroutine, Mapping
from contextlib import nullcontext
from difflib import get_close_matches
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.dependencies.utils import get_flat_params
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel

from ontocarve.api.access import LINKABLE, Access
from ontocarve.api.bodies import COLUMN, as_json_request, takes_list
from ontocarve.api.problems import refusal
from ontocarve.api.replicas import CORES

READ_ONLY = "x-read-only"
_AT_ONCE = max(4, CORES + 2)
"""Requests that one route works on. More would only share the cores, each with memory of its own."""


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        reads = self.methods == {"GET"} or READ_ONLY in (self.openapi_extra or {})
        body = self.body_field and self.body_field.field_info.annotation
        model = body if isinstance(body, type) and issubclass(body, BaseModel) else None
        names = query_names(self, model)
        # Further requests wait without a thread, so a busy route holds up no other. An upload's body may
        # take hours to arrive, and takes no thread either.
        turn = nullcontext() if inspect.iscoroutinefunction(self.endpoint) else asyncio.Semaphore(_AT_ONCE)

        async def handler(request: Request) -> Response:
            request.state.route = self.path
            if not reads and request.state.access is not Access.FULL:
                detail = "This token may only read. Use the service's main token to change anything."
                return refusal(403, "read_only", detail)
            if self.path.startswith("/v1/"):
                check_query(request, names)
            if model:
                request = await as_json_request(request, model)
            async with turn:
                return await handle(request)

        return handler


class Router(APIRouter):
    """A route's function name is its operation id, so it must be unique in the service."""

    def __init__(self, tag: str) -> None:
        super().__init__(tags=[tag], route_class=_Route, generate_unique_id_function=lambda route: route.name)


def query_names(route: APIRoute, body: type[BaseModel] | None) -> dict[str, bool]:
    """The names that a route's query may hold, each with whether it may be repeated."""
    declared = {each.alias: each.field_info for each in get_flat_params(route.dependant)}
    fields = (body.model_fields if body else {}) | declared
    names = {name: takes_list(field.annotation) for name, field in fields.items()}
    # A client may wait on any request, without knowing which ones take time.
    shared = [
        "wait",
        *[COLUMN] * bool(body),
        *["expires", "signature"] * bool(LINKABLE.fullmatch(route.path)),
    ]
    return dict.fromkeys(shared, False) | {
        name: repeats for name, repeats in names.items() if name not in route.param_convertors
    }


def check_query(request: Request, names: Mapping[str, bool]) -> None:
    query, messages = request.query_params, {}
    for name in query:
        if name not in names:
            meant = get_close_matches(name.lower(), names, n=1)
            advice = f"It may be `{meant[0]}`" if meant else f"It takes {', '.join(sorted(names))}"
            messages[name] = f"This route has no such parameter. {advice}"
        elif not names[name] and len(set(query.getlist(name))) > 1:
            messages[name] = "It takes one value, and was given several"
    if messages:
        raise RequestValidationError(
            [{"loc": ("query", name), "msg": text} for name, text in messages.items()]
        )
