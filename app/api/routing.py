"""The router that every resource uses. It applies the conventions that hold for all routes."""

import asyncio
import inspect
from collections.abc import Callable, Coroutine
from contextlib import nullcontext
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from fastapi.types import DecoratedCallable
from pydantic import BaseModel

from ontocarve.api.access import Access
from ontocarve.api.bodies import as_json_request
from ontocarve.api.problems import problem, problem_response
from ontocarve.api.queries import check_query, query_names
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
        # The rest wait without a thread, so a crowd at one route holds up no other. An upload's body may
        # take hours to arrive, and takes no thread either.
        turn = nullcontext() if inspect.iscoroutinefunction(self.endpoint) else asyncio.Semaphore(_AT_ONCE)

        async def handler(request: Request) -> Response:
            request.state.route = self.path
            if not reads and request.state.access is not Access.FULL:
                detail = "This token may only read. Use the service's main token to change anything."
                return problem_response(problem(403, "read_only", detail))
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

    def question(self, path: str, **options: Any) -> Callable[[DecoratedCallable], DecoratedCallable]:
        """A POST that stores nothing of the caller's, and so is open to the read-only token."""
        return self.post(path, openapi_extra={READ_ONLY: True} | options.pop("openapi_extra", {}), **options)
