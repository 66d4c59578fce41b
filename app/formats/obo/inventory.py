"""Which entities get a stanza, under which id, and which axioms a reader adds without a clause."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import numpy as np

from ontocarve.formats.obo.annotations import TRUE
from ontocarve.formats.obo.names import PREFIXED_ID, Names, is_portable
from ontocarve.formats.obo.tags import tag_iri
from ontocarve.formats.patterns import Patterns
from ontocarve.formats.slots import Template
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.vocabulary import DEPRECATED, OBO, OBSOLESCENCE_REASON, REPLACED_BY

Fact = tuple[str, str, str]
"""An axiom without annotations, as a predicate, a subject and a value."""

_SHORTHAND = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
_IMPLIED_OF_TERMS = (tag_iri("id"), DEPRECATED, REPLACED_BY, OBSOLESCENCE_REASON)


def assertion(tag: str, subject: str, value: ax.AnnotationValue) -> ax.AnnotationAssertion:
    return ax.AnnotationAssertion(ex.AnnotationProperty(tag_iri(tag)), subject, value)


def fact(axiom: ax.Axiom) -> Fact | None:
    match axiom:
        case ax.Axiom(annotations=[_, *_]):
            return None
        case ax.Declaration(entity):
            return entity.kind, entity.iri, ""
        case ax.SubAnnotationPropertyOf(sub, sup):
            return "sub", sub.iri, sup.iri
        case ax.AnnotationAssertion(property, str(subject), str(value)):
            return property.iri, subject, value
        case ax.AnnotationAssertion(property, str(subject), ex.Literal(text, datatype, "")):
            return f"{property.iri} {datatype}", subject, text
    return None


def text_fact(tag: str) -> str:
    """The predicate of the facts that give a plain text under the tag."""
    found = fact(assertion(tag, "", ex.Literal("")))
    assert found
    return found[0]


class Inventory:
    def __init__(self, patterns: Patterns, names: Names) -> None:
        self._patterns, self.can_have_stanza = patterns, cache(self._can_have_stanza)
        statements, facts = patterns.matches(self._facts_of_interest)
        self._places = dict(zip(facts, statements.tolist(), strict=True))
        """The statement of each fact that a reader could add by itself, or that a Typedef depends on."""
        texts: defaultdict[str, list[Fact]] = defaultdict(list)
        for each in facts:
            texts[each[0]].append(each)
        ids = sorted(texts[text_fact("id")])
        self.identified = {iri for _, iri, _ in ids}
        """The IRIs that have an `id`, as everything has that was read from OBO."""

        axioms = patterns.axioms
        rows, entities = axioms.declarations()
        is_stated = np.diff(patterns.versions.offsets)[rows] > 0
        # In what was read from OBO, an undeclared name had no stanza, and gets none.
        if not self.identified.isdisjoint(axioms.strings[entities[is_stated]].tolist()):
            rows, entities = rows[is_stated], entities[is_stated]
        kinds = [self._stanza_kind(pattern.axiom) for pattern in patterns]
        found = np.array(kinds, object)[patterns.of_axiom[rows]].tolist()
        self.stanzas: dict[str, type[ex.Entity]] = {
            iri: kind for iri, kind in zip(axioms.strings[entities].tolist(), found, strict=True) if kind
        }
        self.ids: dict[str, str] = {}
        """By IRI, the id that an entity was read with."""
        for _, iri, id in reversed(ids):
            if iri.startswith(OBO) and PREFIXED_ID.fullmatch(id) and names.iri(id) == iri:
                self.ids[iri] = id
        # One such as part_of needs the xref that gives its IRI.
        for iri, short in sorted(
            {iri: short for _, iri, short in sorted(texts[text_fact("shorthand")])[::-1]}.items()
        ):
            id = names.id(iri)
            is_relation = self.stanzas.get(iri, ex.Class) is not ex.Class
            is_free = _SHORTHAND.fullmatch(short) and short not in names.shorthands
            if is_relation and is_free and ":" in id and self.has(assertion("xref", iri, ex.Literal(id))):
                self.ids[iri], names.shorthands[short] = short, id

    def has(self, axiom: ax.Axiom) -> bool:
        return fact(axiom) in self._places

    def statements(self, facts: Iterable[Fact | None]) -> Array:
        """The statement of each fact, or -1 if the ontology lacks it."""
        return np.array([self._places.get(each, -1) for each in facts], np.int64)

    def _can_have_stanza(self, entity: ex.Entity) -> bool:
        kinds = self._patterns.kinds(entity.iri)
        # An id has one stanza, so of a punned IRI's kinds only the first does.
        if not is_portable(entity.iri) or (type(entity) is not ex.Class and ex.Class in kinds):
            return False
        if isinstance(entity, ex.AnnotationProperty):
            return ex.ObjectProperty not in kinds and self.has(assertion("is_metadata_tag", entity.iri, TRUE))
        return isinstance(entity, ex.Class | ex.ObjectProperty) and not entity.built_in

    def _stanza_kind(self, axiom: ax.Axiom) -> type[ex.Entity] | None:
        return (
            type(axiom.entity)
            if isinstance(axiom, ax.Declaration) and self.can_have_stanza(axiom.entity)
            else None
        )

    def _facts_of_interest(self, axiom: ax.Axiom) -> list[Fact]:
        match axiom:
            case ax.AnnotationAssertion(property, Template() as subject) if (
                property.iri not in _IMPLIED_OF_TERMS
            ):
                if {ex.ObjectProperty, ex.AnnotationProperty}.isdisjoint(self._patterns.kinds(subject)):
                    return []
        return [found] if (found := fact(axiom)) else []
