"""The simple consequences of one ontology over a signature, each put to another ontology."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations, product
from random import Random
from typing import TypeVar

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.expressions import NOTHING, THING, Class
from ontocarve.owl.progress import Progress
from ontocarve.owl.signature import parts
from ontocarve.reasoning.hermit import Theory, Undetermined, Verdict
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.reasoning.hermit.counterexamples import FRESH
from ontocarve.reasoning.hermit.hierarchy import Hierarchy
from ontocarve.reasoning.hermit.membership import Memberships
from ontocarve.verification.checks import Check, Side

SAMPLE = 1000
T = TypeVar("T")


class Consequences:
    def __init__(self, stronger: Side, weaker: Side, names: Collection[ex.Entity]) -> None:
        self._stronger, self._weaker = stronger, weaker
        self._names = sorted(names, key=repr)
        self._classes = [
            name for name in self._names if isinstance(name, Class) and name not in (THING, NOTHING)
        ]
        self._kept = frozenset(self._classes)
        self._above = cache(lambda named: self._kept.intersection(self._hierarchy.superclasses(named)))

    def check_all(self, progress: Progress) -> dict[str, Check]:
        """Each kind may take half of the time that is left, so that a hard one leaves some to the rest."""
        kinds: dict[str, Callable[[], Check]] = {
            "hierarchy": self.hierarchy,
            "instances": self.instances,
            "disjointness": self.disjointness,
            "existentials": self.existentials,
        }
        checks = {}
        for place, (kind, check) in enumerate(kinds.items()):
            progress(place / len(kinds), kind)
            try:
                with self._stronger.reasoner.share_of_time(0.5 if place + 1 < len(kinds) else 1):
                    checks[kind] = check()
            except Undetermined as error:
                checks[kind] = Check(unfinished=str(error))
        return checks

    def hierarchy(self) -> Check:
        """The direct subsumptions. If they all hold, so does every other between the classes."""
        if THING in self._hierarchy.unsatisfiable:
            return self._weaker.check([ax.SubClassOf(THING, NOTHING)])
        everywhere = self._above(THING)
        axioms = [ax.SubClassOf(THING, named) for named in sorted(everywhere, key=repr)]
        for named in self._classes:
            if named in self._hierarchy.unsatisfiable:
                axioms.append(ax.SubClassOf(named, NOTHING))
            else:
                same = {other for other in self._above(named) if named in self._above(other)}
                parents = (same - {named} | self._lowest(self._above(named) - same)) - everywhere
                axioms += [ax.SubClassOf(named, parent) for parent in sorted(parents, key=repr)]
        return self._weaker.check(axioms)

    def instances(self) -> Check:
        individuals = [name for name in self._names if isinstance(name, ex.NamedIndividual)]
        if not individuals or not self._classes:
            return Check()
        wanted, found = (self._members(side, individuals) for side in (self._stronger, self._weaker))

        def assertions(outcome: Cell) -> list[ax.LogicalAxiom]:
            cells = np.argwhere((wanted == Cell.IN) & (found == outcome)).tolist()
            return [ax.ClassAssertion(self._classes[row], individuals[place]) for row, place in cells]

        proved = int(np.count_nonzero((wanted == Cell.IN) & (found == Cell.IN)))
        check = Check(proved, assertions(Cell.UNKNOWN), assertions(Cell.UNDETERMINED))
        gaps = np.count_nonzero((wanted == Cell.UNDETERMINED) & (found != Cell.IN))
        return replace(check, unfinished=f"HermiT left {gaps:,} memberships undecided.") if gaps else check

    def disjointness(self) -> Check:
        """The most general pairs of kept classes under the pairs that are stated to be disjoint."""
        below: dict[Class, set[Class]] = {}
        for named in self._kept - self._hierarchy.unsatisfiable:
            for above in self._hierarchy.superclasses(named):
                below.setdefault(above, set()).add(named)
        highest = cache(lambda top: sorted(self._highest(below[top]), key=repr))
        tops = [
            pair
            for group in self._disjoint_groups()
            for pair in combinations([c for c in group if c in below], 2)
        ]
        axioms = [
            ax.DisjointClasses(pair)
            for first, second in _sample(tops)
            for pair in product(_sample(highest(first), 10), _sample(highest(second), 10))
        ]
        return self._weaker.check(_sample(list(dict.fromkeys(axioms))), sampled=True)

    def existentials(self) -> Check:
        """A ⊑ ∃r.B, by naming some ∃r.B and classifying again. Those near stated restrictions come first."""
        roles = [name for name in self._names if isinstance(name, ex.ObjectProperty)]
        if not roles or not self._classes or THING in self._hierarchy.unsatisfiable:
            return Check(sampled=True)
        kept_roles, random = set(roles), Random(0)
        stated = {
            ex.ObjectSomeValuesFrom(part.property, filler)
            for part in parts(*self._theory.axioms)
            if isinstance(part, ex.ObjectSomeValuesFrom) and part.property in kept_roles
            if isinstance(part.filler, Class)
            for filler in self._lowest(self._above(part.filler)) or [THING]
        }
        fillers = [THING, *self._classes]
        drawn = (
            ex.ObjectSomeValuesFrom(random.choice(roles), random.choice(fillers)) for _ in range(SAMPLE // 5)
        )
        restrictions = dict.fromkeys([*_sample(sorted(stated, key=repr)), *drawn])
        probes = {Class(f"{FRESH}some{number}"): each for number, each in enumerate(restrictions)}
        named = [ax.SubClassOf(restriction, probe) for probe, restriction in probes.items()]
        hierarchy = self._stronger.theory(self._names, named).hierarchy()
        axioms = [
            ax.SubClassOf(sub, probes[probe])
            for sub in self._classes
            if sub not in hierarchy.unsatisfiable
            for probe in sorted(hierarchy.superclasses(sub) & probes.keys(), key=repr)
        ]
        return self._weaker.check(_sample(axioms), sampled=True)

    @cached_property
    def _theory(self) -> Theory:
        return self._stronger.theory(self._names)

    @cached_property
    def _classified(self) -> Hierarchy | Undetermined:
        try:
            return self._theory.hierarchy()
        except Undetermined as error:
            return error

    @property
    def _hierarchy(self) -> Hierarchy:
        if isinstance(self._classified, Undetermined):
            raise self._classified
        return self._classified

    def _lowest(self, classes: frozenset[Class]) -> set[Class]:
        higher = {
            above for named in classes for above in self._above(named) if named not in self._above(above)
        }
        return set(classes - higher)

    def _highest(self, classes: set[Class]) -> set[Class]:
        return {c for c in classes if all(c in self._above(above) for above in self._above(c) & classes)}

    def _disjoint_groups(self) -> Iterator[list[Class]]:
        for axiom in self._theory.axioms:
            match axiom:
                case ax.DisjointClasses(operands) | ax.DisjointUnion(_, operands):
                    yield _sample([operand for operand in operands if isinstance(operand, Class)], 100)
                case ax.SubClassOf(Class() as first, ex.ObjectComplementOf(Class() as second)):
                    yield [first, second]

    def _members(self, side: Side, individuals: list[ex.NamedIndividual]) -> Array:
        theory = side.theory(self._names)
        if theory.consistency() is Verdict.REFUTED:
            return np.full((len(self._classes), len(individuals)), Cell.IN, np.int8)
        theory.require_decided()
        return Memberships(theory, individuals).columns(self._classes, negatives=False)


def _sample(items: list[T], size: int = SAMPLE) -> list[T]:
    return (
        items if len(items) <= size else [items[i] for i in sorted(Random(0).sample(range(len(items)), size))]
    )
