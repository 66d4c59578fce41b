"""What the reports of verifications, differences and quizzes share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field

from ontocarve.distance.features import shown
from ontocarve.formats import functional
from ontocarve.operations.ontology import OpenOntology, Product
from ontocarve.operations.products import Made
from ontocarve.operations.results import Row
from ontocarve.owl.axioms import LogicalAxiom

if TYPE_CHECKING:
    from ontocarve.verification.checks import Check

Verdict = Literal["proved", "refuted", "undetermined"]


class WrittenAxiom(Row):
    manchester: str
    functional: str


class Tally(Row):
    name: str
    verdict: Verdict
    proved: int
    refuted: int
    undetermined: int
    unfinished: str | None = Field(description="Why some axioms of this kind could not even be listed.")
    sampled: bool = Field(description="Only some of the entailments of this kind were tried.")


class OnFragment(Made):
    fragment: str

    @classmethod
    def of(cls, ontology: OpenOntology, product: Product, **fields: Any) -> Self:
        return super().of(ontology, product, fragment=product.parent_id, **fields)


def written(ontology: OpenOntology, axioms: Sequence[LogicalAxiom]) -> list[WrittenAxiom]:
    return [
        WrittenAxiom(manchester=shown(ontology.terms, each), functional=functional.render(each))
        for each in axioms
    ]


def tally(name: str, check: "Check") -> Tally:
    return Tally(
        name=name,
        verdict=check.verdict.value,
        proved=check.proved,
        refuted=len(check.refuted),
        undetermined=len(check.undetermined),
        unfinished=check.unfinished,
        sampled=check.sampled,
    )
