import io
from importlib.util import find_spec

import numpy as np
import pytest

from ontocarve.example import EXAMPLE

URL = "/v1/ontologies/example"
LEISURE = "https://example.org/leisure#"


def local(terms):
    return [term["iri"].rpartition("#")[2] for term in terms]


def ranked(service, **fields):
    return service.ask(f"{URL}/rank", **{"seeds": ["Football"], "limit": 10**20} | fields)


def test_a_ranking_has_every_live_class_once_with_the_seeds_first(service):
    reply = ranked(service, seeds=["soup", "Football"], method="nn-rank")
    items, ontology = reply["items"], service.get(URL).json()
    assert local(items[:2]) == ["Football", "Soup"]
    assert len(set(local(items))) == reply["total"] == ontology["counts"]["classes"] - 1
    assert "SoccerGame" not in local(items)
    distances = [item["distance"] for item in items]
    assert distances == sorted(distances)
    assert set(local(item["nearest_seed"] for item in items)) == {"Football", "Soup"}
    assert (reply["ontology"]["sha256"], reply["embedding"]["id"]) == (
        ontology["sha256"],
        ontology["embedding"],
    )
    assert reply["parameters"]["seeds"] == [LEISURE + "Soup", LEISURE + "Football"]


def test_pages_join_up(service):
    pages = [ranked(service, limit=60, offset=offset, explain=True) for offset in (0, 60, 120, 10**20)]
    joined = [(item["iri"], item["relevance"]) for page in pages for item in page["items"]]
    assert joined == [(item["iri"], item["relevance"]) for item in ranked(service)["items"]]


def test_a_suggestion_has_its_definition_and_reason(service):
    items = ranked(service, limit=50)["items"]
    found = dict(zip(local(items), items, strict=True))
    assert found["Football"]["reason"] is None
    assert "cooling spray" in found["MentholSpray"]["definition"]
    assert {"football", "player"} <= set(found["MentholSpray"]["reason"]["words"])
    assert found["MentholSpray"]["reason"]["axioms"] == []
    assert any("SubClassOf" in axiom for axiom in found["BallGame"]["reason"]["axioms"])
    assert "BallGame" in local(found["Rugby"]["reason"]["links"])


def test_filters(service):
    assert {"Tennis", "BallGame"} <= set(branch := local(ranked(service, branches=["ball game"])["items"]))
    assert "Sport" not in branch
    others = ranked(service, kinds=["individual", "object_property"])["items"][1:]
    assert {item["kind"] for item in others} == {"individual", "object_property"}
    assert "EastwickRovers" in local(others[:20])
    assert ranked(service, namespaces=[LEISURE])["total"] == ranked(service)["total"]


def test_namespaces_and_logical_methods_need_no_embedding(service):
    stanzas = [("A:1", "cell", ""), ("A:2", "organ", "is_a: B:1"), ("B:1", "organ", ""), ("B:2", "cell", "")]
    text = "".join(f"[Term]\nid: {term}\nnamespace: {space}\n{link}\n" for term, space, link in stanzas)
    uploaded = service.upload(f"format-version: 1.2\n\n{text}")
    url = f"/v1/ontologies/{uploaded['id']}/rank"

    def curies(**fields):
        items = service.ask(url, seeds=["B:1"], method="sig-ext", **fields)["items"]
        return [(item["curie"], item["relevance"]) for item in items]

    assert curies(namespaces=["A"]) == [("B:1", 1), ("A:2", 1), ("A:1", 0)]
    assert curies(namespaces=["cell"]) == [("B:1", 1), ("A:1", 0), ("B:2", 0)]
    refusal = service.post(url, json={"seeds": ["B:1"]})
    assert (refusal.status_code, refusal.json()["code"]) == (409, "no_embedding")


def test_a_signature_is_the_top_of_the_ranking(service):
    items = ranked(service)["items"]

    def signature(**fields):
        return local(service.ask(f"{URL}/signature", seeds=["Football"], **fields)["terms"])

    assert signature(threshold=0.9) == local(item for item in items if item["relevance"] >= 0.9)
    assert signature(threshold=0) == local(items)
    assert signature(size=0) == signature(threshold=1) == ["Football"]
    assert signature(size=3, exclude=[items[1]["iri"]], include=["Soup"]) == [*local(items[:3:2]), "Soup"]
    automatic = signature(size="auto")
    assert automatic == signature() == local(items[: len(automatic)])
    assert 5 < len(automatic) < 50
    file = service.post(f"{URL}/signature?size=4", content="football\n", headers={"Accept": "text/plain"})
    assert [line.partition(" ")[0] for line in file.text.splitlines()] == [item["iri"] for item in items[:4]]


@pytest.mark.parametrize(
    ("fields", "status", "code"),
    [
        ({"seeds": ["Footbal"]}, 422, "unresolved_terms"),
        ({"seeds": ["Footbal"], "force": True}, 422, "no_seeds"),
        ({"seeds": []}, 422, "no_seeds"),
        ({"rejected": ["football"]}, 422, "conflicting_terms"),
        ({"include": ["Soup"], "exclude": ["Soup"]}, 422, "conflicting_terms"),
        ({"namespaces": ["GO"]}, 422, "unknown_namespace"),
        ({"phrases": ["the zebras"]}, 422, "unmatched_phrase"),
        ({"relations": ["plays"]}, 422, "invalid_request"),
        ({"part_whole": ["Football"]}, 422, "unresolved_terms"),
        ({"size": 5, "threshold": 0.5}, 422, "invalid_request"),
        ({"distance": "euclidean"}, 422, "invalid_request"),
        ({"embedding": "none"}, 404, "not_found"),
    ],
)
def test_refusals(service, fields, status, code):
    reply = service.post(f"{URL}/signature", json={"seeds": ["Football"]} | fields)
    assert (reply.status_code, reply.json()["code"]) == (status, code)


def test_owl_thing_is_a_branch_but_no_seed_and_a_punned_seed_counts_once(service):
    text = "SubClassOf(:A owl:Thing) SubClassOf(:B :A) ClassAssertion(:B :A)"
    uploaded = service.upload(f"Prefix(:=<http://example.org/>) Ontology({text})")
    url, body = f"/v1/ontologies/{uploaded['id']}/rank", {"method": "sig-ext", "branches": ["owl:Thing"]}
    assert [item["kind"] for item in service.ask(url, seeds=["A"], **body)["items"]] == ["class", "class"]
    assert service.post(url, json={"seeds": ["owl:Thing"]} | body).json()["code"] == "built_in_term"


def test_the_map_puts_the_top_terms_near_the_seed(service):
    points = service.ask(f"{URL}/map", seeds=["Football"], top=10, background=50)["points"]
    assert [point["group"] for point in points] == ["seed"] + ["top"] * 10 + ["background"] * 50
    places = np.array([(point["x"], point["y"]) for point in points])
    away = np.linalg.norm(places - places[0], axis=1)
    assert np.abs(places).max() == pytest.approx(1)
    assert away[1:11].mean() < away[11:].mean() / 2
    assert len(service.ask(f"{URL}/map", seeds=["Football"], top=1, background=0)["points"]) == 2


def test_a_verdict_moves_no_point_of_the_map(service):
    def places(**verdicts):
        points = service.ask(f"{URL}/map", seeds=["Football"], top=10, background=50, **verdicts)["points"]
        return {point["label"]: (point["x"], point["y"]) for point in points}

    before, after = places(), places(accepted=["Aspirin"], rejected=["Rugby"])
    kept = before.keys() & after.keys()
    assert len(kept) > 50
    assert "rugby" in before.keys() - after.keys()
    assert all(before[label] == after[label] for label in kept)
    assert len(set(after.values())) == len(after)


def test_a_general_seed_is_cut_at_its_branch_and_says_so(service):
    reply = service.ask(f"{URL}/signature", seeds=["sport"])
    branch = ranked(service, seeds=["sport"], branches=["sport"])
    assert local(reply["branch"]) == ["Sport"]
    assert set(local(reply["terms"])) == set(local(branch["items"]))
    assert branch["unfound"] == reply["size"] - 1
    assert ranked(service, seeds=["sport"], limit=2)["items"][1]["reason"]["summary"] == "kind of sport"


def test_next_seeds_are_new_terms(service):
    suggestions = service.ask(f"{URL}/next-seeds", seeds=["Football"], limit=2)["suggestions"]
    assert len(set(local(suggestions)) - {"Football"}) == 2
    assert all(each["coverage"] >= len(each["covers"]) > 0 for each in suggestions)


@pytest.mark.gensim
def test_an_embedding_is_created_used_exported_and_deleted(service):
    own = service.upload(EXAMPLE, name="embedded later")
    url = f"/v1/ontologies/{own['id']}"
    assert service.post(f"{url}/embeddings", json={"model": "spectral", "walks": 2}).status_code == 422
    created = service.create(f"{url}/embeddings", model="owl2vec", dimensions=20, walks=1)
    assert service.ask(f"{url}/rank", seeds=["Football"])["embedding"] == {
        "id": created["id"],
        "model": "owl2vec",
    }
    content = service.get(f"/v1/embeddings/{created['id']}/content", params={"format": "npz"}).content
    assert np.load(io.BytesIO(content))["vectors"].shape[1] == created["dimensions"] == 20
    assert (
        service.post(f"{URL}/rank", json={"seeds": ["Soup"], "embedding": created["id"]}).status_code == 404
    )
    assert service.delete(f"/v1/embeddings/{created['id']}").status_code == 204
    assert service.post(f"{url}/rank", json={"seeds": ["Football"]}).status_code == 409


@pytest.mark.skipif(not find_spec("onnxruntime"), reason="the encoder extra is not installed")
def test_a_phrase_is_a_seed_with_the_encoder(service):
    own = service.upload(EXAMPLE, name="encoded", embed="encoder")
    reply = service.ask(f"/v1/ontologies/{own['id']}/rank", phrases=["pills for a migraine"], limit=8)
    assert "Aspirin" in local(reply["items"])
    assert set(local(reply["phrases"][0]["terms"])) == set(local(reply["items"][:3]))


def test_a_quiz_finds_what_a_fragment_misses_and_what_it_has_to_spare(service):
    fragment = service.create(
        f"{URL}/modules", terms=["Football", "Sport"], type="bot", individuals="exclude"
    )
    topic = ["Football", "Sport", "Tennis"]
    quiz = service.create(f"/v1/fragments/{fragment['id']}/quizzes", terms=topic, questions=2000)
    assert quiz["on_topic"] == {"answered": 1, "unanswered": 1, "undetermined": 0}
    assert quiz["completeness"] == 0.5
    assert [each["manchester"] for each in quiz["missed"]] == ["tennis SubClassOf sport"]
    assert "'ball game' SubClassOf sport" in [each["manchester"] for each in quiz["surplus"]]
    assert 0.5 < quiz["precision"] < 1
    service.delete(f"/v1/fragments/{fragment['id']}")
