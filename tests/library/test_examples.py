"""Every public method has an example, which gives the same in this process and on a service."""

import doctest
from pathlib import Path

import pytest

import ontocarve
from ontocarve.api.routes.operations import OPERATIONS
from ontocarve.library.methods import Method
from ontocarve.operations.products import ProductResult

METHODS = {
    f"{owner.__name__}.{name}": getattr(owner, name)
    for owner in (ontocarve.Ontology, ontocarve.Fragment)
    for name in dir(owner)
    if not name.startswith("_") and not hasattr(ProductResult, name) and callable(getattr(owner, name))
}


def run_example(function, **names):
    example = doctest.DocTestParser().get_doctest(function.__doc__, names, function.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, bool(attempted)) == (0, True)


@pytest.fixture(scope="module")
def football(leisure):
    return leisure.module(terms=["football"], type="bot")


@pytest.mark.parametrize("name", METHODS)
def test_a_method_s_example(name, leisure, football, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_example(METHODS[name], leisure=leisure, football=football)


def test_the_two_ways_in(cache, service):
    run_example(ontocarve.load, load=ontocarve.load)
    run_example(ontocarve.connect, connect=ontocarve.connect, url=service.url)


def test_every_operation_is_a_method():
    attributes = [*vars(ontocarve.Ontology).values(), *vars(ontocarve.Fragment).values()]
    assert {each.find() for each in attributes if isinstance(each, Method)} == set(OPERATIONS)


def test_the_manual_s_page(cache, service, tmp_path, monkeypatch):
    pytest.importorskip("pandas")
    page = (Path(__file__).parents[2] / "docs/library.md").read_text()
    session = page.replace("http://127.0.0.1:8000", service.url).replace("```", "")
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(session, {}, "library.md", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example) == (0, page.count(">>> "))
    assert [name for name in METHODS if f"`{name.partition('.')[2]}`" not in page] == []
