"""A stored ontology's locality conditions, compiled once and mapped from a file of their own."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ontocarve.extraction.axiom_flags import IMPORTED
from ontocarve.extraction.circuit import Circuit
from ontocarve.extraction.locality import Locality
from ontocarve.owl.arrays import Ragged, map_arrays, save_arrays
from ontocarve.owl.shapes import Shapes
from ontocarve.owl.stored import StoredOntology

FORMAT_VERSION = 1


@dataclass(frozen=True)
class LocalityIndex:
    stored: StoredOntology
    locality: Locality

    @classmethod
    def build(cls, stored: StoredOntology) -> LocalityIndex:
        locality = Locality.compile(Shapes.of(stored), stored.signatures, stored.entity_count)
        axiom_ids, _, origins = stored.statements.values.T
        imported = np.ones(stored.axiom_count, np.bool_)
        imported[axiom_ids[origins < stored.root_count]] = False
        locality.traits[imported] |= IMPORTED
        return cls(stored, locality)

    @classmethod
    def open(cls, path: Path, stored: StoredOntology) -> LocalityIndex:
        """The index that `store_locality_index` wrote. One from another release is built anew."""
        arrays, header = map_arrays(path)
        if header["format"] != FORMAT_VERSION:
            return cls.build(stored)
        locality = Locality(
            stored.signatures,
            arrays["traits"],
            Ragged.stored(arrays, "differences"),
            arrays["clashing"],
            Circuit.stored(arrays, "bottom"),
            Circuit.stored(arrays, "top"),
        )
        return cls(stored, locality)


def store_locality_index(path: Path, stored: StoredOntology) -> None:
    locality = LocalityIndex.build(stored).locality
    arrays = {
        "traits": locality.traits,
        "clashing": locality.clashing,
        **locality.differences.arrays("differences"),
        **locality.bottom.arrays("bottom"),
        **locality.top.arrays("top"),
    }
    save_arrays(path, arrays, {"format": FORMAT_VERSION})
