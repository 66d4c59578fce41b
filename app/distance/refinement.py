"""Candidate features: named classes and their refinements, with columns that cost no reasoning."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from random import Random

import numpy as np

from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.expressions import ClassExpression
from ontocarve.owl.signature import parts, size_of
from ontocarve.reasoning.hermit.cells import Cell
from ontocarve.reasoning.hermit.membership import complement

LONGEST = 9
"""Constructors and names in one feature, so that it stays readable."""
_ESTIMATES_KEPT = 2000


class Refiner:
    def __init__(
        self,
        exact: dict[ClassExpression, Array],
        links: Mapping[ex.ObjectProperty, tuple[Array, Array]],
        simplified: Callable[[ClassExpression], ClassExpression],
    ) -> None:
        """`exact` holds 2π for the named classes and for ∃r.⊤. `links` holds who has r to whom."""
        self.exact = exact
        self._links, self._simplified = links, simplified
        self._roles = list(links)
        distinct: dict[bytes, ClassExpression] = {}
        for feature, column in exact.items():
            distinct.setdefault(column.tobytes(), feature)
        discriminating = [feature for feature in distinct.values() if np.ptp(exact[feature])]
        self.atoms: Sequence[ClassExpression] = discriminating or list(exact)[:1]
        self._estimate = lru_cache(_ESTIMATES_KEPT)(self._by_structure)

    def column(self, feature: ClassExpression) -> Array:
        """A feature's column. An estimated one is sound, but the reasoner may know more."""
        return self.exact[feature] if feature in self.exact else self._estimate(feature)

    def draw(self, random: Random) -> ClassExpression:
        atom = random.choice(self.atoms)
        return self.refine(atom, random) if random.random() < 0.4 else atom

    def refine(self, feature: ClassExpression, random: Random) -> ClassExpression:
        other = random.choice(self.atoms)
        other = complement(other) if random.random() < 0.25 else other
        options: list[ClassExpression] = [complement(feature)]
        if other != feature:
            options += [ex.ObjectIntersectionOf((feature, other)), ex.ObjectUnionOf((feature, other))] * 2
        if self._roles:
            role = random.choice(self._roles)
            options += [ex.ObjectSomeValuesFrom(role, feature)] * 2 + [ex.ObjectAllValuesFrom(role, feature)]
        if inner := [part for part in parts(feature) if isinstance(part, ClassExpression)][1:]:
            options.append(random.choice(inner))
        refined = self._simplified(random.choice(options))
        return refined if size_of(refined) <= LONGEST and refined not in (ex.THING, ex.NOTHING) else other

    def _by_structure(self, feature: ClassExpression) -> Array:
        """Kleene's logic, with ∃r.C read off the stated links."""
        match feature:
            case ex.ObjectComplementOf(operand):
                return np.int8(Cell.IN) - self.column(operand)
            case ex.ObjectIntersectionOf(operands):
                return np.min([self.column(operand) for operand in operands], axis=0)
            case ex.ObjectUnionOf(operands):
                return np.max([self.column(operand) for operand in operands], axis=0)
            case ex.ObjectAllValuesFrom(role, filler):
                return self.column(complement(ex.ObjectSomeValuesFrom(role, complement(filler))))
            case ex.ObjectSomeValuesFrom(ex.ObjectProperty() as role, filler):
                subjects, values = self._links[role]
                column = np.minimum(
                    self.exact[ex.ObjectSomeValuesFrom(role, ex.THING)], np.int8(Cell.UNKNOWN)
                )
                column[subjects[self.column(filler)[values] == Cell.IN]] = Cell.IN
                return column
        assert feature in (ex.THING, ex.NOTHING)
        return np.full_like(self.exact[self.atoms[0]], Cell.IN if feature == ex.THING else Cell.OUT)
