"""Classifies an ontology."""

from ontocarve.distance.features import shown
from ontocarve.operations.classifications import (
    FILE,
    ClassificationFindings,
    ready_classification,
    require_consistent,
)
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.parsed import locality_index
from ontocarve.operations.products import Work
from ontocarve.reasoning.el.classification import Classification
from ontocarve.reasoning.hermit import SMALL_ENOUGH, Reasoner

_SECONDS_FOR_A_CLASH = 60


def build(work: Work) -> ClassificationFindings:
    work.progress(0, "classifying")
    classification = _classified(work.ontology)
    classification.save(work.folder / FILE)
    return ClassificationFindings(
        consistent=classification.consistent,
        complete=classification.hierarchy_complete,
        axioms_outside_el=len(classification.outside),
        unsatisfiable=len(classification.unsatisfiable),
        clash=[] if classification.consistent else _clash(work.ontology),
    )


def classification_for(ontology: OpenOntology) -> Classification:
    """For code that cannot wait for a job: the stored classification, or else one made in memory."""
    classification = ready_classification(ontology) or _classified(ontology)
    require_consistent(classification.consistent, [] if classification.consistent else _clash(ontology))
    return classification


def _classified(ontology: OpenOntology) -> Classification:
    # Importing numba takes longer than carving from a stored classification.
    from ontocarve.reasoning.completion import classify_fully

    return classify_fully(ontology.stored, ontology.settings.job_memory_mb)


def completed_classification(ontology: OpenOntology) -> Classification | None:
    """The classification of a small ontology, if HermiT has completed its hierarchy."""
    found = classification_for(ontology) if ontology.stored.axiom_count <= SMALL_ENOUGH else None
    return found if found and found.hierarchy_complete else None


def _clash(ontology: OpenOntology) -> list[str]:
    from ontocarve.verification.explanation import CONTRADICTION, explain

    with Reasoner.within(_SECONDS_FOR_A_CLASH, ontology.settings.job_memory_mb) as reasoner:
        found = explain(ontology.opened(locality_index), CONTRADICTION, reasoner)
    return [shown(ontology.terms, axiom) for axiom in ontology.stored.axioms(found.axiom_ids)]
