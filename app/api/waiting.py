"""A reply that waits until a resource's job has ended, without occupying a thread."""

import time
from collections.abc import Callable
from itertools import chain, islice

import anyio
from fastapi import Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

from ontocarve.api.parameters import LONGEST_WAIT
from ontocarve.operations.results import encoded
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store

_FIRST_PAUSE, _LONGEST_PAUSE = 0.01, 0.2


def json_response(result: BaseModel, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    chunks = encoded(result)
    first = list(islice(chunks, 2))
    if len(first) == 1:
        return Response(first[0], status, headers, "application/json")
    return StreamingResponse(chain(first, chunks), status, headers, "application/json")


def after(
    store: Store, resource: Resource, wait: float, reply: Callable[[Resource], Response | BaseModel]
) -> Response:
    """`reply(resource)`, run in a thread once the resource has ended or `wait` seconds have passed."""

    def respond(latest: Resource) -> Response:
        answer = reply(latest)
        return answer if isinstance(answer, Response) else json_response(answer)

    return respond(resource) if resource.ended or not wait else _Held(store, resource, wait, respond)


class _Held(Response):
    def __init__(
        self, store: Store, resource: Resource, wait: float, respond: Callable[[Resource], Response]
    ) -> None:
        super().__init__()
        self._store = store
        self._resource = resource
        self._deadline = time.monotonic() + min(wait, LONGEST_WAIT)
        self._respond = respond

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        catalogue, resource, pause = self._store.catalogue, self._resource, _FIRST_PAUSE
        while time.monotonic() < self._deadline and not scope["app"].state.stopping():
            with anyio.move_on_after(min(pause, self._deadline - time.monotonic())):
                while (await receive())["type"] != "http.disconnect":
                    pass
                return
            if not await run_in_threadpool(catalogue.is_unfinished, resource.id):
                break
            pause = min(pause * 1.1, _LONGEST_PAUSE)
        response = await run_in_threadpool(lambda: self._respond(catalogue.get(resource.kind, resource.id)))
        await response(scope, receive, send)
