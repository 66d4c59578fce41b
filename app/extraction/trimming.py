"""ROBOT's options that leave part of a module out: `individuals` and `intermediates`."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set

from msgspec.structs import astuple

from ontocarve.extraction.axiom_flags import ASSERTION, IDENTIFYING
from ontocarve.extraction.scope import Scope
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.closure import reachable, successors
from ontocarve.owl.signature import signature


def assertions_on_members(scope: Scope, entity_ids: Array) -> list[ax.LogicalAxiom]:
    """`minimal`: all that is asserted of the stated members of the classes."""
    ids = entity_ids[scope.stored.is_kind(entity_ids, ex.Class)]
    classes = scope.entities(ids)
    stated = scope.decoded(scope.mentioning(ids, ASSERTION))
    memberships = [a for a in stated if isinstance(a, ax.ClassAssertion) and a.expression in classes]
    return memberships + assertions_on(scope, {axiom.individual for axiom in memberships})


def assertions_on_defining(scope: Scope, entity_ids: Array) -> list[ax.LogicalAxiom]:
    """`definitions`: all that is asserted of the individuals in the classes' sufficient conditions."""
    ids = entity_ids[scope.stored.is_kind(entity_ids, ex.Class)]
    classes = scope.entities(ids)
    definitions = [
        axiom
        for axiom in scope.decoded(scope.mentioning(ids, IDENTIFYING))
        if (isinstance(axiom, ax.EquivalentClasses) and not classes.isdisjoint(axiom.operands))
        or (isinstance(axiom, ax.SubClassOf) and axiom.sup in classes)
    ]
    return assertions_on(scope, signature(definitions))


def without_only_parents(axioms: Sequence[ax.Axiom], terms: Set[ex.Entity]) -> list[ax.Axiom]:
    """`minimal`: drops each class with a parent and just one child, which inherits its superclasses."""
    stated = [(a.sub, a.sup) for a in axioms if isinstance(a, ax.SubClassOf) and isinstance(a.sub, ex.Class)]
    superclasses = successors(stated)
    named = [(sub, sup) for sub, sup in stated if isinstance(sup, ex.Class) and sup != ex.THING]
    children = Counter(sup for _, sup in named)
    dropped = {sub for sub, _ in named if children[sub] == 1} - terms
    inherited = [
        ax.SubClassOf(child, above)
        for child in superclasses
        if child not in dropped
        for above in reachable(child, superclasses, stop=lambda above: above not in dropped)
    ]
    return [axiom for axiom in dict.fromkeys([*axioms, *inherited]) if dropped.isdisjoint(signature([axiom]))]


def without_intermediates(axioms: Sequence[ax.Axiom], terms: Set[ex.Entity]) -> list[ax.Axiom]:
    """`none`: keeps only the classes in the terms' own superclasses, equivalents and disjoints."""
    own = [axiom for axiom in axioms if not terms.isdisjoint(_described(axiom))]
    kept = {*terms, *signature(own), ex.THING, ex.NOTHING}
    return [a for a in axioms if all(e in kept for e in signature([a]) if isinstance(e, ex.Class))]


def assertions_on(scope: Scope, subjects: Set[ex.Node]) -> list[ax.LogicalAxiom]:
    ids = scope.stored.find_all(subject for subject in subjects if isinstance(subject, ex.NamedIndividual))
    stated = scope.decoded(scope.mentioning(ids, ASSERTION))
    return [axiom for axiom in stated if not subjects.isdisjoint(_described(axiom))]


def _described(axiom: ax.Axiom) -> Iterator[ex.Node]:
    """The classes or individuals under which an editor lists the axiom."""
    match axiom:
        case ax.SubClassOf(sub):
            yield sub
        case _ if isinstance(axiom, ax.Assertion):
            yield astuple(axiom)[1]
        case ax.EquivalentClasses() | ax.DisjointClasses() | ax.SameIndividual() | ax.DifferentIndividuals():
            yield from axiom.operands
