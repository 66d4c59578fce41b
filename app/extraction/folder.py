"""A fragment's folder. It needs nothing outside itself, so it outlives any change to the parsed source."""

import math
import mmap
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NotRequired, Protocol, TypedDict

import msgspec
from msgspec.structs import replace

from ontocarve.extraction import metrics
from ontocarve.extraction.comparison import Listing, listings
from ontocarve.extraction.fragment import Content, cited_sources, store_fragment, with_provenance
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract, guarantee_of
from ontocarve.extraction.options import ModuleOptions, Presentation
from ontocarve.extraction.reasons import Reasons
from ontocarve.extraction.request import FragmentParameters, signature_ids
from ontocarve.extraction.scope import OverBudget
from ontocarve.owl.arrays import Array
from ontocarve.owl.axioms import AnnotationAssertion, Axiom, Declaration
from ontocarve.owl.coded import CodedAxioms, coded_document
from ontocarve.owl.expressions import ENTITY_TYPES, AnnotationProperty, Class, Entity, Literal
from ontocarve.owl.names import Prefixes
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.terms import Description, Terms, description
from ontocarve.owl.vocabulary import CONSIDER, is_reserved

AXIOMS_FILE = "fragment.bin"
RECORD_FILE = "record.json"
ROLE = AnnotationProperty("urn:ontocarve:role")
"""Marks each class of a subontology as `focus` or `supporting`."""

_NOT_OPTIONS = ("name", "terms", "forget", "unresolved", "selection", "previous", "notes", "term_set")
"""The parameters that say how the signature was chosen. The others go into the file's header."""


class Source(Protocol):
    """The parsed ontology that a fragment is made from."""

    @property
    def terms(self) -> Terms: ...

    @property
    def sha256(self) -> str: ...


class Deprecation(TypedDict):
    term: Description
    replaced_by: list[Description]
    consider: list[Description]


class Record(TypedDict):
    sha256: str
    options: dict[str, object]
    signature: list[Description]
    helpers: list[Description]
    deprecated: list[Deprecation]
    supporting: NotRequired[list[Description]]
    """Only a subontology has these."""


class OpenFragment:
    def __init__(self, folder: Path) -> None:
        self.stored = StoredOntology(folder / AXIOMS_FILE)
        self._record = map_record(folder)

    @property
    def record(self) -> Record:
        """Decoded at each use, since its signature may be as long as the source's."""
        return msgspec.json.decode(self._record)

    def document(self) -> Ontology:
        """The whole fragment, with a header that says how it was made."""
        record = self.record
        iris = (term["iri"] for term in record["signature"])
        document = coded_document(self.stored)
        if "supporting" in record and record["options"].get("annotation_properties") is None:
            # A source that is itself a subontology has roles of its own.
            axioms = CodedAxioms.of(document.axioms).without_assertions_of(ROLE)
            document = replace(document, axioms=axioms + _roles(record["signature"], record["supporting"]))
        return with_provenance(document, record["sha256"], iris, record["options"])

    @property
    def signature(self) -> list[Entity]:
        types = {entity_type.kind: entity_type for entity_type in ENTITY_TYPES}
        return [types[term["kind"]](term["iri"]) for term in self.record["signature"]]

    @cached_property
    def signature_ids(self) -> Array:
        return self.stored.find_all(self.signature)

    @cached_property
    def reasons(self) -> Reasons:
        options = self.record["options"]
        module = ModuleOptions.model_validate(options) if "type" in options else None
        return Reasons(LocalityIndex.build(self.stored), self.signature_ids, module)

    @cached_property
    def paths(self) -> metrics.Paths:
        return metrics.paths(self.stored)

    @cached_property
    def listings(self) -> list[Listing]:
        return listings(self.stored)

    def describe(self, term: int | Entity) -> Description:
        return description(self.stored, self._prefixes, term)

    @cached_property
    def _prefixes(self) -> Prefixes:
        return Prefixes(self.stored.documents)


def map_record(folder: Path) -> mmap.mmap:
    """The JSON of a fragment's `Record`."""
    with (folder / RECORD_FILE).open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def save_module(
    folder: Path,
    source: Source,
    index: LocalityIndex,
    parameters: FragmentParameters,
    budget: float = math.inf,
) -> dict[str, object]:
    """Extracts a module into the folder and returns its result, or raises `OverBudget`."""
    options = ModuleOptions.model_validate(parameters)
    content = extract(index, signature_ids(index.stored, parameters), options, budget)
    if content.effort(index.stored, options) > budget:
        raise OverBudget
    result = save_fragment(folder, source, parameters, content, content.entity_ids)
    return result | dict(guarantee_of(index.stored, options, content.trims).fields())


def save_fragment(
    folder: Path,
    source: Source,
    parameters: FragmentParameters,
    content: Content,
    signature: Array,
    helpers: Iterable[Entity] = (),
    supporting: Array | None = None,
) -> dict[str, object]:
    """Fills the folder, and returns the `counts` and `metrics` of a result."""
    terms = source.terms
    presentation = Presentation.model_validate(parameters)
    store_fragment(folder / AXIOMS_FILE, terms.ontology, content, presentation)
    options = {name: value for name, value in parameters.items() if name not in _NOT_OPTIONS}
    if cited := cited_sources(terms.ontology, presentation):
        options["cited"] = cited
    fragment = StoredOntology(folder / AXIOMS_FILE)
    deprecated = signature[terms.ontology.deprecated[signature]]
    record = Record(
        sha256=source.sha256,
        options=options,
        signature=terms.describe_all(signature),
        helpers=[description(fragment, terms.prefixes, helper) for helper in helpers],
        deprecated=[_deprecation(terms, entity_id) for entity_id in deprecated.tolist()],
    )
    if supporting is not None:
        record["supporting"] = terms.describe_all(supporting)
    (folder / RECORD_FILE).write_bytes(msgspec.json.encode(record))
    return {
        "counts": fragment.counts(),
        "metrics": {"size": metrics.size(fragment), "inherent_richness": metrics.inherent_richness(fragment)},
    }


def _roles(signature: list[Description], supporting: list[Description]) -> Iterator[Axiom]:
    yield Declaration(ROLE)
    for role, terms in (("focus", signature), ("supporting", supporting)):
        classes = (
            term["iri"] for term in terms if term["kind"] == Class.kind and not is_reserved(term["iri"])
        )
        yield from (AnnotationAssertion(ROLE, iri, Literal(role)) for iri in classes)


def _deprecation(terms: Terms, entity_id: int) -> Deprecation:
    return Deprecation(
        term=terms.describe(entity_id),
        replaced_by=terms.replacements(entity_id),
        consider=terms.replacements(entity_id, [CONSIDER]),
    )
