"""Finds terms from what a person has typed so far."""

from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array, Ragged, Strings, map_arrays, spans
from ontocarve.owl.expressions import Entity
from ontocarve.owl.name_index import Role, digest, folded, name_of
from ontocarve.owl.names import Prefixes
from ontocarve.owl.stored import KIND_CODES, StoredOntology

Kinds = Collection[type[Entity]] | None

_MOST_WORDS = 32
_SHORTEST_CORRECTED = 4


class Name(NamedTuple):
    subject: int
    role: int
    text: str


class Hits(NamedTuple):
    """Entity ids, best first, and for each the name that matched, or -1 for its IRI."""

    entities: Array
    names: Array


class TermSearch:
    def __init__(self, path: Path, ontology: StoredOntology) -> None:
        arrays, _ = map_arrays(path)
        self.ontology = ontology
        self.prefixes = Prefixes(ontology.documents)
        self._names = arrays["names"]
        self._word_counts = arrays["word_counts"]
        self._first_words = arrays["first_words"]
        self._digests = arrays["digests"]
        self._by_digest = arrays["by_digest"]
        self._words = Strings(Ragged.stored(arrays, "words"))
        self._postings = Ragged.stored(arrays, "postings")

    def name(self, name_id: int) -> Name:
        subject, role, text = self._names[name_id].tolist()
        return Name(subject, role, name_of(self.ontology, subject, role, text))

    def alike(self, text: str) -> list[Name]:
        """The names that equal the text but for letter case, accents and punctuation."""
        words = folded(text).split()
        names = map(self.name, self._with_digest(words).tolist())
        return [name for name in names if folded(name.text).split() == words]

    def everything(self, kinds: Kinds = None) -> Hits:
        entities = np.flatnonzero(~self.ontology.built_in)
        entities = entities[self._of_kinds(entities, kinds)]
        return Hits(entities, np.full(len(entities), -1))

    def search(self, query: str, kinds: Kinds = None) -> Hits:
        """Terms with a name in which each word of the query starts a word, or whose IRI it starts.

        When there is none, misspelt words are corrected and the search runs again.
        """
        words = folded(query).split()[:_MOST_WORDS]
        hits = self._hits(self._by_iri(query.strip().strip("<>")), self._ranked(words), kinds)
        if len(hits.entities):
            return hits
        return self._hits(np.empty(0, np.int64), self._ranked([*map(self._corrected, words)]), kinds)

    def near(self, text: str, kinds: Kinds, limit: int) -> list[int]:
        """What someone may have meant by a text that names no term: its words, then fewer of them."""
        words = [self._corrected(word) for word in folded(text).split()[:_MOST_WORDS]]
        words = sorted(filter(self._frequency, words), key=self._frequency)
        found = self.search(text, kinds).entities
        while words and not len(found):
            found = self._hits(found, self._ranked(words), kinds).entities
            words.pop()
        return found[:limit].tolist()

    def _by_iri(self, query: str) -> Array:
        starts = [query, *self.prefixes.expansions(query)] if ":" in query else []
        found = [self.ontology.iris.starting_with(start) for start in starts]
        return np.concatenate([np.empty(0, np.int64), *(np.arange(ids.start, ids.stop) for ids in found)])

    def _ranked(self, words: list[bytes]) -> Array:
        if not words:
            return np.empty(0, np.int64)
        matching = np.ones(len(self._names), np.bool_)
        whole_words = np.zeros(len(self._names), np.uint8)
        for word in set(words):
            starting = np.zeros(len(self._names), np.bool_)
            starting[self._holding(self._words.starting_with(word.decode()))] = True
            matching &= starting
            whole_words[self._holding(self._words.equal_to(word.decode()))] += 1
        names = np.flatnonzero(matching)
        subjects, roles, texts = self._names[names].T
        opening = self._words.starting_with(words[0].decode())
        first_words = self._first_words[names]
        bounds = self.ontology.texts.encoded.offsets
        keys = (
            self.ontology.deprecated[subjects],
            ~np.isin(names, self._with_digest(words)),
            roles >= Role.EXACT_SYNONYM,
            (first_words < opening.start) | (first_words >= opening.stop),
            self._word_counts[names],
            -whole_words[names].astype(np.int32),
            roles,
            np.where(texts >= 0, bounds[texts + 1] - bounds[texts], 0),
        )
        return names[np.lexsort(keys[::-1])]

    def _hits(self, by_iri: Array, names: Array, kinds: Kinds) -> Hits:
        subjects = self.ontology.subjects
        found = np.concatenate((subjects[by_iri], self._names[names, 0]))
        matched = np.concatenate((np.full(len(by_iri), -1), names))
        # A punned IRI is several entities in a row, and each is a hit.
        starts = np.unique(found, return_index=True)[1]
        starts.sort()
        widths = np.searchsorted(subjects, found[starts], "right") - found[starts]
        entities = spans(found[starts], widths)
        wanted = self._of_kinds(entities, kinds)
        return Hits(entities[wanted], np.repeat(matched[starts], widths)[wanted])

    def _of_kinds(self, entity_ids: Array, kinds: Kinds) -> Array:
        codes = list(KIND_CODES.values()) if kinds is None else [KIND_CODES[kind] for kind in kinds]
        return np.isin(self.ontology.kinds[entity_ids], codes)

    def _holding(self, words: range) -> Array:
        offsets = self._postings.offsets
        return self._postings.values[offsets[words.start] : offsets[words.stop]]

    def _frequency(self, word: bytes) -> int:
        return len(self._holding(self._words.starting_with(word.decode())))

    def _with_digest(self, words: list[bytes]) -> Array:
        wanted = np.uint32(digest(words))
        return self._by_digest[
            self._digests.searchsorted(wanted) : self._digests.searchsorted(wanted, "right")
        ]

    def _corrected(self, word: bytes) -> bytes:
        text = word.decode()
        if len(text) < _SHORTEST_CORRECTED or not text.isalpha() or self._frequency(word):
            return word
        starting = self._words.starting_with(text[0])
        lengths = np.diff(self._words.encoded.offsets[starting.start : starting.stop + 1])
        similar = starting.start + np.flatnonzero(np.abs(lengths - len(word)) <= 2)
        close = get_close_matches(text, [self._words[i] for i in similar.tolist()], n=1, cutoff=0.75)
        return close[0].encode() if close else word
