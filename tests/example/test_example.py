import pytest

from ontocarve.example import EXAMPLE
from ontocarve.formats import functional
from ontocarve.owl.axioms import AnnotationAssertion, ClassAssertion, LogicalAxiom
from ontocarve.owl.expressions import Class, NamedIndividual, ObjectComplementOf
from ontocarve.owl.signature import signature
from ontocarve.owl.vocabulary import DEFINITION_PROPERTIES, IN_SUBSET, LABEL
from ontocarve.reasoning.hermit import Verdict
from tests.oracles.owlapi import owlapi
from tests.shared_reasoner import shared_reasoner

LEISURE = "https://example.org/leisure#"
AXIOMS = functional.parse(EXAMPLE.read_text()).axioms


def annotated_with(property):
    return {
        axiom.subject: axiom.value
        for axiom in AXIOMS
        if isinstance(axiom, AnnotationAssertion) and axiom.property.iri == property
    }


@pytest.fixture(scope="module")
def theory():
    return shared_reasoner().load(AXIOMS)


def test_every_class_has_a_label_and_a_definition():
    classes = {entity.iri for entity in signature(AXIOMS) if isinstance(entity, Class)}
    assert len(classes) == 149
    assert classes <= annotated_with(LABEL).keys() & annotated_with(DEFINITION_PROPERTIES[0]).keys()


def test_every_class_is_satisfiable(theory):
    assert theory.consistency() is Verdict.PROVED
    assert not {entity for entity in theory.hierarchy().unsatisfiable if entity.iri.startswith(LEISURE)}


def test_it_is_in_owl_2_dl():
    assert owlapi().load(EXAMPLE, "functional").violations() == []


def test_only_its_definition_ties_the_spray_to_football():
    spray, topics = Class(LEISURE + "MentholSpray"), annotated_with(IN_SUBSET)
    about = [axiom for axiom in AXIOMS if isinstance(axiom, LogicalAxiom) and spray in signature([axiom])]
    assert {topics[entity.iri] for entity in signature(about) if isinstance(entity, Class)} == {
        LEISURE + "medicine_topic"
    }
    assert "football" in annotated_with(DEFINITION_PROPERTIES[0])[spray.iri].text


@pytest.mark.parametrize(
    ("dish", "is_vegetarian", "is_not"),
    [
        ("TomatoSalad", Verdict.PROVED, Verdict.REFUTED),
        ("ChickenCurry", Verdict.REFUTED, Verdict.PROVED),
        ("SoupOfTheDay", Verdict.REFUTED, Verdict.REFUTED),
    ],
)
def test_the_open_world_gives_all_three_answers(theory, dish, is_vegetarian, is_not):
    vegetarian, individual = Class(LEISURE + "VegetarianDish"), NamedIndividual(LEISURE + dish)
    assert theory.entails(ClassAssertion(vegetarian, individual)) is is_vegetarian
    assert theory.entails(ClassAssertion(ObjectComplementOf(vegetarian), individual)) is is_not
