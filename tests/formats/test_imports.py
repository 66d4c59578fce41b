import gzip
from functools import partial
from itertools import permutations

import pytest

from ontocarve.formats import functional
from ontocarve.formats.imports import EarlierUpload
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from ontocarve.owl.signature import parts
from tests.formats.round_trip import read_bytes, zipped


def source(name, *imports, body="", version=""):
    lines = "".join(f"Import(<http://x/{each}>)\n" for each in imports)
    return (
        f"Prefix(:=<http://x/>)\nOntology(<http://x/{name}> {version}\n{lines}SubClassOf(:{name} :Z){body})\n"
    )


def catalog(**paths):
    entries = "".join(f'<uri name="http://x/{name}" uri="{path}"/>' for name, path in paths.items())
    return f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog"><group>{entries}</group></catalog>'


def uploads(**by_name):
    """Oldest first."""
    return {
        f"http://x/{name}": EarlierUpload(
            name, time, f"http://x/{name}", None, partial(list, map(functional.parse, texts))
        )
        for time, (name, texts) in enumerate(by_name.items())
    }.get


def names(upload):
    root, *imported = (document.iri.removeprefix("http://x/") for document in upload.documents)
    return [root, *sorted(imported)]


def refusal(content, **options):
    with pytest.raises(InputError) as caught:
        read_bytes(content, **options)
    return caught.value


def test_a_missing_import_names_the_iris_and_the_ways_out():
    error = refusal(source("a", "b", "c"))
    assert (error.code, error.fields["imports"]) == ("missing_import", ["http://x/b", "http://x/c"])
    assert all(word in error.detail for word in ("http://x/b", "zip", "Upload", "imports=ignore"))


def test_an_ignored_import_is_a_warning():
    upload = read_bytes(source("a", "b"), ignore_missing_imports=True)
    assert upload.missing_imports == ["http://x/b"]
    assert [(each.code, each.samples) for each in upload.warnings] == [("missing_import", ["http://x/b"])]


def test_a_file_that_an_import_or_catalog_names_is_never_opened(tmp_path):
    local = tmp_path / "b.ofn"
    local.write_text(source("b"))
    assert refusal(f"Ontology(Import(<{local.as_uri()}>))").code == "missing_import"
    for path in (local, local.as_uri(), "../" * 20 + str(local)):
        files = {"a.ofn": source("a", "b"), "catalog-v001.xml": catalog(b=path)}
        assert refusal(zipped(files)).code == "missing_import"


def test_an_ontology_may_import_itself_and_owl():
    assert names(read_bytes(source("a", "a", body="Import(<http://www.w3.org/2002/07/owl>)"))) == ["a"]


def test_a_zip_resolves_by_ontology_and_version_iri():
    files = {
        "1.owl": source("b", "c2"),
        "deep/2": source("a", "b"),
        "3.owl.gz": gzip.compress(source("c", version=":c2").encode()),
    }
    assert names(read_bytes(zipped(files))) == ["a", "b", "c"]


def test_the_catalog_comes_before_iris_and_earlier_uploads():
    files = {
        "top/a.owl": source("a", "b"),
        "top/catalog-v001.xml": catalog(b="./my%20imports/other.owl"),
        "top/my imports/other.owl": source("other"),
        "top/b.owl": source("b"),
    }
    upload = read_bytes(zipped(files), find_import=uploads(b=[source("b")]))
    assert names(upload) == ["a", "other"]
    assert [(each.code, each.samples) for each in upload.warnings] == [("unused_file", ["top/b.owl"])]


def test_a_cycle_is_read_once_from_its_outermost_file():
    files = {"imports/a.owl": source("a", "b"), "b.owl": source("b", "c"), "imports/c.owl": source("c", "a")}
    assert names(read_bytes(zipped(files))) == ["b", "a", "c"]


def test_other_files_in_a_zip_do_not_count():
    files = {
        "a.owl": source("a"),
        "README.md": "# About\n\nText.",
        "index.html": "<!DOCTYPE html><html></html>",
        "package.json": '{"name": "@scope/name"}',
        "context.jsonld": '{"@context": {"x": "http://x/"}}',
        "__MACOSX/._a.owl": b"\0\5\x16\7",
        "check.sparql": "PREFIX x: <http://x/> SELECT * WHERE { ?s ?p ?o }",
    }
    assert names(read_bytes(zipped(files))) == ["a"]


@pytest.mark.parametrize(
    ("files", "code", "cause"),
    [
        ({"a.owl": source("a"), "b.owl": source("b")}, "ambiguous_root", "a.owl, b.owl"),
        ({"a": source("a", "c"), "b": source("b", "c"), "c": source("c")}, "ambiguous_root", "a, b."),
        ({"notes.txt": "nothing"}, "no_ontology", "no readable ontology"),
        ({}, "no_ontology", "no readable ontology"),
        (
            {"a.owl": source("a", "b"), "b.owl": source("b", body="SubClassOf(:A)")},
            "syntax_error",
            "b.owl: Line 3",
        ),
        (
            {"a.owl": source("a", "b"), "b.owl": "version https://git-lfs.github.com"},
            "git_lfs_pointer",
            "b.owl",
        ),
    ],
)
def test_a_bad_zip_names_its_cause(files, code, cause):
    error = refusal(zipped(files))
    assert error.code == code
    assert cause in error.detail


@pytest.mark.parametrize(
    "importer",
    [
        "Prefix: : <http://x/>\nOntology: <http://x/a> Import: <http://x/b>\nClass: A SubClassOf: p min 1",
        "@prefix : <http://x/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
        ":a a owl:Ontology ; owl:imports :b .\n"
        ":A <http://www.w3.org/2000/01/rdf-schema#subClassOf> [a owl:Restriction; owl:onProperty :p; "
        "owl:minCardinality 1] .",
    ],
    ids=["manchester", "turtle"],
)
def test_an_import_decides_the_kind_of_a_name(importer):
    # Padded, so that the importer is met first in the zip.
    declaring = source("c", body="Declaration(DataProperty(:p))" + " " * 1000)
    expected = ax.SubClassOf(ex.Class("http://x/A"), ex.DataMinCardinality(1, ex.DataProperty("http://x/p")))
    from_zip = read_bytes(zipped({"a": importer, "b": source("b", "c"), "c": declaring}))
    from_upload = read_bytes(importer, find_import=uploads(b=[source("b", "c"), declaring]))
    assert expected in from_zip.documents[0].axioms
    assert expected in from_upload.documents[0].axioms


def test_earlier_uploads_bring_their_imports_once():
    earlier = uploads(
        b=[source("b", "d"), source("d")], c=[source("c", "d", "e"), source("d"), source("other")]
    )
    assert names(read_bytes(source("a", "d", "b", "c"), find_import=earlier)) == ["a", "b", "c", "d", "other"]


@pytest.mark.parametrize("order", list(permutations("bce")))
def test_an_iri_means_one_document_whatever_the_order_of_imports(order):
    old, new = (
        source(name, body=body) for name, body in (("c", "SubClassOf(:Old :Z)"), ("d", "SubClassOf(:New :Z)"))
    )
    earlier = uploads(b=[source("b", "c", "d"), old, source("d")], c=[source("c")], e=[source("e", "d"), new])
    upload = read_bytes(source("a", *order), find_import=earlier)
    assert "Old" not in repr(upload.documents)
    assert dict(zip((each.iri[-1] for each in upload.documents), upload.uploads, strict=True)) == {
        "a": None,
        "b": "b",
        "c": "c",
        "d": "e",
        "e": "e",
    }


@pytest.mark.parametrize("root", ["top/b.owl", "b.owl", "http://x/b"])
def test_the_root_can_be_named(root):
    content = zipped({"top/a.owl": source("a", "c"), "top/b.owl": source("b", "c"), "c.owl": source("c")})
    assert names(read_bytes(content, root_name=root)) == ["b", "c"]
    assert "top/a.owl" in refusal(content, root_name="d.owl").detail


def test_a_long_list_of_imports_is_cut_short():
    error = refusal(source("a", *(f"b{number}" for number in range(5000))))
    assert (len(error.fields["imports"]), "and 4,990 more" in error.detail) == (5000, True)


def test_what_an_earlier_upload_went_without_is_missing_again():
    error = refusal(source("a", "b"), find_import=uploads(b=[source("b", "c")]))
    assert error.fields["imports"] == ["http://x/c"]


def test_anonymous_individuals_of_two_documents_stay_apart():
    body = "ClassAssertion(Annotation(:p _:x) :A _:x) ClassAssertion(:B _:imported1)"
    upload = read_bytes(zipped({"a": source("a", "b", body=body), "b": source("b", body=body)}))
    first, second = (
        {part for part in parts(*document.axioms) if isinstance(part, ex.AnonymousIndividual)}
        for document in upload.documents
    )
    assert len(first) == len(second) == 2
    assert first.isdisjoint(second)
