"""Makes a route for an operation. Its fields are the body or the query, and its result the reply."""

import time
from collections.abc import Callable
from functools import cache, partial
from inspect import Parameter, Signature, getdoc
from typing import Annotated, Any

from fastapi import Depends, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, create_model

from ontocarve.api.bodies import bounded_body
from ontocarve.api.downloads import attachment
from ontocarve.api.media_types import MediaTypes
from ontocarve.api.parameters import LONGEST_WAIT, TheOntology, TheStore, Wait
from ontocarve.api.problems import RETRY_AFTER, job_problem, problem_response
from ontocarve.api.replicas import SHARED
from ontocarve.api.resources import ResourceKind
from ontocarve.api.routing import READ_ONLY, Router
from ontocarve.api.waiting import after, json_response
from ontocarve.operations.ontology import Status, Subresource
from ontocarve.operations.operation import METHODS, Operation
from ontocarve.operations.results import File
from ontocarve.store.ontologies import OpenUpload, find_ontology, start_plan
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store
from ontocarve.store.submission import Pending
from ontocarve.store.term_sets import StoredSets

DEFAULT_WAIT = 660.0
_DerivationWait = Annotated[
    float,
    Query(ge=0, allow_inf_nan=False, description="Seconds to wait if derived data must first be built."),
]


class Waiting(BaseModel):
    status: Status
    progress: float
    detail: str
    location: str


def add_operation_route(router: Router, operation: Operation[..., Any], media_types: MediaTypes) -> None:
    def endpoint(
        http: Request, store: Store, subject: Any, request: Any = None, wait: float = 0, **file: Any
    ) -> Response:
        request = operation.request(**file) if file else request
        accept = http.headers.get("accept", "").lower().strip()

        def answer() -> Response:
            result = operation(subject, request)
            if operation.effect == "creation":
                return ResourceKind.of(operation.result).created(store, start_plan(result), wait)
            replies = (render(result, accept) for render in media_types.values() if render)
            return next(filter(None, replies), None) or _reply(operation, result)

        if operation in SHARED.values() and not accept.startswith(tuple(media_types)):
            with http.app.state.replicas.asked(operation.name, subject, request) as done:
                if isinstance(done, Resource):
                    return ResourceKind.of(operation.result).created(store, done, wait)
                return (
                    Response(done, media_type="application/json") if done else _answered(store, wait, answer)
                )
        return _answered(store, getattr(request, "wait", wait), answer)

    endpoint.__signature__ = _signature(operation)  # type: ignore[attr-defined]
    owner = "ontologies/{o}" if operation.on == "ontology" else f"{operation.on}s/{{id}}"
    router.add_api_route(
        f"/v1/{owner}/{operation.name}".rstrip("/"),
        endpoint,
        methods=[METHODS[operation.effect]],
        name=operation.run.__name__,
        description=(getdoc(operation.run) or "").partition(">>>")[0].strip(),
        openapi_extra={READ_ONLY: True} if operation.effect == "question" else _file_body(operation),
        **_replies(operation, media_types),
    )


def part_of(kind: str) -> Any:
    """The dependency that finds what `{id}` names."""

    def find(
        store: TheStore, id: Annotated[str, Path(description=f"The {kind.replace('-', ' ')}'s id.")]
    ) -> Subresource:
        found = StoredSets(store).get(id) if kind == "term-set" else store.catalogue.get(kind, id)
        return Subresource(OpenUpload(store, find_ontology(store, found.ontology_id or "")), kind, id)

    return Depends(find)


def _file_body(operation: Operation[..., Any]) -> dict[str, object] | None:
    """The OpenAPI description of the body, if the operation takes a file as its `content`."""
    if not (field := operation.request.model_fields.get("content")):
        return None
    file = {"schema": {"type": "string", "format": "binary"}, "example": field.examples[0]}
    return {"requestBody": {"required": True, "content": {"application/octet-stream": file}}}


def _signature(operation: Operation[..., Any]) -> Signature:
    subject: Any = (
        TheOntology if operation.on == "ontology" else Annotated[Subresource, part_of(operation.on)]
    )
    parameters = {"http": Request, "store": TheStore, "subject": subject}
    waits: Any = {"wait": _DerivationWait} if operation.derives else {}
    if operation.effect == "creation":
        waits = {"wait": Wait}
    if _file_body(operation):
        parameters |= {"content": Annotated[bytes, Depends(bounded_body)], "force": bool}
    elif METHODS[operation.effect] in ("POST", "PATCH"):
        parameters |= {"request": _built(operation.request)} | waits
    elif operation.request.model_fields or waits:
        # FastAPI spreads a model over the query only if the route has no other query parameter.
        # A client may wait on any request, without knowing which ones take time.
        extra: Any = {"wait": (_DerivationWait, DEFAULT_WAIT)}
        parameters["request"] = Annotated[
            create_model("Query", __base__=_built(operation.request), **extra), Query()
        ]
    defaults = {"wait": 0 if operation.effect == "creation" else DEFAULT_WAIT, "force": False}
    keyword = partial(Parameter, kind=Parameter.KEYWORD_ONLY)
    return Signature(
        [
            keyword(name, annotation=each, default=defaults.get(name, Parameter.empty))
            for name, each in parameters.items()
        ]
    )


@cache
def _built(request: type[BaseModel]) -> Any:
    """FastAPI makes Pydantic warn about a model that is built only at first use."""
    return create_model(
        request.__name__, __base__=request, __doc__=request.__doc__, __cls_kwargs__={"defer_build": False}
    )


def _replies(operation: Operation[..., Any], media_types: MediaTypes) -> Any:
    """The options that document a route's replies."""
    if operation.effect == "creation":
        return ResourceKind.of(operation.result).creation
    responses: Any = {200: {"content": {media_type: {} for media_type in media_types}}} if media_types else {}
    if operation.derives:
        responses[202] = {
            "model": Waiting,
            "description": "A job is at work. Follow `Location`, then ask again.",
        }
    if operation.result is File:
        return {"response_class": Response, "responses": responses}
    status = {"addition": 201, "removal": 204}.get(operation.effect, 200)
    return {"response_model": operation.result, "status_code": status, "responses": responses}


def _reply(operation: Operation[..., Any], result: Any) -> Response:
    if result is None:
        return Response(status_code=204)
    if isinstance(result, File):
        return StreamingResponse(result.chunks, media_type=result.media_type, headers=attachment(result.name))
    if operation.effect != "addition":
        return json_response(result)
    plural = operation.name if operation.on == "ontology" else f"{operation.on}s"
    return json_response(
        result, 201, {"Location": f"/v1/{plural}/{result.id}"} if "id" in vars(result) else {}
    )


def _answered(store: Store, wait: float, answer: Callable[[], Response]) -> Response:
    """Calls `answer`. If that needs derived data, it waits for the job and calls again."""
    deadline = time.monotonic() + min(wait, LONGEST_WAIT)

    def attempt() -> Response:
        try:
            return answer()
        except Pending as pending:
            return after(store, pending.resource, max(deadline - time.monotonic(), 0), resume)

    def resume(resource: Resource) -> Response:
        location = f"/v1/{resource.kind}s/{resource.id}"
        if resource.error:
            return problem_response(job_problem(resource.error | {"instance": location}))
        if resource.ended:
            resource.require_ready()
            return attempt()
        detail = f"A {resource.kind} is being worked out. Wait with GET {location}?wait=600, then ask again."
        waiting = Waiting(
            status=resource.status, progress=resource.progress, detail=detail, location=location
        )
        return json_response(waiting, 202, {"Location": location} | RETRY_AFTER)

    return attempt()
