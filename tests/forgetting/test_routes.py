import pytest

from ontocarve.formats.functional import parse
from ontocarve.owl import axioms as ax
from ontocarve.owl.expressions import Class, Literal
from ontocarve.owl.signature import signature
from tests.forgetting.trials import EXAMPLES, axioms_of

SOURCE = f"""Prefix(:=<{EXAMPLES}>) Ontology(<http://example.org/t>
SubClassOf(Annotation(rdfs:comment "why") :Lake :Water)
SubClassOf(:Brook :Stream)
SubClassOf(:Stream :Water)
SubClassOf(:Stream ObjectSomeValuesFrom(:feeds :Stream))
EquivalentClasses(:Source ObjectSomeValuesFrom(:feeds :Stream))
SubClassOf(:Source :Feeder)
ClassAssertion(:Stream :avon)
Declaration(Class(:Desert))
AnnotationAssertion(rdfs:label :Brook "small brook")
AnnotationAssertion(rdfs:label :Stream "running water")
)"""
KEPT = ["Lake", "Brook", "Water", "Feeder", "Desert", "feeds"]


@pytest.fixture(scope="module")
def path(service):
    return f"/v1/ontologies/{service.upload(SOURCE)['id']}/interpolants"


@pytest.fixture(scope="module")
def with_helper(service, path):
    return service.create(path, terms=KEPT, helpers="allow")


@pytest.fixture(scope="module")
def without_helper(service, path):
    return service.create(path, terms=KEPT)


def content(service, fragment):
    return parse(service.get(f"/v1/fragments/{fragment['id']}/content", params={"format": "ofn"}).text).axioms


def sources(service, fragment, text):
    listed = service.get(f"/v1/fragments/{fragment['id']}/axioms").json()["items"]
    (number,) = [item["id"] for item in listed if axioms_of(item["functional"]) == axioms_of(text)]
    reply = service.get(f"/v1/fragments/{fragment['id']}/sources", params={"axiom": number}).json()
    return set(axioms_of(" ".join(item["functional"] for item in reply["items"]))), reply["traced"]


def test_a_helper_says_what_it_stands_for(service, with_helper):
    (helper,) = with_helper["helpers"]
    assert (with_helper["guarantee"], with_helper["timed_out"]) == ("model-exact", False)
    assert (helper["label"], helper["stands_for"]["iri"]) == ("helper for running water", EXAMPLES + "Stream")
    classes = {entity.iri for entity in signature(content(service, with_helper)) if isinstance(entity, Class)}
    assert classes == {helper["iri"], *(EXAMPLES + name for name in KEPT[:-1])}


def test_kept_terms_and_untouched_axioms_keep_their_annotations(service, without_helper):
    axioms = content(service, without_helper)
    assert set(axioms_of('SubClassOf(Annotation(rdfs:comment "why") :Lake :Water)')) < set(axioms)
    assert [a.value for a in axioms if isinstance(a, ax.AnnotationAssertion)] == [Literal("small brook")]


def test_a_result_to_a_depth_lists_what_was_weakened(service, without_helper):
    assert (without_helper["guarantee"], without_helper["hierarchy_certified"]) == ("depth-exact", True)
    assert [term["label"] for term in without_helper["weakened"]] == ["running water"]
    expected = "SubClassOf(:Brook :Water) SubClassOf(:Brook :Feeder) ClassAssertion(:Feeder :avon)"
    assert set(axioms_of(expected)) < set(content(service, without_helper))


@pytest.mark.parametrize("depth", [1, 3])
def test_depth_says_how_far_a_cycle_is_followed(service, path, depth):
    fragment = service.create(path, terms=KEPT, depth=depth)
    assert (fragment["depth"], fragment["parameters"]["properties"]) == (depth, "connecting")
    nestings = (repr(axiom).count("ObjectSomeValuesFrom") for axiom in content(service, fragment))
    assert max(nestings) == depth
    assert service.create(f"/v1/fragments/{fragment['id']}/verify")["verdict"] == "proved"


def test_each_axiom_can_be_traced(service, without_helper):
    chain = set(axioms_of("SubClassOf(:Brook :Stream) SubClassOf(:Stream :Water)"))
    assert sources(service, without_helper, "SubClassOf(:Brook :Water)") == (chain, True)
    stated = "SubClassOf(:Lake :Water)"
    assert sources(service, without_helper, stated) == (set(axioms_of(stated)), True)
    found, _ = sources(service, without_helper, "SubClassOf(:Brook :Feeder)")
    assert set(axioms_of("SubClassOf(:Brook :Stream) SubClassOf(:Source :Feeder)")) < found
    beyond = service.get(f"/v1/fragments/{without_helper['id']}/sources", params={"axiom": 99})
    assert beyond.json()["code"] == "not_in_fragment"


def test_metrics_comparison_and_formats_apply(service, with_helper, without_helper):
    url = f"/v1/fragments/{without_helper['id']}"
    assert service.get(f"{url}/metrics").json()["size"] == len(KEPT) + 1
    assert service.get(f"{url}/changes", params={"since": with_helper["id"]}).json()["total"]
    assert "small brook" in service.get(f"{url}/content", params={"format": "ttl"}).text


def test_forget_keeps_everything_else(service, path):
    fragment = service.create(path, forget=["Source"])
    assert (fragment["counts"]["classes"], fragment["counts"]["individuals"]) == (6, 1)
    assert axioms_of("SubClassOf(ObjectSomeValuesFrom(:feeds :Stream) :Feeder)")[0] in content(
        service, fragment
    )


def test_seeds_are_extended_first(service):
    request = {"seeds": ["Football"], "size": 12}
    selected = {term["iri"] for term in service.ask("/v1/ontologies/example/signature", **request)["terms"]}
    fragment = service.create("/v1/ontologies/example/interpolants", **request)
    assert selected <= {term["iri"] for term in fragment["signature"]}
    assert fragment["counts"]["logical_axioms"]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({}, "no_terms"),
        ({"forget": []}, "no_terms"),
        ({"forget": ["Stream"], "terms": ["Lake"]}, "forget_and_keep"),
        ({"forget": ["avon"]}, "not_forgettable"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(service, path, body, code):
    reply = service.post(path, json=body)
    assert (reply.status_code, reply.json()["code"]) == (422, code)


def test_a_module_has_no_sources(service, path):
    module = service.create(path.replace("interpolants", "modules"), terms=KEPT)
    reply = service.get(f"/v1/fragments/{module['id']}/sources", params={"axiom": 0})
    assert reply.json()["code"] == "not_an_interpolant"


GOSSIP = f"""Prefix(:=<{EXAMPLES}>) Prefix(t:=<{EXAMPLES}>) Ontology(<http://example.org/gossip>
Annotation(rdfs:seeAlso :Secret)
SubClassOf(:A :Secret) SubClassOf(:Secret :B) SubClassOf(Annotation(rdfs:seeAlso :Secret) :B :C)
AnnotationAssertion(rdfs:label :Secret "Project Falcon")
AnnotationAssertion(rdfs:seeAlso :A :Secret)
AnnotationAssertion(rdfs:seeAlso :A "t:Secret")
AnnotationAssertion(rdfs:seeAlso :A "project falcon")
AnnotationAssertion(rdfs:comment :B "See {EXAMPLES}Secret.")
AnnotationAssertion(Annotation(Annotation(rdfs:seeAlso :Secret) rdfs:comment "kept") rdfs:label :B "bee")
AnnotationAssertion(rdfs:comment :C "Made for Project Falcon, in haste.")
AnnotationAssertion(rdfs:seeAlso :C :A)
)"""


@pytest.mark.parametrize("asked", [{"forget": ["Secret"]}, {"terms": ["A", "B", "C"]}])
def test_no_annotation_gives_a_forgotten_name_away(service, asked):
    options = {"helpers": "forbid", "copy_ontology_annotations": True, "sources": {"Secret": "urn:s"}}
    fragment = service.create(
        f"/v1/ontologies/{service.upload(GOSSIP)['id']}/interpolants", **asked, **options
    )
    text = service.get(f"/v1/fragments/{fragment['id']}/content").text
    assert "Secret" not in text and "project falcon" not in text
    assert ("Falcon" in text) == ("terms" in asked)
    assert '"kept"' in text and '"bee"' in text and text.count("seeAlso") == 1
