"""The routes and replies that every resource with a job has, such as an embedding or a fragment."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from typing import Annotated, Any

from fastapi import Depends, Path, Query, Response
from pydantic import BaseModel, Field, create_model
from pydantic.fields import FieldInfo

from ontocarve.api.parameters import OntologyPath, Paging, TheStore, Wait
from ontocarve.api.problems import Problem, job_problem, problem_response
from ontocarve.api.routing import Router
from ontocarve.api.waiting import after, json_response
from ontocarve.operations.products import ProductResult
from ontocarve.operations.results import Findings, Page, Result
from ontocarve.store import lifecycle
from ontocarve.store.errors import NotFound
from ontocarve.store.ontologies import KIND as ONTOLOGY
from ontocarve.store.ontologies import OpenUpload, find_ontology
from ontocarve.store.resources import Resource, Status
from ontocarve.store.store import Store

Cascade = Annotated[
    bool, Query(description="Also delete the fragments, term sets and committees made from it.")
]


@dataclass(frozen=True)
class ResourceKind:
    kind: str
    model: type[BaseModel]
    view: Callable[[Store, Resource], BaseModel]
    """Must work in every status: `result` is empty until the job has run."""
    summary: tuple[type[BaseModel], Callable[[Store, Resource], BaseModel]] | None = None
    """A lighter model and view for lists."""
    retry: Callable[[Store, Resource], Resource] = lifecycle.retry

    @classmethod
    def of(cls, model: type[ProductResult]) -> "ResourceKind":
        summary = (with_job_state(model.summary), partial(_view, model.summary)) if model.summary else None
        return cls(model.kind, with_job_state(model), partial(_view, model), summary)

    @property
    def plural(self) -> str:
        """Its resources are at /v1/{plural}/{id}."""
        return {ONTOLOGY: "ontologies", "quiz": "quizzes"}.get(self.kind, f"{self.kind}s")

    @property
    def creation(self) -> dict[str, Any]:
        """The options for the decorator of a route that returns `created`."""
        waiting = {"model": self.model, "description": "Accepted, and not ready yet. Follow `Location`."}
        return {"status_code": 201, "response_model": self.model, "responses": {202: waiting}}

    def created(self, store: Store, resource: Resource, wait: float) -> Response:
        location = f"/v1/{self.plural}/{resource.id}"
        headers = {"Location": location}

        def reply(latest: Resource) -> Response:
            if latest.error:
                return problem_response(job_problem(latest.error | {"instance": location}), headers)
            return json_response(self.view(store, latest), 201 if latest.status == "ready" else 202, headers)

        return after(store, resource, wait, reply)

    def add_routes(self, router: Router) -> None:
        """Listing, getting, cancelling, retrying and deleting."""
        self._add_lists(router)

        def by_reference(store: TheStore, o: OntologyPath) -> Resource:
            return find_ontology(store, o)

        def by_id(
            store: TheStore, id: Annotated[str, Path(description=f"The {self.kind}'s id.")]
        ) -> Resource:
            return store.catalogue.get(self.kind, id)

        path = "/v1/ontologies/{o}" if self.kind == ONTOLOGY else f"/v1/{self.plural}/{{id}}"
        located = Depends(by_reference if self.kind == ONTOLOGY else by_id)

        @router.get(path, name=f"get_{self.kind}", response_model=self.model)
        def get(store: TheStore, resource: Resource = located, wait: Wait = 0) -> Response:
            """The resource's status and, once it is ready, its result."""
            return after(store, resource, wait, lambda latest: self.view(store, latest))

        @router.post(f"{path}/cancel", name=f"cancel_{self.kind}", response_model=self.model)
        def cancel(store: TheStore, resource: Resource = located) -> Response:
            """Stops its job."""
            return json_response(self.view(store, lifecycle.cancel(store, resource)))

        @router.post(f"{path}/retry", name=f"retry_{self.kind}", **self.creation)
        def retry(store: TheStore, resource: Resource = located, wait: Wait = 0) -> Response:
            """Runs a failed or cancelled job again."""
            return self.created(store, self.retry(store, resource), wait)

        @router.delete(path, name=f"delete_{self.kind}", status_code=204)
        def delete(store: TheStore, resource: Resource = located, cascade: Cascade = False) -> None:
            """Stops its job, if any, and frees its disk space."""
            lifecycle.remove(store, resource, cascade=cascade)

    def _add_lists(self, router: Router) -> None:
        model, view = self.summary or (self.model, self.view)
        page = Page[model]  # type: ignore[valid-type]

        def listed(store: Store, window: Paging, **columns: Any) -> Response:
            items = []
            # One by one, since a row may be far larger than its summary, and may be deleted meanwhile.
            for resource_id in store.catalogue.ids(
                self.kind, limit=window.limit, offset=window.offset, **columns
            ):
                with suppress(NotFound):
                    items.append(view(store, store.catalogue.get(self.kind, resource_id)))
            return json_response(page.of(window, items, store.catalogue.count(self.kind, **columns)))

        @router.get(f"/v1/{self.plural}", name=f"list_{self.plural}", response_model=page)
        def list_all(store: TheStore, window: Paging, status: Status | None = None) -> Response:
            """Oldest first."""
            return listed(store, window, status=status)

        if self.kind == ONTOLOGY:
            return

        @router.get(
            f"/v1/ontologies/{{o}}/{self.plural}", name=f"list_ontology_{self.plural}", response_model=page
        )
        def list_own(
            store: TheStore, o: OntologyPath, window: Paging, status: Status | None = None
        ) -> Response:
            """Only those of this ontology, oldest first."""
            return listed(store, window, status=status, ontology_id=find_ontology(store, o).id)


def _view(model: type[ProductResult], store: Store, resource: Resource) -> BaseModel:
    upload = OpenUpload(store, find_ontology(store, resource.ontology_id or ""))
    return with_job_state(model).of(upload, resource, **vars(state_of(resource)))


class JobState(Result):
    """The state of a resource that is made by a job."""

    status: Status
    progress: float = Field(description="From 0 to 1.")
    stage: str | None = Field(description="What a running job is doing.")
    error: Problem | None
    created_at: datetime
    finished_at: datetime | None


def state_of(resource: Resource) -> JobState:
    error = job_problem(resource.error) if resource.error else None
    return JobState.model_validate(vars(resource) | {"error": error})


@cache
def with_job_state(model: type[BaseModel]) -> Any:
    """The model with a job's state added, and with its findings null until the job has run."""
    parts = (
        base
        for base in model.__mro__[1:]
        if issubclass(base, Findings) and not issubclass(base, ProductResult)
    )
    optional: Any = {
        name: (field.rebuild_annotation() | None, FieldInfo(default=None, description=field.description))
        for part in parts
        for name, field in part.model_fields.items()
        if field.is_required()
    }
    return create_model(model.__name__, __base__=(model, JobState), **optional)
