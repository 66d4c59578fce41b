"""The simple consequences of one ontology over a signature, each checked in another ontology.

The EL reasoner lists them. Where the signature's module is outside EL, HermiT adds what it can.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations, product
from random import Random
from typing import TypeVar

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.expressions import NOTHING, THING, Class
from ontocarve.owl.progress import Progress
from ontocarve.owl.shapes import Shapes
from ontocarve.owl.signature import parts
from ontocarve.reasoning.hermit import Theory, Undetermined, Verdict
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.reasoning.hermit.counterexamples import FRESH
from ontocarve.reasoning.hermit.hierarchy import Hierarchy
from ontocarve.reasoning.hermit.membership import Memberships
from ontocarve.verification.checks import Check, Side

SAMPLE = 1000
MOST_LINKS = 50_000
MOST_FOR_HERMIT = 25_000
"""HermiT is not asked to classify a module with more axioms than this."""
T = TypeVar("T")
E = TypeVar("E", bound=ex.Entity)
Superclasses = Mapping[Class, frozenset[Class]]


class Consequences:
    """`subjects` are the classes whose existentials count; by default all.

    With `promised`, the names of some checks, only what the EL rules derive is listed, and HermiT is asked
    only where one of those checks would stay open.
    """

    def __init__(
        self,
        stronger: Side,
        weaker: Side,
        names: Collection[ex.Entity],
        subjects: Collection[ex.Entity] | None = None,
        promised: Collection[str] | None = None,
    ) -> None:
        self._stronger, self._weaker, self._promised = stronger, weaker, promised
        self._names = sorted(names, key=repr)
        self._classes = [name for name in self._names if isinstance(name, Class) and not name.built_in]
        self._roles = [name for name in self._names if isinstance(name, ex.ObjectProperty)]
        self._individuals = [name for name in self._names if isinstance(name, ex.NamedIndividual)]
        self._kept = frozenset(self._classes)
        self._subjects = self._classes if subjects is None else [c for c in self._classes if c in subjects]
        self._el, self._stored = stronger.classification, stronger.stored
        self._module = stronger.module_ids(self._names, "bot")
        self._needs_hermit = promised is None and not stronger.is_in_el(self._module)
        self._entity = cache(self._stored.entity)
        self._ids = {name: self._stored.find(name) for name in self._names}

    def check_all(self, progress: Progress) -> dict[str, Check]:
        """Each kind may take half of the time that is left, so that a hard one leaves some to the rest."""
        kinds: dict[str, Callable[[bool], Check]] = {
            "hierarchy": self.hierarchy,
            "instances": self.instances,
            "disjointness": self.disjointness,
            "existentials": self.existentials,
        }
        checks = {}
        for place, (kind, check) in enumerate(kinds.items()):
            progress(place / len(kinds), kind)
            with self._stronger.reasoner.share_of_time(0.5 if place + 1 < len(kinds) else 1):
                if self._stronger.reasoner.out_of_time:
                    checks[kind] = Check(unfinished="The time limit was reached.")
                elif not self._el.consistent:
                    checks[kind] = self._weaker.check([ax.SubClassOf(THING, NOTHING)])
                else:
                    checks[kind] = check(self._promised is None or kind in self._promised)
        return checks

    def hierarchy(self, with_hermit: bool) -> Check:
        """The direct subsumptions. If they all hold, so does every other between the classes."""
        above, everywhere = self._above, self._above[THING]
        axioms = [ax.SubClassOf(THING, named) for named in sorted(everywhere, key=repr)]
        for named in self._classes if NOTHING not in everywhere else ():
            same = {other for other in above[named] if other != NOTHING and named in above[other]}
            # The first of equivalent classes stands for them all.
            first = min(same, key=repr, default=named)
            parents = (same - {named} | self._lowest(above[named] - same)) if named == first else {first}
            axioms += [ax.SubClassOf(named, parent) for parent in sorted(parents - everywhere, key=repr)]
        check = self._weaker.check(axioms, with_hermit=with_hermit)
        failure = str(self._by_hermit) if isinstance(self._by_hermit, Undetermined) else None
        return replace(check, unfinished=failure)

    def instances(self, with_hermit: bool) -> Check:
        if not self._individuals or not self._classes:
            return Check()
        failure = None
        if self._needs_hermit:
            try:
                return self._instances_by_hermit()
            except Undetermined as error:
                failure = str(error)
        types = self._reached(self._individuals, None)
        axioms = [ax.ClassAssertion(c, a) for a, classes in types.items() for c in sorted(classes, key=repr)]
        return replace(self._weaker.check(axioms, with_hermit=with_hermit), unfinished=failure)

    def disjointness(self, with_hermit: bool) -> Check:
        """The most general pairs of kept classes under the pairs that are stated to be disjoint."""
        satisfiable = [named for named in self._classes if NOTHING not in self._above[named]]
        ids = self._stored.find_all(satisfiable)
        is_kept, is_above = self._el.mask(ids), self._el.mask(self._el.ancestors(ids))

        @cache
        def highest(top: int) -> list[Class]:
            under = self._el.descendants([top])
            below = self._as_classes(under[is_kept[under]])
            tops = (c for c in below if all(c in self._above[other] for other in self._above[c] & below))
            return _sample(sorted(tops, key=repr), 10)

        groups = (_sample(group[is_above[group]].tolist(), 100) for group in self._disjoint_groups())
        pairs = _sample([pair for group in groups for pair in combinations(group, 2)])
        axioms = [ax.DisjointClasses(pair) for a, b in pairs for pair in product(highest(a), highest(b))]
        return self._weaker.check(_sample(list(dict.fromkeys(axioms))), True, with_hermit=with_hermit)

    def existentials(self, with_hermit: bool) -> Check:
        """Each A ⊑ ∃r.B with a lowest B that EL derives, and a sample of those that only HermiT does."""
        axioms = [
            ax.SubClassOf(named, ex.ObjectSomeValuesFrom(role, filler))
            for role in self._roles
            if not role.built_in and self._ids[role] is not None
            for named, fillers in self._reached(self._subjects, role).items()
            for filler in sorted(self._lowest(fillers), key=repr)
        ]
        sampled, failure = len(axioms) > MOST_LINKS, None
        axioms = _sample(axioms, MOST_LINKS)
        if self._needs_hermit and self._roles and self._classes:
            try:
                axioms += self._existentials_by_hermit()
                sampled = True
            except Undetermined as error:
                failure = str(error)
        return replace(self._weaker.check(axioms, sampled, with_hermit=with_hermit), unfinished=failure)

    @cached_property
    def _above(self) -> Superclasses:
        """For owl:Thing and each kept class, the kept classes above it; for an empty one, owl:Nothing."""
        if isinstance(hierarchy := self._by_hermit, Hierarchy):
            empty = set(hierarchy.unsatisfiable)
            found = {c: self._kept & hierarchy.superclasses(c) for c in {THING, *self._kept} - empty}
        else:
            empty = set(self._as_classes(self._el.unsatisfiable[self._el.is_class[self._el.unsatisfiable]]))
            everywhere = self._kept & self._as_classes(self._el.ancestors([self._el.top]))
            found = {c: everywhere | {c} for c in self._classes} | {THING: everywhere}
            found |= self._reached(self._classes, None)
        return found | dict.fromkeys(empty, frozenset({NOTHING}))

    def _reached(self, starts: Iterable[E], role: ex.ObjectProperty | None) -> dict[E, frozenset[Class]]:
        """For each start that the stronger side has, the kept classes that the role, or `is a`, leads to."""
        el = self._el
        known = {start: found for start in starts if (found := self._ids[start]) is not None}
        rows = Ragged.singly(np.array(list(known.values()), np.int32))
        ends = el.follow(el.up, self._ids[role] if role else None, rows, self._is_kept)
        return {start: self._as_classes(ends[row]) for row, start in enumerate(known)}

    @cached_property
    def _is_kept(self) -> Array:
        return self._el.mask(self._stored.find_all(self._classes))

    def _as_classes(self, ids: Array) -> frozenset[Class]:
        return frozenset(named for named in map(self._entity, ids.tolist()) if isinstance(named, Class))

    def _lowest(self, classes: frozenset[Class]) -> set[Class]:
        """The most specific of the classes, with one for each set of equivalent classes."""
        lowest, covered = set[Class](), set[Class]()
        for named in sorted(classes, key=lambda named: (-len(self._above.get(named, ())), named.iri)):
            if named not in covered:
                lowest.add(named)
                covered |= self._above.get(named, frozenset())
        return lowest

    def _disjoint_groups(self) -> Iterator[Array]:
        shapes = Shapes.of(self._stored, self._module)
        stating = [place for place, shape in enumerate(shapes.distinct) if _disjoint(shape.axiom)]
        for axiom in self._stored.axioms(self._module[np.isin(shapes.of_axiom, stating)]):
            yield self._stored.find_all(named for named in _disjoint(axiom) if not named.built_in)

    @cached_property
    def _theory(self) -> Theory:
        if len(self._module) > MOST_FOR_HERMIT:
            raise Undetermined(
                f"Only what EL derives was tried: {len(self._module):,} axioms are too many for HermiT."
            )
        return self._stronger.theory(self._names)

    @cached_property
    def _by_hermit(self) -> Hierarchy | Undetermined | None:
        try:
            return self._theory.hierarchy() if self._needs_hermit else None
        except Undetermined as error:
            return error

    def _instances_by_hermit(self) -> Check:
        wanted, found = map(self._members, (self._theory, self._weaker.theory(self._names)))

        def assertions(outcome: Cell) -> list[ax.LogicalAxiom]:
            cells = np.argwhere((wanted == Cell.IN) & (found == outcome)).tolist()
            return [ax.ClassAssertion(self._classes[row], self._individuals[place]) for row, place in cells]

        proved = int(np.count_nonzero((wanted == Cell.IN) & (found == Cell.IN)))
        check = Check(proved, assertions(Cell.UNKNOWN), assertions(Cell.UNDETERMINED))
        gaps = np.count_nonzero((wanted == Cell.UNDETERMINED) & (found != Cell.IN))
        return replace(check, unfinished=f"HermiT left {gaps:,} memberships undecided.") if gaps else check

    def _members(self, theory: Theory) -> Array:
        if theory.consistency() is Verdict.REFUTED:
            return np.full((len(self._classes), len(self._individuals)), Cell.IN, np.int8)
        theory.require_decided()
        return Memberships(theory, self._individuals).columns(self._classes, negatives=False)

    def _existentials_by_hermit(self) -> list[ax.SubClassOf]:
        """Finds A ⊑ ∃r.B by naming a sample of restrictions and classifying again. Stated ones go first."""
        if not isinstance(known := self._by_hermit, Hierarchy):
            raise known or Undetermined()
        if THING in known.unsatisfiable:
            return []
        kept_roles, random = set(self._roles), Random(0)
        stated = {
            ex.ObjectSomeValuesFrom(part.property, filler)
            for part in set(parts(*self._theory.axioms))
            if isinstance(part, ex.ObjectSomeValuesFrom) and part.property in kept_roles
            if isinstance(part.filler, Class)
            for filler in self._lowest(self._kept & known.superclasses(part.filler)) or [THING]
        }
        fillers = [THING, *self._classes]
        drawn = (
            ex.ObjectSomeValuesFrom(random.choice(self._roles), random.choice(fillers))
            for _ in range(SAMPLE // 5)
        )
        restrictions = dict.fromkeys([*_sample(sorted(stated, key=repr)), *drawn])
        probes = {Class(f"{FRESH}some{number}"): each for number, each in enumerate(restrictions)}
        named = [ax.SubClassOf(restriction, probe) for probe, restriction in probes.items()]
        hierarchy = self._stronger.theory(self._names, named).hierarchy()
        axioms = [
            ax.SubClassOf(sub, probes[probe])
            for sub in self._subjects
            if sub not in hierarchy.unsatisfiable
            for probe in sorted(hierarchy.superclasses(sub) & probes.keys(), key=repr)
        ]
        return _sample(axioms)


def _disjoint(axiom: ax.LogicalAxiom) -> list[Class]:
    """The named classes that it states to be disjoint."""
    match axiom:
        case ax.DisjointClasses(operands) | ax.DisjointUnion(_, operands):
            return [operand for operand in operands if isinstance(operand, Class)]
        case ax.SubClassOf(Class() as first, ex.ObjectComplementOf(Class() as second)) | ax.SubClassOf(
            ex.ObjectIntersectionOf((Class() as first, Class() as second)), ex.NOTHING
        ):
            return [first, second]
    return []


def _sample(items: list[T], size: int = SAMPLE) -> list[T]:
    return (
        items if len(items) <= size else [items[i] for i in sorted(Random(0).sample(range(len(items)), size))]
    )
