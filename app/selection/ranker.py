"""Ranks an ontology's terms by any method, steered by what the caller has accepted and rejected.

ranker = Ranker(stored, embed(stored, Recipe()))
query = Query(seed_ids)
signature = ranker.rank(query).signature(ranker.automatic_size(query))
"""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from weakref import WeakKeyDictionary

import numpy as np

from ontocarve.embedding.index import Embedding
from ontocarve.embedding.outline import Outline, told_kinds
from ontocarve.embedding.part_whole import with_subproperties
from ontocarve.extraction.index import LocalityIndex
from ontocarve.owl.arrays import NO_IDS, Array, Ragged, distinct
from ontocarve.owl.errors import InputError
from ontocarve.owl.stored import StoredOntology
from ontocarve.selection import meta_svdd
from ontocarve.selection.baselines import sig_ext, star_modularization
from ontocarve.selection.blend import WEIGHTS, plain_blend
from ontocarve.selection.evidence import Weights
from ontocarve.selection.filters import live
from ontocarve.selection.held_out import Score, held_out_places
from ontocarve.selection.methods import DEFAULT_METHOD, LOGICAL_METHODS, Distance, Method
from ontocarve.selection.nn_rank import least_distances
from ontocarve.selection.ranking import Ranking
from ontocarve.selection.set_votes import KnownSets, with_votes
from ontocarve.selection.topic import Topic
from ontocarve.selection.topic_size import size_from_seeds

_REJECTED_WEIGHT = 0.25

# For part-whole properties that a caller names, and for embeddings that were stored without an outline.
_OUTLINES: WeakKeyDictionary[Embedding, dict[tuple[int, ...] | None, Outline]] = WeakKeyDictionary()
_OUTLINES_KEPT = 3


@dataclass(frozen=True, eq=False)
class Query:
    """Terms are entity ids."""

    seeds: Array
    method: Method = DEFAULT_METHOD
    accepted: Array = field(default_factory=NO_IDS.copy)
    rejected: Array = field(default_factory=NO_IDS.copy)
    candidates: Array | None = None
    """A mask of the terms to rank. By default, the classes that are not deprecated."""
    distance: Distance = "cosine"
    depth: int = 1
    """The rounds of Sig-Ext."""

    @cached_property
    def positives(self) -> Array:
        """The seeds and then the accepted terms, each by IRI."""
        return np.concatenate([distinct(self.seeds), np.setdiff1d(self.accepted, self.seeds)])


@dataclass(frozen=True)
class Ranker:
    ontology: StoredOntology
    vectors: Embedding | None
    """None is enough for the logical methods."""
    known_sets: KnownSets | None = None
    locality: LocalityIndex | None = None
    """Built when it is needed, if not given."""
    part_whole: tuple[int, ...] | None = None
    """The part-whole properties. By default they are found."""
    weights: Weights = WEIGHTS

    @property
    def embedding(self) -> Embedding:
        if self.vectors is None:
            raise InputError("no_embedding", "This needs an embedding of the ontology, and none is ready.")
        return self.vectors

    @property
    def kinds(self) -> Ragged:
        """Each term's direct subclasses: those that the embedding's job inferred, or else the told ones."""
        outline = None if self.vectors is None else self.vectors.context.outline
        return outline.branches.kinds if outline else told_kinds(self.ontology)

    @cached_property
    def outline(self) -> Outline:
        context = self.embedding.context
        if context.outline and self.part_whole is None:
            return context.outline
        built = _OUTLINES.setdefault(self.embedding, {})
        if (outline := built.get(self.part_whole)) is None:
            part_whole = (
                None if self.part_whole is None else with_subproperties(self.ontology, self.part_whole)
            )
            outline = Outline.of(self.ontology, context.namespaces, self.kinds, part_whole)
            if len(built) >= _OUTLINES_KEPT:
                built.clear()
            built[self.part_whole] = outline
        return outline

    def rank(self, query: Query) -> Ranking:
        others = self._others(query)
        if query.method in LOGICAL_METHODS:
            scores = np.zeros(self.ontology.entity_count, np.float32)
            scores[self._extension(query)] = 1
            return Ranking(query.positives, others, scores, binary=True)
        score = self._score(query)
        return Ranking(query.positives, others, _steered(score, query) if score else self.topic(query).scores)

    def unsteered(self, query: Query) -> Ranking:
        """The ranking before any verdict."""
        if not len(query.accepted) and not len(query.rejected):
            return self.rank(query)
        return self.rank(replace(query, accepted=NO_IDS, rejected=NO_IDS))

    def automatic_size(self, query: Query) -> int:
        """The size of Σ′ with the seeds. It comes from the blend, as distances do not show a topic's end."""
        if query.method in LOGICAL_METHODS:
            return self.rank(query).size_at(1)
        seeds = query.positives
        if query.method == "term-sets" and (score := self._score(query)):
            others = self._others(query)
            return len(seeds) + size_from_seeds(score(seeds)[others], held_out_places(score, seeds, others))
        return len(seeds) + self.topic(query).unfound

    def topic(self, query: Query) -> Topic:
        if query not in self._topics:
            seeds = distinct(query.seeds)
            verdicts = query.positives[len(seeds) :], distinct(query.rejected)
            self._topics[query] = Topic(
                self.embedding, self.outline, self.weights, seeds, *verdicts, self._others(query)
            )
        return self._topics[query]

    def _others(self, query: Query) -> Array:
        others = live(self.ontology) if query.candidates is None else query.candidates.copy()
        others[query.positives] = others[query.rejected] = False
        return others

    def _extension(self, query: Query) -> Array:
        if query.method == "sig-ext":
            return sig_ext(self.ontology, query.positives, query.depth)
        return star_modularization(self._locality, query.positives)

    def _score(self, query: Query) -> Score | None:
        """None for the default method, and if the term sets do not help to predict the seeds."""
        match query.method:
            case "nn-rank":
                return lambda seeds: -least_distances(self.embedding, seeds, query.distance)
            case "meta-svdd":
                return lambda seeds: -meta_svdd.distances_to_centre(self.embedding, self._network, seeds)
            case "term-sets":
                own = partial(plain_blend, self.embedding, self.outline, self.weights)
                return with_votes(self.embedding, own, self._sets, query.positives, self._others(query))
            case _:
                return None

    @cached_property
    def _topics(self) -> WeakKeyDictionary[Query, Topic]:
        return WeakKeyDictionary()

    @cached_property
    def _sets(self) -> KnownSets:
        return self.known_sets or KnownSets.of([], [], self.ontology.entity_count)

    @cached_property
    def _locality(self) -> LocalityIndex:
        return self.locality or LocalityIndex.build(self.ontology)

    @cached_property
    def _network(self) -> meta_svdd.Network:
        return meta_svdd.train(self.embedding, self._sets, np.flatnonzero(live(self.ontology)))


def _steered(score: Score, query: Query) -> Array:
    """Rocchio's feedback, on scores in place of vectors."""
    scores = score(query.positives)
    if len(query.accepted) and query.method != "nn-rank":
        # Accepted terms come from the top of the list, so alone they would narrow the topic to that top.
        scores = (scores + score(distinct(query.seeds))) / 2
    if len(query.rejected):
        scores = scores - _REJECTED_WEIGHT * score(query.rejected)
    return scores
