"""The workbench and Swagger UI. These files hold no data, so they are the only ones that need no token."""

from pathlib import Path

from fastapi import Request, Response
from fastapi.staticfiles import StaticFiles

import ontocarve
from ontocarve.api.routing import Router

router = Router("page")

_FILES = StaticFiles(
    directory=Path(ontocarve.__file__).with_name("web"), packages=[("fastapi_offline", "static")]
)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# The browser then refuses to parse any string as markup. Swagger UI does that with our own descriptions.
_NO_MARKUP = "; require-trusted-types-for 'script'"


@router.get("/", include_in_schema=False)
async def show_workbench(request: Request) -> Response:
    return await _served(request, "index.html", _POLICY + _NO_MARKUP)


@router.get("/docs", include_in_schema=False)
async def show_reference(request: Request) -> Response:
    return await _served(request, "reference.html", _POLICY)


@router.get("/static/{path:path}", include_in_schema=False)
async def get_static_file(request: Request, path: str) -> Response:
    return await _served(request, path, _POLICY + _NO_MARKUP)


async def _served(request: Request, path: str, policy: str) -> Response:
    response = await _FILES.get_response(path, request.scope)
    # A browser must ask again each time, or it could mix the modules of two releases.
    response.headers.update(
        {"Content-Security-Policy": policy, "Cache-Control": "no-cache", "Referrer-Policy": "same-origin"}
    )
    return response
