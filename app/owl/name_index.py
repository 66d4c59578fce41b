"""Builds the index of labels, synonyms and local names that term search and resolution map."""

import re
import unicodedata
import zlib
from enum import IntEnum
from pathlib import Path

import numpy as np

from ontocarve.owl.arrays import Array, Ragged, Strings, save_arrays
from ontocarve.owl.code import numbering
from ontocarve.owl.names import local_name, spelled_out
from ontocarve.owl.stored import Column, StoredOntology
from ontocarve.owl.vocabulary import (
    EXACT_SYNONYM_PROPERTIES,
    LABEL_PROPERTIES,
    OBO_IN_OWL,
    SYNONYM_PROPERTIES,
)

FORMAT_VERSION = 1
_BATCH = 50_000
_ACCENTS = re.compile("[\u0300-\u036f]")
_SEPARATORS = bytes(byte if chr(byte).isalnum() or byte > 127 or not byte else 32 for byte in range(256))
_OTHER_SEPARATORS = re.compile("[\u00a0-\u00bf\u2000-\u206f\u3000-\u3003]")


class Role(IntEnum):
    """What a name is to its term. Those that come first count for more."""

    LABEL = 0
    LOCAL_NAME = 1
    SPELLED_OUT = 2
    EXACT_SYNONYM = 3
    SYNONYM = 4


def folded(text: str) -> bytes:
    """The text without letter case or accents, and with spaces for punctuation."""
    if not text.isascii():
        text = _OTHER_SEPARATORS.sub(" ", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return text.casefold().encode().translate(_SEPARATORS)


def digest(words: list[bytes]) -> int:
    return zlib.crc32(b" ".join(words))


def name_of(ontology: StoredOntology, subject: int, role: int, text: int) -> str:
    if text >= 0:
        return ontology.texts[text]
    name = local_name(ontology.iris[subject])
    return spelled_out(name) if role == Role.SPELLED_OUT else name


def store_name_index(path: Path, ontology: StoredOntology) -> None:
    names = _names(ontology)
    vocabulary = numbering(list[bytes]())
    digests: list[int] = []
    lengths: list[int] = []
    word_runs = [np.empty(0, np.int32)]
    for start in range(0, len(names), _BATCH):
        batch = [name_of(ontology, *row).replace("\0", " ") for row in names[start : start + _BATCH].tolist()]
        # One call for a batch is several times faster than one for each name.
        split = [name.split() for name in folded("\0".join(batch)).split(b"\0")]
        digests += map(digest, split)
        lengths += map(len, split)
        word_runs.append(np.array([vocabulary[word] for words in split for word in words], np.int32))

    words = sorted(vocabulary)
    places = np.argsort([vocabulary[word] for word in words]).astype(np.int32)
    word_ids = places[np.concatenate(word_runs)]
    counts = np.array(lengths, np.int32)
    hashed = np.array(digests, np.uint32)
    by_digest = np.argsort(hashed, kind="stable").astype(np.int32)
    arrays = {
        "names": names,
        "word_counts": counts,
        "first_words": np.append(word_ids, np.int32(-1))[np.cumsum(counts) - counts],
        "digests": hashed[by_digest],
        "by_digest": by_digest,
        **Strings.of(word.decode() for word in words).encoded.arrays("words"),
        **Ragged.grouped(word_ids, np.repeat(np.arange(len(names)), counts), len(words)).arrays("postings"),
    }
    save_arrays(path, arrays, {"format": FORMAT_VERSION})


def _names(ontology: StoredOntology) -> Array:
    """Rows of (subject, role, place in the ontology's texts or -1)."""
    roles = np.full(ontology.entity_count, -1, np.int32)
    roles[ontology.property_ids(SYNONYM_PROPERTIES)] = Role.SYNONYM
    roles[ontology.property_ids(EXACT_SYNONYM_PROPERTIES)] = Role.EXACT_SYNONYM
    # A relation's id in an OBO file, such as part_of for BFO:0000050.
    roles[ontology.property_ids((OBO_IN_OWL + "shorthand",))] = Role.EXACT_SYNONYM
    roles[ontology.property_ids(LABEL_PROPERTIES)] = Role.LABEL
    rows = ontology.assertions.values[: ontology.assertions.offsets[ontology.entity_count]]
    rows = rows[(roles[rows[:, Column.PROPERTY]] >= 0) & (rows[:, Column.FORM] != 0)]
    stated = np.column_stack((rows[:, Column.SUBJECT], roles[rows[:, Column.PROPERTY]], rows[:, Column.TEXT]))

    derived = []
    for subject, iri in enumerate(ontology.iris):
        if ontology.subjects[subject] == subject:
            derived.append((subject, Role.LOCAL_NAME, -1))
            name = local_name(iri)
            if not name.isupper() and spelled_out(name) != name:
                derived.append((subject, Role.SPELLED_OUT, -1))
    return np.concatenate((stated, np.array(derived, np.int32).reshape(-1, 3)))
