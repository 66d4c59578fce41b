"""What the axioms look like, and what the limits leave."""

import os
import subprocess
import sys

import pytest

from ontocarve.forgetting import interpolants
from ontocarve.formats.functional import render
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from ontocarve.owl.signature import parts
from ontocarve.reasoning.hermit import Verdict
from tests.forgetting.trials import EXAMPLES, axioms_of, forget, interpolate, meaning, names_in, problem
from tests.shared_reasoner import shared_reasoner

SOME, ALL, AND = "ObjectSomeValuesFrom", "ObjectAllValuesFrom", "ObjectIntersectionOf"
READABLE = {
    "untouched axioms stay verbatim": (
        "SubClassOf(ObjectComplementOf(:B) ObjectComplementOf(:A)) SubClassOf(:A :X)",
        "SubClassOf(ObjectComplementOf(:B) ObjectComplementOf(:A))",
    ),
    "no tautology": ("SubClassOf(:A :X) SubClassOf(:A owl:Thing) SubClassOf(:X :X) SubClassOf(:Y :B)", ""),
    "an equivalence is restored": (
        f"EquivalentClasses(:A {AND}(:B :X)) EquivalentClasses(:X {SOME}(:r :C))",
        f"EquivalentClasses(:A {AND}(:B {SOME}(:r :C)))",
    ),
    "a cycle of names is an equivalence": (
        "SubClassOf(:A :X) SubClassOf(:X :B) SubClassOf(:B :Y) SubClassOf(:Y :A)",
        "EquivalentClasses(:A :B)",
    ),
    "domains and ranges are restored": (
        "ObjectPropertyDomain(:r :X) ObjectPropertyRange(:r :Y) SubClassOf(:X :A) SubClassOf(:Y :B)",
        "ObjectPropertyDomain(:r :A) ObjectPropertyRange(:r :B)",
    ),
    "assertions stay assertions": (
        "ClassAssertion(:X :a) SubClassOf(:X :A) ObjectPropertyAssertion(:p :a :b) SubObjectPropertyOf(:p :r)"
        " ObjectPropertyRange(:p :B)",
        "ClassAssertion(:A :a) ObjectPropertyAssertion(:r :a :b) ClassAssertion(:B :b)",
    ),
    "a conjunct that a superclass implies goes": (
        f"SubClassOf(:A {SOME}(:r :X)) SubClassOf(:X {AND}(:B :C {SOME}(:s :D))) SubClassOf(:B :C)"
        f" SubClassOf(:C {SOME}(:s :D))",
        f"SubClassOf(:A {SOME}(:r :B)) SubClassOf(:B :C) SubClassOf(:C {SOME}(:s :D))",
    ),
    "an inherited axiom goes": (
        f"SubClassOf(:A :B) SubClassOf(:A :X) SubClassOf(:B :X) SubClassOf(:X {SOME}(:r :C))",
        f"SubClassOf(:A :B) SubClassOf(:B {SOME}(:r :C))",
    ),
    "a disjointness stays a group": (
        "DisjointClasses(:A :B :C :X) SubClassOf(:D :X)",
        "DisjointClasses(:A :B :C :D)",
    ),
    "two members of a group that become one are empty": (
        "DisjointClasses(:A :B :X) SubClassOf(:A :X)",
        "SubClassOf(:A owl:Nothing)",
    ),
    "a transitive property closes a cycle": (
        f"TransitiveObjectProperty(:r) SubClassOf(:A :X) SubClassOf(:X {AND}(:B {ALL}(:r :X)))",
        f"TransitiveObjectProperty(:r) SubClassOf(:A :B) SubClassOf(:A {ALL}(:r :B))",
    ),
    "an inverse takes a property's place": (
        f"InverseObjectProperties(:p :r) SubClassOf(:A {SOME}(:p :B)) FunctionalObjectProperty(:p)",
        f"SubClassOf(:A {SOME}(ObjectInverseOf(:r) :B)) InverseFunctionalObjectProperty(:r)",
    ),
    "a chain takes a property's place": (
        f"SubObjectPropertyOf(ObjectPropertyChain(:r :s) :p) SubClassOf({SOME}(:p :A) :B)",
        f"SubClassOf({SOME}(:r {SOME}(:s :A)) :B)",
    ),
    "a data property leaves its domain": (
        'DataPropertyAssertion(:d :a "1"^^xsd:integer) DataPropertyDomain(:d :A)'
        " DataPropertyRange(:d xsd:integer)",
        "ClassAssertion(:A :a)",
    ),
    "a key follows its class down": ("HasKey(:X (:r) ()) SubClassOf(:A :X)", "HasKey(:A (:r) ())"),
}


@pytest.mark.parametrize(("source", "expected"), READABLE.values(), ids=READABLE)
def test_axioms_read_as_a_person_would_write_them(source, expected):
    result = forget(source, "A B C D r s")
    assert sorted(map(render, result.axioms)) == sorted(map(render, axioms_of(expected)))
    assert not result.helpers


def test_sources_name_only_the_axioms_used():
    text = f"SubClassOf(:A :X) SubClassOf(:X :B) SubClassOf(:X {SOME}(:r :C)) SubClassOf(:D :C)"
    assert sorted(forget(text, "A B C D r").sources.values()) == [(0, 1), (0, 2), (3,)]


def test_a_value_outside_a_forgotten_range_is_not_waved_through():
    text = 'DataPropertyAssertion(:d :a "one") DataPropertyRange(:d xsd:integer)'
    for allow_helpers in (True, False):
        result = forget(text, "", allow_helpers=allow_helpers)
        assert shared_reasoner().load(result.axioms).consistency() is Verdict.REFUTED


def test_an_el_source_stays_in_el_where_helpers_remain_anyway():
    text = (
        f"SubClassOf(:A {SOME}(:r :X)) SubClassOf({SOME}(:r :X) :B)"
        f" SubClassOf(:C :Y) SubClassOf(:Y {AND}(:D {SOME}(:r :Y)))"
    )
    for allow_helpers in (True, False):
        result = forget(text, "A B C D r", allow_helpers=allow_helpers)
        assert not any(isinstance(part, ex.ObjectAllValuesFrom) for part in parts(*result.axioms))
    assert axioms_of("SubClassOf(:A :B)")[0] in result.axioms


def test_a_helper_is_fresh_even_if_the_source_holds_an_earlier_one():
    cycle = f"SubClassOf(:A :X) SubClassOf(:X {AND}(:B {SOME}(:r :X)))"
    earlier = forget(cycle, "A B r")
    merged = axioms_of(cycle) + earlier.axioms
    later = interpolate(merged, set(names_in(earlier.axioms)))
    assert later.helpers and later.helpers.keys().isdisjoint(earlier.helpers)


@pytest.mark.parametrize("allow_helpers", [True, False])
def test_the_time_limit_leaves_a_sound_result(allow_helpers):
    text = f"SubClassOf(:A :X) SubClassOf(:X :B) SubClassOf(:C {SOME}(:p :X)) SubClassOf({SOME}(:p :B) :D)"
    result = forget(text, "A B C D", allow_helpers=allow_helpers, seconds=1e-9)
    assert result.timed_out
    source = shared_reasoner().load(axioms_of(text))
    assert {source.entails(meaning(result, axiom)) for axiom in result.axioms} == {Verdict.PROVED}
    if allow_helpers:
        assert (result.level, len(result.helpers)) == ("model-exact", 2)
    else:
        assert (result.level, result.guarantee.is_exact, result.helpers) == ("depth-exact", False, {})
        assert set(result.axioms) == set(axioms_of("SubClassOf(:A :B) SubClassOf(:C :D)"))


def test_a_long_chain_of_subclasses_contracts():
    names = [ex.Class(f"{EXAMPLES}C{number}") for number in range(3000)]
    result = interpolate(list(map(ax.SubClassOf, names, names[1:])), [names[0], names[-1]])
    assert result.sources == {ax.SubClassOf(names[0], names[-1]): tuple(range(2999))}


@pytest.mark.parametrize("allow_helpers", [True, False])
def test_the_deepest_input_gives_output_that_can_be_read_back(allow_helpers):
    def nested(core):
        return f"{SOME}(:r {AND}(:B " * 62 + core + "))" * 62

    text = f"EquivalentClasses(:A {nested(':X')}) SubClassOf(:X {nested(':Y')}) SubClassOf({nested(':Y')} :C)"
    result = forget(text, "A B C r", allow_helpers=allow_helpers)
    assert result.axioms and axioms_of(" ".join(map(render, result.axioms))) == result.axioms


def rendered_results():
    problems = (problem(seed, "everything", size=30, classes=12) for seed in range(12))
    results = (interpolate(*each, allow_helpers) for each in problems for allow_helpers in (True, False))
    return [render(axiom) for result in results for axiom in result.axioms]


def test_another_process_gives_the_same_axioms():
    code = "from tests.forgetting.test_output import rendered_results; print(ascii(rendered_results()))"
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    other = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert other.stdout.strip() == ascii(rendered_results()), other.stderr


def test_a_subsumption_behind_an_inverse_is_stated():
    result = forget(f"SubClassOf(:A {SOME}(:r :X)) SubClassOf({SOME}(:r :X) :B)", "A B r")
    assert result.level == "model-exact" and result.sources[axioms_of("SubClassOf(:A :B)")[0]] is None


def test_nested_exact_cardinalities_are_refused_before_they_double():
    with pytest.raises(InputError, match="nests exact cardinalities"):
        forget("SubClassOf(:A " + "ObjectExactCardinality(1 :r " * 60 + ":X" + ")" * 61, "A r")


def test_a_disjointness_whose_members_collapse_is_still_forgotten():
    source = """DisjointClasses(:X :Y :A :B :C) EquivalentClasses(:X ObjectIntersectionOf(:D :E))
        EquivalentClasses(:Y :D) SubClassOf(:D :E)"""
    result = forget(source, "A B C D E", allow_helpers=False)
    assert set(axioms_of("SubClassOf(:D owl:Nothing) DisjointClasses(:A :B :C)")) <= set(result.axioms)


def test_a_long_chain_becomes_one_axiom_that_knows_every_link():
    result = forget(" ".join(f"SubClassOf(:C{n + 1} :C{n})" for n in range(2000)), "C0 C2000")
    assert result.sources == {axioms_of("SubClassOf(:C2000 :C0)")[0]: tuple(range(2000))}


CYCLE = f"SubClassOf(:D :Y) SubClassOf(:Y {AND}(:C {SOME}(:s :Y)))"
"""No finite interpolant has all of this."""
WITHOUT_HELPERS = {
    "a forgotten property leaves no universal one": (
        f"SubClassOf(:A {SOME}(:p :B)) SubClassOf(:A :C)",
        "SubClassOf(:A :C)",
        "consequence-exact",
    ),
    "unless its filler is empty": (
        f"SubClassOf(:A {SOME}(:p :B)) SubClassOf(:B owl:Nothing)",
        "SubClassOf(:A owl:Nothing) SubClassOf(:B owl:Nothing)",
        "depth-exact",
    ),
    "a stated axiom goes if it is redundant": (
        "SubClassOf(:A :X) SubClassOf(:X :B) SubClassOf(:B :C) SubClassOf(:A :C)",
        "SubClassOf(:A :B) SubClassOf(:B :C)",
        "model-exact",
    ),
    "a universal on an inverse is an existential on the left": (
        f"SubClassOf(:A :X) SubClassOf(:X {ALL}(ObjectInverseOf(:r) :B))",
        f"SubClassOf({SOME}(:r :A) :B)",
        "model-exact",
    ),
    "a union on the left is taken apart": (
        f"SubClassOf(:A :X) SubClassOf(:B :X) SubClassOf({SOME}(:r :X) :C)",
        f"SubClassOf({SOME}(:r :A) :C) SubClassOf({SOME}(:r :B) :C)",
        "model-exact",
    ),
    "a consequence outside EL joins those to a depth": (
        f"{CYCLE} SubClassOf(:A :X) SubClassOf(:X {ALL}(:r :B)) SubObjectPropertyOf(:p :q)",
        f"SubClassOf(:D :C) SubClassOf(:D {SOME}(:s :C)) SubClassOf(:A {ALL}(:r :B))",
        "depth-exact",
    ),
    "and so does a definition": (
        f"{CYCLE} EquivalentClasses(:A {AND}(:B :X)) EquivalentClasses(:X {SOME}(:r :C))",
        f"SubClassOf(:D :C) SubClassOf(:D {SOME}(:s :C)) EquivalentClasses(:A {AND}(:B {SOME}(:r :C)))",
        "depth-exact",
    ),
}


@pytest.mark.parametrize(("source", "expected", "level"), WITHOUT_HELPERS.values(), ids=WITHOUT_HELPERS)
def test_without_helpers_a_result_is_plain(source, expected, level):
    result = forget(source, "A B C D r s", allow_helpers=False, depth=1)
    assert (set(result.axioms), result.level) == (set(axioms_of(expected)), level)


def test_the_universal_property_comes_if_asked_for():
    result = forget(f"SubClassOf(:A {SOME}(:p :B))", "A B", allow_helpers=False, keep_universal=True)
    assert result.axioms == axioms_of(f"SubClassOf(:A {SOME}(owl:topObjectProperty :B))")


def test_a_spent_budget_of_steps_is_no_time_out(monkeypatch):
    monkeypatch.setattr(interpolants, "STEPS_PER_PART", 0)
    monkeypatch.setattr(interpolants, "STEPS_PER_TERM", 0)
    monkeypatch.setattr(interpolants, "STEPS", 1)
    source = f"SubClassOf(:A {SOME}(:r :X)) SubClassOf(:X {SOME}(:r :Y)) SubClassOf(:Y :B)"
    result = forget(source, "A B r", allow_helpers=False)
    assert (result.level, result.timed_out) == ("depth-exact", False)
    assert result.axioms == axioms_of(f"SubClassOf(:A {SOME}(:r {SOME}(:r :B)))")


def test_a_topic_keeps_only_the_individuals_that_it_bears_on():
    strangers = " ".join(f"ClassAssertion(:X :tomato{n})" for n in range(10))
    own = "ClassAssertion(:A :ann) ObjectPropertyAssertion(:r :bo :cy)"
    source = f"{own} {strangers} SubClassOf(:X {ALL}(:r :B)) SubObjectPropertyOf(:p :q)"
    result = forget(source, "A B r", allow_helpers=False)
    assert (set(result.axioms), result.level) == (set(axioms_of(own)), "depth-exact")
    assert len(forget(source, "A B r p q", allow_helpers=False).axioms) == 13
