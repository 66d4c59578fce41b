"""The ontology that a command works on: a service's upload, or a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from ontocarve.cli import cache
from ontocarve.cli.imports import with_imports
from ontocarve.cli.terminal import Json, note
from ontocarve.owl.errors import InputError

if TYPE_CHECKING:
    from ontocarve.cli.client import Client

DEFAULT_URL = "http://127.0.0.1:8000"
_PARSE_LINK = "parse"


@dataclass(frozen=True)
class Served:
    client: "Client"
    path: str
    """The ontology's place in the API."""


@dataclass(frozen=True)
class Source:
    ontology: str | None
    file: Path | None
    url: str | None
    """None for a file that stays on this machine."""
    token: str | None
    catalog: Path | None
    ignore_missing_imports: bool

    @contextmanager
    def service(self) -> Iterator["Client"]:
        from ontocarve.cli.client import connected

        with connected(self.url or DEFAULT_URL, self.token) as client:
            yield client

    @contextmanager
    def served(self, *, embedded: bool = False) -> Iterator[Served]:
        with self._loaded(embedded) as (client, ontology):
            served = Served(client, f"/v1/ontologies/{ontology['id']}")
            if embedded and self.file:
                _embed(served)
            yield served

    def parse(self) -> tuple[Path, str]:
        """The folder of a local file's parse, which never changes and so needs no lock, and its SHA-256."""
        with self._cached() as (upload, sha256, entry):
            if not (entry / _PARSE_LINK).exists():
                with self._privately(upload, sha256, entry):
                    pass
        return entry / _PARSE_LINK, sha256

    def upload(self, client: "Client", **options: str) -> Json:
        with self._bundled() as upload:
            return client.upload(upload, imports=self._imports, **options)

    @property
    def _imports(self) -> str:
        return "ignore" if self.ignore_missing_imports else "require"

    @contextmanager
    def _loaded(self, embedded: bool) -> Iterator[tuple["Client", Json]]:
        if self.url is None:
            with self._cached() as cached, self._privately(*cached) as loaded:
                yield loaded
            return
        with self.service() as client:
            if self.file:
                ontology = self.upload(client, name=self.file.name, embed="false")
                report_warnings(ontology)
            else:
                ontology = client.get(f"/v1/ontologies/{quote(self.ontology or '', safe='')}")
                if ontology["status"] != "ready" and (embedded or not ontology["parsed"]):
                    client.follow(f"/v1/ontologies/{ontology['id']}", "Loading")
            yield client, ontology

    @contextmanager
    def _bundled(self) -> Iterator[Path]:
        assert self.file is not None
        with with_imports(self.file, self.catalog) as upload:
            yield upload

    @contextmanager
    def _cached(self) -> Iterator[tuple[Path, str, Path]]:
        with self._bundled() as upload:
            sha256 = cache.sha256_of(upload)
            yield upload, sha256, cache.entry(f"{sha256}-{self._imports}")

    @contextmanager
    def _privately(self, upload: Path, sha256: str, entry: Path) -> Iterator[tuple["Client", Json]]:
        """Each file has a data directory of its own, so that no other file can stand in for an import."""
        from ontocarve.cli.private import private_service

        link = entry / _PARSE_LINK
        with cache.locked(entry), private_service(entry) as (client, store):
            if link.exists():
                ready = client.get("/v1/ontologies", status="ready")["items"]
                ontology = next(each for each in ready if each["sha256"] == sha256)
            else:
                ontology = client.upload(upload, imports=self._imports, embed="false")
                if ontology["sha256"] != sha256:
                    raise InputError("file_changed", f"{self.file} changed while it was being read.")
                folder = store.folder(store.catalogue.get("ontology", ontology["id"]))
                link.symlink_to(folder.relative_to(entry))
                report_warnings(ontology)
            yield client, ontology


def report_warnings(ontology: Json) -> None:
    for warning in ontology["warnings"]:
        sample = "".join(f", such as {sample}" for sample in warning["samples"][:1])
        note(f"Warning: {warning['detail']} ({warning['count']:,}{sample})")


def _embed(ontology: Served) -> None:
    client, path = ontology.client, f"{ontology.path}/embeddings"
    if not client.get(path, status="ready", limit=0)["total"]:
        client.create(path, {}, "Embedding")
