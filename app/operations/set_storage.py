"""Term sets as they are kept. Members are IRIs, so that a set outlives any change to the parsed form."""

import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

from ontocarve.operations.errors import Conflict

_MOST_RANKED_FROM = 5000

Source = Literal["terms", "subset", "refset", "annotations"]


@dataclass(frozen=True)
class Curation:
    """What a set holds, and what was decided on the way. The lists are sorted."""

    members: list[str]
    seeds: list[str] = field(default_factory=list)
    """Among the members."""
    rejected: list[str] = field(default_factory=list)
    """None of the members."""
    rule: str | None = None
    """As it was written."""
    resolved_rule: str | None = None
    """With IRIs for its names."""

    def judged(
        self, accepted: Iterable[str], rejected: Iterable[str], removed: Iterable[str] = ()
    ) -> "Curation":
        """Removing a term forgets it, but a rule would bring it back, so there it is a rejection."""
        gone = set(rejected)
        if self.rule:
            gone |= set(self.members).intersection(removed)
        members = {*self.members, *accepted}.difference(gone, removed)
        return replace(
            self,
            members=sorted(members),
            seeds=sorted(members.intersection(self.seeds)),
            rejected=sorted(set(self.rejected).difference(members, removed) | gone),
        )

    def as_ranking(self) -> dict[str, list[str]]:
        """The fields of a request that continues it. An even sample stands for a long list."""
        seeds = set(self.seeds or self.members)
        lists = {
            "seeds": self.seeds or self.members,
            "accepted": [iri for iri in self.members if iri not in seeds],
            "rejected": self.rejected,
        }
        return {name: iris[:: len(iris) // _MOST_RANKED_FROM + 1] for name, iris in lists.items()}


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
    seeds: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    rule: str | None = None
    resolved_rule: str | None = None
    previous: str | None = None
    """The set that it was carried from."""

    @property
    def curation(self) -> Curation:
        return Curation(self.members, self.seeds, self.rejected, self.rule, self.resolved_rule)

    def revised(self, curation: Curation) -> "StoredSet":
        size, revision = len(curation.members), self.revision + 1
        return replace(self, **vars(curation), size=size, revision=revision, updated_at=time.time())

    def require_revision(self, revision: int | None) -> None:
        if revision not in (None, self.revision):
            detail = f"The term set is at revision {self.revision}, not {revision}. Get it, and try again."
            raise Conflict("stale_revision", detail)


@dataclass(frozen=True)
class Draft:
    name: str
    members: list[str]
    description: str | None = None
    source: Source = "terms"
    curation: Curation | None = None
    """With the same members."""
    previous: str | None = None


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
        members, now = sorted(set(draft.members)), time.time()
        return known.get((draft.source, draft.name, *members)) or StoredSet(
            id=secrets.token_hex(10),
            ontology_id=ontology_id,
            name=draft.name,
            description=draft.description,
            source=draft.source,
            size=len(members),
            revision=1,
            created_at=now,
            updated_at=now,
            previous=draft.previous,
            **vars(draft.curation or Curation(members)),
        )

    return list(map(stored, drafts))
