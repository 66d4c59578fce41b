"""Checks a fragment against its source."""

from contextlib import suppress

from ontocarve.extraction.guarantee import Guarantee
from ontocarve.extraction.index import LocalityIndex
from ontocarve.forgetting.helpers import meanings
from ontocarve.operations.axioms import written
from ontocarve.operations.classifications import Classified, ready_classification
from ontocarve.operations.fragments import open_fragment
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.products import Build
from ontocarve.operations.verification import Check, Tally, VerificationFindings, VerificationReport
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import NamedIndividual
from ontocarve.reasoning.hermit import SMALL_ENOUGH, Reasoner
from ontocarve.verification.checks import Check as Verdicts
from ontocarve.verification.checks import Side, overall
from ontocarve.verification.fragments import verify


def side_of(ontology: OpenOntology, reasoner: Reasoner) -> Side:
    """Reuses only a large ontology's classification: a small one's mixes HermiT's results with EL's."""
    classification = None
    if ontology.stored.axiom_count > SMALL_ENOUGH and ontology.products(Classified.kind):
        with suppress(InputError):
            classification = ready_classification(ontology)
    return Side(ontology.index, reasoner, classification)


def build(work: Build) -> VerificationFindings:
    part, limit = work.parent, work.parameters["limit"]
    fragment, stored = open_fragment(part), work.ontology.stored
    guarantee = Guarantee.of_result(part.product.result)
    names = set(fragment.signature)
    if part.product.job == "interpolant":
        names.update(map(stored.entity, stored.ids_of(NamedIndividual).tolist()))
    with work.reasoner() as reasoner:
        source = side_of(work.ontology, reasoner)
        own = Side(LocalityIndex.build(fragment.stored), reasoner)
        checks = verify(source, own, names, guarantee, meanings(fragment.stored), work.progress)

    entries = [
        Check(
            **vars(tally(name, check)),
            promised=name in guarantee.checks,
            refuted_axioms=written(work.ontology, check.refuted[:limit]),
            undetermined_axioms=written(work.ontology, check.undetermined[:limit]),
        )
        for name, check in checks.items()
    ]
    work.report(VerificationReport(checks=entries, limitations=list(source.limitations | own.limitations)))
    return VerificationFindings(
        guarantee=guarantee.word,
        verdict=overall(checks[name] for name in guarantee.checks).value,
        **{
            count: sum(getattr(each, count) for each in entries)
            for count in ("proved", "refuted", "undetermined")
        },
    )


def tally(name: str, check: Verdicts) -> Tally:
    return Tally(
        name=name,
        verdict=check.verdict.value,
        proved=check.proved,
        refuted=len(check.refuted),
        undetermined=len(check.undetermined),
        unfinished=check.unfinished,
        sampled=check.sampled,
    )
