"""Finding an ontology's embedding and term sets, and the ranker that is built on them."""

from collections.abc import Sequence
from functools import cache

from ontocarve.embedding.index import Embedding
from ontocarve.operations.errors import NotFound
from ontocarve.operations.ontology import OpenOntology, Product
from ontocarve.operations.set_storage import StoredSet
from ontocarve.owl.errors import InputError
from ontocarve.selection.methods import LOGICAL_METHODS, Method
from ontocarve.selection.ranker import Ranker
from ontocarve.selection.set_votes import KnownSets


def find_embedding(ontology: OpenOntology, embedding_id: str | None) -> Product:
    """The ready embedding with this id, or else the default one."""
    found = ontology.product("embedding", embedding_id) if embedding_id else ontology.default_embedding(True)
    if found is None or found.ontology_id != ontology.id:
        raise NotFound("embedding of this ontology", embedding_id or "")
    return found.require_ready()


def open_embedding(ontology: OpenOntology, embedding: Product) -> Embedding:
    return ontology.opened(Embedding.open, embedding.require_ready())


def open_ranker(
    ontology: OpenOntology, embedding_id: str | None, method: Method, with_sets: bool
) -> tuple[Ranker, Product | None]:
    """The logical methods work without an embedding, if none is ready and none was named."""
    sets = known_sets(ontology) if with_sets else None
    locality = ontology.index if method == "star-modularization" else None
    if embedding_id is None and method in LOGICAL_METHODS and not ontology.default_embedding(False):
        return Ranker(ontology.stored, None, sets, locality), None
    embedding = find_embedding(ontology, embedding_id)
    ranker = Ranker(ontology.stored, open_embedding(ontology, embedding), sets, locality)
    if method != "meta-svdd":
        return ranker, embedding
    # Training the network is slow, so the ranker is reused until the sets change.
    return ontology.remembered("meta-svdd", sets, lambda: ranker, embedding), embedding


def chosen_sets(ontology: OpenOntology, set_ids: Sequence[str] | None) -> list[StoredSet]:
    """The ontology's sets with these ids, or all of its sets. There is at least one."""
    found = {each.id: each for each in ontology.sets.listed()[0]}
    if missing := [set_id for set_id in set_ids or () if set_id not in found]:
        raise NotFound("term set of this ontology", missing[0])
    if not found:
        raise InputError("no_term_sets", "The ontology has no term set. Create one, or import its subsets.")
    return [found[set_id] for set_id in dict.fromkeys(set_ids or found)]


def as_known_sets(ontology: OpenOntology, sets: Sequence[StoredSet]) -> KnownSets:
    """The sets as entity ids. A punned IRI stands for its class, if it has one."""
    stored = ontology.stored
    find = cache(lambda iri: stored.iris.equal_to(iri)[:1])
    members = [[entity_id for iri in each.members for entity_id in find(iri)] for each in sets]
    return KnownSets.of([each.name for each in sets], members, stored.entity_count)


def known_sets(ontology: OpenOntology) -> KnownSets:
    """All of an ontology's sets. They are read again only after one has changed."""
    sets = ontology.sets
    return ontology.remembered("sets", sets.state(), lambda: as_known_sets(ontology, sets.listed()[0]))
