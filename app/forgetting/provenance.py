"""The axioms of the source that each axiom of an interpolant follows from."""

from functools import cached_property
from pathlib import Path

from ontocarve.extraction.folder import OpenFragment
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract_module
from ontocarve.forgetting.helpers import meanings
from ontocarve.owl.arrays import Array, Ragged, map_arrays
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import StoredOntology

MODULE_FILE = "module.bin"
SOURCES_FILE = "sources.bin"


class Provenance(OpenFragment):
    """The module that an interpolant was computed from."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._interpolant, self.stored = self.stored, StoredOntology(folder / MODULE_FILE)
        self._sources = Ragged.stored(map_arrays(folder / SOURCES_FILE)[0], "sources")

    @cached_property
    def _index(self) -> LocalityIndex:
        return LocalityIndex.build(self.stored)

    def sources(self, axiom_id: int) -> tuple[Array, bool]:
        """Axioms of the module that entail one of the interpolant's, and whether elimination traced them.

        A reasoner names none, so for what it found they are the module for the axiom's own terms.
        """
        if len(traced := self._sources[axiom_id]):
            return traced, True
        helpers = meanings(self._interpolant)
        names = (helpers.get(name, name) for name in signature(self._interpolant.axioms([axiom_id])))
        return extract_module(self._index, self.stored.find_all(names)).axiom_ids, False
