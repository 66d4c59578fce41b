"""What an ontology says about its terms in words, in any language."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from urllib.parse import unquote

import numpy as np

from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.code import numbering
from ontocarve.owl.expressions import AnnotationProperty, Class, DataProperty, NamedIndividual, ObjectProperty
from ontocarve.owl.stored import KIND_CODES, Column, StoredOntology
from ontocarve.owl.vocabulary import (
    CODE_PROPERTIES,
    DEFINITION_PROPERTIES,
    LABEL_PROPERTIES,
    SYNONYM_PROPERTIES,
)

EMBEDDED_KINDS = (Class, ObjectProperty, DataProperty, NamedIndividual)

# Chinese and Japanese put no spaces between words, so each ideograph is one.
_IDEOGRAPHS = "\u3400-\u9fff\uf900-\ufaff"
# \w leaves out the vowel signs of Indic scripts, so the class names what a word is not.
_SEPARATORS = r"\x00-/:-@\[-`{-\xbf\u2000-\u2bff\u3000-\u303f\ufeff-\uff0f\uff1a-\uff20"
_WORD = re.compile(f"[^{_SEPARATORS}{_IDEOGRAPHS}]+|[{_IDEOGRAPHS}]")
_ASCII_WORDS = bytes(c if bytes([c]).isalnum() else ord(" ") for c in range(256)).lower()
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_LINK = re.compile(r"https?://\S+")


class Role(IntEnum):
    LABEL = 0
    SYNONYM = 1
    DESCRIPTION = 2


# An ontology's own annotation properties are known by the last word of their name. All others are
# bookkeeping, and some, such as subset tags, would give away the answers of an evaluation.
_ROLE_BY_NAME = {
    **dict.fromkeys(("label", "name", "title", "synonym", "synonyms", "acronym"), Role.SYNONYM),
    **dict.fromkeys(("definition", "description", "comment", "abstract", "elucidation"), Role.DESCRIPTION),
}
_BOOKKEEPING = frozenset(("subset", "refset", "slim", "source", "editor", "curator", "author", "creator"))


@dataclass(frozen=True)
class Lexicon:
    """Every text as word numbers. Each embedded term has exactly one label."""

    size: int
    owners: Array
    roles: Array
    texts: Ragged
    vocabulary: list[str]


def words(text: str) -> list[str]:
    if text.isascii():
        # The same words, three times as fast.
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())


def name_of(ontology: StoredOntology, term: int) -> str:
    """The label, or else the local name, with camelCase taken apart."""
    name = ontology.label(term) or unquote(re.split("[#/:]", ontology.iris[term].rstrip("#/"))[-1])
    return name if " " in name else _HUMP.sub(" ", name).replace("_", " ")


def embedded_terms(ontology: StoredOntology) -> Array:
    kinds = [KIND_CODES[kind] for kind in EMBEDDED_KINDS]
    return np.flatnonzero(np.isin(ontology.kinds, kinds) & ~ontology.built_in)


def passages(ontology: StoredOntology) -> Iterator[tuple[int, Role, str]]:
    """(term, role, text) for the labels, and then for the synonyms and descriptions."""
    terms = embedded_terms(ontology)
    for term in terms.tolist():
        yield term, Role.LABEL, name_of(ontology, term)
    roles = _property_roles(ontology)
    stated = ontology.assertions.take(ontology.subjects[terms])
    owners, rows = terms[stated.rows()], stated.values
    kept = np.isin(rows[:, Column.PROPERTY], list(roles)) & (rows[:, Column.FORM] != 0)
    kept &= rows[:, Column.TEXT] != ontology.labels[owners]
    for term, property, text in zip(
        owners[kept].tolist(), *rows[kept][:, [Column.PROPERTY, Column.TEXT]].T.tolist(), strict=True
    ):
        passage = ontology.texts[text]
        yield term, roles[property], _LINK.sub("", passage) if "://" in passage else passage
    for term in terms.tolist() if ontology.attached else ():
        for iri, text, _ in ontology.attached.get(ontology.iris[term], ()):
            if iri not in CODE_PROPERTIES and text.text != ontology.label(term):
                yield term, Role.DESCRIPTION if iri in DEFINITION_PROPERTIES else Role.SYNONYM, text.text


def read_lexicon(ontology: StoredOntology) -> Lexicon:
    numbers: defaultdict[str, int] = numbering()
    owners, roles, tokens, offsets = array("i"), array("b"), array("i"), array("q", [0])
    for term, role, text in passages(ontology):
        owners.append(term)
        roles.append(role)
        tokens.extend(map(numbers.__getitem__, words(text)))
        offsets.append(len(tokens))
    texts = Ragged(np.asarray(offsets), np.asarray(tokens))
    return Lexicon(ontology.entity_count, np.asarray(owners), np.asarray(roles), texts, list(numbers))


def _property_roles(ontology: StoredOntology) -> dict[int, Role]:
    roles = {}
    for property in ontology.ids_of(AnnotationProperty).tolist():
        name = words(name_of(ontology, property))
        if name and name[-1] in _ROLE_BY_NAME and _BOOKKEEPING.isdisjoint(name):
            roles[property] = _ROLE_BY_NAME[name[-1]]
    return (
        roles
        | dict.fromkeys(ontology.property_ids((*LABEL_PROPERTIES, *SYNONYM_PROPERTIES)), Role.SYNONYM)
        | dict.fromkeys(ontology.property_ids(DEFINITION_PROPERTIES), Role.DESCRIPTION)
    )
