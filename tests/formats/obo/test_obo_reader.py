import gzip
from pathlib import Path

import pytest

from ontocarve.formats.context import Context
from ontocarve.owl.errors import InputError
from ontocarve.owl.vocabulary import OBO
from tests.formats.obo.documents import axioms, owl_api_axioms, read
from tests.formats.round_trip import read_bytes

KITCHEN = Path(__file__).with_name("kitchen.obo").read_text("utf-8")


def test_every_kind_of_clause_maps_as_in_owl_api():
    assert set(read(KITCHEN).axioms) == owl_api_axioms(KITCHEN.encode(), {})


def test_the_header():
    ontology = read("import: ro\nimport: https://example.org/a.owl\n" + KITCHEN)
    assert ontology.iri == OBO + "kitchen.owl"
    assert ontology.version_iri == OBO + "kitchen/releases/2026-01-01/kitchen.owl"
    assert ontology.imports == (OBO + "ro.owl", "https://example.org/a.owl")
    assert {annotation.value.text for annotation in ontology.annotations} == {
        *("1.2", "01:01:2026 09:30", "kitchen", "Kitchen", "Written to show each kind of clause.")
    }


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + KITCHEN.replace("\n", "\r\n"),
        KITCHEN.replace("\n", "\r"),
        KITCHEN.replace("\n", "  \n\t"),
        KITCHEN.replace("\n\n", "\n").replace("[Term]", "! a note\n[term] ! another"),
        KITCHEN.replace("id: ", "id:"),
        KITCHEN.replace("disjoint_from", "\n[Term]\nid: KIT:2\nnamespace: courses\ndisjoint_from"),
    ],
    ids=["windows", "old mac", "indented", "comments", "no space", "split stanza"],
)
def test_layout_changes_nothing(variant):
    assert set(read(variant).axioms) == set(read(KITCHEN).axioms)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "idspace: ex https://example.org/\n[Term]\nid: ex:a_b\nis_a: owl:Thing {ex:by=me}",
            'SubClassOf(Annotation(<https://example.org/by> "me") <https://example.org/a_b> owl:Thing)',
        ),
        (
            "[Term]\nid: A:1\nname: N-{2-[x]ethyl}amine! sic",
            'AnnotationAssertion(rdfs:label :A_1 "N-{2-[x]ethyl}amine! sic")',
        ),
        (
            '[Term]\nid: A:1\nexact_synonym: "a" []\nsynonym: "b"\nxref_analog: B:1',
            """AnnotationAssertion(o:hasExactSynonym :A_1 "a")
            AnnotationAssertion(o:hasRelatedSynonym :A_1 "b")
            AnnotationAssertion(o:hasDbXref :A_1 "B:1")""",
        ),
        (
            '[Term]\nid: A:1\ndef: "d" [B:1 "a book",B:2]',
            """AnnotationAssertion(Annotation(Annotation(rdfs:label "a book") o:hasDbXref "B:1")
            Annotation(o:hasDbXref "B:2") :IAO_0000115 :A_1 "d")""",
        ),
        (
            "[Instance]\nid: I:1\ninstance_of: A:1\nrelationship: R:1 I:2\nproperty_value: R:2 I:3\n"
            'property_value: R:3 "7" xsd:integer\n[Typedef]\nid: R:2',
            """Declaration(NamedIndividual(:I_1)) ClassAssertion(:A_1 :I_1)
            ObjectPropertyAssertion(:R_1 :I_1 :I_2)
            ObjectPropertyAssertion(:R_2 :I_1 :I_3) AnnotationAssertion(:R_3 :I_1 "7"^^xsd:integer)""",
        ),
        ("[Typedef]\nid: R:1\nis_metadata_tag: true\nis_a: R:2", "SubAnnotationPropertyOf(:R_1 :R_2)"),
        (
            "logical-definition-view-relation: R:1\n[Term]\nid: A:1\nunion_of: A:2\nunion_of: A:3",
            "EquivalentClasses(:A_1 ObjectSomeValuesFrom(:R_1 ObjectUnionOf(:A_2 :A_3)))",
        ),
    ],
    ids=["idspace", "braces", "obo 1.0", "xref label", "instance", "metadata parent", "view relation"],
)
def test_what_is_read_beyond_the_usual(text, expected):
    assert axioms(expected) <= set(read(text + "\n").axioms)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("[Annotation]\nsubject: A:1\n", "unknown_stanza"),
        ("[Typedef]\nid: R:1\nunion_of: R:2\nunion_of: R:3\n", "unmapped_clause"),
        ("[Term]\nid: A:1\nintersection_of: A:2\nname: a\n", "lone_operand"),
        ("[Term]\nid: A:1\nname: a", "unfinished_line"),
        ("[Term]\nid: A:1\nis_a: A:2\nis_a: B:1\n", "undefined_parent"),
    ],
)
def test_what_is_doubtful_is_reported(text, code):
    context = Context()
    read(text, context)
    assert list(context.warnings) == [code]


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        (b"is_", "neither `tag: value`"),
        (b"[Ter", "neither `tag: value`"),
        (b"[Term]\n", "no id"),
        (b"id: A:2\n", "second id"),
        (b"name: ", "ends before the value"),
        (b"relationship: part_of\n", "cannot take 1 id"),
        (b'def: "cut', "closing quote"),
        (b'def: "a" [B:1, C', "list is not closed"),
        (b'synonym: "a" EXA', "scope"),
        (b'is_a: A:2 {source="x', "qualifier"),
        (b'name: a {source="x', "qualifier"),
        (b'is_a: A:2 {gci_relation="r"}\n', "together"),
        (b'relationship: r A:2 {cardinality="many"}\n', "whole number"),
        (b"is_a: A:", "cut short"),
        (b"is_a: A", "cut short"),
        (b"creation_date: 2012-05-22T01:0", "cut short"),
        (b"name: cr\xc3", "cut short"),
        (b"is_obsolete: tr", "true or false"),
        (b"intersection_of: A:2\n", "ends after the first"),
        (b"name: cr\xe8me\n", "UTF-8"),
    ],
)
def test_a_broken_file_fails_with_its_line_and_cause(ending, cause):
    with pytest.raises(InputError, match=cause) as failure:
        read(b"ontology: a\n\n[Term]\nid: A:1\n" + ending)
    assert failure.value.fields["line"] == 5


def test_a_cut_inside_a_line_is_refused_or_reported():
    for end in range(KITCHEN.index("[Term]"), len(KITCHEN)):
        if KITCHEN[end - 1] != "\n":
            context = Context()
            try:
                read(KITCHEN[:end], context)
            except InputError as error:
                assert error.fields["line"] == KITCHEN.count("\n", 0, end) + 1
            else:
                assert "unfinished_line" in context.warnings


@pytest.mark.parametrize("name", ["robot/subset.obo.gz", "syntaxes/ro.obo.gz", "large/envo-2025.obo.gz"])
def test_releases_have_the_axioms_and_annotations_that_owl_api_finds(corpus, name):
    content = gzip.decompress((corpus / name).read_bytes())
    ontology = read(content)
    assert set(ontology.axioms) == owl_api_axioms(content, ontology.prefixes)


def test_a_release_is_refused_wherever_a_line_is_cut(corpus):
    content = gzip.decompress((corpus / "large/doid-2024.obo.gz").read_bytes())
    for end in range(20_000, 20_600, 7):
        if content[end - 1] != ord("\n"):
            with pytest.raises(InputError, match="cut short"):
                read_bytes(content[:end])
