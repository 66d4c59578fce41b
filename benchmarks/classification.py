"""Superclasses and instances according to a complete reasoner: HermiT, or Konclude where that gives up."""

import subprocess
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from ontocarve.formats import functional
from ontocarve.owl.axioms import ClassAssertion, Declaration
from ontocarve.owl.expressions import NOTHING, THING, NamedIndividual, ObjectComplementOf
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import signature
from ontocarve.owl.vocabulary import OWL
from ontocarve.reasoning.hermit.child import Undetermined
from ontocarve.reasoning.hermit.text import as_text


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


def instances(source, kept):
    """An instance is one in every model, so only the doubtful members of one model need a test."""
    individuals = [entity for entity in source.signature if isinstance(entity, NamedIndividual)]
    if not individuals:
        return
    model = source.ask("model", "", [each.iri for each in individuals], [name.iri for name in kept])
    for name, (certain, _) in zip(kept, model["members"], strict=True):
        yield from (ClassAssertion(name, individuals[place]) for place in certain)
    for name, (_, doubtful) in zip(kept, model["members"], strict=True):
        members = _proved(source, name, [individuals[place] for place in doubtful])
        yield from (ClassAssertion(name, member) for member in members)


def _proved(source, name, group):
    outside = (ClassAssertion(ObjectComplementOf(name), each) for each in group)
    if not group or source.ask("satisfiable", as_text(outside), True):
        return []
    half = len(group) // 2
    return _proved(source, name, group[:half]) + _proved(source, name, group[half:]) if half else group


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
