"""Turns whatever a client sent for a JSON body into that JSON, so that term files work everywhere.

A body is JSON under any content type, or a form whose files are term files, or a bare term file.
The query may give the fields that the body does not.
"""

from collections.abc import AsyncIterator, Iterable
from typing import Any, Literal, get_args, get_origin

import msgspec
from fastapi import Request
from pydantic import BaseModel
from starlette.datastructures import UploadFile
from starlette.types import Message

from ontocarve.operations.term_files import main_list
from ontocarve.owl.errors import InputError
from ontocarve.settings import MEBIBYTE
from ontocarve.store.errors import TooLarge

_FILES = "term_files"
COLUMN = "column"


async def as_json_request(request: Request, model: type[BaseModel]) -> Request:
    content = await bounded_body(request)
    media_type = request.headers.get("content-type", "").lower()
    text = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    if media_type.startswith("multipart/form-data"):
        fields = await _form_fields(_replayed(request, content, request.scope["headers"]), model)
    elif text and main_list(model) and "json" not in media_type and not text.startswith((b"{", b"[")):
        options = [(name, value) for name, value in request.query_params.multi_items() if name != "wait"]
        fields = _fields(model, [(_FILES, [_file(content, request.query_params.get(COLUMN))]), *options])
    else:
        fields = _parsed(text or b"{}")
    if isinstance(fields, dict):
        unset = model.model_fields.keys() - fields.keys()
        fields |= _fields(model, (pair for pair in request.query_params.multi_items() if pair[0] in unset))
    headers = [(name, value) for name, value in request.scope["headers"] if name != b"content-type"]
    return _replayed(request, msgspec.json.encode(fields), [*headers, (b"content-type", b"application/json")])


async def bounded_body(request: Request) -> bytes:
    return b"".join([chunk async for chunk in bounded_chunks(request, "request")])


async def bounded_chunks(request: Request, what: Literal["request", "upload"]) -> AsyncIterator[bytes]:
    """The body, up to the limit that the settings give for this kind of request."""
    limit_mb, received = getattr(request.app.state.store.settings, f"max_{what}_mb"), 0
    too_large = TooLarge(what, limit_mb, f"ONTOCARVE_MAX_{what.upper()}_MB")
    if int(request.headers.get("content-length", 0)) > limit_mb * MEBIBYTE:
        raise too_large
    async for chunk in request.stream():
        if (received := received + len(chunk)) > limit_mb * MEBIBYTE:
            raise too_large
        yield chunk


def _replayed(request: Request, content: bytes, headers: list[tuple[bytes, bytes]]) -> Request:
    async def receive() -> Message:
        return {"type": "http.request", "body": content}

    return Request({**request.scope, "headers": headers}, receive)


def _parsed(text: bytes | str) -> Any:
    # Unlike the standard parser, this one refuses NaN and lone surrogates, which no reply could echo.
    try:
        return msgspec.json.decode(text)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError("invalid_json", f"The body is not valid JSON: {error}.") from None


async def _form_fields(request: Request, model: type[BaseModel]) -> dict[str, Any]:
    async with request.form(max_part_size=len(await request.body())) as form:
        column = form.get(COLUMN, request.query_params.get(COLUMN))
        pairs: list[tuple[str, Any]] = []
        for name, value in form.multi_items():
            if isinstance(value, UploadFile):
                chosen = column if isinstance(column, str) else None
                pairs.append((_FILES, [_file(await value.read(), chosen, name, value.filename)]))
            else:
                pairs.append((name, value))
    return _fields(model, pairs)


def _file(content: bytes, column: str | None, field: str | None = None, name: str | None = None) -> object:
    """A `TermFile` that is yet to be validated."""
    return {"content": content, "column": column, "field": field, "name": name or ""}


def _fields(model: type[BaseModel], pairs: Iterable[tuple[str, str | list[object]]]) -> dict[str, Any]:
    """A list field gathers its repeats and files; an object field is written as JSON."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        declared = model.model_fields.get(name)
        if name == COLUMN and declared is None:
            continue
        if isinstance(value, str) and value.startswith(("{", '["')):
            value = _parsed(value)
        if declared is not None and takes_list(declared.annotation):
            fields.setdefault(name, []).extend(value if isinstance(value, list) else [value])
        else:
            fields[name] = value
    return fields


def takes_list(annotation: Any) -> bool:
    return get_origin(annotation) is list or any(map(takes_list, get_args(annotation)))
