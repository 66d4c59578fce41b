"""Subclasses, superclasses and members of a class expression: by EL, or by HermiT on a module."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

import numpy as np

from ontocarve.extraction.index import LocalityIndex
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array, distinct
from ontocarve.owl.signature import signature
from ontocarve.reasoning.el.classification import Classification, is_queryable
from ontocarve.reasoning.el.profile import is_plain_el
from ontocarve.reasoning.hermit import SMALL_ENOUGH, Reasoner, Verdict

Find = Literal["subclasses", "superclasses", "equivalents", "individuals"]

_QUERY = ex.Class("urn:ontocarve:query")


@dataclass(frozen=True)
class Found:
    """Entity ids, as far as the question needs them."""

    under: Array
    """Classes and individuals."""
    above: Array | None
    """None if the expression is unsatisfiable."""
    complete: bool


def ask_el(
    classification: Classification,
    index: LocalityIndex,
    expression: ex.ClassExpression,
    find: Find,
    direct: bool,
) -> Found:
    stored, under = classification.stored, classification.under(expression)
    under = distinct(classification.classes(under), classification.individuals(under))
    complete = classification.complete and is_queryable(expression)
    if isinstance(expression, ex.Class):
        named = stored.find_all([expression])
        is_empty = expression == ex.NOTHING or np.isin(named, classification.unsatisfiable).any()
        above = None if is_empty else classification.ancestors(named if len(named) else classification.top)
        complete |= classification.hierarchy_complete and find != "individuals"
    elif find in ("superclasses", "equivalents") or direct or not len(under):
        from ontocarve.reasoning.el.theory import superclasses

        above = superclasses(expression, stored, _module(index, expression, "superclasses"))
        complete &= is_plain_el(expression) or (find in ("subclasses", "individuals") and not direct)
    else:
        above = NO_IDS
    if find == "superclasses" and not complete and is_plain_el(expression):
        complete = not np.isin(classification.outside, _module(index, expression, find)).any()
    return Found(under, above, complete)


def is_for_hermit(index: LocalityIndex, expression: ex.ClassExpression, find: Find) -> bool:
    """Whether to ask HermiT: the expression is outside EL, or its module is small."""
    if not is_queryable(expression) or index.stored.axiom_count <= SMALL_ENOUGH:
        return True
    if expression == ex.NOTHING:
        return False
    # The module is often most of the ontology, so counting stops early.
    circuit = index.locality.bottom if find == "superclasses" else index.locality.top
    steps = index.locality.steps(circuit, circuit.watch(), index.stored.find_all(signature([expression])))
    return all(size <= SMALL_ENOUGH for size in accumulate(len(step.axiom_ids) for step in steps))


def ask_hermit(index: LocalityIndex, expression: ex.ClassExpression, find: Find, reasoner: Reasoner) -> Found:
    """Raises `Undetermined` if HermiT does not finish."""
    stored = index.stored
    axioms = [*stored.axioms(_module(index, expression, find)), ax.EquivalentClasses((_QUERY, expression))]
    theory = reasoner.load(axioms)
    if find == "individuals":
        everyone = theory.entails(ax.SubClassOf(ex.THING, _QUERY)) is Verdict.PROVED
        members = stored.ids_of(ex.NamedIndividual) if everyone else stored.find_all(theory.instances(_QUERY))
        return Found(distinct(members), NO_IDS, True)
    hierarchy, classes = theory.hierarchy(), stored.ids_of(ex.Class)
    if _QUERY in hierarchy.unsatisfiable:
        return Found(np.intersect1d(stored.find_all(hierarchy.unsatisfiable), classes), None, True)
    above = np.intersect1d(stored.find_all(hierarchy.superclasses(_QUERY)), classes)
    if _QUERY in hierarchy.equivalents[ex.THING]:
        return Found(classes, above, True)
    under = (
        each
        for each in hierarchy.parents.keys() - hierarchy.unsatisfiable
        if _QUERY in hierarchy.superclasses(each)
    )
    return Found(np.intersect1d(stored.find_all(under), classes), above, True)


def narrowed(classification: Classification, found: Found, find: Find, direct: bool) -> Array:
    """The ids that were asked for. Unsatisfiable classes are listed only under an unsatisfiable query."""
    under = classification.classes(found.under)
    if find == "individuals":
        return classification.individuals(found.under)
    if found.above is None:
        return NO_IDS if find == "superclasses" else distinct(found.under, classification.unsatisfiable)
    same = np.intersect1d(under, found.above)
    match find:
        case "equivalents":
            return same
        case "subclasses":
            return classification.highest(np.setdiff1d(under, same)) if direct else under
        case "superclasses":
            return classification.lowest(np.setdiff1d(found.above, same)) if direct else found.above


def _module(index: LocalityIndex, expression: ex.ClassExpression, find: Find) -> Array:
    """A ⊥-module keeps all superclasses of what is over its signature, and a ⊤-module all subclasses."""
    if expression == ex.NOTHING:
        return np.arange(index.stored.axiom_count)
    names = index.stored.find_all(signature([expression]))
    return index.locality.module(names, "bot" if find == "superclasses" else "top").axiom_ids
