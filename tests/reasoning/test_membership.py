from random import Random

import pytest

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.rules import BuiltInAtom
from ontocarve.owl.signature import parts
from ontocarve.reasoning.hermit import Reasoner, Verdict, membership
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.reasoning.hermit.clashes import find_clash
from ontocarve.reasoning.hermit.membership import Memberships
from tests.random_ontologies import random_ontology
from tests.reasoning.cases import NS, PIGEONS, axioms
from tests.shared_reasoner import shared_reasoner


def inconsistent(axioms):
    verdict = shared_reasoner().load(axioms).consistency()
    assert verdict is not Verdict.UNDETERMINED
    return verdict is Verdict.REFUTED


def plain_cell(axioms, feature, individual):
    """By loading the ontology afresh with each assertion, which shares no shortcut with the table."""
    if inconsistent([*axioms, ax.ClassAssertion(ex.ObjectComplementOf(feature), individual)]):
        return Cell.IN
    return Cell.OUT if inconsistent([*axioms, ax.ClassAssertion(feature, individual)]) else Cell.UNKNOWN


def populated(seed, profile):
    """A random ontology with more assertions, and some of its class expressions."""
    random = Random(seed)
    stated = random_ontology(seed, profile, size=8, classes=4, without=(BuiltInAtom,)).axioms
    inside = sorted(set(parts(*stated)), key=repr)
    expressions = [part for part in inside if isinstance(part, ex.ClassExpression)] + [ex.THING]
    properties = [part for part in inside if isinstance(part, ex.ObjectProperty) and "random" in part.iri]
    people = [ex.NamedIndividual(f"{NS}p{number}") for number in range(3)]
    stated += [ax.ClassAssertion(random.choice(expressions), person) for person in people]
    stated += [ax.ObjectPropertyAssertion(r, *random.sample(people, 2)) for r in properties]
    stated += [ax.DisjointClasses(tuple(random.choices(expressions, k=2)))]
    return stated, random.choices(expressions, k=4)


def table_of(theory, features):
    individuals = [entity for entity in theory.signature if isinstance(entity, ex.NamedIndividual)]
    return individuals, Memberships(theory, individuals).columns(features).tolist()


@pytest.mark.parametrize("profile", ["EL", "ALC", "SROIQ", "everything"])
def test_cells_agree_with_plain_consistency_checks(profile):
    seen = set()
    for seed in range(6):
        stated, features = populated(seed, profile)
        if not inconsistent(stated):
            individuals, table = table_of(shared_reasoner().load(stated), features)
            assert table == [[plain_cell(stated, f, a) for a in individuals] for f in features], seed
            seen.update(*table)
    assert seen == {Cell.IN, Cell.OUT, Cell.UNKNOWN}


def test_the_summary_changes_no_cell(monkeypatch):
    chains = " ".join(
        f"ClassAssertion(:A :a{i}) ClassAssertion(:A :b{i}) ObjectPropertyAssertion(:r :a{i} :b{i})"
        for i in range(20)
    )
    stated = axioms(f"{chains} SubClassOf(:B ObjectAllValuesFrom(:r ObjectComplementOf(:A)))")
    features = [ex.Class(NS + "B"), ex.ObjectAllValuesFrom(ex.ObjectProperty(NS + "r"), ex.Class(NS + "A"))]
    monkeypatch.setattr(membership, "SUMMARY_FROM", 0)
    _, table = table_of(shared_reasoner().load(stated), features)
    assert table == [[Cell.OUT] * 20 + [Cell.UNKNOWN] * 20, [Cell.UNKNOWN] * 40]


def test_equality_by_cases_is_found_and_a_mere_choice_is_not():
    theory = shared_reasoner().load(
        axioms("""SameIndividual(:a :b) ClassAssertion(ObjectOneOf(:a :b) :c)
        ClassAssertion(ObjectOneOf(:a :e) :d)""")
    )
    first, decided = Memberships(theory, [ex.NamedIndividual(NS + name) for name in "abcde"]).equals()
    assert (first.tolist(), decided) == ([0, 0, 0, 3, 4], True)


def test_a_hard_feature_stays_undetermined_and_spares_the_others(monkeypatch):
    monkeypatch.setattr(membership, "ROUNDS", 1)
    with Reasoner() as reasoner:
        theory = reasoner.load(axioms(PIGEONS + "ClassAssertion(:A :a) DisjointClasses(:A :B)"))
        memberships = Memberships(theory, [ex.NamedIndividual(NS + "a")])
        reasoner.time_limit = 1
        table = memberships.columns([ex.Class(NS + name) for name in ("Crowded", "A", "B", "C")])
    assert table.ravel().tolist() == [Cell.UNDETERMINED, Cell.IN, Cell.OUT, Cell.UNKNOWN]


def test_nothing_is_unknown_beside_an_unsupported_axiom():
    stated = axioms("TransitiveObjectProperty(:r) FunctionalObjectProperty(:r) ClassAssertion(:A :a)")
    _, table = table_of(shared_reasoner().load(stated), [ex.Class(NS + "A"), ex.Class(NS + "B")])
    assert table == [[Cell.IN], [Cell.UNDETERMINED]]


def test_a_clash_is_inconsistent_and_minimal():
    ontologies = (populated(seed, "SROIQ")[0] for seed in range(20))
    clashes = [find_clash(shared_reasoner(), stated) for stated in ontologies if inconsistent(stated)]
    assert clashes
    for clash in clashes:
        assert clash.minimal and inconsistent(clash.axioms)
        assert not any(inconsistent(set(clash.axioms) - {axiom}) for axiom in clash.axioms)
