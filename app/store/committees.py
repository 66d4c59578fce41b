"""Committees and their columns on disk, and the jobs that make the missing ones."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ontocarve.distance.table import FORMAT_VERSION, Table
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Class, NamedIndividual
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.store.errors import NotFound
from ontocarve.store.ontologies import OpenOntology
from ontocarve.store.orders import Order, submit
from ontocarve.store.resources import Json, Resource
from ontocarve.store.store import Store

KIND = "committee"
COLUMNS_KIND = "projection"
"""Columns that a question needed. It is made like a committee, but belongs to nobody."""
TABLE_FILE = "table.bin"
DEFAULT_TIME_LIMIT = 600.0
MOST_CELLS = 200_000_000


class Pending(Exception):
    """A question must wait for this resource's job."""

    def __init__(self, resource: Resource) -> None:
        super().__init__(resource.id)
        self.resource = resource


def open_table(folder: Path) -> Table:
    return Table.open(folder / TABLE_FILE)


def table_of(store: Store, committee: Resource) -> Table:
    return store.opened(committee.require_ready(), open_table)


def committee_order(
    ontology: OpenOntology,
    features: Sequence[str] | None = None,
    optimize: Json | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    kind: str = KIND,
) -> Order:
    """`features` are keys. With neither they nor `optimize`, the features are all the named classes."""
    _require_table(ontology, len(ontology.stored.ids_of(Class)) if features is None else len(features))
    parameters = {"features": features, "optimize": optimize, "time_limit": time_limit}
    derived = kind == COLUMNS_KIND or (features is None and optimize is None)
    if derived:
        parameters["version"] = FORMAT_VERSION
    return Order(
        kind, "committee", ontology.resource, parameters, heavy=True, users_data=not derived, shared=derived
    )


def find_committee(ontology: OpenOntology, committee_id: str | None) -> Resource:
    """A ready committee of this ontology; by default the one of all named classes, built on first use."""
    store = ontology.store
    if committee_id is None:
        return _ready(submit(store, committee_order(ontology)))
    committee = store.catalogue.get(KIND, committee_id)
    if committee.ontology_id != ontology.id:
        detail = (
            f"The committee {committee.id} was made for the upload {committee.ontology_id}, not for "
            f"{ontology.id}. Ask that upload, or create a committee for this one."
        )
        raise InputError("wrong_ontology", detail)
    return _ready(committee)


def find_columns(ontology: OpenOntology, keys: Sequence[str], first: Table | None = None) -> list[Array]:
    """Each concept's cells: from `first`, from any other committee, or else from one job for the rest."""
    found = {key: column for key in keys if first and (column := first.column(key)) is not None}
    unsure = [key for key in keys if key not in found or (found[key] == Cell.UNDETERMINED).any()]
    if unsure:
        stored = stored_columns(ontology)
        found |= {key: column for key in unsure if (column := stored(key)) is not None}
    if missing := sorted(set(keys) - found.keys()):
        projection = _ready(submit(ontology.store, committee_order(ontology, missing, kind=COLUMNS_KIND)))
        found.update(zip(missing, table_of(ontology.store, projection).cells, strict=True))
    return [found[key] for key in keys]


def stored_columns(ontology: OpenOntology) -> Callable[[str], Array | None]:
    """Looks up a feature's key among the ontology's tables, for a column with no undetermined cell."""
    holders: dict[str, list[Resource]] = {}
    of_named_classes = []
    for resource in ready_tables(ontology):
        keys = resource.result["chosen"] or resource.parameters["features"]
        if keys is None:
            of_named_classes.append(resource)
        for key in keys or ():
            holders.setdefault(key, []).append(resource)

    def column(key: str) -> Array | None:
        for resource in holders.get(key, []) + of_named_classes:
            try:
                cells = table_of(ontology.store, resource).column(key)
            except NotFound:
                continue
            if cells is not None and not np.any(cells == Cell.UNDETERMINED):
                return cells
        return None

    return column


def ready_tables(ontology: OpenOntology) -> list[Resource]:
    matching = ontology.store.catalogue.matching
    return [
        r for kind in (KIND, COLUMNS_KIND) for r in matching(kind, ontology_id=ontology.id, status="ready")
    ]


def _ready(resource: Resource) -> Resource:
    if not resource.ended:
        raise Pending(resource)
    return resource.require_ready()


def _require_table(ontology: OpenOntology, features: int) -> None:
    individuals = len(ontology.stored.ids_of(NamedIndividual))
    if not individuals:
        detail = (
            "These distances rest on individuals, and the ontology has none. To compare classes by embedding "
            f"or by shared ancestors, POST to /v1/ontologies/{ontology.id}/similarity."
        )
        raise InputError("no_individuals", detail)
    if not features:
        raise InputError(
            "no_features", "A committee needs a feature. Give a class or an expression in `features`."
        )
    if features * individuals > MOST_CELLS:
        detail = (
            f"{features:,} features for {individuals:,} individuals is more than {MOST_CELLS:,} cells. "
            "Create a committee with fewer `features`, and give its id as `committee`."
        )
        raise InputError("committee_too_large", detail)
