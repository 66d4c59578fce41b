import csv

import pytest

from ontocarve.formats.reading import read_upload
from tests.counting import counts

FOLDERS = ("abox", "bioportal", "classic", "large", "robot", "syntaxes", "w3c")
COUNTED = ("classes", "individuals", "logical_axioms")
# tests/formats/rdf/test_against_owl_api.py shows the axioms.
OWL_API_IS_WRONG = {
    "abox/biopax.owl.gz",
    "classic/bbc-sport.ttl.gz",
    "syntaxes/primer.rdf.gz",
    "syntaxes/primer.ttl.gz",
}


def expected_counts(corpus):
    with (corpus / "expected/counts.tsv").open() as table:
        rows = csv.DictReader(table, delimiter="\t")
        return {row["file"]: [int(row[name]) for name in COUNTED] for row in rows}


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_ontology_loads_with_owl_apis_counts(corpus, folder):
    expected = expected_counts(corpus)
    paths = sorted(path for path in (corpus / folder).iterdir() if path.suffix in (".gz", ".zip"))
    found = {}
    for path in paths:
        name = f"{folder}/{path.name}"
        axioms = read_upload(path, ignore_missing_imports=True).documents[0].axioms
        assert axioms, name
        if name in expected:
            numbers = counts(axioms)
            found[name] = [numbers[each] for each in COUNTED]
    assert paths
    assert found.keys() == {name for name in expected if name.startswith(folder)}
    different = {name for name, numbers in found.items() if numbers != expected[name]}
    assert different == OWL_API_IS_WRONG & found.keys()


@pytest.mark.parametrize(
    ("name", "documents"), [("syntaxes/ro-with-imports.zip", 19), ("robot/imports-nucleus.zip", 2)]
)
def test_zips_load_with_all_their_imports(corpus, name, documents):
    assert len(read_upload(corpus / name).documents) == documents
