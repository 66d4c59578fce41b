from io import BytesIO

import pytest

from ontocarve.formats import functional, tokens
from ontocarve.formats.context import Context
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import XSD
from tests.formats.round_trip import written

A, B = ex.Class("http://x/A"), ex.Class("http://x/B")
R = ex.ObjectProperty("http://x/r")


def document(*lines):
    return "\n".join(["Prefix(:=<http://x/>)", "Ontology(<http://x>", *lines, ")", ""])


def fault(text):
    with pytest.raises(InputError) as caught:
        functional.read(BytesIO(text.encode() if isinstance(text, str) else text), Context())
    return caught.value


def test_header():
    ontology = functional.parse(
        'Prefix( a: = <http://a#> ) Ontology(<http://o> a:v Import(<http://i>) Annotation(rdfs:label "x"@EN))'
    )
    assert (ontology.iri, ontology.version_iri, ontology.imports) == ("http://o", "http://a#v", ("http://i",))
    assert [note.value for note in ontology.annotations] == [ex.Literal("x", language="en")]
    assert ontology.prefixes == {"a": "http://a#"}


def test_spaces_and_comments_may_stand_between_any_tokens():
    text = document("SubClassOf # why (\n (:A\tDataHasValue (:d", '"a # \\"b\\\\" ^^\n xsd:token ) ) # done')
    value = ex.Literal('a # "b\\', XSD + "token")
    assert functional.parse(text).axioms == [
        ax.SubClassOf(A, ex.DataHasValue(ex.DataProperty("http://x/d"), value))
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("SubClassOf(:A)", "SubClassOf has 1 arguments and takes 2"),
        ("SubClassOf(:A :B :C)", "SubClassOf has 3 arguments"),
        ('SubClassOf(:A "b")', "needs a class expression where it has Literal"),
        ("SubClassOf(:A ObjectMinCardinality(:r :B))", "non-negative integer"),
        ("SubclassOf(:A :B)", "SubclassOf is not a keyword"),
        ("SubClassOf(:A y:B)", "prefix 'y:' is not declared"),
        ("SubClassOf(:A B)", "unexpected 'B'"),
        ("ObjectUnionOf(:A :B)", "ObjectUnionOf stands where an axiom should"),
        ("HasKey(:A :r ())", "needs a bracketed list"),
        ("SubClassOf(:A :B) :C)", "<http://x/C> stands where an axiom should"),
        ('AnnotationAssertion(:p :A "open)', "string opens here"),
        ("Prefix(y:=<http://y>)", "before Ontology"),
    ],
)
def test_a_fault_has_its_line_and_cause(line, cause):
    error = fault(document("Declaration(Class(:A))", line, "Declaration(Class(:B))"))
    assert (error.code, error.fields["line"]) == ("syntax_error", 4)
    assert cause in error.detail


def test_lines_and_strings_carry_across_blocks(monkeypatch):
    monkeypatch.setattr(tokens, "_BLOCK_BYTES", 16)
    text = "a line\n" * 20 + 'with \\"quotes\\"\n' * 3
    lines = [f'AnnotationAssertion(:p :A "{text}")', "SubClassOf(:A :B)"]
    assert functional.read(BytesIO(document(*lines).encode()), Context()) == functional.parse(
        document(*lines)
    )
    assert fault(document(*lines, "SubClassOf(:A)")).fields["line"] == 28


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_the_files_line_ends_do_not_enter_a_literal(line_end):
    text = document("# a comment", 'AnnotationAssertion(:p :A "two\nlines")')
    assert functional.read(BytesIO(text.replace("\n", line_end).encode()), Context()) == functional.parse(
        text
    )


def test_latin_1_is_refused_with_its_line():
    error = fault(document('AnnotationAssertion(:p :A "café")').encode("latin-1"))
    assert (error.code, error.fields["line"]) == ("bad_encoding", 3)


def test_output_is_sorted_and_has_one_axiom_a_line():
    note = ax.Annotation(ex.AnnotationProperty("http://x/p"), ex.Literal("n"))
    axioms = [ax.SubClassOf(B, A), ax.SubClassOf(A, B, annotations=(note,)), ax.Declaration(R)]
    content, _ = written(Ontology(axioms=axioms * 2, prefixes={"": "http://x/"}), "ofn")
    assert content.decode().splitlines()[-4:] == [
        "Declaration(ObjectProperty(:r))",
        'SubClassOf(Annotation(:p "n") :A :B)',
        "SubClassOf(:B :A)",
        ")",
    ]


@pytest.mark.parametrize(
    ("node", "text"),
    [
        (ex.ObjectMinCardinality(2, R), "ObjectMinCardinality(2 :r)"),
        (ex.Class("http://x/deep/GO_1"), "GO:1"),
        (ex.Class("http://x/a(b)"), "<http://x/a(b)>"),
        (ex.Class("http://x/a> :B <c"), "<http://x/a%3E :B %3Cc>"),
        (ex.ObjectUnionOf((A,)), "ObjectUnionOf(:A :A)"),
        (ax.DisjointUnion(A, (B,)), f"DisjointUnion(:A :B <{ex.NOTHING.iri}>)"),
        (ax.SubObjectPropertyOf(ax.ObjectPropertyChain((R,)), R), "SubObjectPropertyOf(:r :r)"),
    ],
)
def test_render(node, text):
    assert functional.render(node, {"": "http://x/", "GO": "http://x/deep/GO_"}) == text


def test_one_different_individual_is_reported_since_no_parser_reads_it():
    lone = ax.DifferentIndividuals((ex.NamedIndividual("http://x/i"),))
    content, left_out = written(Ontology(axioms=[lone]), "ofn")
    assert (functional.parse(content.decode()).axioms, left_out) == ([], [lone])
