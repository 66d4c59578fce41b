"""What one fragment states and another does not. Axioms are compared by digest, a batch at a time."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import Literal, NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array
from ontocarve.owl.axioms import Axiom, Declaration
from ontocarve.owl.stored import StoredOntology

Section = Literal["terms", "logic", "annotations"]
Direction = Literal["added", "removed"]

_BATCH = 10_000
_DIGEST_BYTES = 16


class Listing:
    """One kind of a fragment's axioms, by place."""

    def __init__(self, section: Section, ids: Array, decode: Callable[[Array], Sequence[Axiom]]) -> None:
        self.section, self._ids, self._decode = section, ids, decode
        digests = bytearray()
        for start in range(0, len(ids), _BATCH):
            for axiom in decode(ids[start : start + _BATCH]):
                digests += blake2b(repr(axiom).encode(), digest_size=_DIGEST_BYTES).digest()
        self.digests: Array = np.frombuffer(digests, f"S{_DIGEST_BYTES}")

    def axioms(self, places: Array) -> Sequence[Axiom]:
        return self._decode(self._ids[places])


class Changes(NamedTuple):
    direction: Direction
    listing: Listing
    places: Array


def listings(fragment: StoredOntology) -> list[Listing]:
    statements, others = fragment.statements.values, [axiom for axiom, _ in fragment.other_axioms()]
    return [
        Listing(
            "terms",
            np.flatnonzero(~fragment.built_in),
            lambda ids: [Declaration(fragment.entity(entity_id)) for entity_id in ids.tolist()],
        ),
        Listing("logic", np.arange(fragment.axiom_count), fragment.axioms),
        Listing("annotations", fragment.assertions.values, fragment.assertion_axioms),
        Listing("annotations", statements[statements[:, 1] > 0], fragment.statement_axioms),
        Listing("annotations", np.arange(len(others)), lambda ids: [others[place] for place in ids.tolist()]),
    ]


def changes(old: Sequence[Listing], new: Sequence[Listing]) -> list[Changes]:
    """Terms, then logic, then annotations; of each, what was added and then what was removed."""

    def only(direction: Direction, here: Listing, there: Listing) -> Changes:
        return Changes(direction, here, np.flatnonzero(~np.isin(here.digests, there.digests)))

    pairs = zip(old, new, strict=True)
    return [each for a, b in pairs for each in (only("added", b, a), only("removed", a, b))]
