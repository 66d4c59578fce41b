"""Computes a committee's membership table, after choosing its features if none were given."""

import time
from contextlib import suppress

from ontocarve.distance.committees import Projector, named_classes
from ontocarve.distance.objectives import discernibility, retention, separation
from ontocarve.distance.optimisation import Options
from ontocarve.distance.table import concepts_of, projections
from ontocarve.operations.committee_tables import (
    MOST_CELLS,
    TABLE_FILE,
    ready_tables,
    stored_columns,
    table_of,
)
from ontocarve.operations.committees import TableFindings
from ontocarve.operations.errors import NotFound
from ontocarve.operations.products import Build
from ontocarve.owl.arrays import Array
from ontocarve.owl.progress import within
from ontocarve.reasoning.hermit.cells import Cell


class CommitteeFindings(TableFindings):
    equalities_determined: bool
    chosen: list[str] | None
    """The keys of the features, if they were drawn or optimised."""
    limitations: list[str]
    timed_out: bool
    built_at: float


def build(work: Build) -> CommitteeFindings:
    ontology, parameters = work.ontology, work.parameters
    options, keys, is_drawn = parameters["optimize"], parameters["features"], "drawn" in parameters
    with work.reasoner() as reasoner:
        projector = Projector(ontology.terms, ontology.index, reasoner, stored_columns(ontology))
        if options:
            features = projector.optimised(Options(**options), work.progress)
        elif is_drawn:
            work.progress(0, "drawing features")
            features = projector.drawn(MOST_CELLS)
        else:
            features = named_classes(ontology.stored) if keys is None else concepts_of(keys)
            projector.will_need(features)
        same, decided = _stored_equals(work) or projector.equals()
        tabulate = projector.drawn_table if is_drawn else projector.table
        table = tabulate(features, same, within(work.progress, 1 if options else 0, 1))
        columns, retained = projections(table.cells), None
        if options:
            retained = retention(columns, projections(projector.cells(named_classes(ontology.stored))))
    undetermined = int(table.counts[:, Cell.UNDETERMINED].sum())
    table.save(work.folder / TABLE_FILE)
    return CommitteeFindings(
        individuals=table.size,
        feature_count=len(table.features),
        undetermined=undetermined,
        equalities_determined=decided,
        separation=separation(columns),
        discernibility=float(discernibility(columns).mean()),
        retention=retained,
        reused_columns=projector.reused,
        chosen=[feature.key for feature in table.features] if options or is_drawn else None,
        limitations=_limitations(work, projector),
        timed_out=bool(undetermined) and not (projector.theory and projector.theory.doubt()),
        built_at=time.time(),
    )


def _stored_equals(work: Build) -> tuple[Array, bool] | None:
    for product in ready_tables(work.ontology):
        if product.result["equalities_determined"]:
            with suppress(NotFound):
                return table_of(work.ontology, product).same, True
    return None


def _limitations(work: Build, projector: Projector) -> list[str]:
    earlier = ready_tables(work.ontology) if projector.reused else []
    inherited = [note for product in earlier for note in product.result["limitations"]]
    return list(dict.fromkeys((projector.theory.limitations() if projector.theory else []) + inherited))
