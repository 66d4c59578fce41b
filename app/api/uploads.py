"""Streams an uploaded file to disk, from a raw body or a form's `file`."""

from pathlib import Path
from typing import BinaryIO

from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.concurrency import run_in_threadpool

from ontocarve.api.bodies import bounded_chunks
from ontocarve.owl.errors import InputError

_FORM_OPTIONS = ("name", "embed", "imports", "root", "pin")
_LONGEST_OPTION = 1024


async def receive_upload(request: Request, target: Path) -> dict[str, str]:
    """Returns the options that a form carried beside the file."""
    chunks = bounded_chunks(request, "upload")
    media_type, parameters = parse_options_header(request.headers.get("content-type", ""))
    with target.open("wb") as out:
        if media_type.lower() != b"multipart/form-data" or b"boundary" not in parameters:
            async for chunk in chunks:
                await run_in_threadpool(out.write, chunk)
            return {}
        try:
            form = _Form(parameters[b"boundary"], out)
            async for chunk in chunks:
                await run_in_threadpool(form.parser.write, chunk)
        except FormParserError as error:
            raise InputError("invalid_form", f"The multipart body is broken: {error}.") from None
    return form.options()


class _Form:
    """Starlette's form would spool the file to the system's temporary folder, which may be memory."""

    def __init__(self, boundary: bytes, out: BinaryIO) -> None:
        self._out = out
        self._header = bytearray()
        self._name = ""
        self._fields: dict[str, bytearray] = {}
        self._complete = False
        self.parser = MultipartParser(
            boundary,
            {
                "on_header_value": lambda data, start, end: self._header.extend(data[start:end]),
                "on_header_end": self._end_header,
                "on_part_data": self._take,
                "on_part_end": lambda: setattr(self, "_name", ""),
                "on_end": lambda: setattr(self, "_complete", True),
            },
        )

    def options(self) -> dict[str, str]:
        if not self._complete:
            raise InputError("invalid_form", "The multipart body ends before its closing boundary.")
        if self._fields.pop("file", None) is None:
            raise InputError("invalid_form", "The form has no part named `file`. Use curl -F file=@FILE.")
        return {name: value.decode(errors="replace") for name, value in self._fields.items()}

    def _end_header(self) -> None:
        value, parameters = parse_options_header(bytes(self._header))
        self._header.clear()
        if value != b"form-data":
            return
        self._name = parameters.get(b"name", b"").decode(errors="replace")
        if self._name in self._fields or self._name not in ("file", *_FORM_OPTIONS):
            detail = f"A form takes one `file`, and {', '.join(_FORM_OPTIONS)}. Zip several files into one."
            raise InputError("invalid_form", f"Unexpected part `{self._name}`. {detail}")
        self._fields[self._name] = bytearray()

    def _take(self, data: bytes, start: int, end: int) -> None:
        if self._name == "file":
            self._out.write(data[start:end])
        elif self._name and len(self._fields[self._name]) <= _LONGEST_OPTION:
            self._fields[self._name].extend(data[start:end])
