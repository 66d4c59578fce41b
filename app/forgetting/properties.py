"""Eliminating a property: its positive occurrences get an upper bound and its negative ones a lower bound.

The upper bound is the super-properties, cut down by the guards: the clauses R ⊔ ∀r.F, among them domains
and ranges. The lower bound is the union of the sub-properties and chains. The result is always entailed. It
keeps every model if the clauses hold with one of the two bounds in the property's place.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, islice, product
from typing import NamedTuple

from ontocarve.forgetting import opaque
from ontocarve.forgetting.concepts import (
    ALL,
    ATOM,
    INCLUSION,
    NOT_SELF,
    OPAQUE,
    SELF,
    SOME,
    UNIVERSAL,
    Chain,
    Concept,
    Role,
    converse,
    name_of,
)
from ontocarve.forgetting.hierarchies import NO_SOURCES, Sources
from ontocarve.forgetting.theory import Fact, Theory
from ontocarve.owl.expressions import DataProperty, Datatype, Literal, ObjectProperty
from ontocarve.owl.vocabulary import INFINITE_DATATYPES, XSD

MAX_CONDITIONS = 4
"""Each subset of the guards that are neither domain nor range costs a conjunct."""
MAX_CHAINS = 64
_VALUE_SPACES = {
    XSD + name: names
    for names in ("string", "boolean", "double", "float", "anyURI", "dateTime", "decimal integer int long")
    for name in names.split()
}
"""Datatypes with different entries share no value."""


class Guard(NamedTuple):
    """Every link starts in `subject` or ends in `value`."""

    subject: Concept
    value: Concept


class Replacement:
    """The clauses that take the place of those with a property, and whether they say all that those did."""

    def __init__(self, theory: Theory, symbol: int) -> None:
        name = theory.make.names[symbol]
        assert isinstance(name, ObjectProperty | DataProperty)
        self._theory, self._make, self._symbol, self._name = theory, theory.make, symbol, name
        self._supers: dict[Role, Concept] = {}
        self._subs: dict[Chain, Concept] = {}
        self._guards: dict[Guard, Concept] = {}
        self._recursive: list[Concept] = []
        self._clauses = theory.with_symbol(symbol)
        for clause in self._clauses:
            self._classify(clause)
        self._upper_is_whole = self._lower_is_whole = True
        if alias := self._alias():
            self.facts = [(self._renamed(c, alias[0]), theory.clauses[c] | alias[1]) for c in self._clauses]
            self.is_exact = True
        else:
            self.facts = [self._replaced(clause) for clause in self._clauses if clause not in self._recursive]
            self.is_exact = self._upper_is_witness() or self._lower_is_witness()
            if not self.is_exact:
                self.facts += map(self._replaced, self._recursive)

    @property
    def growth(self) -> int:
        return sum(fact.size for fact, _ in self.facts) - sum(clause.size for clause in self._clauses)

    def _classify(self, clause: Concept) -> None:
        make, symbol = self._make, self._symbol
        if clause.kind is INCLUSION:
            chain, role = clause.head
            if symbol in clause.literals and symbol + 1 in clause.literals:
                self._recursive.append(clause)
            elif role == self._name:
                self._subs[chain] = clause
            elif len(chain) == 1:
                self._supers[self._facing(chain[0], role)] = clause
            return
        holder, *others = [part for part in clause.disjuncts if part.mentions(symbol)]
        if others or holder.kind is not ALL or holder.number > 1 or holder.filler.mentions(symbol):
            return
        sides = make.without(clause, holder), holder.filler
        self._guards[Guard(*sides) if holder.head == self._name else Guard(*reversed(sides))] = clause

    def _alias(self) -> tuple[Role, Sources] | None:
        for role, clause in self._supers.items():
            if (back := self._theory.roles.supers(role).get(self._name)) is not None:
                return role, back | self._theory.clauses[clause]
        return None

    def _upper_is_witness(self) -> bool:
        bounding = {*self._supers.values(), *self._guards.values(), *self._recursive}
        if not bounding.issuperset(self._theory.occurrences[self._symbol + 1]):
            return False
        if len(self._least_supers) > 1 or len(self._conditions) > MAX_CONDITIONS or not self._upper_is_whole:
            return False
        if not self._recursive or not (self._supers or self._guards):
            return True
        # s ∩ (domain × range) is transitive if s is.
        return not self._conditions and self._inherits_transitivity(self._least_supers)

    def _lower_is_witness(self) -> bool:
        bounding = {*self._subs.values(), *self._recursive}
        if not bounding.issuperset(self._theory.occurrences[self._symbol]) or not self._lower_is_whole:
            return False
        if not self._recursive or not self._subs:
            return True
        chain, *others = self._subs
        return not others and len(chain) == 1 and self._inherits_transitivity(list(chain))

    def _inherits_transitivity(self, roles: list[Role]) -> bool:
        transitivity = self._make.inclusion((self._name, self._name), self._name)
        return self._recursive == [transitivity] and all(r in self._theory.roles.transitive for r in roles)

    @cached_property
    def _least_supers(self) -> list[Role]:
        least = list(self._supers)
        for role in self._supers:
            if any(other != role and role in self._theory.roles.supers(other) for other in least):
                least.remove(role)
        return least

    @cached_property
    def _conditions(self) -> list[Guard]:
        return [guard for guard in self._guards if self._make.bottom not in guard]

    @cached_property
    def _upper_sources(self) -> Sources:
        guards = [clause for guard, clause in self._guards.items() if guard in self._usable_guards]
        return NO_SOURCES.union(*map(self._theory.clauses.__getitem__, [*self._supers.values(), *guards]))

    @cached_property
    def _lower_sources(self) -> Sources:
        return NO_SOURCES.union(*map(self._theory.clauses.__getitem__, self._subs.values()))

    @cached_property
    def _usable_guards(self) -> list[Guard]:
        few = len(self._conditions) <= MAX_CONDITIONS
        return [guard for guard in self._guards if few or self._make.bottom in guard]

    def _replaced(self, clause: Concept) -> Fact:
        sources = self._theory.clauses[clause]
        if self._symbol in clause.literals:
            sources |= self._upper_sources
        if self._symbol + 1 in clause.literals:
            sources |= self._lower_sources
        if clause.kind is INCLUSION:
            return self._make.conjunction(self._inclusions(*clause.head)), sources
        return self._bounded(clause), sources

    def _inclusions(self, chain: Chain, role: Role) -> Iterator[Concept]:
        options = [self._below(link) if name_of(link) == self._name else [(link,)] for link in chain]
        choices = list(islice(product(*options), max(MAX_CHAINS, len(self._subs)) + 1))
        if len(choices) > max(MAX_CHAINS, len(self._subs)):
            self._lower_is_whole = False
        for choice in choices:
            for above in self._least_supers if role == self._name else [role]:
                yield self._make.inclusion(sum(choice, ()), above)

    def _bounded(self, concept: Concept) -> Concept:
        make, kind = self._make, concept.kind
        if not concept.mentions(self._symbol):
            return concept
        operands = [self._bounded(part) for part in concept.operands]
        if kind is OPAQUE:
            return self._bounded_axiom(concept.head, operands)
        if concept.head is None or name_of(concept.head) != self._name:
            return make.rebuilt(concept, operands)
        if kind is SOME:
            return self._at_least(concept.number, concept.head, operands[0])
        if kind is SELF:
            self._upper_is_whole &= all(map(self._theory.roles.is_simple, self._least_supers))
            loops = [make.loop(role) for role in self._least_supers if self._theory.roles.is_simple(role)]
            self._upper_is_whole &= len(self._usable_guards) == len(self._guards)
            return make.conjunction([*loops, *map(make.disjunction, self._usable_guards)])
        if kind is NOT_SELF:
            return make.conjunction(make.negation(make.loop(role)) for role in self._sole_sub(self._name))
        if concept.number > 1:
            roles = self._sole_sub(concept.head)
            return make.conjunction(make.all(role, operands[0], concept.number) for role in roles)
        # ∀(s ∪ t∘u).C is ∀s.C ⊓ ∀t.∀u.C
        return make.conjunction(self._along(chain, operands[0]) for chain in self._below(concept.head))

    def _at_least(self, number: int, role: Role, filler: Concept) -> Concept:
        """≥n r.C under guards Rᵢ ⊔ ∀r.Fᵢ is, for each subset of them, ⊔Rᵢ ⊔ ≥n s.(C ⊓ ⊓Fᵢ)."""
        make = self._make
        guards = [guard if role == self._name else Guard(*reversed(guard)) for guard in self._usable_guards]
        domains = [guard.subject for guard in guards if guard.value is make.bottom]
        ranges = [guard.value for guard in guards if guard.subject is make.bottom]
        conditions = [guard for guard in guards if make.bottom not in guard]
        cases = []
        for size in range(len(conditions) + 1):
            for subset in combinations(conditions, size):
                values = make.conjunction([filler, *ranges, *(guard.value for guard in subset)])
                cases.append(make.either(*(g.subject for g in subset), self._above(number, role, values)))
        return make.conjunction([*domains, *cases])

    def _above(self, number: int, role: Role, filler: Concept) -> Concept:
        make = self._make
        if not self._supers and isinstance(role, DataProperty):
            # OWL 2 DL has no restrictions on the universal data property.
            filler = make.bottom if _is_mistyped(filler) else filler
            self._upper_is_whole &= filler is make.bottom or _has_values(filler, number)
            return filler if filler is make.bottom else make.top
        found = []
        for above in self._least_supers or [UNIVERSAL]:
            may_count = number == 1 or self._theory.roles.is_simple(above)
            self._upper_is_whole &= may_count
            found.append(make.some(self._facing(role, above), filler, number if may_count else 1))
        return make.conjunction(found)

    def _bounded_axiom(self, shell: opaque.Shell, operands: list[Concept]) -> Concept:
        signs = [sign for role, sign in opaque.signed_properties(shell) if name_of(role) == self._name]
        shells = [shell]
        if any(signs):
            shells = [
                opaque.renamed(shell, {self._name: role}) for role in self._sole_sub(self._name) if all(signs)
            ]
        elif signs:
            self._upper_is_whole &= not self._guards
            shells = [opaque.renamed(shell, {self._name: role}) for role in self._least_supers]
            if not shells and (rest := opaque.without_conclusions(shell, self._name)):
                shells = [rest]
        return self._make.conjunction(self._make.opaque(each, operands) for each in shells)

    def _below(self, role: Role) -> list[Chain]:
        return [
            chain if role == self._name else tuple(map(converse, reversed(chain))) for chain in self._subs
        ]

    def _sole_sub(self, role: Role) -> list[Role]:
        """The sub-properties, for a position in which their union cannot be split into cases."""
        roles = [chain[0] for chain in self._below(role) if len(chain) == 1]
        self._lower_is_whole &= len(roles) == len(self._subs) <= 1
        return roles

    def _along(self, chain: Chain, filler: Concept) -> Concept:
        for link in reversed(chain):
            filler = self._make.all(link, filler)
        return filler

    def _facing(self, occurrence: Role, role: Role) -> Role:
        """The role, or its inverse if the occurrence is the property's inverse."""
        return role if occurrence == self._name else converse(role)

    def _renamed(self, concept: Concept, alias: Role) -> Concept:
        make, kind = self._make, concept.kind
        if not concept.mentions(self._symbol):
            return concept

        def rename(role: Role) -> Role:
            return self._facing(role, alias) if name_of(role) == self._name else role

        operands = [self._renamed(part, alias) for part in concept.operands]
        if kind is INCLUSION:
            return make.inclusion(tuple(map(rename, concept.head[0])), rename(concept.head[1]))
        if kind is OPAQUE:
            return make.opaque(opaque.renamed(concept.head, {self._name: alias}), operands)
        if kind in (SELF, NOT_SELF):
            return make.loop(alias) if kind is SELF else make.negation(make.loop(alias))
        if kind in (SOME, ALL):
            return (make.some if kind is SOME else make.all)(
                rename(concept.head), operands[0], concept.number
            )
        return make.rebuilt(concept, operands)


def _is_mistyped(data_range: Concept) -> bool:
    """Whether it asks for a value of two datatypes that share none."""
    heads = (part.head for part in data_range.conjuncts if part.kind is ATOM)
    iris = (
        h.datatype if isinstance(h, Literal) else h.iri for h in heads if isinstance(h, Literal | Datatype)
    )
    return len({_VALUE_SPACES[iri] for iri in iris if iri in _VALUE_SPACES}) > 1


def _has_values(data_range: Concept, number: int) -> bool:
    """Whether a data range plainly has that many values."""
    parts = data_range.conjuncts
    if any(part.kind is not ATOM for part in parts):
        return False
    match sorted((part.head for part in parts), key=lambda head: isinstance(head, Literal)):
        case []:
            return True
        case [Datatype() as datatype]:
            return datatype.iri in INFINITE_DATATYPES or (number == 1 and datatype.iri.startswith(XSD))
        case [Literal()]:
            return number == 1
        case [Datatype(iri), Literal(_, datatype_iri, "")]:
            return number == 1 and iri == datatype_iri
    return False
