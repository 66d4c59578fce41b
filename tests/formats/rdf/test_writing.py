from io import BytesIO

import pyoxigraph
import pytest
from msgspec.structs import replace

from ontocarve.formats.rdf import jsonld, rdfxml, turtle
from ontocarve.formats.writing import write
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.ontology import Ontology
from tests.formats.rdf.graphs import axioms, ontology, read, rendered
from tests.formats.round_trip import OWL_API_NAMES
from tests.oracles.owlapi import owlapi
from tests.random_ontologies import random_ontology

STRICT_FORMATS = {
    "owl": pyoxigraph.RdfFormat.RDF_XML,
    "ttl": pyoxigraph.RdfFormat.TURTLE,
    "nt": pyoxigraph.RdfFormat.N_TRIPLES,
    "jsonld": pyoxigraph.RdfFormat.JSON_LD,
}
READERS = {"owl": rdfxml, "ttl": turtle, "nt": turtle, "jsonld": jsonld}
each_syntax = pytest.mark.parametrize("syntax", STRICT_FORMATS)

NOTE = 'Annotation(rdfs:comment "why")'
MANY_LITERALS = " ".join(f'"{number}"' for number in range(3000))
AWKWARD = {
    "plain and annotated": f"SubClassOf(:A :B) SubClassOf({NOTE} :A :B)",
    "one annotation twice": f'SubClassOf({NOTE} Annotation({NOTE} rdfs:comment "why") :A :B)',
    "annotated general axiom": f"SubClassOf({NOTE} ObjectUnionOf(:A :B) ObjectComplementOf(:C))",
    "annotated empty key": f"HasKey({NOTE} :A () ())",
    "two inverses": "InverseObjectProperties(ObjectInverseOf(:r) ObjectInverseOf(:s))",
    "label that the writer would pick": f"ClassAssertion({NOTE} ObjectComplementOf(:A) _:genid1)",
    "odd characters": 'AnnotationAssertion(:名前 <urn:a b"c> " <&>\\" \t\r\n ]]> 🦴 ")',
    "odd language": 'AnnotationAssertion(rdfs:label :A "a@en_us"^^rdf:PlainLiteral)',
    "prefix as scheme": "AnnotationAssertion(rdfs:seeAlso :A <skos:thing>) SubClassOf(:A skos:Concept)",
    "long list": f"DataPropertyRange(:d DataOneOf({MANY_LITERALS}))",
    "deep": f"SubClassOf(:A {'ObjectUnionOf(:B ' * 120} :C {')' * 120})",
    "punned datatype": "SubClassOf(:A DataSomeValuesFrom(:d :A)) SubClassOf(:B ObjectSomeValuesFrom(:r :A))",
}


def written(syntax, source):
    out = BytesIO()
    left_out = write(source, syntax, out)
    return out.getvalue(), rendered(left_out)


@each_syntax
@pytest.mark.parametrize("body", AWKWARD.values(), ids=AWKWARD)
def test_awkward_axioms_come_back(syntax, body):
    content, left_out = written(syntax, ontology(body))
    again = read(READERS[syntax], content)
    assert (again.axioms, again.warnings, left_out) == (axioms(body), {}, set())


@each_syntax
def test_an_anonymous_header_keeps_its_imports_and_nested_annotations(syntax):
    source = ontology(f'Import(<urn:other>) Annotation({NOTE} rdfs:label "name")')
    again = read(READERS[syntax], written(syntax, source)[0]).ontology
    assert (again.iri, again.imports, again.annotations) == (None, source.imports, source.annotations)


@each_syntax
def test_the_order_of_axioms_does_not_change_the_bytes(syntax):
    source = random_ontology(1, "everything", size=60, annotated=True)
    assert written(syntax, source) == written(syntax, replace(source, axioms=source.axioms[::-1] * 2))


@pytest.mark.parametrize("seed", range(5))
def test_a_strict_parser_finds_as_many_triples_in_each_syntax(seed):
    source = random_ontology(seed, "everything", size=40, annotated=True)
    graphs = [
        set(pyoxigraph.parse(written(syntax, source)[0], name)) for syntax, name in STRICT_FORMATS.items()
    ]
    # RDF/XML also types the cells of lists that hold literals.
    sizes = {sum(not str(quad.object).endswith("#List>") for quad in graph) for graph in graphs}
    assert len(sizes) == 1


def test_another_label_leaves_the_names_of_blank_nodes_alone():
    body = f"SubClassOf({NOTE} :B ObjectSomeValuesFrom(:r :C)) Declaration(Class(:A))"
    before, after = (
        written("nt", ontology(body + more))[0] for more in ("", 'AnnotationAssertion(rdfs:label :A "a")')
    )
    assert b"_:" in before and set(before.splitlines()) < set(after.splitlines())


def test_turtle_nests_expressions_under_their_class():
    content, _ = written("ttl", ontology("SubClassOf(:A ObjectSomeValuesFrom(:r :B))"))
    assert (
        b":A a owl:Class ;\n"
        b"    rdfs:subClassOf [\n"
        b"        a owl:Restriction ;\n"
        b"        owl:onProperty :r ;\n"
        b"        owl:someValuesFrom :B\n"
        b"    ] .\n"
    ) in content


@pytest.mark.parametrize(
    "axiom",
    ["ObjectPropertyAssertion(<http://snomed.info/id/363698007> :i :j)", 'AnnotationAssertion(:p :A "\x07")'],
)
def test_rdf_xml_reports_what_xml_cannot_hold(axiom):
    source = ontology(f"{axiom} SubClassOf(:A :B)")
    content, left_out = written("owl", source)
    assert (read(rdfxml, content).axioms, left_out) == (axioms("SubClassOf(:A :B)"), axioms(axiom))
    assert written("ttl", source)[1] == set()


def test_an_annotation_that_xml_cannot_hold_does_not_cost_its_axiom():
    axiom = 'SubClassOf(Annotation(rdfs:comment "\x07") :A :B)'
    content, left_out = written("owl", ontology(axiom))
    assert (read(rdfxml, content).axioms, left_out) == (axioms("SubClassOf(:A :B)"), axioms(axiom))


@each_syntax
@pytest.mark.parametrize(
    "axiom", ["ClassAssertion(owl:Class :i)", "AnnotationAssertion(rdfs:subClassOf :A :B)"]
)
def test_an_axiom_that_would_read_as_another_is_left_out(syntax, axiom):
    content, left_out = written(syntax, ontology(axiom))
    assert (read(READERS[syntax], content).ontology.axioms, left_out) == ([], axioms(axiom))


@each_syntax
def test_a_label_may_start_with_a_digit(syntax):
    source = Ontology(
        axioms=[ax.ClassAssertion(ex.THING, ex.AnonymousIndividual(name)) for name in ("1", "a b")]
    )
    assert len(set(pyoxigraph.parse(written(syntax, source)[0], STRICT_FORMATS[syntax]))) == 3


@each_syntax
def test_owl_api_reads_awkward_text(syntax):
    body = 'AnnotationAssertion(rdfs:comment :A "a\tb\nc\r\n\\\\n 🦴 \\"\\"\\"")'
    with owlapi().load(written(syntax, ontology(body))[0], OWL_API_NAMES[syntax]) as loaded:
        assert axioms("\n".join(loaded.axioms())) == axioms(body)


def test_owl_api_reads_an_annotated_data_range():
    body = f"DataPropertyRange({NOTE} :d DataUnionOf(xsd:int xsd:string))"
    with owlapi().load(written("owl", ontology(body))[0], "rdfxml") as loaded:
        assert axioms("\n".join(loaded.axioms())) >= axioms(body)
        assert loaded.counts()["logical_axioms"] == 1
