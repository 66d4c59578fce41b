"""The parts and the signature of axioms and expressions."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import astuple

from ontocarve.owl.axioms import Annotated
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


def size_of(node: Node) -> int:
    """How many constructors and names it has."""
    return sum(1 for _ in parts(node))


def rewritten(value: Any, replacement: Callable[[Any], Node | None]) -> Any:
    """A copy in which each outermost part that has a replacement is replaced."""
    if isinstance(value, tuple):
        return tuple([rewritten(item, replacement) for item in value])
    if not isinstance(value, Node):
        return value
    if (new := replacement(value)) or isinstance(value, Entity):
        return new or value
    fields = rewritten(astuple(value), replacement)
    if isinstance(value, Annotated):
        return type(value)(*fields[:-1], annotations=fields[-1])
    return type(value)(*fields)
