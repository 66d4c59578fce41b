"""Classifies an ontology."""

from ontocarve.operations.classifications import (
    FILE,
    ClassificationFindings,
    ready_classification,
    require_consistent,
)
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.products import Build
from ontocarve.owl import axioms as ax
from ontocarve.reasoning.el.classification import Classification
from ontocarve.reasoning.hermit import SMALL_ENOUGH, Reasoner, Undetermined

_SECONDS_FOR_A_CLASH, _SECONDS_TO_COMPLETE = 60, 30


def build(work: Build) -> ClassificationFindings:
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
    """By EL's rules. HermiT completes the hierarchy of a small ontology that is outside EL."""
    # Importing numba takes longer than carving from a stored classification.
    from ontocarve.reasoning.el.classifying import classify

    stored = ontology.stored
    classification = classify(stored)
    if classification.complete or not classification.consistent or stored.axiom_count > SMALL_ENOUGH:
        return classification
    with Reasoner.within(_SECONDS_TO_COMPLETE, ontology.settings.job_memory_mb) as reasoner:
        try:
            hierarchy = reasoner.load(stored.axioms()).hierarchy()
        except Undetermined:
            return classification
    found: list[ax.Axiom] = [
        ax.EquivalentClasses(tuple(same)) for same in set(hierarchy.equivalents.values())
    ]
    found += [ax.SubClassOf(child, each) for child, parents in hierarchy.parents.items() for each in parents]
    return classify(stored, hierarchy=sorted(found, key=repr))


def completed_classification(ontology: OpenOntology) -> Classification | None:
    """The classification of a small ontology, if HermiT has completed its hierarchy."""
    found = classification_for(ontology) if ontology.stored.axiom_count <= SMALL_ENOUGH else None
    return found if found and found.hierarchy_complete else None


def _clash(ontology: OpenOntology) -> list[str]:
    from ontocarve.formats.concepts import shown
    from ontocarve.verification.explanation import CONTRADICTION, explain

    with Reasoner.within(_SECONDS_FOR_A_CLASH, ontology.settings.job_memory_mb) as reasoner:
        found = explain(ontology.index, CONTRADICTION, reasoner)
    return [shown(ontology.terms, axiom) for axiom in ontology.stored.axioms(found.axiom_ids)]
