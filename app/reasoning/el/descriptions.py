"""All that the source says of the kept names, in those names alone, to a depth of nesting.

Each vertex is described to depth 0, 1, … by the kept names above it and by ∃r.D, for the description D of
each vertex that a kept r leads to. The axioms of one depth are reduced, then serve to shorten the next.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array, Ragged, distinct
from ontocarve.owl.code import numbering
from ontocarve.reasoning.el.classification import Classification
from ontocarve.reasoning.el.disjointness import disjointness
from ontocarve.reasoning.el.graph import Ends
from ontocarve.reasoning.el.profile import is_plain_el
from ontocarve.reasoning.el.projection import Projection
from ontocarve.reasoning.el.reduction import reduced
from ontocarve.reasoning.el.theory import Theory

Concept = ex.ClassExpression
_NOTHING_TO_SAY = -1


class Described(NamedTuple):
    axiom_ids: Array
    """The source's own axioms that stay."""
    derived: list[ax.Axiom]


def describe(classification: Classification, signature: Array, depth: int) -> Described:
    """Axioms over the signature that give the guarantee `depth-exact`. None in EL follows from the others."""
    projection = Projection(classification, signature)
    stated_ids = projection.stated()
    stated = dict(zip(projection.stored.axioms(stated_ids), stated_ids.tolist(), strict=True))
    axioms = _Descriptions(projection, depth).axioms(
        [*projection.hierarchy(), *projection.property_hierarchy()], list(stated)
    )
    apart = disjointness(projection)
    if any(axiom not in stated for axiom in apart):
        axioms = reduced([*(axiom for axiom in apart if axiom not in stated), *axioms])
    axiom_ids = np.array([stated[axiom] for axiom in axioms if axiom in stated], np.int32)
    return Described(distinct(axiom_ids), sorted((a for a in axioms if a not in stated), key=repr))


class _Descriptions:
    def __init__(self, projection: Projection, depth: int) -> None:
        self._projection, self._classification = projection, projection.classification
        self._subjects = np.concatenate((projection.classes, projection.individuals))
        self._concepts = numbering(map(self._name, self._subjects.tolist()))
        """Conjuncts and descriptions. A kept name's number is its place in `_subjects`."""
        self._levels = [self._subjects]
        """For each depth, the vertices at that depth. A kept name describes itself, so it is left out."""
        self._steps: list[dict[int, Ragged]] = []
        up, anything = self._classification.up, ~self._classification.mask([])
        for _ in range(depth):
            starts = Ragged.singly(self._levels[-1])
            roles = projection.properties.tolist()
            self._steps.append(
                {r: self._classification.follow(up, r, starts, anything, Ends.LINKED) for r in roles}
            )
            reached = distinct(NO_IDS, *(ends.values for ends in self._steps[-1].values()))
            self._levels.append(np.setdiff1d(reached, self._subjects))

    def axioms(self, derived: list[ax.Axiom], stated: list[ax.Axiom]) -> list[ax.Axiom]:
        """Of two equivalent axioms, the stated one is kept."""
        own = set(stated)
        axioms = [*(axiom for axiom in derived if axiom not in own), *stated]
        count = len(self._classification.up.is_a)
        named = np.full(count, _NOTHING_TO_SAY)
        named[self._subjects] = np.arange(len(self._subjects))
        descriptions = [named] * len(self._levels)
        for depth in range(len(self._levels)):
            # At the last depth only the kept names themselves are described.
            conjuncts = [
                self._conjuncts(level, depth, descriptions[level + 1] if depth else named, named)
                for level in range(len(self._levels) - depth)
            ]
            concepts = list(self._concepts)
            strongest = self._strongest(conjuncts[:1], concepts, axioms)[0]
            facts = [
                _fact(concepts[subject], concepts[conjunct])
                for subject, chosen in enumerate(strongest)
                for conjunct in chosen
            ]
            axioms = reduced([*(fact for fact in facts if fact not in own), *axioms])
            for level, rows in enumerate(self._strongest(conjuncts[1:], concepts, axioms), 1):
                numbers = {
                    row: self._conjunction([concepts[each] for each in row]) for row in dict.fromkeys(rows)
                }
                descriptions[level] = named.copy()
                descriptions[level][self._levels[level]] = [numbers[row] for row in rows]
        return axioms

    def _conjuncts(self, level: int, depth: int, further: Array, named: Array) -> Ragged:
        """For each vertex of the level, what it is under. `further` describes the next level."""
        projection, vertices = self._projection, self._levels[level]
        if level:
            above = projection.nearest(Ragged.singly(vertices), self._subjects)
        else:
            above = projection.above(vertices, self._subjects)
        rows, numbers = [above.rows()], [named[above.values]]
        concepts = list(self._concepts)

        def add(
            role: int, ends: Ragged, fillers: Array, filler: Callable[[int], Concept | ex.Literal]
        ) -> None:
            said = fillers != _NOTHING_TO_SAY
            kinds, places = np.unique(fillers[said], return_inverse=True)
            restrictions = (_some(projection.entity(role), filler(each)) for each in kinds.tolist())
            rows.append(ends.rows()[said])
            numbers.append(np.array([self._concepts[each] for each in restrictions], int)[places])

        for r, ends in self._steps[level].items() if depth else ():
            add(r, ends, further[ends.values], concepts.__getitem__)
        for p in projection.data_properties.tolist() if depth else ():
            literals, up = self._classification.literals, self._classification.up
            ends = self._classification.follow(
                up, p, Ragged.singly(vertices), self._classification.mask(list(literals))
            )
            add(p, ends, ends.values, literals.__getitem__)
        return Ragged.of_pairs(np.concatenate(rows), np.concatenate(numbers), len(vertices))

    def _strongest(
        self, tables: list[Ragged], concepts: list[Concept], axioms: list[ax.Axiom]
    ) -> list[list[tuple[int, ...]]]:
        """Each row of conjuncts, without those that another one implies under the axioms."""
        used = distinct(NO_IDS, *(table.values for table in tables)).tolist()
        asked = [concepts[each] for each in used]
        theory = Theory(filter(is_plain_el, axioms) if used else (), premises=asked, goals=asked)
        numbers = np.full(len(theory.rules.fillers), _NOTHING_TO_SAY)
        numbers[[theory.goal[each] for each in asked]] = used

        @cache
        def weaker(number: int) -> frozenset[int]:
            return frozenset(numbers[theory.subsumers(theory.premise[concepts[number]])].tolist())

        @cache
        def strongest(row: tuple[int, ...]) -> tuple[int, ...]:
            chosen: list[int] = []
            implied: set[int] = set()
            # One that implies another has more above it, unless the two are equivalent.
            for number in sorted(row, key=lambda each: -len(weaker(each))) if row[1:] else row:
                if number not in implied:
                    chosen.append(number)
                    implied |= weaker(number) if row[1:] else set()
            return tuple(sorted(chosen))

        return [[strongest(tuple(table[row].tolist())) for row in range(len(table))] for table in tables]

    def _conjunction(self, conjuncts: list[Concept]) -> int:
        if not conjuncts:
            return _NOTHING_TO_SAY
        return self._concepts[ex.junction(ex.ObjectIntersectionOf, conjuncts)]

    def _name(self, entity_id: int) -> Concept:
        entity = self._projection.entity(entity_id)
        return entity if isinstance(entity, ex.Class) else ex.ObjectOneOf((entity,))


def _some(role: Any, filler: Concept | ex.Literal) -> Concept:
    if isinstance(filler, ex.Literal):
        return ex.DataHasValue(role, filler)
    if isinstance(filler, ex.ObjectOneOf):
        return ex.ObjectHasValue(role, filler.individuals[0])
    return ex.ObjectSomeValuesFrom(role, filler)


def _fact(subject: Concept, above: Concept) -> ax.Axiom:
    match subject, above:
        case ex.ObjectOneOf((a,)), ex.ObjectOneOf((b,)):
            return ax.SameIndividual((a, b))
        case ex.ObjectOneOf((a,)), ex.ObjectHasValue(r, b):
            return ax.ObjectPropertyAssertion(r, a, b)
        case ex.ObjectOneOf((a,)), ex.DataHasValue(p, value):
            return ax.DataPropertyAssertion(p, a, value)
        case ex.ObjectOneOf((a,)), _:
            return ax.ClassAssertion(above, a)
    return ax.SubClassOf(subject, above)
