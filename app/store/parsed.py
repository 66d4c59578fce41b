"""The files of a parsed ontology. Apart from the catalogue, so that a command can open them quickly."""

from pathlib import Path

from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.terms import Terms

AXIOMS_FILE = "axioms.bin"
NAMES_FILE = "names.bin"
LOCALITY_FILE = "locality.bin"
TERM_SETS_FILE = "term-sets.json"


def open_terms(folder: Path) -> Terms:
    return Terms(folder / NAMES_FILE, StoredOntology(folder / AXIOMS_FILE))
