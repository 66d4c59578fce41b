"""Everything about one term, and the roots of the hierarchy."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import Field

from ontocarve.embedding.part_whole import part_whole_properties
from ontocarve.operations.classifications import classification_of
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.parsed import AXIOMS_FILE
from ontocarve.operations.requests import Fields, Paged
from ontocarve.operations.results import Deprecation, OntologyRef, Page, Result, Row, Term
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array, Ragged, distinct, distinct_rows
from ontocarve.owl.hierarchy import Hierarchy, told_superclasses
from ontocarve.owl.names import local_name
from ontocarve.owl.shapes import Shapes
from ontocarve.owl.skos import is_concept
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.vocabulary import OBO_IN_OWL, SKOS, SNOMED, SYNONYM_PROPERTIES
from ontocarve.reasoning.el.classification import Classification

_CROSS_REFERENCES = (
    OBO_IN_OWL + "hasDbXref",
    *(f"{SKOS}{degree}Match" for degree in ("exact", "close", "broad", "narrow", "related")),
)
_ROLE_GROUP = ex.ObjectProperty(SNOMED + "609096000")
_UNGROUPED = -1


class TermQuestion(Fields):
    term: str = Field(
        kw_only=False,
        min_length=1,
        max_length=2000,
        description="An IRI, CURIE or label.",
        examples=["Football"],
    )
    inverse: bool = Field(
        default=True, description="False leaves out `inverse_relations`, which may be many."
    )


class Synonym(Row):
    text: str
    property: str = Field(description="The local name of the property, such as `hasExactSynonym`.")


class Relation(Row):
    property: Term
    term: Term


class Relative(Term):
    children: int = Field(description="How many it has.")
    parts: int


class WholeTerm(Result):
    iri: str
    curie: str | None
    label: str | None
    kind: str
    definition: str | None
    synonyms: list[Synonym]
    cross_references: list[str]
    deprecated: bool
    replaced_by: list[Term]
    consider: list[Term]
    parents: list[Relative] = Field(description="Direct and inferred. Of an individual, its types.")
    children: list[Relative]
    equivalents: list[Term]
    unsatisfiable: bool
    complete: bool = Field(description="Whether the parents and children are known to lack none.")
    relations: list[Relation] = Field(description="What its own axioms link it to.")
    inverse_relations: list[Relation] = Field(description="The terms whose axioms link them to it.")
    wholes: list[Relative] = Field(description="The terms of `relations` that it is part of.")
    parts: list[Relative]
    ontology: OntologyRef


@operation("lookup", "term", TermQuestion, derives=True)
def get_term(ontology: OpenOntology, request: TermQuestion) -> WholeTerm:
    """A term with its texts, its place in the inferred hierarchy, and its relations in both directions.

    >>> [parent.label for parent in leisure.get_term("football").parents]
    ['ball game', 'team sport']
    """
    stored, term = ontology.stored, ontology.terms.resolve_one(request.term)
    classification, links = classification_of(ontology), ontology.opened(_Links)
    is_class, is_empty = isinstance(stored.entity(term), ex.Class), term in classification.unsatisfiable

    relatives = partial(_relatives, ontology, classification)

    def relations(rows: Array) -> list[Relation]:
        found = (Relation(property=ontology.term(r), term=ontology.term(other)) for r, other in rows.tolist())
        return sorted(found, key=lambda each: (str(each.property).casefold(), str(each.term).casefold()))

    # Properties, SKOS concepts and unsatisfiable classes have only the parents that are stated.
    parents = NO_IDS if classification.is_class[term] else Hierarchy.of(stored).parents[term]
    same = classification.equivalents([term]) if is_class else NO_IDS
    successors = Deprecation.of(ontology.term(term), ontology.terms, term)
    return WholeTerm(
        **ontology.terms.describe(term),
        definition=stored.definition(term),
        synonyms=[
            Synonym(text=text, property=local_name(iri))
            for iri in SYNONYM_PROPERTIES
            for text in sorted(set(stored.values(term, [iri])))
        ],
        cross_references=sorted(set(stored.values(term, _CROSS_REFERENCES))),
        deprecated=bool(stored.deprecated[term]),
        replaced_by=successors.replaced_by,
        consider=successors.consider,
        parents=relatives(parents if len(parents) else classification.parents(term)),
        children=relatives(_children(ontology, classification, term)),
        equivalents=[ontology.term(each) for each in same.tolist() if each != term],
        unsatisfiable=is_empty,
        complete=classification.hierarchy_complete if is_class else classification.complete,
        relations=relations(links.rows[links.outgoing[term]][:, [1, 2]]),
        inverse_relations=relations(
            links.rows[links.incoming[term] if request.inverse else NO_IDS][:, [1, 0]]
        ),
        wholes=relatives(links.wholes[term]),
        parts=relatives(links.parts[term]),
        ontology=ontology.ref,
    )


@operation("lookup", "roots", Paged, derives=True)
def list_roots(ontology: OpenOntology, request: Paged) -> Page[Relative]:
    """The classes and SKOS concepts with no parent, but for deprecated ones. Those with children come first.

    >>> "sport" in [root.label for root in leisure.roots()]
    True
    """
    stored, classification = ontology.stored, classification_of(ontology)
    concepts = np.flatnonzero(is_concept(stored))
    if len(concepts):
        concepts = concepts[Hierarchy.of(stored).is_root[concepts]]
    tops = distinct(classification.highest(np.flatnonzero(classification.is_class)), concepts)
    roots = sorted(
        _relatives(ontology, classification, tops[~stored.deprecated[tops]]),
        key=lambda each: not each.children,
    )
    return Page[Relative].of(request, request.part_of(roots), len(roots))


def _children(ontology: OpenOntology, classification: Classification, entity_id: int) -> Array:
    if classification.is_class[entity_id] or ontology.stored.entity(entity_id) == ex.THING:
        return classification.children(entity_id)
    return Hierarchy.of(ontology.stored).children[entity_id]


def _relatives(ontology: OpenOntology, classification: Classification, ids: Array) -> list[Relative]:
    parts = ontology.opened(_Links).parts
    found = (
        Relative(
            **ontology.terms.describe(each),
            children=len(_children(ontology, classification, each)),
            parts=len(parts[each]),
        )
        for each in ids.tolist()
    )
    return sorted(found, key=lambda each: str(each).casefold())


class _Links:
    """The stated (A, r, B) of an ontology. Those in SNOMED CT's role groups count as the concept's own."""

    def __init__(self, folder: Path) -> None:
        stored = StoredOntology(folder / AXIOMS_FILE)
        found, count = Shapes.of(stored).matches(_linked, 4), stored.entity_count
        direct = np.isin(found[:, 4], [_UNGROUPED, *stored.find_all([_ROLE_GROUP])])
        self.rows = rows = distinct_rows(found[direct, 1:4])[0]
        self.outgoing, self.incoming = (
            Ragged.grouped(rows[:, end], np.arange(len(rows)), count) for end in (0, 2)
        )
        parthood = rows[np.isin(rows[:, 1], part_whole_properties(stored))]
        self.wholes = Ragged.of_pairs(parthood[:, 0], parthood[:, 2], count)
        self.parts = self.wholes.transposed(count)


def _linked(axiom: ax.Axiom) -> Iterator[tuple[ex.Entity | int, ...]]:
    match axiom:
        case ax.ObjectPropertyAssertion(ex.Entity() as r, ex.Entity() as subject, ex.Entity() as value):
            yield subject, r, value, _UNGROUPED
    for a, above in told_superclasses(axiom):
        match above:
            case ex.ObjectSomeValuesFrom(ex.Entity() as r, ex.Class() as b):
                yield a, r, b, _UNGROUPED
            case ex.ObjectSomeValuesFrom(
                ex.Entity() as group, ex.ObjectSomeValuesFrom(ex.Entity() as r, ex.Class() as b)
            ):
                yield a, r, b, group
