"""The parts and the signature of axioms and expressions."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import astuple

from ontocarve.owl.axioms import Axiom, LogicalAxiom, bare
from ontocarve.owl.expressions import Class, DataProperty, Entity, NamedIndividual, Node, ObjectProperty

COUNTED_TYPES: dict[str, type[Entity]] = {
    "classes": Class,
    "individuals": NamedIndividual,
    "object_properties": ObjectProperty,
    "data_properties": DataProperty,
}


def parts(*nodes: Node) -> Iterator[Node]:
    """The nodes and every node inside them, annotations included, in no promised order."""
    pending: list[object] = list(nodes)
    while pending:
        value = pending.pop()
        if isinstance(value, tuple):
            pending.extend(value)
        elif isinstance(value, Node):
            yield value
            if not isinstance(value, Entity):
                pending.extend(astuple(value))


def signature(nodes: Iterable[Node]) -> set[Entity]:
    """The entities that the nodes mention, built-in ones and annotation properties included."""
    return {part for part in parts(*nodes) if isinstance(part, Entity)}


def counts(axioms: Sequence[Axiom]) -> dict[str, int]:
    """Entities by kind, built-in ones left out, and distinct logical axioms ignoring their annotations."""
    types = [type(entity) for entity in signature(axioms) if not entity.built_in]
    logical = {bare(axiom) for axiom in axioms if isinstance(axiom, LogicalAxiom)}
    return {name: types.count(kind) for name, kind in COUNTED_TYPES.items()} | {
        "logical_axioms": len(logical)
    }
