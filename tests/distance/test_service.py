import csv
import io

import pytest

NS = "http://example.org/gods#"
GODS = """
Declaration(Class(:Titan))
EquivalentClasses(:Female ObjectComplementOf(:Male))
EquivalentClasses(:Parent ObjectIntersectionOf(
    ObjectAllValuesFrom(:hasChild :Being) ObjectSomeValuesFrom(:hasChild :Being)))
EquivalentClasses(:Father ObjectIntersectionOf(:Male :Parent))
EquivalentClasses(:FatherWithoutSons ObjectIntersectionOf(:Father ObjectAllValuesFrom(:hasChild :Female)))
ClassAssertion(ObjectIntersectionOf(:Being :Male :God :Parent) :Zeus)
ClassAssertion(ObjectIntersectionOf(:Being :Male :God :Parent) :Apollo)
ClassAssertion(ObjectIntersectionOf(:Being :Male ObjectComplementOf(:God)) :Hercules)
ClassAssertion(ObjectIntersectionOf(:Being :God ObjectComplementOf(:Father)) :Hera)
ObjectPropertyAssertion(:hasChild :Zeus :Apollo)
ObjectPropertyAssertion(:hasChild :Zeus :Hercules)
ObjectPropertyAssertion(:hasChild :Hera :Apollo)
"""


def uploaded(service, axioms):
    return "/v1/ontologies/" + service.upload(f"Prefix(:=<{NS}>) Ontology({axioms})")["id"]


def name(term):
    return term["iri"].removeprefix(NS)


def refusal(service, path, **body):
    reply = service.post(path, json=body)
    assert reply.status_code == 422, reply.text
    return reply.json()


@pytest.fixture(scope="module")
def gods(service):
    return uploaded(service, GODS)


@pytest.fixture(scope="module")
def committee(service, gods):
    return service.create(f"{gods}/committees", features=["Male", "god", NS + "Parent", "FatherWithoutSons"])


@pytest.fixture(scope="module")
def ask(service, gods, committee):
    return lambda route, **body: service.ask(f"{gods}/{route}", committee=committee["id"], **body)


def test_the_worked_example(service, gods, committee, ask):
    rows = service.get(f"/v1/committees/{committee['id']}/memberships").json()["items"]
    assert {name(row): " ".join(row["memberships"]) for row in rows} == {
        "Zeus": "in in in out",
        "Apollo": "in in in unknown",
        "Hercules": "in out unknown unknown",
        "Hera": "unknown in unknown out",
    }
    counts = [[f[key] for key in ("members", "non_members", "unknown")] for f in committee["features"]]
    assert counts == [[3, 0, 1], [3, 1, 0], [2, 0, 2], [0, 2, 2]]
    order = ["Zeus", "Apollo", "Hercules", "Hera"]
    reply = service.post(f"{gods}/distance-matrix", json={"committee": committee["id"], "individuals": order})
    header, *rows = csv.reader(io.StringIO(reply.text))
    assert header[1:] == [row[0] for row in rows] == [NS + each for each in order]
    eighths = [[0, 1, 4, 2], [1, 0, 3, 3], [4, 3, 0, 4], [2, 3, 4, 0]]
    assert [[float(cell) * 8 for cell in row[1:]] for row in rows] == eighths


def test_a_distance_explains_itself(ask, committee):
    reply = ask("distance", a="Zeus", b="Hercules")
    assert (reply["distance"], reply["committee"], reply["undetermined"]) == (0.5, committee["id"], 0)
    assert [(f["expression"], f["a"], f["b"], f["delta"]) for f in reply["features"]] == [
        ("God", "in", "out", 1),
        ("Parent", "in", "unknown", 0.5),
        ("FatherWithoutSons", "out", "unknown", 0.5),
    ]
    evidence = ask("distance", a="Zeus", b="Hercules", measure="evidence")
    assert (evidence["distance"], evidence["plausibility"]) == (0.25, 0.5)


def test_concepts_and_neighbours_of_stored_features_need_no_job(service, gods, ask):
    before = service.get(f"{gods}/projections").json()["total"]
    reply = ask("distance", a="Hercules", b="God")
    assert (name(reply["medoids"]["b"]), reply["medoids"]["a"], reply["distance"]) == ("Zeus", None, 0.5)
    assert ask("distance", a="Hercules", b="God", linkage="nearest")["distance"] == 3 / 8
    assert ask("distance", a="Parent", b="Male", linkage="farthest")["distance"] == 1 / 2
    assert name(ask("medoid")["medoid"]) == "Apollo"
    near = ask("neighbors", of="Zeus", limit=2)
    assert [(name(n), n["distance"]) for n in near["items"]] == [("Apollo", 1 / 8), ("Hera", 1 / 4)]
    assert [name(n) for n in ask("neighbors", of="God", among="classes")["items"]] == ["Male", "Parent"]
    fitting = ask("matchmaking", concept="God")["items"]
    assert [name(n) for n in fitting] == ["Zeus", "Apollo", "Hera"]
    assert service.get(f"{gods}/projections").json()["total"] == before


def test_an_expression_is_worked_out_once_and_its_column_reused(service, gods, committee, ask):
    question = {"committee": committee["id"], "concept": "hasChild some (not God)"}
    waiting = service.post(f"{gods}/medoid", json=question, params={"wait": 0})
    assert waiting.status_code == 202 and waiting.headers["Location"] in waiting.json()["detail"]
    assert name(ask("medoid", concept=question["concept"])["medoid"]) == "Zeus"
    again = service.create(f"{gods}/committees", features=[question["concept"], "God"])
    assert again["reused_columns"] == 2
    assert again["features"][0]["expression"] == "hasChild some (not God)"


def test_suggestions_clusters_and_novelty(ask):
    reply = ask("suggestions", concept="Male", neighbors=1)
    assert [(name(s), s["suggested"]) for s in reply["items"]] == [("Hera", "in")]
    assert reply["baseline"] == {"match": 0.25, "commission": 0, "omission": 0.75, "induction": 0}
    learnt = ask("suggestions", positive=["Zeus"], negative=["Hercules"])
    assert {(name(s), s["suggested"]) for s in learnt["items"]} == {("Apollo", "in"), ("Hera", "in")}
    clusters = ask("clusters", clusters=2)["clusters"]
    assert [(name(c["medoid"]), c["size"], c["description"]["expression"]) for c in clusters] == [
        ("Zeus", 3, "God"),
        ("Hercules", 1, "Male and (not God)"),
    ]
    assert name(ask("novelty", clusters=2)["items"][0]) == "Hera"


def test_two_uploads_with_their_default_committees(service, gods, committee):
    later = uploaded(service, GODS.replace(":God", ":Deity") + "ClassAssertion(:Titan :Rhea)")
    older = gods.rpartition("/")[2]
    matches = service.ask(f"{later}/matches", other=older)
    pairs = {m["concept"]["expression"]: m["match"]["expression"] for m in matches["items"]}
    assert (pairs["Deity"], pairs["Male"], matches["shared_individuals"]) == ("God", "Male", 4)
    drift = service.ask(f"{later}/drift", committee=committee["id"])
    assert (drift["degraded"], drift["new_individuals"], drift["changed_individuals"]) == (True, 1, 4)
    assert (drift["items"][0]["expression"], drift["items"][0]["shift"]) == ("God", 1)
    assert [name(n) for n in service.ask(f"{later}/novelty", since=older)["items"]] == ["Rhea"]
    assert refusal(service, f"{later}/medoid", committee=committee["id"])["code"] == "wrong_ontology"


def test_an_optimised_committee_is_small_and_separates_all(service, gods):
    found = service.create(f"{gods}/committees", optimize={"method": "genetic", "iterations": 600})
    assert (found["separation"], found["retention"], found["feature_count"]) == (1, 1, 2)


@pytest.mark.parametrize(
    ("route", "body", "code", "words"),
    [
        ("distance", {"a": "Zeus", "b": "FatherWithoutSons"}, "no_instances", "/similarity"),
        ("distance", {"a": "Zeus", "b": "Herkules"}, "unresolved_terms", "Herkules"),
        ("distance", {"a": "Zeus", "b": "Male and Gods"}, "unresolved_terms", "near matches"),
        ("distance", {"a": "Zeus", "b": "Male and"}, "syntax_error", "cannot be read"),
        ("medoid", {"concept": "Zeus"}, "unresolved_terms", "kind individual"),
        ("medoid", {"individuals": []}, "no_terms", "no individual"),
        ("medoid", {"measure": "evidence", "p": 2}, "invalid_request", "minkowski"),
        ("medoid", {"weights": [1]}, "wrong_length", "4 features"),
        ("suggestions", {"positive": ["Zeus"], "negative": ["Zeus"]}, "contradictory_examples", "Zeus"),
    ],
)
def test_bad_questions_name_their_cause(service, gods, committee, route, body, code, words):
    problem = refusal(service, f"{gods}/{route}", committee=committee["id"], **body)
    assert problem["code"] == code and words in problem["detail"]


def test_an_inconsistent_ontology_fails_with_the_axioms_that_clash(service):
    broken = uploaded(service, GODS + "ClassAssertion(:Female :Hercules)")
    problem = refusal(service, f"{broken}/distance", a="Zeus", b="Hera")
    assert (problem["code"], problem["minimal"], len(problem["axioms"])) == ("inconsistent_ontology", True, 3)
    assert "Hercules Type Female" in problem["detail"]


def test_a_result_says_when_it_rests_on_undetermined_cells(service):
    beyond_owl = "TransitiveObjectProperty(:r) FunctionalObjectProperty(:r) ObjectPropertyAssertion(:r :a :b)"
    path = uploaded(service, f"{beyond_owl} ClassAssertion(:A :a)")
    assert service.ask(f"{path}/distance", a="a", b="b")["undetermined"] == 2
    reply = service.ask(
        f"{path}/distance", a="a", b="b", committee=service.create(f"{path}/committees")["id"]
    )
    assert (reply["undetermined"], reply["features"][0]["b"]) == (1, "undetermined")
    assert "Left out FunctionalObjectProperty" in reply["warnings"][0]
    (feature,) = service.get(f"/v1/committees/{reply['committee']}").json()["features"]
    assert (feature["members"], feature["unknown"], feature["undetermined"]) == (1, 0, 1)


def test_without_individuals_there_is_similarity_instead(service):
    tbox = uploaded(service, "SubClassOf(:A :B) SubClassOf(:C :B) SubClassOf(:B :D) SubClassOf(:E :D)")
    problem = refusal(service, f"{tbox}/distance", a="A", b="C")
    assert problem["code"] == "no_individuals" and "/similarity" in problem["detail"]
    reply = service.ask(f"{tbox}/similarity", a="A", b="C", measure="jaccard")
    assert (reply["similarity"], reply["measure"], name(reply["ancestor"])) == (0.5, "jaccard", "B")
    assert "distance" not in reply


def test_similarity_by_embedding(service):
    def similarity(other):
        return service.ask("/v1/ontologies/example/similarity", a="Football", b=other, measure="embedding")

    assert similarity("Football")["similarity"] == pytest.approx(1)
    assert similarity("BallGame")["similarity"] > similarity("MentholSpray")["similarity"]


def test_the_new_testament_names(service, corpus):
    ontology = service.upload(corpus / "abox/NTNcombined.owl.gz")
    features = service.create(f"/v1/ontologies/{ontology['id']}/committees")["features"]
    totals = [sum(f[key] for f in features) for key in ("members", "non_members", "undetermined")]
    assert totals == [3276, 863, 0]
