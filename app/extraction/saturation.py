"""The completion rules of EL with property chains (Baader, Brandt and Lutz 2005).

Any other constructor is read as a name of its own, so all that is derived is entailed.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.closure import reachable
from ontocarve.owl.signature import parts

Concept = ex.ClassExpression
Role = Hashable
"""A property, or a tuple for the start of a long chain."""


class Saturation:
    def __init__(self, axioms: Iterable[ax.Axiom], questions: Iterable[Concept] = ()) -> None:
        """`questions` are expressions to be found among subsumers although no axiom has them on its left."""
        self._told: defaultdict[Concept, list[Concept]] = defaultdict(list)
        self._conjunctions: defaultdict[Concept, set[ex.ObjectIntersectionOf]] = defaultdict(set)
        self._existentials: defaultdict[Concept, dict[Role, Concept]] = defaultdict(dict)
        self._told_roles: defaultdict[Role, list[Role]] = defaultdict(list)
        self._by_first: defaultdict[Role, list[tuple[Role, Role]]] = defaultdict(list)
        self._by_second: defaultdict[Role, list[tuple[Role, Role]]] = defaultdict(list)
        for axiom in axioms:
            self._read(axiom)
        self._recognise(*questions)
        self._super_roles = {role: reachable(role, self._told_roles) for role in self._told_roles}
        self._subsumers: dict[Concept, set[Concept]] = {}
        self._links: defaultdict[Concept, defaultdict[Role, set[Concept]]] = defaultdict(_by_role)
        self._back_links: defaultdict[Concept, defaultdict[Role, set[Concept]]] = defaultdict(_by_role)
        self._pending: list[tuple[Concept, Role | None, Concept]] = []

    def subsumers(self, concept: Concept) -> set[Concept]:
        self._open(concept)
        while self._pending:
            sub, role, sup = self._pending.pop()
            if role is None:
                self._subsume(sub, sup)
            else:
                self._link(sub, role, sup)
        return self._subsumers[concept]

    def fillers(self, concept: Concept, role: Role) -> set[Concept]:
        """The B in concept ⊑ ∃role.B."""
        self.subsumers(concept)
        return set().union(*(self._subsumers[filler] for filler in self._links[concept].get(role, ())))

    def _read(self, axiom: ax.Axiom) -> None:
        match axiom:
            case ax.SubClassOf(sub, sup):
                self._told[sub].append(sup)
                self._recognise(sub)
            case ax.EquivalentClasses(sides):
                for sub, sup in zip(sides, sides[1:] + sides[:1], strict=True):
                    self._read(ax.SubClassOf(sub, sup))
            case ax.ObjectPropertyDomain(r, domain):
                self._read(ax.SubClassOf(ex.ObjectSomeValuesFrom(r, ex.THING), domain))
            case ax.TransitiveObjectProperty(r):
                self._read(ax.SubObjectPropertyOf(ax.ObjectPropertyChain((r, r)), r))
            case ax.SubObjectPropertyOf(ax.ObjectPropertyChain(links), s):
                for end in range(1, len(links)):
                    first = links[0] if end == 1 else links[:end]
                    self._by_first[first].append((links[end], links[: end + 1]))
                    self._by_second[links[end]].append((first, links[: end + 1]))
                self._told_roles[links].append(s)
            case ax.SubObjectPropertyOf(lower, upper):
                self._told_roles[lower].append(upper)
            case ax.EquivalentObjectProperties(roles):
                for role in roles:
                    self._told_roles[role].extend(roles)

    def _recognise(self, *concepts: Concept) -> None:
        for part in parts(*concepts):
            if isinstance(part, ex.ObjectIntersectionOf):
                for operand in part.operands:
                    self._conjunctions[operand].add(part)
            elif isinstance(part, ex.ObjectSomeValuesFrom):
                self._existentials[part.filler][part.property] = part

    def _open(self, concept: Concept) -> None:
        if concept not in self._subsumers:
            self._subsumers[concept] = set()
            self._pending += [(concept, None, concept), (concept, None, ex.THING)]

    def _subsume(self, sub: Concept, sup: Concept) -> None:
        known, pending = self._subsumers[sub], self._pending
        if sup in known:
            return
        known.add(sup)
        # C ⊑ D, D ⊑ E ∈ O  ⟹  C ⊑ E
        pending += [(sub, None, told) for told in self._told.get(sup, ())]
        # C ⊑ D₁, …, C ⊑ Dₙ  ⟹  C ⊑ D₁ ⊓ … ⊓ Dₙ
        pending += [(sub, None, c) for c in self._conjunctions.get(sup, ()) if known.issuperset(c.operands)]
        # B →r C, C ⊑ D  ⟹  B ⊑ ∃r.D
        for role, existential in self._existentials.get(sup, {}).items():
            pending += [(source, None, existential) for source in self._back_links[sub].get(role, ())]
        match sup:
            # C ⊑ D₁ ⊓ … ⊓ Dₙ  ⟹  C ⊑ Dᵢ
            case ex.ObjectIntersectionOf(operands):
                pending += [(sub, None, operand) for operand in operands]
            # C ⊑ ∃r.D  ⟹  C →r D
            case ex.ObjectSomeValuesFrom(role, filler):
                self._open(filler)
                pending.append((sub, role, filler))

    def _link(self, source: Concept, role: Role, target: Concept) -> None:
        known, pending = self._links[source][role], self._pending
        if target in known:
            return
        known.add(target)
        self._back_links[target][role].add(source)
        # C →r D, r ⊑ s  ⟹  C →s D
        pending += [(source, wider, target) for wider in self._super_roles.get(role, ())]
        # C →r D, D ⊑ E  ⟹  C ⊑ ∃r.E
        for filler in self._subsumers[target]:
            if role in (existentials := self._existentials.get(filler, {})):
                pending.append((source, None, existentials[role]))
        # C →r D, D →s E  ⟹  C →r∘s E
        for second, chain in self._by_first.get(role, ()):
            pending += [(source, chain, end) for end in self._links[target].get(second, ())]
        for first, chain in self._by_second.get(role, ()):
            pending += [(start, chain, target) for start in self._back_links[source].get(first, ())]


def _by_role() -> defaultdict[Role, set[Concept]]:
    return defaultdict(set)
