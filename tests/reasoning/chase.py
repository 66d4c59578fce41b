"""The canonical model of an EL ontology with no individuals, by brute force."""

from collections import defaultdict

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex


class Chase:
    """Repairs whatever breaks an axiom until nothing does. There is an element for each of the `concepts`."""

    def __init__(self, axioms, concepts):
        self.labels, self.edges = {}, defaultdict(lambda: defaultdict(set))
        for concept in concepts:
            self._make(concept, concept)
        size = None
        while size != (size := self._size()):
            for axiom in axioms:
                for element in list(self.labels):
                    self._repair(axiom, element)

    def holds(self, concept, element):
        if self.is_empty(element):
            return True
        match concept:
            case ex.ObjectIntersectionOf(operands):
                return all(self.holds(operand, element) for operand in operands)
            case ex.ObjectSomeValuesFrom(role, filler):
                return any(self.holds(filler, other) for other in self.edges[role][element])
        return concept in self.labels[element]

    def is_empty(self, element):
        return ex.NOTHING in self.labels[element]

    def _size(self):
        return sum(len(each) for table in (self.labels, *self.edges.values()) for each in table.values())

    def _make(self, concept, element):
        self.labels.setdefault(element, {ex.THING})
        match concept:
            case ex.ObjectIntersectionOf(operands):
                for operand in operands:
                    self._make(operand, element)
            case ex.ObjectSomeValuesFrom(role, filler):
                self.edges[role][element].add((role, filler))
                self._make(filler, (role, filler))
            case _:
                self.labels[element].add(concept)

    def _repair(self, axiom, x):
        if any(self.is_empty(y) for table in list(self.edges.values()) for y in table[x]):
            self._make(ex.NOTHING, x)
        match axiom:
            case ax.SubClassOf(sub, sup) if self.holds(sub, x):
                self._make(sup, x)
            case ax.EquivalentClasses(sides) if any(self.holds(side, x) for side in sides):
                self._make(ex.ObjectIntersectionOf(sides), x)
            case ax.DisjointClasses(sides) if sum(self.holds(side, x) for side in sides) > 1:
                self._make(ex.NOTHING, x)
            case ax.ObjectPropertyDomain(role, domain) if self.edges[role][x]:
                self._make(domain, x)
            case ax.ObjectPropertyRange(role, filler):
                for y in list(self.edges[role][x]):
                    self._make(filler, y)
            case ax.ReflexiveObjectProperty(role):
                self.edges[role][x].add(x)
            case ax.TransitiveObjectProperty(role):
                self._repair(ax.SubObjectPropertyOf(ax.ObjectPropertyChain((role, role)), role), x)
            case ax.SubObjectPropertyOf(lower, upper):
                ends = {x}
                for role in getattr(lower, "properties", [lower]):
                    ends = {z for y in ends for z in self.edges[role][y]}
                self.edges[upper][x] |= ends
