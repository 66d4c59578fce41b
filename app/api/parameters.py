"""Parameters that many routes take. Routes are plain `def`s, which FastAPI runs in threads."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request

from ontocarve.operations.requests import Paged
from ontocarve.store.ontologies import OpenUpload, open_ontology
from ontocarve.store.store import Store

LONGEST_WAIT = 3600


# These two are async only to spare a hop to a thread.
async def _store(request: Request) -> Store:
    return request.app.state.store


async def _window(
    limit: Annotated[int, Query(ge=0, description="Any size, so that one call can return everything.")] = 100,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Paged:
    return Paged(limit=limit, offset=offset)


TheStore = Annotated[Store, Depends(_store)]
Paging = Annotated[Paged, Depends(_window)]
Wait = Annotated[
    float,
    Query(
        ge=0,
        allow_inf_nan=False,
        description=f"Seconds to hold the reply for it to end; {LONGEST_WAIT} at most.",
    ),
]
OntologyPath = Annotated[
    str, Path(description="An ontology's id, or a name for its newest ready upload.", examples=["example"])
]


def _ontology(store: TheStore, o: OntologyPath) -> OpenUpload:
    return open_ontology(store, o)


TheOntology = Annotated[OpenUpload, Depends(_ontology)]
"""The parsed ontology that `{o}` names."""
