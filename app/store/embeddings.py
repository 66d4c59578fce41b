"""Finding an ontology's embedding, and the ranker that is built on it."""

from pathlib import Path

from ontocarve.embedding.index import Embedding
from ontocarve.selection.methods import LOGICAL_METHODS, Method
from ontocarve.selection.ranker import Ranker
from ontocarve.store.errors import Conflict, NotFound
from ontocarve.store.fragments import locality_index
from ontocarve.store.ontologies import OpenOntology
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store
from ontocarve.store.term_sets import known_sets

KIND = "embedding"


def find_embedding(ontology: OpenOntology, embedding_id: str | None) -> Resource:
    """The ready embedding with this id. Without one, the upload's own, or else the oldest that is ready."""
    catalogue = ontology.store.catalogue
    if embedding_id is not None:
        named = catalogue.get(KIND, embedding_id)
        if named.ontology_id != ontology.id:
            raise NotFound(f"{KIND} of this ontology", embedding_id)
        return named.require_ready()
    found = catalogue.matching(KIND, ontology_id=ontology.id)
    if not found:
        raise Conflict(
            "no_embedding", f"The ontology has no embedding. POST /v1/ontologies/{ontology.id}/embeddings."
        )
    own = ontology.resource.awaited_id
    return min(found, key=lambda each: (each.status != "ready", each.ended, each.id != own)).require_ready()


def open_embedding(store: Store, embedding: Resource) -> Embedding:
    return store.opened(embedding.require_ready(), Embedding.open)


def open_ranker(
    ontology: OpenOntology, embedding_id: str | None, method: Method, with_sets: bool
) -> tuple[Ranker, Resource | None]:
    """A logical method goes on without an embedding if none is ready and none was named."""
    sets = known_sets(ontology) if with_sets else None
    locality = ontology.opened(locality_index) if method == "star-modularization" else None
    try:
        embedding = find_embedding(ontology, embedding_id)
    except Conflict:
        if embedding_id is not None or method not in LOGICAL_METHODS:
            raise
        return Ranker(ontology.stored, None, sets, locality), None
    ranker = Ranker(ontology.stored, open_embedding(ontology.store, embedding), sets, locality)
    if method != "meta-svdd":
        return ranker, embedding
    # A ranker keeps its network, which is worth keeping until the sets change.
    kept = ontology.store.opened(embedding, _kept_rankers)
    if not kept or kept[0].known_sets is not sets:
        kept[:] = [ranker]
    return kept[0], embedding


def _kept_rankers(_: Path) -> list[Ranker]:
    return []
