"""An ontology or a fragment as a file. A large one is written by a worker, to keep this process small."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Annotated, Any, BinaryIO, Literal
from unicodedata import combining, normalize
from urllib.parse import quote

from fastapi import Depends, Query, Response
from fastapi.responses import StreamingResponse

from ontocarve import __version__
from ontocarve.api.waiting import after
from ontocarve.formats.writing import FORMATS, left_out_document, write
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.stored import StoredOntology
from ontocarve.store.errors import DiskFull
from ontocarve.store.files import CONTENT_FILE, LEFT_OUT_FILE
from ontocarve.store.ontologies import find_ontology
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store
from ontocarve.store.submission import JobRequest, submit

FormatName = Literal["ofn", "owl", "ttl", "owx", "omn", "obo", "json", "jsonld", "nt"]

LEFT_OUT_HEADER = "X-Left-Out-Axioms"
DOWNLOAD: dict[str, Any] = {
    "response_class": Response,
    "responses": {
        200: {
            "description": "The file.",
            "content": {each.media_type: {} for each in FORMATS.values()},
            "headers": {
                LEFT_OUT_HEADER: {
                    "description": "How many axioms the syntax could not hold. `left_out=true` gives them.",
                    "schema": {"type": "integer"},
                }
            },
        }
    },
}
"""The options for the decorator of a route that returns `download`."""

_MOST_AXIOMS_IN_PROCESS = 150_000
_EXPORT_SECONDS = 900
_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class Wanted:
    format: FormatName = "ofn"
    left_out: Annotated[
        bool, Query(description="Give only the axioms that the format cannot hold, in functional syntax.")
    ] = False


WantedFile = Annotated[Wanted, Depends()]


def download(
    store: Store,
    resource: Resource,
    wanted: Wanted,
    stored: StoredOntology,
    load: Callable[[], Ontology],
    options: dict[str, bool] | None = None,
) -> Response:
    """The file of the document that `load` gives. For a large `stored`, a worker loads it with `options`."""
    name = resource.name or f"{resource.kind}-{resource.id}"
    if stored.entity_count + stored.axiom_count + len(stored.assertions.values) <= _MOST_AXIOMS_IN_PROCESS:
        ontology, out = load(), BytesIO()
        left_out = write(ontology, wanted.format, out)
        content = left_out_document(ontology, left_out) if wanted.left_out else out.getvalue()
        return Response(content, headers=_headers(name, wanted, len(left_out)))

    def reply(export: Resource) -> Response:
        if export.error == DiskFull().as_json():
            raise DiskFull
        file_name = LEFT_OUT_FILE if wanted.left_out else CONTENT_FILE
        # Opened now, so that a deletion cannot cut the download short.
        file = store.read(export.require_ready(), lambda folder: (folder / file_name).open("rb"))
        length = {"Content-Length": str(os.fstat(file.fileno()).st_size)}
        return StreamingResponse(
            _chunks(file), headers=_headers(name, wanted, export.result["left_out"]) | length
        )

    # With the release among the parameters, a mended writer's output replaces the old.
    parameters = {"format": wanted.format, "options": options or {}, "release": __version__}
    upload = find_ontology(store, resource.ontology_id or resource.id)
    request = JobRequest("export", "export", upload, parameters, parent=resource, shared=True)
    return after(store, submit(store, request), _EXPORT_SECONDS, reply)


def attachment(file_name: str) -> dict[str, str]:
    """The header that names a download, whatever characters a user put in the name."""
    # RFC 6266: curl reads only the plain name, and browsers prefer the encoded one.
    unaccented = "".join(each for each in normalize("NFKD", file_name) if not combining(each))
    plain = re.sub(r'[^ -~]|["%/;\\]', "_", unaccented)
    encoded = "" if plain == file_name else f"; filename*=UTF-8''{quote(file_name, safe='')}"
    return {"Content-Disposition": f'attachment; filename="{plain}"{encoded}'}


def _headers(name: str, wanted: Wanted, left_out: int) -> dict[str, str]:
    format = FORMATS["ofn" if wanted.left_out else wanted.format]
    charset = "; charset=utf-8" if format.media_type.startswith("text/") else ""
    return attachment(name + format.suffix) | {
        "Content-Type": format.media_type + charset,
        LEFT_OUT_HEADER: str(left_out),
    }


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        yield from iter(partial(file.read, _CHUNK_BYTES), b"")
