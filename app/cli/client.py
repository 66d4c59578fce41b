"""The public API as the commands use it: a problem becomes an `InputError`, and a job a progress bar."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import httpx

from ontocarve.cli.terminal import Json, progress_bar
from ontocarve.owl.errors import InputError

_POLL = {"wait": 0.4}
_CONNECT_SECONDS = 10
_CHUNK_BYTES = 1 << 20


class Client:
    def __init__(self, http: httpx.Client) -> None:
        self._http = http

    def get(self, path: str, **query: Any) -> Json:
        return _document(self._http.get(path, params=query))

    def delete(self, path: str) -> None:
        _checked(self._http.delete(path))

    def ask(self, path: str, body: Json) -> Json:
        """The answer to a question, once any job that it needs has run."""
        while (reply := self._http.post(path, json=body, params=_POLL)).status_code == httpx.codes.ACCEPTED:
            self.follow(reply.headers["Location"], "Reasoning")
        return _document(reply)

    def create(self, path: str, body: Json, title: str) -> Json:
        """A new resource, ready. Ctrl-C cancels its job."""
        reply = _checked(self._http.post(path, json=body))
        try:
            return self._awaited(reply, title)
        except KeyboardInterrupt:
            with suppress(httpx.HTTPError):
                self._http.post(f"{reply.headers['Location']}/cancel", timeout=_CONNECT_SECONDS)
            raise

    def upload(self, file: Path, **options: str) -> Json:
        # A service refuses a wrong token unread, which the sender of a large file sees as a broken pipe.
        self.get("/v1/ontologies", limit=0)
        headers = {"Content-Length": str(file.stat().st_size)}
        reply = self._http.post("/v1/ontologies", params=options, headers=headers, content=_sent(file))
        return self._awaited(_checked(reply), "Loading")

    def follow(self, location: str, title: str) -> Json:
        with progress_bar(title) as progress:
            while (resource := self.get(location, **_POLL))["status"] in ("queued", "running"):
                progress(resource["progress"], resource["stage"] or "queued")
        if resource["error"]:
            raise _refusal(resource["error"])
        if resource["status"] != "ready":
            raise InputError("cancelled", f"{location} was cancelled.")
        return resource

    def download(self, path: str, out: BinaryIO, **query: Any) -> int:
        """Returns how many axioms the syntax could not hold."""
        with self._http.stream("GET", path, params=query) as reply:
            for chunk in _checked(reply).iter_bytes():
                out.write(chunk)
        return int(reply.headers["X-Left-Out-Axioms"])

    def _awaited(self, reply: httpx.Response, title: str) -> Json:
        if reply.status_code == httpx.codes.ACCEPTED:
            return self.follow(reply.headers["Location"], title)
        return _document(reply)


@contextmanager
def connected(url: str, token: str | None, socket: Path | None = None) -> Iterator[Client]:
    if token and not (token.isascii() and token.isprintable()):
        raise InputError("usage", "The token holds a character that an HTTP header cannot.")
    url = url.rstrip("/").removesuffix("/v1")
    try:
        with httpx.Client(
            base_url=url if "://" in url else f"http://{url}",
            headers={"Authorization": f"Bearer {token.strip()}"} if token and token.strip() else {},
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            transport=httpx.HTTPTransport(uds=str(socket)) if socket else None,
        ) as http:
            yield Client(http)
    except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
        raise InputError("usage", f"--url cannot be used: {error}") from None
    except httpx.HTTPError as error:
        detail = (
            f"No answer from {http.base_url.netloc.decode()} ({error}). Start `ontocarve serve`, give "
            "another --url, or work on a file with --input."
        )
        raise InputError("unreachable", detail) from None


def _sent(file: Path) -> Iterator[bytes]:
    size = max(file.stat().st_size, 1)
    with file.open("rb") as stream, progress_bar(file.name) as progress:
        while chunk := stream.read(_CHUNK_BYTES):
            yield chunk
            progress(stream.tell() / size, "sending")


def _checked(reply: httpx.Response) -> httpx.Response:
    if reply.is_success:
        return reply
    if reply.headers.get("Content-Type") != "application/problem+json":
        raise _foreign(reply)
    reply.read()
    raise _refusal(reply.json())


def _document(reply: httpx.Response) -> Json:
    if _checked(reply).headers.get("Content-Type") != "application/json":
        raise _foreign(reply)
    return reply.json()


def _refusal(problem: Json) -> InputError:
    return InputError(**problem)


def _foreign(reply: httpx.Response) -> InputError:
    answer = f"{reply.url.netloc.decode()} answered {reply.status_code} {reply.reason_phrase}"
    return InputError("unreachable", f"{answer}, and not as Ontocarve does. Check --url.")
