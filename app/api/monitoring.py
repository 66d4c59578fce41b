"""Logs and Prometheus metrics. Each request gets an id, and any error that it raises gets a reply."""

import asyncio
import logging
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontocarve.api.access import PROBES
from ontocarve.api.problems import response_to, unavailable
from ontocarve.logs import request_id
from ontocarve.store.errors import OUTAGES
from ontocarve.store.files import new_id
from ontocarve.store.store import Store

_PLAIN_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

log = logging.getLogger(__name__)


class RequestMonitor:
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


class _StoreCollector(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[GaugeMetricFamily]:
        store = self._store
        yield GaugeMetricFamily(
            "ontocarve_open_resources", "Resources mapped by this process.", len(store.open_folders)
        )
        # An outage is when the process's own metrics are wanted most.
        with suppress(OSError):
            free = shutil.disk_usage(store.files.root).free
            yield GaugeMetricFamily("ontocarve_disk_free_bytes", "Free space for the data directory.", free)
        with suppress(*OUTAGES):
            resources = GaugeMetricFamily("ontocarve_resources", "Slow resources.", labels=["kind", "status"])
            for kind, status, count in store.catalogue.tally():
                resources.add_metric([kind, status], count)
            yield resources
            horizon = time.time() - store.settings.worker_timeout_seconds
            alive = sum(at > horizon for at in store.catalogue.heartbeats().values())
            yield GaugeMetricFamily("ontocarve_workers", "Workers with a recent heartbeat.", alive)


def new_registry(store: Store) -> CollectorRegistry:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_StoreCollector(store))
    return registry
