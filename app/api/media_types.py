"""The replies that are not JSON, by operation."""

import csv
import io
from collections.abc import Callable, Iterator, Mapping
from typing import Any, cast

import numpy as np
from fastapi import Response
from fastapi.responses import PlainTextResponse, StreamingResponse

from ontocarve.api.downloads import attachment
from ontocarve.formats.set_files import write_term_file
from ontocarve.formats.tables import spreadsheet_cell
from ontocarve.operations import embeddings, reviews, set_exports
from ontocarve.operations.distances import Matrix
from ontocarve.operations.ranking import ExtendedSignature
from ontocarve.owl.terms import Description

MediaTypes = Mapping[str, Callable[[Any, str], Response | None] | None]
"""Functions by media type. Each takes the result and `Accept`, and may return None to decline."""


def _term_file(signature: ExtendedSignature, accept: str) -> Response | None:
    terms = (cast(Description, vars(term)) for term in signature.terms)
    return PlainTextResponse(write_term_file(terms)) if accept.startswith("text/plain") else None


def _matrix(matrix: Matrix, accept: str) -> Response | None:
    def cell(name: str) -> str:
        text = io.StringIO()
        csv.writer(text).writerow([spreadsheet_cell(name)])
        return text.getvalue().removesuffix("\r\n")

    def lines() -> Iterator[str]:
        cells = [cell(name) for name in matrix.names]
        yield ",".join(["term", *cells]) + "\r\n"
        for name, row in zip(cells, matrix.rows, strict=True):
            values, where = np.unique(row, return_inverse=True)
            texts = np.array([f"{value:.12g}" for value in values.tolist()], object)
            yield ",".join([name, *texts[where].tolist()]) + "\r\n"

    headers = attachment("distances.csv") | {
        "X-Committee": matrix.committee,
        "X-Undetermined-Cells": str(matrix.undetermined),
        "X-Unresolved-Terms": str(len(matrix.unresolved)),
    }
    return None if accept == "application/json" else StreamingResponse(lines(), 200, headers, "text/csv")


MEDIA_TYPES: dict[str, MediaTypes] = {
    "extend_signature": {"text/plain": _term_file},
    "distance_matrix": {"text/csv": _matrix},
    "download_embedding": {media_type: None for _, media_type, _ in embeddings.EXPORTS.values()},
    "download_review_sheet": dict.fromkeys(reviews.MEDIA_TYPES.values()),
    "download_term_set": dict.fromkeys(set_exports.MEDIA_TYPES.values()),
}
