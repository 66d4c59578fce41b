from pathlib import Path

import pytest

from ontocarve.extraction.folder import OpenFragment
from ontocarve.formats import functional
from ontocarve.formats.writing import FORMATS
from ontocarve.owl import axioms as ax
from tests.formats.round_trip import read_bytes
from tests.modules.documents import NAMESPACE, axiom_set, document, iris

LOGIC = """
    SubClassOf(:Cat :Pet) SubClassOf(:Dog :Pet) SubClassOf(:Pet ObjectSomeValuesFrom(:owner :Person))
    SubClassOf(:Person :Agent) SubClassOf(:Stone :Object)
"""
PETS = f"""{LOGIC}
    AnnotationAssertion(rdfs:label :Cat "house cat") AnnotationAssertion(rdfs:label :owner "is kept by")
    AnnotationAssertion(rdfs:comment :Cat "purrs") Declaration(Class(:Moggy))
    AnnotationAssertion(owl:deprecated :Moggy "true"^^xsd:boolean)
    AnnotationAssertion(<http://purl.obolibrary.org/obo/IAO_0100001> :Moggy :Cat)
    AnnotationAssertion(<http://www.geneontology.org/formats/oboInOwl#consider> :Moggy "NCBITaxon:9685")
"""


@pytest.fixture(scope="module")
def pets(service):
    return service.upload(document(PETS), name="module-pets")


@pytest.fixture(scope="module")
def modules(pets):
    return f"/v1/ontologies/{pets['id']}/modules"


@pytest.fixture(scope="module")
def cat(service, modules):
    return f"/v1/fragments/{service.create(modules, terms=['house cat', 'Stone'], type='bot')['id']}"


def names(terms):
    return [term["iri"].removeprefix(NAMESPACE) for term in terms]


def logic(ontology):
    return {axiom for axiom in ontology.axioms if isinstance(axiom, ax.LogicalAxiom)}


def test_a_small_module_is_ready_at_once_and_says_how_it_was_made(service, pets, modules):
    reply = service.post(modules, json={"terms": ["Person", "Cat"], "properties": "all"})
    fragment = reply.json()
    assert (reply.status_code, fragment["guarantee"]) == (201, "consequence-exact")
    assert service.get(reply.headers["Location"]).json() == fragment
    assert names(fragment["signature"]) == ["Cat", "Person", "owner"]
    assert (fragment["counts"]["logical_axioms"], fragment["metrics"]["size"]) == (2, 4)
    assert fragment["ontology"]["sha256"] == pets["sha256"]
    content = service.get(f"{reply.headers['Location']}/content").text
    header = " ".join(annotation.value.text for annotation in functional.parse(content).annotations)
    assert all(fact in header for fact in (pets["sha256"], *iris("Cat Person owner"), '"type": "star"'))


@pytest.mark.parametrize("format", FORMATS)
def test_the_same_request_gives_the_same_bytes(service, modules, cat, format):
    again = service.post(f"{modules}?type=bot", content=f"# mine\r\n{NAMESPACE}Stone\r\nCat # pet\r\n").json()
    first, second = (
        service.get(f"{url}/content?format={format}") for url in (cat, f"/v1/fragments/{again['id']}")
    )
    assert first.content == second.content
    assert logic(read_bytes(first.content).documents[0]) == axiom_set(LOGIC) - axiom_set(
        "SubClassOf(:Dog :Pet)"
    )


def test_a_deprecated_term_is_reported_with_its_successors(service, modules):
    (report,) = service.create(modules, terms=["Moggy", "Dog"])["deprecated"]
    assert names([report["term"], *report["replaced_by"]]) == ["Moggy", "Cat"]
    assert report["consider"][0]["iri"] == "http://purl.obolibrary.org/obo/NCBITaxon_9685"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({}, "no_terms"),
        ({"terms": ["Cat", "Unicorn"]}, "unresolved_terms"),
        ({"terms": ["Cat"], "annotation_properties": ["Dog"]}, "unresolved_terms"),
        ({"terms": ["Cat"], "upper": ["Pet"]}, "mireot_only"),
        ({"terms": ["Cat"], "output_iri": "http://a> b"}, "invalid_request"),
        ({"terms": ["Cat"], "intermediate": "none"}, "invalid_request"),
    ],
)
def test_refusals_store_nothing(service, pets, modules, body, code):
    listed = f"/v1/ontologies/{pets['id']}/fragments"
    before, reply = service.get(listed).json()["total"], service.post(modules, json=body)
    assert (reply.status_code, reply.json()["code"]) == (422, code)
    assert service.get(listed).json()["total"] == before


def test_force_and_annotation_options(service, modules):
    fragment = service.create(
        modules, terms=["Cat", "Unicorn"], force=True, annotation_properties=["rdfs:label"]
    )
    content = service.get(f"/v1/fragments/{fragment['id']}/content").text
    assert fragment["unresolved"] == ["Unicorn"]
    assert "house cat" in content
    assert "purrs" not in content


def test_seeds_are_extended_and_joined_by_connecting_properties(service):
    selection = {"seeds": ["Football"], "size": 25}
    extended = {term["iri"] for term in service.ask("/v1/ontologies/example/signature", **selection)["terms"]}
    fragment = service.create("/v1/ontologies/example/modules", **selection)
    joined = [term for term in fragment["signature"] if term["iri"] not in extended]
    assert len(fragment["signature"]) - len(joined) == 25
    assert {term["kind"] for term in joined} == {"object_property"}
    assert (
        fragment["parameters"]["selection"]["embedding"]
        == service.get("/v1/ontologies/example").json()["embedding"]
    )
    size = service.ask("/v1/ontologies/example/module-size", **selection, exclude=[joined[0]["iri"]])
    assert size["signature_size"] == len(fragment["signature"]) - 1


def test_a_size_is_told_without_storing(service, pets, cat):
    listed = f"/v1/ontologies/{pets['id']}/fragments"
    before = service.get(listed).json()["total"]
    size = service.ask(f"/v1/ontologies/{pets['id']}/module-size", terms=["Cat", "Stone"], type="bot")
    assert size["counts"] == service.get(cat).json()["counts"]
    assert service.get(listed).json()["total"] == before


def test_axioms_and_hierarchy_are_browsed_with_labels(service, cat):
    page = service.get(f"{cat}/axioms", params={"term": "Pet", "limit": 5}).json()
    assert [item["manchester"] for item in page["items"]] == [
        "'house cat' SubClassOf Pet",
        "Pet SubClassOf 'is kept by' some Person",
    ]
    assert names(service.get(f"{cat}/hierarchy").json()["items"]) == ["Agent", "Object", "Pet"]
    (child,) = service.get(f"{cat}/hierarchy?parent=Pet").json()["items"]
    assert (child["label"], child["children"], child["requested"]) == ("house cat", 0, True)
    assert service.get(f"{cat}/axioms?term=Dog").json()["code"] == "not_in_fragment"


def test_why_and_contributions(service, cat):
    why = service.get(f"{cat}/why?term=Agent").json()
    assert names(link["because"] for link in why["chain"]) == ["Person", "Pet", "Cat"]
    assert (why["reason"], why["requested"]["label"]) == ("chain", "house cat")
    assert service.get(f"{cat}/why", params={"axiom": why["chain"][0]["axiom"]["id"]}).json() == why
    assert service.get(f"{cat}/why?term=Cat").json()["reason"] == "requested"
    assert service.get(f"{cat}/why?term=rdfs:label").json()["reason"] == "unconnected"
    assert [service.get(f"{cat}/why{query}").status_code for query in ("", "?axiom=4")] == [422, 422]
    items = service.get(f"{cat}/contributions").json()["items"]
    assert names(items) == ["Cat", "Stone"]
    assert [(item["axioms"], item["removable"]) for item in items] == [(3, 3), (1, 1)]


def test_metrics(service, cat):
    expected = {"size": 7, "inherent_richness": 0.5, "intra_distance": 17, "sampled_from": None}
    assert service.get(f"{cat}/metrics").json() == expected | {
        "cohesion": pytest.approx((6 + 2 + 1 / 3) / 21)
    }


def test_a_rerun_on_a_newer_upload_lists_what_changed(service, cat):
    newer = PETS.replace("SubClassOf(:Stone :Object)", "SubClassOf(:Cat :Hunter)")
    upload = service.upload(document(newer), name="module-pets")
    again = service.create(f"{cat}/rerun")
    assert (again["ontology"]["id"], again["unresolved"]) == (upload["id"], iris("Stone"))
    changes = service.get(f"/v1/fragments/{again['id']}/changes", params={"offset": 2, "limit": 2}).json()
    assert changes["counts"] == {
        "terms": {"added": 1, "removed": 2},
        "logic": {"added": 1, "removed": 1},
        "annotations": {"added": 0, "removed": 0},
    }
    assert [(item["change"], item["manchester"]) for item in changes["items"]] == [
        ("removed", "Class: Stone"),
        ("added", "'house cat' SubClassOf Hunter"),
    ]
    assert service.get(f"{cat}/changes").json()["code"] == "nothing_to_compare"
    assert service.delete(f"/v1/fragments/{again['id']}").status_code == 204
    assert service.get(f"/v1/fragments/{again['id']}/content").status_code == 404


def test_a_large_request_becomes_a_job(service):
    tree = " ".join(f"SubClassOf(:C{number} :C{number // 10})" for number in range(1, 31_000))
    modules = f"/v1/ontologies/{service.upload(document(tree))['id']}/modules"
    reply = service.post(modules, json={"type": "mireot", "branch_from": ["C0"]})
    assert reply.status_code == 202
    assert service.get(reply.headers["Location"], params={"wait": 600}).json()["counts"]["classes"] == 31_000
    assert service.get(f"{reply.headers['Location']}/content").text.count("SubClassOf") == 30_999


def test_a_fragment_of_the_first_format_still_opens_whole():
    """The folder is users' data as release 1 wrote it. Do not regenerate it: add another beside it."""
    folder = Path(__file__).with_name("format_1")
    opened, expected = (
        OpenFragment(folder).document(),
        functional.parse((folder / "expected.ofn").read_text()),
    )
    assert (set(opened.axioms), set(opened.annotations)) == (set(expected.axioms), set(expected.annotations))


def test_a_module_far_larger_than_its_terms_says_why(service):
    parts = " ".join(f"SubClassOf(:W{n} ObjectSomeValuesFrom(:partOf :W{n + 1}))" for n in range(30))
    source = document(f"SubClassOf(:A :B) SubClassOf(:A ObjectSomeValuesFrom(:partOf :W0)) {parts}")
    path = f"/v1/ontologies/{service.upload(source)['id']}"
    why = service.create(f"{path}/modules", terms=["A"], type="bot")["oversized"]
    assert [(each["manchester"], each["terms"]) for each in why["axioms"]] == [
        ("A SubClassOf partOf some W0", 32),
        ("A SubClassOf B", 1),
    ]
    assert (why["ratio"], names(why["properties"])) == (34, ["partOf"])
    carved = service.create(f"{path}/subontologies", terms=["A"])
    assert why["subontology_classes"] == carved["counts"]["classes"]
    assert service.create(f"{path}/modules", terms=["W25"], type="bot")["oversized"] is None


def test_one_call_previews_three_sizes(service):
    path, topic = "/v1/ontologies/example", {"terms": ["Futsal", "Sport", "FootballPlayer"]}
    sizes = service.post(f"{path}/sizes?wait=600", json=topic).json()
    for kind, route in {
        "subontology": "subontologies",
        "interpolant": "interpolants",
        "module": "modules",
    }.items():
        assert sizes[kind] == service.create(f"{path}/{route}", **topic)["counts"]
