"""Several sources as one, with exclusions and base IRIs."""

import pytest
from msgspec.structs import replace

from ontocarve.extraction.combining import bases_by_source, store_combined
from ontocarve.extraction.guarantee import Guarantee
from ontocarve.extraction.index import LocalityIndex
from ontocarve.formats.reading import read_upload
from ontocarve.formats.writing import write
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from ontocarve.owl.name_index import store_name_index
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.terms import Terms
from ontocarve.owl.vocabulary import OBO
from tests.formats.round_trip import canonical
from tests.modules.documents import NAMESPACE, axiom_set, fragment_of, iris, ontology
from tests.oracles.robot import robot
from tests.random_ontologies import NAMESPACE as RANDOM
from tests.random_ontologies import random_ontology

PETS = """SubClassOf(:Cat :Feline) SubClassOf(:Cat ObjectSomeValuesFrom(:eats :Feline))
    AnnotationAssertion(rdfs:label :Feline "feline") AnnotationAssertion(rdfs:seeAlso :Cat :Feline)"""
WILD = """SubClassOf(:Feline :Felid) SubClassOf(:Felid :Mammal)
    SubClassOf(:Felid ObjectSomeValuesFrom(:has :Claw))"""


@pytest.fixture
def source(tmp_path_factory):
    def stored(*documents):
        folder = tmp_path_factory.mktemp("source")
        store_ontology(folder / "axioms", documents)
        store_name_index(folder / "names", StoredOntology(folder / "axioms"))
        return Terms(folder / "names", StoredOntology(folder / "axioms"))

    return stored


@pytest.fixture
def combined(source, tmp_path_factory):
    def stored(*ontologies, **options):
        path = tmp_path_factory.mktemp("combined") / "axioms"
        store_combined(path, [source(each) for each in ontologies], **options)
        return StoredOntology(path)

    return stored


def logic(axioms):
    return {ax.bare(axiom) for axiom in axioms if isinstance(axiom, ax.LogicalAxiom)}


@pytest.mark.parametrize("seed", range(8))
def test_merging_the_arrays_gives_what_storing_the_union_gives(source, combined, seed):
    first, second = (
        random_ontology(n, "everything", size=30, annotated=True, without=(ex.AnonymousIndividual,))
        for n in (seed, seed + 100)
    )
    second.axioms.extend(first.axioms[::2])
    merged, union = combined(first, second), source(first, second).ontology
    assert merged.counts() == union.counts()
    assert merged.documents == union.documents
    assert all(set(merged.load(n).axioms) == set(union.load(n).axioms) for n in (0, 1))
    assert len(merged.load().axioms) == len(union.load().axioms)


def test_anonymous_individuals_stay_apart(combined):
    one = ontology('ClassAssertion(:Cat _:x) AnnotationAssertion(:name _:x "x")')
    two = ontology('ClassAssertion(:Dog _:y) AnnotationAssertion(:name _:y "y")')
    same_name = ontology('ClassAssertion(:Dog _:x) AnnotationAssertion(:name _:x "y")')
    assert canonical(combined(one, same_name).load().axioms) == canonical(one.axioms + two.axioms)


def test_each_source_is_a_root_and_may_answer_anothers_import(source, tmp_path):
    pets = replace(ontology(PETS), imports=("urn:wild",))
    wild = replace(ontology(WILD), iri="urn:wild", imports=("urn:up",))
    store_combined(
        tmp_path / "c",
        [source(pets), source(wild, replace(ontology("SubClassOf(:Mammal :Up)"), iri="urn:up"))],
    )
    stored = StoredOntology(tmp_path / "c")
    assert Guarantee("consequence-exact").on(stored).word == "consequence-exact"
    module = fragment_of(
        LocalityIndex.build(stored), tmp_path / "f", iris("Cat"), type="bot", imports="exclude"
    )
    assert set(module.axioms()) == logic(axiom_set(PETS + WILD))


@pytest.mark.parametrize("exclude", [[f"<{NAMESPACE}Fel*>"], [":Feli?", "feline"], ["<~.*#Feli(d|ne)>"]])
def test_an_excluded_class_hands_down_its_superclasses_across_sources(combined, exclude):
    stored = combined(ontology(PETS), ontology(WILD), exclude=exclude)
    assert set(stored.load().axioms) == axiom_set(
        "SubClassOf(:Cat :Mammal) SubClassOf(:Cat ObjectSomeValuesFrom(:has :Claw))"
    )
    assert "Fel" not in "".join(stored.iris)
    guarantee = Guarantee("consequence-exact").on(stored)
    assert (guarantee.word, "excluding 2 terms" in guarantee.preserves) == ("approximate", True)


def test_what_matches_nothing_is_named(combined):
    with pytest.raises(InputError, match=r"matches GO:\*, Dog\."):
        combined(ontology(PETS), exclude=["GO:*", "Cat", "Dog"])
    with pytest.raises(InputError, match="starts with urn:x"):
        combined(ontology(PETS), base_iris=[["urn:x"]])


def test_a_base_iri_that_is_named_after_a_source_is_for_that_source(source):
    a, b = (
        source(replace(ontology("SubClassOf(:A_1 :B_1) SubClassOf(:B_1 :C_1)", OBO), iri=OBO + name))
        for name in ("a.owl", "b/b-base.owl")
    )
    assert bases_by_source([a, b], [OBO + "A_", "B", "C:"]) == [[OBO + "A_", "C:"], ["B", "C:"]]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_robot_removes_the_same_logic(combined, tmp_path, seed):
    whole = random_ontology(
        seed,
        "everything",
        size=300,
        classes=40,
        without=(ex.AnonymousIndividual, ax.DLSafeRule, ax.SubDataPropertyOf),
    )
    # ROBOT's stack overflows on a cycle among removed terms, and it links a data property's parents.
    links = [axiom for axiom in whole.axioms if hasattr(axiom, "sub")]
    upward = {
        axiom for axiom in links if type(axiom.sub) is type(axiom.sup) and repr(axiom.sub) >= repr(axiom.sup)
    }
    # It also passes over a removed parent that is stated to be equivalent, whose superclasses we keep.
    same = [set(axiom.operands) for axiom in whole.axioms if isinstance(axiom, ax.EquivalentClasses)]
    upward |= {axiom for axiom in links if any({axiom.sub, axiom.sup} <= sides for sides in same)}
    whole = replace(whole, axioms=[axiom for axiom in whole.axioms if axiom not in upward])
    with (tmp_path / "whole.ofn").open("wb") as out:
        write(whole, "ofn", out)
    starts = [RANDOM + start for start in ("C1", "r1", "i1")]
    external = ["--axioms", "external", "--preserve-structure", "false", "--trim", "false"]
    robot(tmp_path, "convert", "-i", "whole.ofn", "-o", "read.ofn")
    robot(
        tmp_path, "remove", "-i", "read.ofn", *(f"--base-iri={s}" for s in starts), *external, "-o", "own.ofn"
    )
    robot(
        tmp_path,
        "remove",
        "-i",
        "read.ofn",
        "--select",
        " ".join(f"<{s}*>" for s in starts),
        "-o",
        "rest.ofn",
    )
    read, own, rest = (read_upload(tmp_path / f"{name}.ofn").documents[0] for name in ("read", "own", "rest"))
    assert set(combined(read, base_iris=[starts]).axioms()) == logic(own.axioms)
    assert set(combined(read, exclude=[f"{start}*" for start in starts]).axioms()) == logic(rest.axioms)
