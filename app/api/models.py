"""What the service adds to the operations' results: the state of a job."""

from datetime import UTC, datetime
from functools import cache
from typing import Any

from pydantic import BaseModel, Field, create_model
from pydantic.fields import FieldInfo

from ontocarve.api.problems import Problem, job_problem
from ontocarve.operations.products import Made
from ontocarve.operations.results import Findings, Result
from ontocarve.store.resources import Resource, Status


class Slow(Result):
    """What every resource has that may take a while to make."""

    status: Status
    progress: float = Field(description="From 0 to 1.")
    stage: str | None = Field(description="What a running job is doing.")
    error: Problem | None
    created_at: datetime
    finished_at: datetime | None


def state_of(resource: Resource) -> Slow:
    return Slow(
        status=resource.status,
        progress=resource.progress,
        stage=resource.stage,
        error=job_problem(resource.error) if resource.error else None,
        created_at=datetime.fromtimestamp(resource.created_at, UTC),
        finished_at=datetime.fromtimestamp(resource.finished_at, UTC) if resource.finished_at else None,
    )


@cache
def served(model: type[BaseModel]) -> Any:
    """The model with the fields of `Slow`, and with its findings null until they are there."""
    parts = (base for base in model.__mro__[1:] if issubclass(base, Findings) and not issubclass(base, Made))
    optional: Any = {
        name: (field.rebuild_annotation() | None, FieldInfo(default=None, description=field.description))
        for part in parts
        for name, field in part.model_fields.items()
        if field.is_required()
    }
    return create_model(model.__name__, __base__=(model, Slow), **optional)
