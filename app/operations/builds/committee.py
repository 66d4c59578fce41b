"""Computes a committee's membership table, after choosing its features if it is to be optimised."""

from contextlib import suppress

from ontocarve.distance.committees import Projector, named_classes
from ontocarve.distance.features import concepts_of
from ontocarve.distance.objectives import discernibility, retention, separation
from ontocarve.distance.optimisation import Options
from ontocarve.distance.table import projections
from ontocarve.operations.committees import TableFindings
from ontocarve.operations.errors import NotFound
from ontocarve.operations.parsed import locality_index
from ontocarve.operations.products import Work
from ontocarve.operations.tables import TABLE_FILE, ready_tables, stored_columns, table_of
from ontocarve.owl.arrays import Array
from ontocarve.owl.progress import within
from ontocarve.reasoning.hermit import Reasoner
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.reasoning.hermit.limitations import limitations


class CommitteeFindings(TableFindings):
    equalities_determined: bool
    chosen: list[str] | None
    """The keys of an optimised committee's features."""
    limitations: list[str]


def build(work: Work) -> CommitteeFindings:
    ontology, options, keys = (
        work.ontology,
        work.product.parameters["optimize"],
        work.product.parameters["features"],
    )
    named = named_classes(ontology.stored)
    with Reasoner.within(
        work.product.parameters["time_limit"], work.ontology.settings.job_memory_mb
    ) as reasoner:
        projector = Projector(
            ontology.terms, ontology.opened(locality_index), reasoner, stored_columns(ontology)
        )
        if options:
            features = projector.optimised(Options(**options), work.progress)
        else:
            features = named if keys is None else concepts_of(keys)
            projector.will_need(features)
            work.progress(0, "checking consistency")
        same, decided = _stored_equals(work) or projector.equals()
        table = projector.table(features, same, within(work.progress, 1 if options else 0, 1))
        columns = projections(table.cells)
        retained = retention(columns, projections(projector.cells(named))) if options else None
    table.save(work.folder / TABLE_FILE)
    return CommitteeFindings(
        individuals=table.size,
        feature_count=len(features),
        undetermined=int(table.counts[:, Cell.UNDETERMINED].sum()),
        equalities_determined=decided,
        separation=separation(columns),
        discernibility=float(discernibility(columns).mean()),
        retention=retained,
        reused_columns=projector.reused,
        chosen=[feature.key for feature in table.features] if options else None,
        limitations=_limitations(work, projector),
    )


def _stored_equals(work: Work) -> tuple[Array, bool] | None:
    for product in ready_tables(work.ontology):
        if product.result["equalities_determined"]:
            with suppress(NotFound):
                return table_of(work.ontology, product).same, True
    return None


def _limitations(work: Work, projector: Projector) -> list[str]:
    earlier = ready_tables(work.ontology) if projector.reused else []
    inherited = [note for product in earlier for note in product.result["limitations"]]
    return list(dict.fromkeys((limitations(projector.theory) if projector.theory else []) + inherited))
