"""Verifying a fragment, and finding the logical difference between two uploads."""

from typing import Literal

from pydantic import Field

from ontocarve.extraction.options import Properties
from ontocarve.operations.axioms import WrittenAxiom
from ontocarve.operations.ontology import OpenOntology, Plan, Subresource
from ontocarve.operations.operation import creation
from ontocarve.operations.products import ProductResult
from ontocarve.operations.requests import Fields, Force, Id, Seconds, TermList, examples
from ontocarve.operations.results import Findings, OntologyRef, Row, Verdict
from ontocarve.owl.errors import InputError


class VerificationRequest(Fields):
    model_config = examples({"time_limit": 60})

    time_limit: Seconds = Field(default=300, description="Seconds. What is open by then is undetermined.")
    limit: int = Field(
        default=1000,
        ge=0,
        le=10**9,
        description="How many axioms each list may hold. The counts are never cut.",
    )


class DifferenceRequest(VerificationRequest):
    model_config = examples({"other": "example", "terms": ["Football", "Sport"]})

    other: Id = Field(description="The other upload's id or name.")
    terms: TermList | None = Field(
        default=None, description="Terms of either upload. By default, the names that they share."
    )
    properties: Properties = Field(default="none", description="Which properties join `terms`.")
    force: Force = False


class Tally(Row):
    name: str
    verdict: Verdict
    proved: int
    refuted: int
    undetermined: int
    unfinished: str | None = Field(description="Why the axioms of this kind could not all be listed, if so.")
    sampled: bool = Field(description="Only some of the entailments of this kind were tried.")


class Check(Tally):
    promised: bool = Field(description="The fragment's guarantee covers it.")
    refuted_axioms: list[WrittenAxiom] = Field(
        description="For `soundness`, axioms that do not follow from the source; otherwise, lost ones."
    )
    undetermined_axioms: list[WrittenAxiom]


class VerificationFindings(Findings):
    guarantee: str
    verdict: Verdict = Field(description="Over the checks that the guarantee promises.")
    proved: int = Field(description="The number of axioms proved, over all checks.")
    refuted: int
    undetermined: int


class VerificationReport(Findings):
    checks: list[Check] = Field(default=[])
    limitations: list[str] = Field(
        default=[], description="Axioms and datatypes that the reasoner does not support."
    )


class VerificationSummary(ProductResult, VerificationFindings):
    kind = "verification"
    fragment: str


class Verification(VerificationSummary, VerificationReport):
    summary, has_report = VerificationSummary, True


class Direction(Row):
    differs: Verdict
    completeness: Literal["complete", "class-inclusions", "partial"] = Field(
        description="What the witnesses account for: every entailment, every ALCI class inclusion, or some."
    )
    total: int
    witnesses: list[WrittenAxiom] = Field(
        description="Each follows from this ontology and not from the other."
    )
    undetermined: list[WrittenAxiom] = Field(
        description="Each follows from this ontology, and may not follow from the other."
    )
    checks: list[Tally]


class DifferenceFindings(Findings):
    differs: Verdict = Field(description="`refuted` means that they agree over the signature.")
    signature_size: int = Field(description="Classes and properties.")


class DifferenceReport(Findings):
    only_here: Direction
    only_in_other: Direction
    limitations: list[str] = Field(default=[])


class DifferenceSummary(ProductResult, DifferenceFindings):
    kind = "difference"

    other: OntologyRef


class Difference(DifferenceSummary, DifferenceReport):
    summary, has_report = DifferenceSummary, True


@creation("verify", VerificationRequest, Verification, on="fragment")
def verify_fragment(fragment: Subresource, request: VerificationRequest) -> Plan:
    """Checks that the source entails the fragment, and what of the source the fragment has lost.

    >>> football.verify().verdict
    'proved'
    """
    parent = fragment.product.require_ready()
    return Plan(fragment.ontology, Verification.kind, "verification", request.model_dump(), parent)


@creation("differences", DifferenceRequest, Difference)
def find_difference(ontology: OpenOntology, request: DifferenceRequest) -> Plan:
    """What each of two ontologies entails over a signature that the other does not.

    >>> leisure.difference(other=leisure, terms=["football", "sport"]).differs
    'refuted'
    """
    other = ontology.other(request.other)
    parameters = request.model_dump(exclude={"force"}) | {"other": vars(other.ref)}
    if request.terms is not None:
        parameters["terms"], parameters["unresolved"] = _resolved(
            ontology, other, request.terms, request.force
        )
    return Plan(ontology, Difference.kind, "difference", parameters)


def _resolved(
    ontology: OpenOntology, other: OpenOntology, terms: list[str], force: bool
) -> tuple[list[str], list[str]]:
    here = ontology.terms.resolve(terms, force=True)
    there = other.terms.resolve(here.unresolved, force=True)
    ambiguous = [term for term in here.unresolved if ontology.terms.meanings(term)]
    ontology.terms.resolve(dict.fromkeys(ambiguous + there.unresolved), force=force)
    iris = {ontology.stored.iris[i] for i in here.ids} | {other.stored.iris[i] for i in there.ids}
    if not iris:
        raise InputError("no_terms", "`terms` names nothing. Leave it out to compare over all shared names.")
    return sorted(iris), there.unresolved
