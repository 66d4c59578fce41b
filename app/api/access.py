"""Who may call the service: tokens, signed links and, without a token, only this machine's own pages."""

import hashlib
import hmac
import re
import time
from dataclasses import dataclass
from enum import Enum
from ipaddress import ip_address
from urllib.parse import urlencode, urlsplit

from pydantic import SecretStr
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ontocarve.api.problems import refusal
from ontocarve.settings import Settings

PROBES = ("/healthz", "/readyz")
LINKABLE = re.compile(r"/v1/(ontologies|fragments)/[^/]+/content")

_PAGE = re.compile(r"/|/docs|/static/.*")
_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9.-]+))(?::\d+)?")


class Access(Enum):
    READ = "read"
    FULL = "full"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def signed_query(token: SecretStr, path: str, parameters: list[tuple[str, str]], expires: int) -> str:
    """The query that lets anyone GET the path with exactly these parameters until `expires`."""
    signed = [*parameters, ("expires", str(expires))]
    return urlencode([*signed, ("signature", _signature(token, path, signed))])


@dataclass
class AccessGuard:
    """Refuses a request before its body is read, or notes its `Access` in its state."""

    app: ASGIApp
    settings: Settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        outcome = self._admit(Request(scope)) if scope["type"] == "http" else Access.READ
        if isinstance(outcome, Response):
            return await outcome(scope, receive, send)
        if scope["type"] == "http":
            scope["state"]["access"] = outcome
        return await self.app(scope, receive, send)

    def _admit(self, request: Request) -> Access | Response:
        path, token = request.scope["path"], self.settings.token
        if "\0" in path or b"%00" in request.scope["query_string"]:
            return refusal(422, "invalid_request", "A URL cannot hold a NUL character.")
        if token is None:
            return self._refuse_foreign(request) or Access.FULL
        if path in PROBES or _PAGE.fullmatch(path):
            return Access.READ
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        for known, access in ((token, Access.FULL), (self.settings.read_token, Access.READ)):
            if known and scheme.lower() == "bearer" and _equal(offered.strip(), known.get_secret_value()):
                return access
        if "signature" in request.query_params and LINKABLE.fullmatch(path):
            return _admit_link(token, request)
        detail = "Send the service's token as `Authorization: Bearer TOKEN`."
        return refusal(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})

    def _refuse_foreign(self, request: Request) -> Response | None:
        """Stops another site's page, or a rebound DNS name, from reaching the service through a browser."""
        host = request.headers.get("host", "").lower()
        parts = _HOST.fullmatch(host)
        if not parts or not is_loopback(parts["ipv6"] or parts["name"]):
            detail = "Without ONTOCARVE_TOKEN the service answers only as localhost. Set it for other names."
            return refusal(403, "foreign_host", detail)
        own = [f"http://{host}"]
        public = urlsplit(request.state.base_url.lower())
        if self.settings.public_url or is_loopback(public.hostname or ""):
            own.append(f"{public.scheme}://{public.netloc}")
        origin = request.headers.get("origin")
        if origin is not None and origin.lower() not in (*own, *self.settings.cors_origins):
            detail = (
                "A page from another origin may call the service only if ONTOCARVE_CORS_ORIGINS lists it."
            )
            return refusal(403, "foreign_origin", detail)
        return None


def _admit_link(token: SecretStr, request: Request) -> Access | Response:
    query = request.query_params
    signed = [(name, value) for name, value in query.multi_items() if name != "signature"]
    if not _equal(query["signature"], _signature(token, request.scope["path"], signed)):
        return refusal(403, "bad_link", "This link was altered, or the service's token has changed.")
    if int(query["expires"]) < time.time():
        return refusal(403, "expired_link", "This link has expired. Ask POST /v1/links for a new one.")
    return Access.READ


def _signature(token: SecretStr, path: str, parameters: list[tuple[str, str]]) -> str:
    message = urlencode([("path", path), *parameters]).encode()
    return hmac.new(token.get_secret_value().encode(), message, hashlib.sha256).hexdigest()


def _equal(offered: str, known: str) -> bool:
    return hmac.compare_digest(offered.encode(), known.encode())
