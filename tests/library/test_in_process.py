"""What only `load` promises: few imports, one parse, and nothing left behind."""

import gc
import os
import subprocess
import sys
import tempfile
import time

import pytest

import ontocarve
from ontocarve.example import EXAMPLE
from ontocarve.library import cache as caching


def imported_by(program):
    command = [sys.executable, "-c", f"import sys, ontocarve; {program}; print(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_importing_the_package_imports_nothing_else():
    modules = imported_by("ontocarve.__version__")
    assert {name for name in modules if name.startswith(("ontocarve.", "numpy", "pydantic"))} == set()


@pytest.mark.slow
def test_ranking_and_carving_start_no_service(cache):
    modules = imported_by(f"ontocarve.load({str(EXAMPLE)!r}).module(seeds=['football'], size=9).text()")
    assert "scipy" in modules
    assert modules.isdisjoint({"fastapi", "starlette", "uvicorn", "dbos", "sqlalchemy", "httpx"})


def test_derived_data_is_built_once_and_term_sets_are_not_shared(cache):
    first = ontocarve.load(EXAMPLE)
    first.rank(seeds=["football"])
    first.create_term_set(name="mine", terms=["football"])
    steps = []
    second = ontocarve.load(EXAMPLE, progress=steps.append)
    second.rank(seeds=["football"])
    assert (steps, second.term_sets().total) == ([], 0)


def test_a_fragment_s_files_go_when_it_does(cache, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    leisure = ontocarve.load(EXAMPLE)
    kept = leisure.module(terms=["football"])
    leisure.module(terms=["tennis"])
    assert [each.parent.name for each in tmp_path.glob("*/*/fragment.bin")] == [kept.id]
    del leisure, kept
    gc.collect()
    assert os.listdir(tmp_path) == []


def test_a_file_is_read_again_only_when_it_has_changed(cache, tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "_SETTLED_SECONDS", 0)
    file = tmp_path / "one.ofn"
    file.write_text("Ontology(<urn:a> SubClassOf(<urn:A> <urn:B>))")
    before = file.stat()
    assert ontocarve.load(file).iri == "urn:a"
    with monkeypatch.context() as patch:
        patch.delattr(caching, "sha256_of")
        assert ontocarve.load(file).iri == "urn:a"
    time.sleep(0.02)
    file.write_text("Ontology(<urn:b> SubClassOf(<urn:A> <urn:B>))")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ontocarve.load(file).iri == "urn:b"
