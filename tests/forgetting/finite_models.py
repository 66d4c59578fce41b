"""Every model of some axioms over a tiny domain, as a truth table with one bit for each interpretation.

This follows OWL 2's direct semantics and shares no code with the engine. It leaves out data values.
"""

from functools import cache, reduce
from itertools import combinations, product
from operator import and_, or_

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.signature import parts, signature

VARIABLES = 18


@cache
def _column(place):
    """The table of one variable."""
    column, width = ((1 << (1 << place)) - 1) << (1 << place), 2 << place
    while width < 1 << VARIABLES:
        column, width = column | column << width, 2 * width
    return column


TRUE = (1 << (1 << VARIABLES)) - 1


def every(tables):
    return reduce(and_, tables, TRUE)


def some(tables):
    return reduce(or_, tables, 0)


def at_least(number, tables):
    return some(map(every, combinations(tables, number)))


def ground_atoms(names, size):
    arity = {ex.Class: 1, ex.ObjectProperty: 2}
    return [
        (name, *elements)
        for name in sorted(names, key=repr)
        if type(name) in arity and not name.built_in
        for elements in product(range(size), repeat=arity[type(name)])
    ]


class Interpretations:
    """All values of the hidden atoms and of as many others as fit. The rest are drawn at random."""

    def __init__(self, axioms, kept, size, random):
        names = signature(axioms)
        self.domain = range(size)
        self.hidden = ground_atoms(names - kept, size)
        visible = ground_atoms(names & kept, size)
        random.shuffle(visible)
        self.fits = len(self.hidden) <= VARIABLES
        self._tables = {
            atom: _column(place) if place < VARIABLES else random.choice((0, TRUE))
            for place, atom in enumerate(self.hidden + visible)
        }
        individuals = sorted((name for name in names if isinstance(name, ex.NamedIndividual)), key=repr)
        self._element = {individual: random.randrange(size) for individual in individuals}
        self.member = cache(self._member)

    def projected(self, table):
        """Where some value of the hidden atoms makes the table true."""
        for place in range(len(self.hidden)):
            column, shift = _column(place), 1 << place
            table |= (table & column) >> shift | (table & ~column) << shift
        return table

    def models(self, axioms):
        return every(map(self.satisfies, axioms))

    def linked(self, role, x, y):
        if isinstance(role, ex.ObjectInverseOf):
            return self.linked(role.property, y, x)
        if isinstance(role, ax.ObjectPropertyChain):
            walks = ((x, *middle, y) for middle in product(self.domain, repeat=len(role.properties) - 1))
            return some(every(map(self.linked, role.properties, walk, walk[1:])) for walk in walks)
        fixed = {ex.TOP_OBJECT_PROPERTY: TRUE, ex.BOTTOM_OBJECT_PROPERTY: 0}
        return fixed[role] if role in fixed else self._tables[role, x, y]

    def _member(self, expression, x):
        match expression:
            case ex.Class():
                fixed = {ex.THING: TRUE, ex.NOTHING: 0}
                return fixed[expression] if expression in fixed else self._tables[expression, x]
            case ex.ObjectIntersectionOf(operands):
                return every(self.member(operand, x) for operand in operands)
            case ex.ObjectUnionOf(operands):
                return some(self.member(operand, x) for operand in operands)
            case ex.ObjectComplementOf(operand):
                return TRUE ^ self.member(operand, x)
            case ex.ObjectOneOf(individuals):
                return TRUE * any(self._element[individual] == x for individual in individuals)
            case ex.ObjectHasValue(role, value):
                return self.linked(role, x, self._element[value])
            case ex.ObjectHasSelf(role):
                return self.linked(role, x, x)
            case ex.ObjectAllValuesFrom(role, filler):
                return every(TRUE ^ self.linked(role, x, y) | self.member(filler, y) for y in self.domain)
        values = [
            self.linked(expression.property, x, y) & self.member(expression.filler, y) for y in self.domain
        ]
        match expression:
            case ex.ObjectSomeValuesFrom():
                return some(values)
            case ex.ObjectMinCardinality(number):
                return at_least(number, values)
            case ex.ObjectMaxCardinality(number):
                return TRUE ^ at_least(number + 1, values)
            case ex.ObjectExactCardinality(number):
                return at_least(number, values) & ~at_least(number + 1, values)
        raise NotImplementedError(expression)

    def satisfies(self, axiom):
        domain, pairs = self.domain, list(product(self.domain, repeat=2))

        def extension(value):
            if isinstance(value, ex.ClassExpression):
                return [self.member(value, x) for x in domain]
            return [self.linked(value, *pair) for pair in pairs]

        def within(sub, sup):
            return every(TRUE ^ a | b for a, b in zip(extension(sub), extension(sup), strict=True))

        match axiom:
            case ax.SubClassOf(sub, sup) | ax.SubObjectPropertyOf(sub, sup):
                return within(sub, sup)
            case ax.EquivalentClasses(operands) | ax.EquivalentObjectProperties(operands):
                return every(within(a, b) & within(b, a) for a, b in combinations(operands, 2))
            case ax.DisjointClasses(operands) | ax.DisjointObjectProperties(operands):
                return TRUE ^ some(at_least(2, row) for row in zip(*map(extension, operands), strict=True))
            case ax.DisjointUnion(defined, operands):
                union = ax.EquivalentClasses((defined, ex.ObjectUnionOf(operands)))
                return self.models([union, ax.DisjointClasses(operands)])
            case ax.InverseObjectProperties((first, second)):
                return within(first, ex.inverse(second)) & within(ex.inverse(second), first)
            case ax.ObjectPropertyDomain(role, expression):
                return within(ex.ObjectSomeValuesFrom(role, ex.THING), expression)
            case ax.ObjectPropertyRange(role, expression):
                return within(ex.THING, ex.ObjectAllValuesFrom(role, expression))
            case ax.FunctionalObjectProperty(role):
                return within(ex.THING, ex.ObjectMaxCardinality(1, role))
            case ax.InverseFunctionalObjectProperty(role):
                return within(ex.THING, ex.ObjectMaxCardinality(1, ex.inverse(role)))
            case ax.ReflexiveObjectProperty(role):
                return within(ex.THING, ex.ObjectHasSelf(role))
            case ax.IrreflexiveObjectProperty(role):
                return within(ex.ObjectHasSelf(role), ex.NOTHING)
            case ax.SymmetricObjectProperty(role):
                return within(role, ex.inverse(role))
            case ax.AsymmetricObjectProperty(role):
                return TRUE ^ some(self.linked(role, x, y) & self.linked(role, y, x) for x, y in pairs)
            case ax.TransitiveObjectProperty(role):
                return within(ax.ObjectPropertyChain((role, role)), role)
        return self._satisfies_about_individuals(axiom)

    def _satisfies_about_individuals(self, axiom):
        element, named = self._element, sorted(set(self._element.values()))
        match axiom:
            case ax.SameIndividual(individuals):
                return TRUE * (len({element[each] for each in individuals}) == 1)
            case ax.DifferentIndividuals(individuals):
                return TRUE * (len({element[each] for each in individuals}) == len(individuals))
            case ax.ClassAssertion(expression, individual):
                return self.member(expression, element[individual])
            case ax.ObjectPropertyAssertion(role, subject, value):
                return self.linked(role, element[subject], element[value])
            case ax.NegativeObjectPropertyAssertion(role, subject, value):
                return TRUE ^ self.linked(role, element[subject], element[value])
            case ax.HasKey(expression, roles, ()):
                return TRUE ^ some(
                    self.member(expression, x)
                    & self.member(expression, y)
                    & every(some(self.linked(r, x, z) & self.linked(r, y, z) for z in named) for r in roles)
                    for x, y in combinations(named, 2)
                )
            case ax.DLSafeRule(body, head):
                variables = list({part for part in parts(axiom) if isinstance(part, rules.Variable)})
                choices = product(named, repeat=len(variables))
                bindings = (element | dict(zip(variables, choice, strict=True)) for choice in choices)
                return every(TRUE ^ self._atoms(body, at) | self._atoms(head, at) for at in bindings)
        raise NotImplementedError(axiom)

    def _atoms(self, atoms, at):
        def holds(atom):
            match atom:
                case rules.ClassAtom(expression, argument):
                    return self.member(expression, at[argument])
                case rules.ObjectPropertyAtom(role, subject, value):
                    return self.linked(role, at[subject], at[value])
                case rules.SameIndividualAtom(first, second) | rules.DifferentIndividualsAtom(first, second):
                    return TRUE * ((at[first] == at[second]) == isinstance(atom, rules.SameIndividualAtom))
            raise NotImplementedError(atom)

        return every(map(holds, atoms))
