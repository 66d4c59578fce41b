import gzip
import json
from io import BytesIO

import pytest

from ontocarve.example import EXAMPLE
from ontocarve.formats import functional, obographs
from ontocarve.formats.context import Context
from ontocarve.owl.axioms import AnnotationAssertion, DisjointClasses, LogicalAxiom, bare
from ontocarve.owl.errors import InputError
from ontocarve.owl.vocabulary import OBO
from tests.counting import counts
from tests.formats.obo.documents import axioms
from tests.oracles.owlapi import owlapi
from tests.random_ontologies import random_ontology

NODES = [
    {"id": "A:1", "type": "CLASS", "lbl": "crème"},
    {"id": "I:1", "type": "INDIVIDUAL"},
    {"id": "R:1", "type": "PROPERTY"},
    {"id": "D:1", "type": "PROPERTY", "propertyType": "DATA"},
]


def read(content, context=None):
    return obographs.read(BytesIO(content), context or Context())


def document(**graph):
    return json.dumps({"graphs": [{"id": OBO + "a.owl", "nodes": NODES} | graph]}, indent=1).encode()


def edges(*triples):
    return {"edges": [dict(zip(("sub", "pred", "obj"), triple.split(), strict=True)) for triple in triples]}


def rewritten(ontology):
    out = BytesIO()
    left_out = obographs.write(ontology, out)
    return read(out.getvalue()), set(left_out)


def logic(stated):
    return {bare(axiom) for axiom in stated if isinstance(axiom, LogicalAxiom)}


META = {
    "definition": {"val": "d", "xrefs": ["B:1"]},
    "synonyms": [{"pred": "hasExactSynonym", "val": "s", "synonymType": "T:1"}],
    "xrefs": [{"val": "B:2", "meta": {"basicPropertyValues": [{"pred": "P:1", "val": "by"}]}}],
    "comments": ["c"],
    "subsets": [OBO + "S_1"],
    "deprecated": True,
    "basicPropertyValues": [{"pred": "P:1", "val": OBO + "A_3"}],
}
DEFINITION = {"definedClassId": "A:1", "genusIds": ["A:2"]}
GRAPHS = [
    (
        edges("A:1 is_a A:2", "A:1 R:1 A:3"),
        "SubClassOf(:A_1 :A_2) SubClassOf(:A_1 ObjectSomeValuesFrom(:R_1 :A_3))",
    ),
    (
        edges("I:1 type A:1", "I:1 R:1 I:2"),
        "ClassAssertion(:A_1 :I_1) ObjectPropertyAssertion(:R_1 :I_1 :I_2)",
    ),
    (
        edges("R:1 subPropertyOf R:2", "D:1 subPropertyOf D:2", "R:1 inverseOf R:3"),
        "SubObjectPropertyOf(:R_1 :R_2) SubDataPropertyOf(:D_1 :D_2) InverseObjectProperties(:R_1 :R_3)",
    ),
    ({"equivalentNodesSets": [{"nodeIds": ["A:1", "A:2", "A:3"]}]}, "EquivalentClasses(:A_1 :A_2 :A_3)"),
    (
        {
            "logicalDefinitionAxioms": [
                DEFINITION | {"restrictions": [{"propertyId": "R:1", "fillerId": "A:3"}]}
            ]
        },
        "EquivalentClasses(:A_1 ObjectIntersectionOf(:A_2 ObjectSomeValuesFrom(:R_1 :A_3)))",
    ),
    (
        {
            "domainRangeAxioms": [
                {
                    "predicateId": "R:1",
                    "domainClassIds": ["A:1"],
                    "rangeClassIds": ["A:2"],
                    "allValuesFromEdges": edges("A:1 R:1 A:3")["edges"],
                }
            ],
            "propertyChainAxioms": [{"predicateId": "R:1", "chainPredicateIds": ["R:2", "R:1"]}],
        },
        """ObjectPropertyDomain(:R_1 :A_1) ObjectPropertyRange(:R_1 :A_2)
        SubClassOf(:A_1 ObjectAllValuesFrom(:R_1 :A_3))
        SubObjectPropertyOf(ObjectPropertyChain(:R_2 :R_1) :R_1)""",
    ),
    (
        {"nodes": [*NODES, {"id": "A:2", "meta": META}]},
        """AnnotationAssertion(Annotation(o:hasDbXref "B:1") :IAO_0000115 :A_2 "d")
        AnnotationAssertion(Annotation(o:hasSynonymType :T_1) o:hasExactSynonym :A_2 "s")
        AnnotationAssertion(Annotation(:P_1 "by") o:hasDbXref :A_2 "B:2")
        AnnotationAssertion(rdfs:comment :A_2 "c") AnnotationAssertion(o:inSubset :A_2 :S_1)
        AnnotationAssertion(owl:deprecated :A_2 "true"^^xsd:boolean) AnnotationAssertion(:P_1 :A_2 :A_3)""",
    ),
]


@pytest.mark.parametrize(("graph", "expected"), GRAPHS)
def test_each_element_is_read_and_written(graph, expected):
    ontology = read(b"\xef\xbb\xbf" + document(**graph))
    assert set(ontology.axioms) - set(read(document()).axioms) == axioms(expected)
    again, left_out = rewritten(ontology)
    assert (again.iri, set(again.axioms), left_out) == (OBO + "a.owl", set(ontology.axioms), set())


def test_a_definition_with_a_missing_part_is_not_taken_as_sufficient():
    context = Context()
    ontology = read(
        document(logicalDefinitionAxioms=[DEFINITION | {"restrictions": [None]}], rules=[]), context
    )
    assert logic(ontology.axioms) == axioms("SubClassOf(:A_1 :A_2)")
    assert {code: warning.samples for code, warning in context.warnings.items()} == {
        "partial_definition": [OBO + "A_1"],
        "unknown_field": ["rules"],
    }


def test_every_cut_fails_with_its_line():
    content = document()
    for end in range(1, len(content)):
        with pytest.raises(InputError) as failure:
            read(content[:end])
        assert failure.value.fields["line"] == content.count(b"\n", 0, end) + 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (document(edges=[{"sub": "A:1", "pred": "is_a"}]), r"`obj` - at `\$.graphs\[0\].edges\[0\]`"),
        (document().replace(b"\\u00e8", b"\xe8"), "UTF-8"),
        (
            b'{"graphs": [], "meta": ' + b'{"definition": {"meta": ' * 100 + b"{}" + b"}}" * 100 + b"}",
            "nested",
        ),
        (b'{"other": ' + b"[" * 100_000, "nested"),
    ],
    ids=["schema", "encoding", "deep meta", "deep json"],
)
def test_a_broken_file_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("profile", ["EL", "everything"])
def test_whatever_does_not_read_back_is_reported_and_no_logic_is_invented(profile):
    for seed in range(60):
        ontology = random_ontology(seed, profile, annotated=seed % 2)
        again, left_out = rewritten(ontology)
        assert left_out == set(ontology.axioms) - set(again.axioms)
        assert logic(again.axioms) <= logic(ontology.axioms)


def test_a_label_loses_its_language_and_is_reported():
    again, left_out = rewritten(functional.parse(EXAMPLE.read_text()))
    label = 'AnnotationAssertion(rdfs:label <https://example.org/leisure#Football> "football"{})'
    assert axioms(label.format("")) <= set(again.axioms)
    assert axioms(label.format("@en")) <= left_out
    assert any(isinstance(axiom, DisjointClasses) for axiom in left_out)


def test_the_relations_ontology_agrees_with_its_owl_release(corpus):
    ontology = read(gzip.decompress((corpus / "syntaxes/ro.json.gz").read_bytes()))
    with owlapi().load(corpus / "syntaxes/ro.owl.gz") as loaded:
        source = functional.parse(loaded.functional()).axioms

    def texts(stated):
        return {
            (axiom.property, axiom.subject, getattr(axiom.value, "text", axiom.value))
            for axiom in stated
            if isinstance(axiom, AnnotationAssertion)
        }

    assert logic(ontology.axioms) <= logic(source)
    assert texts(ontology.axioms) <= texts(source)
    assert counts(ontology.axioms) == counts(source) | {"logical_axioms": 1376}


def test_ncit_gives_one_axiom_for_each_of_its_entries(corpus):
    content = gzip.decompress((corpus / "large/ncit-disease-2018.json.gz").read_bytes())
    [graph] = json.loads(content)["graphs"]
    entries = (
        len(graph["edges"]) + len(graph["logicalDefinitionAxioms"]) + 2 * len(graph["domainRangeAxioms"])
    )
    assert len(logic(read(content).axioms)) == entries
