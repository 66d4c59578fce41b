"""From a request with seeds to its ranking and its signature."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from pydantic import Field

from ontocarve.embedding.text import EMBEDDED_KINDS
from ontocarve.operations.errors import refuse_overlap
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.products import WithParameters
from ontocarve.operations.rankers import open_ranker
from ontocarve.operations.requests import ENTITY_TYPE_OF
from ontocarve.operations.results import Row, Term, Unresolved
from ontocarve.operations.seeds import RankingFields, SignatureFields
from ontocarve.owl.arrays import NO_IDS, Array, distinct
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Class, Entity, NamedIndividual, ObjectProperty
from ontocarve.owl.search import Kinds
from ontocarve.owl.skos import is_concept
from ontocarve.owl.stored import KIND_CODES
from ontocarve.selection import filters
from ontocarve.selection.methods import LEARNING_METHODS
from ontocarve.selection.phrases import terms_for
from ontocarve.selection.ranker import Query
from ontocarve.selection.ranking import Ranking
from ontocarve.selection.topic import Topic


class EmbeddingRef(Row):
    id: str
    model: str


class PhraseTerms(Row):
    phrase: str
    terms: list[Term] = Field(description="The seeds that it stood for.")


class Selected(WithParameters):
    """Its `parameters` are the request with its defaults, and IRIs for its terms."""

    embedding: EmbeddingRef | None
    phrases: list[PhraseTerms]
    unresolved: Unresolved


class Selection:
    """A request with its terms resolved."""

    def __init__(
        self, ontology: OpenOntology, request: RankingFields, force: bool, with_sets: bool = False
    ) -> None:
        self.ontology, self._request, self._force = ontology, request, force
        self._kinds = [ENTITY_TYPE_OF[kind] for kind in request.kinds or ["class"]]
        self._resolved: dict[str, Array] = {}
        self.unresolved: list[str] = []
        seeds, accepted, rejected = map(self._embedded, ("seeds", "accepted", "rejected"))
        self._among = (
            self._like(seeds) if request.kinds is None else filters.live(ontology.stored, self._kinds)
        )
        self.ranker, self._embedding = open_ranker(
            ontology, request.embedding, request.method, with_sets or request.method in LEARNING_METHODS
        )
        if request.part_whole is not None:
            part_whole = distinct(self.resolve("part_whole", [ObjectProperty]))
            self.ranker = replace(self.ranker, part_whole=tuple(part_whole.tolist()))
        candidates = self._candidates()
        unrejected = candidates.copy()
        unrejected[rejected] = False
        self._phrases = (
            terms_for(ontology.stored, self.ranker.embedding, request.phrases, unrejected)
            if request.phrases
            else []
        )
        seeds = np.concatenate([seeds, *self._phrases])
        if not len(seeds):
            raise InputError(
                "no_seeds", "Give at least one of the ontology's terms in `seeds`.", terms=self.unresolved
            )
        both = np.intersect1d(np.concatenate([seeds, accepted]), rejected)
        refuse_overlap([ontology.stored.iris[term] for term in both], "wanted and rejected")
        self.query = Query(
            seeds, request.method, accepted, rejected, candidates, request.distance, request.depth
        )

    @cached_property
    def ranking(self) -> Ranking:
        return self.ranker.rank(self.query)

    @property
    def topic(self) -> Topic | None:
        """The topic that the default method finds. None for any other method."""
        return self.ranker.topic(self.query) if self.query.method == "blend" else None

    @property
    def parameters(self) -> dict[str, object]:
        iris = self.ontology.stored.iris
        resolved = {name: list(dict.fromkeys(iris[i] for i in ids)) for name, ids in self._resolved.items()}
        embedding = self._embedding and self._embedding.id
        return (
            self._request.model_dump(include=set(SignatureFields.model_fields))
            | resolved
            | {"embedding": embedding, "kinds": [kind.kind for kind in self._kinds]}
        )

    def echo(self) -> Selected:
        embedding, term = self._embedding, self.ontology.term
        return Selected(
            ontology=self.ontology.ref,
            embedding=EmbeddingRef(id=embedding.id, model=embedding.parameters["model"])
            if embedding
            else None,
            parameters=self.parameters,
            phrases=[
                PhraseTerms(phrase=phrase, terms=list(map(term, terms.tolist())))
                for phrase, terms in zip(self._request.phrases, self._phrases, strict=True)
            ],
            unresolved=self.unresolved,
        )

    def resolve(self, field: str, kinds: Kinds = None) -> Array:
        found = self.ontology.terms.resolve(getattr(self._request, field), kinds, force=self._force)
        self.unresolved.extend(found.unresolved)
        self._resolved[field] = np.array(found.ids, np.int64)
        return self._resolved[field]

    def _embedded(self, field: str) -> Array:
        """Resolves a field's terms. For a punned IRI it picks one kind, preferably one that is ranked."""
        stored = self.ontology.stored
        chosen: dict[str, int] = {}
        for term in self.resolve(field, EMBEDDED_KINDS).tolist():
            entity = stored.entity(term)
            if stored.built_in[term]:
                raise InputError(
                    "built_in_term", f"{entity.iri} is part of OWL, and says nothing of a topic."
                )
            if entity.iri not in chosen or type(stored.entity(chosen[entity.iri])) not in self._kinds:
                chosen[entity.iri] = term
        self._resolved[field] = np.array(list(chosen.values()), np.int64)
        return self._resolved[field]

    def _like(self, seeds: Array) -> Array:
        """The terms to rank by default: a thesaurus's concepts, or classes, or else the seeds' kinds."""
        stored = self.ontology.stored
        kinds: list[type[Entity]] = [
            kind for kind in EMBEDDED_KINDS if KIND_CODES[kind] in stored.kinds[seeds]
        ]
        # A phrase has no kind, so the ontology's more common kind decides.
        concepts = (
            is_concept(stored) if kinds in ([], [NamedIndividual]) else np.zeros(stored.entity_count, bool)
        )
        if concepts[seeds].any() if kinds else np.count_nonzero(concepts) > len(stored.ids_of(Class)):
            self._kinds = [NamedIndividual]
            return filters.live(stored, self._kinds) & concepts
        self._kinds = kinds if kinds and Class not in kinds else [Class]
        return filters.live(stored, self._kinds)

    def _candidates(self) -> Array:
        stored = self.ontology.stored
        candidates = self._among.copy()
        if any(map(str.strip, self._request.branches)):
            roots = self.resolve("branches")
            relations = self.resolve("relations", [ObjectProperty])
            if not stored.built_in[roots].any():
                candidates &= filters.in_branches(stored, self.ranker.kinds, roots, relations)
        if self._request.namespaces:
            candidates &= np.logical_or.reduce([self._namespace(name) for name in self._request.namespaces])
        return candidates

    def _namespace(self, name: str) -> Array:
        starts = self.ontology.terms.prefixes.expansions(f"{name.removesuffix(':')}:")
        found = filters.in_namespace(self.ontology.stored, [name] if ":" in name[:-1] else starts, name)
        if not found.any():
            raise InputError(
                "unknown_namespace",
                f'No term is in the namespace "{name[:200]}". Give a prefix such as GO, the start of an '
                "IRI, or an OBO namespace such as biological_process.",
            )
        return found


@dataclass(frozen=True)
class Signature:
    selection: Selection
    ids: Array
    """Σ′ as entity ids, in the order of the ranking, and then the included terms."""
    threshold: float
    """The relevance of the last term that the cut took."""
    heads: Array
    """If the signature consists of whole branches, their top terms."""


def select_signature(ontology: OpenOntology, request: SignatureFields, force: bool) -> Signature:
    if request.size is None and request.threshold is None:
        request = request.model_copy(update={"size": "auto"})
    selection = Selection(ontology, request, force)
    included, excluded = selection.resolve("include"), selection.resolve("exclude")
    refuse_overlap(
        [ontology.stored.iris[i] for i in np.intersect1d(included, excluded)], "included and excluded"
    )
    ranking, heads = selection.ranking, NO_IDS
    if request.threshold is not None:
        size = ranking.size_at(request.threshold)
    elif isinstance(request.size, int):
        size = request.size
    else:
        size = selection.ranker.automatic_size(selection.query)
        if (branch := selection.topic and selection.topic.branch) and branch.is_topic:
            heads = branch.heads
    taken = ranking.signature(size)
    ids = np.concatenate([taken[~np.isin(taken, excluded)], included[~np.isin(included, taken)]])
    return Signature(selection, ids, float(ranking.relevance(np.array(len(taken) - 1))), heads)
