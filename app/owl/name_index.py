"""Builds the index of labels, synonyms, codes and local names that term search and resolution map."""

import re
import unicodedata
import zlib
from enum import IntEnum
from pathlib import Path

import numpy as np

from ontocarve.owl.arrays import Array, Ragged, Strings, save_arrays
from ontocarve.owl.code import numbering
from ontocarve.owl.expressions import NamedIndividual
from ontocarve.owl.names import local_name, spelled_out
from ontocarve.owl.stored import Column, StoredOntology
from ontocarve.owl.vocabulary import (
    CODE_PROPERTIES,
    EXACT_SYNONYM_PROPERTIES,
    LABEL_PROPERTIES,
    OBO_IN_OWL,
    SYNONYM_PROPERTIES,
)

FORMAT_VERSION = 2
_BATCH = 50_000
_LONGEST_COMPOUND = 100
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
    CODE = 5
    """A notation or a former id. In a request it counts as a local name does."""


# Of two roles, a property has the later one. A shorthand is a relation's id in OBO, such as part_of.
_ROLES = {
    **dict.fromkeys(CODE_PROPERTIES, Role.CODE),
    **dict.fromkeys(SYNONYM_PROPERTIES, Role.SYNONYM),
    **dict.fromkeys((*EXACT_SYNONYM_PROPERTIES, OBO_IN_OWL + "shorthand"), Role.EXACT_SYNONYM),
    **dict.fromkeys(LABEL_PROPERTIES, Role.LABEL),
}


def folded(text: str) -> bytes:
    """The text without letter case or accents, and with spaces for punctuation."""
    if not text.isascii():
        text = _OTHER_SEPARATORS.sub(" ", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return text.casefold().encode().translate(_SEPARATORS)


def digest(words: list[bytes]) -> int:
    return zlib.crc32(b" ".join(words))


def name_of(ontology: StoredOntology, more: Strings, subject: int, role: int, text: int) -> str:
    """`more` continues the ontology's texts, and a text of -1 is the local name."""
    if text >= 0:
        return ontology.texts[text] if text < len(ontology.texts) else more[text - len(ontology.texts)]
    name = local_name(ontology.iris[subject])
    return spelled_out(name) if role == Role.SPELLED_OUT else name


def store_name_index(path: Path, ontology: StoredOntology) -> None:
    save_arrays(path, name_arrays(ontology), {"format": FORMAT_VERSION})


def name_arrays(ontology: StoredOntology) -> dict[str, Array]:
    names, more = _names(ontology)
    vocabulary = numbering(list[bytes]())
    digests: list[int] = []
    lengths: list[int] = []
    word_runs = [np.empty(0, np.int32)]
    for start in range(0, len(names), _BATCH):
        batch = [
            name_of(ontology, more, *row).replace("\0", " ") for row in names[start : start + _BATCH].tolist()
        ]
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
    return {
        "names": names,
        "word_counts": counts,
        "first_words": np.append(word_ids, np.int32(-1))[np.cumsum(counts) - counts],
        "digests": hashed[by_digest],
        "by_digest": by_digest,
        **more.encoded.arrays("more"),
        **Strings.of(word.decode() for word in words).encoded.arrays("words"),
        **Ragged.grouped(word_ids, np.repeat(np.arange(len(names)), counts), len(words)).arrays("postings"),
    }


def _names(ontology: StoredOntology) -> tuple[Array, Strings]:
    """Rows of (subject, role, text), and the texts that the ontology lacks."""
    roles = np.full(ontology.entity_count, -1, np.int32)
    for property, role in _ROLES.items():
        roles[ontology.property_ids([property])] = role
    rows = ontology.assertions.values[: ontology.assertions.offsets[ontology.entity_count]]
    rows = rows[(roles[rows[:, Column.PROPERTY]] >= 0) & (rows[:, Column.FORM] != 0)]
    stated = np.column_stack((rows[:, Column.SUBJECT], roles[rows[:, Column.PROPERTY]], rows[:, Column.TEXT]))

    more: list[str] = []
    derived: list[tuple[int, int, int]] = []

    def add(subject: int, role: int, text: str) -> None:
        derived.append((subject, role, len(ontology.texts) + len(more)))
        more.append(text)

    def add_words(subject: int, role: int, text: str) -> None:
        if len(text) <= _LONGEST_COMPOUND and " " not in text and _is_camel_case(text):
            add(subject, max(role, Role.SPELLED_OUT), spelled_out(text))

    for subject, place, text in stated.tolist():
        add_words(subject, place, ontology.texts[text])
    for subject, iri in enumerate(ontology.iris):
        if ontology.subjects[subject] == subject:
            derived.append((subject, Role.LOCAL_NAME, -1))
            name = local_name(iri)
            if not name.isupper() and spelled_out(name) != name:
                derived.append((subject, Role.SPELLED_OUT, -1))
            for property, literal, _ in ontology.attached.get(iri, ()):
                if property in _ROLES:
                    add(subject, _ROLES[property], literal.text)
                    add_words(subject, _ROLES[property], literal.text)
    names = np.concatenate((stated, np.array(derived, np.int32).reshape(-1, 3)))
    # A node that only holds a term's text would compete with that term for it.
    holders = {each.node for texts in ontology.attached.values() for each in texts} - ontology.attached.keys()
    nodes = ontology.find_all(NamedIndividual(node) for node in holders if isinstance(node, str))
    return names[~np.isin(names[:, 0], nodes)], Strings.of(more)


def _is_camel_case(text: str) -> bool:
    return text.isalnum() and not (text[1:].islower() or text.isupper()) and spelled_out(text) != text
