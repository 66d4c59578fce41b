import pytest

from ontocarve.formats import functional, manchester
from ontocarve.formats.manchester.equivalents import restated
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from ontocarve.owl.signature import parts, signature
from ontocarve.reasoning.hermit import Verdict
from tests.formats.round_trip import read_bytes, written
from tests.oracles.owlapi import owlapi
from tests.random_ontologies import random_ontology
from tests.shared_reasoner import shared_reasoner

HEADER = "Prefix: : <http://x/>\nOntology: <http://x>\n"
LABELS = {
    "ball game": [ex.Class("http://x/BallGame")],
    "Crohn's disease": [ex.Class("http://x/Crohn")],
    "plays": [ex.ObjectProperty("http://x/plays")],
    "age": [ex.DataProperty("http://x/age")],
    "Team": [ex.Class("http://x/Team"), ex.NamedIndividual("http://x/team")],
    "GO:1": [ex.Class("http://x/GO_1")],
    "http://x/Team": [ex.Class("http://x/Team")],
    "cold": [ex.Class("http://x/Illness"), ex.Class("http://x/Chill")],
}


def in_functional(text):
    return functional.parse(f"Prefix(:=<http://x/>) Ontology({text})")


def stated(ontology):
    return {axiom for axiom in ontology.axioms if not isinstance(axiom, ax.Declaration)}


def query(text):
    return manchester.parse_class_expression(text, lambda name: LABELS.get(name, ()))


@pytest.mark.parametrize(
    ("frames", "expected"),
    [
        (
            "Class: A SubClassOf: B or C and not r some s only D",
            "SubClassOf(:A ObjectUnionOf(:B ObjectIntersectionOf(:C ObjectComplementOf("
            "ObjectSomeValuesFrom(:r ObjectAllValuesFrom(:s :D))))))",
        ),
        (
            "Class: A SubClassOf: d min 1 and r max 2 DataProperty: d",
            "SubClassOf(:A ObjectIntersectionOf(DataMinCardinality(1 :d) ObjectMaxCardinality(2 :r)))",
        ),
        (
            "Class: A SubClassOf: d some xsd:double[>1.5,<=2], e value 1.5f, f some {true}",
            "SubClassOf(:A DataSomeValuesFrom(:d DatatypeRestriction(xsd:double "
            'xsd:minExclusive "1.5"^^xsd:double xsd:maxInclusive "2"^^xsd:double)))'
            'SubClassOf(:A DataHasValue(:e "1.5"^^xsd:float))'
            'SubClassOf(:A DataSomeValuesFrom(:f DataOneOf("true"^^xsd:boolean)))',
        ),
        ("Class: r some A SubClassOf: B", "SubClassOf(ObjectSomeValuesFrom(:r :A) :B)"),
        ("ObjectProperty: inverse r Domain: A", "ObjectPropertyDomain(ObjectInverseOf(:r) :A)"),
        ("Class: A HasKey: r d DataProperty: d", "HasKey(:A (:r) (:d))"),
        (
            'Class: A SubClassOf: Annotations: p "1", q B C, D',
            'SubClassOf(Annotation(:p "1") Annotation(:q :B) :A :C) SubClassOf(:A :D)',
        ),
        (
            "Class: A DataProperty: d Rule: A(?x), d(?x, ?y), greaterThan(?y, 1) -> SameAs(?x, i)",
            "DLSafeRule(Body(ClassAtom(:A Variable(<urn:swrl:var#x>))"
            "DataPropertyAtom(:d Variable(<urn:swrl:var#x>) Variable(<urn:swrl:var#y>))"
            "BuiltInAtom(<http://www.w3.org/2003/11/swrlb#greaterThan> "
            'Variable(<urn:swrl:var#y>) "1"^^xsd:integer))'
            "Head(SameIndividualAtom(Variable(<urn:swrl:var#x>) :i)))",
        ),
    ],
)
def test_frames(frames, expected):
    assert stated(read_bytes(HEADER + frames).documents[0]) == stated(in_functional(expected))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("SubClassOf: B C", "found 'C'"),
        ("SubClassOf: r some ,", "expected a class expression"),
        ("SubClassOf: y:B", "in y:B, the prefix 'y:' is not declared"),
        ("SubClassOf: r min many", "'many' is not a cardinality"),
        ("SubClassOf: 'ball game'", "is a label"),
        ("Characteristics: Functional", "expected a section of this frame"),
    ],
)
def test_a_fault_has_its_line_and_cause(line, cause):
    with pytest.raises(InputError) as caught:
        read_bytes(f"{HEADER}Class: A\n  {line}\n\nClass: B\n")
    assert (caught.value.code, caught.value.fields["line"]) == ("syntax_error", 4)
    assert cause in caught.value.detail


def test_what_has_no_frame_is_written_as_an_equivalent():
    ontology = in_functional("""SubClassOf(ObjectSomeValuesFrom(:r :A) ObjectSomeValuesFrom(:r :B))
        FunctionalObjectProperty(ObjectInverseOf(:r)) ObjectPropertyDomain(ObjectInverseOf(:r) :A)
        SubObjectPropertyOf(ObjectPropertyChain(:r ObjectInverseOf(:s)) ObjectInverseOf(:t))""")
    content, left_out = written(ontology, "omn")
    assert (left_out, stated(read_bytes(content).documents[0])) == ([], set(ontology.axioms))
    edited = read_bytes(content.replace(b" InverseFunctional\n", b" Symmetric\n")).documents[0]
    assert ontology.axioms[1] not in edited.axioms


@pytest.mark.slow
def test_hermit_finds_each_restated_axiom_equivalent():
    axioms = {a for seed in range(40) for a in random_ontology(seed, "everything").axioms if restated(a) != a}
    assert len(set(map(type, axioms))) > 5
    for axiom in {type(axiom): axiom for axiom in sorted(axioms, key=repr)}.values():
        equivalent = ax.bare(restated(axiom))
        assert shared_reasoner().load([axiom]).entails(equivalent) is Verdict.PROVED
        assert shared_reasoner().load([equivalent]).entails(axiom) is Verdict.PROVED


def test_a_cut_inside_the_last_name_is_refused():
    with pytest.raises(InputError, match="cut short"):
        read_bytes(f"{HEADER}Class: Animal Class: Cat SubClassOf: Ani")
    assert read_bytes(f"{HEADER}Class: Cat SubClassOf: Animal").documents[0].axioms


def test_what_protege_cannot_read_is_reported():
    unwritable = in_functional(
        "HasKey(ObjectSomeValuesFrom(:r :A) (:r) ())"
        'AnnotationAssertion(rdfs:label :unused "x")'
        "DataPropertyDomain(:r :A)"
    )
    writable = in_functional("SubClassOf(ObjectSomeValuesFrom(:r :A) :B)")
    writable.axioms.extend(unwritable.axioms)
    content, left_out = written(writable, "omn")
    assert sorted(left_out, key=repr) == sorted(unwritable.axioms, key=repr)
    assert stated(read_bytes(content).documents[0]) == {writable.axioms[0]}


@pytest.mark.parametrize("seed", range(10))
def test_we_read_what_owl_api_writes(seed, tmp_path):
    """OWL API drops axioms when it writes Manchester, so its own reading of the file is the measure."""
    ontology = random_ontology(seed, "ALC", size=20, annotated=True, without=(ex.AnonymousIndividual,))
    path = tmp_path / "saved.omn"
    with owlapi().load(written(ontology, "ofn")[0], "functional") as loaded:
        loaded.save(path, "manchester")
    with owlapi().load(path, "manchester") as loaded:
        expected = functional.parse(loaded.functional())
    assert stated(read_bytes(path.read_bytes()).documents[0]) == stated(expected) != set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("'ball game' OR <http://x/Team> or GO:1", "ObjectUnionOf(:BallGame :Team :GO_1)"),
        (r"not 'Crohn\'s disease'", "ObjectComplementOf(:Crohn)"),
        ("Team that plays value Team", "ObjectIntersectionOf(:Team ObjectHasValue(:plays :team))"),
        ("inverse plays some Thing", "ObjectSomeValuesFrom(ObjectInverseOf(:plays) owl:Thing)"),
        (
            "age some integer[< 18]",
            'DataSomeValuesFrom(:age DatatypeRestriction(xsd:integer xsd:maxExclusive "18"^^xsd:integer))',
        ),
        ("age exactly 1", "DataExactCardinality(1 :age)"),
    ],
)
def test_query(text, expected):
    assert query(text) == in_functional(f"SubClassOf(:A {expected})").axioms[0].sup


@pytest.mark.parametrize(
    ("text", "code", "cause"),
    [
        ("", "syntax_error", "expected a class expression"),
        ("Team Team", "syntax_error", "single quotes"),
        ("'ball game", "syntax_error", "not closed"),
        ('age value "1', "syntax_error", "never closed"),
        ("(Team", "syntax_error", "expected ')'"),
        ("Tea", "unknown_term", "No class is named 'Tea'"),
        ("plays", "unknown_term", "object property"),
        ("cold", "ambiguous_term", "http://x/Chill, http://x/Illness"),
        ("(" * 5000, "nesting_limit", "nested"),
        ("not " * 5000, "nesting_limit", "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_query_names_its_cause(text, code, cause):
    with pytest.raises(InputError) as caught:
        query(text)
    assert caught.value.code == code
    assert cause in caught.value.detail


@pytest.mark.parametrize(
    ("axiom", "shown"),
    [
        (
            "SubClassOf(:Team ObjectSomeValuesFrom(:plays :BallGame))",
            "Team SubClassOf plays some 'ball game'",
        ),
        (
            "DisjointClasses(:Team :BallGame :Crohn)",
            r"DisjointClasses: 'ball game', 'Crohn\'s disease', Team",
        ),
        ("EquivalentClasses(:Team owl:Nothing)", "owl:Nothing EquivalentTo Team"),
        ("TransitiveObjectProperty(:plays)", "Transitive: plays"),
        (
            "SubObjectPropertyOf(ObjectPropertyChain(:plays :plays) :plays)",
            "plays o plays SubPropertyOf plays",
        ),
        ('NegativeDataPropertyAssertion(:age :team "3"^^xsd:integer)', "not (Team age 3)"),
    ],
)
def test_render(axiom, shown):
    names = {entity: name for name, entities in reversed(LABELS.items()) for entity in entities}
    assert manchester.render(in_functional(axiom).axioms[0], names.get) == shown


@pytest.mark.parametrize("seed", range(20))
def test_a_rendered_expression_can_be_typed_back_whatever_its_labels(seed):
    axioms = random_ontology(seed, size=30, annotated=True, without=(ex.AnonymousIndividual,)).axioms
    awkward = ["and", "NOT", "12", "true", "it's", "a b", "x:", "(", "<", "\\", "#", "_:x", "?", "Self", "->"]
    entities = sorted(signature(axioms), key=repr)
    entities = entities[seed:] + entities[:seed]
    labels = {entity: entity.iri for entity in entities} | dict(zip(entities, awkward, strict=False))

    def resolve(name):
        return [entity for entity, label in labels.items() if label == name]

    assert all(manchester.render(axiom, labels.get) for axiom in axioms)
    for expression in (part for part in parts(*axioms) if isinstance(part, ex.ClassExpression)):
        assert (
            manchester.parse_class_expression(manchester.render(expression, labels.get), resolve)
            == expression
        )
