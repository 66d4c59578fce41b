from random import Random

import numpy as np
import pytest

from ontocarve.extraction.grammar import BOTTOM, TOP, AtLeast
from ontocarve.extraction.index import LocalityIndex, store_locality_index
from ontocarve.extraction.modules import extract_module
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import parts, signature
from ontocarve.reasoning.hermit import Verdict
from tests.forgetting.finite_models import Interpretations
from tests.modules.documents import axiom_set, indexed, iris, module_of, ontology
from tests.random_ontologies import PROFILES, random_ontology, random_signature
from tests.shared_reasoner import shared_reasoner

TYPES = ("bot", "top", "star")
EQUALITY = (ax.SameIndividual, ax.DifferentIndividuals)

# Name: (axioms, Σ, what must still follow).
HARD_CASES = {
    "definition": ("EquivalentClasses(:X ObjectIntersectionOf(:A :B)) SubClassOf(:X :C)", "A B C",
        "SubClassOf(ObjectIntersectionOf(:A :B) :C)"),
    "conjunct": ("SubClassOf(:A ObjectIntersectionOf(:B :C))", "A B", "SubClassOf(:A :B)"),
    "global axiom": ("SubClassOf(owl:Thing :X) SubClassOf(:X :B)", "B", "SubClassOf(owl:Thing :B)"),
    "data domain": ("SubClassOf(:A DataMinCardinality(1 :d)) DataPropertyDomain(:d :B)", "A B",
        "SubClassOf(:A :B)"),
    "key": ('''HasKey(:A () (:d)) ClassAssertion(:A :a) ClassAssertion(:A :b) ClassAssertion(:B :a)
        DataPropertyAssertion(:d :a "1") DataPropertyAssertion(:d :b "1")''', "B b", "ClassAssertion(:B :b)"),
    "datatypes": ("""DatatypeDefinition(:D :E) DatatypeDefinition(:E xsd:short)
        SubClassOf(:A DataSomeValuesFrom(:d :D)) SubClassOf(DataSomeValuesFrom(:d xsd:integer) :B)""", "A B",
        "SubClassOf(:A :B)"),
    "a range that is everything": ("""DatatypeDefinition(:D rdfs:Literal)
        SubClassOf(DataAllValuesFrom(:d :D) :A)""", "A", "SubClassOf(owl:Thing :A)"),
    "equality chain": ("""ClassAssertion(:A :a) SameIndividual(:a :b) SameIndividual(:b :c)
        SameIndividual(:c :d) SameIndividual(:d :e)""", "A e", "ClassAssertion(:A :e)"),
    "clash among strangers": ("""SubClassOf(:A :B) SameIndividual(:a :b) SameIndividual(:b :c)
        DifferentIndividuals(:a :c)""", "A", "SubClassOf(:A owl:Nothing)"),
    "no room for strangers": ("""SubClassOf(:A ObjectAllValuesFrom(owl:topObjectProperty ObjectOneOf(:o)))
        DifferentIndividuals(:a :b)""", "A", "SubClassOf(:A owl:Nothing)"),
    "strangers with one key": ('''SubClassOf(owl:Thing DataHasValue(:d "1")) HasKey(owl:Thing () (:d))
        DifferentIndividuals(:a :b) SubClassOf(:A :B)''', "A", "SubClassOf(:A owl:Nothing)"),
    "top property": ("SubClassOf(:A ObjectAllValuesFrom(owl:topObjectProperty :B))", "A B",
        "SubClassOf(:A :B)"),
    "bottom property": ("SubClassOf(:A ObjectSomeValuesFrom(owl:bottomObjectProperty :B))", "A",
        "SubClassOf(:A owl:Nothing)"),
    "disjoint inverse": ("""DisjointObjectProperties(:r ObjectInverseOf(:s))
        SubClassOf(:A ObjectHasSelf(:r)) SubClassOf(:A ObjectHasSelf(:s))""", "A",
        "SubClassOf(:A owl:Nothing)"),
    "disjoint union": ("""DisjointUnion(:X ObjectComplementOf(:Y) ObjectComplementOf(:Z))
        SubClassOf(:A :X) SubClassOf(:A :Y) SubClassOf(:A :Z)""", "A", "SubClassOf(:A owl:Nothing)"),
    "at least two": ("SubClassOf(:A ObjectMinCardinality(2 :r)) SubClassOf(owl:Thing ObjectOneOf(:a))", "A",
        "SubClassOf(:A owl:Nothing)"),
    "at most one": ("SubClassOf(ObjectMaxCardinality(1 :r) :A) SubClassOf(owl:Thing ObjectOneOf(:a))", "A",
        "SubClassOf(owl:Thing :A)"),
    "rule": ("""ClassAssertion(:X :a)
        DLSafeRule(Body(ClassAtom(:X Variable(:x))) Head(ClassAtom(:A Variable(:x))))""", "A a",
        "ClassAssertion(:A :a)"),
}  # fmt: skip


def module(text, names, type):
    axioms = ontology(text).axioms
    return module_of(axioms, [entity for entity in signature(axioms) if entity.iri in iris(names)], type)


@pytest.mark.parametrize("type", TYPES)
@pytest.mark.parametrize("case", HARD_CASES)
def test_hard_cases_keep_their_entailment(case, type):
    text, names, consequence = HARD_CASES[case]
    (question,) = axiom_set(consequence)
    assert shared_reasoner().load(module(text, names, type)).entails(question) is Verdict.PROVED


def test_strangers_stay_out_while_there_is_room_for_them():
    kept = "EquivalentClasses(:A ObjectOneOf(:a)) DifferentIndividuals(:a :b)"
    text = f"{kept} DifferentIndividuals(:b :c) SameIndividual(:c :d)"
    assert set(module(text, "A", "star")) == axiom_set(kept)


def test_a_class_that_is_disjoint_with_itself_is_not_local():
    assert len(module("DisjointClasses(:A :A) DisjointClasses(:A :B)", "A", "star")) == 1


def test_an_individual_clashes_with_itself_only_if_it_is_named_twice():
    found = module("DifferentIndividuals(:a :a) DifferentIndividuals(:b)", "", "star")
    assert set(found) == axiom_set("DifferentIndividuals(:a :a)")


def test_nothing_gives_nothing():
    assert module_of([], [ex.THING]) == []


def test_a_chain_far_deeper_than_the_stack(tmp_path):
    classes = [ex.Class(f"urn:c{number:04}") for number in range(3000)]
    index = indexed(tmp_path / "o", Ontology(axioms=list(map(ax.SubClassOf, classes, classes[1:]))))
    assert len(extract_module(index, index.stored.find_all(classes[::2000])).axiom_ids) == 2000


def holds(condition, entities):
    if isinstance(condition, AtLeast):
        return sum(holds(operand, entities) for operand in condition.operands) >= condition.needed
    return condition is True or condition in entities


def by_definition(axioms, seeds, grammars):
    """The least fixpoint, and for a star module the greatest one around it, with no index."""
    before = None
    while axioms != before:
        before = axioms
        for grammar in grammars:
            found = set()
            while more := {
                a for a in axioms - found if holds(grammar.non_local(a), seeds | signature(found))
            }:
                found |= more
            axioms = found
    return axioms


@pytest.mark.parametrize("profile", PROFILES)
def test_the_stored_index_computes_the_definition(profile, tmp_path):
    for seed in range(25):
        source = random_ontology(seed, profile, size=25, classes=20, without=(ax.DifferentIndividuals,))
        stored = indexed(tmp_path / f"{seed}", source).stored
        store_locality_index(tmp_path / f"{seed}.index", stored)
        index, seeds = (
            LocalityIndex.open(tmp_path / f"{seed}.index", stored),
            random_signature(seed, source, 0.15),
        )
        for type, grammars in zip(TYPES, ([BOTTOM], [TOP], [BOTTOM, TOP]), strict=True):
            expected = by_definition(set(stored.axioms()), seeds, grammars)
            found = extract_module(index, stored.find_all(seeds), type)
            assert (
                set(stored.axioms(found.axiom_ids)) == expected == set(module_of(source.axioms, seeds, type))
            )
            assert np.array_equal(found.entity_ids, np.sort(stored.find_all(seeds | signature(expected))))


def test_every_small_model_of_a_module_extends_to_the_source():
    checked = 0
    for seed in range(500):
        source = random_ontology(seed, size=4, classes=4, without=(*EQUALITY, ex.AnonymousIndividual))
        axioms = [a for a in source.axioms if isinstance(a, ax.LogicalAxiom) and not has_data(a)]
        seeds = random_signature(seed, source)
        worlds = Interpretations(axioms, seeds, 1 + seed % 2, Random(seed))
        if worlds.fits:
            expected = worlds.projected(worlds.models(axioms))
            for type in TYPES:
                found = module_of(axioms, seeds, type)
                assert worlds.projected(worlds.models(found)) == expected, (seed, type)
                checked += bool(expected) and len(found) < len(axioms)
    assert checked > 300


def has_data(axiom):
    return any(isinstance(part, ex.DataProperty | ex.Datatype) for part in parts(axiom))


def consequences(axioms, seeds):
    """HermiT's subsumptions and memberships over Σ."""
    theory = shared_reasoner().load([*axioms, *map(ax.Declaration, seeds)])
    classes = {entity for entity in seeds if isinstance(entity, ex.Class)}
    hierarchy = theory.hierarchy()
    named = classes | {ex.THING, ex.NOTHING}
    return {c: hierarchy.superclasses(c) & named for c in named}, {
        c: theory.instances(c) & seeds for c in classes
    }


@pytest.mark.parametrize("profile", PROFILES)
def test_hermit_finds_the_same_consequences(profile):
    for seed in range(15):
        source = random_ontology(seed, profile, without=(rules.BuiltInAtom,))
        seeds = random_signature(seed, source)
        expected = consequences(source.axioms, seeds)
        for type in TYPES:
            assert consequences(module_of(source.axioms, seeds, type), seeds) == expected, (seed, type)
