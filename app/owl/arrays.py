"""Named flat arrays in one memory-mapped file, and the ragged views that are built on them."""

from __future__ import annotations

import json
import math
import mmap
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
NO_IDS: Array = np.empty(0, np.int32)

_ALIGNMENT = 64
_LENGTH_BYTES = 8


def save_arrays(path: Path, arrays: Mapping[str, Array], header: Mapping[str, Any]) -> None:
    """Writes the aligned arrays, then a JSON directory with the header, then that JSON's length."""
    directory = {}
    with path.open("wb") as file:
        for name, array in arrays.items():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            directory[name] = (file.tell(), array.dtype.str, array.shape)
            file.write(np.ascontiguousarray(array).data)
        text = json.dumps({"header": header, "arrays": directory}).encode()
        file.write(text + len(text).to_bytes(_LENGTH_BYTES, "little"))


def map_arrays(path: Path) -> tuple[dict[str, Array], dict[str, Any]]:
    """The read-only arrays and the header. They stay valid if the file is deleted."""
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    length = int.from_bytes(mapped[-_LENGTH_BYTES:], "little")
    index = json.loads(mapped[-_LENGTH_BYTES - length : -_LENGTH_BYTES])
    arrays = {
        name: np.frombuffer(mapped, dtype, math.prod(shape), start).reshape(shape)
        for name, (start, dtype, shape) in index["arrays"].items()
    }
    return arrays, index["header"]


def offsets_of(lengths: ArrayLike) -> Array:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def spans(starts: Array, lengths: Array) -> Array:
    """The positions start, start + 1, ... of every span, one span after another."""
    # On short arrays, methods are about twice as fast as NumPy's functions of the same name.
    ends = lengths.cumsum()
    return (starts - ends + lengths).repeat(lengths) + np.arange(ends[-1] if len(ends) else 0)


def distinct(*ids: Array) -> Array:
    """The sorted union. On a few thousand ids this is several times faster than `np.unique`."""
    ordered = np.concatenate(ids)
    ordered.sort()
    return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))


def paired(firsts: Array, seconds: Array) -> Array:
    """Each pair of 32-bit values as one key. Keys sort as their pairs do, and several times faster."""
    return firsts.astype(np.int64) << 32 | seconds


def unpaired(keys: Array) -> tuple[Array, Array]:
    return keys >> 32, keys & 0xFFFFFFFF


def stable_order(ids: Array) -> Array:
    """A stable `argsort` of 32-bit values. NumPy's own is several times slower, since it has no SIMD."""
    keys = paired(ids, np.arange(len(ids)))
    keys.sort()
    return keys & 0xFFFFFFFF


def components(count: int, firsts: Array, seconds: Array) -> Array:
    """For each vertex of a graph with these edges, the last vertex of its connected component."""
    leaders = np.arange(count, dtype=np.int32)
    while (apart := leaders[firsts] != leaders[seconds]).any():
        ends = leaders[firsts[apart]], leaders[seconds[apart]]
        np.maximum.at(leaders, np.minimum(*ends), np.maximum(*ends))
        while (leaders[leaders] != leaders).any():
            leaders = leaders[leaders]
    return leaders


def order_within(groups: Array, *columns: Iterable[Any]) -> list[int]:
    """The order that sorts each group by the columns. The groups are sorted already."""
    keys = list(zip(groups.tolist(), *columns, strict=True))
    return sorted(range(len(keys)), key=keys.__getitem__)


def renumbered(keys: Array) -> tuple[Array, Array]:
    """The distinct keys in order, and each key's place among them. None may be negative."""
    if (size := int(keys.max(initial=0)) + 1) > 4 * len(keys):
        return np.unique(keys, return_inverse=True)
    is_met = np.zeros(size, np.bool_)
    is_met[keys] = True
    return np.flatnonzero(is_met), (is_met.cumsum(dtype=np.int32) - 1)[keys]


def row_keys(columns: Iterable[Array]) -> Array:
    """One number for each row, in the rows' order. They sort several times faster than by `np.lexsort`."""
    keys: Array = np.zeros(1, np.int64)
    for column in columns:
        least = int(column.min(initial=0))
        width = int(column.max(initial=0)) - least + 1
        if (int(keys.max(initial=0)) + 1) * width >= 1 << 63:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * width + column - least
    return keys


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The distinct rows in order, and each row's place among them."""
    _, first, places = np.unique(row_keys(rows.T), return_index=True, return_inverse=True)
    return rows[first], places.astype(np.int32)


def lookup(ids: Array, numbers: Array | None = None) -> Array:
    """A table from each of the sorted ids to its number, by default its place."""
    table = np.zeros(ids[-1] + 1 if len(ids) else 0, np.int32)
    table[ids] = np.arange(len(ids)) if numbers is None else numbers
    return table


class Ragged:
    """Rows of unequal length, as in a CSR matrix: row i is values[offsets[i]:offsets[i + 1]]."""

    def __init__(self, offsets: Array, values: Array) -> None:
        self.offsets = offsets
        self.values = values

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Ragged:
        return cls(offsets_of([len(row) for row in rows]), np.fromiter(chain.from_iterable(rows), np.int32))

    @classmethod
    def of_bytes(cls, rows: Sequence[bytes], dtype: type[np.integer] = np.uint8) -> Ragged:
        values = np.frombuffer(bytearray().join(rows), dtype)
        return cls(offsets_of(np.fromiter(map(len, rows), np.int64, len(rows)) // values.itemsize), values)

    @classmethod
    def grouped(cls, rows: Array, values: Array, count: int) -> Ragged:
        """`count` rows from (row, value) pairs. A row's values keep their order."""
        order = stable_order(rows)
        return cls(offsets_of(np.bincount(rows, minlength=count)), values[order].astype(np.int32))

    @classmethod
    def of_pairs(cls, rows: Array, values: Array, count: int) -> Ragged:
        """As `grouped`, but each row is sorted and holds no value twice."""
        rows, values = unpaired(distinct(paired(rows, values)))
        return cls(offsets_of(np.bincount(rows, minlength=count)), values.astype(np.int32))

    @classmethod
    def singly(cls, values: Array) -> Ragged:
        """A row for each value."""
        return cls(np.arange(len(values) + 1), values)

    @classmethod
    def by_first_column(cls, rows: Array, count: int) -> Ragged:
        """The sorted rows of a table, grouped by their first value."""
        return cls(offsets_of(np.bincount(rows[:, 0], minlength=count)), rows)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], name: str) -> Ragged:
        return cls(arrays[f"{name}.offsets"], arrays[f"{name}.values"])

    @classmethod
    def stacked(cls, *tables: Ragged) -> Ragged:
        """The rows of one table after those of the other."""
        starts = offsets_of([len(table.values) for table in tables])
        offsets = [table.offsets[1:] + start for table, start in zip(tables, starts, strict=False)]
        return cls(np.concatenate([[0], *offsets]), np.concatenate([table.values for table in tables]))

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.offsets": self.offsets, f"{name}.values": self.values}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Array:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    def take(self, rows: ArrayLike) -> Ragged:
        """The given rows, in time that follows their size."""
        chosen = np.asarray(rows, dtype=np.int64)
        starts = self.offsets[chosen]
        lengths = self.offsets[chosen + 1] - starts
        offsets = np.zeros(len(chosen) + 1, np.int64)
        lengths.cumsum(out=offsets[1:])
        places = (starts - offsets[:-1]).repeat(lengths) + np.arange(offsets[-1])
        return Ragged(offsets, self.values[places])

    def rows(self) -> Array:
        """The row of each value."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def transposed(self, count: int) -> Ragged:
        return Ragged.grouped(self.values, self.rows(), count)


class Strings:
    """A table of strings as one UTF-8 buffer. Only those asked for become Python objects."""

    def __init__(self, encoded: Ragged) -> None:
        self.encoded = encoded
        # Indexing a memoryview is several times faster than indexing an array.
        self._offsets = encoded.offsets.data
        self._bytes = encoded.values.data

    @classmethod
    def of(cls, strings: Iterable[str]) -> Strings:
        return cls(Ragged.of_bytes(list(map(str.encode, strings))))

    def __len__(self) -> int:
        return len(self.encoded)

    def __getitem__(self, index: int) -> str:
        return str(self._bytes[self._offsets[index] : self._offsets[index + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        # Cutting one string is twice as fast as decoding each. Latin-1 has a character for each byte.
        cut = map(str(self._bytes, "latin-1").__getitem__, map(slice, self._offsets, self._offsets[1:]))
        return iter([text if text.isascii() else text.encode("latin-1").decode() for text in cut])

    def encoded_at(self, indexes: Array) -> list[bytes]:
        buffer, offsets = self._bytes, self.encoded.offsets
        bounds = zip(offsets[indexes].tolist(), offsets[indexes + 1].tolist(), strict=True)
        return [buffer[start:end].tobytes() for start, end in bounds]

    def cut(self, index: int, size: int) -> str:
        """A string or, if it has more bytes than that, its start and an ellipsis."""
        start, end = self._offsets[index], self._offsets[index + 1]
        return str(self._bytes[start : min(end, start + size)], "utf-8", "ignore") + "…" * (
            end - start > size
        )

    def holding(self, part: bytes) -> Array:
        """The ids of the strings that contain the bytes, once per occurrence. `part` is not empty."""
        content, offsets = self.encoded.values, self.encoded.offsets
        rarest, *others = np.bincount(content[::101], minlength=256)[list(part)].argsort().tolist()
        starts = np.flatnonzero(
            content[rarest : max(len(content) - len(part) + 1, 0) + rarest] == part[rarest]
        )
        for each in others:
            starts = starts[content[starts + each] == part[each]]
        holders = offsets.searchsorted(starts, "right") - 1
        return holders[starts + len(part) <= offsets[holders + 1]]

    def equal_to(self, string: str) -> range:
        """Where the string stands in a sorted table."""
        start = end = bisect_left(self, string)
        while end < len(self) and self[end] == string:
            end += 1
        return range(start, end)

    def starting_with(self, prefix: str) -> range:
        """Where the strings with this prefix stand in a sorted table."""
        return range(bisect_left(self, prefix), bisect_left(self, prefix + "\U0010ffff"))
