"""Builds the index of labels, synonyms, codes and local names that term search and resolution map."""

import re
import unicodedata
import zlib
from array import array
from enum import IntEnum
from itertools import compress
from pathlib import Path

import numpy as np

from ontocarve.owl.arrays import NO_IDS, Array, Ragged, Strings, save_arrays
from ontocarve.owl.code import numbered, numbering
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
_BATCH = 10_000
_END = b"\0"
_SPACE = ord(" ")
_LONGEST_COMPOUND = 100
_ACCENTS = re.compile("[\u0300-\u036f]")
_FOLDING = bytes(byte if chr(byte).isalnum() or byte > 127 or not byte else 32 for byte in range(256)).lower()
_OTHER_SEPARATORS = re.compile("[\u00a0-\u00bf\u2000-\u206f\u3000-\u3003]")


class Role(IntEnum):
    """The kind of a name. Earlier kinds match more strongly."""

    LABEL = 0
    LOCAL_NAME = 1
    SPELLED_OUT = 2
    EXACT_SYNONYM = 3
    SYNONYM = 4
    CODE = 5
    """A notation or a former id. In a request it counts as a local name does."""


# A property in two lists gets the later role. A shorthand is an OBO relation's id, such as part_of.
_ROLES = {
    **dict.fromkeys(CODE_PROPERTIES, Role.CODE),
    **dict.fromkeys(SYNONYM_PROPERTIES, Role.SYNONYM),
    **dict.fromkeys((*EXACT_SYNONYM_PROPERTIES, OBO_IN_OWL + "shorthand"), Role.EXACT_SYNONYM),
    **dict.fromkeys(LABEL_PROPERTIES, Role.LABEL),
}


def folded(text: str) -> bytes:
    """The text without letter case or accents, and with spaces for punctuation."""
    if not text.isascii():
        text = _OTHER_SEPARATORS.sub(" ", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()
    return text.encode().translate(_FOLDING)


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
    names, spellings, more = _names(ontology)
    vocabulary = numbering([_END])
    digests, runs = [np.empty(0, np.uint32)], [NO_IDS]
    for start in range(0, len(names), _BATCH):
        batch = [
            each if each.isascii() else folded(each.decode()) for each in spellings[start : start + _BATCH]
        ]
        # One call for a batch is several times faster than one for each name.
        split = b" \0 ".join([*batch, b""]).translate(_FOLDING).split()
        runs.append(numbered(vocabulary, split))
        spaced = map(bytes.strip, b" ".join(split).split(_END))
        digests.append(np.fromiter(map(zlib.crc32, spaced), np.uint32, len(batch)))

    words = sorted(vocabulary)[1:]
    places = np.argsort(numbered(vocabulary, words)).astype(np.int32)
    run = np.concatenate(runs)
    word_ids = places[run[run > 0] - 1]
    counts = (np.diff(np.flatnonzero(run == 0), prepend=-1) - 1).astype(np.int32)
    hashed = np.concatenate(digests)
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


def _names(ontology: StoredOntology) -> tuple[Array, list[bytes], Strings]:
    """Rows of (subject, role, text), the spelling of each, and the texts that the ontology lacks."""
    roles = np.full(ontology.entity_count, -1, np.int32)
    for property, role in _ROLES.items():
        roles[ontology.property_ids([property])] = role
    rows = ontology.assertions.values[: ontology.assertions.offsets[ontology.entity_count]]
    rows = rows[(roles[rows[:, Column.PROPERTY]] >= 0) & (rows[:, Column.FORM] != 0)]
    stated = np.column_stack((rows[:, Column.SUBJECT], roles[rows[:, Column.PROPERTY]], rows[:, Column.TEXT]))

    spellings = ontology.texts.encoded_at(stated[:, 2])
    more: list[str] = []
    derived = array("i")

    def add(subject: int, role: int, text: str) -> None:
        derived.extend((subject, role, len(ontology.texts) + len(more)))
        more.append(text)
        spellings.append(text.encode())

    def add_words(subject: int, role: int, text: str) -> None:
        if len(text) <= _LONGEST_COMPOUND and " " not in text and _is_camel_case(text):
            add(subject, max(role, Role.SPELLED_OUT), spelled_out(text))

    single = [place for place, spelling in enumerate(spellings) if _SPACE not in spelling]
    for place, subject, stated_role in zip(single, *stated[single, :2].T.tolist(), strict=True):
        add_words(subject, stated_role, spellings[place].decode())
    subjects = np.flatnonzero(ontology.subjects == np.arange(ontology.entity_count))
    attached, local_role = ontology.attached, int(Role.LOCAL_NAME)
    iris = map(bytes.decode, ontology.iris.encoded_at(subjects))
    for subject, iri in zip(subjects.tolist(), iris, strict=True):
        name = local_name(iri)
        derived.extend((subject, local_role, -1))
        spellings.append(name.encode())
        if not name.isupper() and (words := spelled_out(name)) != name:
            derived.extend((subject, Role.SPELLED_OUT, -1))
            spellings.append(words.encode())
        for property, literal, _ in attached.get(iri, ()):
            if property in _ROLES:
                add(subject, _ROLES[property], literal.text)
                add_words(subject, _ROLES[property], literal.text)
    names = np.concatenate((stated, np.array(derived, np.int32).reshape(-1, 3)))
    # Leave out the nodes that only hold a term's text, or a search would find them beside the term.
    holders = {each.node for texts in ontology.attached.values() for each in texts} - ontology.attached.keys()
    nodes = ontology.find_all(NamedIndividual(node) for node in holders if isinstance(node, str))
    kept = ~np.isin(names[:, 0], nodes)
    return (
        names[kept],
        [each.replace(_END, b" ") for each in compress(spellings, kept.tolist())],
        Strings.of(more),
    )


def _is_camel_case(text: str) -> bool:
    return text.isalnum() and not (text[1:].islower() or text.isupper()) and spelled_out(text) != text
