"""A guarantee never says more than what it rests on allows."""

from typing import get_args

import pytest
from msgspec.structs import replace

from ontocarve.extraction.guarantee import Guarantee, Level, missing_imports
from ontocarve.extraction.modules import guarantee_of
from ontocarve.extraction.options import ModuleOptions
from ontocarve.owl.ontology import Ontology
from tests.modules.documents import indexed

EXACT = Guarantee("consequence-exact")


def test_a_module_names_the_import_that_its_source_lacks(tmp_path):
    stored = indexed(tmp_path / "o", Ontology(iri="urn:g", imports=("urn:h",))).stored
    guarantee = guarantee_of(stored, ModuleOptions())
    assert (guarantee.word, guarantee.is_exact) == ("root-exact", False)
    assert "urn:h" in guarantee.preserves and "the source" not in guarantee.preserves


@pytest.mark.parametrize(
    ("imports", "found", "missing"),
    [
        (["urn:a#"], ["urn:a"], ()),
        (["urn:a", "urn:b"], ["urn:a"], ("urn:b",)),
        (["urn:a"], ["urn:renamed-by-a-catalog"], ()),
        (["http://www.w3.org/2002/07/owl"], [], ()),
    ],
)
def test_missing_imports(tmp_path, imports, found, missing):
    documents = [Ontology(iri="urn:root", imports=tuple(imports)), *(Ontology(iri=iri) for iri in found)]
    assert missing_imports(indexed(tmp_path / "o", *documents).stored) == missing


@pytest.mark.parametrize("level", get_args(Level))
def test_a_syntax_that_leaves_axioms_out_voids_any_level(level):
    whole = Guarantee(level, hierarchy_certified=True)
    assert whole.written_as("OBO", 0) == whole
    cut = whole.written_as("OBO", 3)
    assert (cut.word, cut.is_exact, cut.checks) == ("approximate", False, {"soundness"})
    assert "OBO" in cut.preserves and not cut.fields()["hierarchy_certified"]
    assert Guarantee.of_result(cut.fields()) == cut


def test_exact_means_no_helper_and_no_time_out():
    assert EXACT.is_exact and not replace(EXACT, helpers=1).is_exact
    late = replace(EXACT, timed_out=True)
    assert not late.is_exact and "time limit" in late.preserves


def test_the_first_release_s_results_are_read():
    assert Guarantee.of_result({"guarantee": "root-exact"}).word == "root-exact"
    old = Guarantee.of_result({"guarantee": "approximate", "hierarchy_certified": True, "timed_out": True})
    assert old.timed_out and old.checks == {"soundness", "hierarchy", "instances"}
