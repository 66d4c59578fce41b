"""Looking inside a fragment: its axioms, its hierarchy, and why they are there."""

from functools import cache
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ontocarve.extraction.folder import OpenFragment
from ontocarve.extraction.reasons import NONE
from ontocarve.operations.axioms import ShownAxiom, require_axiom, shown
from ontocarve.operations.fragments import Fragment, open_fragment
from ontocarve.operations.ontology import Subresource
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import ENTITY_TYPE_OF, Fields, Kind, Paged
from ontocarve.operations.results import Page, Result, Row, Term, in_batches
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.hierarchy import Hierarchy
from ontocarve.owl.skos import is_concept

_MOST_RECOUNTED = 20

TermName = Annotated[str, Field(min_length=1, description="An IRI, CURIE, local name or label.")]


class AxiomsRequest(Paged):
    term: TermName | None = None


class HierarchyRequest(Paged):
    parent: TermName | None = None
    kind: Kind | None = Field(
        default=None, description="The kind of the roots. By default, classes or SKOS concepts."
    )
    order: Literal["label", "requested"] = Field(
        default="label", description="`requested` puts first those with the most requested terms below them."
    )


class WhyRequest(Fields):
    term: TermName | None = Field(default=None, kw_only=False, examples=["Football"])
    axiom: int | None = Field(default=None, ge=0, description="An `id` from `/axioms`.")


class NumberedAxiom(ShownAxiom):
    id: int = Field(description="Its number in this fragment.")


class Branch(Term):
    children: int
    requested: bool
    requested_below: int = Field(description="How many requested terms are its descendants.")


class ChainLink(Row):
    axiom: NumberedAxiom
    because: Term | None = Field(description="The term that brought the axiom in; null if it needed none.")


class Explanation(Result):
    reason: Literal["requested", "chain", "unconditional", "unconnected"] = Field(
        description="`chain` ends at a requested term, `unconditional` at an axiom that is in the module of "
        "every signature. `unconnected` has no chain, as for an annotation property."
    )
    chain: list[ChainLink] = Field(description="From the term or axiom backwards.")
    requested: Term | None = Field(description="Where the chain ends.")


class Contribution(Term):
    axioms: int = Field(description="The logical axioms whose chain ends at this term.")
    entities: int = Field(description="The number of terms that those axioms brought in.")
    removable: int | None = Field(
        description=f"How many axioms would go if this term alone were dropped. Given for the first "
        f"{_MOST_RECOUNTED} items of a page, for untrimmed locality modules."
    )


@operation("lookup", "axioms", AxiomsRequest, on=Fragment.kind)
def list_fragment_axioms(part: Subresource, request: AxiomsRequest) -> Page[NumberedAxiom]:
    """The fragment's logical axioms in Manchester syntax. With `term`, only those that mention it.

    >>> "football SubClassOf 'team sport'" in [each.manchester for each in football.axioms(term="football")]
    True
    """
    fragment = open_fragment(part)
    ids = np.arange(fragment.stored.axiom_count)
    if request.term is not None:
        ids = fragment.stored.axioms_with(_find(part, request.term))
    items = in_batches(request.part_of(ids), lambda some: _numbered(fragment, some.tolist()))
    return Page[NumberedAxiom].of(request, items, len(ids))


@operation("lookup", "hierarchy", HierarchyRequest, on=Fragment.kind)
def browse_fragment_hierarchy(part: Subresource, request: HierarchyRequest) -> Page[Branch]:
    """The told children of `parent` or, without one, the roots, in the order of their labels.

    >>> [branch.label for branch in football.hierarchy(parent="team sport")]
    ['basketball', 'football', 'rugby']
    """
    fragment = open_fragment(part)
    stored, requested = fragment.stored, set(fragment.signature_ids.tolist())
    tree = Hierarchy.of(stored)
    if request.parent is None:
        ids = stored.ids_of(ENTITY_TYPE_OF[request.kind or "class"])
        if not request.kind and (concepts := is_concept(stored))[fragment.signature_ids].any():
            ids = np.union1d(np.flatnonzero(concepts), np.intersect1d(ids, fragment.signature_ids))
        ids = ids[tree.is_root[ids]]
    else:
        ids = tree.children.take(_find(part, request.parent)).values
    below = cache(lambda i: len(requested.intersection(tree.descendants([i]).tolist()) - {i}))
    ordered = sorted(ids.tolist(), key=lambda i: (stored.label(i) or stored.iris[i]).casefold())
    if request.order == "requested":
        ordered.sort(key=lambda i: below(i) + (i in requested), reverse=True)

    def branch(i: int) -> Branch:
        return Branch(
            **fragment.describe(i),
            children=len(tree.children[i]),
            requested=i in requested,
            requested_below=below(i),
        )

    return Page[Branch].over(request, ordered, branch)


@operation("lookup", "why", WhyRequest, on=Fragment.kind)
def explain_fragment(part: Subresource, request: WhyRequest) -> Explanation:
    """Why a term or an axiom is here: the chain of axioms back to a requested term.

    >>> football.why("sport").requested.label
    'football'
    """
    fragment = open_fragment(part)
    if request.term is not None and request.axiom is None:
        ids = _find(part, request.term).tolist()
        if asked := np.intersect1d(ids, fragment.signature_ids).tolist():
            return Explanation(reason="requested", chain=[], requested=Term(**fragment.describe(asked[0])))
        links = next(filter(None, map(fragment.reasons.of_entity, ids)), [])
    elif request.term is not None or request.axiom is None:
        raise InputError("term_or_axiom", "Give either `term` or `axiom`.")
    else:
        require_axiom(fragment, request.axiom)
        links = fragment.reasons.of_axiom(request.axiom)
    causes = [None if link.cause == NONE else Term(**fragment.describe(link.cause)) for link in links]
    axioms = _numbered(fragment, [link.axiom_id for link in links])
    return Explanation(
        reason="unconnected" if not links else "chain" if causes[-1] else "unconditional",
        chain=[ChainLink(axiom=each, because=cause) for each, cause in zip(axioms, causes, strict=True)],
        requested=causes[-1] if links else None,
    )


@operation("lookup", "contributions", Paged, on=Fragment.kind)
def list_fragment_contributions(part: Subresource, request: Paged) -> Page[Contribution]:
    """How much each requested term brings into the fragment, largest first.

    >>> [term.label for term in football.contributions()]
    ['football']
    """
    fragment = open_fragment(part)
    ranked = fragment.reasons.contributions()
    items = (
        Contribution(
            **fragment.describe(entity_id),
            axioms=axioms,
            entities=entities,
            removable=fragment.reasons.removable(entity_id) if place < _MOST_RECOUNTED else None,
        )
        for place, (entity_id, axioms, entities) in enumerate(request.part_of(ranked))
    )
    return Page[Contribution].of(request, items, len(ranked))


def _numbered(fragment: OpenFragment, axiom_ids: list[int]) -> list[NumberedAxiom]:
    axioms = zip(axiom_ids, fragment.stored.axioms(axiom_ids), strict=True)
    return [NumberedAxiom(**vars(shown(fragment, axiom)), id=axiom_id) for axiom_id, axiom in axioms]


def _find(part: Subresource, term: str) -> Array:
    """The fragment's ids for a term. Names are resolved in the source; a helper has only an IRI."""
    stored, source = open_fragment(part).stored, part.ontology
    ids = stored.with_iris([term])
    if not len(ids):
        ids = stored.with_iris([source.stored.iris[source.terms.resolve_one(term)]])
    if not len(ids):
        raise InputError("not_in_fragment", f'"{term[:200]}" is in the ontology, but not in this fragment.')
    return ids
