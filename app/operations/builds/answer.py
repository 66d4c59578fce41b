"""Asks HermiT for the subclasses, superclasses or members of a class expression."""

from ontocarve.operations.builds.explanation import question_of
from ontocarve.operations.products import Build
from ontocarve.operations.queries import HermitFindings, HermitReport
from ontocarve.reasoning.hermit import Undetermined
from ontocarve.verification.queries import ask_hermit


def build(work: Build) -> HermitFindings:
    parameters, index = work.parameters, work.ontology.index
    with work.reasoner() as reasoner:
        try:
            found = ask_hermit(index, question_of(work).sub, parameters["find"], reasoner)
        except Undetermined:
            return HermitFindings(decided=False)
    work.report(
        HermitReport(under=found.under.tolist(), above=None if found.above is None else found.above.tolist())
    )
    return HermitFindings(decided=True)
