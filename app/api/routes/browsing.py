"""Looking inside a fragment: its axioms, its hierarchy, and why they are there."""

from typing import Annotated, Any, Literal

import numpy as np
from fastapi import Query, Response
from pydantic import BaseModel, Field

from ontocarve.api.fragments import FragmentResource, ShownAxiom, TheFragment, shown
from ontocarve.api.models import ENTITY_TYPE_OF, Kind, Page, Term
from ontocarve.api.parameters import Paging, TheStore
from ontocarve.api.routing import Router
from ontocarve.api.streaming import in_batches, streamed_page
from ontocarve.extraction.folder import OpenFragment
from ontocarve.extraction.modules import ids_of_iris
from ontocarve.extraction.reasons import NONE
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.errors import InputError
from ontocarve.store.ontologies import open_ontology
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store

router = Router("fragments")

_MOST_RECOUNTED = 20
_TERM = "An IRI, CURIE, local name or label."

TermQuery = Annotated[str | None, Query(min_length=1, description=_TERM)]


class NumberedAxiom(ShownAxiom):
    id: int = Field(description="Its number in this fragment.")


class Branch(Term):
    children: int
    requested: bool


class Link(BaseModel):
    axiom: NumberedAxiom
    because: Term | None = Field(description="The term that brought the axiom in; null if it needed none.")


class Explanation(BaseModel):
    reason: Literal["requested", "chain", "unconditional", "unconnected"] = Field(
        description="`chain` ends at a requested term, `unconditional` at an axiom that is in the module of "
        "every signature. `unconnected` has no chain, as for an annotation property."
    )
    chain: list[Link] = Field(description="From the term or axiom backwards.")
    requested: Term | None = Field(description="Where the chain ends.")


class Contribution(Term):
    axioms: int = Field(description="The logical axioms whose chain ends at this term.")
    entities: int = Field(description="The terms that those brought in.")
    removable: int | None = Field(
        description=f"How many axioms would go if this term alone were dropped. Given for the first "
        f"{_MOST_RECOUNTED} items of a page, for untrimmed locality modules."
    )


@router.get("/v1/fragments/{id}/axioms", response_model=Page[NumberedAxiom])
def list_fragment_axioms(
    store: TheStore, resource: FragmentResource, fragment: TheFragment, window: Paging, term: TermQuery = None
) -> Response:
    """Its logical axioms in Manchester syntax with labels; with `term`, those that mention it."""
    ids = np.arange(fragment.stored.axiom_count)
    if term is not None:
        ids = distinct(fragment.stored.mentions.take(_find(store, resource, fragment, term)).values)
    return streamed_page(
        window, in_batches(window.of(ids), lambda some: _numbered(fragment, some.tolist())), len(ids)
    )


@router.get("/v1/fragments/{id}/hierarchy", response_model=Page[Branch])
def browse_fragment_hierarchy(
    store: TheStore,
    resource: FragmentResource,
    fragment: TheFragment,
    window: Paging,
    parent: TermQuery = None,
    kind: Annotated[Kind, Query(description="Of the roots.")] = "class",
) -> Response:
    """The told children of `parent` or, without one, the roots, in the order of their labels."""
    stored, tree, requested = fragment.stored, fragment.tree, set(fragment.signature_ids.tolist())
    if parent is None:
        ids = tree.roots(ENTITY_TYPE_OF[kind])
    else:
        ids = tree.children.take(_find(store, resource, fragment, parent)).values
    ordered = sorted(ids.tolist(), key=lambda i: (stored.label(i) or stored.iris[i]).casefold())
    items = (
        {**fragment.describe(i), "children": len(tree.children[i]), "requested": i in requested}
        for i in window.of(ordered)
    )
    return streamed_page(window, items, len(ordered))


@router.get("/v1/fragments/{id}/why", response_model=Explanation)
def explain_fragment(
    store: TheStore,
    resource: FragmentResource,
    fragment: TheFragment,
    term: Annotated[str | None, Query(min_length=1, description=_TERM, examples=["Football"])] = None,
    axiom: Annotated[int | None, Query(ge=0, description="An `id` from `/axioms`.")] = None,
) -> dict[str, Any]:
    """Why a term or an axiom is here: the chain of axioms back to a requested term."""
    if term is not None and axiom is None:
        ids = _find(store, resource, fragment, term).tolist()
        if asked := np.intersect1d(ids, fragment.signature_ids).tolist():
            return {"reason": "requested", "chain": [], "requested": fragment.describe(asked[0])}
        links = next(filter(None, map(fragment.reasons.of_entity, ids)), [])
    elif term is not None or axiom is None:
        raise InputError("term_or_axiom", "Give either `term` or `axiom`.")
    elif axiom < fragment.stored.axiom_count:
        links = fragment.reasons.of_axiom(axiom)
    else:
        detail = f"The fragment has {fragment.stored.axiom_count} logical axioms, numbered from 0."
        raise InputError("not_in_fragment", detail)
    causes = [None if link.cause == NONE else fragment.describe(link.cause) for link in links]
    axioms = _numbered(fragment, [link.axiom_id for link in links])
    return {
        "reason": "unconnected" if not links else "chain" if causes[-1] else "unconditional",
        "chain": [{"axiom": each, "because": cause} for each, cause in zip(axioms, causes, strict=True)],
        "requested": causes[-1] if links else None,
    }


@router.get("/v1/fragments/{id}/contributions", response_model=Page[Contribution])
def list_fragment_contributions(fragment: TheFragment, window: Paging) -> Response:
    """The requested terms, those that bring in the most first."""
    ranked = fragment.reasons.contributions()
    items = (
        {
            **fragment.describe(entity_id),
            "axioms": axioms,
            "entities": entities,
            "removable": fragment.reasons.removable(entity_id) if place < _MOST_RECOUNTED else None,
        }
        for place, (entity_id, axioms, entities) in enumerate(window.of(ranked))
    )
    return streamed_page(window, items, len(ranked))


def _numbered(fragment: OpenFragment, axiom_ids: list[int]) -> list[dict[str, Any]]:
    axioms = zip(axiom_ids, fragment.stored.axioms(axiom_ids), strict=True)
    return [shown(fragment, axiom) | {"id": axiom_id} for axiom_id, axiom in axioms]


def _find(store: Store, resource: Resource, fragment: OpenFragment, term: str) -> Array:
    """The fragment's entities for a term. A helper has only its IRI; other names are the source's."""
    ids = ids_of_iris(fragment.stored, [term])
    if not len(ids):
        source = open_ontology(store, resource.ontology_id or "")
        ids = ids_of_iris(fragment.stored, [source.stored.iris[source.terms.resolve_one(term)]])
    if not len(ids):
        raise InputError("not_in_fragment", f'"{term[:200]}" is in the ontology, but not in this fragment.')
    return ids
