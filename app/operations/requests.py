"""The fields that many requests share."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ontocarve.operations.errors import NAME_PATTERN
from ontocarve.owl.expressions import ENTITY_TYPES, Entity

Kind = Literal["class", "object_property", "data_property", "annotation_property", "individual", "datatype"]
ENTITY_TYPE_OF: dict[str, type[Entity]] = {entity_type.kind: entity_type for entity_type in ENTITY_TYPES}

Force = Annotated[bool, Field(description="Go on without the unknown or ambiguous terms of a list.")]
TermList = Annotated[
    list[str],
    Field(description="IRIs, CURIEs, local names, labels or synonyms. May be sent as a term file."),
]
Id = Annotated[str, Field(min_length=1, max_length=200, pattern=NAME_PATTERN)]
RandomSeed = Annotated[int, Field(ge=0, le=2**32)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]


class Fields(BaseModel):
    """A request. A misspelt field is refused, since ignoring it would change the answer.

    Type checkers see a default only if it is written `default=`. `kw_only=False` makes a field positional.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True, defer_build=True)


class Paged(Fields):
    limit: int = Field(default=100, ge=0, description="Any size, so that one call can return everything.")
    offset: int = Field(default=0, ge=0)

    def part_of(self, everything: Any) -> Any:
        """The part of a list or an array that was asked for."""
        return everything[self.offset : self.offset + self.limit]


def examples(*requests: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": list(requests)})


def exclusive(first: str, second: str) -> Any:
    """A validator for a request's class that refuses two fields together."""

    def check(request: Any) -> Any:
        if all(getattr(request, name) is not None for name in (first, second)):
            raise ValueError(f"give `{first}` or `{second}`, not both")
        return request

    return model_validator(mode="after")(check)
