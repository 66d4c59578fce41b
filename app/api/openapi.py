"""The OpenAPI document, with what holds for every route: problem replies, the token and an example."""

import json
import shlex
from typing import Any
from urllib.parse import urlencode

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from ontocarve.api.access import PROBES
from ontocarve.api.problems import MEDIA_TYPE, problem

Json = dict[str, Any]

EXAMPLE_ID = "3f9c1b7e52a04d68c1aa"
_EXAMPLE_URL = "http://127.0.0.1:8000"
_PROBLEMS = {
    "4XX": (
        "The request was refused. `code` says why, and `detail` gives the way out.",
        problem(401, "unauthorized", "Send the service's token as `Authorization: Bearer TOKEN`."),
    ),
    "5XX": (
        "The service cannot answer now, or has met a fault.",
        problem(503, "unavailable", "The service cannot reach its database just now. Try again shortly."),
    ),
}
_TAGS = {
    "ontologies": "Upload a file once. Everything else starts from it.",
    "terms": "Find terms by name, and see one whole.",
    "reasoning": "What an ontology entails, and why.",
    "selection": "From seeds to a ranking and a signature.",
    "subontologies": "A topic's classes with their definitions: the result to take first.",
    "modules": "The source's own axioms for a signature.",
    "interpolants": "What follows about a signature, in its own terms.",
    "fragments": "Download, browse and compare subontologies, modules and interpolants.",
    "links": "URLs that Protégé can open without a token.",
    "distances": "How alike individuals and concepts are.",
    "committees": "The features that distances rest on.",
    "term sets": "Named lists of terms.",
    "embeddings": "The vectors behind a ranking.",
    "evaluations": "How well each ranking method recovers known term sets.",
    "verification": "Check a fragment, or compare two ontologies, with a reasoner.",
    "operation": "Probes and metrics.",
}


def describe(app: FastAPI) -> Json:
    document = get_openapi(
        title=app.title,
        version=app.version,
        description=f"{app.description} The examples work on a service that was started with `--example`.",
        routes=app.routes,
        tags=[{"name": name, "description": text} for name, text in _TAGS.items()],
    )
    components = document["components"]
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            _add_problems(operation)
            _add_examples(operation, components["schemas"])
            request = f"```\n{_curl(method, path, operation)}\n```"
            operation["description"] = f"{operation.get('description', '')}\n\n{request}".lstrip()
            if path in PROBES:
                operation["security"] = []
    for unused in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(unused, None)
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    # The empty requirement is for a service that has no token.
    document["security"] = [{"token": []}, {}]
    return document


def _add_problems(operation: Json) -> None:
    operation["responses"].pop("422", None)
    for status, (description, example) in _PROBLEMS.items():
        content = {"schema": {"$ref": "#/components/schemas/Problem"}, "example": example.model_dump()}
        operation["responses"][status] = {"description": description, "content": {MEDIA_TYPE: content}}


def _add_examples(operation: Json, schemas: Json) -> None:
    """Routes give examples on their models. Most tools look for them on the operation."""
    for parameter in operation.get("parameters", ()):
        is_id = parameter["in"] == "path" and parameter["name"] == "id"
        if examples := parameter["schema"].get("examples", [EXAMPLE_ID] if is_id else []):
            parameter["example"] = examples[0]
    for content in operation.get("requestBody", {}).get("content", {}).values():
        model = schemas.get(content["schema"].get("$ref", "").rpartition("/")[2], {})
        if "examples" in model:
            content["example"] = model["examples"][0]


def _curl(method: str, path: str, operation: Json) -> str:
    given = [parameter for parameter in operation.get("parameters", ()) if "example" in parameter]
    url = _EXAMPLE_URL + path.format(**{each["name"]: each["example"] for each in given})
    query = urlencode({each["name"]: each["example"] for each in given if each["in"] == "query"})
    words = ["curl", "-X", method.upper(), f"{url}?{query}" if query else url]
    contents = operation.get("requestBody", {}).get("content", {}).values()
    body = next((content["example"] for content in contents if "example" in content), None)
    if body is not None:
        words += ["--data-binary", body if isinstance(body, str) else json.dumps(body)]
    return shlex.join(words)
