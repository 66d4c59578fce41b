"""The commands with no server: the same results as the service's, from a cache that is safe to share."""

import json
import os
import time
from zipfile import ZipFile

import pytest

import ontocarve
from ontocarve.example import EXAMPLE
from ontocarve.formats import reading
from ontocarve.library import cache
from ontocarve.library.imports import with_imports
from ontocarve.store.files import sha256_of
from tests.running import until

TERMS = ["Football", "FootballPlayer"]
EXTRACT = ("extract", "--input", EXAMPLE, "--term", TERMS[0], "--term", TERMS[1], "--method", "BOT")


def served(service, route, format, **request):
    fragment = service.create(f"/v1/ontologies/example/{route}", **request)
    return service.get(f"/v1/fragments/{fragment['id']}/content", params={"format": format}).text


def document(name, *body):
    return f"Prefix(:=<http://example.org/#>) Ontology(<http://example.org/{name}> {' '.join(body)})"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A root, two levels of imports with a cycle, and a catalog that also lists a file nobody imports."""
    monkeypatch.setenv("ONTOCARVE_CACHE_DIR", str(tmp_path / "cache"))
    files = {
        "root.ofn": document("root", "Import(<http://example.org/alias>)", "SubClassOf(:A :B)"),
        "my imports/near.ofn": document("near", "Import(<http://example.org/far>)", "SubClassOf(:B :C)"),
        "far.ofn": document("far", "Import(<http://example.org/root>)", "SubClassOf(:C :D)"),
        "private.ofn": "not an ontology",
    }
    places = {"alias": "my%20imports/near.ofn", "far": "far.ofn", "root": "root.ofn", "other": "private.ofn"}
    entries = "".join(f'<uri name="http://example.org/{name}" uri="{uri}"/>' for name, uri in places.items())
    (tmp_path / "my imports").mkdir()
    for name, text in (files | {"catalog-v001.xml": f"<catalog>{entries}</catalog>"}).items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_two_calls_at_once_after_a_crash_share_one_parse(alone, service):
    crashing = alone.start(*EXTRACT)
    until(lambda: list(alone.cache.glob("*/*/parsed.lock")), pause=0.01)
    crashing.kill()
    alone.finish(crashing)
    assert not list(alone.cache.glob("*/*/parsed"))

    outcomes = [alone.finish(each) for each in [alone.start(*EXTRACT), alone.start(*EXTRACT)]]
    expected = served(service, "modules", "ofn", terms=TERMS, type="bot")
    assert [outcome.out for outcome in outcomes] == [expected, expected], outcomes
    assert len(list(alone.cache.glob("*/*/*/axioms.bin"))) == 1
    assert not list(alone.folder.glob("real*"))


def test_a_repeated_extract_starts_no_service_and_reads_no_syntax(alone, service):
    alone(*EXTRACT)
    outcome = alone(*EXTRACT, "--output", "module.owl", "--json", python=("-X", "importtime"))
    assert (alone.folder / "module.owl").read_text() == served(
        service, "modules", "owl", terms=TERMS, type="bot"
    )
    assert json.loads(outcome.out)["guarantee"] == "consequence-exact"
    imported = {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}
    assert "numpy" in imported
    assert imported.isdisjoint(
        {"fastapi", "sqlalchemy", "httpx", "rich", "scipy", "ontocarve.formats.reading"}
    )


def test_seeds_and_forgetting_need_no_server(alone, service):
    outcome = alone("interpolate", "--input", EXAMPLE, "--seed", "Football", "--size", 6)
    assert outcome.out == served(service, "interpolants", "ofn", seeds=["Football"], size=6), outcome.err


def test_an_unknown_term_is_exit_code_3(alone):
    outcome = alone(*EXTRACT, "--term", "Footbal")
    assert (outcome.code, outcome.out) == (3, "")


def test_imports_come_through_the_catalog(alone, project):
    outcome = alone("extract", "-i", project / "root.ofn", "-t", "A", "-m", "BOT")
    assert "SubClassOf(:C :D)" in outcome.out, outcome.err


def test_only_imported_files_are_bundled_and_only_their_content_counts(project):
    def bundled():
        with with_imports(project / "root.ofn", None) as bundle, ZipFile(bundle) as archive:
            return sha256_of(bundle), {name.rpartition("/")[2] for name in archive.namelist()}

    before, names = bundled()
    assert names == {"catalog-v001.xml", "root.ofn", "near.ofn", "far.ofn"}
    os.utime(project / "far.ofn", (0, 0))
    assert bundled()[0] == before
    (project / "far.ofn").write_text(document("far", "SubClassOf(:C :E)"))
    assert bundled()[0] != before


def test_a_new_entry_removes_those_unused_for_a_month_and_nothing_else(project):
    old, used = cache.entry("0" * 64), cache.entry("1" * 64)
    foreign = old.with_name("notes")
    foreign.mkdir()
    for folder in (old, used, foreign):
        os.utime(folder, (0, time.time() - 31 * 24 * 3600))
    cache.entry("1" * 64)
    new = cache.entry("2" * 64)
    assert set(old.parent.iterdir()) == {used, new, foreign}


def test_a_file_without_imports_beside_a_catalog_is_read_once(project, monkeypatch):
    monkeypatch.setenv("ONTOCARVE_CACHE_DIR", str(project / "cache"))
    files, read_upload = [], reading.read_upload
    monkeypatch.setattr(
        reading, "read_upload", lambda file, **given: files.append(file) or read_upload(file, **given)
    )
    (file := project / "lone.ofn").write_text(document("lone", "SubClassOf(:C :D)"))
    assert ontocarve.load(file).counts.logical_axioms == 1
    assert files == [file]
