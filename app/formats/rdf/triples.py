"""The triples of a file as columns of numbers, as the parsers hand them to the mapping."""

import sys

import numpy as np

from ontocarve.formats.rdf.graph import Graph
from ontocarve.formats.rdf.vocabulary import owl
from ontocarve.owl.arrays import Array, stable_order
from ontocarve.owl.expressions import Literal
from ontocarve.owl.table import AxiomTable

Value = tuple[int, int]
"""A form and a text for a literal, or 0 and a node."""


class Triples:
    """In the file's order. A node is an IRI's number in `table`, or negative if it is blank."""

    def __init__(self) -> None:
        self.table = AxiomTable()
        self.columns: Array = np.empty((4, 0), np.int32)
        """Subjects, predicates, and the two parts of each `Value`."""
        self.prefixes: dict[str, str] = {}
        self.blank_count = 0
        self.labelled: dict[str, int] = {}
        """The blank nodes that have a label, by label."""

    def blank(self, label: str) -> int:
        if label not in self.labelled:
            self.blank_count += 1
            self.labelled[label] = -self.blank_count
        return self.labelled[label]

    def new_blanks(self, count: int) -> Array:
        self.blank_count += count
        return np.arange(count - self.blank_count - 1, -self.blank_count - 1, -1, dtype=np.int32)

    def literal(self, literal: Literal) -> Value:
        return self.table.forms[literal.datatype, literal.language], self.table.texts[literal.text]

    def imports(self) -> tuple[str, ...]:
        _, predicates, forms, values = self.columns
        found = values[(predicates == self.table.iris[owl.imports]) & (forms == 0) & (values >= 0)].tolist()
        return tuple(map(list(self.table.iris).__getitem__, dict.fromkeys(found)))

    def graph(self, chosen: Array | slice = slice(None)) -> Graph:
        """Some of the triples as objects."""
        iris, texts, forms = list(self.table.iris), list(self.table.texts), list(self.table.forms)
        # A negative index counts from the end, and so finds its blank node.
        terms = np.array([*map(sys.intern, iris), *range(self.blank_count, 0, -1)], object)
        count = self.columns.shape[1]
        first = np.full(len(terms), count, np.int32)
        np.minimum.at(first, self.columns[0], np.arange(count, dtype=np.int32))
        rows = self.columns[:, chosen]
        subjects, predicates, stated_forms, values = rows[:, stable_order(first[rows[0]])]

        is_literal = stated_forms > 0
        literals = zip(values[is_literal].tolist(), stated_forms[is_literal].tolist(), strict=True)
        pairs = np.empty((len(subjects), 2), object)
        pairs[:, 0] = terms[predicates]
        pairs[~is_literal, 1] = terms[values[~is_literal]]
        pairs[is_literal, 1] = np.fromiter(
            (Literal(texts[text], *forms[form]) for text, form in literals), object
        )
        flat, starts = pairs.ravel().tolist(), np.flatnonzero(np.diff(subjects, prepend=len(iris)))
        bounds = [*(2 * starts).tolist(), len(flat)]
        runs = map(flat.__getitem__, map(slice, bounds, bounds[1:]))
        named = first[: len(iris)]
        return Graph(
            statements=dict(zip(terms[subjects[starts]].tolist(), runs, strict=True)),
            labelled={label: -node for label, node in self.labelled.items()},
            names=terms[self.columns[0, np.sort(named[named < count])]].tolist(),
            size=count,
        )
