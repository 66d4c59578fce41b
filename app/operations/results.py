"""The parts of results, and their JSON. Long lists are made in batches, so any `limit` is allowed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Annotated, Any, Generic, Literal, Self, TypeVar, cast, dataclass_transform, get_args

import msgspec
from pydantic import BaseModel, ConfigDict, Field, WrapValidator
from pydantic.dataclasses import dataclass

from ontocarve.operations import display
from ontocarve.operations.requests import Kind, Paged
from ontocarve.owl.arrays import Array
from ontocarve.owl.terms import Terms
from ontocarve.owl.vocabulary import CONSIDER, REPLACING_PROPERTIES

Item = TypeVar("Item")

BATCH = 2000
_CHUNK_BYTES = 1 << 18
_ENCODER = msgspec.json.Encoder(
    enc_hook=lambda value: value.model_dump(mode="json") if isinstance(value, BaseModel) else value.tolist()
)

Streamed = Annotated[
    list[Item],
    WrapValidator(lambda items, check: items if isinstance(items, Iterator | msgspec.Raw) else check(items)),
]
"""A list that an operation may return `lazily`, or as stored JSON. `encoded` serialises either."""
Verdict = Literal["proved", "refuted", "undetermined"]
Unresolved = Annotated[list[str], Field(description="What `force` went on without.")]


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(Field,))
class Row:
    """A part of a result. Each subclass is a dataclass, so a list of them goes straight into a DataFrame."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, frozen=True, kw_only=True, config=ConfigDict(defer_build=True))

    @classmethod
    def unchecked(cls, described: Mapping[str, object] = {}, /, **more: object) -> Self:
        """Builds a row from all its fields without validation, which takes a third of a long list's time."""
        row = object.__new__(cls)
        row.__dict__.update(described, **more)
        return row


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    def __repr__(self) -> str:
        return display.text(self)

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return display.html(self)


class Findings(Result):
    """What a build found. A service has these fields null until then."""


class Term(Row):
    iri: str
    curie: str | None
    label: str | None
    kind: str = Field(json_schema_extra={"enum": list(get_args(Kind))})

    def __str__(self) -> str:
        return self.label or self.curie or self.iri


class Deprecation(Row):
    term: Term
    replaced_by: list[Term]
    consider: list[Term]

    @classmethod
    def of(cls, term: Term, terms: Terms, retired: int | str) -> Self:
        """With the successors that `terms` has for an entity id, or for an IRI that is no entity's."""
        successors = (terms.replacements(retired, each) for each in (REPLACING_PROPERTIES, [CONSIDER]))
        replaced_by, consider = ([Term(**each) for each in found] for found in successors)
        return cls(term=term, replaced_by=replaced_by, consider=consider)


class SkippedLine(Row):
    file: str | None
    line: int
    text: str
    reason: str = Field(
        description="`title`, `header`, `comment`, `inactive`, or a fault that `force` let go."
    )


class WithWarnings(Result):
    """The result of a request with terms."""

    skipped: list[SkippedLine] = Field(default=[], description="The lines of term files that gave no term.")
    warnings: list[str] = Field(default=[], description="For example, that an id was merged into another.")


class Counts(Row):
    classes: int
    individuals: int
    object_properties: int
    data_properties: int
    logical_axioms: int


class OntologyRef(Row):
    """The ontology that a result came from."""

    id: str
    name: str | None
    sha256: str


class Page(Result, Generic[Item]):
    items: Streamed[Item]
    total: int
    limit: int
    offset: int

    @classmethod
    def of(cls, window: Paged, items: Iterable[Item], total: int, /, **fields: Any) -> Self:
        return cls(items=lazily(items), total=total, limit=window.limit, offset=window.offset, **fields)

    @classmethod
    def over(cls, window: Paged, everything: Any, view: Callable[[Any], Item], /, **fields: Any) -> Self:
        """The part of a list or an array that was asked for."""
        return cls.of(window, map(view, window.part_of(everything)), len(everything), **fields)

    def __iter__(self) -> Iterator[Item]:  # type: ignore[override]
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, place: int) -> Item:
        return self.items[place]


class File(Result):
    name: str
    media_type: str
    chunks: Streamed[bytes] = Field(repr=False)

    @property
    def content(self) -> bytes:
        return b"".join(self.chunks)


def lazily(items: Iterable[Item]) -> list[Item]:
    """Types an iterator as a list, for a `Streamed` field."""
    return cast(list[Item], iter(items))


def in_batches(ids: Array, view: Callable[[Array], Iterable[Item]]) -> Iterator[Item]:
    for start in range(0, len(ids), BATCH):
        yield from view(ids[start : start + BATCH])


def encoded(result: BaseModel) -> Iterator[bytes]:
    """A result's JSON, in one chunk unless a lazy list is long."""
    chunk = bytearray()
    for place, (name, value) in enumerate(vars(result).items()):
        chunk += b'%s"%s":' % (b"," if place else b"{", name.encode())
        if not isinstance(value, Iterator):
            _ENCODER.encode_into(value, chunk, -1)
            continue
        chunk += b"["
        for count, item in enumerate(value):
            chunk += b"," if count else b""
            _ENCODER.encode_into(item, chunk, -1)
            if len(chunk) > _CHUNK_BYTES:
                yield bytes(chunk)
                chunk.clear()
        chunk += b"]"
    yield bytes(chunk + b"}")
