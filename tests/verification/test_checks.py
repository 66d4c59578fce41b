from itertools import count, product

import pytest

from ontocarve.extraction.guarantee import Guarantee
from ontocarve.extraction.index import LocalityIndex
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.reasoning.hermit import Reasoner, Verdict
from ontocarve.verification.checks import Side
from ontocarve.verification.difference import difference
from ontocarve.verification.fragments import verify
from tests.random_ontologies import random_ontology, random_signature
from tests.reasoning.cases import NS, axioms
from tests.shared_reasoner import shared_reasoner

SOURCE = """SubClassOf(:A :X) SubClassOf(:X :B) SubClassOf(:X ObjectSomeValuesFrom(:r :Y)) SubClassOf(:Y :C)
DisjointClasses(:X :Y) SubClassOf(:D :Y) ClassAssertion(:X :a)"""
KEPT = {
    "hierarchy": "SubClassOf(:D :C)",
    "instances": "ClassAssertion(:B :a)",
    "disjointness": "DisjointClasses(:A :D)",
    "existentials": "SubClassOf(:A ObjectSomeValuesFrom(:r :C))",
}
NAMES = {*(ex.Class(NS + name) for name in "ABCD"), ex.ObjectProperty(NS + "r"), ex.NamedIndividual(NS + "a")}
EXACT = Guarantee("model-exact")


@pytest.fixture
def side(tmp_path):
    numbers = count()

    def stored(stated, reasoner=None):
        path = tmp_path / str(next(numbers))
        store_ontology(path, [Ontology(axioms=axioms(stated) if isinstance(stated, str) else stated)])
        return Side(LocalityIndex.build(StoredOntology(path)), reasoner or shared_reasoner())

    return stored


@pytest.mark.parametrize("lost", [None, *KEPT])
def test_each_check_finds_its_own_kind_of_loss(side, lost):
    fragment = "SubClassOf(:A :B)" + " ".join(axiom for kind, axiom in KEPT.items() if kind != lost)
    checks = verify(side(SOURCE), side(fragment), NAMES, EXACT, {})
    assert [name for name, check in checks.items() if check.verdict is not Verdict.PROVED] == [lost] * bool(
        lost
    )
    assert all(check.proved for name, check in checks.items() if name != lost)
    if lost:
        assert axioms(KEPT[lost])[0] in checks[lost].refuted


def test_an_invented_axiom_is_refuted_and_a_helper_is_read_as_what_it_stands_for(side):
    fragment = "SubClassOf(:A :H) SubClassOf(:H :B) SubClassOf(:B :H)"
    checks = verify(side(SOURCE), side(fragment), NAMES, EXACT, {ex.Class(NS + "H"): ex.Class(NS + "X")})
    assert (checks["soundness"].proved, checks["soundness"].refuted) == (2, axioms("SubClassOf(:B :H)"))


def test_without_time_nothing_is_proved_or_refuted(side):
    with Reasoner(total_time=0) as late:
        source, fragment = side(SOURCE, late), side("SubClassOf(:A :B) SubClassOf(:B :A)", late)
        assert {check.verdict for check in verify(source, fragment, NAMES, EXACT, {}).values()} == {
            Verdict.UNDETERMINED
        }
        found = difference(source, fragment, NAMES)
    assert (found.exists, found.completeness) == (Verdict.UNDETERMINED, "partial")


def test_a_difference_that_no_hierarchy_shows(side):
    first = side("SubClassOf(:A ObjectSomeValuesFrom(:r :X)) SubClassOf(:X ObjectAllValuesFrom(:r :B))")
    second = side("SubClassOf(:A ObjectSomeValuesFrom(:r owl:Thing))")
    found = difference(first, second, NAMES)
    assert found.witnesses == axioms("SubClassOf(:A ObjectSomeValuesFrom(:r ObjectAllValuesFrom(:r :B)))")
    assert found.completeness == "complete"
    assert difference(second, first, NAMES).exists is Verdict.REFUTED


def test_other_inner_names_make_no_difference(side):
    found = difference(side(SOURCE), side(SOURCE.replace(":X", ":Z")), NAMES)
    assert found.exists is Verdict.REFUTED


@pytest.mark.parametrize("profile", ["EL", "ALC", "SROIQ"])
def test_witnesses_are_real_and_complete_ones_explain_every_small_difference(side, profile):
    outcomes = set()
    for seed in range(6):
        ontology = random_ontology(seed, profile, size=6, classes=4, depth=1)
        stated = [axiom for axiom in ontology.axioms if isinstance(axiom, ax.LogicalAxiom)]
        individuals = {name for name in signature(stated) if isinstance(name, ex.NamedIndividual)}
        names = random_signature(seed, ontology, 0.7) | individuals
        found = difference(side(stated), side(stated[2:]), names)
        first, second, mended = map(
            shared_reasoner().load, (stated, stated[2:], stated[2:] + found.witnesses)
        )
        for witness in found.witnesses:
            assert {name for name in signature([witness]) if not name.built_in} <= names
            assert (first.entails(witness), second.entails(witness)) == (Verdict.PROVED, Verdict.REFUTED)
        if found.completeness != "partial":
            classes = [name for name in names if isinstance(name, ex.Class)]
            roles = [name for name in names if isinstance(name, ex.ObjectProperty)]
            above = [*classes, *map(ex.ObjectComplementOf, classes)]
            above += [ex.ObjectSomeValuesFrom(*pair) for pair in product(roles, classes)]
            for axiom in (ax.SubClassOf(*pair) for pair in product(classes, above)):
                assert mended.entails(axiom) is first.entails(axiom), (seed, axiom)
        outcomes.add((found.exists, found.completeness))
    assert (Verdict.PROVED, "complete") in outcomes


def failed(checks):
    return [name for name, check in checks.items() if check.verdict is not Verdict.PROVED]


@pytest.mark.parametrize("lost", [None, *KEPT])
def test_hermit_finds_a_loss_that_el_cannot_derive(side, lost):
    source = SOURCE.replace(":X :B", "ObjectComplementOf(:B) ObjectComplementOf(:X)").replace(
        "SubClassOf(:Y :C)", "SubClassOf(owl:Thing ObjectUnionOf(:C ObjectComplementOf(:Y)))"
    )
    fragment = "SubClassOf(:A :B)" + " ".join(axiom for kind, axiom in KEPT.items() if kind != lost)
    assert failed(verify(side(source), side(fragment), NAMES, EXACT, {})) == [lost] * bool(lost)


NESTED = """SubClassOf(:A ObjectSomeValuesFrom(:r :X)) SubClassOf(:X ObjectSomeValuesFrom(:r :B))
SubClassOf(:X ObjectAllValuesFrom(:r :C))"""
DEFINED = "EquivalentClasses(:A ObjectIntersectionOf(:X ObjectSomeValuesFrom(:r :Y)))"


@pytest.mark.parametrize(
    ("guarantee", "source", "fragment", "lost"),
    [
        (Guarantee("depth-exact", depth=1), NESTED, "", []),
        (Guarantee("depth-exact", depth=2), NESTED, "", ["nested"]),
        (Guarantee("relations"), SOURCE, "SubClassOf(:A :B) SubClassOf(:D :C)", ["existentials"]),
        (Guarantee("definitions"), DEFINED, DEFINED, []),
        (
            Guarantee("definitions"),
            DEFINED,
            DEFINED.replace("EquivalentClasses", "SubClassOf"),
            ["definitions"],
        ),
        (Guarantee("definitions"), f"{DEFINED} SubClassOf(:X :Y)", DEFINED, ["hierarchy"]),
    ],
)
def test_a_guarantee_by_the_el_rules_is_checked_whole(side, guarantee, source, fragment, lost):
    checks = verify(side(source), side(fragment), NAMES, guarantee, {})
    assert checks.keys() >= guarantee.checks
    assert failed({name: checks[name] for name in guarantee.checks}) == lost


def test_a_disjointness_of_unions_needs_no_hermit(side):
    questions = axioms("DisjointClasses(:A ObjectUnionOf(:D :Y)) DisjointClasses(:A ObjectUnionOf(:D :B))")
    check = side(SOURCE).check(questions, with_hermit=False)
    assert (check.proved, check.undetermined) == (1, questions[1:])
