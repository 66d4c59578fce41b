"""The default committee: features drawn from what the data says of its individuals.

Each property is an attribute with a few features of its own, so that a rare kind of individual is told apart
as well as a common one. Further features then split those who still look alike.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np
from scipy.sparse import csc_array, csr_array, hstack

from ontocarve.distance.facts import Facts
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.expressions import ClassExpression
from ontocarve.owl.values import ORDERED, Value, at_least, value_of
from ontocarve.reasoning.hermit.cells import Cell

MOST_CLASSES, MOST_RESTRICTIONS, MOST_TIE_BREAKERS = 200, 160, 40
MOST_FEATURES = MOST_CLASSES + MOST_RESTRICTIONS + MOST_TIE_BREAKERS
PER_PROPERTY = {1: 8, 2: 4}
"""By depth."""
PROPERTY_WEIGHT = {1: 1 / 8, 2: 1 / 32}
"""By depth, the most that one property adds to the mean distance, where a named class weighs 1."""
CUTS = 16
"""The values of an ordered property are cut into this many ranges of like size."""
LONGEST_VALUE = 80
"""Characters. A longer text is prose, and makes no readable feature."""


@dataclass(frozen=True)
class Candidates:
    """Candidate features. An expression is built only if its feature is chosen."""

    members: csc_array
    """Nodes × features."""
    makers: Sequence[Callable[[], ClassExpression]]

    @classmethod
    def of(cls, facts: Facts, features: Sequence[ClassExpression]) -> "Candidates":
        columns = [csc_array(facts.instances(feature)[:, None]) for feature in features]
        return cls(_beside(columns, facts.size), _constant(features))

    def only(self, wanted: Sequence[bool]) -> "Candidates":
        return Candidates(self.members[:, np.flatnonzero(wanted)], list(compress(self.makers, wanted)))

    @classmethod
    def joined(cls, several: Sequence["Candidates"], size: int) -> "Candidates":
        members = _beside([each.members for each in several], size)
        return cls(members, [make for each in several for make in each.makers])


def draw(facts: Facts, signature: Iterable[ex.Entity], most: int) -> list[ClassExpression]:
    """Chooses features, classes first. Reasoning may later show some to be constant or repeated."""
    entities = sorted((each for each in signature if not each.built_in), key=lambda each: each.iri)
    roles: list[ex.ObjectPropertyExpression] = [r for r in entities if isinstance(r, ex.ObjectProperty)]
    roles = [r for r in (*roles, *map(ex.inverse, roles)) if facts.links(r).nnz]
    classes = _by_pairs_separated(facts, [each for each in entities if isinstance(each, ex.Class)])
    chosen = _Choice(facts)
    chosen.add_classes(classes, most * MOST_CLASSES // MOST_FEATURES + 1)

    fillers = Candidates.of(facts, [ex.THING, *(each for each in classes if each in facts.members)])
    near = [_of_data(facts, p) for p in entities if isinstance(p, ex.DataProperty)]
    near += [Candidates.joined([_some(facts, r, fillers), _of_values(facts, r)], facts.size) for r in roles]
    room = most * MOST_RESTRICTIONS // MOST_FEATURES
    first = chosen.add_in_turns(near, PER_PROPERTY[1], room * 3 // 4)
    inner = Candidates.of(facts, first)
    far = [_some(facts, r, inner.only([not _leads_back(facts, r, each) for each in first])) for r in roles]
    chosen.add_in_turns(far, PER_PROPERTY[2], room - len(first))

    everything = Candidates.joined([fillers, *near, *far], facts.size)
    chosen.break_ties(everything, most * MOST_TIE_BREAKERS // MOST_FEATURES)
    return chosen.features[:most] or [ex.THING]


def discriminating(cells: Array) -> list[int]:
    """The positions of the distinct columns that are not constant. Undetermined ones are kept."""
    firsts: dict[Hashable, int] = {}
    for place, column in enumerate(cells):
        if (column == Cell.UNDETERMINED).any():
            firsts[place] = place
        elif np.ptp(column):
            firsts.setdefault(column.tobytes(), place)
    return list(firsts.values()) or [0]


def balanced_weights(features: Sequence[ClassExpression], cells: Array) -> Array:
    """A class weighs 1. A property's features share its weight, so that their number does not count."""
    attributes: dict[tuple[object, int], list[int]] = {}
    for place, feature in enumerate(features):
        if isinstance(feature, ex.EXISTENTIALS):
            is_nested = isinstance(feature, ex.ObjectSomeValuesFrom) and not isinstance(
                feature.filler, ex.Class
            )
            attributes.setdefault((feature.property, 1 + is_nested), []).append(place)
    weights = np.ones(len(features))
    for (_, depth), places in attributes.items():
        inside = cells[places] == Cell.IN
        shares = inside.sum(axis=1) / max(inside.any(axis=0).sum(), 1)
        # In how many of the features two of the property's subjects differ, on average.
        differences = 2 * shares @ (1 - shares)
        weights[places] = PROPERTY_WEIGHT[depth] / max(differences, 1)
    return weights


class _Choice:
    """The features chosen so far. No restriction has the same known members as an earlier feature."""

    def __init__(self, facts: Facts) -> None:
        self.features: list[ClassExpression] = []
        self._facts, self._count = facts, len(facts.individuals)
        self._seen = {np.arange(self._count, dtype=np.int32).tobytes(), b""}
        self._groups = np.zeros(self._count, np.int64)
        """Equal for individuals that look alike."""

    def add_classes(self, classes: Sequence[ex.Class], most: int) -> None:
        """Classes with the same members may differ in who is outside them, so all are kept."""
        for named in sorted(classes[:most], key=lambda each: each.iri):
            self._add(named, np.flatnonzero(self._facts.instances(named)[: self._count]))

    def add_in_turns(self, attributes: Sequence[Candidates], each: int, most: int) -> list[ClassExpression]:
        """Adds each property's best feature, most used property first, then each second best, and so on."""
        start = len(self.features)
        widest = sorted(attributes, key=lambda attribute: -len(np.unique(attribute.members.indices)))
        turns = [self._best_of(attribute) for attribute in widest]
        for turn in turns * each:
            if len(self.features) < start + most:
                next(turn, None)
        return self.features[start:]

    def break_ties(self, candidates: Candidates, most: int) -> None:
        members = candidates.members[: self._count]
        for _ in range(most):
            gains = _splits(members, self._groups)
            if not gains.any():
                return
            best = int(gains.argmax())
            self._add(candidates.makers[best](), _column(members, best))

    def _best_of(self, attribute: Candidates) -> Iterator[None]:
        """Adds one feature a step: the one that best splits the subjects that its others leave alike."""
        members = attribute.members[: self._count]
        subjects = np.zeros(self._count, np.int64)
        subjects[members.indices] = 1
        sizes, groups = np.diff(members.indptr), subjects
        # Ties go to the more even split. The feature for having the property at all comes first.
        evenness = np.where(sizes == subjects.sum(), np.inf, _splits(members, subjects) * 1e-3)
        is_open = (sizes > 1) | (sizes == subjects.sum())
        while is_open.any():
            scores = np.where(is_open, _splits(members, groups) + evenness, -1)
            for best in np.argsort(-scores, kind="stable")[: is_open.sum()].tolist():
                is_open[best], column = False, _column(members, best)
                if column.tobytes() not in self._seen:
                    self._add(attribute.makers[best](), column)
                    groups = _split(groups, column)
                    yield
                    break

    def _add(self, feature: ClassExpression, members: Array) -> None:
        self.features.append(feature)
        self._seen.add(members.astype(np.int32).tobytes())
        self._groups = _split(self._groups, members)


def _splits(members: csc_array, groups: Array) -> Array:
    """By feature, the pairs that it separates within the groups."""
    sizes = np.bincount(groups)
    by_group = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    inside = csc_array(by_group @ members)
    inside.data *= sizes[inside.indices] - inside.data
    return inside.sum(axis=0)


def _split(groups: Array, members: Array) -> Array:
    finer = 2 * groups
    finer[members] += 1
    return np.unique(finer, return_inverse=True)[1]


def _column(members: csc_array, place: int) -> Array:
    return np.sort(members.indices[members.indptr[place] : members.indptr[place + 1]]).astype(np.int32)


def _by_pairs_separated(facts: Facts, classes: Sequence[ex.Class]) -> list[ex.Class]:
    """The classes by how many pairs they separate. Those that repeat another's members come last."""
    firsts: dict[bytes, ex.Class] = {}
    keys = {}
    for named in classes:
        members = facts.members.get(named, np.empty(0, int))
        is_repeat = firsts.setdefault(members.tobytes(), named) != named
        keys[named] = not len(members), is_repeat, -len(members) * (facts.size - len(members))
    return sorted(classes, key=keys.__getitem__)[: 10 * MOST_CLASSES]


def _some(facts: Facts, role: ex.ObjectPropertyExpression, fillers: Candidates) -> Candidates:
    """r some C"""
    makers = [partial(_restricted, role, make) for make in fillers.makers]
    return Candidates(csc_array(facts.links(role) @ fillers.members), makers)


def _leads_back(facts: Facts, role: ex.ObjectPropertyExpression, feature: ClassExpression) -> bool:
    """Whether `role some feature` would return along the link that it came by, which is hard to read."""
    return isinstance(feature, ex.ObjectSomeValuesFrom | ex.ObjectHasValue) and facts.are_alike(
        feature.property, ex.inverse(role)
    )


def _of_values(facts: Facts, role: ex.ObjectPropertyExpression) -> Candidates:
    """r value a"""
    links = csc_array(facts.links(role))
    values = np.flatnonzero(np.diff(links.indptr)[: len(facts.individuals)])
    # Under a cardinality limit, HermiT needs many runs to find non-members, so only common values are used.
    if facts.is_counted(ex.inverse(role)):
        values = values[:0]
    elif facts.is_counted(role):
        values = values[np.diff(links.indptr)[values] > max(2, links.nnz / CUTS)]
    makers = [partial(ex.ObjectHasValue, role, facts.individuals[place]) for place in values.tolist()]
    return Candidates(links[:, values], makers)


def _of_data(facts: Facts, property: ex.DataProperty) -> Candidates:
    """p some rdfs:Literal; p some xsd:integer[>= 5] for numbers and dates; p value "x" for the rest."""
    stated = facts.values(property)
    uses = stated.subjects.sum(axis=0)
    spellings: dict[Value | ex.Literal, list[int]] = {}
    for place, literal in enumerate(stated.literals):
        spellings.setdefault(value_of(literal) or literal, []).append(place)
    features: list[ClassExpression] = [ex.DataSomeValuesFrom(property, ex.TOP_DATATYPE)]
    places = [list(range(len(stated.literals)))]
    for value, same in spellings.items():
        literal = stated.literals[same[0]]
        if isinstance(value, Value) and value.space not in ORDERED and len(literal.text) <= LONGEST_VALUE:
            features.append(ex.DataHasValue(property, literal))
            places.append(same)
    for space in ORDERED:
        points = sorted(
            (value.point, place)
            for value, same in spellings.items()
            if isinstance(value, Value) and value.space == space
            for place in same
        )
        order = [place for _, place in points]
        starts = [i for i in range(1, len(points)) if points[i][0] != points[i - 1][0]]
        if len(starts) > CUTS:
            below = np.cumsum(uses[order])[np.array(starts) - 1]
            wanted = np.linspace(0, uses[order].sum(), CUTS + 1)[1:-1]
            starts = [starts[i] for i in np.unique(np.searchsorted(below, wanted).clip(max=len(starts) - 1))]
        is_whole = space == "decimal" and all(point == int(point) for point, _ in points)
        for start in starts:
            features.append(
                ex.DataSomeValuesFrom(property, at_least(stated.literals[order[start]], is_whole))
            )
            places.append(order[start:])
    fitting = Ragged.of(places)
    picks = csc_array(
        (np.ones(len(fitting.values), bool), fitting.values, fitting.offsets), (len(uses), len(places))
    )
    return Candidates(csc_array(stated.subjects @ picks), _constant(features))


def _beside(columns: Sequence[csc_array], height: int) -> csc_array:
    return hstack([csc_array((height, 0), dtype=bool), *columns], format="csc")


def _restricted(role: ex.ObjectPropertyExpression, filler: Callable[[], ClassExpression]) -> ClassExpression:
    return ex.ObjectSomeValuesFrom(role, filler())


def _constant(features: Sequence[ClassExpression]) -> list[Callable[[], ClassExpression]]:
    return [partial(features.__getitem__, place) for place in range(len(features))]
