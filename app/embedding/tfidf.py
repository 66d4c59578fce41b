"""TF-IDF over the words of each term and the letter groups of those words.

Letter groups let "antimalarial" meet "malaria" and one "-mycin" another, with no stemmer for any
language. The matrix is kept as two factors, terms × words and words × groups, which are several times
smaller than their product.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from ontocarve.embedding.matrices import (
    arrays_of,
    column_counts,
    counted,
    rows_scaled,
    squared_lengths,
    stored_matrix,
)
from ontocarve.embedding.text import Lexicon
from ontocarve.embedding.text import words as words_of
from ontocarve.owl.arrays import Array, Ragged, Strings
from ontocarve.owl.code import numbering

_ROLE_WEIGHTS = np.array([3, 1, 1], np.float32)
_GROUP = 4
_LONGEST_WORD = 64
_LONGEST_ENDING, _SHORTEST_STEM = 3, 4
_ROWS_PER_BATCH = 20_000
# Stop words. A small ontology has too little text to recognise them by their frequency.
FUNCTION_WORD = re.compile(
    "an?|and|any|are|as|at|be|by|can|for|from|has|have|in|into|is|its?|of|on|one|or|other|so|some|such|"
    "that|the|their|them|they|this|to|when|which|who|with"
)


@dataclass(frozen=True)
class Wording:
    """The rows of `words @ groups` have length 1, or 0 for a term that shares no text with another."""

    words: csr_array
    groups: csr_array
    vocabulary: Strings
    frequencies: Array
    """For each word, the number of terms that use it."""

    @classmethod
    def of(cls, lexicon: Lexicon) -> "Wording":
        rows, shape = lexicon.texts.rows(), (lexicon.size, len(lexicon.vocabulary))
        singulars = _singulars(lexicon.vocabulary)
        singular = singulars[lexicon.texts.values]
        telling = np.array([not FUNCTION_WORD.fullmatch(word) for word in lexicon.vocabulary], np.bool_)
        weights = _ROLE_WEIGHTS[lexicon.roles][rows] * telling[singular]
        words = counted(lexicon.owners[rows], singular, shape, weights)
        words.eliminate_zeros()
        np.log1p(words.data, out=words.data)
        frequencies = column_counts(words)
        groups = _letter_groups(lexicon.vocabulary, frequencies, lexicon.size)
        squares = [
            squared_lengths(words[start : start + _ROWS_PER_BATCH] @ groups)
            for start in range(0, max(lexicon.size, 1), _ROWS_PER_BATCH)
        ]
        lengths = np.sqrt(np.concatenate(squares))
        words = rows_scaled(words, 1 / np.where(lengths > 0, lengths, 1))
        return cls(words, groups, Strings.of(_usual_forms(lexicon, singulars)), frequencies)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array]) -> "Wording":
        vocabulary = Strings(Ragged.stored(arrays, "vocabulary"))
        words, groups = stored_matrix(arrays, "words"), stored_matrix(arrays, "groups")
        return cls(words, groups, vocabulary, arrays["frequencies"])

    def arrays(self) -> dict[str, Array]:
        return {
            **arrays_of(self.words, "words"),
            **arrays_of(self.groups, "groups"),
            **self.vocabulary.encoded.arrays("vocabulary"),
            "frequencies": self.frequencies,
        }

    @cached_property
    def word_weights(self) -> Array:
        """The length of each row of `groups`, which stands for the word's IDF."""
        return np.sqrt(squared_lengths(self.groups))

    def phrase_cosines(self, phrase: str) -> Array:
        """By entity id. A word that the ontology lacks stands for one that differs only in its ending."""
        known = [found for word in words_of(phrase) if (found := self._number(word)) is not None]
        query = self.groups[known].sum(axis=0)
        cosines = self.words @ (self.groups @ (query / max(np.linalg.norm(query), 1e-9)))
        # The groups leave out what only one term has, since that links no two terms.
        unique = np.zeros(len(self.frequencies), np.float32)
        unique[known] = self.frequencies[known] == 1
        return np.maximum(cosines, np.sign(self.words @ unique) / max(len(known), 1))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary) if self.frequencies[number]}

    def _number(self, word: str) -> int | None:
        if word in self._numbers or FUNCTION_WORD.fullmatch(word):
            return self._numbers.get(word)
        if word.removesuffix("s") in self._numbers:
            return self._numbers[word.removesuffix("s")]
        for end in range(len(word), max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM) - 1, -1):
            if alike := [known for known in self._numbers if known.startswith(word[:end])]:
                return self._numbers[min(alike, key=len)]
        return None

    def cosines(self, terms: Array) -> Array:
        """One row for each of the terms, one column for each entity."""
        queries = (self.words[terms] @ self.groups @ self._words_by_group).T.toarray(order="C")
        return np.ascontiguousarray((self.words @ queries).T)

    @cached_property
    def _words_by_group(self) -> csr_array:
        return self.groups.T.tocsr()


def _singulars(vocabulary: list[str]) -> Array:
    """Each word's own number, or that of the same word without a final s."""
    numbers = {word: number for number, word in enumerate(vocabulary)}
    return np.array(
        [numbers.get(word.removesuffix("s"), n) if len(word) > 3 else n for word, n in numbers.items()],
        np.int32,
    )


def _usual_forms(lexicon: Lexicon, singulars: Array) -> list[str]:
    """A word keeps its final s if it is seldom without: "pelvis" is not the plural of "pelvi"."""
    forms, counts = list(lexicon.vocabulary), np.bincount(lexicon.texts.values, minlength=len(singulars))
    for word in np.flatnonzero(counts > 4 * counts[singulars]).tolist():
        forms[singulars[word]] = lexicon.vocabulary[word]
    return forms


def _letter_groups(vocabulary: list[str], frequencies: Array, size: int) -> csr_array:
    numbers: defaultdict[str, int] = numbering()
    marked = (f"<{word[:_LONGEST_WORD]}>" for word in vocabulary)
    rows = [{word, *(word[i : i + _GROUP] for i in range(len(word) - _GROUP + 1))} for word in marked]
    counts = np.array([len(row) for row in rows], np.int64)
    columns = np.fromiter(map(numbers.__getitem__, chain.from_iterable(map(sorted, rows))), np.int32)
    groups = counted(np.repeat(np.arange(len(rows)), counts), columns, (len(rows), len(numbers)))
    uses = groups.T @ frequencies
    shared = np.flatnonzero(uses > 1)
    groups = groups[:, shared]
    groups.data *= np.log1p(size / uses[shared])[groups.indices] ** 1.25
    # A long word is not a more important one.
    return rows_scaled(groups, counts**-0.5)
