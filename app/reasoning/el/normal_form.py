"""Axioms as the few kinds of rule that saturation knows.

An expression outside EL counts as a name of its own, with whatever EL can say of it, so all that is derived
is entailed. Its axiom is noted, since more may follow from it. Each step takes all nodes of one type at once.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array, Ragged
from ontocarve.owl.values import identity_of, value_of
from ontocarve.reasoning.el.nodes import Nodes

_AT_LEAST = (ex.ObjectMinCardinality, ex.DataMinCardinality)
_AT_MOST = (ex.ObjectMaxCardinality, ex.DataMaxCardinality)
_EXACTLY = (ex.ObjectExactCardinality, ex.DataExactCardinality)


class Table:
    """Rows of integers that arrive as columns."""

    def __init__(self, width: int) -> None:
        self._batches: list[tuple[Array, ...]] = [(NO_IDS,) * width]

    def add(self, *columns: Any) -> None:
        self._batches.append(tuple(np.broadcast_arrays(*columns)))

    def columns(self) -> list[Array]:
        return [np.concatenate(column).astype(np.int32) for column in zip(*self._batches, strict=True)]


class NormalForm:
    """A node is its own atom on a left side. As a filler on a right side it has a twin, `node + len(nodes)`,
    so that an expression that was put together from its parts is never taken apart again.
    """

    def __init__(self, nodes: Nodes, axiom_count: int) -> None:
        self.nodes = nodes
        self.atom_count = 2 * len(nodes)
        self.outside = np.zeros(len(nodes.roots), np.bool_)
        """For each axiom or expression, whether it is outside EL and so only approximated."""
        self.told = Table(2)
        """(C, D) for C ⊑ D."""
        self.links = Table(4)
        """(C, r, D, root) for C ⊑ ∃r.D. The root is -1 unless D is an individual."""
        self.assertions = Table(2)
        """(r, b) for each r(a, b)."""
        self.conjunctions = np.zeros(len(nodes), np.bool_)
        """By node, whether it is a conjunction on a left side."""
        self.existentials = Table(3)
        """(r, C, D) for ∃r.C ⊑ D."""
        self.disjoint = Table(2)
        """(C, the group that it is in)."""
        self.ranges = Table(2)
        self.role_inclusions: defaultdict[tuple[tuple[int, ...], int], list[int]] = defaultdict(list)
        """For each inclusion, the axioms that state it."""
        self.compares_literals = False
        self._universal = nodes.named(ex.TOP_OBJECT_PROPERTY)
        roots = nodes.roots[:axiom_count]
        for axiom_type, places in nodes.by_type(roots):
            self._axioms(axiom_type, roots[places], places)
        for empty in (ex.BOTTOM_OBJECT_PROPERTY, ex.BOTTOM_DATA_PROPERTY):
            roles = nodes.named(empty)
            self.told.add(self._some(roles, nodes.top), nodes.bottom)

    def fresh(self, count: int) -> Array:
        self.atom_count += count
        return np.arange(self.atom_count - count, self.atom_count)

    def finish(self) -> None:
        if self.compares_literals:
            literals, firsts = self.nodes.of_type(ex.Literal), dict[Hashable, int]()
            values = zip(map(identity_of, self.nodes.literals(literals)), literals.tolist(), strict=True)
            equals = np.array([firsts.setdefault(value, node) for value, node in values])
            self.told.add(literals, equals)
            self.told.add(equals, literals)

    def _axioms(self, axiom_type: type[ex.Node], axioms: Array, roots: Array) -> None:
        nodes = self.nodes

        def field(place: int) -> Array:
            return nodes.field(axioms, place)

        match axiom_type:
            case ax.SubClassOf:
                self._include(field(0), field(1), roots)
            case ax.ClassAssertion:
                self._right(field(1), field(0), roots)
            # C₁ ⊑ C₂, …, Cₙ ⊑ C₁
            case ax.EquivalentClasses | ax.SameIndividual:
                sides = nodes.operands(axioms)
                self._include(sides.values, _rotated(sides), roots[sides.rows()])
            case ax.DisjointClasses | ax.DifferentIndividuals:
                self._keep_apart(axioms, nodes.operands(axioms), roots)
            # Cᵢ ⊑ A, and the Cᵢ are disjoint
            case ax.DisjointUnion:
                parts = nodes.operands(axioms, 1)
                self._keep_apart(axioms, parts, roots)
                self.told.add(parts.values, field(0)[parts.rows()])
                self.outside[roots] = True
            # {a} ⊑ ∃r.{b}
            case ax.ObjectPropertyAssertion | ax.DataPropertyAssertion:
                self.links.add(field(1), self._roles(field(0), roots), field(2), -1)
                self.assertions.add(field(0), field(2))
            # {a} ⊓ ∃r.{b} ⊑ ⊥
            case ax.NegativeObjectPropertyAssertion | ax.NegativeDataPropertyAssertion:
                self.left(field(2), roots)
                self._exclude(field(1), self._some(self._roles(field(0), roots), field(2)))
            # ∃r.⊤ ⊑ C
            case ax.ObjectPropertyDomain | ax.DataPropertyDomain:
                self._right(self._some(self._roles(field(0), roots), nodes.top), field(1), roots)
            case ax.ObjectPropertyRange:
                self.ranges.add(self._roles(field(0), roots), self.concepts(field(1), roots))
            case ax.SubObjectPropertyOf | ax.SubDataPropertyOf:
                # Everything is under the universal property, so saying so adds nothing.
                said = ~np.isin(field(1), self._universal)
                lower, upper, roots = field(0)[said], field(1)[said], roots[said]
                for sub_type, at in nodes.by_type(lower):
                    is_chain = sub_type is ax.ObjectPropertyChain
                    chains = nodes.operands(lower[at]) if is_chain else _repeated(lower[at], 1)
                    self._include_roles(chains, upper[at], roots[at])
            case ax.EquivalentObjectProperties | ax.EquivalentDataProperties:
                roles = nodes.operands(axioms)
                self._include_roles(_repeated(roles.values, 1), _rotated(roles), roots[roles.rows()])
            case ax.TransitiveObjectProperty:
                self._include_roles(_repeated(field(0), 2), field(0), roots)
            case ax.ReflexiveObjectProperty:
                self._include_roles(_repeated(field(0), 0), field(0), roots)
            case _:
                self.outside[roots] = True

    def concepts(self, expressions: Array, roots: Array) -> Array:
        """For each expression, an atom that implies just what it does."""
        atoms = expressions.copy()
        for node_type, at in self.nodes.by_type(expressions):
            if node_type not in (ex.Entity, ex.AnonymousIndividual, ex.Literal):
                atoms[at] += len(self.nodes)
                self._right(atoms[at], expressions[at], roots[at])
        return atoms

    def left(self, expressions: Array, roots: Array) -> None:
        """Adds the rules that find each expression among a context's subsumers."""
        nodes = self.nodes
        for node_type, at in nodes.by_type(expressions):
            these, where = expressions[at], roots[at]
            if node_type in (ex.ObjectIntersectionOf, ex.ObjectUnionOf, ex.ObjectOneOf):
                operands = nodes.operands(these)
                self.left(operands.values, where[operands.rows()])
                if node_type is ex.ObjectIntersectionOf:
                    self.conjunctions[these] = True
                else:
                    # Cᵢ ⊑ C₁ ⊔ … ⊔ Cₙ
                    self.told.add(operands.values, these[operands.rows()])
            elif node_type in ex.EXISTENTIALS:
                self._recognise(these, 0, where)
            elif node_type in _AT_LEAST:
                least = self._cardinalities(these)
                self.told.add(nodes.top, these[least == 0])
                self._recognise(these[least == 1], 1, where[least == 1])
                self.outside[where[least > 1]] = True
            elif node_type is ex.Literal:
                self.compares_literals = True
                self.outside[where[[value_of(each) is None for each in nodes.literals(these)]]] = True
            elif node_type is ex.Entity:
                self.outside[where[np.isin(these, nodes.entities(ex.Datatype))]] = True
            elif node_type is not ex.AnonymousIndividual:
                self.outside[where] = True

    def _right(self, subjects: Array, expressions: Array, roots: Array) -> None:
        """subject ⊑ expression."""
        nodes = self.nodes
        for node_type, at in nodes.by_type(expressions):
            subs, these, where = subjects[at], expressions[at], roots[at]
            if node_type is ex.ObjectIntersectionOf:
                operands = nodes.operands(these)
                self._right(subs[operands.rows()], operands.values, where[operands.rows()])
            elif node_type in ex.EXISTENTIALS:
                self._link(subs, these, 0, where, node_type is ex.ObjectHasValue)
            else:
                self.told.add(subs, these)
                if node_type not in (ex.Entity, ex.AnonymousIndividual):
                    self._approximate(node_type, subs, these, where)

    def _approximate(self, node_type: type[ex.Node], subs: Array, these: Array, roots: Array) -> None:
        """Adds the EL consequences of sub ⊑ C, for a C outside EL."""
        nodes, exact = self.nodes, np.zeros(len(these), np.bool_)
        # ≥n r.C ⊑ ∃r.C
        if node_type in _AT_LEAST + _EXACTLY:
            least = self._cardinalities(these)
            self._link(subs[least > 0], these[least > 0], 1, roots[least > 0])
            exact = (least <= 1) & (node_type in _AT_LEAST)
        # ≤0 r.C ⊓ ∃r.C ⊑ ⊥
        if node_type in _AT_MOST + _EXACTLY:
            none = self._cardinalities(these) == 0
            fillers = nodes.field(these[none], 2)
            self.left(fillers, roots[none])
            self._exclude(
                these[none], self._some(self._roles(nodes.field(these[none], 1), roots[none]), fillers)
            )
            exact = none
        # ¬C ⊓ C ⊑ ⊥
        elif node_type is ex.ObjectComplementOf:
            self.left(nodes.field(these, 0), roots)
            self._exclude(these, nodes.field(these, 0))
            exact[:] = True
        # ∃r.Self ⊑ ∃r.∃r.Self
        elif node_type is ex.ObjectHasSelf:
            self.links.add(these, nodes.field(these, 0), these, -1)
        elif node_type is ex.ObjectOneOf:
            members = nodes.operands(these)
            alone = np.diff(members.offsets) == 1
            self.told.add(these[alone], members.values[members.offsets[:-1][alone]])
        self.outside[roots[~exact]] = True

    def _include(self, subs: Array, sups: Array, roots: Array) -> None:
        self.left(subs, roots)
        self._right(subs, sups, roots)

    def _link(self, subs: Array, these: Array, place: int, roots: Array, to_individual: bool = False) -> None:
        """`place` is that of the property among the restriction's fields. The filler follows it."""
        roles = self._roles(self.nodes.field(these, place), roots)
        fillers = self.concepts(self.nodes.field(these, place + 1), roots)
        if to_individual:
            asserted = (subs == self.nodes.top) | np.isin(subs, self.nodes.entities(ex.NamedIndividual))
            self.assertions.add(roles[asserted], fillers[asserted])
            roots = np.where(asserted, -1, roots)
        self.links.add(subs, roles, fillers, roots if to_individual else -1)

    def _recognise(self, these: Array, place: int, roots: Array) -> None:
        fillers = self.nodes.field(these, place + 1)
        self.left(fillers, roots)
        self.existentials.add(self._roles(self.nodes.field(these, place), roots), fillers, these)

    def _some(self, roles: Array, fillers: Array | int) -> Array:
        """New atoms that stand for ∃r.C on a left side."""
        atoms = self.fresh(len(roles))
        self.existentials.add(roles, fillers, atoms)
        return atoms

    def _keep_apart(self, groups: Array, members: Ragged, roots: Array) -> None:
        self.left(members.values, roots[members.rows()])
        self.disjoint.add(members.values, self.fresh(len(groups))[members.rows()])

    def _exclude(self, firsts: Array, seconds: Array) -> None:
        groups = self.fresh(len(firsts))
        self.disjoint.add(firsts, groups)
        self.disjoint.add(seconds, groups)

    def _include_roles(self, chains: Ragged, uppers: Array, roots: Array) -> None:
        self._roles(chains.values, roots[chains.rows()])
        for row, (upper, root) in enumerate(
            zip(self._roles(uppers, roots).tolist(), roots.tolist(), strict=True)
        ):
            self.role_inclusions[tuple(chains[row].tolist()), upper].append(root)

    def _roles(self, properties: Array, roots: Array) -> Array:
        """An inverse counts as a property of its own."""
        self.outside[
            roots[(properties >= self.nodes.entity_count) | np.isin(properties, self._universal)]
        ] = True
        return properties

    def _cardinalities(self, restrictions: Array) -> Array:
        """0, 1, or 2 for any more."""
        return np.array([min(int(text), 2) for text in self.nodes.texts(restrictions, 0)], np.int8)


def _rotated(rows: Ragged) -> Array:
    """Each value's successor in its row, and the row's first for its last."""
    following = np.arange(1, len(rows.values) + 1)
    following[rows.offsets[1:] - 1] = rows.offsets[:-1]
    return rows.values[following]


def _repeated(values: Array, times: int) -> Ragged:
    return Ragged(np.arange(len(values) + 1) * times, values.repeat(times))
