"""Probes, metrics and the caller's rights."""

from typing import Literal

import anyio
from fastapi import Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel

from ontocarve import __version__
from ontocarve.api.access import Access
from ontocarve.api.parameters import TheStore
from ontocarve.api.problems import RETRY_AFTER, refusal, unavailable
from ontocarve.api.routing import Router
from ontocarve.store.store import Store

router = Router("operation")

_READY_SECONDS = 5


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str = __version__


@router.get("/healthz")
async def check_health() -> Health:
    """The process is answering."""
    return Health()


@router.get("/readyz", response_model=Health)
async def check_readiness(request: Request, store: TheStore) -> Health | Response:
    """The catalogue and the files can be read, and the example, if it was asked for, has been loaded."""
    with anyio.move_on_after(_READY_SECONDS):
        example_id = request.app.state.example_id or ""
        return await anyio.to_thread.run_sync(_readiness, store, example_id, abandon_on_cancel=True)
    return unavailable(f"got no answer from its database or disk in {_READY_SECONDS} s")


def _readiness(store: Store, example_id: str) -> Health | Response:
    if store.catalogue.is_unfinished(example_id):
        return refusal(503, "starting", "The example is still being loaded.", RETRY_AFTER)
    return Health() if store.files.published.is_dir() else unavailable("cannot find its data directory")


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def get_metrics(request: Request) -> Response:
    """Prometheus metrics: this process's requests and memory, and the whole catalogue's jobs and workers."""
    return Response(generate_latest(request.app.state.metrics), media_type=CONTENT_TYPE_PLAIN_0_0_4)


class Rights(BaseModel):
    access: Access


@router.get("/v1/access")
async def get_access(request: Request) -> Rights:
    """Whether the caller's token may change things, or only read."""
    return Rights(access=request.state.access)
