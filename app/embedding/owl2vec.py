"""OWL2Vec* (Chen et al. 2021): its three documents, a batch at a time, with few walks from each term.

A token is a number: first the entity ids, then the keywords of relations and axioms, then the words.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ontocarve.embedding.branches import pattern
from ontocarve.embedding.models import Recipe
from ontocarve.embedding.projection import INVERSE, IS_A, TYPE, Graph
from ontocarve.embedding.skip_gram import skip_gram
from ontocarve.embedding.text import Lexicon, Role
from ontocarve.embedding.vectors import centred
from ontocarve.owl.arrays import Array, Ragged, offsets_of
from ontocarve.owl.code import ENTITY, NODE, NODE_TYPES, SORT_BITS, SORT_MASK
from ontocarve.owl.progress import Progress
from ontocarve.owl.stored import StoredOntology

_RELATIONS = INVERSE - IS_A + 1
_SUPERCLASS_OF, _TYPE_OF = _RELATIONS, _RELATIONS + 1
_FIRST_NODE = _RELATIONS + 2
_KEYWORDS = _FIRST_NODE + len(NODE_TYPES)
_TERMS_PER_BATCH = 5_000
_LEAST_TOKENS = 1_000_000


class Documents:
    def __init__(self, ontology: StoredOntology, graph: Graph, lexicon: Lexicon) -> None:
        self._ontology = ontology
        self._lexicon = lexicon
        self._first_word = graph.size + _KEYWORDS
        self.token_count = self._first_word + len(lexicon.vocabulary)
        self._steps, self._relations = _steps(graph)

        labels = np.flatnonzero(lexicon.roles == Role.LABEL)
        self._terms = lexicon.owners[labels]
        self._annotations = np.flatnonzero(lexicon.roles != Role.LABEL)
        label_words = lexicon.texts.take(labels)
        keywords = np.arange(graph.size, self._first_word)
        self.spelling = Ragged.grouped(
            np.concatenate([self._terms[label_words.rows()], keywords]),
            np.concatenate([label_words.values + self._first_word, keywords]),
            self._first_word,
        )
        """An entity's label in words. A keyword is spelled as itself."""

    def batches(self, walks: int, depth: int, random: np.random.Generator) -> Iterator[Ragged]:
        """Shuffled sentences. Each batch is a fair sample of all three documents."""
        count = len(self._terms) * walks // _TERMS_PER_BATCH + 1
        sources = (np.repeat(self._terms, walks), np.arange(self._ontology.axiom_count), self._annotations)
        shares = (np.array_split(random.permutation(source), count) for source in sources)
        for starts, axioms, annotations in zip(*shares, strict=True):
            structure = Ragged.stacked(self.walks(starts, depth, random), self._axioms(axioms))
            batch = Ragged.stacked(
                structure,
                self._spelled(structure, np.empty(0, np.int64)),
                self._spelled(structure, self._one_entity_each(structure, random)),
                self._annotated(annotations),
            )
            yield batch.take(random.permutation(len(batch)))

    def walks(self, starts: Array, depth: int, random: np.random.Generator) -> Ragged:
        """One walk from each start: term, relation, term, ... for `depth` edges or until a dead end."""
        tokens = np.full((len(starts), 2 * depth + 1), -1, np.int32)
        tokens[:, 0] = starts
        walking, offsets = np.arange(len(starts)), self._steps.offsets
        for column in range(0, 2 * depth, 2):
            here = tokens[walking, column]
            onward = offsets[here + 1] > offsets[here]
            walking, here = walking[onward], here[onward]
            step = random.integers(offsets[here], offsets[here + 1])
            tokens[walking, column + 1] = self._relations[step]
            tokens[walking, column + 2] = self._steps.values[step]
        return Ragged(offsets_of((tokens >= 0).sum(axis=1)), tokens[tokens >= 0])

    def _axioms(self, axiom_ids: Array) -> Ragged:
        """Axioms as their entities and constructors. Skip-gram does not mind the postfix order."""
        code = self._ontology.logic.take(axiom_ids)
        sorts, numbers = code.values & SORT_MASK, code.values >> SORT_BITS
        tokens = np.where(sorts == NODE, numbers + self._lexicon.size + _FIRST_NODE, numbers)
        kept = (sorts == ENTITY) | (sorts == NODE)
        return Ragged(offsets_of(kept)[code.offsets], tokens[kept])

    def _one_entity_each(self, sentences: Ragged, random: np.random.Generator) -> Array:
        entities = np.flatnonzero(sentences.values < self._lexicon.size)
        bounds = np.unique(np.searchsorted(entities, sentences.offsets))
        return entities[random.integers(bounds[:-1], bounds[1:])]

    def _spelled(self, sentences: Ragged, but: Array) -> Ragged:
        """The sentences with labels for IRIs, but for the IRIs at the given positions."""
        # Any keyword is one token long, so it holds the place of the IRI that stays.
        tokens = sentences.values.copy()
        tokens[but] = self._lexicon.size
        spelled = self.spelling.take(tokens)
        spelled.values[spelled.offsets[but]] = sentences.values[but]
        return Ragged(spelled.offsets[sentences.offsets], spelled.values)

    def _annotated(self, annotations: Array) -> Ragged:
        """Each annotation's words after its subject's label, and once more after its subject's IRI."""
        owners, texts = self._lexicon.owners[annotations], self._lexicon.texts.take(annotations)
        words = Ragged(texts.offsets, texts.values + self._first_word)
        iris = Ragged.singly(owners)
        return Ragged.stacked(_joined(self.spelling.take(owners), words), _joined(iris, words))


def _steps(graph: Graph) -> tuple[Ragged, Array]:
    """Where a walk can go from each entity, and the relation token of each step."""
    relations = np.where(graph.relations < 0, graph.relations - IS_A + graph.size, graph.relations)
    both_ways = np.isin(graph.relations, (IS_A, TYPE))
    back = np.where(graph.relations[both_ways] == IS_A, _SUPERCLASS_OF, _TYPE_OF) + graph.size
    sources = np.concatenate([graph.sources, graph.targets[both_ways]])
    targets = np.concatenate([graph.targets, graph.sources[both_ways]])
    labels = Ragged.grouped(sources, np.concatenate([relations, back]), graph.size)
    return Ragged.grouped(sources, targets, graph.size), labels.values


def _joined(heads: Ragged, tails: Ragged) -> Ragged:
    rows = np.concatenate([heads.rows(), tails.rows()])
    return Ragged.grouped(rows, np.concatenate([heads.values, tails.values]), len(heads))


def owl2vec(
    documents: Documents, size: int, recipe: Recipe, scratch: Path | None, progress: Progress
) -> Array:
    """For each entity, its IRI's vector beside the mean of the vectors of its label's words."""
    random = np.random.default_rng(0)
    half = recipe.dimensions // 2
    start = (2 * random.random((documents.token_count, half), np.float32) - 1) / half
    tokens = skip_gram(
        documents.batches(recipe.walks, recipe.walk_depth, random),
        start,
        epochs=recipe.epochs,
        least_tokens=_LEAST_TOKENS,
        scratch=scratch,
        progress=progress,
    )
    words = pattern(documents.spelling.take(np.arange(size)), len(tokens))
    return np.hstack([centred(tokens[:size]), centred(words @ tokens)])
