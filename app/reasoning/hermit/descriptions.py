"""What is known of an individual, as classes. Individuals that are described alike share one proof."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.closure import reachable
from ontocarve.owl.expressions import ClassExpression, Individual, Property, inverse
from ontocarve.owl.hierarchy import property_inclusions

Value = Individual | ex.Literal
Description = frozenset[ClassExpression]

# A description may leave out any fact, and that of a heavily linked individual would be too large.
MOST_VALUES = 24


class Describer:
    def __init__(self, axioms: Iterable[ax.Axiom], types: Mapping[Individual, Iterable[ex.Class]]) -> None:
        self._types: dict[Individual, set[ClassExpression]] = defaultdict(set)
        self._values: dict[Property, dict[Individual, list[Value]]] = defaultdict(lambda: defaultdict(list))
        self._below: dict[Property, list[Property]] = defaultdict(list)
        self._functional: set[Property] = set()
        self._different: dict[Individual, list[tuple[Individual, ...]]] = defaultdict(list)
        for individual, classes in types.items():
            self._types[individual].update(classes)
        for axiom in axioms:
            match axiom:
                case ax.ClassAssertion(expression, a):
                    self._types[a].add(expression)
                case ax.ObjectPropertyAssertion(r, a, b):
                    self._values[r][a].append(b)
                    self._values[inverse(r)][b].append(a)
                case ax.DataPropertyAssertion(p, a, value):
                    self._values[p][a].append(value)
                case ax.FunctionalObjectProperty(r):
                    self._functional.add(r)
                case ax.InverseFunctionalObjectProperty(r):
                    self._functional.add(inverse(r))
                case ax.DifferentIndividuals(individuals):
                    for a in individuals:
                        self._different[a].append(individuals)
                case _:
                    for sub, sup in property_inclusions(axiom):
                        self._below[sup].append(sub)
        self.types = cache(self._frozen_types)

    def describe(self, individuals: Iterable[Individual], question: ClassExpression) -> list[Description]:
        """Each individual's types, and its values as far as the question's restrictions look."""
        restrictions = cache(lambda asked: [(r, self.below(r), d) for r, d in _restrictions(asked)])

        @cache
        def description(a: Individual, asked: ClassExpression) -> Description:
            known = self.types(a)
            for r, parts, filler in restrictions(asked):
                facts = {fact(r, value, filler): None for s in parts for value in self._values[s].get(a, ())}
                known = known.union(list(facts)[:MOST_VALUES])
            return known

        def fact(r: Property, value: Value, filler: ClassExpression) -> ClassExpression:
            if isinstance(r, ex.DataProperty):
                assert isinstance(value, ex.Literal)
                return ex.DataHasValue(r, value)
            assert not isinstance(value, ex.Literal)
            return ex.ObjectSomeValuesFrom(r, conjunction(description(value, filler)))

        conjunction = cache(lambda known: ex.ObjectIntersectionOf((ex.THING, ex.THING, *known)))
        return [description(individual, question) for individual in individuals]

    def with_types(self, expression: ClassExpression) -> ClassExpression:
        """The same class, where each individual that it names brings its types along."""
        match expression:
            case ex.ObjectHasValue(r, a):
                filler = ex.ObjectIntersectionOf((ex.THING, ex.ObjectOneOf((a,)), *self.types(a)))
                return ex.ObjectSomeValuesFrom(r, filler)
            case ex.ObjectSomeValuesFrom(r, nested):
                return ex.ObjectSomeValuesFrom(r, self.with_types(nested))
        return expression

    def with_another(self, role: ex.ObjectPropertyExpression, value: Individual) -> list[Individual]:
        """The individuals whose value of a functional property is told to differ from this one."""
        others = {b for group in self._different.get(value, ()) for b in group} - {value}
        wholes = [whole for whole in self._functional if role in self.below(whole)]
        return [a for whole in wholes for a, b in self.pairs(whole) if b in others]

    def likeness(self, a: Individual, question: ClassExpression) -> str:
        """A key that sorts together individuals with the same values of the question's properties."""
        return repr(
            [self._values[s].get(a, [])[:1] for r, _ in _restrictions(question) for s in self.below(r)]
        )

    def pairs(self, whole: Property) -> list[tuple[Individual, Value]]:
        stated = (self._values[part] for part in self.below(whole))
        return [(a, value) for by_subject in stated for a, values in by_subject.items() for value in values]

    def _frozen_types(self, individual: Individual) -> Description:
        return frozenset(self._types[individual])

    def below(self, whole: Property) -> list[Property]:
        """The property and those that are told to be below it."""
        return [whole, *reachable(whole, self._below)]


def _restrictions(expression: ClassExpression) -> Iterator[tuple[Property, ClassExpression]]:
    """The outermost restrictions, each as its property and what it asks of the values."""
    match expression:
        case ex.ObjectIntersectionOf(operands) | ex.ObjectUnionOf(operands):
            for operand in operands:
                yield from _restrictions(operand)
        case ex.ObjectComplementOf(operand):
            yield from _restrictions(operand)
        case ex.ObjectSomeValuesFrom() | ex.ObjectAllValuesFrom() | ex.ObjectCardinality():
            yield expression.property, expression.filler
        case ex.ObjectHasValue():
            yield expression.property, ex.THING
        case ex.DataSomeValuesFrom() | ex.DataAllValuesFrom() | ex.DataHasValue() | ex.DataCardinality():
            yield expression.property, ex.THING
