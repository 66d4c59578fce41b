import pytest

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import OWL, RDF
from tests.formats.round_trip import read_bytes, written


def document(body, base="http://x/onto"):
    return (
        f'<Ontology xmlns="{OWL}" xml:base="{base}">\n<Prefix name="" IRI="http://p#"/>\n{body}\n</Ontology>'
    )


def axioms(body, **options):
    return read_bytes(document(body, **options)).documents[0].axioms


@pytest.mark.parametrize(
    ("attribute", "iri"),
    [
        ('IRI="#A"', "http://x/onto#A"),
        ('IRI="/A"', "http://x/onto/A"),
        ('IRI="../A"', "http://x/A"),
        ('IRI="urn:a"', "urn:a"),
        ('xml:base="http://y/" IRI="A"', "http://y/A"),
        ('abbreviatedIRI=":A"', "http://p#A"),
        ('abbreviatedIRI="owl:Thing"', OWL + "Thing"),
    ],
)
def test_names(attribute, iri):
    assert axioms(f"<Declaration><Class {attribute}/></Declaration>") == [ax.Declaration(ex.Class(iri))]


def test_a_plain_literal_keeps_its_at_sign_and_its_spaces():
    (assertion,) = axioms(
        '<AnnotationAssertion><AnnotationProperty IRI="#p"/><IRI> #A </IRI>'
        f'<Literal datatypeIRI="{RDF}PlainLiteral"> me@example.org <![CDATA[<b>]]></Literal>'
        "</AnnotationAssertion>"
    )
    assert (assertion.subject, assertion.value) == ("http://x/onto#A", ex.Literal(" me@example.org <b>"))


def test_one_disjoint_class_is_disjoint_with_itself():
    empty = ex.Class("http://x/onto#A")
    assert axioms('<DisjointClasses><Class IRI="#A"/></DisjointClasses>') == [
        ax.DisjointClasses((empty, empty))
    ]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<SubClassOf><Class IRI="#A"/></SubClassOf>', "takes 2"),
        ('<SubClassOf><Class IRI="#A"/><ObjectProperty IRI="#r"/></SubClassOf>', "needs a class expression"),
        ("<Declaration><Class/></Declaration>", "needs the attribute IRI"),
        ('<Declaration><Class abbreviatedIRI="y:A"/></Declaration>', "'y:' is not declared"),
        ("<SubclassOf/>", "<SubclassOf> cannot stand here"),
        ('<Declaration xmlns="http://www.w3.org/2006/12/owl2-xml#"/>', "its namespace is"),
        ('<Class IRI="#A"/>', "Class stands where an axiom should"),
        ("<Ontology/>", "<Ontology> cannot stand here"),
        ('<ObjectMinCardinality cardinality="-1"/>', "'-1' is not a cardinality"),
    ],
)
def test_a_fault_has_its_line_and_cause(body, cause):
    with pytest.raises(InputError) as caught:
        axioms(body)
    assert (caught.value.code, caught.value.fields["line"]) == ("syntax_error", 3)
    assert cause in caught.value.detail


def test_a_character_that_xml_forbids_is_reported():
    label = ex.AnnotationProperty("http://x/p")
    good, bad = (
        ax.AnnotationAssertion(label, "http://x/A", ex.Literal(text)) for text in ("a\r\nb", "a\x0bb")
    )
    content, left_out = written(Ontology(axioms=[good, bad]), "owx")
    assert (read_bytes(content).documents[0].axioms, left_out) == ([good], [bad])
