"""The clauses that map to annotation assertions, in a stanza of any kind."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from ontocarve.formats.obo import syntax
from ontocarve.formats.obo.names import Names
from ontocarve.formats.obo.syntax import ClauseError, Qualifiers, Xref
from ontocarve.formats.obo.tags import BOOLEAN_TAGS, LOGICAL_QUALIFIERS, SCOPES, SUCCESSOR_TAGS, tag_iri
from ontocarve.owl.axioms import Annotation, AnnotationAssertion, AnnotationValue
from ontocarve.owl.expressions import AnnotationProperty, Literal, literal
from ontocarve.owl.vocabulary import LABEL, XSD_BOOLEAN

Annotations = tuple[Annotation, ...]
Assertion = Callable[[str, str], AnnotationAssertion]
"""Takes the subject's IRI and the clause's value."""

TRUE = Literal("true", XSD_BOOLEAN)
_FALSE = Literal("false", XSD_BOOLEAN)


def boolean(value: str) -> tuple[bool, Qualifiers]:
    words, qualifiers = syntax.ids(value)
    word = " ".join(words).lower()
    if word not in ("true", "false"):
        raise ClauseError("true or false is expected")
    return word == "true", qualifiers


def exact_ids(value: str, count: int) -> tuple[list[str], Qualifiers]:
    found, qualifiers = syntax.ids(value)
    if len(found) != count:
        raise ClauseError(f"{count} {'id is' if count == 1 else 'ids are'} expected, not {len(found)}")
    return found, qualifiers


class AnnotationMapping:
    """The same few sources and qualifiers recur throughout a release, so each is mapped once and shared."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self.tags: dict[str, AnnotationProperty] = {}
        """The tags and qualifiers met so far."""
        self.iri = cache(names.iri)
        self.assertion = cache(self._assertion)
        self.of_qualifiers = cache(self._of_qualifiers)
        self._source = cache(self._of_xref)
        self._sources = cache(self._of_sources)
        self._synonym_ending = cache(self._of_synonym_ending)

    def property(self, tag: str) -> AnnotationProperty:
        if tag not in self.tags:
            named = ":" in tag or tag in self._names.shorthands
            self.tags[tag] = AnnotationProperty(self.iri(tag) if named else tag_iri(tag))
        return self.tags[tag]

    def property_value(self, subject: str, value: str) -> AnnotationAssertion:
        found, rest = syntax.tokens(value)
        annotations = self.of_qualifiers(syntax.ending(rest))
        target: AnnotationValue
        match found:
            case [relation, text, datatype]:
                target = literal(text.text, self.iri(datatype.text))
            case [relation, text]:
                target = Literal(text.text) if text.quoted else self.iri(text.text)
            case _:
                raise ClauseError("a relation and an id, or a relation, a text and a datatype are expected")
        property = AnnotationProperty(self.iri(relation.text))
        return AnnotationAssertion(property, subject, target, annotations=annotations)

    def _assertion(self, tag: str) -> Assertion:
        scope = tag.removesuffix("_synonym").upper()
        if tag == "synonym" or (tag.endswith("_synonym") and scope in SCOPES):
            return partial(self._synonym, "RELATED" if tag == "synonym" else scope)
        if tag == "property_value":
            return self.property_value
        if tag in ("def", "expand_expression_to", "expand_assertion_to"):
            return partial(self._sourced_text, self.property(tag))
        shapes = {"xref": self._xref} | dict.fromkeys(BOOLEAN_TAGS, self._boolean)
        shapes |= dict.fromkeys(("subset", *SUCCESSOR_TAGS), self._reference)
        return partial(shapes.get(tag, self._text), self.property(tag))

    def _text(self, property: AnnotationProperty, subject: str, value: str) -> AnnotationAssertion:
        text, qualifiers = syntax.free_text(value)
        annotations = self.of_qualifiers(qualifiers)
        return AnnotationAssertion(property, subject, Literal(text), annotations=annotations)

    def _sourced_text(self, property: AnnotationProperty, subject: str, value: str) -> AnnotationAssertion:
        text, rest = syntax.quoted_text(value)
        return AnnotationAssertion(property, subject, Literal(text), annotations=self._sources(rest))

    def _synonym(self, default_scope: str, subject: str, value: str) -> AnnotationAssertion:
        text, rest = syntax.quoted_text(value)
        property, annotations = self._synonym_ending(default_scope, rest)
        return AnnotationAssertion(property, subject, Literal(text), annotations=annotations)

    def _xref(self, property: AnnotationProperty, subject: str, value: str) -> AnnotationAssertion:
        xref = syntax.lone_xref(value)
        return AnnotationAssertion(property, subject, Literal(xref.id), annotations=self._about(xref))

    def _reference(self, property: AnnotationProperty, subject: str, value: str) -> AnnotationAssertion:
        name, qualifiers = syntax.free_text(value)
        annotations = self.of_qualifiers(qualifiers)
        return AnnotationAssertion(property, subject, self.iri(name), annotations=annotations)

    def _boolean(self, property: AnnotationProperty, subject: str, value: str) -> AnnotationAssertion:
        holds, qualifiers = boolean(value)
        annotations = self.of_qualifiers(qualifiers)
        return AnnotationAssertion(property, subject, TRUE if holds else _FALSE, annotations=annotations)

    def _of_qualifiers(self, qualifiers: Iterable[tuple[str, str]]) -> Annotations:
        return tuple(
            Annotation(self.property(key), Literal(text))
            for key, text in qualifiers
            if key not in LOGICAL_QUALIFIERS
        )

    def _about(self, xref: Xref) -> Annotations:
        annotations = self.of_qualifiers(xref.qualifiers)
        if xref.label is None:
            return annotations
        return (*annotations, Annotation(AnnotationProperty(LABEL), Literal(xref.label)))

    def _of_xref(self, xref: Xref) -> Annotation:
        return Annotation(self.property("xref"), Literal(xref.id), annotations=self._about(xref))

    def _of_sources(self, rest: str) -> Annotations:
        xrefs, rest = syntax.xref_list(rest)
        sources = tuple(map(self._source, xrefs))
        return sources + self.of_qualifiers(syntax.ending(rest)) if rest else sources

    def _of_synonym_ending(self, scope: str, rest: str) -> tuple[AnnotationProperty, Annotations]:
        found, rest = syntax.tokens(rest)
        words = [token.text for token in found]
        if words and words[0].upper() in SCOPES:
            scope = words.pop(0).upper()
        elif words and any(known.startswith(words[0]) for known in SCOPES):
            raise ClauseError(f"the scope {words[0]!r} is incomplete")
        if len(words) > 1:
            raise ClauseError("a scope, at most one synonym type and an [xref] list are expected")
        types = (Annotation(self.property("has_synonym_type"), self.iri(word)) for word in words)
        return self.property(scope), (*types, *self._sources(rest))
