import pytest


@pytest.fixture(scope="module")
def source(service):
    axioms = """SubClassOf(:A :X) SubClassOf(:X :B) SubClassOf(:X ObjectSomeValuesFrom(:r :X))
    DisjointClasses(:X :C) ClassAssertion(:X :a)"""
    return "/v1/ontologies/" + service.upload(f"Prefix(:=<urn:x#>) Ontology({axioms})")["id"]


def test_an_interpolant_keeps_its_promise(service, source):
    fragment = service.create(f"{source}/interpolants", terms=["A", "B", "C", "r"], helpers="allow")
    assert fragment["helpers"]
    report = service.create(f"/v1/fragments/{fragment['id']}/verify")
    assert (report["verdict"], report["refuted"], report["undetermined"]) == ("proved", 0, 0)
    proved = {check["name"]: check["proved"] for check in report["checks"] if check["promised"]}
    assert proved["soundness"] == fragment["counts"]["logical_axioms"]
    assert proved["hierarchy"] and proved["instances"] and proved["existentials"]

    assert service.delete(f"/v1/fragments/{fragment['id']}", params={"cascade": True}).status_code == 204
    assert service.get(f"/v1/verifications/{report['id']}").status_code == 404


def test_a_loss_that_was_never_promised_is_reported_but_no_failure(service, source):
    fragment = service.create(f"{source}/modules", terms=["A", "C"], type="mireot")
    report = service.create(f"/v1/fragments/{fragment['id']}/verify")
    (lost,) = [check for check in report["checks"] if check["verdict"] == "refuted"]
    assert (report["verdict"], lost["name"], lost["promised"]) == ("proved", "disjointness", False)
    assert "DisjointWith" in lost["refuted_axioms"][0]["manchester"]


def test_the_difference_between_two_uploads(service):
    old, new = (
        service.upload(f"Prefix(:=<urn:x#>) Ontology(SubClassOf(:B :C) {axioms})")["id"]
        for axioms in (
            "Declaration(ObjectProperty(:r)) Declaration(Class(:A))",
            "SubClassOf(:A ObjectSomeValuesFrom(:r :New)) SubClassOf(:New :B)",
        )
    )
    report = service.create(f"/v1/ontologies/{new}/differences", other=old)
    assert (report["differs"], report["signature_size"], report["other"]["id"]) == ("proved", 4, old)
    gained, lost = report["only_here"], report["only_in_other"]
    assert (gained["witnesses"][0]["manchester"], gained["completeness"]) == (
        "A SubClassOf r some B",
        "complete",
    )
    assert (lost["differs"], lost["witnesses"]) == ("refuted", [])

    unknown = service.post(
        f"/v1/ontologies/{old}/differences", json={"other": new, "terms": ["New", "Nowhere"]}
    )
    assert [entry["term"] for entry in unknown.json()["terms"]] == ["Nowhere"]
