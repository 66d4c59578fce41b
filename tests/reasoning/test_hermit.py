# ruff: noqa: E501
import pytest

from ontocarve.owl.axioms import SubClassOf
from ontocarve.owl.expressions import NOTHING, THING, Class, NamedIndividual
from ontocarve.reasoning.hermit import Reasoner, Undetermined, Verdict
from tests.reasoning.cases import NS, PIGEONS, axioms
from tests.shared_reasoner import shared_reasoner

# Premises, an axiom that follows from them, and one of the same kind that does not.
CASES = [
    ("SubClassOf(:A :B) SubClassOf(:B :C)", "SubClassOf(:A :C)", "SubClassOf(:C :A)"),
    ("SubClassOf(:A :B) SubClassOf(:B :A) SubClassOf(:B :C)", "EquivalentClasses(:A :B)", "EquivalentClasses(:A :B :C)"),
    ("SubClassOf(:A ObjectComplementOf(:B))", "DisjointClasses(:A :B)", "DisjointClasses(:A :B :C)"),
    ("EquivalentClasses(:A ObjectUnionOf(:B :C) ObjectUnionOf(:B :D)) DisjointClasses(:B :C)", "DisjointUnion(:A :B :C)", "DisjointUnion(:A :B :D)"),
    ("SubObjectPropertyOf(:r :s) SubObjectPropertyOf(:s :t)", "SubObjectPropertyOf(:r :t)", "SubObjectPropertyOf(:t :r)"),
    ("TransitiveObjectProperty(:s) SubObjectPropertyOf(:r :s)", "SubObjectPropertyOf(ObjectPropertyChain(:r :s :r) :s)", "SubObjectPropertyOf(ObjectPropertyChain(:r :r) :r)"),
    ("InverseObjectProperties(:r :s) InverseObjectProperties(:s :t)", "EquivalentObjectProperties(:r :t)", "EquivalentObjectProperties(:r :s)"),
    ("SymmetricObjectProperty(:r)", "InverseObjectProperties(:r :r)", "InverseObjectProperties(:r :s)"),
    ("InverseObjectProperties(:r :s) TransitiveObjectProperty(:r)", "TransitiveObjectProperty(:s)", "TransitiveObjectProperty(:t)"),
    ("InverseObjectProperties(:r :r)", "SymmetricObjectProperty(:r)", "SymmetricObjectProperty(:s)"),
    ("ReflexiveObjectProperty(:r) SubObjectPropertyOf(:r :s)", "ReflexiveObjectProperty(:s)", "ReflexiveObjectProperty(:t)"),
    ("AsymmetricObjectProperty(:r)", "IrreflexiveObjectProperty(:r)", "IrreflexiveObjectProperty(:s)"),
    ("AsymmetricObjectProperty(:s) SubObjectPropertyOf(:r :s)", "AsymmetricObjectProperty(:r)", "AsymmetricObjectProperty(:t)"),
    ("FunctionalObjectProperty(:r) InverseObjectProperties(:r :s)", "InverseFunctionalObjectProperty(:s)", "FunctionalObjectProperty(:s)"),
    ("ObjectPropertyRange(:r :A) ObjectPropertyRange(:s ObjectComplementOf(:A))", "DisjointObjectProperties(:r :s)", "DisjointObjectProperties(:r :t)"),
    ("ObjectPropertyDomain(:r :A) InverseObjectProperties(:r :s)", "ObjectPropertyRange(:s :A)", "ObjectPropertyDomain(:s :A)"),
    ("SubDataPropertyOf(:p :q) SubDataPropertyOf(:q :u)", "SubDataPropertyOf(:p :u)", "SubDataPropertyOf(:u :p)"),
    ("SubDataPropertyOf(:p :q) SubDataPropertyOf(:q :p) SubDataPropertyOf(:q :u)", "EquivalentDataProperties(:p :q)", "EquivalentDataProperties(:p :u)"),
    ("DataPropertyRange(:p xsd:int) DataPropertyRange(:q xsd:string) DataPropertyRange(:u xsd:int)", "DisjointDataProperties(:p :q)", "DisjointDataProperties(:p :u)"),
    ("DataPropertyRange(:p xsd:int)", "DataPropertyRange(:p xsd:integer)", "DataPropertyRange(:p xsd:byte)"),
    ("SubDataPropertyOf(:p :q) DataPropertyDomain(:q :A)", "DataPropertyDomain(:p :A)", "DataPropertyDomain(:u :A)"),
    ("SubDataPropertyOf(:p :q) FunctionalDataProperty(:q)", "FunctionalDataProperty(:p)", "FunctionalDataProperty(:u)"),
    ("HasKey(:B () (:p)) SubClassOf(:A :B)", "HasKey(:A () (:p))", "HasKey(:C () (:p))"),
    ("DisjointClasses(:A :A)", "SubClassOf(:A :B)", "SubClassOf(:B :A)"),
    ("DisjointObjectProperties(:r :r)", "SubObjectPropertyOf(:r :s)", "SubObjectPropertyOf(:s :r)"),
    ("ClassAssertion(:A :a) SubClassOf(:A :B)", "ClassAssertion(:B :a)", "ClassAssertion(:B :b)"),
    ("ClassAssertion(ObjectSomeValuesFrom(:r :A) :a)", "ClassAssertion(:A _:x)", "ClassAssertion(:B _:x)"),
    ("ClassAssertion(ObjectSomeValuesFrom(:r :A) :a)", "ObjectPropertyAssertion(:r :a _:x)", "ObjectPropertyAssertion(:r _:x :a)"),
    ("TransitiveObjectProperty(:r) ObjectPropertyAssertion(:r :a :b) ObjectPropertyAssertion(:r :b :c)", "ObjectPropertyAssertion(:r :a :c)", "ObjectPropertyAssertion(:r :c :a)"),
    ("AsymmetricObjectProperty(:r) ObjectPropertyAssertion(:r :a :b)", "NegativeObjectPropertyAssertion(:r :b :a)", "NegativeObjectPropertyAssertion(:r :a :c)"),
    ('DataPropertyAssertion(:p :a "01"^^xsd:int)', 'DataPropertyAssertion(:p :a "1"^^xsd:integer)', 'DataPropertyAssertion(:p :a "1")'),
    ('FunctionalDataProperty(:p) DataPropertyAssertion(:p :a "é\\"\\\\u #\n"@fr)', 'NegativeDataPropertyAssertion(:p :a "y")', 'NegativeDataPropertyAssertion(:p :b "y")'),
    ("FunctionalObjectProperty(:r) ObjectPropertyAssertion(:r :a :b) ObjectPropertyAssertion(:r :a :c)", "SameIndividual(:b :c)", "SameIndividual(:a :b :c)"),
    ("ClassAssertion(:A :a) ClassAssertion(ObjectComplementOf(:A) :b)", "DifferentIndividuals(:a :b)", "DifferentIndividuals(:a :b :c)"),
    ("SubClassOf(:A ObjectOneOf(:a)) ClassAssertion(:B :a)", "SubClassOf(:A :B)", "SubClassOf(:B :A)"),
    ("DLSafeRule(Body(ClassAtom(:A Variable(:x))) Head(ClassAtom(:B Variable(:x)))) ClassAssertion(:A :a)", "ClassAssertion(:B :a)", "SubClassOf(:A :B)"),
    ('DataPropertyDomain(:p :A) DataPropertyRange(:p xsd:date) DataPropertyAssertion(:p :a "2020-01-01"^^xsd:date)', "ClassAssertion(:A :a)", "ClassAssertion(:B :a)"),
]  # fmt: skip

UNSUPPORTED = [
    'DataPropertyRange(:p DatatypeRestriction(xsd:date xsd:minInclusive "2020-01-01"^^xsd:date))',
    "TransitiveObjectProperty(:r) FunctionalObjectProperty(:r)",
    "SubObjectPropertyOf(ObjectPropertyChain(:r :s) :t) SubObjectPropertyOf(ObjectPropertyChain(:t :s) :r)",
    'DataPropertyAssertion(:p :a "many"^^xsd:integer)',
    "DLSafeRule(Body(DataPropertyAtom(:p Variable(:x) Variable(:y)) "
    'BuiltInAtom(<http://www.w3.org/2003/11/swrlb#lessThan> Variable(:y) "3"^^xsd:integer)) '
    "Head(ClassAtom(:A Variable(:x))))",
]


@pytest.mark.parametrize(("premises", "follows", "does_not"), CASES)
def test_entailment(premises, follows, does_not):
    theory = shared_reasoner().load(axioms(premises))
    assert theory.entails(*axioms(follows)) is Verdict.PROVED
    assert theory.entails(*axioms(does_not)) is Verdict.REFUTED


def test_an_inconsistent_ontology_entails_everything():
    theory = shared_reasoner().load(axioms("ClassAssertion(:A :a) SubClassOf(:A owl:Nothing)"))
    assert theory.consistency() is Verdict.REFUTED
    assert theory.entails(*axioms("SubClassOf(:B :C)")) is Verdict.PROVED
    assert THING in theory.hierarchy().unsatisfiable


def test_hierarchy_and_instances():
    theory = shared_reasoner().load(
        axioms("""SubClassOf(:A :B) EquivalentClasses(:B :C) SubClassOf(:D owl:Nothing)
        ClassAssertion(ObjectUnionOf(:A :C) :a) ClassAssertion(owl:Thing :b)""")
    )
    a, b, c, d = (Class(NS + name) for name in "ABCD")
    assert theory.hierarchy().superclasses(a) == {a, b, c, THING}
    assert theory.hierarchy().unsatisfiable == {d, NOTHING}
    assert theory.instances(b) == {NamedIndividual(NS + "a")}
    assert theory.instances(a) == set()


@pytest.mark.parametrize("unsupported", UNSUPPORTED)
def test_what_hermit_refuses_leaves_proofs_but_no_refutations(unsupported):
    theory = shared_reasoner().load(axioms(f"SubClassOf(:A :B) {unsupported} SubClassOf(:B :C)"))
    assert theory.entails(*axioms("SubClassOf(:A :C)")) is Verdict.PROVED
    assert theory.entails(*axioms("SubClassOf(:C :A)")) is Verdict.UNDETERMINED
    assert list(theory.left_out) == axioms(unsupported)[-1:]
    with pytest.raises(Undetermined, match="does not support"):
        theory.hierarchy()


def test_a_time_out_is_no_answer_and_the_next_question_gets_one():
    with Reasoner() as reasoner:
        theory = reasoner.load(axioms(PIGEONS + "SubClassOf(:A :B) SubClassOf(:B :C)"))
        assert theory.consistency() is Verdict.PROVED
        reasoner.time_limit = 0.5
        assert theory.entails(SubClassOf(Class(NS + "Crowded"), NOTHING)) is Verdict.UNDETERMINED
        reasoner.time_limit = 60
        assert theory.entails(*axioms("SubClassOf(:A :C)")) is Verdict.PROVED


def test_a_verdict_is_not_a_truth_value():
    with pytest.raises(TypeError):
        bool(Verdict.UNDETERMINED)


DAY, NEXT = '"2020-01-01"^^xsd:date', '"2020-01-02"^^xsd:date'
BORN = f"DataPropertyAssertion(:p :a {DAY})"
MANY = " ".join(f":C{n}" for n in range(150))


@pytest.mark.parametrize(
    ("premises", "question", "verdict"),
    [
        (f"{BORN} SubClassOf(DataHasValue(:p {DAY}) :A)", "ClassAssertion(:A :a)", "proved"),
        (f"{BORN} SubClassOf(DataHasValue(:p {NEXT}) :A)", "ClassAssertion(:A :a)", "refuted"),
        (f"{BORN} DataPropertyDomain(:q :A) SubClassOf(DataSomeValuesFrom(:p xsd:date) :A)", "ClassAssertion(:A :a)", "proved"),
        (f"{BORN} SubClassOf(DataSomeValuesFrom(:p DataOneOf({DAY} {NEXT})) :A)", "ClassAssertion(:A :a)", "proved"),
        (f"{BORN} SubDataPropertyOf(:p :q)", f"DataPropertyAssertion(:q :a {DAY})", "proved"),
        (f"{BORN} NegativeDataPropertyAssertion(:p :b {DAY})", "DifferentIndividuals(:a :b)", "proved"),
        (f"{BORN} DataPropertyAssertion(:p :b {DAY}) HasKey(owl:Thing () (:p))", "SameIndividual(:a :b)", "proved"),
        ('DataPropertyAssertion(:p :a "1"^^:inch) SubClassOf(DataHasValue(:p "1"^^:mile) :A)', "ClassAssertion(:A :a)", "refuted"),
        ('DataPropertyAssertion(:p :a "P1D"^^xsd:duration) SubClassOf(DataHasValue(:p "PT24H"^^xsd:duration) :A)', "ClassAssertion(:A :a)", "undetermined"),
        ('DataPropertyAssertion(:p :a "P1D"^^xsd:duration)', 'DataPropertyAssertion(:p :a "PT24H"^^xsd:duration)', "undetermined"),
        (f"SubClassOf(:A DataAllValuesFrom(:p DataOneOf({DAY})))", "SubClassOf(:A DataMaxCardinality(1 :p))", "undetermined"),
        (f"DisjointClasses({MANY}) SubClassOf(:A :C1)", "DisjointClasses(:A :C149)", "proved"),
        (f"DisjointClasses({MANY}) SubClassOf(:A :C1)", "DisjointClasses(:A :C1)", "refuted"),
        (f"DisjointUnion(:A {MANY})", "SubClassOf(:C3 ObjectIntersectionOf(:A ObjectComplementOf(:C4)))", "proved"),
        (f"DifferentIndividuals({MANY}) SameIndividual(:a :C1)", "DifferentIndividuals(:a :C2)", "proved"),
        (f"DifferentIndividuals({MANY})", "DifferentIndividuals(:a :C2)", "refuted"),
    ],
    ids=lambda text: text[:40],
)  # fmt: skip
def test_opaque_literals_and_long_lists(premises, question, verdict):
    assert shared_reasoner().load(axioms(premises)).entails(*axioms(question)) is Verdict(verdict)
