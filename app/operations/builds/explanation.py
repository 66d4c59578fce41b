"""Finds the axioms that an inclusion follows from."""

from typing import cast

from ontocarve.formats import functional
from ontocarve.operations.parsed import locality_index
from ontocarve.operations.products import Work
from ontocarve.operations.queries import ExplanationFindings
from ontocarve.operations.reports import written
from ontocarve.owl.axioms import SubClassOf
from ontocarve.reasoning.hermit import Reasoner
from ontocarve.verification.explanation import explain


def build(work: Work) -> ExplanationFindings:
    ontology = work.ontology
    with Reasoner.within(work.product.parameters["time_limit"], ontology.settings.job_memory_mb) as reasoner:
        found = explain(ontology.opened(locality_index), question_of(work), reasoner)
    axioms = written(ontology, ontology.stored.axioms(found.axiom_ids))
    return ExplanationFindings(verdict=found.verdict.value, axioms=axioms, minimal=found.minimal)


def question_of(work: Work) -> SubClassOf:
    return cast(SubClassOf, functional.parse(f"Ontology({work.product.parameters['axiom']})").axioms[0])
