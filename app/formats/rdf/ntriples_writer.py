"""N-Triples, written with a label for each blank node."""

from collections.abc import Iterator
from typing import BinaryIO

from ontocarve.formats.rdf.layout import Item, Layout
from ontocarve.formats.rdf.statements import Description, Value
from ontocarve.formats.rdf.turtle_terms import TermWriter
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.ontology import Ontology


def write(ontology: Ontology, out: BinaryIO) -> CodedAxioms:
    layout = Layout(ontology)
    terms = TermWriter({}, long_strings=False)

    def lines(item: Item) -> Iterator[str]:
        pending: list[tuple[str, Description]] = []

        def name(value: Value) -> str:
            if isinstance(value, tuple):
                head: Value = rdf.nil
                for member in reversed(value):
                    head = Description(None, ((rdf.first, member), (rdf.rest, head)))
                return name(head)
            if not isinstance(value, Description):
                return terms.term(value)
            pending.append(
                (terms.term(layout.new_blank() if value.subject is None else value.subject), value)
            )
            return pending[-1][0]

        name(Description(item.subject, ((item.predicate, item.value),)) if item.predicate else item.value)
        for subject, node in pending:
            for predicate, value in node.pairs:
                yield f"{subject} {terms.term(predicate)} {name(value)} .\n"

    out.writelines(layout.chunks(lambda item: "".join(lines(item)), lambda item, frame, title: item.text))
    return layout.left_out
