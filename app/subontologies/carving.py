"""A subontology (Del-Pinto, Schmidt, Gao and Kewley). Its supporting classes are primitive."""

from typing import NamedTuple, TypeGuard

import numpy as np

from ontocarve.extraction import thesauri
from ontocarve.extraction.fragment import Content
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, Ragged, distinct
from ontocarve.owl.closure import successors
from ontocarve.owl.stored import StoredOntology
from ontocarve.reasoning.el.classification import Classification
from ontocarve.reasoning.el.profile import is_plain_el
from ontocarve.reasoning.el.projection import Projection
from ontocarve.subontologies.definitions import disjoint_sets, own_axioms, property_axioms


class Subontology(NamedTuple):
    content: Content
    supporting: Array
    """The ids of its classes that were not asked for."""


def outline(stored: StoredOntology, signature: Array) -> tuple[Array, Array]:
    """The ids of the axioms that are stated again, and of all the entities. This needs no reasoning."""
    signature = thesauri.with_relatives(stored, signature, "star")
    axiom_ids = own_axioms(stored, signature[~stored.built_in[signature]])
    stated = stored.axioms_with(thesauri.concepts_among(stored, signature))
    axiom_ids = thesauri.without_other_concepts(stored, distinct(axiom_ids, stated), signature)
    entity_ids = distinct(signature, stored.signatures.take(axiom_ids).values)
    axiom_ids = distinct(axiom_ids, property_axioms(stored, entity_ids))
    return axiom_ids, distinct(entity_ids, stored.signatures.take(axiom_ids).values)


def carve(classification: Classification, signature: Array) -> Subontology:
    from ontocarve.reasoning.el.reduction import without_redundant

    stored = classification.stored
    own_ids, entity_ids = outline(stored, signature)
    classes = entity_ids[stored.is_kind(entity_ids, ex.Class) & ~stored.built_in[entity_ids]]
    focus, projection = np.intersect1d(classes, signature), Projection(classification, entity_ids)
    empty = set(map(projection.entity, np.intersect1d(focus, classification.unsatisfiable).tolist()))
    # The inferred hierarchy takes the place of the stated one.
    own = [axiom for axiom in stored.axioms(own_ids) if not _is_parent(axiom) or axiom.sub in empty]
    axioms = [
        *own,
        *projection.hierarchy(),
        *projection.property_hierarchy(),
        *_types(projection),
        *_disjointness(projection, classes, own_ids),
    ]
    known = set(axioms)
    relations = [axiom for axiom in projection.relations(focus) if axiom not in known]
    axioms += without_redundant(relations, filter(is_plain_el, axioms)) if relations else []

    # What the source states too keeps its annotations.
    stated_ids = distinct(own_ids, projection.stated())
    stated = dict(zip(stored.axioms(stated_ids), stated_ids.tolist(), strict=True))
    axiom_ids = distinct(np.array([stated[axiom] for axiom in axioms if axiom in stated], np.int32))
    derived = [axiom for axiom in dict.fromkeys(axioms) if axiom not in stated]
    return Subontology(Content(axiom_ids, entity_ids, derived), np.setdiff1d(classes, focus))


def _is_parent(axiom: ax.Axiom) -> TypeGuard[ax.SubClassOf]:
    match axiom:
        case ax.SubClassOf(ex.Class() as child, ex.Class()):
            return child != ex.THING
    return False


def _types(projection: Projection) -> list[ax.Axiom]:
    individuals, entity = projection.individuals, projection.entity
    types: Ragged = projection.above(individuals, projection.classes)
    pairs = zip(types.values.tolist(), individuals[types.rows()].tolist(), strict=True)
    return [ax.ClassAssertion(entity(named), entity(individual)) for named, individual in pairs]


def _disjointness(projection: Projection, classes: Array, own_ids: Array) -> list[ax.Axiom]:
    """The source's other disjointness axioms, cut down to the classes of the subontology."""
    rows = disjoint_sets(projection.stored, classes)
    members = successors((int(axiom), int(named)) for axiom, named in rows[~np.isin(rows[:, 0], own_ids)])
    return [ax.DisjointClasses(tuple(map(projection.entity, ids))) for ids in members.values() if ids[1:]]
