"""The client of a service. It waits for jobs, and turns a problem reply into an `InputError`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from email.utils import collapse_rfc2231_value
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote
from weakref import finalize

import httpx

from ontocarve.library.imports import with_imports
from ontocarve.library.methods import as_list
from ontocarve.library.ontology import Ontology
from ontocarve.operations.operation import METHODS, Operation
from ontocarve.operations.parsed import BaseIris
from ontocarve.operations.requests import Fields
from ontocarve.operations.results import File
from ontocarve.owl.errors import InputError
from ontocarve.owl.progress import Watch, unwatched
from ontocarve.tokens import fits_a_header

_POLL = {"wait": 0.4}
_CONNECT_SECONDS = 10
_CHUNK_BYTES = 1 << 20


def connect(url: str, *, token: str | None = None, progress: Watch = unwatched) -> "Service":
    """A running service. The token is by default ONTOCARVE_TOKEN.

    >>> connect(url).ontology("example").iri
    'https://example.org/leisure'
    """
    return Service(url, os.environ.get("ONTOCARVE_TOKEN", "") if token is None else token, progress)


class Service:
    def __init__(self, url: str, token: str, progress: Watch) -> None:
        if not fits_a_header(token := token.strip()):
            raise InputError("usage", "The token holds a character that an HTTP header cannot.")
        url, self._progress = url.rstrip("/").removesuffix("/v1"), progress
        with self._reaching():
            self._http = httpx.Client(
                base_url=url if "://" in url else f"http://{url}",
                headers={"Accept": "application/json"}
                | ({"Authorization": f"Bearer {token}"} if token else {}),
                timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            )
        finalize(self, self._http.close)

    def __repr__(self) -> str:
        return f"Service({self._http.base_url.netloc.decode()!r})"

    def ontology(self, name: str) -> Ontology:
        """An upload by its id, or the newest of that name. It waits until the upload is parsed."""
        reply = self._send("GET", f"/v1/ontologies/{quote(name, safe='')}")
        upload = _document(reply).json()
        return self._opened(
            reply if upload["parsed"] else self._follow(f"/v1/ontologies/{upload['id']}", "Loading")
        )

    def upload(
        self,
        source: str | os.PathLike[str] | Any,
        name: str | None = None,
        *,
        embed: bool | str = True,
        catalog: str | os.PathLike[str] | None = None,
        ignore_missing_imports: bool = False,
        root: str | None = None,
        pin: Sequence[str] = (),
    ) -> Ontology:
        """Sends a file with its imports, and waits until it is ready. `pin` names uploads to import."""
        query = {"embed": embed, "imports": "ignore" if ignore_missing_imports else "require"}
        optional = {"name": name, "root": root, "pin": as_list(pin)}
        chosen = {field: value for field, value in optional.items() if value}
        with with_imports(source, catalog, self._progress) as file:
            # A service refuses a wrong token unread, which the sender of a large file sees as a broken pipe.
            _document(self._send("GET", "/v1/ontologies", params={"limit": 0}))
            reply = self._send(
                "POST",
                "/v1/ontologies",
                params=query | chosen,
                headers={"Content-Length": str(file.stat().st_size)},
                content=self._chunks(file),
            )
        return self._made(reply)

    def merge(
        self,
        sources: Sequence[str | Ontology],
        name: str | None = None,
        *,
        embed: bool | str = True,
        exclude: Sequence[str] = (),
        base_iris: BaseIris | None = None,
        ignore_missing_imports: bool = False,
    ) -> Ontology:
        """Makes one ontology from uploads, as `load` does from files."""
        request = {
            "sources": [source if isinstance(source, str) else source.id for source in as_list(sources)],
            "name": name,
            "embed": embed,
            "exclude": as_list(exclude),
            "base_iris": as_list(base_iris),
            "imports": "ignore" if ignore_missing_imports else "require",
        }
        return self._made(self._send("POST", "/v1/ontologies/merge", json=request))

    def _made(self, reply: httpx.Response) -> Ontology:
        ontology = self._opened(
            reply if reply.status_code == 201 else self._follow(reply.headers["Location"], "Loading")
        )
        ontology._warn_of_reading()
        return ontology

    def _opened(self, reply: httpx.Response) -> Ontology:
        ontology = Ontology.model_validate_json(reply.content)
        ontology._backend = _Upload(self, f"/v1/ontologies/{ontology.id}")
        return ontology

    def _answer(self, method: str, path: str, **options: Any) -> httpx.Response:
        """The reply, once any job that it needs has run. Ctrl-C cancels a job that it made."""
        while (reply := self._send(method, path, **options)).status_code == httpx.codes.ACCEPTED:
            location = reply.headers["Location"]
            if "id" not in reply.json():
                self._follow(location, "Deriving")
                continue
            try:
                return self._follow(location, "Working")
            except KeyboardInterrupt:
                with suppress(InputError):
                    self._send("POST", f"{location}/cancel", timeout=_CONNECT_SECONDS)
                raise
        return reply

    def _follow(self, location: str, title: str) -> httpx.Response:
        with self._progress(title) as progress:
            while True:
                reply = _document(self._send("GET", location, params=_POLL))
                if (state := reply.json())["status"] not in ("queued", "running"):
                    break
                progress(state["progress"], state["stage"] or "queued")
        if state["error"]:
            raise _refusal(state["error"])
        if state["status"] != "ready":
            raise InputError("cancelled", f"{location} was cancelled.")
        return reply

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        with self._reaching():
            # Behind a proxy a `Location` starts with the service's own path, as the client's base does.
            return _checked(self._http.request(method, path[path.index("/v1/") :], **options))

    def _chunks(self, file: Path) -> Iterator[bytes]:
        size = max(file.stat().st_size, 1)
        with file.open("rb") as stream, self._progress(file.name) as progress:
            while chunk := stream.read(_CHUNK_BYTES):
                yield chunk
                progress(stream.tell() / size, "sending")

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            raise InputError("usage", f"The `url` cannot be used: {error}") from None
        except httpx.HTTPError as error:
            place = self._http.base_url.netloc.decode()
            detail = f"No answer from {place} ({error}). Start `ontocarve serve`, or give another `url`."
            raise InputError("unreachable", detail) from None


@dataclass(frozen=True)
class _Upload:
    """The `Backend` of one of a service's ontologies."""

    service: Service
    path: str

    def call(self, operation: Operation[..., Any], id: str, request: Fields, result: Any) -> Any:
        owner = self.path if operation.on == "ontology" else f"/v1/{operation.on}s/{quote(id, safe='')}"
        method, path = METHODS[operation.effect], f"{owner}/{operation.name}".rstrip("/")
        fields, query = request.model_dump(exclude_unset=True), _POLL if operation.derives else {}
        if method in ("GET", "DELETE") or "content" in fields:
            options = {"content": fields.pop("content", None)}
            query = query | {name: value for name, value in fields.items() if value is not None}
        else:
            options = {"json": fields}
        try:
            reply = self.service._answer(method, path, params=query, **options)
        except InputError as error:
            # As in a process, the default embedding is there when it is needed.
            if error.code == "no_embedding":
                self.service._answer("POST", f"{self.path}/embeddings", json={})
            elif error.code == "not_ready" and error.fields.get("kind") == "embedding":
                self.service._follow(f"/v1/embeddings/{error.fields['resource']}", "Embedding")
            else:
                raise
            reply = self.service._answer(method, path, params=query, **options)
        if result is File:
            headers = Message()
            headers["Content-Disposition"] = reply.headers["Content-Disposition"]
            media_type = reply.headers["Content-Type"].partition(";")[0]
            # Of the two file names in the header, the last is the exact one.
            name = collapse_rfc2231_value(headers.get_params([], "Content-Disposition")[-1][1])
            return File(name=name, media_type=media_type, chunks=[reply.content])
        return result and result.model_validate_json(_document(reply).content)

    def write(self, fragment: str | None, format: str, out: BinaryIO, left_out: bool) -> int:
        path = f"/v1/fragments/{fragment}" if fragment else self.path
        query: Any = {"format": format, "left_out": left_out}
        with (
            self.service._reaching(),
            self.service._http.stream("GET", f"{path}/content", params=query) as reply,
        ):
            out.writelines(_checked(reply).iter_bytes())
        return int(reply.headers["X-Left-Out-Axioms"])

    def release(self, fragment: str) -> None:
        """A service keeps a fragment until it is deleted."""


def _checked(reply: httpx.Response) -> httpx.Response:
    if reply.is_success:
        return reply
    if reply.headers.get("Content-Type") != "application/problem+json":
        raise _foreign(reply)
    reply.read()
    raise _refusal(reply.json())


def _document(reply: httpx.Response) -> httpx.Response:
    if reply.headers.get("Content-Type") != "application/json":
        raise _foreign(reply)
    return reply


def _refusal(problem: Any) -> InputError:
    return InputError(
        **{name: value for name, value in problem.items() if name not in ("type", "title", "status")}
    )


def _foreign(reply: httpx.Response) -> InputError:
    answer = f"{reply.url.netloc.decode()} answered {reply.status_code} {reply.reason_phrase}"
    return InputError("unreachable", f"{answer}, and not as Ontocarve does. Check the `url`.")
