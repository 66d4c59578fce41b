"""Splits a file into tokens a block at a time, and finds a token's line only when an error needs it."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from ontocarve.formats.grammar import Malformed, not_utf8
from ontocarve.owl.errors import InputError
from ontocarve.owl.progress import Progress

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"', re.DOTALL)
STRING_OR_COMMENT = rf'{_STRING.pattern}|(?P<open>".*)|(?P<comment>\#[^\r\n]*+)'
"""Each token pattern includes this, and no other groups. An unclosed string runs to the block's end."""

_BLOCK_BYTES = 1 << 20


def text_blocks(stream: BinaryIO, progress: Progress) -> Iterator[str]:
    """Whole lines. Only the first line's kind of ending becomes LF, so a literal keeps a CR of its own."""
    size = stream.seek(0, 2)
    stream.seek(0)
    first = stream.readline(_BLOCK_BYTES)
    line_end = "\r\n" if first.endswith(b"\r\n") else "\n" if first.endswith(b"\n") else "\r"
    stream.seek(0)
    line = 1
    while block := stream.read(_BLOCK_BYTES) + stream.readline():
        try:
            text = block.decode("utf-8-sig" if line == 1 else "utf-8")
        except UnicodeDecodeError as error:
            raise not_utf8(error).at(line + block.count(b"\n", 0, error.start)) from None
        yield text.replace(line_end, "\n")
        line += block.count(b"\n")
        progress(stream.tell() / size, "parsing")


class Tokens:
    """The matches of a pattern, without comments. No token but a string may span lines."""

    def __init__(self, pattern: re.Pattern[str], blocks: Iterable[str]) -> None:
        self._pattern = pattern
        self._blocks = blocks
        self._taken: deque[tuple[re.Match[str], int]] = deque(maxlen=2)
        """The last tokens, each with the first line of its block."""
        self._ended = False

    def __iter__(self) -> Iterator[str]:
        held: list[str] = []
        line, take = 1, self._taken.append
        for block in self._blocks:
            # Waiting for the closing quote keeps a string of many blocks from being scanned again for each.
            if held and not _STRING.match('"' + block):
                held.append(block)
                continue
            text, held = "".join([*held, block]), []
            for match in self._pattern.finditer(text):
                if not match.lastindex:
                    take((match, line))
                    yield match[0]
                elif match.lastgroup == "open":
                    text, held = text[: match.start()], [match[0]]
            line += text.count("\n")
        self._ended = True
        if held:
            raise Malformed("a string opens here and is never closed; is the file cut short?").at(line)

    def located(self, fault: Malformed, back: int = 0) -> InputError:
        """The fault at the token that was taken last, or with `back=1` at the one before it."""
        if not self._taken:
            return fault.at(1)
        match, line = self._taken[0 if back else -1]
        # Only the last block can end inside a line.
        if (self._ended and not back) or match.string.find("\n", match.start()) < 0:
            fault = Malformed(f"{fault}; is the file cut short?", fault.code)
        return fault.at(line + match.string.count("\n", 0, match.start()))
