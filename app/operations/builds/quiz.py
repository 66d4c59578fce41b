"""Generates questions that the source answers, and checks which ones the fragment answers too."""

from ontocarve.extraction.index import LocalityIndex
from ontocarve.operations.axioms import written
from ontocarve.operations.builds.classification import classification_for
from ontocarve.operations.fragments import open_fragment
from ontocarve.operations.products import Build
from ontocarve.operations.quizzes import Answers, QuizFindings, QuizReport
from ontocarve.selection.questions import generate_questions
from ontocarve.verification.checks import Check, Side


def build(work: Build) -> QuizFindings:
    fragment = open_fragment(work.parent)
    source, parameters = work.ontology.stored, work.parameters
    named = parameters["terms"]
    topic = source.find_all(fragment.signature) if named is None else source.with_iris(named)
    questions = generate_questions(
        classification_for(work.ontology), topic, parameters["questions"], parameters["random_seed"]
    )
    with work.reasoner() as reasoner:
        side = Side(LocalityIndex.build(fragment.stored), reasoner)
        work.progress(0.2, "asking on the topic")
        on_topic = side.check(questions.on_topic)
        work.progress(0.6, "asking off the topic")
        off_topic = side.check(questions.off_topic)

    unanswered = {*off_topic.refuted, *off_topic.undetermined}
    surplus = [question for question in questions.off_topic if question not in unanswered]
    work.report(
        QuizReport(missed=written(work.ontology, on_topic.refuted), surplus=written(work.ontology, surplus))
    )
    return QuizFindings(
        on_topic=_tally(on_topic),
        off_topic=_tally(off_topic),
        completeness=on_topic.proved / len(questions.on_topic) if questions.on_topic else None,
        precision=len(off_topic.refuted) / len(questions.off_topic) if questions.off_topic else None,
    )


def _tally(check: Check) -> Answers:
    return Answers(answered=check.proved, unanswered=len(check.refuted), undetermined=len(check.undetermined))
