"""The ways to eliminate a class that keep every model over the other names."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ontocarve.forgetting.concepts import NEGATIVE, POSITIVE, Concept
from ontocarve.forgetting.hierarchies import NO_SOURCES
from ontocarve.forgetting.isolation import Bound, Isolation
from ontocarve.forgetting.redundancy import definition, follows
from ontocarve.forgetting.theory import MAX_REPEATED, Fact, Theory, as_edge, is_exclusion

MAX_INLINED = 400
"""The size of the largest expression, other than a list of names, that may be substituted for a name."""
MAX_DEPTH = 48


class Step(NamedTuple):
    growth: int
    """An estimate of the change in the theory's size."""
    plain: bool
    """Whether it keeps the axioms' profile: EL stays EL, and no inverse property is introduced."""
    facts: Callable[[], Iterable[Fact]]
    """The facts that replace every clause with the name."""
    is_definition: bool = False


def exact_steps(theory: Theory, symbol: int, *, plain_only: bool) -> list[Step]:
    name = theory.make.literal(symbol)
    parents, children = len(theory.taxonomy.parents[name]), len(theory.taxonomy.children[name])
    if not theory.degree(symbol):
        return [Step(parents * children - parents - children, True, tuple)]
    for literal, edges in ((symbol, children), (symbol + 1, parents)):
        if not edges and not theory.occurrences[literal]:
            return [_purification(theory, literal ^ 1)]
    steps = list(_definitions(theory, symbol))
    for literal in (symbol + 1, symbol):
        if plain_only and any(c.quantifies(literal) for c in theory.occurrences[literal]):
            continue
        isolation = Isolation(theory, literal, may_turn=not plain_only)
        if not isolation.unisolated:
            steps += ackermann(theory, isolation, isolation.bounds, isolation.residues)
        elif not plain_only:
            steps += _witnesses(theory, isolation)
    return [step for step in steps if step.plain or not plain_only]


def ackermann(
    theory: Theory, isolation: Isolation, bounds: Sequence[Bound], residues: dict[Concept, Concept]
) -> list[Step]:
    """Ackermann's lemma: ∃X.(X ⊑ U and φ(X)) is φ(U) if φ is positive in X, and dually."""
    make, opposite = theory.make, isolation.literal ^ 1
    alone = make.literal(opposite)
    targets = {clause: clause for clause in theory.with_literal(opposite)} | residues
    size = sum(bound.concept.size for bound in bounds)
    growth, depth = 0, 0
    for clause, target in targets.items():
        growth -= clause.size
        if _is_resolved(target, alone):
            growth += size + (target.size - 1) * len(bounds)
        elif target is not make.top:
            growth += target.size + size * target.count(opposite)
            depth = max(depth, target.depth if opposite in target.literals else 0)
    if depth and not fits([bound.concept for bound in bounds], depth):
        return []
    natural = NEGATIVE if opposite & 1 else POSITIVE
    in_style = all(bound.concept.shape & natural and not bound.concept.is_nominal for bound in bounds)
    premises = NO_SOURCES.union(*(bound.premises for bound in isolation.bounds))

    def facts() -> Iterator[Fact]:
        parts = [sourced(theory, bound) for bound in bounds]
        for clause, target in targets.items():
            if target is not make.top:
                sources = theory.sources(clause) | (NO_SOURCES if clause is target else premises)
                yield from substitutions(theory, (target, sources), opposite, parts)

    return [Step(growth, not isolation.turned and (in_style or not depth), facts)]


def fits(parts: Sequence[Concept], depth: int) -> bool:
    """Whether the conjunction of the parts may go inside a clause of that depth."""
    nested = [part for part in parts if part.depth > 1 or (part.depth and not is_exclusion(part))]
    deepest = max((part.depth for part in nested), default=0)
    return not nested or (sum(part.size for part in nested) <= MAX_INLINED and depth + deepest <= MAX_DEPTH)


def sourced(theory: Theory, bound: Bound) -> Fact:
    return bound.concept, theory.sources(bound.clause) | bound.premises


def conjoined(theory: Theory, parts: Sequence[Fact]) -> Fact:
    concept, used = theory.subsumption.simplified(theory.make.conjunction(part for part, _ in parts))
    return concept, used.union(*(sources for _, sources in parts))


def unfolded(theory: Theory, isolation: Isolation, bounds: Sequence[Bound]) -> list[Bound]:
    """The recursive bounds, with other bounds in place of the name."""
    make = theory.make
    value, sources = conjoined(theory, [sourced(theory, bound) for bound in bounds])
    values = {isolation.literal ^ 1: value, isolation.literal: make.top}
    deeper = [
        Bound(make.substituted(bound.concept, values), bound.clause, bound.premises | sources)
        for bound in isolation.recursive
    ]
    return [bound for bound in deeper if bound.concept is not make.top]


def _purification(theory: Theory, literal: int) -> Step:
    """A name with one polarity only is ⊤ or ⊥."""
    values = {literal: theory.make.top}
    return Step(
        -theory.degree(literal & ~1),
        True,
        lambda: [
            (theory.make.substituted(c, values), theory.clauses[c]) for c in theory.occurrences[literal]
        ],
    )


def _definitions(theory: Theory, symbol: int) -> Iterator[Step]:
    """If X ≡ C and C does not mention X, put C for X."""
    make = theory.make
    for literal in (symbol, symbol + 1):
        alone = make.literal(literal)
        for clause in theory.occurrences[literal]:
            value = make.without(clause, alone) if alone in clause.disjuncts else alone
            if not value.mentions(symbol) and (sources := definition(theory, clause, alone)) is not None:
                yield from _substitution(theory, literal ^ 1, (value, sources))
                return


def _substitution(theory: Theory, literal: int, meaning: Fact) -> Iterator[Step]:
    make, (value, sources) = theory.make, meaning
    clauses = theory.with_symbol(literal & ~1)
    if fits([value], max(clause.depth for clause in clauses)):
        values = {literal: value, literal ^ 1: make.negation(value)}
        count = sum(clause.count(literal) + clause.count(literal ^ 1) for clause in clauses)
        yield Step(
            (count - 1) * (value.size - 1) - 2 * value.size * len(value.disjuncts),
            True,
            lambda: [(make.substituted(c, values), theory.sources(c) | sources) for c in clauses],
            is_definition=True,
        )


def _witnesses(theory: Theory, isolation: Isolation) -> list[Step]:
    """A bound can replace the name if the clauses that cannot be isolated hold for that bound anyway."""
    make, literal = theory.make, isolation.literal
    unisolated = isolation.unisolated
    residues = {c: make.top if literal in r.literals else r for c, r in isolation.residues.items()}
    bounds = isolation.bounds
    for _ in range(2 if isolation.recursive else 1):
        if not fits([bound.concept for bound in bounds], max(residue.depth for residue in unisolated)):
            break
        witness = make.conjunction(bound.concept for bound in bounds)
        values = {literal ^ 1: witness, literal: make.negation(witness)}
        claims = (make.substituted(residue, values) for residue in unisolated)
        if all(
            follows(theory, c, lambda other: not other.mentions(literal & ~1)) is not None for c in claims
        ):
            return [step._replace(plain=False) for step in ackermann(theory, isolation, bounds, residues)]
        bounds = [*bounds, *unfolded(theory, isolation, bounds)]
    return []


def _is_resolved(target: Concept, alone: Concept) -> bool:
    """Whether the rest of the clause is small enough to be repeated for each bound, as in resolution."""
    others = [part for part in target.disjuncts if part is not alone]
    if len(others) == len(target.disjuncts) or target.size > MAX_REPEATED:
        return False
    if alone.is_negated_class and len(others) == 1 and is_exclusion(others[0]):
        return False
    return all(alone.literals.isdisjoint(part.literals) for part in others)


def substitutions(theory: Theory, target: Fact, literal: int, parts: Sequence[Fact]) -> Iterator[Fact]:
    make, (clause, sources) = theory.make, target
    if literal not in clause.literals:
        yield target
    elif _is_resolved(clause, make.literal(literal)):
        rest = make.without(clause, make.literal(literal))
        for part, used in parts:
            resolvent = make.either(rest, part)
            edge = as_edge(make, resolvent)
            if not edge or edge[1] not in theory.taxonomy.ancestors(edge[0]):
                yield resolvent, sources | used
    else:
        value, used = conjoined(theory, parts)
        yield make.substituted(clause, {literal: value}), sources | used
