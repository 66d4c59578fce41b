"""The stated hierarchies of classes and of roles, which every other clause is simplified against."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ontocarve.forgetting.concepts import INCLUSION, UNIVERSAL, Concept, Role, converse, name_of

Sources = frozenset[int]
"""The positions of input axioms that together entail something."""
NO_SOURCES: Sources = frozenset()
Edges = dict[Concept, dict[Concept, Sources]]

MAX_ANCESTORS = 250
"""A class with more ancestors keeps only its parents, so a very long chain takes linear memory."""
_NONE: frozenset[Concept] = frozenset()


class Taxonomy:
    """An acyclic graph of subsumptions between names.

    Removing a name links its children to its parents. What `ancestors` says of the remaining names thus
    always follows from the remaining edges, and no clause that it simplifies is needed to justify it.
    """

    def __init__(self, stated: Edges) -> None:
        self._stated: Edges = {}
        self._ancestors: dict[Concept, frozenset[Concept]] = {}
        self._paths: dict[tuple[Concept, Concept], Sources] = {}
        self._through: dict[tuple[Concept, Concept], Concept] = {}
        """For an edge that is not in `ancestors`, the removed name that it passes through."""
        for name in stated:
            if name not in self._stated:
                self._climb(name, stated)
        self.parents: defaultdict[Concept, dict[Concept, None]] = defaultdict(dict)
        self.children: defaultdict[Concept, dict[Concept, None]] = defaultdict(dict)
        for name, parents in self._stated.items():
            for parent in parents:
                self.parents[name][parent] = self.children[parent][name] = None

    def ancestors(self, name: Concept) -> frozenset[Concept]:
        """The strict ancestors, including removed names."""
        return self._ancestors.get(name, _NONE)

    def edges(self) -> Iterator[tuple[Concept, Concept]]:
        return ((name, parent) for name, parents in self.parents.items() for parent in parents)

    def path(self, name: Concept, ancestor: Concept) -> Sources:
        """The sources of an edge, or of any pair in `ancestors`."""
        if (name, ancestor) not in self._paths:
            steps, pending, seen = [], [(name, ancestor)], set()
            while pending:
                if (pair := pending.pop()) in seen:
                    continue
                seen.add(pair)
                lower, upper = pair
                parents = self._stated[lower]
                if (known := self._paths.get(pair) or parents.get(upper)) is not None:
                    steps.append(known)
                else:
                    middle = self._through.get(pair) or next(p for p in parents if upper in self.ancestors(p))
                    pending += [(lower, middle), (middle, upper)]
            self._paths[name, ancestor] = steps[0].union(*steps[1:]) if len(steps) > 1 else steps[0]
        return self._paths[name, ancestor]

    def is_shortcut(self, name: Concept, parent: Concept) -> bool:
        return any(parent in self.ancestors(other) for other in self.parents[name])

    def remove(self, name: Concept) -> None:
        parents = [parent for parent in self.parents[name] if not self.is_shortcut(name, parent)]
        for parent in self.parents.pop(name):
            del self.children[parent][name]
        children = self.children.pop(name, {})
        for child in children:
            del self.parents[child][name]
        for child in children:
            for parent in parents:
                if not self.is_shortcut(child, parent):
                    self.parents[child][parent] = self.children[parent][child] = None
                    if parent not in self.ancestors(child):
                        self._through.setdefault((child, parent), name)

    def _climb(self, start: Concept, stated: Edges) -> None:
        """Depth first, leaving out each edge that would close a cycle."""
        self._stated[start] = {}
        trail = [(start, iter(stated[start]))]
        while trail:
            name, parents = trail[-1]
            for parent in parents:
                if parent not in self._stated:
                    self._stated[parent] = {}
                    trail.append((parent, iter(stated.get(parent, ()))))
                    break
            else:
                trail.pop()
                above = {p: sources for p, sources in stated.get(name, {}).items() if p in self._ancestors}
                ancestors = frozenset(above).union(*map(self.ancestors, above))
                self._stated[name] = above
                self._ancestors[name] = ancestors if len(ancestors) <= MAX_ANCESTORS else frozenset(above)


class RoleBox:
    """The input's role hierarchy. It is never used to simplify a role inclusion."""

    def __init__(self, clauses: Mapping[Concept, Sources]) -> None:
        self._parents: defaultdict[Role, dict[Role, Sources]] = defaultdict(dict)
        self._supers: dict[Role, dict[Role, Sources]] = {}
        self.transitive: dict[Role, Sources] = {}
        self.forgets_composition = False
        """Whether an inclusion has a name to forget, so that a chain may not outlive forgetting."""
        composed: list[Role] = [UNIVERSAL]
        for clause, sources in clauses.items():
            if clause.kind is not INCLUSION:
                continue
            chain, role = clause.head
            self.forgets_composition |= bool(clause.literals)
            if len(chain) == 1:
                self._parents[chain[0]][role] = self._parents[converse(chain[0])][converse(role)] = sources
            elif chain:
                composed.append(role)
            if chain == (role, role):
                self.transitive[role] = self.transitive[converse(role)] = sources
        self._composite = {name_of(above) for role in composed for above in self.supers(role)}

    def supers(self, role: Role) -> dict[Role, Sources]:
        """The role itself and all above it."""
        found = self._supers.get(role)
        if found is None:
            found = self._supers[role] = {role: NO_SOURCES}
            reached = [role]
            for current in reached:
                for parent, sources in self._parents.get(current, {}).items():
                    if parent not in found:
                        found[parent] = found[current] | sources
                        reached.append(parent)
        return found

    def is_simple(self, role: Role) -> bool:
        return name_of(role) not in self._composite
