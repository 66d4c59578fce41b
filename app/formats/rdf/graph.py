"""An RDF graph as objects, for the triples that must be mapped one by one."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ontocarve.formats.names import Abbreviations, literal_text
from ontocarve.owl.expressions import Literal
from ontocarve.owl.vocabulary import STANDARD_PREFIXES

DEFAULT_BASE = "http://ontocarve.invalid/document"
"""What relative IRIs are resolved against in a file that gives no base."""
PARSING_SHARE = 0.6
"""Parsing's share of the progress bar. The mapping takes the rest."""
_FIRST_TRIPLES = 64

Resource = str | int
"""An IRI, or the number of a blank node."""
Term = Resource | Literal
Triple = tuple[Resource, str, Term]


@dataclass(frozen=True)
class Graph:
    """Triples by subject, in the file's order. A triple that the file repeats stands twice."""

    statements: dict[Resource, list[Any]]
    """Predicates and objects in turn: a tuple for each triple would take four times the memory."""
    labelled: dict[str, int]
    """The blank nodes that have a label, by label."""
    names: list[str]
    """The named subjects of the whole file."""
    size: int
    """The number of triples in the whole file."""

    def __len__(self) -> int:
        return self.size

    def about(self, subject: Term) -> Iterator[tuple[str, Term]]:
        """The predicate and object of each of the subject's triples."""
        terms = iter(self.statements.get(subject, ()))  # type: ignore[arg-type]
        return zip(terms, terms)  # noqa: B905 (the keyword would double the time)

    def value(self, subject: Term, predicate: str) -> Term | None:
        """The object of the first such triple."""
        for stated, value in self.about(subject):
            if stated == predicate:
                return value
        return None

    def first_triples(self, subject: Term) -> Iterator[tuple[str, Term]]:
        """The first few triples: enough to tell what a node is, in a time that does not grow with it."""
        return islice(self.about(subject), _FIRST_TRIPLES)

    def triples_with(self, predicates: Container[Term]) -> Iterator[Triple]:
        for subject in self.statements:
            for predicate, value in self.about(subject):
                if predicate in predicates:
                    yield subject, predicate, value


def shown(*terms: Term) -> str:
    """Terms as Turtle, for a warning."""
    name = Abbreviations(STANDARD_PREFIXES).name
    return " ".join(
        "[]" if isinstance(term, int) else name(term) if isinstance(term, str) else literal_text(term, name)
        for term in terms
    )
