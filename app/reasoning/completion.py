"""A classification by EL's rules, to which HermiT adds where the ontology is small."""

from ontocarve.owl import axioms as ax
from ontocarve.owl.stored import StoredOntology
from ontocarve.reasoning.el.classification import Classification
from ontocarve.reasoning.el.classifying import classify
from ontocarve.reasoning.hermit import SMALL_ENOUGH, Reasoner, Undetermined

_SECONDS = 30


def classify_fully(stored: StoredOntology, memory_mb: int) -> Classification:
    classification = classify(stored)
    if classification.complete or not classification.consistent or stored.axiom_count > SMALL_ENOUGH:
        return classification
    with Reasoner.within(_SECONDS, memory_mb) as reasoner:
        try:
            hierarchy = reasoner.load(stored.axioms()).hierarchy()
        except Undetermined:
            return classification
    found: list[ax.Axiom] = [
        ax.EquivalentClasses(tuple(same)) for same in set(hierarchy.equivalents.values())
    ]
    found += [ax.SubClassOf(child, each) for child, parents in hierarchy.parents.items() for each in parents]
    return classify(stored, hierarchy=sorted(found, key=repr))
