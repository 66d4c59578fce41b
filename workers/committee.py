"""Computes a committee's membership table, after choosing its features if it is to be optimised."""

from contextlib import suppress

from ontocarve.distance.committees import Projector, named_classes
from ontocarve.distance.features import concepts_of
from ontocarve.distance.objectives import discernibility, retention, separation
from ontocarve.distance.optimisation import Options
from ontocarve.distance.table import projections
from ontocarve.owl.arrays import Array
from ontocarve.owl.progress import within
from ontocarve.reasoning.hermit import Reasoner
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.reasoning.hermit.limitations import limitations
from ontocarve.store.committees import TABLE_FILE, ready_tables, stored_columns, table_of
from ontocarve.store.errors import NotFound
from ontocarve.store.fragments import locality_index
from ontocarve.store.resources import Json
from ontocarve.workers.job import Job


def run(job: Job) -> Json:
    ontology, options, keys = job.ontology, job.parameters["optimize"], job.parameters["features"]
    named = named_classes(ontology.stored)
    with Reasoner.within(job.parameters["time_limit"], job.store.settings.job_memory_mb) as reasoner:
        projector = Projector(
            ontology.terms, ontology.opened(locality_index), reasoner, stored_columns(ontology)
        )
        if options:
            features = projector.optimised(Options(**options), job.progress)
        else:
            features = named if keys is None else concepts_of(keys)
            projector.will_need(features)
            job.progress(0, "checking consistency")
        same, decided = _stored_equals(job) or projector.equals()
        table = projector.table(features, same, within(job.progress, 1 if options else 0, 1))
        columns = projections(table.cells)
        retained = retention(columns, projections(projector.cells(named))) if options else None
    table.save(job.folder / TABLE_FILE)
    return {
        "individuals": table.size,
        "feature_count": len(features),
        "undetermined": int(table.counts[:, Cell.UNDETERMINED].sum()),
        "equalities_determined": decided,
        "separation": separation(columns),
        "discernibility": float(discernibility(columns).mean()),
        "retention": retained,
        "reused_columns": projector.reused,
        "chosen": [feature.key for feature in table.features] if options else None,
        "limitations": _limitations(job, projector),
    }


def _stored_equals(job: Job) -> tuple[Array, bool] | None:
    for resource in ready_tables(job.ontology):
        if resource.result["equalities_determined"]:
            with suppress(NotFound):
                return table_of(job.store, resource).same, True
    return None


def _limitations(job: Job, projector: Projector) -> list[str]:
    earlier = ready_tables(job.ontology) if projector.reused else []
    inherited = [note for resource in earlier for note in resource.result["limitations"]]
    return list(dict.fromkeys((limitations(projector.theory) if projector.theory else []) + inherited))
