"""The order of a file that has one axiom a line."""

from ontocarve.formats.outline import Entry
from ontocarve.owl.axioms import AnnotationAssertion, Axiom, Declaration, LogicalAxiom


def line_entry(axiom: Axiom, line: str) -> Entry[str]:
    """Declarations by kind, annotations by property, and then the logic by type."""
    name = type(axiom).__name__
    match axiom:
        case Declaration(entity):
            return Entry(line, (0, type(entity).__name__), entity.iri)
        case AnnotationAssertion(property, subject):
            return Entry(line, (1, name, property.iri), subject if isinstance(subject, str) else "")
    return Entry(line, (2 if isinstance(axiom, LogicalAxiom) else 1, name))
