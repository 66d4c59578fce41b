"""Has expat check a whole XML document and its limits: on another core, if the document is large."""

import io
import os
import subprocess
import sys
from contextlib import suppress
from typing import Any, BinaryIO, Self

from ontocarve.formats.xml import guarded_parser, parse_xml
from ontocarve.owl.errors import InputError

BYTES_WORTH_A_PROCESS = 12 << 20


class Check:
    """The other process only vouches for bytes. Where it stops, for any reason, this one takes over."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.size = stream.seek(0, io.SEEK_END)
        self.fault: InputError | None = None
        self._sound = 0
        self._helper: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        if self.size >= BYTES_WORTH_A_PROCESS and (os.cpu_count() or 1) > 1:
            # A stream in memory has no descriptor.
            with suppress(OSError):
                command = [sys.executable, "-P", "-m", __name__]
                self._helper = subprocess.Popen(
                    command, stdin=self._stream, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
                )
        return self

    def __exit__(self, *exception: object) -> None:
        if self._helper:
            with self._helper:
                self._helper.kill()

    def sound_up_to(self, wanted: int) -> int:
        """The wanted offset, or the file's end or its first fault if that comes before."""
        while self._sound < min(wanted, self.size) and not self.fault:
            if (
                self._helper
                and self._helper.stdout
                and (line := self._helper.stdout.readline().strip()).isdigit()
            ):
                self._sound = int(line)
            else:
                self._check_here()
        return min(wanted, self._sound)

    def _check_here(self) -> None:
        parser = guarded_parser()
        try:
            parse_xml(parser, self._stream)
            self._sound = self.size
        except InputError as error:
            if error.code != "syntax_error":
                raise
            self.fault, self._sound = error, max(parser.ErrorByteIndex, self._sound)


class _SharedInput(io.RawIOBase):
    """Standard input with a position of its own, since the process that passed it is reading it too."""

    position = 0

    def readinto(self, buffer: Any) -> int:
        size = os.preadv(0, [buffer], self.position)
        self.position += size
        return size

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = offset + (0, self.position, os.fstat(0).st_size)[whence]
        return self.position


def _vouch() -> None:
    stream: Any = _SharedInput()
    parser = guarded_parser()
    # The last byte is vouched for only with the end of the document.
    parse_xml(
        parser, stream, lambda *_: print(min(max(parser.CurrentByteIndex, 0), stream.tell() - 1), flush=True)
    )
    print(stream.tell())


if __name__ == "__main__":
    _vouch()
