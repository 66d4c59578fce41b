"""Which strings of a document may fill a slot, and which are part of a pattern."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from ontocarve.owl.arrays import Array, Ragged, distinct, paired, unpaired
from ontocarve.owl.axioms import Annotation, ObjectPropertyAssertion
from ontocarve.owl.code import (
    NODE_CODES,
    NUMBER,
    SORT_BITS,
    SORT_MASK,
    TEXT,
    TUPLE,
    numbers_in,
)
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.expressions import (
    AnonymousIndividual,
    Facet,
    Literal,
)
from ontocarve.owl.rules import Variable

_W3C = "http://www.w3.org/"


class Values:
    """A writer marks as fixed the strings that its decisions depend on, and then asks for the patterns."""

    def __init__(self, axioms: CodedAxioms) -> None:
        self.axioms = axioms
        self.is_iri, self.is_text = np.zeros((2, len(axioms.strings)), np.bool_)
        """Whether it is in use as an IRI, and as the text of a literal."""
        self.is_fixed = np.zeros(len(axioms.strings), np.bool_)
        """A fixed string is part of the pattern, and the writer sees it."""
        self.variants = np.zeros(len(axioms.strings), np.int32)
        """Strings of two variants never fill one slot, so a writer may decide by the slot's `example`."""
        self.is_alone = np.zeros(len(axioms.code), np.bool_)
        """For each axiom, whether only its annotations may have slots."""
        code, sets = axioms.codes_in_use()
        self._survey(code)
        self._survey(sets)
        self.is_fixed[_repeated_in_nested(sets)] = True
        # Writers treat the vocabularies of OWL, RDF and SWRL apart.
        self.require(lambda iri: not iri.startswith(_W3C), self.is_iri)

    def failing(self, test: Callable[[str], object], among: Array) -> Array:
        """The numbers of those strings that fail the test. They are given as a mask or as numbers."""
        numbers = np.flatnonzero(among) if among.dtype == np.bool_ else among
        passes = np.fromiter(map(test, self.axioms.strings[numbers].tolist()), np.bool_, len(numbers))
        return numbers[~passes]

    def require(self, test: Callable[[str], object], among: Array) -> None:
        """Fixes those of the given strings that fail the test, so that they fill no slot."""
        self.is_fixed[self.failing(test, among & ~self.is_fixed)] = True

    def assertions(self, properties: Iterable[str]) -> tuple[Array, Array, Array]:
        """The annotation assertions with those properties, and the strings of their subjects and values."""
        rows, tokens_at = self.axioms.assertions_with(properties), self.axioms.tokens_at
        # After an anonymous subject's name comes its type, which is no value.
        rows = rows[tokens_at(rows, 2) & SORT_MASK == TEXT]
        subjects, values = (tokens_at(rows, place) >> SORT_BITS for place in (1, 2))
        return rows, subjects, values

    def fix_asserted_relations(self) -> None:
        """Fixes the object properties that link individuals."""
        rows = self.axioms.of_type(ObjectPropertyAssertion)
        self.is_fixed[self.axioms.tokens_at(rows) >> SORT_BITS] = True

    def _survey(self, code: Ragged) -> None:
        tokens = code.values
        is_iri = tokens & SORT_MASK <= TEXT
        # The offsets of a node's strings before its type token. A literal's first string is its text.
        for node_type, places in (
            (Literal, (3, 2, 1)),
            (Facet, (5,)),
            (AnonymousIndividual, (1,)),
            (Variable, (1,)),
        ):
            ends = np.flatnonzero(tokens == NODE_CODES[node_type])
            for back in places:
                (self.is_text if back == 3 else self.is_fixed)[tokens[ends - back] >> SORT_BITS] = True
                is_iri[ends - back] = False
        self.is_iri[tokens[is_iri] >> SORT_BITS] = True
        self.is_fixed[numbers_in(code, NUMBER)] = True


def _repeated_in_nested(sets: Ragged) -> Array:
    """The texts that stand twice in a set with nested annotations. In RDF, those may be one triple."""
    is_nesting = (sets.values[1:] == NODE_CODES[Annotation]) & (sets.values[:-1] != TUPLE)
    nested = sets.take(distinct(sets.offsets.searchsorted(np.flatnonzero(is_nesting), "right") - 1))
    is_text = nested.values & SORT_MASK == TEXT
    keys, counts = np.unique(paired(nested.rows()[is_text], nested.values[is_text]), return_counts=True)
    return unpaired(keys[counts > 1])[1] >> SORT_BITS
