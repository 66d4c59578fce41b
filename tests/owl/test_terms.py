import pytest

from ontocarve.formats.functional import parse
from ontocarve.owl.arrays import map_arrays, save_arrays
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Class, NamedIndividual
from ontocarve.owl.name_index import store_name_index
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.terms import Terms, collected_warnings
from tests.formats.vocabulary import terms_with

OBO = "http://purl.obolibrary.org/obo/"
LABELS = {
    "obo:DIS_1": "malaria",
    "obo:DIS_2": "cerebral malaria",
    "obo:DIS_3": "malaria of the liver",
    "obo:DIS_4": "marsh fever",
    "obo:DIS_5": "cold",
    "obo:DIS_6": "cold",
    "obo:DIS_7": "Ménière's disease",
    "obo:DIS_8": "ague",
    "obo:DIS_9": "малярия",
    "obo:DIS_10": "vitamin D+",
    "obo:DIS_11": "vitamin D-",
    "obo:DIS_40": "BoilingPoint",
    "obo:DIS_41": "ТочкаРосы",
    "obo:DIS_42": "慢性腎臓病",
    "obo:DIS_43": "Siedepunkt",
    "obo:DIS_44": "SoilAge",
}
LABELLED = " ".join(
    f'Declaration(Class({term})) AnnotationAssertion(rdfs:label {term} "{label}")'
    for term, label in LABELS.items()
)
SOURCE = f"""
Prefix(:=<http://example.org/t#>) Prefix(t:=<http://example.org/t#>) Prefix(obo:=<{OBO}>)
Prefix(oio:=<http://www.geneontology.org/formats/oboInOwl#>)
Ontology(
{LABELLED}
AnnotationAssertion(oio:hasExactSynonym obo:DIS_1 "marsh fever")
AnnotationAssertion(oio:hasExactSynonym obo:DIS_1 "paludism")
AnnotationAssertion(oio:hasExactSynonym obo:DIS_1 "ague")
AnnotationAssertion(oio:hasRelatedSynonym obo:DIS_2 "brain fever")
Declaration(Class(obo:DIS_20)) AnnotationAssertion(rdfs:label obo:DIS_20 "brain fever")
AnnotationAssertion(owl:deprecated obo:DIS_20 "true"^^xsd:boolean)
AnnotationAssertion(obo:IAO_0100001 obo:DIS_20 "DIS:2")
AnnotationAssertion(oio:hasAlternativeId obo:DIS_3 "DIS:30")
AnnotationAssertion(oio:hasAlternativeId obo:DIS_3 "DIS:31")
Declaration(Class(obo:DIS_31)) AnnotationAssertion(owl:deprecated obo:DIS_31 "true"^^xsd:boolean)
Declaration(Class(obo:DIS_32)) AnnotationAssertion(owl:deprecated obo:DIS_32 "true"^^xsd:boolean)
AnnotationAssertion(obo:IAO_0000231 obo:DIS_32 obo:IAO_0000227)
AnnotationAssertion(obo:IAO_0100001 obo:DIS_32 obo:DIS_31)
AnnotationAssertion(owl:deprecated obo:DIS_8 "true"^^xsd:boolean)
Declaration(ObjectProperty(obo:REL_1)) AnnotationAssertion(oio:shorthand obo:REL_1 "borne_by")
Declaration(Class(:MosquitoNet)) Declaration(Class(:Eagle)) Declaration(NamedIndividual(:Eagle))
)"""


def terms_of(folder, text):
    store_ontology(folder / "axioms", [parse(text)])
    ontology = StoredOntology(folder / "axioms")
    store_name_index(folder / "names", ontology)
    return Terms(folder / "names", ontology)


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    return terms_of(tmp_path_factory.mktemp("terms"), SOURCE)


def curies(terms, ids):
    return [terms.describe(int(entity_id))["curie"] for entity_id in ids]


@pytest.mark.parametrize(
    ("term", "curie"),
    [
        (f"{OBO}DIS_1", "DIS:1"),
        (f"<{OBO}DIS_1>", "DIS:1"),
        ("DIS:1", "DIS:1"),
        ("dis:1", "DIS:1"),
        ("obo:DIS_1", "DIS:1"),
        ("DIS_1", "DIS:1"),
        (" MALARIA ", "DIS:1"),
        ("Paludism", "DIS:1"),
        ("borne_by", "REL:1"),
        ("'cerebral  malaria'", "DIS:2"),
        ("marsh fever", "DIS:4"),
        ("ague", "DIS:1"),
        ("DIS:8", "DIS:8"),
        ("ME\u0301NIE\u0300RE'S DISEASE", "DIS:7"),
        ("МАЛЯРИЯ", "DIS:9"),
        ("vitamin d-", "DIS:11"),
        (":MosquitoNet", "t:MosquitoNet"),
        ("mosquitonet", "t:MosquitoNet"),
        ("mosquito net", "t:MosquitoNet"),
    ],
)
def test_a_term_resolves(terms, term, curie):
    assert curies(terms, terms.resolve([term]).ids) == [curie]


def test_every_curie_that_a_reply_shows_resolves_back(terms):
    for entity_id in range(terms.ontology.entity_count):
        assert entity_id in terms.resolve(curies(terms, [entity_id]), follow_merges=False).ids


def test_a_punned_iri_gives_each_wanted_kind(terms):
    kinds = [terms.describe(i)["kind"] for i in terms.resolve(["Eagle"]).ids]
    assert kinds == ["class", "individual"]
    assert terms.describe(terms.resolve_one("Eagle", [NamedIndividual]))["kind"] == "individual"


def test_the_error_names_every_term_with_its_matches(terms):
    with pytest.raises(InputError) as raised:
        terms.resolve(["malaria", "malarria", "cold", "rdfs:label", "zzz", "severe malaria"], [Class])
    failures = {
        entry["term"]: (entry["reason"], [match["curie"] for match in entry["matches"]][:2])
        for entry in raised.value.fields["terms"]
    }
    assert failures == {
        "malarria": ("unknown", ["DIS:1", "DIS:3"]),
        "cold": ("ambiguous", ["DIS:5", "DIS:6"]),
        "rdfs:label": ("wrong_kind", ["rdfs:label"]),
        "zzz": ("unknown", []),
        "severe malaria": ("unknown", ["DIS:1", "DIS:2"]),
    }
    assert all(f'"{term}"' in raised.value.detail for term in failures)


def test_force_goes_on_without_them(terms):
    resolved = terms.resolve(["zzz", "malaria", "", "DIS:1", "cold"], force=True)
    assert (curies(terms, resolved.ids), resolved.unresolved) == (["DIS:1"], ["zzz", "cold"])


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("mal", ["DIS:1", "DIS:3", "DIS:2"]),
        ("malaria cereb", ["DIS:2"]),
        ("palud", ["DIS:1"]),
        ("meniere", ["DIS:7"]),
        ("cerebal", ["DIS:2"]),
        ("ague", ["DIS:1", "DIS:8"]),
        ("DIS:1", ["DIS:1", "DIS:10", "DIS:11"]),
        ("t:Mos", ["t:MosquitoNet"]),
        ("net", ["t:MosquitoNet"]),
        ("eag", ["t:Eagle", "t:Eagle"]),
        ("%", []),
        ("point", ["DIS:40"]),
        ("рос", ["DIS:41"]),
        ("腎臓", ["DIS:42"]),
        ("punkt", ["DIS:43"]),
        ("age", ["DIS:44"]),
        ("liver of a mosquito", ["DIS:3", "t:MosquitoNet"]),
        ("cerebral vitamin zzz", ["DIS:2", "DIS:10", "DIS:11"]),
        ("DIS:999", []),
    ],
)
def test_search_puts_the_likeliest_first(terms, query, expected):
    assert curies(terms, terms.search(query).entities) == expected


def test_a_whole_word_comes_before_a_word_that_it_only_begins():
    terms = terms_with({}, "cheesecake", "cheese food product")
    assert [terms.ontology.label(found) for found in terms.search("cheese").entities] == [
        "cheese food product",
        "cheesecake",
    ]


def test_an_empty_ontology_has_no_terms(tmp_path):
    terms = terms_of(tmp_path, "Ontology()")
    assert len(terms.search("a").entities) == len(terms.everything().entities) == 0
    assert terms.resolve(["a"], force=True).unresolved == ["a"]


def test_a_related_synonym_does_not_beat_a_deprecated_label(terms):
    with pytest.raises(InputError, match=r"ambiguous.*DIS:2\).*DIS:20\)"):
        terms.resolve(["brain fever"])


@pytest.mark.parametrize("former", ["DIS:31", "DIS:32"])
def test_a_merged_id_means_its_successor(terms, former):
    with collected_warnings() as warnings:
        assert curies(terms, terms.resolve([former]).ids) == ["DIS:3"]
    assert [*warnings] == [f"{former} was merged into malaria of the liver (DIS:3), which stands in for it."]
    assert curies(terms, terms.resolve([former], follow_merges=False).ids) == [former]


def test_an_alternative_id_that_is_no_entity_means_its_holder(terms):
    with collected_warnings() as warnings:
        assert curies(terms, terms.resolve(["DIS:30"]).ids) == ["DIS:3"]
    assert [*warnings] == ["DIS:30 was merged into malaria of the liver (DIS:3), which stands in for it."]


def test_a_replaced_term_stays_itself_with_a_warning(terms):
    with collected_warnings() as warnings:
        assert curies(terms, terms.resolve(["DIS:20"]).ids) == ["DIS:20"]
    assert [*warnings] == ["brain fever (DIS:20) is deprecated, and replaced by cerebral malaria (DIS:2)."]


def test_an_error_stays_short(terms):
    with pytest.raises(InputError, match="There are others too") as raised:
        terms.resolve(f"DIS:9{number:06}" for number in range(5000))
    assert len(raised.value.fields["terms"]) == 1000
    with pytest.raises(InputError, match="spreadsheet mangled"):
        terms.resolve(["2.23E+07"])


def test_a_huge_label_is_cut_and_a_huge_iri_refused(tmp_path):
    terms = terms_of(
        tmp_path, f'Ontology(Declaration(Class(<a:b>)) AnnotationAssertion(rdfs:label <a:b> "{"é" * 9000}"))'
    )
    assert terms.describe(Class("a:b"))["label"] == "é" * 1000 + "…"
    with pytest.raises(InputError, match="over 10,000 characters"):
        terms_of(tmp_path, f"Ontology(Declaration(Class(<a:{'b' * 10_000}>)))")


def test_an_index_of_the_first_format_is_made_anew(tmp_path):
    ontology = terms_of(tmp_path, SOURCE).ontology
    save_arrays(tmp_path / "old", {"names": map_arrays(tmp_path / "names")[0]["names"][:1]}, {"format": 1})
    terms = Terms(tmp_path / "old", ontology)
    assert curies(terms, terms.search("age").entities) == ["DIS:44"]
