"""Term sets as they are stored. Members are IRIs, so a set does not depend on entity ids."""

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
    """A set's members and the decisions behind them. The lists are sorted."""

    members: list[str]
    seeds: list[str] = field(default_factory=list)
    """A subset of the members."""
    rejected: list[str] = field(default_factory=list)
    """Never a member."""
    rule: str | None = None
    """The rule as the user wrote it."""
    resolved_rule: str | None = None
    """The same rule with IRIs in place of names."""

    def judged(
        self, accepted: Iterable[str], rejected: Iterable[str], removed: Iterable[str] = ()
    ) -> "Curation":
        """Applies verdicts. In a set with a rule, a removal is a rejection, or the rule would undo it."""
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
        """The fields of a ranking request that continues the set. A long list is sampled evenly."""
        seeds = set(self.seeds or self.members)
        lists = {
            "seeds": self.seeds or self.members,
            "accepted": [iri for iri in self.members if iri not in seeds],
            "rejected": self.rejected,
        }
        return {name: iris[:: len(iris) // _MOST_RANKED_FROM + 1] for name, iris in lists.items()}


@dataclass(frozen=True, kw_only=True)
class StoredSet(Curation):
    id: str
    ontology_id: str
    name: str
    description: str | None
    source: Source
    size: int
    revision: int
    created_at: float
    updated_at: float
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
    """If given, it has the same members."""
    previous: str | None = None


class SetStore(Protocol):
    """One ontology's term sets."""

    def add(self, drafts: Sequence[Draft]) -> list[StoredSet]:
        """Stores all of the sets or none, and returns them as `from_drafts` does."""

    def get(self, id: str) -> StoredSet: ...

    def listed(self, limit: int | None = None, offset: int = 0) -> tuple[list[StoredSet], int]:
        """The sets in the order of their names, and their total number."""

    def edit(self, id: str, edit: Callable[[StoredSet], StoredSet]) -> StoredSet:
        """Edits made at the same time take turns, so none is lost."""

    def delete(self, id: str) -> None: ...

    def state(self) -> object:
        """A value that changes whenever a set does."""


def from_drafts(ontology_id: str, drafts: Sequence[Draft], existing: Iterable[StoredSet]) -> list[StoredSet]:
    """Sets for the drafts. An imported set that already exists with the same members is reused."""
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
