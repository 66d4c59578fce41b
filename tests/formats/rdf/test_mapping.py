"""RDF as it is found. Well-formed OWL 2 is checked by the round trips and against OWL API."""

import pytest

from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from tests.formats.rdf.graphs import EXAMPLE, axioms, read_turtle, rendered

SOME_B = "[ a owl:Restriction ; owl:onProperty :r ; owl:someValuesFrom :B ]"
REIFIED = "a owl:Axiom ; owl:annotatedSource :A ; owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget"

CASES = {
    "OWL 1 definition": (
        ":A owl:intersectionOf (:B :C) .",
        "EquivalentClasses(:A ObjectIntersectionOf(:B :C))",
    ),
    "two OWL 1 definitions": (
        ":A owl:unionOf (:B :C), (:D :E) ; owl:oneOf (:i) .",
        """EquivalentClasses(:A ObjectUnionOf(:B :C)) EquivalentClasses(:A ObjectUnionOf(:D :E))
        EquivalentClasses(:A ObjectOneOf(:i))""",
    ),
    "lists of one and none": (
        ":A rdfs:subClassOf [ owl:unionOf (:B) ], [ owl:unionOf () ], [ owl:intersectionOf () ] .",
        "SubClassOf(:A :B) SubClassOf(:A owl:Nothing) SubClassOf(:A owl:Thing)",
    ),
    "named restriction": (
        ":A a owl:Restriction ; owl:onProperty :r ; owl:someValuesFrom :B .",
        "EquivalentClasses(:A ObjectSomeValuesFrom(:r :B))",
    ),
    "OWL 1 data range": (
        ':d a owl:DatatypeProperty ; rdfs:range [ a owl:DataRange ; owl:oneOf ("a" "b") ] .',
        'DataPropertyRange(:d DataOneOf("a" "b"))',
    ),
    "OWL 1 deprecation": (
        ":A a owl:DeprecatedClass .",
        'AnnotationAssertion(owl:deprecated :A "true"^^xsd:boolean)',
    ),
    "distinct members": (
        "[] a owl:AllDifferent ; owl:distinctMembers (:i :j :k) .",
        "DifferentIndividuals(:i :j :k)",
    ),
    "plain cardinality": (
        ':A rdfs:subClassOf [ owl:onProperty :r ; owl:maxCardinality " 1 " ] .',
        "SubClassOf(:A ObjectMaxCardinality(1 :r))",
    ),
    "kind from a filler": (
        ":A rdfs:subClassOf [ owl:onProperty :d ; owl:allValuesFrom xsd:int ] . "
        ":d a owl:FunctionalProperty .",
        "SubClassOf(:A DataAllValuesFrom(:d xsd:int)) FunctionalDataProperty(:d)",
    ),
    "kind from a linked property": (
        ":i :p :j . :p rdfs:subPropertyOf :q . :q rdfs:subPropertyOf :r . :r a owl:ObjectProperty .",
        "ObjectPropertyAssertion(:p :i :j) SubObjectPropertyOf(:p :q) SubObjectPropertyOf(:q :r)",
    ),
    "kind from values": (
        ":d a owl:FunctionalProperty . :i :d 1 .",
        'FunctionalDataProperty(:d) DataPropertyAssertion(:d :i "1"^^xsd:integer)',
    ),
    "RDFS vocabulary": (
        ":knows a rdf:Property ; rdfs:domain :P ; rdfs:range :P . :age rdfs:range xsd:int .",
        "ObjectPropertyDomain(:knows :P) ObjectPropertyRange(:knows :P) DataPropertyRange(:age xsd:int)",
    ),
    "a title with a range stays an annotation": (
        ':title rdfs:range rdfs:Literal . :A a rdfs:Class ; :title "a" .',
        'AnnotationPropertyRange(:title rdfs:Literal) AnnotationAssertion(:title :A "a")',
    ),
    "SKOS": (
        ':c a skos:Concept ; skos:prefLabel "Käse"@DE, "チーズ"@ja ; skos:broader :b .',
        """ClassAssertion(skos:Concept :c) AnnotationAssertion(skos:broader :c :b)
        AnnotationAssertion(skos:prefLabel :c "Käse"@de) AnnotationAssertion(skos:prefLabel :c "チーズ"@ja)
        """,
    ),
    "class and individual": (
        ":r a owl:ObjectProperty . :Kite a owl:Class, :Species ; rdfs:subClassOf :Bird ; :r :Vole .",
        "ClassAssertion(:Species :Kite) SubClassOf(:Kite :Bird) ObjectPropertyAssertion(:r :Kite :Vole)",
    ),
    "annotation and data property": (
        ':n a owl:AnnotationProperty, owl:DatatypeProperty . :A a owl:Class ; :n "a" . :i :n "b" .',
        'AnnotationAssertion(:n :A "a") DataPropertyAssertion(:n :i "b")',
    ),
    "a range in each block of a punned property": (
        """:n a owl:AnnotationProperty ; rdfs:range xsd:int .
        :n a owl:DatatypeProperty ; rdfs:range xsd:byte .""",
        "AnnotationPropertyRange(:n xsd:int) DataPropertyRange(:n xsd:byte)",
    ),
    "data property under a label": (
        ":name a owl:DatatypeProperty ; rdfs:subPropertyOf rdfs:label .",
        "SubAnnotationPropertyOf(:name rdfs:label)",
    ),
    "reified copy of an expression": (
        f':A rdfs:subClassOf {SOME_B} . [] {REIFIED} {SOME_B} ; rdfs:comment "why" .',
        'SubClassOf(Annotation(rdfs:comment "why") :A ObjectSomeValuesFrom(:r :B))',
    ),
    "reified without its triple": (
        f'[] {REIFIED} :B ; rdfs:comment "why" .',
        'SubClassOf(Annotation(rdfs:comment "why") :A :B)',
    ),
    "shared expression": (
        ":A rdfs:subClassOf _:x . :B rdfs:subClassOf _:x . _:x owl:complementOf :C .",
        "SubClassOf(:A ObjectComplementOf(:C)) SubClassOf(:B ObjectComplementOf(:C))",
    ),
    "anonymous individuals in a cycle": (
        ":r a owl:ObjectProperty . _:genid1 :r [ :r _:genid1 ] .",
        "ObjectPropertyAssertion(:r _:genid1 _:genid2) ObjectPropertyAssertion(:r _:genid2 _:genid1)",
    ),
}


@pytest.mark.parametrize(("triples", "expected"), CASES.values(), ids=CASES)
def test_triples_become_axioms(triples, expected):
    read = read_turtle(triples)
    assert read.axioms == axioms(expected)
    assert set(read.warnings) <= {"undeclared_properties"}


def test_rdfs_vocabulary_is_declared():
    read = read_turtle(":P a rdfs:Class . :knows a rdf:Property ; rdfs:range :P .")
    assert read.declarations == axioms("Declaration(Class(:P)) Declaration(ObjectProperty(:knows))")
    assert read.warnings["undeclared_properties"].samples == [f"ObjectProperty(<{EXAMPLE}knows>)"]


def test_an_import_decides_a_kind():
    def imported(imports):
        return [ex.ObjectProperty(EXAMPLE + "r")] if imports == ("urn:other",) else []

    triples = ": a owl:Ontology ; owl:imports <urn:other> . :i :r :j ."
    assert read_turtle(triples).axioms == axioms("AnnotationAssertion(:r :i :j)")
    assert read_turtle(triples, imported_entities=imported).axioms == axioms(
        "ObjectPropertyAssertion(:r :i :j)"
    )


def test_the_header_is_the_ontology_that_no_other_names():
    read = read_turtle(
        """<urn:old> a owl:Ontology .
        <urn:new> a owl:Ontology ; owl:priorVersion <urn:old> ; owl:versionIRI <urn:new:2> ."""
    )
    assert (read.ontology.iri, read.ontology.version_iri) == ("urn:new", "urn:new:2")
    assert rendered(read.ontology.annotations) == {"Annotation(owl:priorVersion <urn:old>)"}


def test_a_value_of_the_wrong_sort_is_kept_as_an_annotation():
    read = read_turtle(':r a owl:ObjectProperty . :i :r "text" .')
    assert read.axioms == axioms('AnnotationAssertion(:r :i "text")')
    assert read.warnings["mismatched_values"].count == 1


@pytest.mark.parametrize(
    ("triples", "count"),
    [
        (":A rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :r ] .", 3),
        (f":A rdfs:subClassOf [ owl:unionOf ({SOME_B} []) ] .", 9),
        (':A rdfs:subClassOf "B" .', 1),
        (f"{SOME_B} .", 3),
        (":A rdfs:subClassOf _:x . _:x owl:complementOf _:x .", 2),
        (":A owl:unionOf _:l . _:l rdf:first :B ; rdf:rest _:l .", 3),
        (":A owl:unionOf [ rdf:first :B ] .", 2),
        (":A rdfs:subClassOf [ owl:onProperty :r ; owl:cardinality -1 ] .", 3),
        ('[] a owl:Axiom ; owl:annotatedSource :A ; rdfs:comment "half" .', 3),
        ('_:n owl:annotatedSource _:n ; owl:annotatedProperty :p ; owl:annotatedTarget "x" ; :p "x" .', 4),
    ],
)
def test_every_triple_that_is_left_out_is_counted(triples, count):
    read = read_turtle(f"{triples} :C rdfs:subClassOf :D .")
    assert read.axioms == axioms("SubClassOf(:C :D)")
    assert read.warnings["unmapped_triples"].count == count
    assert len(read.warnings["unmapped_triples"].samples) == count


def test_misspelt_vocabulary_is_kept_and_reported():
    read = read_turtle(":A a owl:class ; rdfs:subclassOf :B ; rdfs:seeAlso :C .")
    assert len(read.axioms) == 3
    assert read.warnings["unknown_vocabulary"].samples == ["rdfs:subclassOf", "owl:class"]


def test_a_second_constructor_is_reported():
    read = read_turtle(
        ":A rdfs:subClassOf [ owl:onProperty :r ; owl:someValuesFrom :B ; owl:allValuesFrom :C ] ."
    )
    assert read.axioms == axioms("SubClassOf(:A ObjectSomeValuesFrom(:r :B))")
    assert read.warnings["unmapped_triples"].samples == [f"[] owl:allValuesFrom <{EXAMPLE}C>"]


def test_nesting_is_limited():
    def nested(depth):
        return f":A rdfs:subClassOf {'[ owl:unionOf (:B ' * depth} :C {') ]' * depth} ."

    assert len(read_turtle(nested(ex.MAX_NESTING)).ontology.axioms) == 1
    with pytest.raises(InputError) as refusal:
        read_turtle(nested(ex.MAX_NESTING + 1))
    assert refusal.value.code == "nesting_limit"


def test_sharing_that_doubles_at_each_level_is_refused():
    levels = "".join(f"_:n{i} owl:unionOf (_:n{i + 1} [ owl:complementOf _:n{i + 1} ]) . " for i in range(50))
    with pytest.raises(InputError) as refusal:
        read_turtle(f":A rdfs:subClassOf _:n0 . {levels} _:n50 owl:complementOf :B .")
    assert refusal.value.code == "expansion_limit"


def test_an_undeclared_property_between_individuals_is_read_as_in_owl_api_and_named():
    people = ":P a owl:Class . :a a :P ; :knows :b . :b a :P . "
    read = read_turtle(people)
    assert axioms("AnnotationAssertion(:knows :a :b)") <= read.axioms
    assert read.warnings["undeclared_links"].samples == [f"<{EXAMPLE}knows>"]
    read = read_turtle(people + ":knows rdfs:range :P . :P :knows :P .")
    assert axioms("ObjectPropertyAssertion(:knows :a :b)") <= read.axioms
    assert list(read.warnings) == ["undeclared_properties"]
