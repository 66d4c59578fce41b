"""Takes forgotten names out of the annotations that an interpolant inherits."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np
from msgspec.structs import replace

from ontocarve.owl import axioms as ax
from ontocarve.owl.arrays import Array, Ragged, Strings
from ontocarve.owl.code import TEXT, rows_with
from ontocarve.owl.expressions import Entity, Literal
from ontocarve.owl.merging import Share
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.stored import Column
from ontocarve.owl.terms import Terms
from ontocarve.owl.vocabulary import LABEL_PROPERTIES, SYNONYM_PROPERTIES

_IDENTIFIER = re.compile(r"[A-Za-z][\w+.-]*:[^\s<>\"\[\](){},;|]+")
_WORD = re.compile(r"\w+")
_MOST_SOUGHT = 100
"""Above this many names, searching the texts for each is slower than decoding them all."""


class Redaction:
    """Drops each annotation that has a forgotten IRI or CURIE, or whose text is a forgotten label.

    With `prose`, a label inside a longer text counts too. That suits a few names that were listed to be
    forgotten: were it applied to all but a topic, hardly a definition would be left.
    """

    def __init__(self, terms: Terms, forgotten: Array, *, prose: bool) -> None:
        stored = terms.ontology
        self._prefixes, self._prose = terms.prefixes, prose
        self._iris = set(map(bytes.decode, stored.iris.encoded_at(forgotten)))
        self._own_names = {*LABEL_PROPERTIES, *(() if prose else SYNONYM_PROPERTIES)}
        texts = stored.labels[forgotten]
        if prose:
            rows = stored.assertions.take(stored.subjects[forgotten]).values
            texts = rows[
                np.isin(rows[:, Column.PROPERTY], stored.property_ids(LABEL_PROPERTIES)), Column.TEXT
            ]
        labels = [*map(bytes.decode, stored.texts.encoded_at(texts[texts >= 0]))]
        if stored.attached:
            labels += filter(None, map(stored.label, forgotten.tolist()))
        self._labels = set(map(str.casefold, labels))
        self._phrases: defaultdict[str, list[list[str]]] = defaultdict(list)
        for words in filter(None, map(_WORD.findall, self._labels if prose else ())):
            self._phrases[words[0]].append(words)
        self._is_identifier = cache(self._is_identifier_uncached)

    def __call__(self, share: Share, more: Ontology) -> tuple[Share, Ontology]:
        """Moves whatever may hold a forgotten name from the share to `more`, with that name removed."""
        stored = share.stored
        entities = np.fromiter(map(self._iris.__contains__, stored.iris), np.bool_, stored.entity_count)
        texts, code = self._suspect_texts(stored.texts), stored.annotation_sets
        sets = rows_with(code, entities) | rows_with(code, texts, TEXT)
        subject, property, _, text, notes, _ = stored.assertions.values.T
        assertions = entities[subject] | entities[property] | texts[text] | sets[notes]
        statements = sets[stored.statements.values[:, 1]]
        axioms = [
            *stored.assertion_axioms(stored.assertions.values[assertions]),
            *stored.statement_axioms(stored.statements.values[statements]),
            *(axiom for axiom, _ in stored.other_axioms()),
            *more.axioms,
        ]
        clean = Share(
            stored, ~entities, share.axioms, ~assertions, ~share.others, share.annotation_sets, ~statements
        )
        return clean, self._redacted(replace(more, axioms=axioms))

    def _suspect_texts(self, texts: Strings) -> Array:
        """A mask with every text that may name something forgotten."""
        if len(self._iris) > _MOST_SOUGHT:
            return np.ones(len(texts), np.bool_)
        offsets, content = texts.encoded.offsets, texts.encoded.values
        lower = Strings(Ragged(offsets, np.frombuffer(content.tobytes().lower(), np.uint8)))
        found = np.diff(offsets) == 0
        # Letter case is not so simple beyond ASCII.
        found[offsets.searchsorted(np.flatnonzero(content > 127), "right") - 1] = True
        for iri in self._iris:
            found[lower.holding((self._prefixes.shortest_local_part(iri) or ":").encode().lower())] = True
        for label in filter(None, self._labels):
            *_, second, longest = (
                word.encode() for word in sorted(["", *(_WORD.findall(label) or [label])], key=len)
            )
            holders = lower.holding(longest)
            found[holders[[second in text for text in lower.encoded_at(holders)]]] = True
        return found

    def _redacted(self, ontology: Ontology) -> Ontology:
        return replace(
            ontology,
            annotations=tuple(self._annotations(ontology.annotations)),
            axioms=[
                replace(axiom, annotations=tuple(self._annotations(axiom.annotations)))
                if axiom.annotations
                else axiom
                for axiom in ontology.axioms
                if not self._reveals_a_name(axiom)
            ],
            prefixes={name: iri for name, iri in ontology.prefixes.items() if iri not in self._iris},
        )

    def _annotations(self, annotations: tuple[ax.Annotation, ...]) -> Iterator[ax.Annotation]:
        for each in annotations:
            if not self._says(each):
                yield replace(each, annotations=tuple(self._annotations(each.annotations)))

    def _reveals_a_name(self, axiom: ax.Axiom) -> bool:
        match axiom:
            case ax.AnnotationAssertion():
                return self._names(axiom.subject) or self._says(axiom)
            case ax.Declaration(entity):
                return self._names(entity)
            case (
                ax.SubAnnotationPropertyOf(first, second)
                | ax.AnnotationPropertyDomain(first, second)
                | ax.AnnotationPropertyRange(first, second)
            ):
                return self._names(first) or self._names(second)
        return False

    def _says(self, annotation: ax.Annotation | ax.AnnotationAssertion) -> bool:
        value = annotation.value
        if self._names(annotation.property) or not isinstance(value, Literal):
            return self._names(annotation.property) or self._names(value)
        if ":" in value.text and any(map(self._is_identifier, _IDENTIFIER.findall(value.text))):
            return True
        # A kept term may well share a name with a forgotten one.
        return annotation.property.iri not in self._own_names and self._has_label(value.text.casefold())

    def _names(self, value: object) -> bool:
        return (value.iri if isinstance(value, Entity) else value) in self._iris

    def _has_label(self, text: str) -> bool:
        words = _WORD.findall(text) if self._prose else []
        return text in self._labels or any(
            words[start : start + len(phrase)] == phrase
            for start, word in enumerate(words)
            for phrase in self._phrases.get(word, ())
        )

    def _is_identifier_uncached(self, word: str) -> bool:
        word = word.rstrip(".:!?'")
        return word in self._iris or not self._iris.isdisjoint(self._prefixes.expansions(word))
