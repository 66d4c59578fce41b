"""The shapes that many routes share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from ontocarve.api.problems import NAME_PATTERN, Problem, job_problem
from ontocarve.owl.expressions import ENTITY_TYPES, Entity
from ontocarve.store.ontologies import OpenOntology
from ontocarve.store.resources import Resource, Status

Item = TypeVar("Item")
Source = TypeVar("Source")

Kind = Literal["class", "object_property", "data_property", "annotation_property", "individual", "datatype"]
ENTITY_TYPE_OF: dict[str, type[Entity]] = {entity_type.kind: entity_type for entity_type in ENTITY_TYPES}

Force = Annotated[bool, Field(description="Go on without the unknown or ambiguous terms of a list.")]
TermList = Annotated[
    list[str],
    Field(description="IRIs, CURIEs, local names, labels or synonyms. May be sent as a term file."),
]
Name = Annotated[str, Field(min_length=1, max_length=200, pattern=NAME_PATTERN)]
Id = Annotated[str, Field(min_length=1, max_length=200, pattern=NAME_PATTERN)]

_LARGEST_BOUND = 2**31 - 1


class Body(BaseModel):
    """A request's body. A misspelt field is refused, since ignoring it would change the answer."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Term(BaseModel):
    iri: str
    curie: str | None
    label: str | None
    kind: Kind


class Counts(BaseModel):
    classes: int
    individuals: int
    object_properties: int
    data_properties: int
    logical_axioms: int


class OntologyRef(BaseModel):
    """The upload that a result came from."""

    id: str
    name: str | None
    sha256: str

    @classmethod
    def of(cls, ontology: OpenOntology | Resource) -> "OntologyRef":
        resource = ontology if isinstance(ontology, Resource) else ontology.resource
        return cls(id=resource.id, name=resource.name, sha256=resource.parameters["sha256"])


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    total: int
    limit: int
    offset: int


@dataclass(frozen=True)
class Window:
    """The part of a list that was asked for."""

    limit: int
    offset: int

    @property
    def bounds(self) -> dict[str, int]:
        """`limit` and `offset` as a database takes them."""
        return {"limit": min(self.limit, _LARGEST_BOUND), "offset": min(self.offset, _LARGEST_BOUND)}

    def of(self, everything: Any) -> Any:
        """This part of a list or an array."""
        return everything[self.offset : self.offset + self.limit]

    def page(self, items: Sequence[Item], total: int) -> dict[str, Any]:
        """The fields of a `Page`."""
        return {"items": items, "total": total, "limit": self.limit, "offset": self.offset}

    def page_of(self, everything: Sequence[Source], view: Callable[[Source], Any]) -> dict[str, Any]:
        return self.page([view(each) for each in self.of(everything)], len(everything))


class Slow(BaseModel):
    """What every resource has that may take a while to make."""

    id: str
    status: Status
    progress: float = Field(description="From 0 to 1.")
    stage: str | None = Field(description="What a running job is doing.")
    error: Problem | None
    parameters: dict[str, Any]
    created_at: datetime
    finished_at: datetime | None


def slow_fields(resource: Resource) -> dict[str, Any]:
    """The fields of `Slow`."""
    return {
        "id": resource.id,
        "status": resource.status,
        "progress": resource.progress,
        "stage": resource.stage,
        "error": resource.error and job_problem(resource.error),
        "parameters": resource.parameters,
        "created_at": datetime.fromtimestamp(resource.created_at, UTC),
        "finished_at": resource.finished_at and datetime.fromtimestamp(resource.finished_at, UTC),
    }
