import json
import re

import httpx
import pytest

from tests.running import Service, until
from tests.service.samples import PETS

TOKEN, READ_TOKEN = "the-main-secret", "the-reading-secret"
EDITOR = "https://editor.example"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    settings = {"token": TOKEN, "read_token": READ_TOKEN, "cors_origins": f"{EDITOR}/, https://b.example"}
    with Service(tmp_path_factory.mktemp("guarded"), log_level="debug", **settings) as service:
        service.upload(PETS, name="pets")
        yield service


@pytest.fixture
def stranger(guarded):
    with httpx.Client(base_url=guarded.url, timeout=120, trust_env=False) as client:
        yield client


def operations(service):
    paths = service.get("/openapi.json").json()["paths"]
    return [
        (method, re.sub(r"{\w+}", "pets", path), paths[path][method])
        for path in paths
        for method in paths[path]
    ]


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "rebound.example"}, "foreign_host"),
        ({"Host": "localhost.rebound.example"}, "foreign_host"),
        ({"Host": "rebound.example@localhost"}, "foreign_host"),
        ({"Origin": "https://elsewhere.example"}, "foreign_origin"),
        ({"Origin": "http://localhost:1"}, "foreign_origin"),
        ({"Origin": "null"}, "foreign_origin"),
    ],
)
def test_without_a_token_a_foreign_host_or_origin_is_refused(service, headers, code):
    reply = service.get("/v1/ontologies", headers=headers)
    assert (reply.status_code, reply.json()["code"]) == (403, code)


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "127.0.0.1:1", "[::1]:8000"])
def test_without_a_token_the_services_own_page_is_let_in(service, host):
    assert (
        service.get("/v1/ontologies", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"host": "0.0.0.0"}, "Set ONTOCARVE_TOKEN"),
        ({"read_token": READ_TOKEN}, "needs an ONTOCARVE_TOKEN"),
        ({"job_slots": "many"}, "ONTOCARVE_JOB_SLOTS"),
    ],
)
def test_unsafe_or_wrong_settings_stop_the_start(tmp_path, settings, message):
    service = Service(tmp_path, **settings)
    outcome = service.run("serve")
    assert outcome.returncode == 1
    assert message in outcome.stderr
    assert READ_TOKEN not in outcome.stderr
    assert not service.data_dir.exists()


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": TOKEN}])
def test_every_route_but_the_probes_needs_the_token(guarded, stranger, headers):
    routes = [("get", "/openapi.json"), *((method, path) for method, path, _ in operations(guarded))]
    let_in = {
        path for method, path in routes if stranger.request(method, path, headers=headers).status_code != 401
    }
    assert let_in == {"/healthz", "/readyz"}


def test_the_read_only_token_can_ask_but_change_nothing(guarded, stranger):
    stranger.headers["Authorization"] = f"bearer {READ_TOKEN}"
    for method, path, operation in operations(guarded):
        reads = method == "get" or operation.get("x-read-only", False)
        assert (stranger.request(method, path, content="{").status_code == 403) != reads, (method, path)
        assert not (reads and "201" in operation["responses"]), (method, path)
    assert stranger.get("/v1/ontologies/pets").json()["status"] == "ready"


def test_only_the_listed_origins_get_cors_headers(stranger):
    def preflight(origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return stranger.options(
            "/v1/ontologies", headers=headers | {"Access-Control-Request-Headers": "authorization"}
        )

    assert preflight(EDITOR).headers["access-control-allow-origin"] == EDITOR
    assert "access-control-allow-origin" not in preflight("https://elsewhere.example").headers


def test_a_signed_link_gives_one_file_until_it_expires(guarded, stranger):
    fragment = guarded.create("/v1/ontologies/pets/modules", terms=["Cat", "Pet"])["id"]
    url = guarded.ask("/v1/links", fragment=fragment, format="ttl")["url"]
    assert stranger.get(url).text == guarded.get(f"/v1/fragments/{fragment}/content?format=ttl").text
    for altered in (
        url.replace("ttl", "ofn"),
        url.replace("expires=", "expires=9"),
        url.replace(fragment, "x"),
    ):
        assert stranger.get(altered).json()["code"] == "bad_link"
    assert stranger.delete(url.replace("/content", "")).status_code == 401

    brief = guarded.ask("/v1/links", ontology="pets", expires_in=1)["url"]
    until(lambda: stranger.get(brief).status_code != 200)
    assert stranger.get(brief).json()["code"] == "expired_link"


def test_logs_are_json_with_request_ids_and_no_secret(guarded, stranger):
    link = guarded.ask("/v1/links", ontology="pets")["url"]
    stranger.get(link)
    stranger.get("/v1/ontologies", params={"token": TOKEN})
    reply = guarded.get("/v1/ontologies/none", headers={"X-Request-Id": "my-request"})
    assert reply.headers["x-request-id"] == "my-request"
    until(lambda: "my-request" in guarded.log_file.read_text())

    log = guarded.log_file.read_text()
    (entry,) = [each for each in map(json.loads, log.splitlines()) if each.get("request_id") == "my-request"]
    assert (entry["path"], entry["status"]) == ("/v1/ontologies/none", 404)
    assert not [secret for secret in (TOKEN, READ_TOKEN, link.rpartition("=")[2]) if secret in log]


def test_metrics_count_requests_by_route_and_jobs_by_status(guarded):
    guarded.get("/v1/ontologies/pets/terms")
    metrics = guarded.get("/metrics").text
    assert 'ontocarve_requests_total{method="GET",route="/v1/ontologies/{o}/terms",status="200"}' in metrics
    assert 'ontocarve_resources{kind="ontology",status="ready"} 1.0' in metrics
    assert "ontocarve_workers 1.0" in metrics


@pytest.mark.slow
def test_a_readers_first_distance_derives_a_committee_that_is_nobodys_data(guarded, stranger):
    path = f"/v1/ontologies/{guarded.upload(PETS, name='asked')['id']}"
    stranger.headers["Authorization"] = f"Bearer {READ_TOKEN}"
    answer = stranger.post(f"{path}/distance", json={"a": "tabby", "b": "tabby"}).json()
    assert answer["distance"] == 0
    assert stranger.delete(f"/v1/committees/{answer['committee']}").status_code == 403
    assert guarded.delete(path).status_code == 204
