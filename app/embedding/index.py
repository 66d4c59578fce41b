"""An embedding on disk: unit vectors in a FAISS index, and beside it what else ranking needs.

Row i belongs to entity i of the stored ontology. Both files are memory-mapped.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import faiss
import numpy as np
from scipy.sparse import csr_array

from ontocarve.embedding.matrices import arrays_of, counted, stored_matrix
from ontocarve.embedding.outline import Outline
from ontocarve.embedding.projection import Graph
from ontocarve.embedding.text import Lexicon, Role
from ontocarve.embedding.tfidf import Wording
from ontocarve.embedding.vectors import lengths, on_every_core, unit
from ontocarve.owl.arrays import Array, map_arrays, save_arrays
from ontocarve.owl.code import numbering
from ontocarve.owl.stored import StoredOntology

FORMAT_VERSION = 1

_VECTORS, _CONTEXT = "vectors.faiss", "context.bin"
# FAISS stores its floats unaligned, so NumPy copies what it multiplies. A block this small stays in the
# processor's cache, and is below the size at which OpenBLAS starts threads of its own.
_PRODUCTS_PER_BLOCK = 260_000
_SPAN = 20_000
# With more, FAISS's exact search is faster than the product, and needs no memory for it.
_FEW_QUERIES = 16


@dataclass(frozen=True)
class Context:
    """The text and the graph of an ontology, in the form in which ranking reads them."""

    wording: Wording
    parents: csr_array
    """1 from each entity to the targets of its edges."""
    neighbours: csr_array
    """1 between the two ends of each edge."""
    name_lengths: Array
    namespaces: Array
    outline: Outline | None

    @classmethod
    def of(cls, ontology: StoredOntology, graph: Graph, lexicon: Lexicon) -> "Context":
        """A context whose `outline` is not yet set."""
        parents = counted(graph.sources, graph.targets, (graph.size, graph.size)).sign()
        name_lengths = np.zeros(graph.size, np.int32)
        labels = lexicon.roles == Role.LABEL
        name_lengths[lexicon.owners[labels]] = np.diff(lexicon.texts.offsets)[labels]
        numbers: dict[str, int] = numbering()
        namespaces = np.array([numbers[_namespace(iri)] for iri in ontology.iris], np.int32)
        neighbours = parents.maximum(parents.T)
        return cls(Wording.of(lexicon), parents, neighbours, name_lengths, namespaces, None)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array]) -> "Context":
        return cls(
            Wording.stored(arrays),
            stored_matrix(arrays, "parents"),
            stored_matrix(arrays, "neighbours"),
            arrays["names"],
            arrays["namespaces"],
            Outline.stored(arrays),
        )

    def arrays(self) -> dict[str, Array]:
        return {
            **self.wording.arrays(),
            **arrays_of(self.parents, "parents"),
            **arrays_of(self.neighbours, "neighbours"),
            "names": self.name_lengths,
            "namespaces": self.namespaces,
            **(self.outline.arrays() if self.outline else {}),
        }


class Encoded(NamedTuple):
    """The last columns are this sentence encoder's vectors, less their centre."""

    encoder: str
    centre: list[float]


@dataclass(frozen=True, eq=False)
class Embedding:
    units: Array
    """Each entity's vector at length 1. It is zero for an entity that the model knows nothing of."""
    norms: Array
    context: Context
    encoded: Encoded | None
    _index: Any = None
    """Owns the memory of `units`."""

    @classmethod
    def of(cls, vectors: Array, context: Context, encoded: Encoded | None = None) -> "Embedding":
        return cls(unit(vectors), lengths(vectors), context, encoded)

    @classmethod
    def open(cls, folder: Path) -> "Embedding":
        arrays, header = map_arrays(folder / _CONTEXT)
        index: Any = faiss.read_index(str(folder / _VECTORS), faiss.IO_FLAG_MMAP_IFC)
        units = np.empty((0, index.d), np.float32)
        if index.ntotal:
            units = faiss.rev_swig_ptr(index.get_xb(), index.ntotal * index.d).reshape(-1, index.d)
        units.flags.writeable = False
        encoded = header["encoded"] and Encoded(*header["encoded"])
        return cls(units, arrays["norms"], Context.stored(arrays), encoded, index)

    def save(self, folder: Path) -> None:
        index = faiss.IndexFlatIP(self.dimensions)
        index.add(self.units)
        faiss.write_index(index, str(folder / _VECTORS))
        arrays = {"norms": self.norms, **self.context.arrays()}
        save_arrays(folder / _CONTEXT, arrays, {"format": FORMAT_VERSION, "encoded": self.encoded})

    def __len__(self) -> int:
        return len(self.norms)

    @property
    def dimensions(self) -> int:
        return int(self.units.shape[1])

    def vectors(self, terms: Array) -> Array:
        return self.units[terms] * self.norms[terms, None]

    def cosines(self, queries: Array) -> Array:
        """One row for each unit query, one column for each entity."""
        found = np.empty((len(queries), len(self)), np.float32)
        columns = np.ascontiguousarray(queries.T, np.float32)
        block = max(_PRODUCTS_PER_BLOCK // columns.size, 32)

        def fill(first: int) -> None:
            units, own = self.units[first : first + _SPAN], found[:, first : first + _SPAN]
            for start in range(0, len(units), block):
                own[:, start : start + block] = (units[start : start + block] @ columns).T

        on_every_core(fill, range(0, len(self), _SPAN))
        return found

    def products(self, vector: Array) -> Array:
        """Of each unit vector with this one. FAISS scans its floats in place, which NumPy cannot."""
        found, vector = np.empty(len(self), np.float32), np.ascontiguousarray(vector, np.float32)
        pointers = map(faiss.swig_ptr, (found, vector, np.ascontiguousarray(self.units, np.float32)))
        faiss.fvec_inner_products_ny(*pointers, self.dimensions, len(self))  # type: ignore[attr-defined]
        return found

    def greatest_cosines(self, queries: Array) -> Array:
        """For each entity, its cosine with the nearest of the unit queries."""
        if len(queries) <= _FEW_QUERIES:
            return self.cosines(queries).max(axis=0)
        return faiss.knn(self.units, queries, 1, faiss.METRIC_INNER_PRODUCT)[0][:, 0]


def _namespace(iri: str) -> str:
    """Up to the last # or /, and for an OBO IRI up to its number."""
    stem = iri.rstrip("0123456789")
    return stem if stem.endswith("_") else iri[: max(iri.rfind("#"), iri.rfind("/")) + 1]
