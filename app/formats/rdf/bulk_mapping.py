"""Maps in bulk the triples whose axioms are rows of an `AxiomTable`: nine in ten of a release.

It takes only those whose meaning the declarations settle, and which no other triple's meaning rests on.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ontocarve.formats.rdf import vocabulary as v
from ontocarve.formats.rdf.triples import Triples
from ontocarve.formats.rdf.vocabulary import owl, rdf, rdfs
from ontocarve.owl.arrays import Array, distinct, row_keys
from ontocarve.owl.axioms import Annotation
from ontocarve.owl.code import numbered
from ontocarve.owl.expressions import (
    AnnotationProperty,
    Class,
    DataProperty,
    Datatype,
    Entity,
    Literal,
    ObjectProperty,
)
from ontocarve.owl.stored import KIND_CODES
from ontocarve.owl.table import NO_PROPERTY, AxiomTable, Rows
from ontocarve.owl.vocabulary import OWL, RDFS


class BulkMapping:
    def __init__(self, triples: Triples, imported: Iterable[Entity]) -> None:
        self.stated, self.reified = triples.table.sibling(), triples.table.sibling()
        self._ids = triples.table.iris
        numbered(self._ids, v.KNOWN_TERMS | v.BUILT_IN_DATATYPES)
        self._iris = list(self._ids)
        # Tables by node have the IRIs, then one place for all literals, then the blank nodes from the end.
        self._literal = len(self._iris)
        self._size = len(self._iris) + 1 + triples.blank_count
        self._subjects, self._predicates, self._forms, self._values = triples.columns
        self._objects = np.where(self._forms > 0, np.int32(self._literal), self._values)
        self._is_typing = self._predicates == self._ids[rdf.type]
        self._typings = self._subjects[self._is_typing], self._objects[self._is_typing]
        self._imported = list(imported)
        self._sizes = self._counts(self._subjects)

        carriers = self._typed({owl.Ontology, *v.AXIOM_NODE_TYPES})
        carriers[self._subjects[self._among({owl.imports, owl.annotatedSource})[self._predicates]]] = True
        self._is_term = ~carriers
        self._is_term[self._literal :] = False
        self._annotates, self._annotates_with_text = self._annotation_properties()
        self._links, self._fillers = self._restrictions()

        self.taken = self._add(self.stated, self._subjects, self._predicates, self._forms, self._values)
        self.declared = {kind: self._declare(kind) for kind in (owl.Class, owl.NamedIndividual)}
        """The names whose declaration was taken, by type."""
        self.taken |= self._reify()[self._subjects]
        is_used = self._mask(self._objects[self.taken]) & (self._links >= 0)
        is_wanted = self._mask(self._objects[~self.taken])
        self.taken |= (is_used & ~is_wanted)[self._subjects]
        self.shared: list[int] = (self._size - np.flatnonzero(is_used & is_wanted)).tolist()
        """The restrictions that it has used, and left for other triples that refer to them."""

    def _annotation_properties(self) -> tuple[Array, Array]:
        """The properties declared only as annotation properties; then those plus the undescribed ones."""
        is_plain = ~(
            self._among(v.MAPPED_PREDICATES) | self._declared(ObjectProperty) | self._declared(DataProperty)
        )
        for predicate in np.flatnonzero(self._mask(self._predicates)).tolist():
            iri = self._iris[predicate]
            is_plain[predicate] &= iri in v.KNOWN_TERMS or not iri.startswith((OWL, RDFS))
        is_named = self._mask(self._objects[self._predicates != self._ids[owl.annotatedProperty]])
        is_declared = self._declared(AnnotationProperty)
        return is_plain & is_declared, is_plain & (is_declared | ~(is_named | (self._sizes > 0)))

    def _restrictions(self) -> tuple[Array, Array]:
        """For each node, r and B if it is exactly ∃r.B, and otherwise -1."""
        links, fillers = (self._values_of(each) for each in (owl.onProperty, owl.someValuesFrom))
        is_simple = (self._sizes == 3) & self._typed({owl.Restriction})
        is_simple &= self._declared(ObjectProperty)[links]
        is_simple &= (self._declared(Class) & ~self._declared(Datatype))[fillers]
        is_simple[: self._literal] = False
        return np.where(is_simple, links, -1), fillers

    def _is_assertion(self, predicates: Array, forms: Array, values: Array) -> Array:
        return np.where(
            forms > 0, self._annotates_with_text[predicates], self._annotates[predicates] & (values >= 0)
        )

    def _classified(
        self, subjects: Array, predicates: Array, forms: Array, values: Array
    ) -> tuple[Array, Array]:
        """Which triples are annotation assertions, and which are simple subclass axioms."""
        is_term = self._is_term[subjects]
        is_subclass = is_term & (predicates == self._ids[rdfs.subClassOf]) & (forms == 0)
        parents = values[is_subclass]
        is_subclass[is_subclass] = (parents >= 0) | (self._links[parents] >= 0)
        return is_term & self._is_assertion(predicates, forms, values), is_subclass

    def _add(self, table: AxiomTable, *columns: Array, notes: Array | None = None) -> Array:
        """Returns which of the triples it took."""
        is_assertion, is_subclass = self._classified(*columns)
        subjects, predicates, forms, values = (column[is_assertion] for column in columns)
        values[forms == 0] = numbered(table.texts, [self._iris[iri] for iri in values[forms == 0].tolist()])
        table.assertions.add(subjects, predicates, forms, values, 0 if notes is None else notes[is_assertion])
        parents = columns[3][is_subclass]
        table.subclasses.add(
            columns[0][is_subclass],
            np.where(parents < 0, self._links[parents], NO_PROPERTY),
            np.where(parents < 0, self._fillers[parents], parents),
            0 if notes is None else notes[is_subclass],
        )
        return is_assertion | is_subclass

    def _declare(self, kind: str) -> list[str]:
        rows = np.flatnonzero(self._is_typing & (self._objects == self._ids[kind]))
        rows = rows[self._is_term[self._subjects[rows]]]
        self.taken[rows] = True
        self.stated.declarations.add(self._subjects[rows], KIND_CODES[v.DECLARATIONS[kind]])
        return [self._iris[iri] for iri in self._subjects[rows].tolist()]

    def _reify(self) -> Array:
        """Takes the blank nodes that do nothing but annotate such a triple, and returns them as a mask."""
        is_note = (self._subjects < 0) & self._is_assertion(self._predicates, self._forms, self._values)
        is_marker = self._is_typing & (self._objects == self._ids[owl.Axiom])
        is_simple = (self._counts(self._subjects[is_note | is_marker]) + 3 == self._sizes) & ~self._mask(
            self._objects
        )
        is_simple[: self._literal + 1] = False
        source, predicate, target = parts = [self._row_of(part) for part in v.REIFYING]
        nodes = np.flatnonzero(is_simple & (np.min(parts, axis=0) >= 0))
        nodes = nodes[np.argsort(source[nodes])]
        columns = (
            *(self._objects[rows[nodes]] for rows in (source, predicate)),
            *(column[target[nodes]] for column in (self._forms, self._values)),
        )
        is_taken = (
            np.logical_or(*self._classified(*columns)) & (columns[1] >= 0) & (columns[1] != self._literal)
        )
        taken = self._mask(nodes[is_taken])
        sets = self._annotation_sets(np.flatnonzero(is_note & taken[self._subjects]))
        self._add(self.reified, *(column[is_taken] for column in columns), notes=sets[nodes[is_taken]])
        return taken

    def _annotation_sets(self, rows: Array) -> Array:
        """By node, the set of annotations that these triples give it."""
        table = self.reified
        stated = np.stack((self._predicates[rows], self._forms[rows], self._values[rows]))
        _, first, places = np.unique(row_keys(stated), return_index=True, return_inverse=True)
        iris, texts, forms = self._iris, list(table.texts), list(table.forms)
        annotations = [
            Annotation(
                AnnotationProperty(iris[predicate]),
                Literal(texts[value], *forms[form]) if form else iris[value],
            )
            for predicate, form, value in zip(*stated[:, first].tolist(), strict=True)
        ]
        order = sorted(range(len(annotations)), key=list(map(repr, annotations)).__getitem__)
        width = len(order) + 1
        keys = distinct(-self._subjects[rows].astype(np.int64) * width + np.argsort(order)[places])
        nodes, ranks = np.divmod(keys, width)
        members = tuple(map([annotations[place] for place in order].__getitem__, ranks.tolist()))
        starts = np.flatnonzero(np.diff(nodes, prepend=0))
        sets = np.zeros(self._size, np.int32)
        runs = [members[start:end] for start, end in pairwise([*starts.tolist(), len(members)])]
        sets[-nodes[starts]] = numbered(table.annotation_sets, runs)
        return sets

    def _mask(self, nodes: Array | list[int]) -> Array:
        mask = np.zeros(self._size, np.bool_)
        mask[nodes] = True
        return mask

    def _among(self, iris: Iterable[str]) -> Array:
        return self._mask([self._ids[iri] for iri in iris if iri in self._ids])

    def _typed(self, types: Iterable[str]) -> Array:
        nodes, stated = self._typings
        return self._mask(nodes[self._among(types)[stated]])

    def _declared(self, kind: type[Entity]) -> Array:
        names = [iri for iri, each in v.BUILT_IN_PROPERTIES.items() if each is kind]
        names += v.BUILT_IN_DATATYPES if kind is Datatype else ()
        names += [entity.iri for entity in self._imported if type(entity) is kind]
        types = [iri for iri, each in (v.DECLARATIONS | v.OLDER_DECLARATIONS).items() if each is kind]
        mask: Array = self._among(names) | self._typed(types)
        mask[self._literal :] = False
        return mask

    def _counts(self, nodes: Array) -> Array:
        return np.bincount(np.where(nodes < 0, nodes + self._size, nodes), minlength=self._size)

    def _row_of(self, predicate: str) -> Array:
        """For each node, one of its triples with that predicate, or -1."""
        rows = np.flatnonzero(self._predicates == self._ids[predicate])
        found = np.full(self._size, -1, np.int32)
        found[self._subjects[rows]] = rows
        return found

    def _values_of(self, predicate: str) -> Array:
        """Each node's value for the predicate. A node without one gets the index that stands for literals."""
        return np.append(self._objects, np.int32(self._literal))[self._row_of(predicate)]


def joined(stated: AxiomTable, reified: AxiomTable) -> AxiomTable:
    """A triple that an annotated axiom spells out is not a second, plain axiom."""
    table = reified.sibling()
    table.extend(reified)
    table.others += stated.others
    table.declarations.extend(stated.declarations.array())
    table.assertions.extend(_without(stated.assertions, reified.assertions))
    table.subclasses.extend(_without(stated.subclasses, reified.subclasses))
    return table


def _without(rows: Rows, others: Rows) -> Array:
    """The rows that differ from all others in more than their last column."""
    own = rows.array()
    keys = row_keys(np.concatenate((own, others.array())).T[:-1])
    known = np.append(np.sort(keys[len(own) :]), -1)
    return own[known[known[:-1].searchsorted(keys[: len(own)])] != keys[: len(own)]]
