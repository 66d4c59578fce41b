"""The clauses that map to annotation assertions, in a stanza of any kind."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial

from ontocarve.formats.obo import syntax
from ontocarve.formats.obo.names import Names
from ontocarve.formats.obo.syntax import ClauseError, Qualifiers, Xref
from ontocarve.formats.obo.tags import BOOLEAN_TAGS, LOGICAL_QUALIFIERS, SCOPES, SUCCESSOR_TAGS, tag_iri
from ontocarve.owl.axioms import Annotation, AnnotationAssertion
from ontocarve.owl.expressions import AnnotationProperty, Literal, literal
from ontocarve.owl.stored import IRI_FORM
from ontocarve.owl.table import STRING_FORM
from ontocarve.owl.vocabulary import LABEL, XSD_BOOLEAN

Annotations = tuple[Annotation, ...]
Assertion = Callable[[str, str], AnnotationAssertion]
"""Takes the subject's IRI and the clause's value."""
Statement = tuple[str, tuple[str, str], str, Annotations]
"""A clause apart from its subject: the columns of `AxiomTable.assertions` after the first."""

TRUE = Literal("true", XSD_BOOLEAN)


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
        self.statement = cache(self._statement)
        self.of_qualifiers = cache(self._of_qualifiers)
        # Values mostly recur within a stanza or its neighbours, so a small cache is enough.
        recent = lru_cache(1 << 12)
        self._repr = recent(repr)
        self._source = cache(self._of_xref)
        self._sources = recent(self._of_sources)
        self._synonym_ending = recent(self._of_synonym_ending)

    def property(self, tag: str) -> AnnotationProperty:
        if tag not in self.tags:
            named = ":" in tag or tag in self._names.shorthands
            self.tags[tag] = AnnotationProperty(self.iri(tag) if named else tag_iri(tag))
        return self.tags[tag]

    def assertion(self, tag: str) -> Assertion:
        return partial(_assertion, self.statement(tag))

    def property_value(self, subject: str, value: str) -> AnnotationAssertion:
        return _assertion(self._property_value, subject, value)

    def _statement(self, tag: str) -> Callable[[str], Statement]:
        scope = tag.removesuffix("_synonym").upper()
        if tag == "synonym" or (tag.endswith("_synonym") and scope in SCOPES):
            return partial(self._synonym, "RELATED" if tag == "synonym" else scope)
        if tag == "property_value":
            return self._property_value
        if tag in ("def", "expand_expression_to", "expand_assertion_to"):
            return partial(self._sourced_text, self.property(tag).iri)
        shapes = {"xref": self._xref} | dict.fromkeys(BOOLEAN_TAGS, self._boolean)
        shapes |= dict.fromkeys(("subset", *SUCCESSOR_TAGS), self._reference)
        return partial(shapes.get(tag, self._text), self.property(tag).iri)

    def _property_value(self, value: str) -> Statement:
        found, rest = syntax.tokens(value)
        annotations = self.of_qualifiers(syntax.ending(rest))
        match found:
            case [relation, text, datatype]:
                typed = literal(text.text, self.iri(datatype.text))
                return self.iri(relation.text), (typed.datatype, typed.language), typed.text, annotations
            case [relation, text] if text.quoted:
                return self.iri(relation.text), STRING_FORM, text.text, annotations
            case [relation, id]:
                return self.iri(relation.text), IRI_FORM, self.iri(id.text), annotations
        raise ClauseError("a relation and an id, or a relation, a text and a datatype are expected")

    def _text(self, property: str, value: str) -> Statement:
        text, qualifiers = syntax.free_text(value)
        return property, STRING_FORM, text, self.of_qualifiers(qualifiers) if qualifiers else ()

    def _sourced_text(self, property: str, value: str) -> Statement:
        text, rest = syntax.quoted_text(value)
        return property, STRING_FORM, text, self._sources(rest)

    def _synonym(self, default_scope: str, value: str) -> Statement:
        text, rest = syntax.quoted_text(value)
        property, annotations = self._synonym_ending(default_scope, rest)
        return property, STRING_FORM, text, annotations

    def _xref(self, property: str, value: str) -> Statement:
        xref = syntax.lone_xref(value)
        return property, STRING_FORM, xref.id, self._about(xref)

    def _reference(self, property: str, value: str) -> Statement:
        name, qualifiers = syntax.free_text(value)
        return property, IRI_FORM, self.iri(name), self.of_qualifiers(qualifiers)

    def _boolean(self, property: str, value: str) -> Statement:
        holds, qualifiers = boolean(value)
        return property, (XSD_BOOLEAN, ""), "true" if holds else "false", self.of_qualifiers(qualifiers)

    def _of_qualifiers(self, qualifiers: Iterable[tuple[str, str]]) -> Annotations:
        return self._in_order(
            [
                Annotation(self.property(key), Literal(text))
                for key, text in qualifiers
                if key not in LOGICAL_QUALIFIERS
            ]
        )

    def _in_order(self, annotations: Sequence[Annotation]) -> Annotations:
        """Like `as_set`, but with cached `repr`s."""
        return tuple(sorted(set(annotations), key=self._repr) if len(annotations) > 1 else annotations)

    def _about(self, xref: Xref) -> Annotations:
        annotations = self.of_qualifiers(xref.qualifiers)
        if xref.label is None:
            return annotations
        return self._in_order((*annotations, Annotation(AnnotationProperty(LABEL), Literal(xref.label))))

    def _of_xref(self, xref: Xref) -> Annotation:
        return Annotation(self.property("xref"), Literal(xref.id), annotations=self._about(xref))

    def _of_sources(self, rest: str) -> Annotations:
        xrefs, rest = syntax.xref_list(rest)
        sources = tuple(map(self._source, xrefs))
        return self._in_order(sources + self.of_qualifiers(syntax.ending(rest)) if rest else sources)

    def _of_synonym_ending(self, scope: str, rest: str) -> tuple[str, Annotations]:
        found, rest = syntax.tokens(rest)
        words = [token.text for token in found]
        if words and words[0].upper() in SCOPES:
            scope = words.pop(0).upper()
        elif words and any(known.startswith(words[0]) for known in SCOPES):
            raise ClauseError(f"the scope {words[0]!r} is incomplete")
        if len(words) > 1:
            raise ClauseError("a scope, at most one synonym type and an [xref] list are expected")
        types = (Annotation(self.property("has_synonym_type"), self.iri(word)) for word in words)
        return self.property(scope).iri, self._in_order((*types, *self._sources(rest)))


def _assertion(statement: Callable[[str], Statement], subject: str, value: str) -> AnnotationAssertion:
    property, form, text, annotations = statement(value)
    stated = text if form == IRI_FORM else Literal(text, *form)
    return AnnotationAssertion(AnnotationProperty(property), subject, stated, annotations=annotations)
