"""The OBO clauses that best express an axiom. The writer checks each by reading it back."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache

from ontocarve.formats.obo.annotations import TRUE, Annotations
from ontocarve.formats.obo.names import PREFIXED_ID, Names, is_portable
from ontocarve.formats.obo.syntax import escaped, in_quotes
from ontocarve.formats.obo.tags import (
    CHARACTERISTICS,
    LOGICAL_QUALIFIERS,
    SCOPES,
    SUCCESSOR_TAGS,
    TAG_IRIS,
    tag_iri,
)
from ontocarve.formats.slots import example, spelling
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.vocabulary import LABEL, OBO_IN_OWL, XSD, XSD_STRING

Clauses = list[tuple[str, str]]
"""Tags with their values. Only a definition takes more than one."""

_TEXT_TAGS = ("name", "comment", "created_by")
_WORD_TAGS = ("namespace", "alt_id", *SUCCESSOR_TAGS)
_TAGS = {
    tag_iri(tag): tag for tag in (*TAG_IRIS, *_TEXT_TAGS, *_WORD_TAGS, "creation_date", "is_metadata_tag")
}
_CHARACTERISTIC_TAGS = {axiom_type: tag for tag, axiom_type in CHARACTERISTICS.items()}
_WORD = re.compile(r'(?!.*://)[^\s!{}"\\\[\]]+')
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)?", re.ASCII)
# OWL API refuses a whole file for a property_value whose datatype is not one of OWL 2's.
_DATATYPES = {
    XSD + name: f"xsd:{name}"
    for name in (
        *("string", "boolean", "decimal", "integer", "int", "long", "nonNegativeInteger", "positiveInteger"),
        *("float", "double", "dateTime", "dateTimeStamp", "anyURI"),
    )
}


class Unwritable(Exception):
    """A name or value that not every OBO reader would understand."""


class ClauseWriter:
    def __init__(self, names: Names, ids: Mapping[str, str]) -> None:
        """`ids` are those that the ontology itself records, by IRI."""
        self.id_of: Callable[[str], str] = lambda iri: ids.get(iri) or names.id(iri)
        self._id_of = spelling(self.id_of)
        self.id = cache(self._id)

    def logical(self, axiom: ax.Axiom) -> tuple[ex.Entity, Clauses]:
        """The stanza's entity, and its clauses."""
        id, notes = self.id, self._qualifiers(axiom.annotations)
        subject: ex.Entity
        match axiom:
            case ax.SubClassOf(sub, sup):
                subject, context = self._term(sub)
                target, bounds = self._target(sup)
                tag = "is_a" if isinstance(sup, ex.Class) else "relationship"
                return subject, [(tag, target + _block([*bounds, *context, *notes]))]
            case ax.EquivalentClasses(
                [ex.Class() as subject, ex.ObjectIntersectionOf() | ex.ObjectUnionOf() as definition]
            ):
                tag = "union_of" if isinstance(definition, ex.ObjectUnionOf) else "intersection_of"
                if tag == "union_of" and not all(isinstance(part, ex.Class) for part in definition.operands):
                    raise Unwritable
                targets = sorted(map(self._target, definition.operands), key=_relation_in)
                return subject, [(tag, target + _block([*bounds, *notes])) for target, bounds in targets]
            case ax.NaryAxiom([ex.Class() | ex.ObjectProperty() as subject, ex.Entity(other)]):
                tag, value = _pair_tag(axiom), id(other)
            case ax.SubObjectPropertyOf(ex.ObjectProperty() as subject, ex.ObjectProperty(parent)):
                tag, value = "is_a", id(parent)
            case ax.SubObjectPropertyOf(
                ax.ObjectPropertyChain([ex.ObjectProperty(first), ex.ObjectProperty(second)]),
                ex.ObjectProperty() as subject,
            ):
                over = first == subject.iri
                tag = "transitive_over" if over else "holds_over_chain"
                value = id(second) if over else f"{id(first)} {id(second)}"
            case ax.ObjectPropertyDomain(ex.ObjectProperty() as subject, ex.Class(domain)):
                tag, value = "domain", id(domain)
            case ax.ObjectPropertyRange(ex.ObjectProperty() as subject, ex.Class(range_)):
                tag, value = "range", id(range_)
            case ax.ObjectPropertyCharacteristic(ex.ObjectProperty() as subject) if (
                type(axiom) in _CHARACTERISTIC_TAGS
            ):
                tag, value = _CHARACTERISTIC_TAGS[type(axiom)], "true"
            case _:
                raise Unwritable
        return subject, [(tag, value + _block(notes))]

    def annotation(self, stated: ax.AnnotationAssertion | ax.Annotation) -> Iterator[tuple[str, str]]:
        """The clause under the property's own tag, if the value fits it, and then as a property_value."""
        tag, value, notes = _TAGS.get(stated.property.iri), stated.value, stated.annotations
        if isinstance(value, str):
            if tag == "subset" or tag in SUCCESSOR_TAGS:
                yield tag, self.id(value) + _block(self._qualifiers(notes))
            text = self.id(value)
        elif isinstance(value, ex.Literal) and value.datatype in _DATATYPES:
            if tag and (clause := self._tagged(tag, value, notes)):
                yield clause
            text = f"{in_quotes(value.text)} {_DATATYPES[value.datatype]}"
        else:
            raise Unwritable
        yield "property_value", f"{self.id(stated.property.iri)} {text}{_block(self._qualifiers(notes))}"

    def _id(self, iri: str) -> str:
        if not is_portable(iri):
            raise Unwritable
        return self._id_of(iri)

    def _term(self, expression: ex.ClassExpression) -> tuple[ex.Class, list[str]]:
        match expression:
            case ex.Class():
                return expression, []
            case ex.ObjectIntersectionOf(
                [ex.Class() as term, ex.ObjectSomeValuesFrom(ex.ObjectProperty(relation), ex.Class(filler))]
            ):
                return term, [f'gci_relation="{self.id(relation)}"', f'gci_filler="{self.id(filler)}"']
        raise Unwritable

    def _target(self, expression: ex.ClassExpression) -> tuple[str, list[str]]:
        """Only restrictions that imply ∃R.C, which is how a tool that ignores qualifiers reads them."""
        match expression:
            case ex.Class(iri):
                return self.id(iri), []
            case ex.ObjectSomeValuesFrom(ex.ObjectProperty(relation), ex.Class(filler)):
                bounds = []
            case ex.ObjectExactCardinality(n, ex.ObjectProperty(relation), ex.Class(filler)) if n:
                bounds = [f'cardinality="{n}"']
            case ex.ObjectMinCardinality(n, ex.ObjectProperty(relation), ex.Class(filler)) if n:
                bounds = [f'minCardinality="{n}"']
            case _:
                raise Unwritable
        return f"{self.id(relation)} {self.id(filler)}", bounds

    def _tagged(self, tag: str, value: ex.Literal, notes: Annotations) -> tuple[str, str] | None:
        text = value.text
        if tag in ("is_obsolete", "is_metadata_tag") and value == TRUE:
            return tag, text + _block(self._qualifiers(notes))
        if value.datatype != XSD_STRING:
            return None
        if tag == "def":
            return tag, f"{in_quotes(text)} {self._sources(notes)}"
        if tag in SCOPES:
            types = [n.value for n in notes if _TAGS.get(n.property.iri) == "has_synonym_type"]
            words = [tag, *(self.id(iri) for iri in types[:1] if isinstance(iri, str))]
            return "synonym", f"{in_quotes(text)} {' '.join(words)} {self._sources(notes)}"
        if not text or example(text) != example(text).strip():
            return None
        if tag == "xref":
            others = [note for note in notes if note.property.iri != LABEL]
            return tag, _xref(text, notes, listed=False) + _block(self._qualifiers(others))
        dated = tag == "creation_date" and is_date(example(text))
        if tag in _TEXT_TAGS or dated or (tag in _WORD_TAGS and _WORD.fullmatch(example(text))):
            return tag, escaped(text, "!{") + _block(self._qualifiers(notes))
        return None

    def _sources(self, notes: Annotations) -> str:
        xrefs, others = [], []
        for note in notes:
            if _TAGS.get(note.property.iri) != "xref":
                others.append(note)
            elif (text := _text(note.value)).strip():
                xrefs.append(_xref(text, note.annotations, listed=True))
        return f"[{', '.join(xrefs)}]{_block(self._qualifiers(others))}"

    def _qualifiers(self, notes: Iterable[ax.Annotation]) -> list[str]:
        return [
            f"{key}={in_quotes(note.value.text)}"
            for note in notes
            if isinstance(note.value, ex.Literal) and note.value.text
            if (key := self._key(note.property.iri)) not in LOGICAL_QUALIFIERS
        ]

    def _key(self, iri: str) -> str:
        local = iri.removeprefix(OBO_IN_OWL)
        return _TAGS.get(iri) or (local if local.isidentifier() else self.id(iri))


def _relation_in(target: tuple[str, list[str]]) -> str:
    return target[0].rpartition(" ")[0]


def _pair_tag(axiom: ax.Axiom) -> str:
    if isinstance(axiom, ax.InverseObjectProperties):
        return "inverse_of"
    disjoint = isinstance(axiom, ax.DisjointClasses | ax.DisjointObjectProperties)
    return "disjoint_from" if disjoint else "equivalent_to"


def _text(value: ax.AnnotationValue) -> str:
    return value.text if isinstance(value, ex.Literal) else value if isinstance(value, str) else ""


def is_date(text: str) -> bool:
    try:
        return bool(_DATE.fullmatch(text) and datetime.fromisoformat(text))
    except ValueError:
        return False


TEXT_TESTS: dict[Callable[[str], object], tuple[str, ...]] = {
    is_date: ("creation_date",),
    _WORD.fullmatch: _WORD_TAGS,
    PREFIXED_ID.fullmatch: SUCCESSOR_TAGS,
}
"""The tests of a text that decide how it is written, or read back, under these tags."""


def _xref(text: str, notes: Annotations, listed: bool) -> str:
    labels = [in_quotes(_text(note.value)) for note in notes if note.property.iri == LABEL]
    return " ".join([_xref_id(text, ' ",[]!{' if listed else ' "!{'), *labels[:1]])


@spelling
def _xref_id(text: str, marks: str) -> str:
    id = escaped(text := text.strip(), marks).replace("\t", "\\t")
    # fastobo holds whatever starts like a URL to that grammar, which has no escapes.
    return id.replace("://", "\\://", 1) if "://" in text and (id != text or not is_portable(text)) else id


def _block(qualifiers: list[str]) -> str:
    return f" {{{', '.join(qualifiers)}}}" if qualifiers else ""
