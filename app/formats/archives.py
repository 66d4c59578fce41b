"""Unpacks gzip and zip within limits, into temporary files that have no name."""

import gzip
import struct
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ontocarve.owl.errors import InputError
from ontocarve.owl.progress import Progress, unreported

_BLOCK_BYTES = 1 << 20
_GZIP_LAYERS = 2  # A proxy or browser may compress a .gz again.
_RATIO_FREE_BYTES = 64 << 20


@dataclass(frozen=True)
class Limits:
    unpacked_bytes: int = 32 << 30
    entries: int = 10_000
    ratio: int = 300
    """The largest ratio of unpacked to packed size. It refuses a zip bomb early."""


class Unpacker:
    """Unpacks one upload, and checks the total size against the limits."""

    def __init__(self, limits: Limits, packed_bytes: int) -> None:
        self.limits = limits
        self._packed_bytes = packed_bytes
        self._unpacked_bytes = 0

    @contextmanager
    def gunzipped(self, stream: BinaryIO, progress: Progress = unreported) -> Iterator[BinaryIO]:
        """The unpacked stream, or the stream itself if it is not gzip."""
        with ExitStack() as files:
            for _ in range(_GZIP_LAYERS):
                if not starts_with(stream, b"\x1f\x8b"):
                    break
                plain = files.enter_context(TemporaryFile())
                with archive_faults("gzip"), gzip.open(stream) as packed:
                    for block in _blocks(packed):
                        self._count(len(block))
                        plain.write(block)
                        progress(min(stream.tell() / self._packed_bytes, 1), "unpacking")
                plain.seek(0)
                stream = plain
            yield stream

    def open_zip(self, stream: BinaryIO) -> ZipFile:
        with archive_faults("zip"):
            archive = ZipFile(stream)
        entries = archive.infolist()
        if len(entries) > self.limits.entries:
            detail = f"The zip has {len(entries):,} entries, and the limit is {self.limits.entries:,}."
            raise InputError("entry_limit", detail, limit=self.limits.entries)
        for entry in entries:
            _check_readable(entry)
        # zipfile never returns more of an entry than its stated size.
        self._count(sum(entry.file_size for entry in entries))
        return archive

    @contextmanager
    def member(self, archive: ZipFile, name: str) -> Iterator[BinaryIO]:
        with TemporaryFile() as copy:
            with archive_faults("zip"), archive.open(name) as packed:
                copy.writelines(_blocks(packed))
            copy.seek(0)
            with self.gunzipped(copy) as plain:
                yield plain

    def _count(self, size: int) -> None:
        self._unpacked_bytes += size
        limit, ratio = self.limits.unpacked_bytes, self.limits.ratio
        if self._unpacked_bytes > limit:
            detail = f"The archive unpacks to more than the limit of {limit:,} bytes."
            raise InputError("unpacked_size_limit", detail, limit=limit)
        if self._unpacked_bytes > max(_RATIO_FREE_BYTES, ratio * self._packed_bytes):
            detail = (
                f"The archive unpacks to more than the limit of {ratio} times its size. Upload it unpacked."
            )
            raise InputError("unpacked_size_limit", detail, limit=ratio * self._packed_bytes)


def starts_with(stream: BinaryIO, magic: bytes | tuple[bytes, ...]) -> bool:
    head = stream.read(4)
    stream.seek(0)
    return head.startswith(magic)


def is_zip(stream: BinaryIO) -> bool:
    return starts_with(stream, (b"PK\x03\x04", b"PK\x05\x06"))


@contextmanager
def archive_faults(kind: str) -> Iterator[None]:
    try:
        yield
    except (
        BadZipFile,
        gzip.BadGzipFile,
        zlib.error,
        struct.error,
        EOFError,
        NotImplementedError,
        UnicodeDecodeError,
    ) as error:
        cause = str(error) or "it ends early"
        detail = f"The {kind} archive is damaged or cut short ({cause}). Download or pack it again."
        raise InputError("damaged_archive", detail) from None


def _check_readable(entry: ZipInfo) -> None:
    if not 0 <= entry.header_offset < 1 << 48:
        raise InputError("damaged_archive", "The zip archive is damaged: an entry lies outside the file.")
    if entry.flag_bits & 1:
        raise InputError("unsupported_archive", f"{entry.filename} is encrypted. Zip it without a password.")
    # zipfile unpacks its other methods without a bound on memory.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        detail = f"{entry.filename} is not packed with Deflate, zip's usual method. Zip it again with that."
        raise InputError("unsupported_archive", detail)


def _blocks(stream: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    return iter(lambda: stream.read(_BLOCK_BYTES), b"")
