"""Listing, downloading, measuring, comparing and re-running fragments."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, Field

from ontocarve.api.downloads import DOWNLOAD, WantedFile, download
from ontocarve.api.fragments import BasicMetrics, FragmentResource, ShownAxiom, TheFragment, fragments, shown
from ontocarve.api.models import Body, Id, Page
from ontocarve.api.openapi import EXAMPLE_ID
from ontocarve.api.parameters import Paging, TheStore, Wait
from ontocarve.api.routing import Router
from ontocarve.api.streaming import in_batches, streamed_page
from ontocarve.extraction.comparison import Direction, Section, changes
from ontocarve.owl.errors import InputError
from ontocarve.store.fragments import KIND, open_fragment
from ontocarve.store.reruns import rerun

router = Router("fragments")
fragments.add_routes(router)


class Metrics(BasicMetrics):
    intra_distance: float = Field(description="The sum of the path lengths of all connected pairs of terms.")
    cohesion: float = Field(
        description="The mean of 1 / path length over all pairs; 0 for an unconnected one."
    )
    sampled_from: int | None = Field(
        description="Null if those two are exact, or else the number of terms that they were estimated from."
    )


class Change(ShownAxiom):
    change: Direction
    section: Section


class Tally(BaseModel):
    added: int
    removed: int


class Changes(Page[Change]):
    since: str
    counts: dict[Section, Tally]


class RerunRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"ontology": "example"}]})

    ontology: Id | None = Field(
        None, description="An id or name. By default, the newest upload of the same name."
    )


@router.get("/v1/fragments/{id}/content", **DOWNLOAD)
def download_fragment(
    store: TheStore, resource: FragmentResource, fragment: TheFragment, wanted: WantedFile
) -> Response:
    """The fragment in any syntax. Protégé can open or import this URL."""
    stored = fragment.stored
    size = stored.entity_count + stored.axiom_count + len(stored.assertions.values)
    return download(store, resource, wanted, size, fragment.document)


@router.get("/v1/fragments/{id}/metrics", response_model=Metrics)
def measure_fragment(resource: FragmentResource, fragment: TheFragment) -> dict[str, Any]:
    """Size, inherent richness, intra-distance and cohesion."""
    return resource.result["metrics"] | fragment.paths._asdict()


@router.get("/v1/fragments/{id}/changes", response_model=Changes)
def compare_fragments(
    store: TheStore,
    resource: FragmentResource,
    fragment: TheFragment,
    window: Paging,
    since: Annotated[
        Id | None,
        Query(
            description="Any other fragment's id. By default, the one that this is a re-run of.",
            examples=[EXAMPLE_ID],
        ),
    ] = None,
) -> Response:
    """The terms, logical axioms and annotations that this fragment adds to another, or lacks."""
    since = since or resource.parameters.get("previous")
    if since is None:
        raise InputError("nothing_to_compare", "This fragment is not a re-run. Name another with ?since=ID.")
    earlier = open_fragment(store, store.catalogue.get(KIND, since))
    groups = changes(earlier.listings, fragment.listings)
    starts = list(accumulate((len(group.places) for group in groups), initial=0))
    counts: dict[Section, dict[Direction, int]] = {}
    for direction, listing, places in groups:
        counts.setdefault(listing.section, {"added": 0, "removed": 0})[direction] += len(places)

    def items() -> Iterator[dict[str, Any]]:
        for (direction, listing, places), start in zip(groups, starts, strict=False):
            first, last = (max(bound - start, 0) for bound in (window.offset, window.offset + window.limit))
            owner = fragment if direction == "added" else earlier
            for axiom in in_batches(places[first:last], listing.axioms):
                yield shown(owner, axiom) | {"change": direction, "section": listing.section}

    return streamed_page(window, items(), starts[-1], since=since, counts=counts)


@router.post("/v1/fragments/{id}/rerun", **fragments.creation)
def rerun_fragment(
    store: TheStore, resource: FragmentResource, body: RerunRequest, wait: Wait = 0
) -> Response:
    """Makes it again, for the same terms, from another upload. See the new one's `/changes`."""
    return fragments.created(store, rerun(store, resource, body.ontology), wait)
