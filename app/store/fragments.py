"""Opening fragments, and the index that they are extracted through."""

from pathlib import Path

from ontocarve.extraction.folder import OpenFragment
from ontocarve.extraction.index import LocalityIndex
from ontocarve.owl.stored import StoredOntology
from ontocarve.store.parsed import AXIOMS_FILE, LOCALITY_FILE
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store

KIND = "fragment"


def open_fragment(store: Store, fragment: Resource) -> OpenFragment:
    return store.opened(fragment.require_ready(), OpenFragment)


def locality_index(folder: Path) -> LocalityIndex:
    """For `OpenOntology.opened`."""
    return LocalityIndex.open(folder / LOCALITY_FILE, StoredOntology(folder / AXIOMS_FILE))
