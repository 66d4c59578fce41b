"""Measuring, comparing and re-running fragments."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

from pydantic import Field

from ontocarve.extraction.comparison import Direction, Section, changes
from ontocarve.extraction.request import TERM_LISTS
from ontocarve.operations.axioms import ShownAxiom, shown
from ontocarve.operations.errors import NotFound
from ontocarve.operations.fragments import Fragment, fragment_plan, open_fragment
from ontocarve.operations.ontology import Plan, Subresource
from ontocarve.operations.operation import creation, operation
from ontocarve.operations.products import NOTES
from ontocarve.operations.releases import (
    ReleaseRequest,
    TermChanges,
    compare_releases,
    release_of,
    with_suggestions,
)
from ontocarve.operations.requests import Fields, Id, Paged
from ontocarve.operations.results import Page, Result, Row, WithWarnings, in_batches
from ontocarve.operations.set_storage import Curation
from ontocarve.owl.errors import InputError
from ontocarve.owl.terms import warn


class Metrics(Result):
    size: int
    inherent_richness: float
    intra_distance: float = Field(description="The sum of the path lengths of all connected pairs of terms.")
    cohesion: float = Field(
        description="The mean of 1 / path length over all pairs; 0 for an unconnected one."
    )
    sampled_from: int | None = Field(
        description="Null if the two path measures are exact, or else the size of their sample."
    )


class Change(ShownAxiom):
    change: Direction
    section: Section


class ChangeCounts(Row):
    added: int
    removed: int


class Changes(Page[Change], WithWarnings):
    since: str
    counts: dict[Section, ChangeCounts]
    terms: TermChanges | None = Field(
        description="If the two come from different releases: what became of the earlier one's terms."
    )


class ChangesRequest(Paged):
    since: Id | None = Field(
        default=None,
        description="Any other fragment's id. By default, the one that this is a re-run of.",
        examples=["3f9c1b7e52a04d68c1aa"],
    )


@operation("lookup", "metrics", Fields, on=Fragment.kind)
def measure_fragment(part: Subresource, request: Fields) -> Metrics:
    """Size, inherent richness, intra-distance and cohesion.

    >>> 0 < football.measure().cohesion < 1
    True
    """
    return Metrics(**open_fragment(part).paths._asdict(), **part.product.result["metrics"])


@operation("lookup", "changes", ChangesRequest, on=Fragment.kind, derives=True)
def compare_fragments(part: Subresource, request: ChangesRequest) -> Changes:
    """The terms, logical axioms and annotations that this fragment adds to another, or lacks.

    >>> more = leisure.module(terms=["football", "futsal"], type="bot")
    >>> {change.change for change in more.changes(since=football)}
    {'added'}
    """
    fragment, since = open_fragment(part), request.since or part.product.parameters.get("previous")
    if since is None:
        raise InputError("nothing_to_compare", "This fragment is not a re-run. Name another in `since`.")
    other = Subresource(part.ontology, Fragment.kind, since)
    earlier = open_fragment(other)
    groups = changes(earlier.listings, fragment.listings)
    starts = list(accumulate((len(group.places) for group in groups), initial=0))
    counts: dict[Section, dict[Direction, int]] = {}
    for direction, listing, places in groups:
        counts.setdefault(listing.section, {"added": 0, "removed": 0})[direction] += len(places)

    def items() -> Iterator[Change]:
        for (direction, listing, places), start in zip(groups, starts, strict=False):
            first, last = (
                max(bound - start, 0) for bound in (request.offset, request.offset + request.limit)
            )
            owner = fragment if direction == "added" else earlier
            for axiom in in_batches(places[first:last], listing.axioms):
                yield Change(**vars(shown(owner, axiom)), change=direction, section=listing.section)

    return Changes.of(
        request, items(), starts[-1], since=since, counts=counts, terms=_term_changes(part, other)
    )


def _term_changes(part: Subresource, earlier: Subresource) -> TermChanges | None:
    if earlier.product.ontology_id == part.ontology.id:
        return None
    old, curation = part.ontology.other(earlier.product.ontology_id or ""), _curation(earlier)
    with suppress(NotFound):
        made_from = old.sets.get(earlier.product.parameters.get("term_set", ""))
        curation = replace(made_from.curation, members=curation.members)
    found, carried = compare_releases(old, part.ontology, curation)
    return with_suggestions(found, old, part.ontology, carried)


def _curation(fragment: Subresource) -> Curation:
    parameters = fragment.product.parameters
    selection = parameters.get("selection", {})
    members = sorted({iri for name in ("terms", "branch_from") for iri in parameters.get(name) or ()})
    return Curation(members, selection.get("seeds", []), selection.get("rejected", []))


@creation("rerun", ReleaseRequest, Fragment, on=Fragment.kind)
def rerun_fragment(part: Subresource, request: ReleaseRequest) -> Plan:
    """Makes the fragment again from another ontology, for the same terms. Seeds are not ranked again.

    >>> football.rerun(ontology=leisure).changes().total
    0
    """
    source, fragment = part.ontology, part.product
    ontology = release_of(source, request.ontology)
    parameters = fragment.parameters | {"previous": fragment.id, NOTES: {}}
    iris = {iri for name in TERM_LISTS for iri in parameters.get(name) or ()}
    # Lost terms stay in the lists, so a term that a later release brings back is found again.
    lost = {iri for iri in iris if not ontology.stored.iris.equal_to(iri)}
    parameters["unresolved"] = sorted(lost | (set(parameters["unresolved"]) - iris))
    found, _ = compare_releases(source, ontology, _curation(part))
    if counts := ", ".join(f"{len(terms):,} {name}" for name, terms in vars(found).items() if terms):
        warn(f"Of its terms, this release has {counts}. Its `changes` list them.")
    return fragment_plan(ontology, fragment.job, parameters, quick=fragment.job != "interpolant")
