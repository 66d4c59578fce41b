"""ROBOT's options and methods: on small cases, and against the outputs that ROBOT publishes."""

import json

import pytest

from ontocarve.extraction.modules import extract, guarantee_of
from ontocarve.extraction.options import ModuleOptions
from ontocarve.extraction.scope import OverBudget
from ontocarve.formats.reading import read_upload
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from ontocarve.owl.signature import signature
from ontocarve.owl.vocabulary import RDFS, is_reserved
from ontocarve.reasoning.hermit import Verdict
from tests.modules.documents import axiom_set, fragment_of, indexed, iris, ontology
from tests.random_ontologies import NAMESPACE, random_ontology, random_signature
from tests.shared_reasoner import shared_reasoner

TREE = """
    SubClassOf(:Kitten :Cat) SubClassOf(:Cat :Feline) SubClassOf(:Feline :Mammal) SubClassOf(:Mammal :Animal)
    SubClassOf(:Dog :Mammal) SubClassOf(:Animal :Being) SubClassOf(:Feline ObjectSomeValuesFrom(:has :Claw))
    EquivalentClasses(:Puppy ObjectIntersectionOf(:Dog ObjectSomeValuesFrom(:has :MilkTooth)))
    SubObjectPropertyOf(:has :relatesTo) SubAnnotationPropertyOf(:nickname rdfs:label)
"""
PEOPLE = """
    EquivalentClasses(:Founder ObjectOneOf(:ada)) ClassAssertion(:Founder :bo) ClassAssertion(:Chemist :ada)
    ObjectPropertyAssertion(:knows :bo :cy) ObjectPropertyAssertion(:knows :cy :bo) ClassAssertion(:Cook :cy)
"""


@pytest.fixture
def logic(tmp_path):
    def extracted(text, names, **options):
        index = indexed(tmp_path / "source", ontology(text))
        return set(fragment_of(index, tmp_path / "fragment", iris(names), **options).axioms())

    return extracted


def chains(*paths):
    classes = ([ex.THING if name == "owl:Thing" else ex.Class(name) for name in iris(path)] for path in paths)
    return {axiom for chain in classes for axiom in map(ax.SubClassOf, chain, chain[1:])}


@pytest.mark.parametrize(
    ("terms", "options", "paths"),
    [
        ("Cat", {}, ["Cat Feline Mammal Animal Being owl:Thing"]),
        ("Cat Puppy", {"upper": iris("Animal")}, ["Cat Feline Mammal Animal", "Puppy Dog Mammal"]),
        (
            "Cat Puppy",
            {"upper": iris("Animal"), "intermediates": "minimal"},
            ["Cat Mammal Animal", "Puppy Mammal"],
        ),
        ("Cat Puppy", {"upper": iris("Animal"), "intermediates": "none"}, ["Cat Animal", "Puppy Animal"]),
        ("Cat", {"upper": iris("Animal Mammal"), "intermediates": "none"}, ["Cat Mammal"]),
        ("Dog", {"upper": [ex.THING.iri]}, ["Dog Mammal Animal Being owl:Thing"]),
        ("", {"branch_from": [ex.THING.iri]}, ["Kitten Cat Feline Mammal Animal Being", "Puppy Dog Mammal"]),
        ("", {"branch_from": iris("Mammal")}, ["Kitten Cat Feline Mammal", "Puppy Dog Mammal"]),
        ("", {"branch_from": iris("Mammal"), "intermediates": "none"}, ["Kitten Mammal", "Puppy Mammal"]),
    ],
)
def test_mireot(logic, terms, options, paths):
    assert logic(TREE, terms, type="mireot", **options) == chains(*paths)


def test_mireot_ends_on_a_cycle(logic):
    assert logic("SubClassOf(:A :B) SubClassOf(:B :A)", "A", type="mireot") == chains("A B A")


def test_mireot_follows_properties_of_every_kind(tmp_path):
    index = indexed(tmp_path / "source", ontology(TREE))
    found = fragment_of(index, tmp_path / "fragment", iris("has nickname"), type="mireot").load().axioms
    assert {axiom for axiom in found if not isinstance(axiom, ax.Declaration)} == axiom_set("""
        SubObjectPropertyOf(:has :relatesTo) SubObjectPropertyOf(:relatesTo owl:topObjectProperty)
        SubAnnotationPropertyOf(:nickname rdfs:label)""")


def test_minimal_intermediates_hand_their_restrictions_down(logic):
    expected = chains("Kitten Being") | axiom_set("""
        SubClassOf(:Kitten ObjectSomeValuesFrom(:has :Claw)) SubObjectPropertyOf(:has :relatesTo)""")
    assert logic(TREE, "Kitten", type="bot", intermediates="minimal") == expected


def test_no_intermediates_keeps_what_the_terms_use(logic):
    expected = chains("Feline Mammal") | axiom_set("""
        SubClassOf(:Feline ObjectSomeValuesFrom(:has :Claw)) SubObjectPropertyOf(:has :relatesTo)""")
    assert logic(TREE, "Feline", type="bot", intermediates="none") == expected


@pytest.mark.parametrize(
    ("individuals", "assertions"),
    [
        ("include", PEOPLE),
        ("minimal", "ClassAssertion(:Founder :bo) ObjectPropertyAssertion(:knows :bo :cy)"),
        ("definitions", "ClassAssertion(:Chemist :ada)"),
        ("exclude", ""),
    ],
)
def test_individuals(logic, individuals, assertions):
    expected = axiom_set(f"EquivalentClasses(:Founder ObjectOneOf(:ada)) {assertions}")
    assert logic(PEOPLE, "Founder", type="bot", individuals=individuals) == expected


def test_a_subset_spans_gaps_and_drops_what_is_redundant(logic):
    parts = """
        TransitiveObjectProperty(:in) SubObjectPropertyOf(:tipOf :in) SubClassOf(:Thumb :Digit)
        SubClassOf(:Digit ObjectSomeValuesFrom(:tipOf :Hand)) SubClassOf(:Hand ObjectSomeValuesFrom(:in :Arm))
        SubClassOf(:Arm :Limb) SubClassOf(:Limb ObjectSomeValuesFrom(:in :Body))
        EquivalentClasses(:LimbPart ObjectSomeValuesFrom(:in :Limb))"""
    expected = axiom_set("""
        TransitiveObjectProperty(:in) SubClassOf(:Thumb :LimbPart)
        SubClassOf(:Thumb ObjectSomeValuesFrom(:in :Arm)) SubClassOf(:Arm ObjectSomeValuesFrom(:in :Body))
        SubClassOf(:Thumb ObjectSomeValuesFrom(:in :LimbPart))
        SubClassOf(:LimbPart ObjectSomeValuesFrom(:in :Body))""")
    assert logic(parts, "Thumb Arm Body LimbPart in", type="subset") == expected


def test_a_subset_has_just_the_relations_that_hermit_finds(tmp_path):
    roles = """SubObjectPropertyOf(ObjectPropertyChain(:r0 :r1 :r0) :r2) TransitiveObjectProperty(:r1)
        SubObjectPropertyOf(:r0 :r1)"""
    proved = 0
    for seed in range(6):
        source = random_ontology(seed, "EL", size=14)
        source.axioms.extend(ontology(roles, NAMESPACE).axioms)
        seeds = random_signature(seed, source, 0.6)
        index = indexed(tmp_path / f"{seed}", source)
        subset = fragment_of(
            index, tmp_path / f"{seed}.subset", [e.iri for e in seeds], type="subset"
        ).axioms()
        assert signature(subset) <= seeds | {ex.THING}
        classes = [entity for entity in seeds if isinstance(entity, ex.Class)]
        supers = classes + [ex.ObjectSomeValuesFrom(r, b) for r in seeds - set(classes) for b in classes]
        questions = [ax.SubClassOf(a, b) for a in classes for b in supers if a != b]
        ours, whole = shared_reasoner().load(subset), shared_reasoner().load(source.axioms)
        verdicts = [whole.entails(question) for question in questions]
        assert [ours.entails(question) for question in questions] == verdicts, seed
        assert Verdict.UNDETERMINED not in verdicts
        assert all(whole.entails(axiom) is Verdict.PROVED for axiom in subset)
        proved += verdicts.count(Verdict.PROVED)
    assert proved > 20


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ({}, "consequence-exact"),
        ({"annotate_with_source": True, "languages": ["en"]}, "consequence-exact"),
        ({"imports": "exclude"}, "root-exact"),
        ({"individuals": "minimal"}, "approximate"),
        ({"intermediates": "none", "imports": "exclude"}, "approximate"),
        ({"individuals": "exclude", "imports": "exclude"}, "root-exact"),
        ({"type": "mireot"}, "hierarchy"),
        ({"type": "subset"}, "relations"),
        ({"type": "subset", "individuals": "exclude"}, "relations"),
    ],
)
def test_an_option_that_gives_up_the_guarantee_changes_it(tmp_path, options, word):
    index = indexed(tmp_path / "source", ontology(TREE), ontology(PEOPLE))
    chosen = ModuleOptions(**{"type": "bot"} | options)
    content = extract(index, index.stored.with_iris(iris("Kitten")), chosen)
    assert guarantee_of(index.stored, chosen, content.trims).word == word


def test_mireot_terms_are_refused_elsewhere(logic):
    with pytest.raises(InputError, match="mireot"):
        logic(TREE, "Cat", upper=iris("Animal"))
    with pytest.raises(InputError, match="`terms`"):
        logic(TREE, "", type="mireot", upper=iris("Animal"))


@pytest.mark.parametrize(
    "options", [{"type": "mireot"}, {"type": "subset"}, {"type": "bot", "intermediates": "none"}]
)
def test_work_over_the_budget_is_refused(tmp_path, options):
    index = indexed(tmp_path / "source", ontology(TREE))
    with pytest.raises(OverBudget):
        extract(index, index.stored.with_iris(iris("Kitten")), ModuleOptions(**options), budget=3)


@pytest.mark.parametrize("number", range(12))
def test_robots_published_outputs(corpus, tmp_path, number):
    case = json.loads((corpus / "robot/cases.jsonl").read_text().splitlines()[number])
    index = indexed(tmp_path / "source", *read_upload(corpus / "robot" / case["input"]).documents)
    ours = fragment_of(index, tmp_path / "fragment", **case["request"]).load()
    robots = read_upload(corpus / "robot" / case["expected"]).documents[0]

    named = {entity.iri for entity in signature(robots.axioms) if not is_reserved(entity.iri)}

    def compared(axiom):
        is_source = isinstance(axiom, ax.AnnotationAssertion) and axiom.property.iri == RDFS + "isDefinedBy"
        # ROBOT also gives a source to built-in names, and none to the subsets, which it leaves out.
        return (is_source and axiom.subject in named) or isinstance(axiom, ax.LogicalAxiom)

    assert set(filter(compared, ours.axioms)) == set(filter(compared, robots.axioms))
    assert (ours.iri, ours.version_iri) == (robots.iri, robots.version_iri)
    assert set(ours.annotations) == set(robots.annotations)


@pytest.mark.parametrize("individuals", ["minimal", "definitions"])
def test_an_individual_that_is_asked_for_keeps_its_assertions(logic, individuals):
    own = 'SubClassOf(:Knife :Tool) ClassAssertion(:Knife :mine) DataPropertyAssertion(:length :mine "12")'
    source = f"{own} ClassAssertion(:Knife :yours) ClassAssertion(:Ship :ferry)"
    assert logic(source, "mine", type="bot", individuals=individuals) == axiom_set(own)


def test_a_subset_keeps_what_a_range_implies(logic):
    source = "SubClassOf(:A ObjectSomeValuesFrom(:r :C)) ObjectPropertyRange(:r :D) SubClassOf(:D :B)"
    assert logic(source, "A r B", type="subset") == axiom_set("SubClassOf(:A ObjectSomeValuesFrom(:r :B))")
