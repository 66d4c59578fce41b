"""The files of a parsed ontology, and what is known of it."""

from pathlib import Path

from pydantic import Field

from ontocarve.extraction.index import LocalityIndex
from ontocarve.operations.results import Counts, Findings, Row
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.terms import Terms

AXIOMS_FILE = "axioms.bin"
NAMES_FILE = "names.bin"
LOCALITY_FILE = "locality.bin"
TERM_SETS_FILE = "term-sets.json"


class UploadWarning(Row):
    code: str
    detail: str
    count: int
    samples: list[str]


class Parsed(Findings):
    iri: str | None
    version_iri: str | None
    syntax: str
    bytes: int
    counts: Counts
    imported: list[str | None] = Field(
        default=[], description="The IRIs of the documents in its import closure."
    )
    missing_imports: list[str] = Field(default=[], description="Those that `imports=ignore` went on without.")
    warnings: list[UploadWarning] = Field(default=[], description="What was mended or could not be used.")


def open_terms(folder: Path) -> Terms:
    return Terms(folder / NAMES_FILE, StoredOntology(folder / AXIOMS_FILE))


def locality_index(folder: Path) -> LocalityIndex:
    return LocalityIndex.open(folder / LOCALITY_FILE, StoredOntology(folder / AXIOMS_FILE))
