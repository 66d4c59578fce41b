"""A fragment's axioms as results show them."""

from collections.abc import Sequence

from pydantic import Field

from ontocarve.extraction.folder import OpenFragment
from ontocarve.formats import concepts, functional, manchester
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.results import Row, Term
from ontocarve.owl.axioms import Axiom, LogicalAxiom, bare
from ontocarve.owl.errors import InputError
from ontocarve.owl.names import local_name
from ontocarve.owl.signature import signature


class ShownAxiom(Row):
    type: str = Field(description="As in the OWL 2 structural specification.")
    manchester: str = Field(description="With labels in place of IRIs.")
    functional: str
    terms: list[Term]


def shown(fragment: OpenFragment, axiom: Axiom) -> ShownAxiom:
    terms = {
        entity: Term(**fragment.describe(entity)) for entity in sorted(signature([bare(axiom)]), key=repr)
    }
    return ShownAxiom(
        type=type(axiom).__name__,
        manchester=manchester.render(axiom, lambda entity: terms[entity].label or local_name(entity.iri)),
        functional=functional.render(axiom),
        terms=[term for entity, term in terms.items() if not entity.built_in],
    )


def require_axiom(fragment: OpenFragment, axiom_id: int) -> None:
    if axiom_id >= fragment.stored.axiom_count:
        detail = f"The fragment has {fragment.stored.axiom_count} logical axioms, numbered from 0."
        raise InputError("not_in_fragment", detail)


class WrittenAxiom(Row):
    manchester: str
    functional: str


def written(ontology: OpenOntology, axioms: Sequence[LogicalAxiom]) -> list[WrittenAxiom]:
    return [
        WrittenAxiom(manchester=concepts.shown(ontology.terms, each), functional=functional.render(each))
        for each in axioms
    ]
