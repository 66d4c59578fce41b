"""Term sets in the catalogue."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, bindparam, delete, func, insert, select, update

from ontocarve.operations.errors import NotFound
from ontocarve.operations.set_storage import Draft, StoredSet, from_drafts
from ontocarve.store.resources import bounds, read
from ontocarve.store.store import Store
from ontocarve.store.tables import term_sets

_STATE = select(func.count(), func.sum(term_sets.c.revision), func.max(term_sets.c.updated_at)).where(
    term_sets.c.ontology_id == bindparam("owner")
)


@dataclass(frozen=True)
class StoredSets:
    """The `SetStore` of one ontology or, with no id, of all."""

    store: Store
    ontology_id: str | None = None

    def add(self, drafts: Sequence[Draft]) -> list[StoredSet]:
        owner = self.ontology_id or ""
        with self.store.database.writing() as connection:
            # The lock holds off a deletion of the ontology, which must not take these along unasked.
            if read(connection, owner, lock=True) is None:
                raise NotFound("ontology", owner)
            imported = []
            if any(draft.source != "terms" for draft in drafts):
                query = self._all.where(term_sets.c.source != "terms")
                imported = [StoredSet(**row._mapping) for row in connection.execute(query)]
            found, old = from_drafts(owner, drafts, imported), {each.id for each in imported}
            if rows := [vars(each) for each in found if each.id not in old]:
                connection.execute(insert(term_sets), rows)
        return found

    def get(self, id: str) -> StoredSet:
        with self.store.database.reading() as connection:
            return _read(connection, id)

    def listed(self, limit: int | None = None, offset: int = 0) -> tuple[list[StoredSet], int]:
        ordered = bounds(self._all.order_by(term_sets.c.name, term_sets.c.id), limit, offset)
        count = self._all.with_only_columns(func.count(term_sets.c.id))
        with self.store.database.snapshot() as connection:
            found = [StoredSet(**row._mapping) for row in connection.execute(ordered)]
            return found, connection.execute(count).scalar_one()

    def edit(self, id: str, edit: Callable[[StoredSet], StoredSet]) -> StoredSet:
        with self.store.database.writing() as connection:
            edited = edit(_read(connection, id, lock=True))
            connection.execute(update(term_sets).where(term_sets.c.id == id), vars(edited))
        return edited

    def delete(self, id: str) -> None:
        def write(connection: Connection) -> None:
            _read(connection, id, lock=True)
            connection.execute(delete(term_sets).where(term_sets.c.id == id))

        self.store.even_on_a_full_disk(write)

    def state(self) -> object:
        with self.store.database.reading() as connection:
            return tuple(connection.execute(_STATE, {"owner": self.ontology_id}).one())

    @property
    def _all(self) -> Select[Any]:
        query = select(term_sets)
        return query if self.ontology_id is None else query.where(term_sets.c.ontology_id == self.ontology_id)


def _read(connection: Connection, set_id: str, *, lock: bool = False) -> StoredSet:
    query = select(term_sets).where(term_sets.c.id == set_id)
    row = connection.execute(query.with_for_update() if lock else query).first()
    if row is None:
        raise NotFound("term set", set_id)
    return StoredSet(**row._mapping)
