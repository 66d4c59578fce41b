"""Takes forgotten names out of the annotations that an interpolant inherits."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from ontocarve.owl import axioms as ax
from ontocarve.owl.arrays import Array
from ontocarve.owl.expressions import Entity, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.terms import Terms
from ontocarve.owl.vocabulary import LABEL_PROPERTIES, SYNONYM_PROPERTIES

_IDENTIFIER = re.compile(r"[A-Za-z][\w+.-]*:[^\s<>\"\[\](){},;|]+")
_WORD = re.compile(r"\w+")


class Redaction:
    """Drops each annotation that has a forgotten IRI or CURIE, or whose text is a forgotten label.

    With `prose`, a label inside a longer text counts too. That suits a few names that were listed to be
    forgotten: were it applied to all but a topic, hardly a definition would be left.
    """

    def __init__(self, terms: Terms, forgotten: Array, *, prose: bool) -> None:
        stored, ids = terms.ontology, forgotten.tolist()
        self._prefixes, self._prose = terms.prefixes, prose
        self._iris = {stored.iris[each] for each in ids}
        names = (*LABEL_PROPERTIES, *SYNONYM_PROPERTIES)
        self._own_names = set(LABEL_PROPERTIES if prose else names)
        labels = (
            (label for each in ids for label in stored.values(each, LABEL_PROPERTIES))
            if prose
            else filter(None, map(stored.label, ids))
        )
        self._labels = {label.casefold() for label in labels}
        self._phrases: defaultdict[str, list[list[str]]] = defaultdict(list)
        for words in filter(None, map(_WORD.findall, self._labels if prose else ())):
            self._phrases[words[0]].append(words)
        self._is_identifier = cache(self._is_identifier_uncached)

    def __call__(self, ontology: Ontology) -> Ontology:
        return replace(
            ontology,
            annotations=tuple(self._annotations(ontology.annotations)),
            axioms=[
                replace(axiom, annotations=tuple(self._annotations(axiom.annotations)))
                if axiom.annotations
                else axiom
                for axiom in ontology.axioms
                if not self._gives_away(axiom)
            ],
            prefixes={name: iri for name, iri in ontology.prefixes.items() if iri not in self._iris},
        )

    def _annotations(self, annotations: tuple[ax.Annotation, ...]) -> Iterator[ax.Annotation]:
        for each in annotations:
            if not self._says(each):
                yield replace(each, annotations=tuple(self._annotations(each.annotations)))

    def _gives_away(self, axiom: ax.Axiom) -> bool:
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
