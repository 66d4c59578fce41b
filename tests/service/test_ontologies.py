import gzip
import hashlib

import pytest

from ontocarve.formats.functional import parse
from ontocarve.formats.writing import FORMATS
from tests.service.samples import PETS, post, settled, tree

COUNTS = {"classes": 4, "individuals": 1, "object_properties": 1, "data_properties": 0, "logical_axioms": 4}


def test_an_upload_is_accepted_at_once_and_ready_later(service):
    reply = post(service, PETS, name="later")
    assert (reply.status_code, reply.json()["status"]) == (202, "queued")
    ontology = settled(service, reply.headers["location"])
    assert (ontology["status"], ontology["progress"], ontology["error"]) == ("ready", 1, None)
    assert ontology["counts"] == COUNTS
    assert ontology["sha256"] == hashlib.sha256(PETS.encode()).hexdigest()


def test_the_same_bytes_name_and_options_give_the_same_ontology(service):
    first = service.upload(PETS, name="same")
    as_form = service.post(
        "/v1/ontologies", files={"file": ("a.txt", PETS)}, data={"name": "same", "embed": "False"}
    )
    assert (as_form.status_code, as_form.json()["id"]) == (201, first["id"])
    assert service.upload(PETS, name="other")["id"] != first["id"]


def test_a_name_means_the_newest_ready_upload(service):
    old, new = (
        service.upload(PETS, name="versions"),
        service.upload(gzip.compress(PETS.encode()), name="versions"),
    )
    assert post(service, "Ontology(", name="versions", wait=120).status_code == 422
    assert service.get("/v1/ontologies/versions").json()["id"] == new["id"]
    service.upload(PETS, name="versions")
    assert service.get("/v1/ontologies/versions").json()["id"] == old["id"]


def test_a_broken_file_fails_with_its_line_and_stores_no_parse(service):
    reply = post(service, PETS.replace("ClassAssertion", "ClassAsertion"), wait=120)
    assert (reply.status_code, reply.headers["content-type"]) == (422, "application/problem+json")
    assert (reply.json()["code"], reply.json()["line"]) == ("syntax_error", 4)
    failed = service.get(reply.headers["location"]).json()
    assert (failed["status"], failed["parsed"], failed["error"]["line"]) == ("failed", False, 4)
    assert service.get(f"{reply.headers['location']}/terms").json()["code"] == "not_ready"


@pytest.mark.parametrize(
    ("request_options", "code"),
    [
        ({"files": {"ontology": ("a", PETS)}}, "invalid_form"),
        ({"files": [("file", ("a", PETS)), ("file", ("b", PETS))]}, "invalid_form"),
        (
            {"content": "--x\r\n", "headers": {"content-type": "multipart/form-data; boundary=x"}},
            "invalid_form",
        ),
        ({"content": PETS, "params": {"embed": "bert"}}, "unknown_model"),
        ({"content": PETS, "params": {"name": "a/b"}}, "invalid_request"),
        ({"content": PETS, "params": {"import": "ignore"}}, "invalid_request"),
        ({"files": {"file": ("a", PETS)}, "data": {"imports": "fetch"}}, "invalid_request"),
    ],
)
def test_a_bad_request_is_refused(service, request_options, code):
    reply = service.post("/v1/ontologies", **request_options)
    assert (reply.status_code, reply.json()["code"]) == (422, code)


def test_an_import_comes_from_an_earlier_upload_after_a_retry(service):
    root = "Ontology(<urn:root> Import(<urn:imported>) SubClassOf(<urn:a> <urn:b>))"
    refused = post(service, root, wait=120)
    assert refused.json()["imports"] == ["urn:imported"]
    ignoring = service.upload(root, imports="ignore")
    assert parse(service.get(f"/v1/ontologies/{ignoring['id']}/content").text).imports == ("urn:imported",)

    service.upload("Ontology(<urn:imported> SubClassOf(<urn:b> <urn:c>))")
    location = refused.headers["location"]
    assert service.post(f"{location}/retry?wait=120").json()["counts"]["logical_axioms"] == 2
    merged = parse(service.get(f"{location}/content").text)
    assert (merged.imports, len(merged.axioms)) == ((), 2)
    assert parse(service.get(f"{location}/content?imports=exclude").text).axioms == parse(root).axioms


def test_an_uploaded_module_does_not_stand_in_for_its_source_as_an_import(service):
    source = service.upload("Ontology(<urn:whole> SubClassOf(<urn:a> <urn:b>) SubClassOf(<urn:c> <urn:d>))")
    module = service.create(f"/v1/ontologies/{source['id']}/modules", terms=["urn:a", "urn:b"])
    assert service.upload(service.get(f"/v1/fragments/{module['id']}/content").text)["iri"] == "urn:whole"
    assert service.upload("Ontology(Import(<urn:whole>))")["counts"]["logical_axioms"] == 2


@pytest.mark.parametrize("format", FORMATS)
def test_a_download_holds_every_axiom_but_those_it_reports(service, format):
    whole = service.get("/v1/ontologies/example").json()["counts"]["logical_axioms"]
    reply = service.get("/v1/ontologies/example/content", params={"format": format})
    left_out = parse(service.get(reply.url.copy_add_param("left_out", True)).text).axioms
    assert int(reply.headers["x-left-out-axioms"]) == len(left_out)
    assert reply.headers["content-disposition"] == f'attachment; filename="example.{format}"'
    if not left_out:
        assert service.upload(reply.content)["counts"]["logical_axioms"] == whole
    assert bool(left_out) == (format == "json")


def test_a_large_download_is_written_by_a_worker(service):
    ontology = service.upload(tree(60_000), name='große "Liste"')
    reply = service.get(f"/v1/ontologies/{ontology['id']}/content")
    assert reply.text.count("SubClassOf(") == ontology["counts"]["logical_axioms"] == 59_999
    assert reply.headers["content-disposition"].endswith("UTF-8''gro%C3%9Fe%20%22Liste%22.ofn")
    assert 'ontocarve_resources{kind="export",status="ready"}' in service.get("/metrics").text


def test_terms_are_searched_and_paged(service):
    path = f"/v1/ontologies/{service.upload(PETS, name='same')['id']}/terms"
    (cat,) = service.get(path, params={"q": "hous"}).json()["items"]
    assert (cat["curie"], cat["label"], cat["kind"], cat["matched"]) == (
        ":Cat",
        "house cat",
        "class",
        "house cat",
    )
    page = service.get(path, params={"kind": "class", "limit": 10**30, "offset": 2}).json()
    assert ([item["curie"] for item in page["items"]], page["total"]) == ([":Owner", ":Pet"], 4)


def test_lists_take_any_limit(service):
    everything = service.get("/v1/ontologies", params={"limit": 10**30}).json()
    assert len(everything["items"]) == everything["total"] >= 1
    assert service.get("/v1/ontologies", params={"offset": 10**30}).json()["items"] == []


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("GET", "/v1/ontologies/nothing", 404, "not_found"),
        ("GET", "/v1/nothing", 404, "not_found"),
        ("PUT", "/v1/ontologies", 405, "method_not_allowed"),
        ("GET", "/v1/ontologies?limit=-1", 422, "invalid_request"),
        ("GET", "/v1/ontologies/a%00b", 422, "invalid_request"),
        ("POST", "/v1/ontologies/example/cancel", 409, "already_ended"),
        ("POST", "/v1/ontologies/example/retry", 409, "not_retryable"),
    ],
)
def test_every_error_is_a_problem_document(service, method, path, status, code):
    reply = service.request(method, path)
    assert (reply.status_code, reply.json()["status"], reply.json()["code"]) == (status, status, code)
    assert reply.headers["content-type"] == "application/problem+json"
