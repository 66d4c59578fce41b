"""Entailment from any set of axioms: some of a stored ontology's, some held in memory, or both."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import combinations, product

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.stored import StoredOntology
from ontocarve.reasoning.el.indexing import index
from ontocarve.reasoning.el.nodes import Nodes
from ontocarve.reasoning.el.normal_form import NormalForm
from ontocarve.reasoning.el.saturation import Implications, close, saturate, scratch_for

Inclusion = tuple[ex.ClassExpression, ex.ClassExpression]

_MOST_PAIRS = 50_000
_ANY = ex.Class("urn:ontocarve:any")


class Theory:
    """Axioms that are ready to answer for some expressions.

    Each of `premises` gets an atom whose subsumers are the expression's, and each of `goals` one that is
    among the subsumers of whatever is under it. `optional` inclusions are axioms that can be switched off.
    """

    def __init__(
        self,
        axioms: Iterable[ax.Axiom] = (),
        source: StoredOntology | None = None,
        axiom_ids: Array | None = None,
        *,
        premises: Iterable[ex.ClassExpression] = (),
        goals: Iterable[ex.ClassExpression] = (),
        optional: Sequence[Inclusion] = (),
    ) -> None:
        logical = [ax.bare(axiom) for axiom in axioms if isinstance(axiom, ax.LogicalAxiom)]
        given = list(dict.fromkeys([*premises, *(sup for _, sup in optional)]))
        sought = list(dict.fromkeys([*goals, *(sub for sub, _ in optional)]))
        self.nodes = nodes = Nodes(source, axiom_ids, [*logical, *given, *sought])
        axiom_count = len(nodes.roots) - len(given) - len(sought)
        form = NormalForm(nodes, axiom_count)
        given_at, sought_at = np.split(np.arange(axiom_count, len(nodes.roots)), [len(given)])
        given_atoms, sought_atoms = form.concepts(nodes.roots[given_at], given_at), nodes.roots[sought_at]
        form.left(sought_atoms, sought_at)
        premise, goal = (
            dict(zip(given, given_atoms, strict=True)),
            dict(zip(sought, sought_atoms, strict=True)),
        )
        switches = form.fresh(len(optional))
        form.told.add([goal[sub] for sub, _ in optional], switches)
        form.told.add(switches, [premise[sup] for _, sup in optional])
        individuals = np.concatenate(
            (nodes.entities(ex.NamedIndividual), nodes.of_type(ex.AnonymousIndividual))
        )
        found = index(form, np.concatenate((given_atoms, sought_atoms, individuals)))

        self.rules = found.rules
        self.premise = dict(zip(given, found.atoms[given_atoms].tolist(), strict=True))
        self.goal = dict(zip(sought, found.atoms[sought_atoms].tolist(), strict=True))
        self.outside = form.outside[:axiom_count]
        """By axiom, the source's first: whether only a part of it is used, or none."""
        self.switches = self.rules.told_at[found.atoms[switches]]
        """By optional inclusion, its place in `rules.told`. Writing ⊤ there switches it off."""
        individuals = found.atoms[individuals]
        self._inhabited = [nodes.top, *individuals[np.diff(self.rules.told_at)[individuals] > 0].tolist()]
        self._scratch, self._stamp = scratch_for(self.rules), 0
        self.saturate()

    def saturate(self, atoms: Iterable[int] | None = None) -> None:
        """Works out what these atoms need, by default all the premises. Call it after switching."""
        needed = [*self.premise.values(), *self._inhabited] if atoms is None else list(atoms)
        self.implied: Implications = saturate(self.rules, np.array(needed))

    @property
    def consistent(self) -> bool:
        return not any(self.holds(atom, self.rules.bottom) for atom in self._inhabited)

    def subsumers(self, *atoms: int) -> Array:
        """The atoms above the conjunction of some distinct premises. The next call overwrites them."""
        self._stamp += 1
        self._scratch.found[: len(atoms)] = atoms
        return self._scratch.found[: close(self.rules, self.implied, self._scratch, len(atoms), self._stamp)]

    def is_subsumer(self, atom: int) -> bool:
        """Whether it was among the last `subsumers`, or ⊥ was."""
        return self._stamp in (self._scratch.seen[atom], self._scratch.seen[self.rules.bottom])

    def holds(self, premise: int, goal: int) -> bool:
        self.subsumers(premise)
        return self.is_subsumer(goal)


def superclasses(
    expression: ex.ClassExpression, source: StoredOntology, axiom_ids: Array | None = None
) -> Array | None:
    """The ids of the source's classes above an expression, or None if that is unsatisfiable."""
    theory = Theory((), source, axiom_ids, premises=_cases(expression))
    found = (theory.subsumers(atom).copy() for atom in theory.premise.values())
    possible = [atoms for atoms in found if theory.rules.bottom not in atoms]
    return reduce(np.intersect1d, possible, source.ids_of(ex.Class)) if possible else None


def entailed(
    questions: Sequence[ax.Axiom],
    axioms: Iterable[ax.Axiom] = (),
    source: StoredOntology | None = None,
    axiom_ids: Array | None = None,
) -> list[bool]:
    """Whether EL's rules derive each question. Outside EL, False does not mean that it fails to follow."""
    asked = [inclusions(question) for question in questions]
    pairs = [pair for each in asked for pair in each or ()]
    theory = Theory(axioms, source, axiom_ids, premises=(a for a, _ in pairs), goals=(b for _, b in pairs))
    if not theory.consistent:
        return [True] * len(questions)
    return [
        each is not None and all(theory.holds(theory.premise[a], theory.goal[b]) for a, b in each)
        for each in asked
    ]


def inclusions(axiom: ax.Axiom) -> list[Inclusion] | None:
    """Class inclusions that follow just when the axiom does, or None if EL has none."""
    some, one = ex.ObjectSomeValuesFrom, _nominal
    match axiom:
        case ax.SubClassOf(sub, sup):
            return [(case, sup) for case in _cases(sub)]
        case ax.EquivalentClasses(sides):
            return list(zip(sides, sides[1:] + sides[:1], strict=True))
        case ax.DisjointClasses(sides):
            pairs = (pair for two in combinations(map(disjuncts, sides), 2) for pair in product(*two))
            return [(ex.ObjectIntersectionOf(pair), ex.NOTHING) for pair in pairs]
        case ax.ClassAssertion(expression, a):
            return [(one(a), expression)]
        case ax.SameIndividual(individuals):
            return inclusions(ax.EquivalentClasses(tuple(map(one, individuals))))
        case ax.DifferentIndividuals(individuals):
            return inclusions(ax.DisjointClasses(tuple(map(one, individuals))))
        case ax.ObjectPropertyAssertion(r, a, b):
            return [(one(a), ex.ObjectHasValue(r, b))]
        case ax.DataPropertyAssertion(p, a, value):
            return [(one(a), ex.DataHasValue(p, value))]
        case ax.ObjectPropertyDomain(r, domain):
            return [(some(r, ex.THING), domain)]
        case ax.DataPropertyDomain(p, domain):
            return [(ex.DataSomeValuesFrom(p, ex.TOP_DATATYPE), domain)]
        # The rest hold if they hold of a class that no axiom mentions.
        case ax.ObjectPropertyRange(r, filler):
            return [(some(r, _ANY), some(r, ex.ObjectIntersectionOf((_ANY, filler))))]
        case ax.SubObjectPropertyOf(lower, upper):
            path: ex.ClassExpression = _ANY
            for r in reversed(lower.properties if isinstance(lower, ax.ObjectPropertyChain) else (lower,)):
                path = some(r, path)
            return [(path, some(upper, _ANY))]
        case ax.EquivalentObjectProperties(roles):
            return inclusions(ax.EquivalentClasses(tuple(some(r, _ANY) for r in roles)))
        case ax.TransitiveObjectProperty(r):
            return [(some(r, some(r, _ANY)), some(r, _ANY))]
        case ax.ReflexiveObjectProperty(r):
            return [(_ANY, some(r, _ANY))]
    return None


def disjuncts(expression: ex.ClassExpression) -> tuple[ex.ClassExpression, ...]:
    return expression.operands if isinstance(expression, ex.ObjectUnionOf) else (expression,)


def is_too_wide(axiom: ax.Axiom) -> bool:
    """Whether it makes too many pairs disjoint to ask about each."""
    if not isinstance(axiom, ax.DisjointClasses | ax.DifferentIndividuals):
        return False
    sizes = [len(each.operands) if isinstance(each, ex.ObjectUnionOf) else 1 for each in axiom.operands]
    return (sum(sizes) ** 2 - sum(size * size for size in sizes)) // 2 > _MOST_PAIRS


def _nominal(individual: ex.Individual) -> ex.ObjectOneOf:
    return ex.ObjectOneOf((individual,))


def _cases(expression: ex.ClassExpression) -> list[ex.ClassExpression]:
    """Expressions whose union is the given one."""
    match expression:
        case ex.ObjectUnionOf(operands):
            return [case for operand in operands for case in _cases(operand)]
        case ex.ObjectOneOf(individuals):
            return list(map(_nominal, individuals))
        case ex.ObjectSomeValuesFrom(r, filler):
            return [ex.ObjectSomeValuesFrom(r, case) for case in _cases(filler)]
    return [expression]
