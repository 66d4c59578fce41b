"""Term sets. Members are kept as IRIs, so that a set outlives any change to the parsed form."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import Connection, Select, delete, func, insert, select, update

from ontocarve.owl.errors import InputError
from ontocarve.selection.voting import KnownSets
from ontocarve.store.errors import Conflict, NotFound
from ontocarve.store.files import new_id
from ontocarve.store.ontologies import KIND as ONTOLOGY
from ontocarve.store.ontologies import OpenOntology
from ontocarve.store.resources import read
from ontocarve.store.store import Store
from ontocarve.store.tables import term_sets

KIND = "term_set"

Source = Literal["terms", "subset", "refset"]


@dataclass(frozen=True)
class TermSet:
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


def add_sets(ontology: OpenOntology, drafts: Sequence[Draft]) -> list[TermSet]:
    """All or none. A subset or refset that is there already, with the same members, is returned as it is."""
    with ontology.store.database.writing() as connection:
        # The lock holds off a deletion of the ontology, which must not take these along unasked.
        if read(connection, ontology.id, lock=True) is None:
            raise NotFound(ONTOLOGY, ontology.id)
        imported = []
        if any(draft.source != "terms" for draft in drafts):
            query = _of(ontology.id).where(term_sets.c.source != "terms")
            imported = [TermSet(**row._mapping) for row in connection.execute(query)]
        known = {(each.source, each.name, *each.members): each for each in imported}
        found = [
            known.get((draft.source, draft.name, *sorted(draft.members))) or _new(ontology.id, draft)
            for draft in drafts
        ]
        old = {each.id for each in imported}
        if rows := [vars(each) for each in found if each.id not in old]:
            connection.execute(insert(term_sets), rows)
    return found


def get_set(store: Store, set_id: str) -> TermSet:
    with store.database.reading() as connection:
        return _read(connection, set_id)


def list_sets(
    store: Store, ontology_id: str | None, limit: int | None = None, offset: int = 0
) -> tuple[list[TermSet], int]:
    """By name, and how many there are in all."""
    query = _of(ontology_id)
    with store.database.snapshot() as connection:
        rows = connection.execute(
            query.order_by(term_sets.c.name, term_sets.c.id).limit(limit).offset(offset)
        )
        found = [TermSet(**row._mapping) for row in rows]
        count = query.with_only_columns(func.count(term_sets.c.id))
        return found, connection.execute(count).scalar_one()


def chosen_sets(ontology: OpenOntology, set_ids: Sequence[str] | None) -> list[TermSet]:
    """The ontology's sets with these ids, or all of its sets. There is at least one."""
    found = {each.id: each for each in list_sets(ontology.store, ontology.id)[0]}
    if missing := [set_id for set_id in set_ids or () if set_id not in found]:
        raise NotFound("term set of this ontology", missing[0])
    if not found:
        detail = f"The ontology has no term set. POST /v1/ontologies/{ontology.id}/term-sets."
        raise InputError("no_term_sets", detail)
    return [found[set_id] for set_id in dict.fromkeys(set_ids or found)]


def edit_set(store: Store, set_id: str, revision: int | None, edit: Callable[[TermSet], TermSet]) -> TermSet:
    """Edits made at the same time take turns, so none is lost."""
    with store.database.writing() as connection:
        current = _read(connection, set_id, lock=True)
        if revision not in (None, current.revision):
            raise Conflict(
                "stale_revision",
                f"The term set is at revision {current.revision}, not {revision}. Get it, and edit again.",
            )
        edited = edit(current)
        members = sorted(set(edited.members))
        edited = replace(
            edited, members=members, size=len(members), revision=current.revision + 1, updated_at=time.time()
        )
        connection.execute(update(term_sets).where(term_sets.c.id == set_id), vars(edited))
    return edited


def delete_set(store: Store, set_id: str) -> None:
    def write(connection: Connection) -> None:
        _read(connection, set_id, lock=True)
        connection.execute(delete(term_sets).where(term_sets.c.id == set_id))

    store.even_on_a_full_disk(write)


def as_known_sets(ontology: OpenOntology, sets: Sequence[TermSet]) -> KnownSets:
    """A punned member stands for the first of its kinds, which is its class if it has one."""
    stored = ontology.stored
    find = cache(lambda iri: stored.iris.equal_to(iri)[:1])
    members = [[entity_id for iri in each.members for entity_id in find(iri)] for each in sets]
    return KnownSets.of([each.name for each in sets], members, stored.entity_count)


def known_sets(ontology: OpenOntology) -> KnownSets:
    """All of an ontology's sets. They are read again only after one has changed."""
    columns = term_sets.c
    query = _of(ontology.id).with_only_columns(
        func.count(columns.id), func.sum(columns.revision), func.max(columns.updated_at)
    )
    with ontology.store.database.reading() as connection:
        state = tuple(connection.execute(query).one())
    latest = ontology.opened(_Latest)
    with latest.lock:
        if latest.sets is None or latest.state != state:
            latest.sets = as_known_sets(ontology, list_sets(ontology.store, ontology.id)[0])
            latest.state = state
        return latest.sets


class _Latest:
    def __init__(self, _: Path) -> None:
        self.lock = threading.Lock()
        self.state: tuple[object, ...] = ()
        self.sets: KnownSets | None = None


def _of(ontology_id: str | None) -> Select[Any]:
    query = select(term_sets)
    return query if ontology_id is None else query.where(term_sets.c.ontology_id == ontology_id)


def _read(connection: Connection, set_id: str, *, lock: bool = False) -> TermSet:
    query = select(term_sets).where(term_sets.c.id == set_id)
    row = connection.execute(query.with_for_update() if lock else query).first()
    if row is None:
        raise NotFound(KIND, set_id)
    return TermSet(**row._mapping)


def _new(ontology_id: str, draft: Draft) -> TermSet:
    members, now = sorted(set(draft.members)), time.time()
    return TermSet(
        new_id(), ontology_id, draft.name, draft.description, draft.source, members, len(members), 1, now, now
    )
