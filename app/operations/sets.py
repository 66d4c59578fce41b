"""Term sets as they are kept. Members are IRIs, so that a set outlives any change to the parsed form."""

import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

Source = Literal["terms", "subset", "refset", "annotations"]


@dataclass(frozen=True)
class StoredSet:
    id: str
    ontology_id: str
    name: str
    description: str | None
    source: Source
    members: list[str]
    size: int
    revision: int
    created_at: float
    updated_at: float


@dataclass(frozen=True)
class Draft:
    name: str
    members: list[str]
    description: str | None = None
    source: Source = "terms"


class SetStore(Protocol):
    """One ontology's term sets."""

    def add(self, drafts: Sequence[Draft]) -> list[StoredSet]:
        """All or none, as `from_drafts` gives them."""

    def get(self, id: str) -> StoredSet: ...

    def listed(self, limit: int | None = None, offset: int = 0) -> tuple[list[StoredSet], int]:
        """By name, and how many there are in all."""

    def edit(self, id: str, edit: Callable[[StoredSet], StoredSet]) -> StoredSet:
        """Edits made at the same time take turns, so none is lost."""

    def delete(self, id: str) -> None: ...

    def state(self) -> object:
        """A value that changes whenever a set does."""


def from_drafts(ontology_id: str, drafts: Sequence[Draft], existing: Iterable[StoredSet]) -> list[StoredSet]:
    """An imported set that is there already, with the same members, is returned as it is."""
    known = {(each.source, each.name, *each.members): each for each in existing if each.source != "terms"}

    def stored(draft: Draft) -> StoredSet:
        id, members, now = secrets.token_hex(10), sorted(set(draft.members)), time.time()
        return known.get((draft.source, draft.name, *members)) or StoredSet(
            id, ontology_id, draft.name, draft.description, draft.source, members, len(members), 1, now, now
        )

    return list(map(stored, drafts))
