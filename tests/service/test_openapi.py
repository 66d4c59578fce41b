"""Every operation has an example that works, and a stock generator makes a working client."""

import importlib
import json
import re
import shlex
import subprocess
import sys

import pytest

from ontocarve.api.openapi import EXAMPLE_ID
from ontocarve.example import EXAMPLE
from ontocarve.operations.errors import invalid_request

EXAMPLE_URL = "http://127.0.0.1:8000"


@pytest.fixture(scope="module")
def document(service):
    return service.get("/openapi.json").json()


def operations(document):
    return [(path, each) for path, methods in document["paths"].items() for each in methods.values()]


def example_of(operation):
    """The method, URL and body of the curl command in its description."""
    _, _, method, url, *body = shlex.split(operation["description"].split("```")[-2])
    return method, url.removeprefix(EXAMPLE_URL), body[-1] if body else ""


def test_every_operation_has_an_example_of_all_that_it_requires(document):
    lacking = []
    for _, operation in operations(document):
        required = [parameter for parameter in operation.get("parameters", ()) if parameter["required"]]
        required += list(operation.get("requestBody", {}).get("content", {}).values())[:1]
        if any("example" not in each for each in required) or not example_of(operation):
            lacking.append(operation["operationId"])
    assert not lacking


def test_every_tag_is_described(document):
    used = {tag for _, operation in operations(document) for tag in operation["tags"]}
    assert used == {tag["name"] for tag in document["tags"]}


def test_the_examples_work(service, document):
    """On a copy of the example. A job only has to be accepted, so what needs its result is left out."""
    copy = service.upload(EXAMPLE, name="copy", embed="true")["id"]
    terms = ["Football", "FootballPlayer", "Sport"]
    ids = {
        "fragments": service.create(f"/v1/ontologies/{copy}/interpolants", terms=terms)["id"],
        "term-sets": service.create(f"/v1/ontologies/{copy}/term-sets", name="own", terms=terms)["id"],
        "embeddings": service.get(f"/v1/ontologies/{copy}").json()["embedding"],
    }
    service.post(f"/v1/ontologies/{copy}/term-sets/subsets")
    refused, sent = {}, 0
    for path, operation in operations(document):
        method, url, body = example_of(operation)
        kind = path.split("/")[2] if "{id}" in path else None
        if method == "DELETE" or path.endswith(("/cancel", "/retry")) or kind not in (None, *ids):
            continue
        # Questions about distances ask the shared example, whose table other tests need too.
        own = url if operation["tags"] == ["distances"] else url.replace("/example", f"/{copy}")
        content = body.replace('"ontology": "example"', f'"ontology": "{copy}"')
        reply = service.request(method, own.replace(EXAMPLE_ID, ids.get(kind, "")), content=content)
        sent += 1
        if reply.status_code == 202:
            service.delete(reply.headers["Location"])
        if not reply.is_success:
            refused[operation["operationId"]] = reply.json()["code"]
    service.delete(f"/v1/ontologies/{copy}", params={"cascade": True})
    assert sent > 60
    # A refset's members are SNOMED CT concepts, which the example has none of.
    assert refused == {"import_refsets": "unresolved_terms"}


@pytest.mark.slow
def test_a_generated_client_goes_from_a_file_to_a_module(service, document, tmp_path, monkeypatch):
    pytest.importorskip("openapi_python_client")
    (tmp_path / "openapi.json").write_text(json.dumps(document))
    (tmp_path / "config.json").write_text(json.dumps({"post_hooks": []}))
    options = "--path openapi.json --config config.json --meta none --output-path generated"
    command = [sys.executable, "-m", "openapi_python_client", "generate", *options.split()]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Unable to process schema" not in report.stdout + report.stderr
    generated = {file.stem for file in tmp_path.glob("generated/api/*/*.py")} - {"__init__"}
    assert generated == {operation["operationId"] for _, operation in operations(document)}

    monkeypatch.syspath_prepend(tmp_path)
    package, models, types = map(
        importlib.import_module, ("generated", "generated.models", "generated.types")
    )
    client = package.Client(service.url)

    def call(operation, *arguments, **options):
        module = importlib.import_module(f"generated.api.{operation}")
        return module.sync_detailed(*arguments, client=client, **options)

    with EXAMPLE.open("rb") as file:
        upload = types.File(file)
        ontology = call("ontologies.upload_ontology", body=upload, embed="false", wait=600).parsed
    assert ontology.counts.individuals == 40
    ranking = call("selection.rank_terms", "example", body=models.RankRequest(seeds=["Football"])).parsed
    request = models.ModuleRequest(terms=[term.iri for term in ranking.items[:10]])
    module = call("modules.create_module", ontology.id, body=request, wait=600).parsed
    assert module.guarantee == "consequence-exact"
    assert b"FootballPlayer" in call("fragments.download_fragment", module.id).content
    refusal = call("selection.rank_terms", "example", body=models.RankRequest(seeds=["Nonsense"]))
    assert refusal.parsed.code == "unresolved_terms"


def test_no_two_models_share_a_name_and_none_warns(service):
    """Generators name a class after its title, and drop models that share one."""
    titles = [each["title"] for each in service.get("/openapi.json").json()["components"]["schemas"].values()]
    assert sorted(titles) == sorted(set(titles))
    assert "Warning" not in service.log_file.read_text()


def test_no_error_quotes_a_regular_expression(service):
    patterns = set(re.findall(r'"pattern": ?("(?:[^"\\]|\\.)*")', service.get("/openapi.json").text))
    assert len(patterns) >= 7
    for pattern in map(json.loads, patterns):
        fault = {"loc": ("body", "x"), "msg": f"String should match {pattern}", "ctx": {"pattern": pattern}}
        assert pattern not in invalid_request([fault]).detail
