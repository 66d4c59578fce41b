"""An ontology's classification, which is computed once and then read from its file."""

from functools import partial

from pydantic import Field

from ontocarve.operations.errors import NotYet
from ontocarve.operations.ontology import OpenOntology, Plan
from ontocarve.operations.products import ProductResult
from ontocarve.operations.results import Findings
from ontocarve.owl.arrays import NO_IDS
from ontocarve.owl.errors import InputError
from ontocarve.reasoning.el.classification import FORMAT_VERSION, Classification

FILE = "classification.bin"
PARAMETERS = {"version": FORMAT_VERSION}
_AXIOMS_IN_DETAIL = 10


class ClassificationFindings(Findings):
    consistent: bool = Field(description="False if a contradiction was found.")
    complete: bool = Field(description="Whether the hierarchy of classes is known to lack nothing.")
    axioms_outside_el: int
    unsatisfiable: int = Field(description="The number of classes that can have no member.")
    clash: list[str] = Field(description="Axioms that contradict each other, in Manchester syntax.")


class Classified(ProductResult, ClassificationFindings):
    kind = "classification"


def classification_of(ontology: OpenOntology) -> Classification:
    """Refuses an inconsistent ontology. An operation that calls this must set `derives`."""
    product = ontology.obtain(Plan(ontology, Classified.kind, "classification", PARAMETERS, shared=True))
    require_consistent(product.result["consistent"], product.result["clash"])
    read = partial(ontology.read, lambda folder: Classification.open(folder / FILE, ontology.stored), product)
    return ontology.remembered("classification", product.id, read)


def ready_classification(ontology: OpenOntology) -> Classification | None:
    """The same, without waiting. If a service has none yet, it starts a job for one and this gives None."""
    try:
        return classification_of(ontology)
    except NotYet:
        return None


def may_be_inconsistent(ontology: OpenOntology) -> bool:
    """Most ontologies are consistent for a reason that takes no reasoner: the module of no term is empty."""
    return bool(len(ontology.index.locality.module(NO_IDS, "star").axiom_ids))


def require_consistent(consistent: bool, clash: list[str]) -> None:
    if not consistent:
        quoted = "; ".join(clash[:_AXIOMS_IN_DETAIL]) + " and more" * (len(clash) > _AXIOMS_IN_DETAIL)
        detail = f"The ontology is inconsistent, so everything follows from it. These axioms clash: {quoted}."
        raise InputError("inconsistent_ontology", detail, axioms=clash)
