"""Sparse matrices, and how they are kept in a mapped file."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from ontocarve.owl.arrays import Array


def counted(rows: Array, columns: Array, shape: tuple[int, int], weights: Array | None = None) -> csr_array:
    """The sum of the weights, by default 1, at each (row, column)."""
    weights = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    return csr_array((weights, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def rows_scaled(matrix: csr_array, factors: Array) -> csr_array:
    data = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def squared_lengths(matrix: csr_array) -> Array:
    return csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape).sum(axis=1)


def column_counts(matrix: csr_array) -> Array:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def arrays_of(matrix: csr_array, name: str) -> dict[str, Array]:
    return {
        f"{name}.data": matrix.data,
        f"{name}.indices": matrix.indices,
        f"{name}.indptr": matrix.indptr,
        f"{name}.shape": np.array(matrix.shape),
    }


def stored_matrix(arrays: Mapping[str, Array], name: str) -> csr_array:
    # The constructor would copy arrays that are views of a larger buffer.
    matrix = csr_array(tuple(arrays[f"{name}.shape"].tolist()), dtype=np.float32)
    matrix.data, matrix.indices, matrix.indptr = (
        arrays[f"{name}.{part}"] for part in ("data", "indices", "indptr")
    )
    return matrix
