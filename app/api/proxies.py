"""Serves behind a reverse proxy: under its address, and under any path that it mounts the service at."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import URL, Headers, MutableHeaders
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontocarve.settings import BASE_URL

_FORWARDED_PAIR = re.compile(r'(proto|host)="?([^";,\s]+)', re.IGNORECASE)
_OWN_PATH = re.compile(r"/(v1/.*|static/.*|docs|openapi\.json|healthz|readyz|metrics)?")


@dataclass
class BehindProxy:
    """Notes in a request's state the `base_url` that its caller knows the service by.

    Forwarding headers need not be trusted: they affect only the reply to the request that has them.
    """

    app: ASGIApp
    public_url: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        base_url = scope.setdefault("state", {})["base_url"] = self.public_url or _forwarded_url(scope)
        prefix = urlsplit(base_url).path
        # Some proxies take their prefix off the path, and some leave it on.
        if prefix and not _OWN_PATH.fullmatch(scope["path"]):
            if scope["path"] == prefix:
                return await RedirectResponse(f"{prefix}/")(scope, receive, send)
            scope = {**scope, "path": scope["path"].removeprefix(prefix)}

        async def send_located(message: Message) -> None:
            if message["type"] == "http.response.start" and "location" in (
                headers := MutableHeaders(scope=message)
            ):
                headers["location"] = prefix + headers["location"]
            await send(message)

        return await self.app(scope, receive, send_located)


def _forwarded_url(scope: Scope) -> str:
    """By RFC 7239 or the older `X-Forwarded-*`. In a chain of proxies, the first faced the caller."""
    headers = Headers(scope=scope)

    def first(name: str) -> str:
        return headers.get(name, "").partition(",")[0].strip()

    standard = {name.lower(): value for name, value in _FORWARDED_PAIR.findall(first("forwarded"))}
    scheme = (standard.get("proto") or first("x-forwarded-proto") or scope["scheme"]).lower()
    host = standard.get("host") or first("x-forwarded-host") or first("host")
    port = first("x-forwarded-port")
    if port not in ("", "80", "443") and not re.search(r":\d+$", host):
        host += f":{port}"
    url = f"{scheme}://{host}{first('x-forwarded-prefix').rstrip('/')}"
    return url if BASE_URL.fullmatch(url) else str(URL(scope=scope).replace(path="", query=""))
