"""Extraction from a stored ontology: each method, with its options and what it then preserves."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ontocarve.extraction import mireot, thesauri, trimming
from ontocarve.extraction.axiom_flags import ASSERTION, IMPORTED
from ontocarve.extraction.fragment import Content, referenced_entities
from ontocarve.extraction.guarantee import Guarantee
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.locality import Module, ModuleType
from ontocarve.extraction.options import ModuleOptions
from ontocarve.extraction.scope import Scope
from ontocarve.extraction.subset import subset
from ontocarve.owl.arrays import NO_IDS, Array, distinct
from ontocarve.owl.axioms import Axiom
from ontocarve.owl.errors import InputError
from ontocarve.owl.stored import StoredOntology

_TRIMS = {"minimal": trimming.without_only_parents, "none": trimming.without_intermediates}
_ASSERTIONS = {"minimal": trimming.assertions_on_members, "definitions": trimming.assertions_on_defining}


def extract_module(index: LocalityIndex, entity_ids: ArrayLike, type: ModuleType = "star") -> Module:
    """A locality module, with none of the options."""
    return index.locality.module(np.asarray(entity_ids, np.int32), type)


def extract(index: LocalityIndex, terms: Array, options: ModuleOptions, budget: float = math.inf) -> Content:
    """The logical content for entity ids. Terms in `options` are IRIs.

    Raises `OverBudget` rather than handle more than `budget` axioms as Python objects.
    """
    if options.type != "mireot" and (options.upper or options.branch_from):
        raise InputError("mireot_only", '`upper` and `branch_from` need "type": "mireot".')
    if options.upper and not len(terms):
        raise InputError("no_lower_terms", "`upper` bounds the ancestors of `terms`, so give those too.")
    root_only = options.imports == "exclude"
    scope = Scope(index, IMPORTED * root_only, budget)
    upper, branches = (index.stored.with_iris(iris) for iris in (options.upper, options.branch_from))
    branches = distinct(branches, mireot.children_of_roots(index.stored, options.branch_from))
    requested = distinct(terms, upper, branches)
    stated, derived = NO_IDS, list[Axiom]()
    match options.type:
        case "mireot":
            links = _mireot(scope, terms, upper, branches, options)
            requested = distinct(requested, thesauri.linked_concepts(index.stored, links))
            # A concept keeps its type and notation, or it would be no concept.
            own = _own_assertions(scope, thesauri.concepts_among(index.stored, requested))
            stated, derived = _split(scope, thesauri.in_source_form(index.stored, links))
            stated = distinct(stated, own)
        case "subset":
            stated, derived = _split(scope, subset(scope, terms))
        case locality:
            if options.individuals == "minimal":
                requested = terms = thesauri.with_relatives(index.stored, terms, locality)
            stated = _module(scope, terms, locality, options)
            if options.intermediates != "all":
                trim = _TRIMS[options.intermediates]
                stated, derived = _split(scope, trim(scope.decoded(stated), scope.entities(terms)))
    content = Content(stated, requested, derived, root_only)
    # MIREOT and subsets promise exactly which terms they have, so they get no referenced ones.
    if options.locality is None:
        return content
    if options.trims:
        whole = scope.module(terms, options.locality).axiom_ids
        return content if np.isin(whole, stated).all() else replace(content, trims=options.trims)
    return replace(content, referenced_ids=referenced_entities(index.stored, content, options))


def guarantee_of(stored: StoredOntology, options: ModuleOptions, trims: Sequence[str] = ()) -> Guarantee:
    match options.type:
        case "mireot":
            guarantee = Guarantee("hierarchy")
        case "subset":
            guarantee = Guarantee("relations")
        case _:
            guarantee = Guarantee("consequence-exact").despite(*trims)
    return guarantee.on(stored, root_only=options.imports == "exclude")


def _module(scope: Scope, terms: Array, type: ModuleType, options: ModuleOptions) -> Array:
    without = 0 if options.individuals == "include" else ASSERTION
    module = scope.module(terms, type, without)
    if options.individuals not in _ASSERTIONS:
        return module.axiom_ids
    assertions, _ = _split(scope, _ASSERTIONS[options.individuals](scope, module.entity_ids))
    # An individual that was asked for keeps what is asserted of it, and its types keep their meaning.
    own = _own_assertions(scope, terms)
    if len(own):
        module = scope.module(distinct(terms, scope.stored.signatures.take(own).values), type, without)
    return distinct(module.axiom_ids, assertions, own)


def _own_assertions(scope: Scope, terms: Array) -> Array:
    own, _ = _split(scope, trimming.assertions_on(scope, scope.entities(terms)))
    return thesauri.without_other_concepts(scope.stored, own, terms)


def _mireot(scope: Scope, lower: Array, upper: Array, branches: Array, options: ModuleOptions) -> list[Axiom]:
    intermediates = options.intermediates != "none"
    above = mireot.ancestors(scope, lower, upper, intermediates)
    below = mireot.descendants(scope, branches, intermediates)
    if options.intermediates == "minimal":
        above = trimming.without_only_parents(above, scope.entities(distinct(lower, upper)))
        below = trimming.without_only_parents(below, scope.entities(branches))
    return list(dict.fromkeys(above + below))


def _split(scope: Scope, axioms: Sequence[Axiom]) -> tuple[Array, list[Axiom]]:
    """The ids of the axioms that the source states, and the other axioms."""
    known = scope.axiom_ids
    ids = np.array([known[axiom] for axiom in axioms if axiom in known], np.int32)
    return distinct(ids), [axiom for axiom in axioms if axiom not in known]
