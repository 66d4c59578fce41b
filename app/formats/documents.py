"""Reads one unpacked file, whatever its syntax."""

import codecs
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from tempfile import TemporaryFile
from typing import BinaryIO

from ontocarve.formats.context import Context
from ontocarve.formats.detection import HEAD_BYTES, encoding_of, syntax_of
from ontocarve.formats.imports import Document, ImportResolver
from ontocarve.formats.writing import FORMATS
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Entity
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.progress import Progress

_XML_SYNTAXES = ("owl", "owx")


def read_document(stream: BinaryIO, name: str, resolver: ImportResolver, progress: Progress) -> Document:
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    syntax = syntax_of(head)
    typed_by = None

    def imported_entities(imports: Sequence[str]) -> set[Entity]:
        nonlocal typed_by
        typed_by = set(resolver.closure(Document(Ontology(imports=tuple(imports)))).imported)
        return set().union(*(document.entities for document in typed_by))

    context = Context(progress, imported_entities)
    reader = import_module(f"ontocarve.formats.{FORMATS[syntax].reader}")
    # XML names its own encoding.
    with _in_utf8(stream, "utf-8" if syntax in _XML_SYNTAXES else encoding_of(head)) as text:
        try:
            ontology = reader.read(text, context)
        except InputError as error:
            raise _with_cut_named(error, text) from None
    return Document(ontology, name, syntax, context, typed_by)


def _with_cut_named(error: InputError, text: BinaryIO) -> InputError:
    """The likeliest cause of a fault in the last line is a download that broke off."""
    if error.code != "syntax_error" or "cut short" in error.detail:
        return error
    text.seek(0)
    last = max((number for number, line in enumerate(text, 1) if not line.isspace()), default=0)
    if error.fields.get("line", last) < last:
        return error
    return error.saying(f"{error.detail} Is the file cut short?")


@contextmanager
def _in_utf8(stream: BinaryIO, encoding: str) -> Iterator[BinaryIO]:
    if encoding.startswith("utf-8"):
        yield stream
        return
    with TemporaryFile() as copy:
        try:
            texts = codecs.iterdecode(iter(partial(stream.read, HEAD_BYTES), b""), encoding)
            copy.writelines(text.encode() for text in texts)
        except UnicodeError:
            detail = f"The file starts as {encoding.upper()} and does not go on so. Save it as UTF-8."
            raise InputError("bad_encoding", detail) from None
        copy.seek(0)
        yield copy
