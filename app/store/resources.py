"""Resources as the catalogue records them, and the ways to look them up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sqlalchemy import Connection, Select, bindparam, func, select, update

from ontocarve.operations.ontology import Json, Product
from ontocarve.operations.ontology import Status as Status
from ontocarve.store.database import Database
from ontocarve.store.errors import Conflict, NotFound
from ontocarve.store.tables import heartbeats, resources

UNFINISHED: tuple[Status, ...] = ("queued", "running")

_LARGEST_BOUND = 2**31 - 1
_BY_ID = select(resources).where(resources.c.id == bindparam("id"))
_WAITING = (
    select(resources.c.queue, func.count()).where(resources.c.status == "queued").group_by(resources.c.queue)
)
_OLDEST_FIRST = resources.c.created_at, resources.c.id


@dataclass(frozen=True, kw_only=True)
class Resource(Product):
    awaited_id: str | None = None
    """Its own job is done, and its status now follows that resource's."""
    name: str | None
    key: str | None
    """Requests with the same key get the same resource."""
    users_data: bool
    """It cannot be rebuilt from the upload alone, so deleting its ontology asks first."""
    progress: float = 0.0
    stage: str | None = None
    error: Json | None = None
    folder: str | None = None
    hashes: dict[str, str] = field(default_factory=dict)
    queue: str | None
    ticket: str | None = None
    """The id of the one workflow that may run it."""
    run: str | None = None
    """The id of the one attempt that may finish it."""
    attempts: int = 0
    created_at: float
    requested_at: float
    finished_at: float | None = None

    @property
    def ended(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def folders(self) -> dict[str, dict[str, str]]:
        """Its published folders, with the hash of each file. An upload's own is named after its id."""
        upload = self.parameters["sha256"] if self.ontology_id is None else None
        source = {self.id: {upload: upload}} if upload else {}
        return source | ({self.folder: self.hashes} if self.folder else {})

    def require_ready(self) -> "Resource":
        if self.status != "ready":
            raise self.not_ready()
        return self

    def not_ready(self) -> Conflict:
        if self.error:
            advice = self.error["detail"]
        else:
            advice = "Retry it." if self.ended else "Get it with ?wait=SECONDS, then try again."
        state = "has failed" if self.status == "failed" else f"is {self.status}"
        return Conflict(
            "not_ready", f"The {self.kind} {self.id} {state}. {advice}", resource=self.id, kind=self.kind
        )


def bounds(query: Select[Any], limit: int | None, offset: int) -> Select[Any]:
    """A request's `limit` and `offset` may be larger than a database takes."""
    return query.limit(limit and min(limit, _LARGEST_BOUND)).offset(min(offset, _LARGEST_BOUND))


def read(connection: Connection, resource_id: str, *, lock: bool = False) -> Resource | None:
    row = connection.execute(_BY_ID.with_for_update() if lock else _BY_ID, {"id": resource_id}).first()
    return None if row is None else Resource(**row._mapping)


def current_run(connection: Connection, resource_id: str, *, lock: bool = False) -> str | None:
    """Separate from `read`, since it is called often and a fragment's parameters may take megabytes."""
    query = select(resources.c.run).where(resources.c.id == resource_id)
    return connection.scalar(query.with_for_update() if lock else query)


class Catalogue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, resource_id: str) -> Resource | None:
        with self._database.reading() as connection:
            return read(connection, resource_id)

    def get(self, kind: str, resource_id: str) -> Resource:
        resource = self.find(resource_id)
        if resource is None or resource.kind != kind:
            raise NotFound(kind, resource_id)
        return resource

    def is_unfinished(self, resource_id: str) -> bool:
        query = select(resources.c.status).where(resources.c.id == resource_id)
        return any(status in UNFINISHED for (status,) in self._rows(query))

    def matching(self, kind: str, **columns: object) -> list[Resource]:
        """Oldest first. Each keyword, such as `ontology_id`, `status` or `key`, filters unless it is None."""
        values = _given(kind=kind, **columns)
        return [Resource(**row._mapping) for row in self._rows(_matching(*values), values)]

    def ids(self, kind: str, *, limit: int, offset: int, **columns: object) -> list[str]:
        """The ids of one page of `matching`."""
        query = select(resources.c.id).filter_by(**_given(kind=kind, **columns)).order_by(*_OLDEST_FIRST)
        return [id for (id,) in self._rows(bounds(query, limit, offset))]

    def count(self, kind: str | None, **columns: object) -> int:
        return self._rows(select(func.count(resources.c.id)).filter_by(**_given(kind=kind, **columns)))[0][0]

    def tally(self) -> list[tuple[str, str, int]]:
        """How many there are of each kind and status."""
        columns = resources.c.kind, resources.c.status
        return list(self._rows(select(*columns, func.count()).group_by(*columns)))

    def waiting(self) -> dict[str, int]:
        """How many jobs are queued, by queue."""
        return dict(self._rows(_WAITING))

    def heartbeats(self) -> dict[str, float]:
        """The time of each worker's last heartbeat, by its own clock."""
        return dict(self._rows(select(heartbeats)))

    def _rows(self, query: Any, values: dict[str, object] | None = None) -> Sequence[Any]:
        with self._database.reading() as connection:
            return connection.execute(query, values).all()


@cache
def _matching(*names: str) -> Select[Any]:
    """Cached, since most requests run such a query and building it takes longer than running it."""
    filters = (resources.c[name] == bindparam(name) for name in names)
    return select(resources).where(*filters).order_by(*_OLDEST_FIRST)


def change(connection: Connection, resource_id: str | None, /, **values: object) -> None:
    connection.execute(update(resources).where(resources.c.id == resource_id), values)


def _given(**columns: object) -> dict[str, object]:
    return {name: value for name, value in columns.items() if value is not None}
