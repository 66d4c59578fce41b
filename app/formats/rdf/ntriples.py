"""N-Triples. It is a subset of Turtle, whose reader serves for both."""

from collections.abc import Iterator
from typing import BinaryIO

from ontocarve.formats.rdf.layout import Layout
from ontocarve.formats.rdf.spelling import Spelling
from ontocarve.formats.rdf.statements import Description, Value
from ontocarve.formats.rdf.turtle import read
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.owl.axioms import Axiom
from ontocarve.owl.ontology import Ontology

__all__ = ["read", "write"]


def write(ontology: Ontology, out: BinaryIO) -> list[Axiom]:
    layout = Layout(ontology)
    spelling = Spelling({}, long_strings=False)

    def lines(description: Description) -> Iterator[str]:
        pending: list[tuple[str, Description]] = []

        def name(value: Value) -> str:
            if isinstance(value, tuple):
                head: Value = rdf.nil
                for member in reversed(value):
                    head = Description(None, ((rdf.first, member), (rdf.rest, head)))
                return name(head)
            if not isinstance(value, Description):
                return spelling.term(value)
            pending.append((spelling.term(value.subject or layout.new_blank()), value))
            return pending[-1][0]

        name(description)
        for subject, node in pending:
            for predicate, value in node.pairs:
                yield f"{subject} {spelling.term(predicate)} {name(value)} .\n"

    for _, descriptions in layout.sections():
        out.writelines("".join(lines(description)).encode() for description in descriptions)
    return layout.left_out
