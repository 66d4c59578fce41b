"""Scoring a fragment by the questions that it answers."""

from pydantic import Field

from ontocarve.operations.axioms import WrittenAxiom
from ontocarve.operations.ontology import Plan, Subresource
from ontocarve.operations.operation import creation
from ontocarve.operations.products import ProductResult
from ontocarve.operations.rankers import chosen_sets
from ontocarve.operations.requests import Fields, Id, RandomSeed, Seconds, TermList, examples, exclusive
from ontocarve.operations.results import Findings, Row


class QuizRequest(Fields):
    model_config = examples({"questions": 20})

    terms: TermList | None = Field(
        default=None, description="The topic. By default, the fragment's signature."
    )
    term_set: Id | None = Field(default=None, description="The topic, as a term set's id.")
    questions: int = Field(
        default=100, ge=1, le=10_000, description="How many to ask on the topic, and off it."
    )
    random_seed: RandomSeed = 0
    time_limit: Seconds = Field(
        default=300, description="Seconds. Questions still open by then are undetermined."
    )

    _one_topic = exclusive("terms", "term_set")


class Answers(Row):
    answered: int
    unanswered: int
    undetermined: int = Field(description="The reasoner could not tell. These count against the score.")


class QuizFindings(Findings):
    completeness: float | None = Field(description="The share of on-topic questions that it answers.")
    precision: float | None = Field(description="The share of off-topic questions that it cannot.")
    on_topic: Answers
    off_topic: Answers


class QuizReport(Findings):
    missed: list[WrittenAxiom] = Field(default=[], description="On-topic questions that it cannot answer.")
    surplus: list[WrittenAxiom] = Field(default=[], description="Off-topic questions that it answers.")


class QuizSummary(ProductResult, QuizFindings):
    kind = "quiz"
    fragment: str


class Quiz(QuizSummary, QuizReport):
    summary, has_report = QuizSummary, True


@creation("quizzes", QuizRequest, Quiz, on="fragment")
def create_quiz(part: Subresource, request: QuizRequest) -> Plan:
    """Generates questions from the source, on the topic and off it, and asks the fragment.

    >>> football.quiz(terms=["football", "sport"], questions=5).on_topic.undetermined
    0
    """
    ontology, fragment = part.ontology, part.product.require_ready()
    parameters = request.model_dump()
    if request.term_set is not None:
        parameters["terms"] = chosen_sets(ontology, [request.term_set])[0].members
    elif request.terms is not None:
        parameters["terms"] = sorted(
            {ontology.stored.iris[i] for i in ontology.terms.resolve(request.terms).ids}
        )
    return Plan(ontology, Quiz.kind, "quiz", parameters, fragment)
