"""The told hierarchy: what axioms state of names' parents, with no reasoning."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

from ontocarve.extraction.shapes import Shapes
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.stored import StoredOntology

Vertex = TypeVar("Vertex", bound=Hashable)


def told_parents(axiom: ax.Axiom) -> Iterator[tuple[ex.Entity, ex.Entity]]:
    """The (child, parent) pairs of names in one axiom."""
    match axiom:
        # A ⊑ B ⊓ …
        case ax.SubClassOf(ex.Class() as child, above):
            yield from ((child, parent) for parent in _named_conjuncts(above))
        # A ≡ B ⊓ …. The first name stands for the others, so that n of them give 2n pairs and not n².
        case ax.EquivalentClasses((ex.Class() as first, *others)):
            yield from ((first, p) for side in others if side != first for p in _named_conjuncts(side))
            yield from ((side, first) for side in others if isinstance(side, ex.Class) and side != first)
        # r ⊑ s
        case (
            ax.SubObjectPropertyOf(ex.Entity() as lower, ex.Entity() as upper)
            | ax.SubDataPropertyOf(lower, upper)
            | ax.SubAnnotationPropertyOf(lower, upper)
        ):
            yield lower, upper


def subsumption(child: ex.Entity, parent: ex.Entity) -> ax.Axiom:
    """child ⊑ parent, for two names of one kind."""
    axiom_types: dict[type, Callable[..., ax.Axiom]] = {
        ex.Class: ax.SubClassOf,
        ex.ObjectProperty: ax.SubObjectPropertyOf,
        ex.DataProperty: ax.SubDataPropertyOf,
        ex.AnnotationProperty: ax.SubAnnotationPropertyOf,
    }
    return axiom_types[type(child)](child, parent)


def told_edges(stored: StoredOntology) -> tuple[Array, Array]:
    """The distinct (children, parents) ids of a whole ontology, sorted, without built-in entities."""
    _, children, parents = Shapes.of(stored).pairs(told_parents).T
    proper = (children != parents) & ~stored.built_in[children] & ~stored.built_in[parents]
    pairs = distinct(children[proper].astype("int64") << 32 | parents[proper])
    return pairs >> 32, pairs & 0xFFFFFFFF


def successors(edges: Iterable[tuple[Vertex, Vertex]]) -> defaultdict[Vertex, list[Vertex]]:
    following: defaultdict[Vertex, list[Vertex]] = defaultdict(list)
    for start, end in edges:
        following[start].append(end)
    return following


def reachable(
    start: Vertex, following: Mapping[Vertex, list[Vertex]], stop: Callable[[Vertex], bool] = lambda _: False
) -> list[Vertex]:
    """Everything that paths from `start` reach, up to and including the first `stop` on each."""
    seen, pending = {start: None}, [start]
    while pending:
        for vertex in following.get(pending.pop(), ()):
            if vertex not in seen:
                seen[vertex] = None
                if not stop(vertex):
                    pending.append(vertex)
    return list(seen)[1:]


def _named_conjuncts(expression: ex.ClassExpression) -> Iterator[ex.Class]:
    if isinstance(expression, ex.Class):
        yield expression
    elif isinstance(expression, ex.ObjectIntersectionOf):
        for operand in expression.operands:
            yield from _named_conjuncts(operand)
