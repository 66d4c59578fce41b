"""Writes an ontology as OBO, losing nothing: what the clauses do not give back goes in `owl-axioms`."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO

from msgspec.structs import replace

from ontocarve.formats import functional
from ontocarve.formats.context import Context
from ontocarve.formats.grammar import lacks_an_operand
from ontocarve.formats.obo.annotations import AnnotationMapping
from ontocarve.formats.obo.clauses import Phrasing, Unwritable
from ontocarve.formats.obo.drafting import Draft, assertion
from ontocarve.formats.obo.header import Header
from ontocarve.formats.obo.mapping import plain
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
from ontocarve.owl import axioms as ax
from ontocarve.owl.expressions import AnnotationProperty, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import XSD_STRING

_TEXT = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_HEADER_TAGS = {
    tag_iri("date"): ("date", re.compile(r"\d\d:\d\d:\d{4} \d\d:\d\d", re.ASCII)),
    tag_iri("saved-by"): ("saved-by", _TEXT),
    tag_iri("auto-generated-by"): ("auto-generated-by", _TEXT),
    tag_iri("comment"): ("remark", _TEXT),
}


def write(ontology: Ontology, out: BinaryIO) -> list[ax.Axiom]:
    axioms = set(ontology.axioms)
    ontology_id = ontology_id_of(ontology.iri)
    names = Names(ontology_id, {})
    draft = Draft(axioms, names)
    version = _format_version(ontology)
    header = [
        f"format-version: {version or '1.2'}",
        *_identity(ontology, ontology_id),
        *sorted(_definitions(axioms, draft.phrasing)),
        *sorted(_annotations(ontology, names, draft.phrasing)),
    ]
    body = "".join(f"{line}\n" for line in draft.lines())

    # A format version that will not be read implies no label for its property either.
    unversioned = [] if version else [_not_implied([Implied.FORMAT_VERSION])]
    stated, implied = translate(Document("\n".join([*header, *unversioned, body])), Context())
    absent = {kind for kind, added in implied.items() if not axioms.issuperset(added)}
    rest = axioms.difference(stated.axioms, *(added for kind, added in implied.items() if kind not in absent))
    if copies := set(stated.axioms) - axioms:
        absent.add(Implied.PLAIN_COPIES)
        replaced = set(map(plain, copies | rest))
        rest |= {axiom for axiom in axioms if plain(axiom) in replaced}
    if not version:
        absent.add(Implied.FORMAT_VERSION)

    if absent:
        header.append(_not_implied(absent))
    header += _embedded(ontology, stated, rest)
    out.write("\n".join([*header, body]).encode())
    return list(filter(lacks_an_operand, rest))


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


def _definitions(axioms: set[ax.Axiom], phrasing: Phrasing) -> Iterator[str]:
    """The subsets and synonym types."""
    kinds = {
        tag_iri(tag): (tag, text) for tag, text in (("subsetdef", "comment"), ("synonymtypedef", "name"))
    }
    defined = {
        (axiom.sub.iri, tag_iri(kinds[axiom.sup.iri][1])): kinds[axiom.sup.iri][0]
        for axiom in axioms
        if isinstance(axiom, ax.SubAnnotationPropertyOf) and axiom.sup.iri in kinds
    }
    descriptions = {
        (iri, property, axiom.value.text)
        for axiom in axioms
        if isinstance(axiom, ax.AnnotationAssertion)
        and isinstance(iri := axiom.subject, str)
        and (iri, property := axiom.property.iri) in defined
        and isinstance(axiom.value, Literal)
        and axiom.value.datatype == XSD_STRING
    }
    texts = {(iri, property): text for iri, property, text in sorted(descriptions)}
    for (iri, property), tag in defined.items():
        text = texts.get((iri, property), "")
        scopes = [scope for scope in SCOPES if assertion("scope", iri, tag_iri(scope)) in axioms]
        if is_portable(iri):
            words = [phrasing.id(iri), in_quotes(text), *(scopes[:1] if tag == "synonymtypedef" else ())]
            yield " ".join([f"{tag}:", *words, *(() if (iri, property) in texts else (UNDESCRIBED,))])
    for tag, iri in _tags_in_use(axioms) - {(tag, iri) for (iri, _), tag in defined.items()}:
        if is_portable(iri):
            yield f'{tag}: {phrasing.id(iri)} "" {UNDEFINED}'


def _tags_in_use(axioms: set[ax.Axiom]) -> set[tuple[str, str]]:
    kinds = {tag_iri("subset"): "subsetdef", tag_iri("has_synonym_type"): "synonymtypedef"}
    return {
        (kinds[stated.property.iri], stated.value)
        for axiom in axioms
        if isinstance(axiom, ax.AnnotationAssertion)
        for stated in list[ax.AnnotationAssertion | ax.Annotation]((axiom, *axiom.annotations))
        if stated.property.iri in kinds and isinstance(stated.value, str)
    }


def _annotations(ontology: Ontology, names: Names, phrasing: Phrasing) -> Iterator[str]:
    """Those that read back exactly. OWL API would apply a view relation to every definition."""
    for annotation in ontology.annotations:
        if annotation.property.iri not in (tag_iri(VIEW_TAG), tag_iri("format-version")):
            with suppress(Unwritable, ClauseError):
                tag, value = _header_clause(annotation, phrasing)
                header = Header(AnnotationMapping(names))
                header.add(tag, value)
                if header.annotations == [annotation]:
                    yield f"{tag}: {value}"


def _header_clause(annotation: ax.Annotation, phrasing: Phrasing) -> tuple[str, str]:
    if annotation.property.iri in _HEADER_TAGS and isinstance(annotation.value, Literal):
        tag, pattern = _HEADER_TAGS[annotation.property.iri]
        if pattern.fullmatch(annotation.value.text):
            return tag, escaped(annotation.value.text, "!{")
    *_, as_property_value = phrasing.annotation(annotation)
    return as_property_value


def _embedded(ontology: Ontology, stated: Ontology, axioms: Iterable[ax.Axiom]) -> list[str]:
    rest = replace(
        ontology,
        imports=tuple(iri for iri in ontology.imports if iri not in stated.imports),
        annotations=tuple(set(ontology.annotations) - set(stated.annotations)),
        axioms=list(axioms),
    )
    if (rest.iri, rest.version_iri) == (stated.iri, stated.version_iri):
        rest = replace(rest, iri=None, version_iri=None)
    if not (rest.iri or rest.imports or rest.annotations or rest.axioms):
        return []
    document = io.BytesIO()
    functional.write(rest, document)
    return [f"owl-axioms: {escaped(document.getvalue().decode().rstrip(), '!{')}"]
