import gzip
import json
from io import BytesIO

import pyoxigraph
import pytest

from ontocarve.formats.context import Context
from ontocarve.formats.rdf import jsonld, rdfxml, turtle
from ontocarve.formats.rdf.graph import DEFAULT_BASE
from ontocarve.formats.rdf.rdfxml_parser import parse_rdfxml
from ontocarve.formats.xml import resolve
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Literal, literal
from ontocarve.owl.vocabulary import OWL, RDF, RDFS
from tests.formats.rdf.graphs import EXAMPLE, TURTLE_HEAD, axioms, rdf_xml, read, read_turtle

LABELLED = '<owl:Class rdf:ID="A"><rdfs:label>crème\nbrûlée</rdfs:label></owl:Class>'
LABEL = axioms('AnnotationAssertion(rdfs:label :A "crème\nbrûlée")')

GRAMMAR = """
<A rdf:about="#i" rdfs:label="attribute" rdf:type="#B" xml:lang="en">
  <p rdf:parseType="Resource"><q rdf:nodeID="n"/><q xml:lang="de">eins</q></p>
  <p rdf:ID="said" rdf:datatype="#type">1</p>
  <p rdf:resource="../up" rdfs:label="on the object"/>
  <p rdfs:label="on a blank node"/>
  <p/>
  <p>  </p>
  <p>&lt;b> &amp; more</p>
  <p rdf:parseType="Collection"/>
  <p rdf:parseType="Collection"><A/><rdf:Description rdf:nodeID="n"/></p>
  <p xml:base="http://example.org/other/">
    <rdf:Seq rdf:about="s"><rdf:li>a</rdf:li><rdf:li>b</rdf:li></rdf:Seq>
  </p>
</A>
"""


def refusal(syntax, content):
    with pytest.raises(InputError) as raised:
        read(syntax, content)
    return raised.value


def assert_triples_equal_pyoxigraphs(content):
    def ours(term):
        if isinstance(term, Literal):
            return pyoxigraph.Literal(repr(term))
        return pyoxigraph.NamedNode(term) if isinstance(term, str) else pyoxigraph.BlankNode(f"b{term}")

    def theirs(term):
        is_literal = isinstance(term, pyoxigraph.Literal)
        return ours(literal(term.value, term.datatype.value, term.language)) if is_literal else term

    graph = parse_rdfxml(BytesIO(content), Context().progress).graph()
    found = pyoxigraph.Dataset(
        pyoxigraph.Quad(ours(subject), ours(predicate), ours(value))
        for subject in graph.statements
        for predicate, value in graph.about(subject)
    )
    quads = pyoxigraph.parse(content, pyoxigraph.RdfFormat.RDF_XML)
    expected = pyoxigraph.Dataset(pyoxigraph.Quad(*map(theirs, quad.triple)) for quad in quads)
    for dataset in (found, expected):
        dataset.canonicalize(pyoxigraph.CanonicalizationAlgorithm.UNSTABLE)
    assert len(found) > 10
    assert set(found) == set(expected)


def test_the_grammar_gives_pyoxigraphs_triples():
    assert_triples_equal_pyoxigraphs(rdf_xml(GRAMMAR).encode())


def test_a_real_file_gives_pyoxigraphs_triples(corpus):
    assert_triples_equal_pyoxigraphs(gzip.decompress((corpus / "robot/annotated.owl.gz").read_bytes()))


@pytest.mark.parametrize(
    ("base", "reference", "iri"),
    [
        ("http://a/b/c?q#f", "", "http://a/b/c?q"),
        ("http://a/b/c#f", "#", "http://a/b/c#"),
        ("https://a/b/c", "../d#e", "https://a/d#e"),
        ("https://a/b/c", "//d/e", "https://d/e"),
        ("file:/a/b", "c", "file:/a/c"),
        ("file:///a/b", "c", "file:///a/c"),
        ("http://a", "b", "http://a/b"),
        ("http://a/b/c?q", "?r", "http://a/b/c?r"),
        ("http://a/b/c?q", "../../.././d//e/..", "http://a/d//"),
        ("urn:a:b", "#c", "urn:a:b#c"),
        ("tag:a/b", "c", "tag:a/c"),
        ("http://a/b", "urn:c", "urn:c"),
    ],
)
def test_references_resolve_as_in_rfc_3986(base, reference, iri):
    assert resolve(base, reference) == iri


@pytest.mark.parametrize(
    "content",
    [
        rdf_xml(LABELLED).encode("utf-8-sig"),
        rdf_xml(LABELLED).replace("\n", "\r\n"),
        rdf_xml(LABELLED, '<?xml version="1.0" encoding="UTF-16"?>').encode("utf-16"),
        rdf_xml(LABELLED, '<?xml version="1.0" encoding="ISO-8859-1"?>').encode("latin-1"),
        rdf_xml(LABELLED, '\n\n<?xml version="1.0"?>'),
        rdf_xml(LABELLED.replace('rdf:ID="', 'rdf:about="&t;'), f"<!DOCTYPE r [<!ENTITY t '{EXAMPLE}'>]>"),
        rdf_xml(LABELLED.replace("rdf:ID", "ID")),
        rdf_xml(LABELLED, root=""),
        rdf_xml(LABELLED.replace("crème", "<![CDATA[crème]]>")),
    ],
    ids=["BOM", "CRLF", "UTF-16", "Latin-1", "blank lines", "entity", "unprefixed", "no base", "CDATA"],
)
def test_rdf_xml_as_people_save_it(content):
    assert read(rdfxml, content).axioms == LABEL


def test_turtle_with_a_bom_and_crlf():
    text = f'{TURTLE_HEAD}\n:A rdfs:label """crème\nbrûlée""" .\n'
    assert read(turtle, text.replace("\n", "\r\n").encode("utf-8-sig")).axioms == LABEL


def test_an_id_need_not_be_an_xml_name():
    assert read(rdfxml, rdf_xml('<owl:Class rdf:ID="1.0"/>')).declarations == {"Declaration(Class(:1.0))"}


def test_markup_is_kept_with_its_namespaces():
    body = (
        '<rdf:Description rdf:ID="A"><p rdf:parseType="Literal">a <b c="&lt;">b<i/></b></p></rdf:Description>'
    )
    (axiom,) = read(rdfxml, rdf_xml(body)).ontology.axioms
    assert axiom.value == Literal(f'a <b xmlns="{EXAMPLE}" c="&lt;">b<i></i></b>', RDF + "XMLLiteral")


def test_relative_iris_without_a_base_are_reported():
    assert read_turtle("<#A> a owl:Class .").warnings["relative_iris"].samples == [DEFAULT_BASE + "#A"]


def test_a_full_stop_before_a_bracket_is_ignored_outside_strings():
    found = read_turtle(
        ''':A rdfs:label "a . ]", """b" . ]""" ; rdfs:subClassOf [ owl:complementOf :B . ] .'''
    )
    assert found.axioms == axioms(
        r"""AnnotationAssertion(rdfs:label :A "a . ]") AnnotationAssertion(rdfs:label :A "b\" . ]")
        SubClassOf(:A ObjectComplementOf(:B))"""
    )
    assert found.warnings["stray_full_stops"].count == 1


def test_json_ld_with_a_context_and_a_named_graph():
    context = {"@vocab": RDFS, "t": EXAMPLE, "parent": {"@id": "subClassOf", "@type": "@id"}}
    node = {"@id": "t:A", "@type": OWL + "Class", "parent": "t:B"}
    document = {"@context": context, "@id": "t:graph", "@graph": [node]}
    assert read(jsonld, json.dumps(document)).axioms == axioms("SubClassOf(:A :B)")


def test_rdf_xml_cut_anywhere_is_refused():
    content = rdf_xml(LABELLED).strip().encode()
    assert {refusal(rdfxml, content[:end]).code for end in range(len(content))} == {"syntax_error"}


@pytest.mark.parametrize(
    ("syntax", "content", "cause"),
    [
        (rdfxml, rdf_xml("<A>\n</B>"), "mismatched tag"),
        (rdfxml, rdf_xml("<A>\n<p>some <b>bold</b></p></A>"), "'some' stands where"),
        (rdfxml, rdf_xml("<A><p><B/>\n<C/></p></A>"), "more than one value"),
        (rdfxml, rdf_xml('<A>\n<p rdf:about="x"/></A>'), "rdf:about is not allowed"),
        (rdfxml, rdf_xml('<A>\n<p rdf:resource="&x;"/></A>'), "undefined entity"),
        (turtle, f"{TURTLE_HEAD}\n\nnone:A a owl:Class .", "prefix none: has not been declared"),
        (turtle, f"{TURTLE_HEAD}\n\n:A a", "not valid Turtle"),
        (turtle, f"{TURTLE_HEAD}\n\n:A rdfs:label 'é' .".encode("latin-1"), "not UTF-8"),
        (jsonld, '{\n"@graph":\n[{', "not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_broken_file_fails_with_its_line_and_cause(syntax, content, cause):
    error = refusal(syntax, content)
    assert error.fields["line"] == 3
    assert cause in error.detail


def test_nothing_outside_the_file_is_opened(tmp_path):
    outside = tmp_path / "outside"
    outside.write_text("{}")
    uri, body = outside.as_uri(), "<A><p>&e;</p></A>"
    refusals = [
        refusal(rdfxml, rdf_xml(body, f'<!DOCTYPE r [<!ENTITY e SYSTEM "{uri}">]>')),
        refusal(rdfxml, rdf_xml(body, f'<!DOCTYPE r [<!ENTITY % p SYSTEM "{uri}"> %p;]>')),
        refusal(rdfxml, rdf_xml(body, f'<!DOCTYPE r SYSTEM "{uri}">')),
        refusal(jsonld, json.dumps({"@context": uri, "@id": "urn:a"})),
        refusal(jsonld, json.dumps({"@context": {"@version": 1.1, "@import": uri}, "@id": "urn:a"})),
    ]
    assert {error.code for error in refusals} == {"external_reference"}


def entities(count, uses):
    inner = "".join(f'<!ENTITY e{i} "{f"&e{i + 1};" * uses}">' for i in range(count))
    return rdf_xml("<A><p>&e0;</p></A>", f'<!DOCTYPE r [{inner}<!ENTITY e{count} "ha">]>')


LONG_ENTITY = f'<!DOCTYPE r [<!ENTITY e "{"x" * 60_000}">]>'
LIMITS = {
    "growing entities": (rdfxml, entities(9, 10), "entity_limit"),
    "nested entities": (rdfxml, entities(100, 1), "entity_limit"),
    "many entities": (rdfxml, entities(6000, 0), "entity_limit"),
    "repeated entity": (rdfxml, rdf_xml(f"<A><p>{'&e;' * 9000}</p></A>", LONG_ENTITY), "entity_limit"),
    "deep elements": (rdfxml, rdf_xml("<A><p>" * 600), "nesting_limit"),
    "deep markup": (rdfxml, rdf_xml('<A><p rdf:parseType="Literal">' + "<b>" * 2000), "nesting_limit"),
    "unknown encoding": (rdfxml, rdf_xml("", '<?xml version="1.0" encoding="none"?>'), "bad_encoding"),
    "deep JSON": (jsonld, '{"urn:p":' * 600 + "1" + "}" * 600, "nesting_limit"),
    "deeper JSON": (jsonld, "[" * 100_000, "nesting_limit"),
    "chained terms": (
        jsonld,
        json.dumps({"@context": {f"t{i}": f"t{i + 1}:a/" for i in range(2000)}}),
        "nesting_limit",
    ),
    "deep triple terms": (turtle, "<a> <p> " + "<<( <a> <p> " * 50_000, "nesting_limit"),
}


@pytest.mark.parametrize(("syntax", "content", "code"), LIMITS.values(), ids=LIMITS)
def test_limits(syntax, content, code):
    assert refusal(syntax, content).code == code


@pytest.mark.parametrize(("syntax", "start"), [(rdfxml, '<A about="'), (turtle, '<a> <p> "')])
def test_an_endless_token_is_refused(syntax, start):
    assert refusal(syntax, start + "x" * (18 << 20)).code == "size_limit"
