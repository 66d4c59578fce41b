"""Axioms as rows of numbers. Nearly all of a large ontology is of three forms, which need no objects."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ontocarve.owl.arrays import NO_IDS, Array, distinct
from ontocarve.owl.axioms import Annotation, AnnotationAssertion, Axiom, Declaration, SubClassOf
from ontocarve.owl.code import numbered, numbering
from ontocarve.owl.expressions import (
    ENTITY_TYPES,
    AnnotationProperty,
    Class,
    Entity,
    Literal,
    Node,
    ObjectProperty,
    ObjectSomeValuesFrom,
)
from ontocarve.owl.stored import IRI_FORM, KIND_CODES
from ontocarve.owl.vocabulary import XSD_STRING

STRING_FORM = (XSD_STRING, "")
NO_PROPERTY = -1


class Rows:
    """A table of integers that grows."""

    def __init__(self, width: int) -> None:
        self._width = width
        self.flat = array("i")

    def __len__(self) -> int:
        return len(self.flat) // self._width

    def add(self, *columns: ArrayLike) -> None:
        """A single number stands for a column of it."""
        self.extend(np.stack(np.broadcast_arrays(*columns), axis=1, dtype=np.int32))

    def extend(self, rows: Array) -> None:
        self.flat.frombytes(rows.ravel().view(np.uint8).data)

    def array(self) -> Array:
        return np.array(self.flat, np.int32).reshape(-1, self._width)


class AxiomTable(Sequence[Axiom]):
    """A reader adds rows in bulk, and storing takes them so. Anyone else sees a sequence of axioms."""

    def __init__(self, axioms: Iterable[Axiom] = ()) -> None:
        self.iris: defaultdict[str, int] = numbering()
        self.texts: defaultdict[str, int] = numbering()
        self.forms: defaultdict[tuple[str, str], int] = numbering([IRI_FORM, STRING_FORM])
        """The (datatype, language) of a value. Form 0 is an IRI."""
        self.annotation_sets: defaultdict[tuple[Annotation, ...], int] = numbering([()])
        """Each is sorted as an axiom's annotations are."""
        self.clear()
        self.extend(axioms)

    def clear(self) -> None:
        self.declarations = Rows(2)
        """IRI and kind, for those without annotations."""
        self.assertions = Rows(5)
        """Subject, annotation property, form, text and annotation set."""
        self.subclasses = Rows(4)
        """A, r, B and annotation set for A ⊑ ∃r.B, and with `NO_PROPERTY` for A ⊑ B."""
        self.others: list[Axiom] = []
        self._objects: list[Axiom] = []

    def sibling(self) -> "AxiomTable":
        """An empty table in which every number means what it does in this one."""
        table = copy(self)
        table.clear()
        return table

    def extend(self, axioms: Iterable[Axiom]) -> None:
        if isinstance(axioms, AxiomTable):
            self._join(axioms)
            return
        iris, texts, forms, sets = self.iris, self.texts, self.forms, self.annotation_sets
        for axiom in axioms:
            if type(axiom) is AnnotationAssertion and type(subject := axiom.subject) is str:
                value = axiom.value
                if type(value) is Literal:
                    form, text = forms[value.datatype, value.language], texts[value.text]
                elif type(value) is str:
                    form, text = 0, texts[value]
                else:
                    self.others.append(axiom)
                    continue
                row = iris[subject], iris[axiom.property.iri], form, text, sets[axiom.annotations]
                self.assertions.flat.extend(row)
            elif type(axiom) is Declaration and not axiom.annotations:
                self.declarations.flat.extend((iris[axiom.entity.iri], KIND_CODES[type(axiom.entity)]))
            elif type(axiom) is SubClassOf and type(axiom.sub) is Class and (rest := self.superclass(axiom)):
                self.subclasses.flat.extend((iris[axiom.sub.iri], *rest))
            else:
                self.others.append(axiom)

    def superclass(self, axiom: SubClassOf) -> tuple[int, int, int] | None:
        """All but the first column of its row, unless it is too complex for one."""
        sup, property = axiom.sup, NO_PROPERTY
        if type(sup) is ObjectSomeValuesFrom and type(sup.property) is ObjectProperty:
            property = self.iris[sup.property.iri]
            sup = sup.filler
        if type(sup) is not Class:
            return None
        return property, self.iris[sup.iri], self.annotation_sets[axiom.annotations]

    def nodes(self) -> list[Node]:
        """Few objects that together mention every entity and anonymous individual of the axioms."""
        declarations, assertions = self.declarations.array(), self.assertions.array()
        subclasses = self.subclasses.array()
        iris, sets = list(self.iris), list(self.annotation_sets)
        used: dict[type[Entity], Array] = {
            Class: subclasses[:, ::2].ravel(),
            ObjectProperty: subclasses[subclasses[:, 1] != NO_PROPERTY, 1],
            AnnotationProperty: assertions[:, 1],
        }
        return [
            *(
                kind(iris[iri])
                for kind, code in KIND_CODES.items()
                for iri in distinct(
                    declarations[declarations[:, 1] == code, 0], used.get(kind, NO_IDS)
                ).tolist()
            ),
            *(
                note
                for notes in distinct(assertions[:, 4], subclasses[:, 3]).tolist()
                for note in sets[notes]
            ),
            *self.others,
        ]

    def _join(self, other: "AxiomTable") -> None:
        declarations, assertions = other.declarations.array(), other.assertions.array()
        subclasses = other.subclasses.array()
        if other.iris is not self.iris:
            iris = np.append(numbered(self.iris, other.iris), NO_PROPERTY)
            sets = numbered(self.annotation_sets, other.annotation_sets)
            for columns, numbers in (
                *((columns, iris) for columns in (declarations[:, 0], assertions[:, :2], subclasses[:, :3])),
                (assertions[:, 2], numbered(self.forms, other.forms)),
                (assertions[:, 3], numbered(self.texts, other.texts)),
                (assertions[:, 4], sets),
                (subclasses[:, 3], sets),
            ):
                columns[:] = numbers[columns]
        self.declarations.extend(declarations)
        self.assertions.extend(assertions)
        self.subclasses.extend(subclasses)
        self.others += other.others

    def __len__(self) -> int:
        return len(self.declarations) + len(self.assertions) + len(self.subclasses) + len(self.others)

    def __iter__(self) -> Iterator[Axiom]:
        return iter(self._axioms())

    def __getitem__(self, index: Any) -> Any:
        return self._axioms()[index]

    def __add__(self, other: Iterable[Axiom]) -> list[Axiom]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Axiom]) -> list[Axiom]:
        return [*other, *self]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | AxiomTable) and self._axioms() == list(other)

    def __repr__(self) -> str:
        return f"AxiomTable({self._axioms()!r})"

    def _axioms(self) -> list[Axiom]:
        if len(self._objects) != len(self):
            self._objects = [*self._of_rows(), *self.others]
        return self._objects

    def _of_rows(self) -> Iterator[Axiom]:
        iris, texts = list(self.iris), list(self.texts)
        forms, sets = list(self.forms), list(self.annotation_sets)
        entity = cache(lambda kind, iri: kind(iris[iri]))
        for iri, kind in zip(*self.declarations.array().T.tolist(), strict=True):
            yield Declaration(entity(ENTITY_TYPES[kind], iri))
        for subject, property, form, text, notes in zip(*self.assertions.array().T.tolist(), strict=True):
            value = Literal(texts[text], *forms[form]) if form else texts[text]
            yield AnnotationAssertion(
                entity(AnnotationProperty, property), iris[subject], value, annotations=sets[notes]
            )
        for sub, property, filler, notes in zip(*self.subclasses.array().T.tolist(), strict=True):
            sup = entity(Class, filler)
            if property != NO_PROPERTY:
                sup = ObjectSomeValuesFrom(entity(ObjectProperty, property), sup)
            yield SubClassOf(entity(Class, sub), sup, annotations=sets[notes])
