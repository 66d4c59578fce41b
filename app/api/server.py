"""Assembles the HTTP application."""

import asyncio
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from importlib import import_module

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from starlette.concurrency import run_in_threadpool

from ontocarve import __version__
from ontocarve.api import routes
from ontocarve.api.access import AccessGuard
from ontocarve.api.downloads import LEFT_OUT_HEADER
from ontocarve.api.monitoring import RequestMonitor, new_registry
from ontocarve.api.openapi import describe
from ontocarve.api.problems import answer_with_problems
from ontocarve.api.proxies import BehindProxy
from ontocarve.api.replicas import Replicas
from ontocarve.store.store import Store

_FORGET_SECONDS = 5


def create_app(store: Store, example_id: str | None = None) -> FastAPI:
    app = FastAPI(
        title="Ontocarve",
        version=__version__,
        description="Carve a topic out of a large OWL ontology.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_lifespan,
    )
    app.state.store = store
    app.state.example_id = example_id
    app.state.metrics = new_registry(store)
    app.state.replicas = Replicas(store.settings)
    app.state.stopping = lambda: False
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(import_module(f"{routes.__name__}.{module.name}").router)
    app.openapi = cache(partial(describe, app))  # type: ignore[method-assign]
    answer_with_problems(app)

    # The last one added is the first to see a request.
    app.add_middleware(AccessGuard, settings=store.settings)
    app.add_middleware(RequestMonitor, registry=app.state.metrics)
    app.add_middleware(BehindProxy, public_url=store.settings.public_url)
    if store.settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=store.settings.cors_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=[
                "Location",
                "Retry-After",
                "Content-Disposition",
                "X-Request-Id",
                LEFT_OUT_HEADER,
            ],
        )
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    async def forget_what_others_deleted() -> None:
        while True:
            await asyncio.sleep(_FORGET_SECONDS)
            await run_in_threadpool(app.state.store.open_folders.forget_deleted)

    task = asyncio.create_task(forget_what_others_deleted())
    yield
    task.cancel()
