import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from ontocarve.example import EXAMPLE
from ontocarve.selection.methods import EVALUATED_METHODS

HEADER = "id\teffectiveTime\tactive\tmoduleId\trefsetId\treferencedComponentId\r\n"
CONCEPTS = """Prefix(:=<http://snomed.info/id/>) Ontology(
SubClassOf(:100001 :300003) SubClassOf(:200002 :300003) Declaration(Class(:900009))
AnnotationAssertion(rdfs:label :900009 "Ward list") AnnotationAssertion(rdfs:label :100001 "=1+1
# two lines"))"""


@pytest.fixture(scope="module")
def own(service):
    return "/v1/ontologies/" + service.upload(EXAMPLE, name="with sets", embed="true")["id"]


@pytest.fixture
def url(service, own):
    yield own
    for each in service.get(f"{own}/term-sets").json()["items"]:
        assert service.delete(f"/v1/term-sets/{each['id']}").status_code == 204


@pytest.fixture(scope="module")
def snomed(service):
    return "/v1/ontologies/" + service.upload(CONCEPTS)["id"]


def labels(reply):
    return [term["label"] for term in reply["terms"]]


def test_a_set_is_created_from_a_file_edited_and_deleted(service, url):
    created = service.post(
        f"{url}/term-sets?name=games&force=true", content="\ufeffRugby\r\nfootball\r\nRugby\r\nGolfing"
    )
    assert (created.status_code, labels(created.json())) == (201, ["football", "rugby"])
    assert created.json()["unresolved"] == ["Golfing"]
    location = created.headers["Location"]
    edited = service.patch(location, json={"add": ["Tennis"], "remove": ["Rugby"], "revision": 1}).json()
    assert (labels(edited), edited["name"], edited["revision"]) == (["football", "tennis"], "games", 2)
    assert service.patch(location, json={"terms": [], "revision": 1}).json()["code"] == "stale_revision"
    assert service.patch(location, json={"name": "x", "add": ["Golfing"]}).status_code == 422
    assert service.get(location).json() == edited
    assert service.delete(url).json()["code"] == "in_use"
    assert service.delete(location).status_code == 204
    assert service.get(location).status_code == 404


def test_edits_at_the_same_time_lose_nothing(service, url):
    location = "/v1/term-sets/" + service.create(f"{url}/term-sets", name="shared", terms=[])["id"]
    terms = ["football", "rugby", "tennis", "soup", "flute", "rain"]
    with ThreadPoolExecutor(len(terms)) as pool:
        list(pool.map(lambda term: service.patch(location, json={"add": [term]}), terms))
    assert labels(service.get(location).json()) == sorted(terms)


def test_a_batch_is_stored_whole_or_not_at_all(service, url):
    sets = [{"name": "good", "terms": ["Soup"]}, {"name": "bad", "terms": ["Soop"]}]
    assert service.post(f"{url}/term-sets/batch", json={"sets": sets}).status_code == 422
    assert service.get(f"{url}/term-sets").json()["total"] == 0
    assert [
        each["size"] for each in service.create(f"{url}/term-sets/batch", sets=sets, force=True)["items"]
    ] == [1, 0]


def test_subsets_are_imported_once(service, url):
    listed = service.get(f"{url}/subsets").json()["items"]
    assert [each["name"] for each in listed] == ["food_topic", "medicine_topic", "music_topic", "sport_topic"]
    first = service.create(f"{url}/term-sets/subsets", names=["sport_topic"])["items"]
    every = service.create(f"{url}/term-sets/subsets")["items"]
    assert every[-1:] == first
    assert [each["size"] for each in every] == [each["size"] for each in listed]
    assert service.post(f"{url}/term-sets/subsets", json={"names": ["x"]}).json()["code"] == "unknown_subset"


def test_a_ranking_follows_the_sets_as_they_change(service, url):
    seeds = ["Football", "Soup", "Flute", "Rain"]

    def first():
        return service.ask(f"{url}/rank", seeds=seeds, method="term-sets", offset=4, limit=1)["items"][0]

    assert (
        service.post(f"{url}/rank", json={"seeds": seeds, "method": "meta-svdd"}).json()["code"]
        == "no_term_sets"
    )
    created = service.create(f"{url}/term-sets", name="odd", terms=[*seeds, "Aspirin"])
    assert (first()["label"], first()["reason"]["term_sets"]) == ("aspirin", ["odd"])
    service.patch(f"/v1/term-sets/{created['id']}", json={"terms": [*seeds, "Hotel"]})
    assert first()["label"] == "hotel"


def test_fine_tuning_makes_a_new_embedding(service, url):
    assert service.post(f"{url}/embeddings", json={"model": "fine-tuned"}).json()["code"] == "no_term_sets"
    service.create(f"{url}/term-sets/subsets")
    before = service.ask(f"{url}/rank", seeds=["Football"])
    tuned = service.create(f"{url}/embeddings", model="fine-tuned", epochs=20)
    assert tuned["parameters"]["base"] == before["embedding"]["id"]
    assert service.ask(f"{url}/rank", seeds=["Football"]) == before
    assert service.ask(f"{url}/rank", seeds=["Football"], embedding=tuned["id"])["items"] != before["items"]


def test_an_evaluation_gives_the_papers_tables(service, url):
    sets = service.create(f"{url}/term-sets/subsets")["items"]
    service.create(f"{url}/term-sets", name="too small", terms=["Soup"])
    random = service.create(f"{url}/evaluations", draws=2)
    rows = {(row["method"], row["seed_count"]): row for row in random["rows"]}
    assert list(rows) == [(name, count) for name in EVALUATED_METHODS for count in (1, 5)]
    assert (random["sets_evaluated"], random["sets_too_small"], rows["blend", 5]["trials"]) == (4, 1, 8)
    assert rows["nn-rank", 5]["ndcg"]["mean"] > rows["sig-ext-1", 5]["ndcg"]["mean"]
    assert "{mean:.1f} ± {deviation:.1f}".format(**rows["blend", 5]["auc"]) in random["table"]

    seeds = {sets[-1]["id"]: [["Football"], ["Football", "Referee"]]}
    chosen = service.create(f"{url}/evaluations", seeds=seeds, methods=["term-sets"])
    [scored] = service.get(f"/v1/evaluations/{chosen['id']}/term-sets").json()["items"]
    assert (scored["name"], scored["rows"]) == ("sport_topic", chosen["rows"])
    assert [(row["seed_count"], row["trials"]) for row in chosen["rows"]] == [(1, 1), (2, 1)]


def test_a_refset_keeps_its_active_rows_and_survives_each_export(service, snomed):
    rows = ["a 20200101 1 1 900009 100001", "b 20200101 1 1 900009 200002", "b 20210101 0 1 900009 200002"]
    file = "\ufeff" + HEADER + "".join(row.replace(" ", "\t") + "\r\n" for row in rows)
    [refset] = service.post(f"{snomed}/term-sets/refsets", content=file).json()["items"]
    assert (refset["name"], refset["description"], refset["size"]) == ("900009", "Ward list", 1)

    exports = {
        format: service.get(f"/v1/term-sets/{refset['id']}/content", params={"format": format})
        for format in ("txt", "csv", "rf2")
    }
    assert exports["rf2"].text.startswith(HEADER)
    assert service.post(f"{snomed}/term-sets/refsets", content=exports["rf2"].content).json()["items"] == [
        refset
    ]
    assert list(csv.reader(io.StringIO(exports["csv"].text)))[1][2].startswith("'=1+1")
    for export in exports.values():
        again = service.post(f"{snomed}/term-sets?name=again", content=export.content).json()
        assert [term["iri"] for term in again["terms"]] == ["http://snomed.info/id/100001"]


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("", "syntax_error"),
        (HEADER, "bad_refset"),
        (HEADER + "a\t20200101\t1\t1\t9\t7\r\n", "unresolved_terms"),
    ],
)
def test_a_bad_refset_file_is_refused(service, snomed, file, code):
    assert service.post(f"{snomed}/term-sets/refsets", content=file).json()["code"] == code


def test_only_snomed_concepts_go_into_a_refset(service, url):
    created = service.create(f"{url}/term-sets", name="123456", terms=["Soup"])
    assert service.get(f"/v1/term-sets/{created['id']}/content?format=rf2").json()["code"] == "not_snomed"


def test_a_name_may_hold_a_slash(service, url):
    created = service.create(f"{url}/term-sets", name="HIV/AIDS", terms=["Aspirin"])
    download = service.get(f"/v1/term-sets/{created['id']}/content")
    assert download.headers["content-disposition"].endswith("HIV%2FAIDS.txt")
