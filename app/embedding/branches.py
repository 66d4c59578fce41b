"""A term's branch: the term, its kinds and its parts, and theirs in turn."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array

from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.closure import closure

# Real ontologies have 10 to 60 for each term. A long chain or a large cycle keeps only the nearest.
_MOST_HEADS_PER_TERM = 100
_TABLES = ("kinds", "parts", "members", "heads")


@dataclass(frozen=True)
class Branches:
    """Rows are entity ids."""

    kinds: Ragged
    """A term's direct subclasses, subproperties and instances."""
    parts: Ragged
    """The terms that are stated to be part of it."""
    members: Ragged
    """The terms in its branch."""
    heads: Ragged
    """The heads of the branches that hold it."""
    is_kind: Array
    """For each value of `heads`, whether the term is a kind of it. If not, it is a part."""

    @classmethod
    def of(cls, kinds: Ragged, parts: Ragged) -> "Branches":
        parents, wholes = (pattern(table, len(table), np.bool_).T.tocsr() for table in (kinds, parts))
        up = 2 * _closure(parents).astype(np.int8)
        if wholes.nnz:
            up += _closure(parents + wholes)
        down = up.T.tocsr()
        return cls(
            kinds, parts, Ragged(down.indptr, down.indices), Ragged(up.indptr, up.indices), up.data > 1
        )

    @classmethod
    def stored(cls, arrays: Mapping[str, Array]) -> "Branches":
        kinds, parts, members, heads = (Ragged.stored(arrays, name) for name in _TABLES)
        return cls(kinds, parts, members, heads, arrays["is_kind"])

    def arrays(self) -> dict[str, Array]:
        tables = (getattr(self, name).arrays(name) for name in _TABLES)
        return {"is_kind": self.is_kind} | {name: array for table in tables for name, array in table.items()}

    def sizes(self, heads: Array) -> Array:
        return self.members.offsets[heads + 1] - self.members.offsets[heads]

    def below(self, heads: Array) -> Array:
        """By entity id, whether it is in the branch of one of these."""
        return reached(heads, self.kinds, self.parts)


def reached(starts: Array, *tables: Ragged) -> Array:
    """A mask of the starts and of what the tables lead to from them."""

    def step(level: list[int]) -> list[int]:
        return [term for table in tables for term in table.take(level).values.tolist()]

    found = np.zeros(len(tables[0]), np.bool_)
    found[closure(starts.tolist(), step)] = True
    return found


def pattern(rows: Ragged, columns: int, dtype: type = np.float32) -> csr_array:
    """A matrix with 1 at each of the rows' values."""
    return csr_array((np.ones(len(rows.values), dtype), rows.values, rows.offsets), (len(rows), columns))


def _closure(step: csr_array) -> csr_array:
    """Reflexive and transitive, for all terms at once."""
    found = fresh = eye_array(step.shape[0], dtype=np.bool_, format="csr")
    degrees, most = np.diff(step.indptr), _MOST_HEADS_PER_TERM * step.shape[0]
    while fresh.nnz and found.nnz + degrees[fresh.indices].sum() < most:
        fresh = (fresh @ step) > found
        found = found + fresh
    return found
