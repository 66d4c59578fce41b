import re
import shutil
import subprocess

import pytest

from ontocarve import connect
from tests.proxy import reverse_proxy
from tests.running import Service
from tests.service.samples import PETS

EXAMPLE = "/v1/ontologies/example"
needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")


def test_every_route_refuses_a_parameter_that_it_does_not_know(service):
    paths = service.get("/openapi.json").json()["paths"]
    for path in filter(lambda path: path.startswith("/v1/"), paths):
        for method in paths[path]:
            reply = service.request(method, re.sub(r"{\w+}", "none", path), params={"zzz": 1})
            assert (reply.status_code, reply.json()["errors"][0]["field"]) == (422, "zzz"), (method, path)
    assert [service.get(f"{path}?zzz=1").status_code for path in ("/", "/healthz")] == [200, 200]


@pytest.mark.parametrize(
    ("request_line", "advice"),
    [
        ("POST /modules?typ=bot", "It may be `type`"),
        ("GET /content?formt=owl", "It may be `format`"),
        ("GET /content?format=owl&format=ttl", "takes one value"),
    ],
)
def test_no_part_of_a_query_is_ignored(service, request_line, advice):
    method, path = request_line.split()
    reply = service.request(method, EXAMPLE + path, json={"terms": ["Football"]})
    assert (reply.status_code, advice in reply.json()["detail"]) == (422, True), reply.text


def test_allow_names_every_method_of_the_path(service):
    assert service.put(EXAMPLE).headers["allow"] == "GET, HEAD, DELETE"
    assert service.put("/v1/ontologies").headers["allow"] == "GET, HEAD, POST"
    assert service.head(f"{EXAMPLE}/content").status_code == 200


@needs_curl
@pytest.mark.parametrize(
    ("name", "saved"),
    [("my pets", "my pets.ofn"), ('Café "50%";\\', "Cafe _50____.ofn"), ("宠物", "__.ofn")],
)
def test_curl_saves_a_download_under_its_name(service, tmp_path, name, saved):
    path = f"/v1/ontologies/{service.upload(PETS, name=name)['id']}/content"
    subprocess.run(["curl", "--noproxy", "*", "-sfOJ", service.url + path], cwd=tmp_path, check=True)
    assert [file.name for file in tmp_path.iterdir()] == [saved]
    assert ("filename*=UTF-8''" in service.get(path).headers["content-disposition"]) == (
        saved != f"{name}.ofn"
    )


@pytest.mark.parametrize(
    ("headers", "base"),
    [
        ({"X-Forwarded-Host": "a.example, inner", "X-Forwarded-Proto": "https"}, "https://a.example"),
        ({"Forwarded": 'for=192.0.2.1;host="a.example:8443";proto=https'}, "https://a.example:8443"),
        ({"X-Forwarded-Host": "a.example", "X-Forwarded-Prefix": "/carve/"}, "http://a.example/carve"),
        ({"X-Forwarded-Prefix": "//elsewhere.example"}, None),
    ],
)
def test_a_link_has_the_address_that_a_proxy_names(service, headers, base):
    url = service.post("/v1/links", json={"ontology": "example"}, headers=headers).json()["url"]
    assert url.startswith(f"{base or service.url}/v1/ontologies/")


@pytest.mark.parametrize("strips", [True, False])
def test_the_library_works_under_a_sub_path(service, tmp_path, strips):
    (tmp_path / "pets.ofn").write_text(PETS)
    with reverse_proxy(service, "/tools/carve", strips=strips) as url:
        pets = connect(url).upload(tmp_path / "pets.ofn", f"stripped-{strips}", embed=False)
        assert pets.module(terms=["Cat", "Pet"]).counts.logical_axioms >= 1


def test_a_public_url_serves_a_proxy_that_says_nothing(tmp_path):
    public = "https://tools.example/carve"
    with Service(tmp_path, workers=0, public_url=f"{public}/") as service:
        reply = service.post(
            "/carve/v1/ontologies", content=PETS, headers={"Origin": "https://tools.example"}
        )
        id = reply.json()["id"]
        assert reply.headers["location"] == f"/carve/v1/ontologies/{id}"
        assert service.ask("/v1/links", ontology=id)["url"].startswith(f"{public}/v1/ontologies/{id}/")
        assert service.get("/carve").headers["location"] == "/carve/"


@pytest.mark.slow
def test_a_fine_tuned_embedding_is_not_deleted_unasked(service):
    path = f"/v1/ontologies/{service.upload(PETS, name='tuned', embed='true')['id']}"
    kept = service.create(f"{path}/term-sets", name="pets", terms=["Cat", "Dog", "Pet"])
    service.create(f"{path}/embeddings", model="fine-tuned")
    service.delete(f"/v1/term-sets/{kept['id']}").raise_for_status()
    refusal = service.delete(path)
    assert (refusal.status_code, refusal.json()["dependants"]) == (409, {"embedding": 1})
    assert service.delete(path, params={"cascade": True}).status_code == 204


def test_a_stored_file_is_read_again_with_other_options(service):
    failed = service.post(
        "/v1/ontologies?wait=120&embed=false", content=PETS.replace("pets>\n", "pets> Import(<urn:x>)\n")
    )
    assert failed.json()["code"] == "missing_import"
    again = service.post(f"{failed.headers['location']}/reread?imports=ignore&wait=120").json()
    assert (again["status"], again["missing_imports"]) == ("ready", ["urn:x"])
    assert service.get(failed.headers["location"]).json()["status"] == "failed"


def test_a_named_fragment_counts_the_requested_terms_below_each_branch(service):
    made = service.create(f"{EXAMPLE}/modules", terms=["Football", "Futsal"], type="bot", name="kick")
    assert made["parameters"]["name"] == "kick"
    roots = service.get(f"/v1/fragments/{made['id']}/hierarchy?order=requested").json()["items"]
    assert [each["requested_below"] for each in roots[:2]] == [2, 0]
