"""JSON replies whose one long list is made and sent a batch at a time, since any `limit` is allowed."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import msgspec
from fastapi import Response
from fastapi.responses import StreamingResponse

from ontocarve.api.models import Window
from ontocarve.api.waiting import json_response
from ontocarve.owl.arrays import Array
from ontocarve.store.resources import Json

BATCH = 2000


def in_batches(ids: Array, view: Callable[[Array], Iterable[Any]]) -> Iterator[Any]:
    for start in range(0, len(ids), BATCH):
        yield from view(ids[start : start + BATCH])


def streamed_page(window: Window, items: Iterable[Any], total: int, **fields: Any) -> Response:
    return streamed("items", items, {"total": total, "limit": window.limit, "offset": window.offset} | fields)


def streamed(name: str, items: Iterable[Any], fields: Json, status: int = 200) -> Response:
    """The items under `name`, then the fields. No model checks them, so they must be whole JSON values."""
    rest = iter(items)
    first = list(islice(rest, BATCH))
    if len(first) < BATCH:
        return json_response({name: first} | fields, status)

    def chunks() -> Iterator[bytes]:
        yield msgspec.json.encode({name: first}).removesuffix(b"]}")
        while batch := list(islice(rest, BATCH)):
            yield b"," + msgspec.json.encode(batch)[1:-1]
        yield b"]," + msgspec.json.encode(fields)[1:]

    return StreamingResponse(chunks(), status, media_type="application/json")
