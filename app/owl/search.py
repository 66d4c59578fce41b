"""Finds terms from what a person has typed so far."""

import os
import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np

from ontocarve.owl.arrays import NO_IDS, Array, Ragged, Strings, distinct, map_arrays, save_arrays, spans
from ontocarve.owl.expressions import Entity
from ontocarve.owl.name_index import (
    FORMAT_VERSION,
    Role,
    digest,
    folded,
    name_arrays,
    name_of,
    store_name_index,
)
from ontocarve.owl.names import Prefixes
from ontocarve.owl.stored import KIND_CODES, StoredOntology

Kinds = Collection[type[Entity]] | None

_MOST_WORDS = 32
_SHORTEST_CORRECTED = 4
_SHORTEST_INSIDE = 4
_SHORTEST_ALONE = 3
_ID = re.compile(r"\S*[:\d]\S*")
# Thai, Lao, Tibetan, Myanmar, Hangul, Khmer, kana and ideographs, whose words are not all set apart.
_UNSPACED = "[\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u3040-\u9fff\U00020000-\U0003ffff]"


class Name(NamedTuple):
    subject: int
    role: int
    text: str


class Hits(NamedTuple):
    """Entity ids, best first, and for each the name that matched, or -1 for its IRI."""

    entities: Array
    names: Array


class _Index:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.names = arrays["names"]
        self.word_counts = arrays["word_counts"]
        self.first_words = arrays["first_words"]
        self.digests = arrays["digests"]
        self.by_digest = arrays["by_digest"]
        self.words = Strings(Ragged.stored(arrays, "words"))
        self.more = Strings(Ragged.stored(arrays, "more"))
        self.postings = Ragged.stored(arrays, "postings")


def defer_name_index(path: Path) -> None:
    """Leaves it to the first search, for an ontology that may only ever be asked by IRI."""
    save_arrays(path, {}, {"format": None, "deferred": True})


class TermSearch:
    def __init__(self, path: Path, ontology: StoredOntology) -> None:
        self._arrays, self._header = map_arrays(path)
        self._path, self.ontology = path, ontology
        self.prefixes = Prefixes(ontology.documents)

    @cached_property
    def _index(self) -> _Index:
        if self._header.get("deferred"):
            draft = self._path.with_name(f".{uuid4().hex}")
            store_name_index(draft, self.ontology)
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            self._arrays, self._header = map_arrays(draft)
            draft.replace(self._path)
        # An upload's files never change, so an older index is made anew in memory.
        return _Index(
            self._arrays if self._header["format"] == FORMAT_VERSION else name_arrays(self.ontology)
        )

    def name(self, name_id: int) -> Name:
        subject, role, text = self._index.names[name_id].tolist()
        return Name(subject, role, name_of(self.ontology, self._index.more, subject, role, text))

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
        """Terms whose IRI the query starts, or with a name that has each of its words, whole or begun.

        When there is none, misspelt words are corrected. After that, any of the words will do.
        """
        words = folded(query).split()[:_MOST_WORDS]
        hits = self._hits(self._by_iri(query.strip().strip("<>")), self._ranked(words), kinds)
        if not len(hits.entities) and (corrected := [*map(self._corrected, words)]) != words:
            words, hits = corrected, self._hits(NO_IDS, self._ranked(corrected), kinds)
        # The parts of an unknown id, such as GO and 999, are not words.
        if not len(hits.entities) and len(words) > 1 and not _ID.fullmatch(query.strip()):
            telling = [word for word in words if len(word) >= _SHORTEST_ALONE]
            hits = self._hits(NO_IDS, self._ranked(telling, every=False), kinds)
        return hits

    def _by_iri(self, query: str) -> Array:
        starts = [query, *self.prefixes.expansions(query)] if ":" in query else []
        found = [self.ontology.iris.starting_with(start) for start in starts]
        return np.concatenate([np.empty(0, np.int64), *(np.arange(ids.start, ids.stop) for ids in found)])

    def _ranked(self, words: list[bytes], *, every: bool = True) -> Array:
        if not words:
            return NO_IDS
        begun, inside, whole_words = np.zeros((3, len(self._index.names)), np.uint8)
        rarity = np.zeros(len(self._index.names), np.float32)
        for word in set(words):
            starting = distinct(self._holding(self._index.words.starting_with(word.decode())))
            within = self._with_inside(word)
            begun[starting] += 1
            inside[within[~np.isin(within, starting, kind="table")]] += 1
            whole_words[self._holding(self._index.words.equal_to(word.decode()))] += 1
            if not every:
                rarity[starting] += np.log1p(len(self._index.names) / max(len(starting), 1))
        names = np.flatnonzero(begun + inside >= (len(set(words)) if every else 1))
        subjects, roles, texts = self._index.names[names].T
        opening = self._index.words.starting_with(words[0].decode())
        first_words = self._index.first_words[names]
        bounds = self.ontology.texts.encoded.offsets
        texts = np.where(texts < len(bounds) - 1, texts, -1)
        is_exact = np.isin(names, self._with_digest(words))
        starts_alike = (opening.start <= first_words) & (first_words < opening.stop)
        lengths = np.where(texts >= 0, bounds[texts + 1] - bounds[texts], 0)
        # Smaller values rank first, and each key breaks the ties of those above it. Narrow keys sort fast.
        keys = (
            self.ontology.deprecated[subjects],
            -rarity[names],
            inside[names],
            ~is_exact,
            roles >= Role.EXACT_SYNONYM,
            ~starts_alike,
            ~whole_words[names],
            self._index.word_counts[names].clip(max=0xFFFF).astype(np.uint16),
            roles.astype(np.uint8),
            lengths.clip(max=0xFFFF).astype(np.uint16),
        )
        return names[np.lexsort(keys[::-1])]

    def _with_inside(self, word: bytes) -> Array:
        """The names that have the word inside another, where no space could have shown its start."""
        text = word.decode()
        unspaced = not text.isascii() and re.search(_UNSPACED, text)
        if not unspaced and (len(text) < _SHORTEST_INSIDE or text.isdecimal()):
            return NO_IDS
        names = self._index.postings.take(self._index.words.holding(word)).values
        return names if unspaced else names[self._index.word_counts[names] == 1]

    def _hits(self, by_iri: Array, names: Array, kinds: Kinds) -> Hits:
        subjects = self.ontology.subjects
        found = np.concatenate((subjects[by_iri], self._index.names[names, 0]))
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
        offsets = self._index.postings.offsets
        return self._index.postings.values[offsets[words.start] : offsets[words.stop]]

    def _with_digest(self, words: list[bytes]) -> Array:
        wanted = np.uint32(digest(words))
        return self._index.by_digest[
            self._index.digests.searchsorted(wanted) : self._index.digests.searchsorted(wanted, "right")
        ]

    def _corrected(self, word: bytes) -> bytes:
        text = word.decode()
        if len(text) < _SHORTEST_CORRECTED or not text.isalpha() or self._index.words.starting_with(text):
            return word
        starting = self._index.words.starting_with(text[0])
        lengths = np.diff(self._index.words.encoded.offsets[starting.start : starting.stop + 1])
        similar = starting.start + np.flatnonzero(np.abs(lengths - len(word)) <= 2)
        close = get_close_matches(text, [self._index.words[i] for i in similar.tolist()], n=1, cutoff=0.75)
        return close[0].encode() if close else word
