"""Finds the axioms that an inclusion follows from."""

from typing import cast

from ontocarve.formats import functional
from ontocarve.operations.axioms import written
from ontocarve.operations.products import Build
from ontocarve.operations.queries import ExplanationFindings
from ontocarve.owl.axioms import SubClassOf
from ontocarve.verification.explanation import explain


def build(work: Build) -> ExplanationFindings:
    ontology = work.ontology
    with work.reasoner() as reasoner:
        found = explain(ontology.index, question_of(work), reasoner)
    axioms = written(ontology, ontology.stored.axioms(found.axiom_ids))
    return ExplanationFindings(verdict=found.verdict.value, axioms=axioms, minimal=found.minimal)


def question_of(work: Build) -> SubClassOf:
    return cast(SubClassOf, functional.parse(f"Ontology({work.parameters['axiom']})").axioms[0])
