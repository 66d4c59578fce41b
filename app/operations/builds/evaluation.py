"""Scores the ranking methods on an ontology's term sets."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ontocarve.operations.evaluations import EvaluationFindings, EvaluationReport, Figure, Scores, SetScores
from ontocarve.operations.products import Build
from ontocarve.operations.rankers import as_known_sets, chosen_sets, find_embedding, open_embedding
from ontocarve.operations.set_storage import StoredSet
from ontocarve.owl.errors import InputError
from ontocarve.selection.evaluation import (
    Cell,
    Outcome,
    Trial,
    evaluate,
    markdown_table,
    random_trials,
    summary,
)
from ontocarve.selection.filters import live
from ontocarve.selection.ranker import Ranker
from ontocarve.selection.set_votes import KnownSets


def build(work: Build) -> EvaluationFindings:
    ontology, parameters = work.ontology, work.parameters
    embedding = open_embedding(ontology, find_embedding(ontology, parameters["embedding"]))
    ranker = Ranker(ontology.stored, embedding, locality=ontology.index)
    chosen = chosen_sets(ontology, parameters["term_sets"])
    on_trial = {each.id for each in chosen}
    every = chosen + [each for each in chosen_sets(ontology, None) if each.id not in on_trial]
    sets = as_known_sets(ontology, every)
    trials = _trials(ranker, sets, chosen, work)
    outcomes = list(
        evaluate(ranker, sets, trials, parameters["methods"], scratch=work.folder, progress=work.progress)
    )

    work.report(EvaluationReport(term_sets=_by_set(outcomes, chosen)))
    cells, tried = summary(outcomes), len({trial.set for trial in trials})
    return EvaluationFindings(
        rows=[_row(cell) for cell in cells],
        table=markdown_table(cells),
        sets_evaluated=tried,
        sets_too_small=len(chosen) - tried,
        not_applicable=sorted(set(parameters["methods"]) - {cell.contender for cell in cells}),
    )


def _trials(ranker: Ranker, sets: KnownSets, chosen: Sequence[StoredSet], work: Build) -> list[Trial]:
    parameters = work.parameters
    if parameters["seeds"] is None:
        draws = (parameters[name] for name in ("seed_counts", "draws", "random_seed"))
        trials = random_trials(ranker, sets, range(len(chosen)), *draws)
    else:
        ranked = live(ranker.ontology)
        trials = [
            Trial(row, seeds)
            for row, each in enumerate(chosen)
            for listed in parameters["seeds"][each.id]
            for seeds in [np.array(ranker.ontology.first_with_iris(listed))]
            if ranked[np.setdiff1d(sets[row], seeds)].any()
        ]
    if not trials:
        raise InputError(
            "sets_too_small", "No term set has a class left to find beside its seeds. Use fewer seeds."
        )
    return trials


def _by_set(outcomes: Sequence[Outcome], chosen: Sequence[StoredSet]) -> list[SetScores]:
    own: defaultdict[int, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        own[outcome.trial.set].append(outcome)
    return [
        SetScores(id=each.id, name=each.name, revision=each.revision, rows=list(map(_row, summary(own[row]))))
        for row, each in enumerate(chosen)
    ]


def _row(cell: Cell) -> Scores:
    measures = zip(cell.mean._fields, cell.mean, cell.deviation, strict=True)
    figures = {name: Figure(mean=mean, deviation=deviation) for name, mean, deviation in measures}
    return Scores(method=cell.contender, seed_count=cell.seed_count, trials=cell.trials, **figures)
