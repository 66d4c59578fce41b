"""Schemathesis finds no 5xx and no reply outside the OpenAPI document.

ONTOCARVE_TEST_EXAMPLES raises the number of requests of each kind for each operation.
"""

import os

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from tests.running import Service

pytestmark = pytest.mark.slow

schemathesis = pytest.importorskip("schemathesis")

EXAMPLES = int(os.environ.get("ONTOCARVE_TEST_EXAMPLES", 6))
CHECKS = [
    schemathesis.checks.not_a_server_error,
    schemathesis.checks.status_code_conformance,
    schemathesis.checks.content_type_conformance,
    schemathesis.checks.response_headers_conformance,
    schemathesis.checks.response_schema_conformance,
]
EXAMPLE = "/v1/ontologies/example"
TERMS = ["Football", "FootballPlayer", "Sport"]


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    """A service with a ready resource of each main kind. It has no worker, so generated jobs only queue."""
    folder = tmp_path_factory.mktemp("contract")
    with Service(folder, example=True) as service:
        ids = {
            "fragments": service.create(f"{EXAMPLE}/interpolants", terms=TERMS)["id"],
            "term-sets": service.create(f"{EXAMPLE}/term-sets", name="sport", terms=TERMS)["id"],
            "committees": service.create(f"{EXAMPLE}/committees")["id"],
            "embeddings": service.get(EXAMPLE).json()["embedding"],
        }
        service.ask(f"{EXAMPLE}/neighbors", of="LentilCurry")
    with Service(folder, workers=0, max_queued_jobs=10**6) as service:
        yield service, ids


def with_real_names(case, ids, operation):
    """Generated text names nothing, so most requests would end at 404 or at an unknown term."""
    definition = operation.definition.raw
    real = {"o": "example", "id": ids.get(operation.path.split("/")[2], "none")}
    case.path_parameters = {name: real.get(name, value) for name, value in case.path_parameters.items()}
    content = definition.get("requestBody", {}).get("content", {}).get("application/json", {})
    if isinstance(case.body, dict):
        generated = {name: value for name, value in case.body.items() if not _holds_odd_text(value)}
        case.body = content.get("example", {}) | generated


def _holds_odd_text(value):
    """Text that is not one of the words that a schema lists, as far as can be told from its look."""
    if isinstance(value, str):
        return len(value) < 3 or not (value.isascii() and value.replace("-", "").replace("_", "").isalpha())
    return isinstance(value, list) and (not value or any(map(_holds_odd_text, value)))


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=lambda mode: mode.value)
def test_every_reply_keeps_to_the_document(stocked, mode):
    service, ids = stocked
    schema = schemathesis.openapi.from_dict(service.get("/openapi.json").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    failures, accepted = [], set()
    for operation in operations:

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], database=None)
        @given(case=operation.as_strategy(generation_mode=mode), as_generated=st.sampled_from([0, 0, 1]))
        def send(operation, case, as_generated):
            if operation.method == "delete":
                case.path_parameters = {name: f"{value}-" for name, value in case.path_parameters.items()}
            elif not as_generated and "{" in operation.path:
                with_real_names(case, ids, operation)
            if any(parameter.name == "wait" for parameter in operation.query):
                case.query = {**(case.query or {}), "wait": 0}
            reply = case.call(base_url=service.url, timeout=120)
            if reply.status_code < 300:
                accepted.add(operation.label)
            try:
                case.validate_response(reply, checks=CHECKS)
            except BaseException as failure:
                failures.append(f"{operation.label}: {failure}")

        try:
            send(operation)
        except (Unsatisfiable, schemathesis.core.control.SkipTest):
            # An operation with nothing to get wrong has no invalid request.
            assert mode is schemathesis.GenerationMode.NEGATIVE
    assert not failures, "\n".join(failures[:20])
    assert mode is schemathesis.GenerationMode.NEGATIVE or len(accepted) > len(operations) / 2
