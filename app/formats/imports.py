"""Resolves imports among the documents of one upload and earlier ones. Nothing else is ever opened."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ontocarve.formats.context import Context
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import AnonymousIndividual, Entity, Node
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import parts, rewritten, signature
from ontocarve.owl.table import AxiomTable
from ontocarve.owl.vocabulary import STANDARD_PREFIXES


@dataclass(frozen=True)
class EarlierUpload:
    """An earlier upload that satisfies an import."""

    id: str
    requested_at: float
    iri: str | None
    version_iri: str | None
    documents: Callable[[], Sequence[Ontology]]
    """The root first."""
    releases: Sequence[Path] = ()
    """Its RF2 zips, if it was read from any."""


FindImport = Callable[[str], EarlierUpload | None]
"""Takes an ontology IRI or a version IRI."""


def _key(iri: str) -> str:
    return iri.removesuffix("#")


_LONGEST_NAME = 200
# OWL 1 files import these vocabularies, whose meaning is built in.
_BUILT_IN = {_key(namespace) for namespace in STANDARD_PREFIXES.values()}


@dataclass(eq=False)
class Document:
    ontology: Ontology
    name: str = ""
    """Its path in the zip, if it came in one."""
    syntax: str = ""
    context: Context = field(default_factory=Context)
    typed_by: set["Document"] | None = None
    """The imports that told its reader the kinds of its names, or None if the reader did not ask."""
    catalogued: dict[str, list["Document"]] = field(default_factory=dict)
    """In an earlier upload, the candidates for each import that matches no document's IRI."""
    upload: EarlierUpload | None = None

    @cached_property
    def entities(self) -> set[Entity]:
        return signature(_nodes(self.ontology))

    def identities(self) -> list[str]:
        return [_key(iri) for iri in (self.ontology.iri, self.ontology.version_iri) if iri]

    def replace_with(self, other: "Document") -> None:
        self.ontology, self.context, self.entities = other.ontology, other.context, other.entities


class Closure(NamedTuple):
    imported: list[Document]
    """Each after its own imports, as far as cycles allow."""
    missing: list[str]


class ImportResolver:
    """Looks for an import in the catalog, among the zip's IRIs, among earlier uploads, then inside those.

    So an IRI means one document, whichever file imports it.
    """

    def __init__(self, catalog: Mapping[str, str], find_import: FindImport) -> None:
        self.members: dict[str, Document] = {}
        self._catalog = {_key(iri): name for iri, name in catalog.items()}
        self._find_import = find_import
        self._by_iri: dict[str, Document] = {}
        self.looked_up: dict[str, EarlierUpload | None] = {}
        self._roots: dict[str, Document] = {}
        self._brought: dict[str, list[tuple[float, Document]]] = {}

    def add(self, document: Document) -> None:
        self.members[document.name] = document
        for key in document.identities():
            self._by_iri.setdefault(key, document)

    def member(self, iri: str) -> Document | None:
        catalogued = self._catalog.get(_key(iri))
        return self.members[catalogued] if catalogued in self.members else self._by_iri.get(_key(iri))

    def closure(self, importer: Document) -> Closure:
        # An upload found late in a walk may satisfy an earlier import, so repeat until none is new.
        while True:
            known, closure = len(self._roots), self._walk(importer)
            if len(self._roots) == known:
                return closure

    def earlier(self, iri: str) -> EarlierUpload | None:
        if iri not in self.looked_up:
            self.looked_up[iri] = self._find_import(iri)
        return self.looked_up[iri]

    def adopt(self, upload: EarlierUpload, ontologies: Sequence[Ontology]) -> None:
        """Adds an earlier upload's documents. Its catalog is gone, so they are linked by their IRIs."""
        documents = [Document(ontology, upload=upload) for ontology in ontologies]
        self._roots[upload.id] = documents[0]
        for document in documents:
            for key in document.identities():
                self._brought.setdefault(key, []).append((upload.requested_at, document))
        asked = {_key(iri) for document in documents for iri in document.ontology.imports} - _BUILT_IN
        unmatched = asked.difference(*(document.identities() for document in documents))
        unasked = [document for document in documents[1:] if asked.isdisjoint(document.identities())]
        # If there are too few documents, that upload ignored some imports, which stay missing.
        if len(unasked) >= len(unmatched):
            for document in documents:
                document.catalogued = dict.fromkeys(unmatched, unasked)

    def _walk(self, importer: Document) -> Closure:
        finished, seen, missing = [], {importer}, set[str]()
        path = [(importer, self._imported_by(importer, missing))]
        while path:
            following = next((document for document in path[-1][1] if document not in seen), None)
            if following is None:
                finished.append(path.pop()[0])
            else:
                seen.add(following)
                path.append((following, self._imported_by(following, missing)))
        return Closure(finished[:-1], sorted(missing))

    def _imported_by(self, importer: Document, missing: set[str]) -> Iterator[Document]:
        for iri in sorted(importer.ontology.imports):
            if _key(iri) in _BUILT_IN:
                continue
            if document := self.member(iri) or self._uploaded(iri):
                yield document
            elif _key(iri) in importer.catalogued:
                yield from importer.catalogued[_key(iri)]
            else:
                missing.add(iri)

    def _uploaded(self, iri: str) -> Document | None:
        upload = self.earlier(iri)
        if upload is None:
            return max(self._brought.get(_key(iri), [(0, None)]), key=lambda entry: entry[0])[1]
        if upload.id not in self._roots:
            self.adopt(upload, upload.documents())
        return self._roots[upload.id]


def listed(names: Sequence[str], most: int = 10) -> str:
    shown = (name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…" for name in names[:most])
    return ", ".join(shown) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def missing_import_error(iris: Sequence[str]) -> InputError:
    return InputError(
        "missing_import",
        f"These imports were not found: {listed(iris)}. The service fetches nothing. Upload each one first, "
        "or zip them with this file and its catalog-v001.xml, or go on without them with imports=ignore.",
        imports=list(iris),
    )


def with_anonymous_individuals_apart(ontologies: Sequence[Ontology]) -> list[Ontology]:
    """An anonymous individual is local to its document, so a name that two documents use is changed."""
    # Most imports have none, and then the largest document need not be searched.
    if not any(map(_anonymous, sorted(ontologies, key=lambda ontology: len(ontology.axioms))[:-1])):
        return list(ontologies)
    owned = [_anonymous(ontology) for ontology in ontologies]
    used = set().union(*owned)
    fresh = (new for number in count(1) if (new := AnonymousIndividual(f"imported{number}")) not in used)
    taken: set[AnonymousIndividual] = set()
    apart = []
    for ontology, own in zip(ontologies, owned, strict=True):
        if renaming := dict(zip(sorted(own & taken, key=repr), fresh, strict=False)):
            axioms = [rewritten(axiom, renaming.get) for axiom in ontology.axioms]
            ontology = replace(
                ontology, axioms=axioms, annotations=rewritten(ontology.annotations, renaming.get)
            )
        apart.append(ontology)
        taken |= own
    return apart


def _nodes(ontology: Ontology) -> Sequence[Node]:
    return ontology.axioms.nodes() if isinstance(ontology.axioms, AxiomTable) else ontology.axioms


def _anonymous(ontology: Ontology) -> set[AnonymousIndividual]:
    return {
        part for part in parts(*ontology.annotations, *_nodes(ontology)) if type(part) is AnonymousIndividual
    }
