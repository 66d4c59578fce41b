"""Evaluating the ranking methods on an ontology's term sets."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from ontocarve.embedding.text import EMBEDDED_KINDS
from ontocarve.operations.ontology import OpenOntology, Plan, Subresource
from ontocarve.operations.operation import creation, operation
from ontocarve.operations.products import ProductResult, read_report
from ontocarve.operations.rankers import chosen_sets, find_embedding
from ontocarve.operations.requests import Fields, Id, Paged, RandomSeed, examples
from ontocarve.operations.results import Findings, Page, Result, Row
from ontocarve.operations.seeds import MOST_SEEDS, Seeds
from ontocarve.owl.errors import InputError
from ontocarve.selection.methods import EVALUATED_METHODS, EvaluatedMethod

_EVERY_METHOD = list(EVALUATED_METHODS)
_RANDOM_OPTIONS = {"term_sets", "seed_counts", "draws", "random_seed"}


class EvaluationRequest(Fields):
    model_config = examples({"methods": ["nn-rank", "blend"], "draws": 2})

    embedding: Id | None = Field(default=None, description="By default, the upload's own.")
    methods: list[EvaluatedMethod] = Field(default=_EVERY_METHOD, min_length=1)
    term_sets: list[Id] | None = Field(
        default=None,
        min_length=1,
        description="The sets to find; by default all. Any others are only learnt from.",
    )
    seed_counts: list[Annotated[int, Field(ge=1, le=MOST_SEEDS)]] = Field(
        default=[1, 5], min_length=1, max_length=20
    )
    draws: int = Field(
        default=10, ge=1, le=1000, description="Random draws of seeds, for each set and count."
    )
    random_seed: RandomSeed = 0
    seeds: dict[Id, Annotated[list[Seeds], Field(min_length=1)]] | None = Field(
        default=None,
        min_length=1,
        description="In place of random draws: by a set's id, lists of seeds to try.",
    )

    @model_validator(mode="after")
    def _check_seeds(self) -> Self:
        if self.seeds and (random := sorted(_RANDOM_OPTIONS & self.model_dump(exclude_defaults=True).keys())):
            raise ValueError(f"`seeds` names the sets and their seeds, so leave out {', '.join(random)}")
        return self


class Figure(Row):
    """In percent, over the trials."""

    mean: float
    deviation: float


class Scores(Row):
    method: EvaluatedMethod
    seed_count: int
    trials: int
    ndcg: Figure
    auc: Figure
    r_precision: Figure


class EvaluationFindings(Findings):
    rows: list[Scores] = Field(default=[])
    table: str = Field(description="The rows in Markdown, laid out as in the paper.")
    sets_evaluated: int
    sets_too_small: int = Field(description="Sets with no class left to find besides the seeds.")
    not_applicable: list[EvaluatedMethod] = Field(
        default=[], description="Methods that had no other set to learn from."
    )


class SetScores(Row):
    id: str
    name: str
    revision: int
    rows: list[Scores]


class EvaluationReport(Result):
    term_sets: list[SetScores]


class Evaluation(ProductResult, EvaluationFindings):
    kind = "evaluation"


@creation("evaluations", EvaluationRequest, Evaluation)
def create_evaluation(ontology: OpenOntology, request: EvaluationRequest) -> Plan:
    """How well each method finds the rest of a term set from a few members, cross-validated over the sets.

    >>> games = leisure.create_term_set(name="games", terms=["football", "rugby", "tennis"])
    >>> evaluation = leisure.evaluate(term_sets=[games], methods=["nn-rank"], seed_counts=[1], draws=2)
    >>> [(row.method, row.seed_count) for row in evaluation.rows]
    [('nn-rank', 1)]
    """
    parameters = request.model_dump() | {
        "embedding": find_embedding(ontology, request.embedding).id,
        "methods": list(dict.fromkeys(request.methods)),
        "seed_counts": sorted(set(request.seed_counts)),
    }
    if request.seeds:
        seeds = {set_id: [_iris(ontology, each) for each in lists] for set_id, lists in request.seeds.items()}
        parameters |= dict.fromkeys(_RANDOM_OPTIONS) | {"seeds": seeds, "term_sets": list(seeds)}
    chosen_sets(ontology, list(request.seeds or ()) or request.term_sets)
    return Plan(ontology, Evaluation.kind, "evaluation", parameters)


@operation("lookup", "term-sets", Paged, on=Evaluation.kind)
def list_evaluated_sets(evaluation: Subresource, request: Paged) -> Page[SetScores]:
    """An evaluation's scores for each term set.

    >>> games = leisure.create_term_set(name="games", terms=["football", "rugby", "tennis"])
    >>> evaluation = leisure.evaluate(term_sets=[games], methods=["nn-rank"], seed_counts=[1], draws=2)
    >>> [scores.name for scores in leisure.evaluated_sets(evaluation)]
    ['games']
    """
    scores = read_report(evaluation.ontology, evaluation.product.require_ready())["term_sets"]
    return Page[SetScores].over(request, scores, lambda each: SetScores(**each))


def _iris(ontology: OpenOntology, seeds: list[str]) -> list[str]:
    ids = ontology.terms.resolve(seeds, EMBEDDED_KINDS).ids
    if not ids:
        raise InputError("no_seeds", "Each list in `seeds` needs at least one term.")
    return sorted({ontology.stored.iris[term] for term in ids})
