"""The memory-mapped ontology. Only what a caller asks for becomes Python objects.

Entities are numbered in the order of their IRIs, and logical axioms in the order of their `repr`,
so sorted ids give a stable order that does not depend on the order of the source file. In a merged
ontology, each source's axioms follow those of the one before.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
from msgspec.structs import astuple, replace
from numpy.typing import ArrayLike

from ontocarve.owl.arrays import Array, Ragged, Strings, distinct, map_arrays
from ontocarve.owl.attached import AttachedText, Triple, attached_texts
from ontocarve.owl.axioms import (
    AnnotationAssertion,
    Axiom,
    DataPropertyAssertion,
    Declaration,
    LogicalAxiom,
    ObjectPropertyAssertion,
)
from ontocarve.owl.code import decode
from ontocarve.owl.expressions import ENTITY_TYPES, AnnotationProperty, Entity, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import COUNTED_TYPES
from ontocarve.owl.vocabulary import DEFINITION_PROPERTIES, LABEL_PROPERTIES

FORMAT_VERSION = 1
KIND_CODES = {entity_type: code for code, entity_type in enumerate(ENTITY_TYPES)}
UNDECLARED = -1
IRI_FORM = ("", "")
FOREIGN = 2
LONGEST_LABEL = 2_000
"""In bytes. A reply may repeat a label in every row, so a longer one is shown cut. Files keep all of it."""
LONGEST_DEFINITION = 20_000


class Column(IntEnum):
    """The columns of `StoredOntology.assertions`."""

    SUBJECT = 0
    PROPERTY = 1
    FORM = 2
    TEXT = 3
    ANNOTATIONS = 4
    ORIGIN = 5


class DocumentHeader(TypedDict):
    iri: str | None
    version_iri: str | None
    imports: Sequence[str]
    prefixes: dict[str, str]
    annotations: int
    """A row of `annotation_sets`."""


def language_rank(language: str) -> int:
    """Which text to show when there are several: English, then untagged, then any other."""
    return {"en": 0, "": 1}.get(language.partition("-")[0], FOREIGN)


class StoredOntology:
    """An ontology with its imports. An origin is a place in `documents`: the first that states an axiom."""

    def __init__(self, path: Path) -> None:
        arrays, self._header = map_arrays(path)
        self.iris = Strings(Ragged.stored(arrays, "iris"))
        """By entity id. A punned IRI stands once for each of its kinds."""
        self.kinds = arrays["kinds"]
        """By entity id, as in `KIND_CODES`."""
        self.built_in = arrays["built_in"]
        self.deprecated = arrays["deprecated"]
        self.declared = arrays["declared"]
        """By entity id, the origin of its plain declaration, or `UNDECLARED`."""
        self.logic = Ragged.stored(arrays, "logic")
        """Axiom id to its code (see `owl.code`), for distinct logical axioms without annotations."""
        self.signatures = Ragged.stored(arrays, "signatures")
        """Axiom id to the sorted ids of its entities."""
        self.mentions = Ragged.stored(arrays, "mentions")
        """Entity id to the sorted ids of the logical axioms that mention it."""
        self.statements = Ragged.stored(arrays, "statements")
        """Axiom id to rows of (axiom id, annotation set, origin), one for each way it is annotated."""
        self.subjects = arrays["subjects"]
        """By entity id, the first entity id with the same IRI. Annotations are filed under that one."""
        self.assertions = Ragged.stored(arrays, "assertions")
        """Subject to rows of `Column`. Subjects past the entities are IRIs that are only annotated."""
        self.texts = Strings(Ragged.stored(arrays, "texts"))
        self.forms: list[tuple[str, str]] = [tuple(form) for form in self._header["forms"]]
        """The (datatype, language) of an annotation's value. Form 0 is an IRI."""
        self.labels = arrays["labels"]
        """By entity id, its label's place in `texts`, or -1."""
        self.strays = Strings(Ragged.stored(arrays, "strays"))
        """The IRIs that are annotated, but are no entity's."""
        self.annotation_sets = Ragged.stored(arrays, "annotation_sets")
        self.others = Ragged.stored(arrays, "others")
        self.others_by_subject = Ragged.stored(arrays, "others_by_subject")
        self.other_origins = arrays["other_origins"]
        self.headers: list[DocumentHeader] = self._header["documents"]
        self.root_count: int = self._header.get("roots", 1)
        """The first documents are roots: one, or one for each source that was merged."""
        self.losses: tuple[str, ...] = tuple(self._header.get("losses", ()))
        """What took logical axioms out when it was made from other ontologies."""
        self.excluded = (
            Strings(Ragged.stored(arrays, "excluded")) if "excluded.values" in arrays else Strings.of([])
        )
        """The sorted IRIs that were taken out of those."""

    @property
    def entity_count(self) -> int:
        return len(self.kinds)

    @property
    def axiom_count(self) -> int:
        return len(self.logic)

    @property
    def header_set(self) -> int:
        """The row of `annotation_sets` that annotates the root document."""
        return self.headers[0]["annotations"]

    @cached_property
    def documents(self) -> list[Ontology]:
        """The headers, without axioms, of the root document and then of its imports."""
        return [
            Ontology(
                iri=header["iri"],
                version_iri=header["version_iri"],
                imports=tuple(header["imports"]),
                prefixes=header["prefixes"],
                annotations=self._decode(self.annotation_sets, [header["annotations"]])[0],
            )
            for header in self.headers
        ]

    def counts(self, entity_ids: Array | None = None) -> dict[str, int]:
        """The logical axioms, and by kind all the entities, or those given. Built-in ones do not count."""
        ids = np.arange(self.entity_count) if entity_ids is None else entity_ids
        ids = ids[~self.built_in[ids]]
        entities = {name: int(self.is_kind(ids, kind).sum()) for name, kind in COUNTED_TYPES.items()}
        return entities | {"logical_axioms": self.axiom_count}

    def entity(self, entity_id: int) -> Entity:
        entity_type: type[Entity] = ENTITY_TYPES[self.kinds[entity_id]]
        return entity_type(self.iris[entity_id])

    def find(self, entity: Entity) -> int | None:
        kind = KIND_CODES[type(entity)]
        return next((i for i in self.iris.equal_to(entity.iri) if self.kinds[i] == kind), None)

    def find_all(self, entities: Iterable[Entity]) -> Array:
        """The ids, in the given order, of those entities that the ontology has."""
        return np.array([found for entity in entities if (found := self.find(entity)) is not None], np.int32)

    def ids_of(self, kind: type[Entity]) -> Array:
        """The sorted ids of one kind, deprecated ones included and built-in ones left out."""
        return np.flatnonzero((self.kinds == KIND_CODES[kind]) & ~self.built_in)

    def is_kind(self, entity_ids: Array | int, *kinds: type[Entity]) -> Array:
        """For each id, whether its entity is of one of the kinds."""
        return np.array([kind in kinds for kind in ENTITY_TYPES])[self.kinds[entity_ids]]

    def with_iris(self, iris: Iterable[str]) -> Array:
        """The ids of the entities with these IRIs, of whatever kind."""
        return np.array([entity_id for iri in iris for entity_id in self.iris.equal_to(iri)], np.int32)

    def first_with_iris(self, iris: Iterable[str]) -> list[int]:
        """One id for each IRI that the ontology has. For a punned IRI, that is its class if it has one."""
        return [entity_id for iri in iris for entity_id in self.iris.equal_to(iri)[:1]]

    def axioms_with(self, entity_ids: ArrayLike) -> Array:
        """The sorted ids of the logical axioms that mention any of the entities."""
        return distinct(self.mentions.take(entity_ids).values)

    def axioms_over(self, entity_ids: Array, among: Array) -> Array:
        """Those of the logical axioms that mention no other entities, but for built-in ones."""
        signatures = self.signatures.take(among)
        foreign = ~np.isin(signatures.values, entity_ids) & ~self.built_in[signatures.values]
        return np.delete(among, signatures.rows()[foreign])

    def entities_of(self, axiom_ids: ArrayLike) -> Array:
        """The sorted ids of the entities that any of the logical axioms mentions."""
        return distinct(self.signatures.take(axiom_ids).values)

    def property_ids(self, iris: Iterable[str]) -> list[int]:
        """The ids, in the given order, of those annotation properties that the ontology has."""
        return [found for iri in iris if (found := self.find(AnnotationProperty(iri))) is not None]

    def label(self, entity_id: int) -> str | None:
        text = self.labels.item(entity_id)
        if text < 0:
            return self._attached_text(entity_id, LABEL_PROPERTIES, LONGEST_LABEL)
        return self.texts.cut(text, LONGEST_LABEL)

    def definitions(self, entity_ids: ArrayLike) -> list[str | None]:
        ids = np.asarray(entity_ids, np.int64)
        stated, places = self.assertions.take(self.subjects[ids]), self._definition_places
        at = np.flatnonzero(
            (stated.values[:, [Column.PROPERTY]] == list(places)).any(axis=1)
            & (stated.values[:, Column.FORM] > 0)
        )
        owners, (_, properties, forms, texts, _, _) = stated.rows()[at], stated.values[at].T
        is_foreign = np.array([language_rank(language) == FOREIGN for _, language in self.forms])[forms]
        order = np.lexsort((texts, [places[each] for each in properties.tolist()], is_foreign))[::-1]
        # The best comes last, so it overwrites the others in the dictionary.
        best = dict(zip(owners[order].tolist(), texts[order].tolist(), strict=True))
        return [
            self.texts.cut(best[place], LONGEST_DEFINITION)
            if place in best
            else self._attached_text(entity_id, DEFINITION_PROPERTIES, LONGEST_DEFINITION)
            for place, entity_id in enumerate(ids.tolist())
        ]

    def definition(self, entity_id: int) -> str | None:
        return self.definitions([entity_id])[0]

    @cached_property
    def attached(self) -> dict[str, list[AttachedText]]:
        """By IRI, the texts that are one node away, as in SKOS-XL, or in data assertions."""
        return attached_texts(self._triples)

    def values(self, term: int | str, property_iris: Iterable[str]) -> list[str]:
        """The texts or IRIs that annotate an entity, or an IRI that is no entity's, with the properties."""
        if isinstance(term, str):
            rows = self.assertions.take([self.entity_count + i for i in self.strays.equal_to(term)]).values
        else:
            rows = self.assertions[self.subjects[term]]
        wanted = np.isin(rows[:, Column.PROPERTY], self.property_ids(property_iris))
        return [self.texts[text] for text in rows[wanted, Column.TEXT].tolist()]

    def axioms(self, axiom_ids: ArrayLike | None = None) -> list[LogicalAxiom]:
        """Logical axioms without their annotations, one for each id; by default all."""
        return self._decode(self.logic, np.arange(self.axiom_count) if axiom_ids is None else axiom_ids)

    def statement_axioms(self, rows: Array) -> list[LogicalAxiom]:
        """The axioms for rows of `statements`."""
        return [
            replace(axiom, annotations=annotations) if annotations else axiom
            for axiom, annotations in zip(self.axioms(rows[:, 0]), self._sets(rows[:, 1]), strict=True)
        ]

    def assertion_axioms(self, rows: Array) -> list[AnnotationAssertion]:
        """The axioms for rows of `assertions`."""
        entity: Callable[[int], Any] = cache(self.entity)
        subject_iri, texts, forms = cache(self.subject_iri), self.texts, self.forms
        return [
            AnnotationAssertion(
                entity(property),
                subject_iri(subject),
                Literal(texts[text], *forms[form]) if form else texts[text],
                annotations=annotations,
            )
            for subject, property, form, text, annotations in zip(
                *rows[:, : Column.ANNOTATIONS].T.tolist(),
                self._sets(rows[:, Column.ANNOTATIONS]),
                strict=True,
            )
        ]

    def other_axioms(self, entity_ids: ArrayLike | None = None) -> list[tuple[Axiom, int]]:
        """What no other table holds about the entities' IRIs, or about anything, each with its origin.

        These are annotated declarations, axioms on annotation properties, and annotation assertions
        with an anonymous individual.
        """
        by_subject = self.others_by_subject
        if entity_ids is not None:
            by_subject = by_subject.take(distinct(self.subjects[np.asarray(entity_ids, np.int64)]))
        axioms = self._decode(self.others, by_subject.values)
        return list(zip(axioms, self.other_origins[by_subject.values].tolist(), strict=True))

    def other_owners(self, other_ids: Array) -> list[str]:
        """The IRI that each of those axioms is about. It is empty for an anonymous individual."""
        by_subject = self.others_by_subject
        slots = by_subject.rows()[np.argsort(by_subject.values)][other_ids].tolist()
        return [self.subject_iri(slot) if slot < len(by_subject) - 1 else "" for slot in slots]

    def load(self, origin: int | None = None) -> Ontology:
        """Everything under the root's header, or only what came from one document under its own."""

        def wanted(origins: Array) -> Array:
            return origins >= 0 if origin is None else np.equal(origins, origin)

        stated = self.statement_axioms(self.statements.values)
        axioms: list[Axiom] = [
            *(Declaration(self.entity(i)) for i in np.flatnonzero(wanted(self.declared)).tolist()),
            *(axiom for axiom, source in self.other_axioms() if origin in (None, source)),
            *self.assertion_axioms(self.assertions.values[wanted(self.assertions.values[:, Column.ORIGIN])]),
            *(stated[i] for i in np.flatnonzero(wanted(self.statements.values[:, 2])).tolist()),
        ]
        return replace(self.documents[origin or 0], axioms=axioms)

    @cached_property
    def _definition_places(self) -> dict[int, int]:
        return {found: place for place, found in enumerate(self.property_ids(DEFINITION_PROPERTIES))}

    def _attached_text(self, entity_id: int, properties: Sequence[str], longest: int) -> str | None:
        if not self.attached:
            return None
        found = [
            (language_rank(text.language), properties.index(property), text.text)
            for property, text, _ in self.attached.get(self.iris[entity_id], ())
            if property in properties
        ]
        return Strings.of([min(found)[2]]).cut(0, longest) if found else None

    def _triples(self, property_iris: Iterable[str], nodes: Iterable[object]) -> Iterator[Triple]:
        """What annotations and assertions state with the properties."""
        iris = set(property_iris)
        properties = self.with_iris(iris)
        if not len(properties):
            return
        rows = self.assertions.values
        named = [each for each in nodes if isinstance(each, str)]
        strays = [self.entity_count + place for iri in named for place in self.strays.equal_to(iri)]
        rows = rows[
            (rows[:, Column.FORM] == 0) | np.isin(rows[:, Column.SUBJECT], [*self.with_iris(named), *strays])
        ]
        for axiom in (
            *self.assertion_axioms(rows[np.isin(rows[:, Column.PROPERTY], properties)]),
            *(axiom for axiom, _ in self.other_axioms()),
            *self.axioms(self.mentions.take(properties).values),
        ):
            if isinstance(axiom, AnnotationAssertion | ObjectPropertyAssertion | DataPropertyAssertion):
                property, subject, value = (p.iri if isinstance(p, Entity) else p for p in astuple(axiom)[:3])
                if property in iris:
                    yield subject, property, value

    def subject_iri(self, subject: int) -> str:
        past = subject - self.entity_count
        return self.iris[subject] if past < 0 else self.strays[past]

    def _sets(self, set_ids: Array) -> list[Any]:
        used, places = np.unique(set_ids, return_inverse=True)
        sets = self._decode(self.annotation_sets, used)
        return [sets[place] for place in places.tolist()]

    def _decode(self, code: Ragged, rows: ArrayLike) -> list[Any]:
        return decode(code.take(rows).values.tolist(), cache(self.entity), cache(self.texts.__getitem__))
