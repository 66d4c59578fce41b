"""Superclasses and instances according to a complete reasoner: HermiT, or Konclude where that gives up."""

import subprocess
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from ontocarve.forgetting.inferences import instances
from ontocarve.formats import functional
from ontocarve.owl.axioms import Declaration
from ontocarve.owl.expressions import NOTHING, THING, NamedIndividual
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import signature
from ontocarve.owl.vocabulary import OWL
from ontocarve.reasoning.hermit.child import Undetermined


def nominal(iri):
    """An individual's key, which keeps it apart from a class with the same IRI."""
    return f"{{{iri}}}"


def by_hermit(reasoner, axioms, names):
    """For each of the named classes and each individual, the IRIs of those of the classes that it is in."""
    theory = reasoner.load([*axioms, *map(Declaration, names)])
    hierarchy, wanted = theory.hierarchy(), {*names, NOTHING}
    above = {name.iri: {each.iri for each in hierarchy.superclasses(name) & wanted} for name in names}
    for assertion in instances(theory, names):
        above.setdefault(nominal(assertion.individual.iri), set()).add(assertion.expression.iri)
    return above


def by_konclude(axioms, names, seconds):
    entities = {entity for entity in signature(axioms) if not entity.built_in} | set(names)
    parents = defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "source.ofn"), Path(folder, "inferred.owx")
        with source.open("wb") as out:
            functional.write(Ontology(axioms=[*map(Declaration, entities), *axioms]), out)
        has_individuals = any(isinstance(entity, NamedIndividual) for entity in entities)
        for task in ["classification", "realization"][: 1 + has_individuals]:
            _run(["Konclude", task, "-w", "2", "-i", source, "-o", target], seconds)
            for lower, upper in _edges(target):
                parents[lower].add(upper)
    wanted = {name.iri for name in (*names, NOTHING)}

    @cache
    def above(iri):
        found, pending = {iri, THING.iri}, [iri, THING.iri]
        while pending:
            fresh = parents[pending.pop()] - found
            found |= fresh
            pending += fresh
        return found & wanted

    individuals = [nominal(entity.iri) for entity in entities if isinstance(entity, NamedIndividual)]
    return {subject: above(subject) for subject in [*(name.iri for name in names), *individuals]}


def _run(command, seconds):
    """Konclude's threads race, so a run that crashes often succeeds when repeated."""
    try:
        if all(subprocess.run(command, capture_output=True, timeout=seconds).returncode for _ in range(3)):
            raise Undetermined("Konclude crashed.")
    except subprocess.TimeoutExpired as error:
        raise Undetermined(str(error)) from error


def _edges(path):
    for axiom in ElementTree.parse(path).getroot():
        kind = axiom.tag.rpartition("}")[2]
        iris = [part.get("IRI") or part.get("abbreviatedIRI", "").replace("owl:", OWL) for part in axiom]
        if kind == "SubClassOf":
            yield iris
        elif kind == "ClassAssertion":
            yield nominal(iris[1]), iris[0]
        elif kind == "EquivalentClasses":
            yield from zip(iris, [*iris[1:], iris[0]], strict=True)
