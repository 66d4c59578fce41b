"""A SKOS thesaurus through the main job, with its properties undeclared and declared."""

import pytest

PREFIXES = """
@prefix : <http://example.org/f#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
"""
DECLARATIONS = """
skos:broader a owl:ObjectProperty . skos:narrower a owl:ObjectProperty . skos:inScheme a owl:ObjectProperty .
skos:notation a owl:DatatypeProperty . xl:prefLabel a owl:ObjectProperty . xl:altLabel a owl:ObjectProperty .
xl:literalForm a owl:DatatypeProperty .
"""
THESAURUS = """
:scheme a skos:ConceptScheme .
:c0 a skos:Concept ; skos:prefLabel "food"@en ; skos:inScheme :scheme .
:c1 a skos:Concept ; skos:prefLabel "fruit"@en ; skos:notation "01.1" ; skos:broader :c0 ; skos:narrower :c3 .
:c2 a skos:Concept ; skos:prefLabel "apple"@en ; skos:broader :c1 ; xl:altLabel [ xl:literalForm "pippin" ] .
:c3 a skos:Concept ; xl:prefLabel :n3 .
:n3 a xl:Label ; xl:literalForm "pear"@en .
:c4 a skos:Concept ; skos:prefLabel "tool"@en ; skos:inScheme :scheme .
:c5 a skos:Concept ; skos:prefLabel "hammer"@en ; skos:broader :c4 .
:c6 a skos:Concept ; skos:prefLabel "saw"@en ; skos:broader :c4 .
"""


@pytest.fixture(scope="module", params=["", DECLARATIONS], ids=["undeclared", "declared"])
def thesaurus(request, opened, tmp_path_factory):
    path = tmp_path_factory.mktemp("skos") / "thesaurus.ttl"
    path.write_text(PREFIXES + request.param + THESAURUS)
    return opened(path)


def tree(fragment, parent=None):
    return {each.label: tree(fragment, each.iri) for each in fragment.hierarchy(parent=parent)}


@pytest.mark.parametrize(("query", "label"), [("01.1", "fruit"), ("pear", "pear"), ("pippin", "apple")])
def test_notations_and_label_nodes_name_their_concept(thesaurus, query, label):
    assert [term.label for term in thesaurus.search(query)] == [label]
    assert [term.label for term in thesaurus.module(terms=[query]).signature] == [label]


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ({"terms": ["fruit", "apple", "pear"]}, {"fruit": {"apple": {}, "pear": {}}}),
        ({"terms": ["food", "pear"]}, {"food": {"fruit": {"pear": {}}}}),
        ({"terms": ["apple"], "type": "bot"}, {"food": {"fruit": {"apple": {}}}}),
        ({"terms": ["tool"], "type": "top"}, {"tool": {"hammer": {}, "saw": {}}}),
        ({"branch_from": ["fruit"], "type": "mireot"}, {"fruit": {"apple": {}, "pear": {}}}),
        ({"terms": ["pear"], "upper": ["fruit"], "type": "mireot"}, {"fruit": {"pear": {}}}),
        (
            {"terms": ["pear"], "upper": ["food"], "type": "mireot", "intermediates": "none"},
            {"food": {"pear": {}}},
        ),
    ],
)
def test_a_fragment_has_the_topic_s_concepts_under_their_broader_ones(thesaurus, request_, expected):
    assert tree(thesaurus.module(**request_)) == expected


def test_a_concept_keeps_its_type_and_notation(thesaurus):
    text = thesaurus.module(branch_from=["fruit"], type="mireot").text()
    assert '"01.1"' in text
    assert text.count("ClassAssertion(skos:Concept") == 3


def test_every_assertion_can_still_be_asked_for(thesaurus):
    assert len(tree(thesaurus.module(terms=["apple"], type="bot", individuals="include"))) == 2


def test_synonym_nodes_of_classes(opened, tmp_path):
    (tmp_path / "bones.ttl").write_text(
        PREFIXES
        + """oio:hasRelatedSynonym a owl:AnnotationProperty .
        :B1 a owl:Class ; rdfs:label "patella" ; oio:hasRelatedSynonym :n1 ; oio:hasDefinition :d1 .
        :n1 a oio:Synonym ; rdfs:label "kneecap" . :d1 rdfs:label "A bone of the knee." .
        :B3 a owl:Class ; xl:prefLabel :n3 . :n3 xl:literalForm "shinbone"@en ."""
    )
    bones = opened(tmp_path / "bones.ttl")
    assert [(t.label, t.definition) for t in bones.search("kneecap")] == [("patella", "A bone of the knee.")]
    text = bones.module(terms=["kneecap", "shinbone"], individuals="exclude").text()
    assert 'hasRelatedSynonym :B1 "kneecap"' in text
    assert 'prefLabel :B3 "shinbone"@en' in text


def test_a_concept_ranks_concepts_and_is_cut_at_its_branch(thesaurus):
    ranked = [term.label for term in thesaurus.rank(seeds=["fruit"])]
    assert (ranked[0], set(ranked[1:3]), len(ranked)) == ("fruit", {"apple", "pear"}, 7)
    assert tree(thesaurus.module(seeds=["fruit"], size=3)) == {"fruit": {"apple": {}, "pear": {}}}
    assert tree(thesaurus.carve(seeds=["fruit"], size=3)) == {"fruit": {"apple": {}, "pear": {}}}
