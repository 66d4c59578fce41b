"""Real topics, with ELK as the judge. benchmarks/carving.py does the same on the large ontologies."""

import pytest

import ontocarve
from ontocarve.formats import functional
from ontocarve.owl.expressions import Class, ObjectProperty
from ontocarve.reasoning.el.profile import is_plain_el
from tests.oracles.facts import facts, paths, unproved
from tests.subontologies.judging import broken_rules, logical, source_of, with_existentials


@pytest.mark.slow
@pytest.mark.parametrize("name", ["envo-ice", "galen-heart"])
def test_a_topic_is_carved_small_and_whole(corpus, tmp_path, monkeypatch, name):
    monkeypatch.setenv("ONTOCARVE_CACHE_DIR", str(tmp_path))
    topic = corpus / "signatures" / f"{name}.txt"
    ontology, terms = ontocarve.load(source_of(topic), ignore_missing_imports=True), topic.read_text().split()
    carved, interpolant = ontology.carve(terms=terms), ontology.interpolant(terms=terms)
    source, subontology, facts_only = (
        logical(functional.parse(each.text()).axioms) for each in (ontology, carved, interpolant)
    )
    focus = {Class(term.iri) for term in carved.signature if term.kind == "class"}
    assert carved.counts.classes <= 3 * len(focus)
    assert not any(broken_rules(source, subontology, focus).values())

    roles = [ObjectProperty(term.iri) for term in interpolant.signature if term.kind == "object_property"]
    (expected,) = facts([source], focus, paths(focus, roles, 1) + paths(focus, roles[:6], 2))
    (kept,) = facts([facts_only], focus, (expression for _, expression in expected))
    assert len(expected) > 2 * len(focus)
    assert (expected - kept, interpolant.helpers) == (set(), [])
    assert len(facts_only) <= 4 * len(focus)
    assert unproved(filter(is_plain_el, facts_only), with_existentials(source)) == []
