"""Finding stored committees and columns, and planning the missing ones."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path

import numpy as np

from ontocarve.distance.optimisation import Options
from ontocarve.distance.table import FORMAT_VERSION, Table
from ontocarve.operations.errors import NotFound
from ontocarve.operations.ontology import OpenOntology, Plan, Product
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Class, NamedIndividual
from ontocarve.reasoning.hermit.cells import Cell

KIND = "committee"
COLUMNS_KIND = "projection"
"""Columns that a request needed. They are built like a committee, but are only derived data."""
TABLE_FILE = "table.bin"
DEFAULT_TIME_LIMIT = 600.0
MOST_CELLS = 200_000_000
DRAWING_VERSION = 1
"""Raise it to have every default committee drawn anew."""


def open_table(folder: Path) -> Table:
    return Table.open(folder / TABLE_FILE)


def table_of(ontology: OpenOntology, committee: Product) -> Table:
    return ontology.opened(open_table, committee.require_ready())


def committee_plan(
    ontology: OpenOntology,
    features: Sequence[str] | None = None,
    optimize: Options | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    kind: str = KIND,
) -> Plan:
    """`features` are keys. Without them and without `optimize`, the features are all named classes."""
    _require_table(ontology, len(ontology.stored.ids_of(Class)) if features is None else len(features))
    parameters = {"features": features, "optimize": optimize and asdict(optimize), "time_limit": time_limit}
    derived = kind == COLUMNS_KIND or (features is None and optimize is None)
    if derived:
        parameters["version"] = FORMAT_VERSION
    return Plan(ontology, kind, "committee", parameters, users_data=not derived, shared=derived)


def default_plan(ontology: OpenOntology) -> Plan:
    """The committee whose features are drawn from the data."""
    _require_table(ontology, 1)
    parameters = {
        "features": None,
        "optimize": None,
        "time_limit": DEFAULT_TIME_LIMIT,
        "drawn": DRAWING_VERSION,
    }
    return Plan(ontology, KIND, "committee", parameters | {"version": FORMAT_VERSION}, shared=True)


def find_committee(ontology: OpenOntology, wanted: str | Plan, asked_at: float) -> Product:
    """A ready committee of this ontology, by its id or by the plan that builds it on first use."""
    if isinstance(wanted, Plan):
        return _resumed(wanted, asked_at)
    committee = ontology.product(KIND, wanted)
    if committee.ontology_id != ontology.id:
        detail = (
            f"The committee {committee.id} was made for the upload {committee.ontology_id}, not for "
            f"{ontology.id}. Ask that upload, or create a committee for this one."
        )
        raise InputError("wrong_ontology", detail)
    return ontology.obtain(committee)


def find_columns(
    ontology: OpenOntology, keys: Sequence[str], asked_at: float, first: Table | None = None
) -> list[Array]:
    """Each concept's cells: from `first`, from any other committee, or else from one build for the rest."""
    found = {key: column for key in keys if first and (column := first.column(key)) is not None}
    unsure = [key for key in keys if key not in found or _gaps(found[key])]
    if unsure:
        stored = stored_columns(ontology)
        found |= {key: column for key in unsure if (column := stored(key)) is not None and not _gaps(column)}
    if missing := sorted(set(keys) - found.keys()):
        projection = _resumed(committee_plan(ontology, missing, kind=COLUMNS_KIND), asked_at)
        found.update(zip(missing, table_of(ontology, projection).cells, strict=True))
    return [found[key] for key in keys]


def stored_columns(ontology: OpenOntology) -> Callable[[str], Array | None]:
    """Looks up a feature's key among the ontology's tables, for the column with the fewest gaps."""
    holders: dict[str, list[Product]] = {}
    of_named_classes = []
    for product in ready_tables(ontology):
        # Tables that lack `timed_out` are from a release that took some equal literals for different.
        if "timed_out" not in product.result and product.result["limitations"]:
            continue
        keys = product.result["chosen"] or product.parameters["features"]
        if keys is None:
            of_named_classes.append(product)
        for key in keys or ():
            holders.setdefault(key, []).append(product)

    def column(key: str) -> Array | None:
        found = []
        for product in holders.get(key, []) + of_named_classes:
            with suppress(NotFound):
                if (cells := table_of(ontology, product).column(key)) is not None:
                    found.append(cells)
                    if not _gaps(cells):
                        break
        return min(found, key=_gaps, default=None)

    return column


def ready_tables(ontology: OpenOntology) -> list[Product]:
    return ontology.products(KIND) + ontology.products(COLUMNS_KIND)


def _resumed(plan: Plan, asked_at: float) -> Product:
    """A table that timed out is continued by each later request, while that decides more cells."""
    product, gaps = plan.ontology.obtain(plan), math.inf
    for attempt in count(2):
        found = product.result
        if not found.get("timed_out") or found["undetermined"] >= gaps or found["built_at"] >= asked_at:
            break
        gaps = found["undetermined"]
        product = plan.ontology.obtain(replace(plan, parameters={**plan.parameters, "attempt": attempt}))
    return product


def _gaps(column: Array) -> int:
    return int(np.count_nonzero(column == Cell.UNDETERMINED))


def _require_table(ontology: OpenOntology, features: int) -> None:
    individuals = len(ontology.stored.ids_of(NamedIndividual))
    if not individuals:
        detail = (
            "These distances rest on individuals, and the ontology has none. To compare classes by embedding "
            "or by shared ancestors, ask for /similarity."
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
