"""What the library promises, in this process and on a service alike."""

import gzip
import inspect
import socket
from io import BytesIO

import owlready2
import pandas
import pytest

import ontocarve
from ontocarve import InputError, OntocarveWarning
from ontocarve.example import EXAMPLE

MARKUP = """Prefix(:=<http://example.org/markup#>) Ontology(<http://example.org/markup>
    SubClassOf(:A :B) SubClassOf(ObjectComplementOf(:A) ObjectUnionOf(:B :C))
    AnnotationAssertion(rdfs:label :A "<script>alert(1)</script> \x1b]0;title\x07"))"""


@pytest.fixture
def markup(opened, tmp_path):
    (tmp_path / "markup.ofn").write_text(MARKUP)
    return opened(tmp_path / "markup.ofn")


@pytest.fixture
def only_loopback(monkeypatch):
    """Fails a test that looks up any host but the service's."""
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        assert host == "127.0.0.1"
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


def test_both_ways_in_give_the_same_results(cache, service):
    both = ontocarve.load(EXAMPLE), ontocarve.connect(service.url).ontology("example")
    for ask in (
        lambda each: each.search("foot").items,
        lambda each: [term.iri for term in each.rank(seeds=["football"], limit=10)],
        lambda each: each.module(seeds=["football"], size=12).text("owl"),
        lambda each: each.module(terms=["football"]).axioms(limit=10**6).items,
        lambda each: each.interpolant(forget=["team sport"]).text(),
        lambda each: each.distance("LentilCurry", "ChickenCurry").features,
        lambda each: (each.counts, each.sha256, each.text("ttl")),
    ):
        here, there = map(ask, both)
        assert here == there
        assert here


def test_terms_go_into_a_data_frame_and_back_into_a_request(leisure):
    pandas = pytest.importorskip("pandas")
    ranked = leisure.rank(seeds=["football"], limit=4)
    frame = pandas.DataFrame(ranked)
    assert list(frame.columns[:5]) == ["iri", "curie", "label", "kind", "relevance"]
    for terms in (ranked, ranked.items, frame.iri):
        signature = leisure.module(terms=terms).signature
        assert sorted(pandas.DataFrame(signature).iri) == sorted(frame.iri)


def test_a_method_s_keywords_are_its_route_s_fields(leisure, service):
    schemas = service.get("/openapi.json").json()["components"]["schemas"]
    for method, request in ((leisure.rank, "RankRequest"), (leisure.module, "ModuleRequest")):
        assert inspect.signature(method).parameters.keys() == schemas[request]["properties"].keys()
    with pytest.raises(TypeError, match="seed"):
        leisure.rank(seed="football")


@pytest.mark.parametrize(
    ("fields", "code", "cause"),
    [
        ({"terms": ["footbal"]}, "unresolved_terms", "near matches: football"),
        ({"terms": "football"}, "invalid_request", "terms: "),
        ({"terms": ["football"], "type": "middle"}, "invalid_request", "type: "),
        ({"seeds": ["football"], "embedding": "nothing"}, "not_found", "no embedding"),
        ({}, "no_terms", "names no term"),
    ],
)
def test_a_refusal_names_its_cause(leisure, fields, code, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        leisure.module(**fields)
    assert refusal.value.code == code


def test_a_file_is_refused_with_its_cause(opened, tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        opened(tmp_path / "nothing.owl")
    (tmp_path / "root.ofn").write_text(
        "Ontology(<urn:root> Import(<urn:absent>) Declaration(Class(<urn:A>)))"
    )
    with pytest.raises(InputError, match="urn:absent"):
        opened(tmp_path / "root.ofn")
    with pytest.warns(OntocarveWarning, match="urn:absent"):
        root = opened(tmp_path / "root.ofn", ignore_missing_imports=True)
    assert not root.module(terms=["urn:A"]).exact


def test_ranking_makes_the_embedding_that_it_lacks(markup):
    assert markup.rank(seeds=["B"], method="sig-ext").embedding is None
    assert markup.rank(seeds=["B"]).embedding.model == "spectral"


def test_labels_stay_text_in_a_notebook_and_at_a_prompt(markup):
    for result in (markup.search("script"), markup.module(terms=["A"])):
        assert "&lt;script&gt;alert" in result._repr_html_()
        assert "<script" not in result._repr_html_()
        assert "\x1b" not in repr(result)
    assert "<script>alert(1)</script>" in repr(markup.search("script"))


def test_a_long_list_is_shown_short(leisure):
    everything = leisure.search(limit=10**6)
    assert len(repr(everything).splitlines()) < 25 < len(everything)
    assert f"and {len(everything) - 20} more" in everything._repr_html_()


def test_what_a_syntax_cannot_hold_is_kept_and_reported(markup, tmp_path):
    fragment = markup.module(terms=["A", "B", "C"])
    with pytest.warns(OntocarveWarning, match=r"json cannot hold 1 .*out\.json\.left-out\.ofn"):
        fragment.save(tmp_path / "out.json")
    assert "ObjectUnionOf" in (tmp_path / "out.json.left-out.ofn").read_text()
    with pytest.warns(OntocarveWarning, match="cannot hold 1"):
        fragment.text("json")


@pytest.mark.filterwarnings("error")
def test_a_saved_fragment_loads_again(leisure, opened, tmp_path):
    fragment = leisure.module(terms=["football"])
    fragment.save(tmp_path / "football.owl.gz")
    assert gzip.decompress((tmp_path / "football.owl.gz").read_bytes()).decode() == fragment.text("owl")
    assert opened(tmp_path / "football.owl.gz").counts == fragment.counts
    with pytest.raises(InputError, match="names no format"):
        fragment.save(tmp_path / "football.txt")


def test_a_fragment_is_made_again_from_another_release(opened, tmp_path):
    for name, parent in (("old", "B"), ("new", "C")):
        (tmp_path / f"{name}.ofn").write_text(f"Ontology(SubClassOf(<urn:A> <urn:{parent}>))")
    old, new = opened(tmp_path / "old.ofn"), opened(tmp_path / "new.ofn")
    again = old.module(terms=["urn:A"], type="bot").rerun(ontology=new)
    del old, new
    changes = {(each.change, each.functional) for each in again.changes() if each.type == "SubClassOf"}
    assert changes == {("removed", "SubClassOf(<urn:A> <urn:B>)"), ("added", "SubClassOf(<urn:A> <urn:C>)")}


def test_an_edit_of_a_changed_term_set_is_refused(markup):
    created = markup.create_term_set(name="some", terms=["A"])
    assert markup.edit_term_set(created, add=["B"], revision=1).size == 2
    with pytest.raises(InputError, match="revision 2, not 1"):
        markup.edit_term_set(created, add=["C"], revision=1)
    markup.delete_term_set(created)
    assert markup.term_sets().total == 0


def test_owlready2_goes_in_with_its_imports_and_comes_out(opened, only_loopback):
    world = owlready2.World()
    base, pets = (world.get_ontology(f"http://localhost/{name}#") for name in ("base", "pets"))
    with base:
        animal = type("Animal", (owlready2.Thing,), {})
        pet = type("Pet", (animal,), {})
    pets.imported_ontologies.append(base)
    with pets:
        type("Cat", (pet,), {}).label = ["cat"]
    carved = opened(pets).module(terms=["cat"], type="bot").to_owlready()
    assert {each.name for each in carved.search_one(label="cat").ancestors()} == {
        "Cat",
        "Pet",
        "Animal",
        "Thing",
    }
    assert (carved.base_iri, list(carved.imported_ontologies)) == (pets.base_iri, [])


def test_a_whole_ontology_is_written_too(markup):
    out = BytesIO()
    assert markup.write(out, "ofn") == 0
    assert out.getvalue().count(b"SubClassOf(") == 2


def test_a_signature_or_a_table_stands_for_its_terms(leisure):
    signature = leisure.signature(seeds=["football"], size=3)
    for terms in (signature, pandas.DataFrame(signature.terms)):
        assert {term.iri for term in leisure.module(terms=terms).signature} == {
            t.iri for t in signature.terms
        }


def test_a_lone_exclusion_is_one_pattern_and_is_named_when_asked_for(cache):
    rest = ontocarve.load(EXAMPLE, exclude="ball game", base_iris="https://example.org/")
    with pytest.raises(InputError, match="is excluded"):
        rest.module(terms=[":BallGame"])


def test_a_file_that_may_be_cut_short_warns_at_every_use(opened, tmp_path):
    (tmp_path / "cut.obo").write_text("ontology: a\n[Term]\nid: A:1\nis_a: A:2\n")
    for _ in range(2):
        with pytest.warns(OntocarveWarning, match="cut short"):
            opened(tmp_path / "cut.obo")
