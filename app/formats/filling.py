"""Fills templates with the values of many axioms at once."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ontocarve.formats.patterns import Patterns
from ontocarve.formats.slots import MARK, SERIAL, place_and_chain, spelled
from ontocarve.owl.arrays import Array, Ragged, distinct, offsets_of
from ontocarve.owl.code import numbered, numbering

_TEXTS_A_CHUNK = 1 << 13
_LITERAL = -2
"""The place number that marks a piece as literal text and not a slot."""


class Filler:
    """Fills templates. Each string is escaped once in each way, however often it occurs."""

    def __init__(self, patterns: Patterns, templates: list[str]) -> None:
        self._values_at, self._strings = patterns.values_at, patterns.axioms.strings
        self._chains = list(patterns.slots.chains)
        split = [template.split(MARK) for template in templates]
        pieces: defaultdict[str, int] = numbering()
        for each in split:
            each[1::2] = [MARK + slot for slot in each[1::2]]
        kept = [list(filter(None, each)) for each in split]
        self._templates = Ragged(offsets_of(list(map(len, kept))), numbered(pieces, list(chain(*kept))))
        self._literals = np.array([piece.encode() for piece in pieces], object)
        slots = [
            place_and_chain(piece[len(MARK) :]) if piece.startswith(MARK) else (_LITERAL, 0)
            for piece in pieces
        ]
        assert all(chain or place < 0 for place, chain in slots), "a value was written without being escaped"
        self._places, self._chain_of = np.array(slots, np.int64).reshape(-1, 2).T
        self._spelled = {
            chain: (np.empty(len(self._strings), object), np.zeros(len(self._strings), np.bool_))
            for chain in {chain for _, chain in slots} - {0}
        }

    def chunks(self, templates: Array, axioms: Array) -> Iterator[bytes]:
        """Each of the templates, filled with the values of the axiom beside it."""
        has_serial = np.isin(
            templates, self._templates.rows()[self._places[self._templates.values] == SERIAL], kind="table"
        )
        # Only these are counted, so that a change to other axioms leaves their numbers alone.
        counted = distinct(axioms[has_serial])
        serials = np.array([b"%d" % (place + 1) for place in range(len(counted))], object)
        for start in range(0, len(templates), _TEXTS_A_CHUNK):
            chunk = slice(start, start + _TEXTS_A_CHUNK)
            yield self._text(templates[chunk], axioms[chunk], counted, serials)

    def _text(self, templates: Array, axioms: Array, counted: Array, serials: Array) -> bytes:
        taken = self._templates.take(templates)
        pieces, places = self._literals[taken.values], self._places[taken.values]
        owners = axioms.repeat(np.diff(taken.offsets))
        at = np.flatnonzero(places == SERIAL)
        pieces[at] = serials[counted.searchsorted(owners[at])]
        slots = np.flatnonzero(places >= 0)
        numbers = self._values_at(owners[slots], places[slots])
        chains = self._chain_of[taken.values[slots]]
        for chain_number, (table, is_done) in self._spelled.items():
            wanted = numbers[at := np.flatnonzero(chains == chain_number)]
            if len(new := distinct(wanted[~is_done[wanted]])):
                texts = spelled(self._strings[new].tolist(), self._chains[chain_number])
                table[new], is_done[new] = np.array(texts, object), True
            pieces[slots[at]] = table[wanted]
        return b"".join(pieces.tolist())
