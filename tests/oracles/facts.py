"""What ELK derives about some classes. Each expression is given a name, so one classification tells all."""

from itertools import combinations, product

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from tests.oracles.elk import classify_with_elk

_MARK = "urn:mark:"


def paths(classes, properties, depth):
    """B, ∃r.B, ∃r.∃s.B and so on."""
    levels = [list(classes)]
    for _ in range(depth):
        levels.append([ex.ObjectSomeValuesFrom(*each) for each in product(properties, levels[-1])])
    return [each for level in levels for each in level]


def depth_of(expression):
    return 1 + depth_of(expression.filler) if isinstance(expression, ex.ObjectSomeValuesFrom) else 0


def facts(ontologies, subjects, expressions):
    """For each list of axioms, the (subject, expression) with subject ⊑ expression. None is trivial."""
    marks = {f"{_MARK}{number}": each for number, each in enumerate(dict.fromkeys(expressions))}
    names = {f"{_MARK}subject{number}": each for number, each in enumerate(dict.fromkeys(subjects))}
    more = [
        *(ax.SubClassOf(each, ex.Class(iri)) for iri, each in marks.items()),
        *(ax.SubClassOf(ex.Class(iri), each) for iri, each in names.items()),
    ]
    return [
        {
            (subject, marks[above])
            for iri, subject in names.items()
            for above in (marks if taxonomy.is_empty(iri) else marks.keys() & taxonomy.superclasses(iri))
            if subject != marks[above]
        }
        for taxonomy in classify_with_elk(*([*axioms, *more] for axioms in ontologies))
    ]


def as_inclusions(axiom):
    """Those of a class axiom. Other axioms have none."""
    match axiom:
        case ax.SubClassOf(sub, sup) if sub != sup:
            return [(sub, sup)]
        case ax.EquivalentClasses(sides):
            return [(a, b) for a, b in product(sides, sides) if a != b]
        case ax.DisjointClasses(sides):
            parts = [side.operands if isinstance(side, ex.ObjectUnionOf) else [side] for side in sides]
            pairs = (pair for two in combinations(parts, 2) for pair in product(*two))
            return [(ex.ObjectIntersectionOf(pair), ex.NOTHING) for pair in pairs]
    return []


def unproved(axioms, premises):
    """The class axioms that are not among the premises, and that ELK does not derive from them."""
    stated = set(premises)
    asked = {axiom: as_inclusions(axiom) for axiom in axioms if axiom not in stated}
    pairs = [pair for each in asked.values() for pair in each]
    (found,) = facts([premises], (sub for sub, _ in pairs), (sup for _, sup in pairs))
    return [axiom for axiom, each in asked.items() if not found.issuperset(each)]
