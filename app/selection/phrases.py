"""A free-text phrase as a seed. It stands for the term that it names, or else for the few nearest to it."""

from collections.abc import Iterator, Sequence

import numpy as np

from ontocarve.embedding.index import Embedding, Encoded
from ontocarve.embedding.text import name_of, words
from ontocarve.embedding.tfidf import FUNCTION_WORD
from ontocarve.embedding.vectors import unit
from ontocarve.owl.arrays import NO_IDS, Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.stored import Column, StoredOntology
from ontocarve.owl.vocabulary import EXACT_SYNONYM_PROPERTIES
from ontocarve.selection.ranking import Ranking

_TERMS_PER_PHRASE = 3
_SHORTLIST = 500
_NEARLY_BEST = 0.8
_STEM = 5


def terms_for(
    ontology: StoredOntology, embedding: Embedding, phrases: Sequence[str], candidates: Array
) -> list[Array]:
    """The terms for each phrase: by a sentence encoder if the embedding has one, or else by shared words."""
    if embedding.encoded:
        rows = _encoded_cosines(embedding, embedding.encoded, phrases)
        return [Ranking(NO_IDS, candidates, row).top(_TERMS_PER_PHRASE) for row in rows]
    return [_by_words(ontology, embedding, phrase, candidates) for phrase in phrases]


def _encoded_cosines(embedding: Embedding, encoded: Encoded, phrases: Sequence[str]) -> Array:
    from ontocarve.embedding.encoder import load_encoder

    queries = np.zeros((len(phrases), embedding.dimensions), np.float32)
    queries[:, -len(encoded.centre) :] = unit(load_encoder(encoded.encoder).encode(phrases) - encoded.centre)
    return embedding.cosines(queries)


def _by_words(ontology: StoredOntology, embedding: Embedding, phrase: str, candidates: Array) -> Array:
    cosines = embedding.context.wording.phrase_cosines(phrase)
    terms = Ranking(NO_IDS, candidates & (cosines > 0), cosines).top(_SHORTLIST)
    if not len(terms):
        raise InputError(
            "unmatched_phrase",
            f'No term that is ranked has a word of "{phrase[:200]}". Use words of the ontology\'s labels or '
            'definitions, or an embedding of the model "encoder".',
        )
    # Of two terms with similar text, prefer the one whose name matches the phrase more exactly.
    asked, overlaps = _content(phrase), np.zeros(len(terms))
    for place, name in _names(ontology, terms):
        if (own := _content(name)) == asked:
            return terms[[place]]
        starts = [{word[:_STEM] for word in each} for each in (asked, own)]
        overlaps[place] = max(overlaps[place], len(starts[0] & starts[1]) / len(starts[0] | starts[1]))
    scores = cosines[terms] + overlaps
    best = np.argsort(-scores, kind="stable")[:_TERMS_PER_PHRASE]
    return terms[best[scores[best] >= _NEARLY_BEST * scores.max()]]


def _names(ontology: StoredOntology, terms: Array) -> Iterator[tuple[int, str]]:
    """The labels and then the exact synonyms, each with its term's place."""
    yield from enumerate(name_of(ontology, term) for term in terms.tolist())
    stated = ontology.assertions.take(ontology.subjects[terms])
    exact = np.isin(stated.values[:, Column.PROPERTY], ontology.property_ids(EXACT_SYNONYM_PROPERTIES))
    texts = (ontology.texts[text] for text in stated.values[exact, Column.TEXT].tolist())
    yield from zip(stated.rows()[exact].tolist(), texts, strict=True)


def _content(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words(text) if not FUNCTION_WORD.fullmatch(word)}
