"""An embedding's vectors as files for other tools, a block at a time."""

import io
from collections.abc import Iterator
from urllib.parse import quote
from zipfile import ZipFile

import numpy as np
from numpy.lib.format import write_array_header_1_0

from ontocarve.embedding.index import Embedding
from ontocarve.embedding.text import embedded_terms
from ontocarve.owl.arrays import Array
from ontocarve.owl.stored import StoredOntology

_BLOCK = 1_000


def word2vec_text(ontology: StoredOntology, embedding: Embedding) -> Iterator[bytes]:
    terms = _exported(ontology)
    numbers = " %.6g" * embedding.dimensions
    yield f"{len(terms)} {embedding.dimensions}\n".encode()
    for block in _blocks(terms):
        rows = zip(block.tolist(), embedding.vectors(block).tolist(), strict=True)
        yield "".join(f"{_one_word(ontology.iris[i])}{numbers % tuple(row)}\n" for i, row in rows).encode()


def numpy_archive(ontology: StoredOntology, embedding: Embedding) -> Iterator[bytes]:
    """An .npz file with the arrays `iris` and `vectors`. It loads without pickle."""
    terms = _exported(ontology)
    text = f"<U{np.diff(ontology.iris.encoded.offsets)[terms].max(initial=1)}"
    iris = (np.array([ontology.iris[i] for i in block.tolist()], text) for block in _blocks(terms))
    vectors = (embedding.vectors(block).astype("<f4") for block in _blocks(terms))
    arrays = (("iris", text, (), iris), ("vectors", "<f4", (embedding.dimensions,), vectors))
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for name, dtype, width, blocks in arrays:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                header = {"descr": dtype, "fortran_order": False, "shape": (len(terms), *width)}
                write_array_header_1_0(file, header)
                for block in blocks:
                    file.write(block.tobytes())
                    yield pipe.drained()
    yield pipe.drained()


class _Pipe(io.BytesIO):
    """A stream with no position, which makes `ZipFile` write each byte once and in order."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def drained(self) -> bytes:
        content = self.getvalue()
        self.truncate(self.seek(0))
        return content


def _exported(ontology: StoredOntology) -> Array:
    """An IRI is a key, so of a punned one only the first kind goes out."""
    terms = embedded_terms(ontology)
    return terms[np.diff(ontology.subjects[terms], prepend=-1) > 0]


def _blocks(terms: Array) -> Iterator[Array]:
    return (terms[start : start + _BLOCK] for start in range(0, len(terms), _BLOCK))


def _one_word(iri: str) -> str:
    return iri if len(iri.split()) == 1 else "".join(quote(c) if c.isspace() else c for c in iri)
