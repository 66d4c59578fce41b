"""Writes every ontology of the corpus in every syntax, and reads it back with our reader and OWL API's.

    python -m benchmarks.round_trip [PATTERN ...]

A pattern picks files of ONTOCARVE_CORPUS, as 'classic/*' does. A change in our own reading fails.
"""

import gc
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.reporting import corpus, print_table
from ontocarve.formats.reading import read_upload
from ontocarve.formats.writing import FORMATS
from ontocarve.owl.axioms import LogicalAxiom
from ontocarve.owl.coded import coded_document
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from tests.formats.round_trip import (
    OWL_API_NAMES,
    UNCHANGED,
    Changes,
    changes_in_owl_api,
    changes_on_rereading,
    written,
)
from tests.oracles.owlapi import LIGHT_JVM, OwlApi, OwlApiError

PATTERNS = [f"{folder}/*" for folder in ("abox", "bioportal", "classic", "robot", "syntaxes", "w3c", "large")]
COLUMNS = ("files", "axioms", "left out", "of those, logical", "files unchanged", "same logic in OWL API")


def main() -> None:
    paths = [path for pattern in sys.argv[1:] or PATTERNS for path in sorted(corpus().glob(pattern))]
    totals: dict[str, Counter[str]] = {syntax: Counter() for syntax in FORMATS}
    notes: list[str] = []
    gc.disable()
    with OwlApi(*LIGHT_JVM) as oracle, TemporaryDirectory() as scratch:
        for path in (path for path in paths if path.suffix in (".gz", ".zip")):
            print(path.name, file=sys.stderr)
            store_ontology(
                file := Path(scratch, f"{path.parent.name}-{path.name}"),
                read_upload(path, ignore_missing_imports=True).documents,
            )
            stored = StoredOntology(file)
            axioms = (ontology := stored.load()).axioms
            for syntax, total in totals.items():
                content, left_out = written(coded_document(stored), syntax)
                logical = sum(isinstance(axiom, LogicalAxiom) for axiom in left_out)
                total.update(dict(zip(COLUMNS, (1, len(axioms), len(left_out), logical), strict=False)))
                found = {COLUMNS[-2]: changes_on_rereading(ontology, syntax, content, left_out)}
                if syntax in OWL_API_NAMES:
                    try:
                        found[COLUMNS[-1]] = changes_in_owl_api(oracle, ontology, syntax, content, left_out)
                    except OwlApiError as error:
                        found[COLUMNS[-1]] = Changes([f"refused: {' '.join(str(error).split())}"], [])
                for column, changes in found.items():
                    total[column] += changes == UNCHANGED
                    if changes != UNCHANGED:
                        notes.append(_note(f"{path.name} as {syntax}, not {column}", changes))
                        print(notes[-1], file=sys.stderr)
                gc.collect()

    print_table(
        ("syntax", *COLUMNS),
        (
            (FORMATS[syntax].title, *(total.get(column, "cannot read") for column in COLUMNS))
            for syntax, total in totals.items()
        ),
    )
    print(*notes, sep="\n")
    sys.exit(any(total[COLUMNS[-2]] < total["files"] for total in totals.values()))


def _note(title: str, changes: Changes) -> str:
    sides = (
        f"{len(axioms)} {side}, as `{axioms[0][:700]}`"
        for side, axioms in changes._asdict().items()
        if axioms
    )
    return f"- {title}: {'; '.join(sides)}"


if __name__ == "__main__":
    main()
