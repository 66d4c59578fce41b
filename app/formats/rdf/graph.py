"""An RDF graph as the parsers hand it to the mapping."""

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import count, islice
from typing import Any

from ontocarve.formats.names import Abbreviations, literal_text
from ontocarve.owl.expressions import Literal
from ontocarve.owl.vocabulary import STANDARD_PREFIXES

DEFAULT_BASE = "http://ontocarve.invalid/document"
"""What relative IRIs are resolved against in a file that gives no base."""
PARSING_SHARE = 0.6
"""Of the progress of reading a file; the mapping takes the rest."""
_GLANCE = 64

Resource = str | int
"""An IRI, or the number of a blank node."""
Term = Resource | Literal
Triple = tuple[Resource, str, Term]


class Graph:
    """Triples by subject, in the file's order. A triple that the file repeats stands twice."""

    def __init__(self) -> None:
        self.statements: defaultdict[Resource, list[Any]] = defaultdict(list)
        """Predicates and objects in turn: a tuple for each triple would take four times the memory."""
        self.prefixes: dict[str, str] = {}
        self.new_blank = count(1).__next__
        self.labelled: defaultdict[str, int] = defaultdict(self.new_blank)
        """The blank nodes that have a label, by label."""

    def __len__(self) -> int:
        return sum(map(len, self.statements.values())) // 2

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

    def glance(self, subject: Term) -> Iterator[tuple[str, Term]]:
        """The first few triples: enough to tell what a node is, in a time that does not grow with it."""
        return islice(self.about(subject), _GLANCE)

    def triples_with(self, predicates: Container[Term]) -> Iterator[Triple]:
        for subject in self.statements:
            for predicate, value in self.about(subject):
                if predicate in predicates:
                    yield subject, predicate, value


def shown(*terms: Term) -> str:
    """Terms as Turtle, for a warning."""
    names = Abbreviations(STANDARD_PREFIXES)
    return " ".join(
        "[]" if isinstance(term, int) else names[term] if isinstance(term, str) else literal_text(term, names)
        for term in terms
    )
