"""Asks a fragment questions that its source answers. The reasoner says which the fragment answers too."""

from functools import partial

from ontocarve.distance.features import shown
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import ids_of_iris
from ontocarve.reasoning.hermit import Reasoner
from ontocarve.selection.questions import generate_questions
from ontocarve.store.fragments import KIND, open_fragment
from ontocarve.store.reports import listed, save_report
from ontocarve.store.resources import Json
from ontocarve.verification.checks import Check, Side
from ontocarve.workers.job import Job


def run(job: Job) -> Json:
    fragment = open_fragment(job.store, job.store.catalogue.get(KIND, job.resource.parent_id or ""))
    source, parameters = job.ontology.stored, job.parameters
    named = parameters["terms"]
    topic = source.find_all(fragment.signature) if named is None else ids_of_iris(source, named)
    questions = generate_questions(source, topic, parameters["questions"], parameters["random_seed"])
    with Reasoner.within(parameters["time_limit"], job.store.settings.job_memory_mb) as reasoner:
        side = Side(LocalityIndex.build(fragment.stored), reasoner)
        job.progress(0.2, "asking on the topic")
        on_topic = side.check(questions.on_topic)
        job.progress(0.6, "asking off the topic")
        off_topic = side.check(questions.off_topic)

    unanswered = {*off_topic.refuted, *off_topic.undetermined}
    surplus = [question for question in questions.off_topic if question not in unanswered]
    show = partial(listed, show=partial(shown, job.ontology.terms), limit=parameters["questions"])
    save_report(job.folder, {"missed": show(on_topic.refuted), "surplus": show(surplus)})
    return {
        "on_topic": _tally(on_topic),
        "off_topic": _tally(off_topic),
        "completeness": on_topic.proved / len(questions.on_topic) if questions.on_topic else None,
        "precision": len(off_topic.refuted) / len(questions.off_topic) if questions.off_topic else None,
    }


def _tally(check: Check) -> Json:
    return {
        "answered": check.proved,
        "unanswered": len(check.refuted),
        "undetermined": len(check.undetermined),
    }
