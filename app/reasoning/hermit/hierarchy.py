"""The inferred hierarchy of named classes."""

from collections.abc import Iterable

from ontocarve.owl.closure import reachable
from ontocarve.owl.expressions import NOTHING, THING, Class


class Hierarchy:
    def __init__(self, nodes: Iterable[tuple[Iterable[Class], Iterable[Class]]]) -> None:
        """Takes each set of equivalent classes, with one class of each set right above it."""
        self.equivalents: dict[Class, frozenset[Class]] = {}
        self.parents: dict[Class, tuple[Class, ...]] = {}
        for classes, above in nodes:
            node, parents = frozenset(classes), tuple(above)
            self.equivalents |= dict.fromkeys(node, node)
            self.parents |= dict.fromkeys(node, parents)

    @property
    def unsatisfiable(self) -> frozenset[Class]:
        return self.equivalents[NOTHING]

    def superclasses(self, named: Class) -> set[Class]:
        """Every D with `named` ⊑ D, itself and owl:Thing included."""
        if named in self.unsatisfiable:
            return set(self.equivalents)
        above = [named, *reachable(named, self.parents), THING]
        return {same for each in above for same in self.equivalents.get(each, (each,))}
