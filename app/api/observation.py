"""Gives each request an id, a log line and its place in the metrics, and answers for any error it raises."""

import asyncio
import logging
import re
import time

from prometheus_client import CollectorRegistry, Counter, Histogram
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontocarve.api.access import PROBES
from ontocarve.api.problems import response_to, unavailable
from ontocarve.logs import request_id
from ontocarve.store.files import new_id

_PLAIN_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

log = logging.getLogger(__name__)


class Observer:
    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        labels = ("method", "route")
        self._requests = Counter("ontocarve_requests", "Requests.", (*labels, "status"), registry=registry)
        self._seconds = Histogram("ontocarve_request_seconds", "Time to answer.", labels, registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        offered = Headers(scope=scope).get("x-request-id", "")
        own_id = offered if _PLAIN_ID.fullmatch(offered) else new_id()
        request_id.set(own_id)
        state = scope.setdefault("state", {})
        started, status = time.perf_counter(), 0

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(
                    {"X-Request-Id": own_id, "X-Content-Type-Options": "nosniff"}
                )
            await send(message)

        try:
            await self._app(scope, receive, send_marked)
        except asyncio.CancelledError:
            # Uvicorn cancels the requests that outlast a graceful stop.
            if not scope["app"].state.stopping():
                raise
            if not status:
                await unavailable("stopped before it could answer")(scope, receive, send_marked)
        except Exception as error:
            if status:
                raise
            await response_to(error)(scope, receive, send_marked)
        finally:
            self._record(scope, state.get("route", "other"), status, time.perf_counter() - started)

    def _record(self, scope: Scope, route: str, status: int, seconds: float) -> None:
        method = scope["method"] if scope["method"] in _METHODS else "other"
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(method, route).observe(seconds)
        # Never the query or the headers: they may hold a link's signature or a token.
        fields = {"method": method, "path": scope["path"], "status": status, "ms": round(seconds * 1000, 1)}
        log.log(logging.DEBUG if route in PROBES else logging.INFO, "request", extra={"fields": fields})
