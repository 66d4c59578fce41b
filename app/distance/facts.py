"""Cells that follow from the assertions and the EL reasoner, without HermiT.

In a *plain* ontology, axioms only pass named classes and properties upward, and only disjoint classes can
clash. Its assertions, closed under those axioms, are a model, so an individual is in a feature just when
they say so. To put it in a feature that has some member, link it as that member is linked. That only gives
it the properties' domains, so it is outside just when one of those is disjoint from a class of its own.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_array

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array
from ontocarve.owl.expressions import ClassExpression, Property, inverse
from ontocarve.owl.signature import parts
from ontocarve.owl.values import holds, value_of, within
from ontocarve.reasoning.el.classification import Classification, is_queryable
from ontocarve.reasoning.hermit.cells import Cell, Column
from ontocarve.reasoning.hermit.descriptions import Describer

_ASSERTED_VALUES = (ax.ObjectPropertyAssertion, ax.DataPropertyAssertion)
_UNCONSTRAINING = (
    *_ASSERTED_VALUES,
    ax.SubObjectPropertyOf,
    ax.EquivalentObjectProperties,
    ax.InverseObjectProperties,
    ax.SymmetricObjectProperty,
    ax.TransitiveObjectProperty,
    ax.SubDataPropertyOf,
    ax.DataPropertyRange,
)


@dataclass(frozen=True)
class DataValues:
    """The assertions of a data property and of those below it."""

    literals: list[ex.Literal]
    subjects: csr_array
    """Nodes × literals."""


class Facts:
    """Memberships that need no HermiT. Nodes are numbered: named individuals first, then anonymous ones."""

    def __init__(
        self, axioms: Sequence[ax.Axiom], individuals: Sequence[ex.NamedIndividual], el: Classification
    ) -> None:
        self.individuals, self._axioms, self._el = individuals, axioms, el
        self._entity_ids = el.stored.ids_of(ex.NamedIndividual)
        self._stated = Describer(axioms, {})
        self._nodes: dict[object, int] = {each: place for place, each in enumerate(individuals)}
        self._asserted: dict[ex.Class, list[int]] = defaultdict(list)
        self._domains: dict[Property, list[ex.Class]] = defaultdict(list)
        self._disjoint: dict[ClassExpression, list[ax.DisjointClasses]] = defaultdict(list)
        for axiom in axioms:
            match axiom:
                case ax.ClassAssertion(ex.Class() as named, a):
                    self._asserted[named].append(self._node(a))
                case ax.ObjectPropertyAssertion(_, a, b):
                    self._node(a), self._node(b)
                case ax.DataPropertyAssertion(_, a, _):
                    self._node(a)
                case ax.ObjectPropertyDomain(r, ex.Class() as named):
                    self._domains[r].append(named)
                case ax.DataPropertyDomain(p, ex.Class() as named):
                    self._domains[p].append(named)
                case ax.ObjectPropertyRange(r, ex.Class() as named):
                    self._domains[inverse(r)].append(named)
                case ax.DisjointClasses(operands):
                    for operand in operands:
                        self._disjoint[operand].append(axiom)
        self.size = len(self._nodes)
        self.links, self.values, self.are_alike = (
            cache(self._links),
            cache(self._values),
            cache(self._are_alike),
        )
        self._ancestors, self._overlap = cache(self._classes_above), cache(self._memberships_among)

    def column(self, feature: ClassExpression) -> Column:
        """What is known of a feature here, and what is left for HermiT."""
        if isinstance(feature, ex.ObjectComplementOf):
            return self.column(feature.operand).complement()
        count = len(self.individuals)
        inside, is_read = self.instances(feature), self.is_plain and self._is_readable(feature)
        is_closed = is_read and (isinstance(feature, ex.Class) or bool(inside.any()))
        cells = np.full(count, Cell.UNKNOWN, np.int8)
        cells[inside[:count]] = Cell.IN
        if is_closed:
            cells[self._barred_from(self._demands(feature))[:count]] = Cell.OUT
        elif not is_read:
            cells[self._places(self._el.under(feature))] = Cell.IN
        has_all = is_read or (self._el.complete and self._el.consistent and is_queryable(feature))
        return Column(cells, np.full(count, not has_all), np.full(count, not is_closed))

    def instances(self, feature: ClassExpression) -> Array:
        """By node, whether its classes, links and values show that it is a member."""
        found = np.zeros(self.size, bool)
        match feature:
            case ex.THING:
                found[:] = True
            case ex.Class():
                found[self.members.get(feature, NO_IDS)] = True
            case ex.ObjectIntersectionOf(operands):
                return np.all([self.instances(operand) for operand in operands], axis=0)
            case ex.ObjectSomeValuesFrom(r, filler):
                return self.links(r) @ self.instances(filler)
            case ex.ObjectHasValue(r, individual) if individual in self._nodes:
                found[self._nodes[individual]] = True
                return self.links(r) @ found
            case ex.DataHasValue(p, _) | ex.DataSomeValuesFrom(p, _):
                return self.values(p).subjects @ np.array(self._fitting(feature), bool)
        return found

    @cached_property
    def members(self) -> dict[ex.Class, Array]:
        """The nodes in each class that has any."""
        stored, found = self._el.stored, defaultdict[ex.Class, list[Array]](list)
        told = [(named, np.array(nodes)) for named, nodes in self._asserted.items()]
        # EL's rules do not follow inverses.
        told += [(named, self.subjects(r)) for r, domains in self._domains.items() for named in domains]
        for named, nodes in told:
            for above in self._ancestors(named) if len(nodes) else ():
                found[above].append(nodes)
        if not self._has_plain_axioms:
            for class_id in self._el.ancestors(self._entity_ids).tolist():
                found[ex.Class(stored.iris[class_id])].append(self._places(self._el.below([class_id])))
        return {named: np.unique(np.concatenate(nodes)) for named, nodes in found.items()}

    def subjects(self, property: Property) -> Array:
        table = (
            self.values(property).subjects if isinstance(property, ex.DataProperty) else self.links(property)
        )
        return np.flatnonzero(np.diff(table.indptr))

    def _are_alike(self, first: ex.ObjectPropertyExpression, second: ex.ObjectPropertyExpression) -> bool:
        """Whether they have the same links."""
        ours, theirs = self.links(first), self.links(second)
        return ours.nnz == theirs.nnz and not (ours != theirs).nnz

    def stand_in(self, feature: ClassExpression) -> ClassExpression | None:
        """A simpler feature, such as `r some owl:Thing`, that has exactly the same non-members, if any.

        That holds if the feature has a member, and a further link along its property only ever adds domains
        and ranges: whoever can have some value can then have that member's too.
        """
        if (
            not isinstance(feature, ex.EXISTENTIALS)
            or feature.property in self._constrained
            or not self.instances(feature).any()
        ):
            return None
        if isinstance(feature.property, ex.DataProperty):
            return ex.DataSomeValuesFrom(feature.property, ex.TOP_DATATYPE)
        return ex.ObjectSomeValuesFrom(feature.property, ex.THING)

    @cached_property
    def _constrained(self) -> set[Property]:
        """The properties where a further link may break an axiom other than a domain or a range."""
        found: set[ex.Node] = {
            ex.TOP_OBJECT_PROPERTY,
            ex.TOP_DATA_PROPERTY,
            ex.BOTTOM_OBJECT_PROPERTY,
            ex.BOTTOM_DATA_PROPERTY,
        }
        for axiom in self._axioms:
            match axiom:
                case (
                    ax.ObjectPropertyDomain(_, named)
                    | ax.ObjectPropertyRange(_, named)
                    | ax.DataPropertyDomain(_, named)
                ):
                    found.update(parts(named))
                case ax.SubObjectPropertyOf(ax.ObjectPropertyChain()):
                    found.update(parts(axiom))
                case _ if not isinstance(axiom, _UNCONSTRAINING):
                    found.update(parts(axiom))
        wholes: list[Property] = [
            each for each in found if isinstance(each, ex.ObjectProperty | ex.DataProperty)
        ]
        wholes += [inverse(each) for each in wholes if isinstance(each, ex.ObjectProperty)]
        return {below for whole in wholes for below in self._stated.below(whole)}

    def is_counted(self, role: ex.ObjectPropertyExpression) -> bool:
        """Whether some axiom limits how many values it may have."""
        return role in self._counted

    @cached_property
    def _counted(self) -> set[Property]:
        found: list[Property] = []
        for part in parts(*(axiom for axiom in self._axioms if not isinstance(axiom, _ASSERTED_VALUES))):
            match part:
                case (
                    ax.FunctionalObjectProperty(r)
                    | ex.ObjectMaxCardinality(_, r)
                    | ex.ObjectExactCardinality(_, r)
                ):
                    found.append(r)
                case ax.InverseFunctionalObjectProperty(r):
                    found.append(inverse(r))
        return {below for r in set(found) for below in self._stated.below(r)}

    @cached_property
    def is_plain(self) -> bool:
        """Whether the ontology is plain and consistent."""
        groups = {group for groups in self._disjoint.values() for group in groups}
        return self._has_plain_axioms and all(self._overlap(group).max() < 2 for group in groups)

    @cached_property
    def _has_plain_axioms(self) -> bool:
        return self._el.consistent and all(map(self._is_plain, self._axioms))

    def _is_plain(self, axiom: ax.Axiom) -> bool:
        match axiom:
            case ax.ObjectPropertyAssertion(r, _, _):
                return not ex.named_property(r).built_in
            case ax.DataPropertyAssertion(p, _, literal):
                return not p.built_in and value_of(literal) is not None
            case ax.ClassAssertion(named, _):
                return isinstance(named, ex.Class) and named != ex.NOTHING
            case ax.DataPropertyRange(p, ex.Datatype() as datatype):
                return all(
                    (value := value_of(each)) and holds(datatype, value) for each in self.values(p).literals
                )
            case ax.DifferentIndividuals(operands):
                return operands[0] != operands[-1]
            case ax.DisjointClasses(operands) if operands[0] == operands[-1]:
                return False
            case (
                ax.SubClassOf(_, ex.THING)
                | ax.ObjectPropertyDomain(_, ex.THING)
                | ax.ObjectPropertyRange(_, ex.THING)
                | ax.DataPropertyDomain(_, ex.THING)
            ):
                return True
            case (
                ax.SubClassOf()
                | ax.EquivalentClasses()
                | ax.DisjointClasses()
                | ax.ObjectPropertyDomain()
                | ax.ObjectPropertyRange()
                | ax.DataPropertyDomain()
                | ax.SubObjectPropertyOf()
                | ax.EquivalentObjectProperties()
                | ax.InverseObjectProperties()
                | ax.SymmetricObjectProperty()
                | ax.SubDataPropertyOf()
            ):
                inside = (part for part in parts(axiom) if part is not axiom)
                return all(
                    isinstance(part, ex.ObjectInverseOf)
                    or (isinstance(part, ex.Entity) and not part.built_in)
                    for part in inside
                )
        return False

    def _is_readable(self, feature: ClassExpression) -> bool:
        """Whether `instances` finds all of its members in a plain ontology."""
        match feature:
            case ex.Class():
                return feature != ex.NOTHING
            case ex.ObjectIntersectionOf(operands):
                return all(map(self._is_readable, operands))
            case ex.ObjectSomeValuesFrom(r, filler):
                return not ex.named_property(r).built_in and self._is_readable(filler)
            case ex.ObjectHasValue(r, _):
                return not ex.named_property(r).built_in
            case ex.DataHasValue(p, _) | ex.DataSomeValuesFrom(p, _):
                return not p.built_in and None not in self._fitting(feature)
        return False

    def _fitting(self, feature: ex.DataHasValue | ex.DataSomeValuesFrom) -> list[bool | None]:
        """For each literal of the property, whether the feature asks for it, if that is known."""
        literals = self.values(feature.property).literals
        if isinstance(feature, ex.DataSomeValuesFrom):
            return [within(feature.filler, value_of(literal)) for literal in literals]
        wanted = value_of(feature.value)
        return [each == feature.value or (wanted and value_of(each) == wanted) for each in literals]

    def _demands(self, feature: ClassExpression) -> Iterable[ex.Class]:
        """The named classes that a member must be in."""
        match feature:
            case ex.Class():
                yield feature
            case ex.ObjectIntersectionOf(operands):
                yield from (named for operand in operands for named in self._demands(operand))
            case _ if isinstance(feature, ex.EXISTENTIALS):
                for r, domains in self._domains.items():
                    yield from domains if feature.property in self._stated.below(r) else ()

    def _barred_from(self, classes: Iterable[ex.Class]) -> Array:
        """By node, whether it cannot be in all of the classes."""
        barred, met = np.zeros(self.size, bool), set[ax.DisjointClasses]()
        for named in {above for each in classes for above in self._ancestors(each)}:
            if named == ex.NOTHING or met.intersection(self._disjoint.get(named, ())):
                return ~np.zeros(self.size, bool)
            for group in self._disjoint.get(named, ()):
                met.add(group)
                barred |= self._overlap(group) > self.instances(named)
        return barred

    def _memberships_among(self, group: ax.DisjointClasses) -> Array:
        nodes = [self.members.get(each, NO_IDS) for each in group.operands if isinstance(each, ex.Class)]
        return np.bincount(np.concatenate(nodes), minlength=self.size).clip(max=2).astype(np.int8)

    def _classes_above(self, named: ex.Class) -> list[ex.Class]:
        stored = self._el.stored
        ids = stored.find_all([named])
        if np.isin(ids, self._el.unsatisfiable).any():
            return [ex.NOTHING]
        return [ex.Class(stored.iris[i]) for i in self._el.ancestors(ids).tolist()] if len(ids) else []

    def _links(self, role: ex.ObjectPropertyExpression) -> csr_array:
        pairs = [(self._nodes[a], self._nodes[b]) for a, b in self._stated.pairs(role)]
        return _matrix(pairs, self.size, self.size)

    def _values(self, property: ex.DataProperty) -> DataValues:
        places: dict[ex.Literal, int] = {}
        pairs = [
            (self._nodes[a], places.setdefault(literal, len(places)))
            for a, literal in self._stated.pairs(property)
            if isinstance(literal, ex.Literal)
        ]
        return DataValues(list(places), _matrix(pairs, self.size, len(places)))

    def _node(self, individual: ex.Individual) -> int:
        return self._nodes.setdefault(individual, len(self._nodes))

    def _places(self, vertices: Array) -> Array:
        return np.searchsorted(self._entity_ids, self._el.individuals(vertices))


def _matrix(pairs: Sequence[tuple[int, int]], height: int, width: int) -> csr_array:
    rows, columns = np.array(pairs, np.int32).reshape(-1, 2).T
    return csr_array((np.ones(len(rows), bool), (rows, columns)), (height, width))
