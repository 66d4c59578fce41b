"""Writes an ontology as OBO, losing nothing: what the clauses do not give back goes in `owl-axioms`."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO

from msgspec.structs import replace

from ontocarve.formats import functional
from ontocarve.formats.context import Context
from ontocarve.formats.obo.annotations import AnnotationMapping
from ontocarve.formats.obo.clause_selection import patterns_of
from ontocarve.formats.obo.clauses import ClauseWriter, Unwritable
from ontocarve.formats.obo.contents import Contents
from ontocarve.formats.obo.header import Header
from ontocarve.formats.obo.inventory import Inventory, assertion, fact
from ontocarve.formats.obo.names import Names, data_version_of, is_portable, ontology_id_of
from ontocarve.formats.obo.reader import translate
from ontocarve.formats.obo.stanzas import Document
from ontocarve.formats.obo.syntax import ClauseError, escaped, in_quotes
from ontocarve.formats.obo.tags import (
    NOT_IMPLIED,
    REMARK,
    SCOPES,
    UNDEFINED,
    UNDESCRIBED,
    VIEW_TAG,
    Implied,
    tag_iri,
)
from ontocarve.formats.patterns import Patterns
from ontocarve.owl import axioms as ax
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.expressions import AnnotationProperty, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import COMMENT, LABEL, XSD_STRING

_TEXT = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_DEFINING_TAGS = {tag_iri("subset"): "subsetdef", tag_iri("has_synonym_type"): "synonymtypedef"}
_HEADER_TAGS = {
    tag_iri("date"): ("date", re.compile(r"\d\d:\d\d:\d{4} \d\d:\d\d", re.ASCII)),
    tag_iri("saved-by"): ("saved-by", _TEXT),
    tag_iri("auto-generated-by"): ("auto-generated-by", _TEXT),
    tag_iri("comment"): ("remark", _TEXT),
}


def write(ontology: Ontology, out: BinaryIO) -> CodedAxioms:
    patterns = patterns_of(CodedAxioms.of(ontology.axioms).with_all_entities())
    ontology_id = ontology_id_of(ontology.iri)
    names = Names(ontology_id, {})
    contents = Contents(patterns, names)
    inventory, version = contents.inventory, _format_version(ontology)
    header = [
        f"format-version: {version or '1.2'}",
        *_identity(ontology, ontology_id),
        *sorted(_definitions(patterns, inventory, contents.clause_writer)),
        *sorted(_annotations(ontology, names, contents.clause_writer)),
    ]

    # A format version that will not be read implies no label for its property either.
    unversioned = [] if version else [_not_implied([Implied.FORMAT_VERSION])]
    stated, by_tags = translate(Document("\n".join([*header, *unversioned, contents.sample()])), Context())
    implied = contents.implied | {
        kind: inventory.statements(map(fact, by_tags[kind]))
        for kind in (Implied.TAG_DECLARATIONS, Implied.TAG_LABELS)
    }
    absent = {kind for kind, statements in implied.items() if (statements < 0).any()}
    defined = inventory.statements(map(fact, translate(Document("\n".join(header)), Context())[0].axioms))
    contents.has_copies |= bool((defined < 0).any())
    rest = contents.rest([defined, *(each for kind, each in implied.items() if kind not in absent)])
    if contents.has_copies:
        absent.add(Implied.PLAIN_COPIES)
    if not version:
        absent.add(Implied.FORMAT_VERSION)

    if absent:
        header.append(_not_implied(absent))
    out.write("".join(f"{line}\n" for line in header).encode())
    left_out = _embed(ontology, stated, patterns.axioms.where(rest), out)
    out.writelines(contents.chunks())
    return left_out


def _not_implied(kinds: Iterable[Implied]) -> str:
    return " ".join(["remark:", REMARK, NOT_IMPLIED, *sorted(kinds)])


def _format_version(ontology: Ontology) -> str | None:
    property = AnnotationProperty(tag_iri("format-version"))
    for version in ("1.4", "1.2", "1.0"):
        if ax.Annotation(property, Literal(version)) in ontology.annotations:
            return version
    return None


def _identity(ontology: Ontology, ontology_id: str | None) -> Iterator[str]:
    if ontology_id:
        if data_version := data_version_of(ontology_id, ontology.version_iri):
            yield f"data-version: {data_version}"
        yield f"ontology: {ontology_id}"
    yield from (f"import: {iri}" for iri in ontology.imports if is_portable(iri) and "." in iri)


def _definitions(patterns: Patterns, inventory: Inventory, clause_writer: ClauseWriter) -> Iterator[str]:
    """The subsets and synonym types."""
    kinds = {
        tag_iri(tag): (tag, text) for tag, text in (("subsetdef", "comment"), ("synonymtypedef", "name"))
    }
    defined = {
        (axiom.sub.iri, tag_iri(kinds[axiom.sup.iri][1])): kinds[axiom.sup.iri][0]
        for axiom in (pattern.axiom for pattern in patterns)
        if isinstance(axiom, ax.SubAnnotationPropertyOf) and axiom.sup.iri in kinds
    }

    def described(axiom: ax.Axiom) -> Iterator[tuple[str, str, str]]:
        match axiom:
            case ax.AnnotationAssertion(property, str(iri), Literal(text, datatype)) if (
                datatype == XSD_STRING
            ):
                if property.iri in (COMMENT, LABEL) and AnnotationProperty in patterns.kinds(iri):
                    yield iri, property.iri, text

    descriptions = patterns.matches(described)[1]
    texts = {(iri, property): text for iri, property, text in sorted(descriptions)}
    for (iri, property), tag in defined.items():
        text = texts.get((iri, property), "")
        scopes = [scope for scope in SCOPES if inventory.has(assertion("scope", iri, tag_iri(scope)))]
        if is_portable(iri):
            words = [clause_writer.id(iri), in_quotes(text), *(scopes[:1] if tag == "synonymtypedef" else ())]
            yield " ".join([f"{tag}:", *words, *(() if (iri, property) in texts else (UNDESCRIBED,))])
    for tag, iri in set(patterns.matches(_tags_in_use)[1]) - {
        (tag, iri) for (iri, _), tag in defined.items()
    }:
        if is_portable(iri):
            yield f'{tag}: {clause_writer.id(iri)} "" {UNDEFINED}'


def _tags_in_use(axiom: ax.Axiom) -> Iterator[tuple[str, str]]:
    if isinstance(axiom, ax.AnnotationAssertion):
        for stated in list[ax.AnnotationAssertion | ax.Annotation]((axiom, *axiom.annotations)):
            if stated.property.iri in _DEFINING_TAGS and isinstance(stated.value, str):
                yield _DEFINING_TAGS[stated.property.iri], stated.value


def _annotations(ontology: Ontology, names: Names, clause_writer: ClauseWriter) -> Iterator[str]:
    """The header annotations that read back exactly. OWL API would apply a view relation everywhere."""
    for annotation in ontology.annotations:
        if annotation.property.iri not in (tag_iri(VIEW_TAG), tag_iri("format-version")):
            with suppress(Unwritable, ClauseError):
                tag, value = _header_clause(annotation, clause_writer)
                header = Header(AnnotationMapping(names))
                header.add(tag, value)
                if header.annotations == [annotation]:
                    yield f"{tag}: {value}"


def _header_clause(annotation: ax.Annotation, clause_writer: ClauseWriter) -> tuple[str, str]:
    if annotation.property.iri in _HEADER_TAGS and isinstance(annotation.value, Literal):
        tag, pattern = _HEADER_TAGS[annotation.property.iri]
        if pattern.fullmatch(annotation.value.text):
            return tag, escaped(annotation.value.text, "!{")
    *_, as_property_value = clause_writer.annotation(annotation)
    return as_property_value


def _embed(ontology: Ontology, stated: Ontology, axioms: CodedAxioms, out: BinaryIO) -> CodedAxioms:
    """Writes the `owl-axioms` clause, if there is any need, and returns what even that cannot hold."""
    rest = replace(
        ontology,
        imports=tuple(iri for iri in ontology.imports if iri not in stated.imports),
        annotations=tuple(set(ontology.annotations) - set(stated.annotations)),
        axioms=axioms,
    )
    if (rest.iri, rest.version_iri) == (stated.iri, stated.version_iri):
        rest = replace(rest, iri=None, version_iri=None)
    if not (rest.iri or rest.imports or rest.annotations or rest.axioms):
        return axioms
    document = io.BytesIO()
    left_out = functional.write(rest, document)
    out.write(f"owl-axioms: {escaped(document.getvalue().decode().rstrip(), '!{')}\n".encode())
    return left_out
