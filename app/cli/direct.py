"""A module cut straight from a cached parse. Starting the whole service would take several times as long."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from pydantic import ValidationError

from ontocarve.cli.outputs import Fragment
from ontocarve.cli.sources import Source
from ontocarve.cli.terminal import Json
from ontocarve.extraction.folder import OpenFragment, prepare_module
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.request import ModuleRequest, parameters_of
from ontocarve.formats import writing
from ontocarve.owl.errors import InputError
from ontocarve.owl.terms import Terms
from ontocarve.store.parsed import LOCALITY_FILE, open_terms


@dataclass(frozen=True)
class _Parsed:
    terms: Terms
    sha256: str


@contextmanager
def module_of(source: Source, fields: Json) -> Iterator[Fragment]:
    request = _validated(fields)
    folder, sha256 = source.parse()
    terms = open_terms(folder)
    index, parameters = (
        LocalityIndex.open(folder / LOCALITY_FILE, terms.ontology),
        parameters_of(terms, request),
    )
    with TemporaryDirectory() as scratch:
        result = prepare_module(_Parsed(terms, sha256), index, parameters)(Path(scratch))
        module = OpenFragment(Path(scratch))
        document = module.document()

        def write(format: str, out: BinaryIO) -> int:
            return len(writing.write(document, format, out))

        def write_left_out(format: str, out: BinaryIO) -> None:
            out.write(writing.left_out_document(document, writing.write(document, format, BytesIO())))

        recorded = {name: value for name, value in module.record.items() if name not in ("sha256", "options")}
        echo = {"method": "module", "parameters": parameters, "unresolved": parameters["unresolved"]}
        yield Fragment(result | recorded | echo, write, write_left_out)


def _validated(fields: Json) -> ModuleRequest:
    try:
        return ModuleRequest.model_validate(fields)
    except ValidationError as error:
        causes = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors())
        raise InputError("invalid_request", " ".join(causes)) from None
