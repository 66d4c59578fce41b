"""The files of a parsed ontology, and what is known of it."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from ontocarve.extraction.index import LocalityIndex
from ontocarve.operations.results import Counts, Findings, Row
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.terms import Terms

AXIOMS_FILE = "axioms.bin"
NAMES_FILE = "names.bin"
LOCALITY_FILE = "locality.bin"
TERM_SETS_FILE = "term-sets.json"
MERGED = "merged"
"""The `syntax` of an ontology that was made from others."""

BaseIris = list[str] | list[list[str]]
"""One list for all the sources, or a list for each."""


class Imported(Row):
    iri: str | None
    version_iri: str | None = None
    upload: str | None = Field(
        default=None, description="The id of the earlier upload that it was taken from."
    )
    name: str | None = Field(default=None, description="That upload's name.")


def _as_imported(stored: object) -> object:
    """Release 0.1.0 stored only the IRI."""
    return {"iri": stored} if isinstance(stored, str | None) else stored


class UploadWarning(Row):
    code: str
    detail: str
    count: int
    samples: list[str]

    def __str__(self) -> str:
        sample = "".join(f", such as {sample}" for sample in self.samples[:1])
        return f"{self.detail} ({self.count:,}{sample})"

    @property
    def suggests_damage(self) -> bool:
        """The file may be cut short or contradict itself, which is worth saying at every use."""
        return self.code in ("unfinished_line", "undefined_parent", "conflicting_rows")


class Parsed(Findings):
    iri: str | None
    version_iri: str | None
    syntax: str
    bytes: int
    counts: Counts
    imported: list[Annotated[Imported, BeforeValidator(_as_imported)]] = Field(
        default=[], description="The other documents: its import closure, or its sources with theirs."
    )
    missing_imports: list[str] = Field(
        default=[], description="The imports that were not found, with `imports=ignore`."
    )
    warnings: list[UploadWarning] = Field(
        default=[], description="What the reader repaired or could not use."
    )


def open_terms(folder: Path) -> Terms:
    return Terms(folder / NAMES_FILE, StoredOntology(folder / AXIOMS_FILE))


def locality_index(folder: Path) -> LocalityIndex:
    return LocalityIndex.open(folder / LOCALITY_FILE, StoredOntology(folder / AXIOMS_FILE))
