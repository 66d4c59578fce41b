"""Scores the ranking methods on an ontology's term sets."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ontocarve.owl.errors import InputError
from ontocarve.selection.evaluation import Cell, Outcome, Trial, evaluate, random_trials, summary
from ontocarve.selection.filters import live
from ontocarve.selection.ranker import Ranker
from ontocarve.selection.tables import markdown_table
from ontocarve.selection.voting import KnownSets
from ontocarve.store.embeddings import find_embedding, open_embedding
from ontocarve.store.fragments import locality_index
from ontocarve.store.reports import save_report
from ontocarve.store.resources import Json
from ontocarve.store.term_sets import TermSet, as_known_sets, chosen_sets
from ontocarve.workers.job import Job


def run(job: Job) -> Json:
    ontology, parameters = job.ontology, job.parameters
    embedding = open_embedding(job.store, find_embedding(ontology, parameters["embedding"]))
    ranker = Ranker(ontology.stored, embedding, locality=ontology.opened(locality_index))
    chosen = chosen_sets(ontology, parameters["term_sets"])
    on_trial = {each.id for each in chosen}
    every = chosen + [each for each in chosen_sets(ontology, None) if each.id not in on_trial]
    sets = as_known_sets(ontology, every)
    trials = _trials(ranker, sets, chosen, parameters)
    outcomes = list(
        evaluate(ranker, sets, trials, parameters["methods"], scratch=job.folder, progress=job.progress)
    )

    save_report(job.folder, {"term_sets": _by_set(outcomes, chosen)})
    cells, tried = summary(outcomes), len({trial.set for trial in trials})
    return {
        "rows": [_row(cell) for cell in cells],
        "table": markdown_table(cells),
        "sets_evaluated": tried,
        "sets_too_small": len(chosen) - tried,
        "not_applicable": sorted(set(parameters["methods"]) - {cell.contender for cell in cells}),
    }


def _trials(ranker: Ranker, sets: KnownSets, chosen: Sequence[TermSet], parameters: Json) -> list[Trial]:
    if parameters["seeds"] is None:
        draws = (parameters[name] for name in ("seed_counts", "draws", "random_seed"))
        trials = random_trials(ranker, sets, range(len(chosen)), *draws)
    else:
        iris, ranked = ranker.ontology.iris, live(ranker.ontology)
        trials = [
            Trial(row, seeds)
            for row, each in enumerate(chosen)
            for listed in parameters["seeds"][each.id]
            for seeds in [np.array([iris.equal_to(iri)[0] for iri in listed])]
            if ranked[np.setdiff1d(sets[row], seeds)].any()
        ]
    if not trials:
        raise InputError(
            "sets_too_small", "No term set has a class left to find beside its seeds. Use fewer seeds."
        )
    return trials


def _by_set(outcomes: Sequence[Outcome], chosen: Sequence[TermSet]) -> list[Json]:
    own: defaultdict[int, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        own[outcome.trial.set].append(outcome)
    return [
        {
            "id": each.id,
            "name": each.name,
            "revision": each.revision,
            "rows": list(map(_row, summary(own[row]))),
        }
        for row, each in enumerate(chosen)
    ]


def _row(cell: Cell) -> Json:
    measures = zip(cell.mean._fields, cell.mean, cell.deviation, strict=True)
    figures = {name: {"mean": mean, "deviation": deviation} for name, mean, deviation in measures}
    return {"method": cell.contender, "seed_count": cell.seed_count, "trials": cell.trials} | figures
