"""Eliminating a class that no exact step removes: entailed bounds take its place."""

from collections.abc import Iterable, Sequence

from ontocarve.forgetting import classes
from ontocarve.forgetting.concepts import (
    ALL,
    AND,
    ATOM,
    DISJOINT,
    NEGATIVE,
    OPAQUE,
    OR,
    POSITIVE,
    SOME,
    Concept,
    Role,
    name_of,
)
from ontocarve.forgetting.isolation import Bound, Isolation
from ontocarve.forgetting.theory import Fact, Theory, is_exclusion
from ontocarve.owl import axioms as ax
from ontocarve.owl.closure import closure

UNFOLDINGS = 2
"""How often a recursive bound is put into itself before it is closed with ⊤ or ⊥."""
MIN_BOUND, MAX_BOUND = 12, 120
"""The size that a bound may always have, and the size that it never exceeds."""


def local_choice(theory: Theory, symbol: int, counted: set[Role]) -> list[classes.Step]:
    """With L ⊑ X ⊑ U, put U for X in ∃r.X and L for X in ∃s.¬X. This keeps every inclusion in ALCI.

    Take a model of the result, and give each such existential a witness of its own, in a fresh copy of the
    model. There X can be U or L as that existential needs. The new structure satisfies the old clauses and
    is bisimilar to the model, provided that no clause counts the new links.
    """
    upper, lower = Isolation(theory, symbol + 1), Isolation(theory, symbol)
    for side in (upper, lower):
        for residue in side.unisolated:
            if not _is_witnessed(theory, residue, side.literal, counted) or _has_both_signs(residue, symbol):
                return []
    steps = []
    for side, other in ((upper, lower), (lower, upper)):
        parts = [bound.concept for bound in other.bounds]
        if classes.fits(parts, max((residue.depth for residue in side.unisolated), default=0)):
            copied = sum(part.size for part in parts) * sum(r.count(side.literal) for r in side.unisolated)
            for step in classes.ackermann(theory, side, side.bounds, side.residues):
                steps.append(_closed(theory, step._replace(growth=step.growth + copied), side, other.bounds))
    return steps


def counted_roles(theory: Theory) -> set[Role] | None:
    """The properties whose links some clause counts, or None if a model cannot be copied at all."""

    def parts(level: list[Concept]) -> list[Concept]:
        return [part for concept in level if not _has_value(concept) for part in concept.operands]

    counted: set[Role] = set()
    pinned: set[Role] = set()
    for concept in closure(theory.clauses, parts):
        if concept.kind is OPAQUE and isinstance(concept.head, ax.HasKey | ax.DLSafeRule):
            return None
        if concept.kind is ATOM and concept.is_nominal:
            return None
        if _has_value(concept):
            pinned.add(concept.head)
        elif concept.kind is ALL and concept.number > 1:
            counted.add(name_of(concept.head))
    # Each copy needs its own link to the one individual a of ∃r.{a}.
    return None if any(_is_counted(theory, role, counted) for role in pinned) else counted


def _has_value(concept: Concept) -> bool:
    """Whether it is ∃r.{a}."""
    return concept.kind is SOME and concept.filler.kind is ATOM and concept.filler.is_nominal


def weakened(theory: Theory, symbol: int, room: int, *, plain: bool) -> list[Fact]:
    """The name's clauses with its smallest bounds in its place, so that they grow by about `room`.

    If `plain`, EL stays EL.
    """
    upper, lower = (Isolation(theory, literal, may_turn=not plain) for literal in (symbol + 1, symbol))
    uppers = _affordable(theory, upper, room, len(lower.residues), plain)
    # An upper bound that takes the name's place everywhere needs no clause of its own.
    unspent = {bound.clause for bound in set(upper.bounds).difference(uppers)}
    unspent |= {clause for clause, residue in upper.residues.items() if residue is not theory.make.top}
    lowers = _affordable(theory, lower, room, len(unspent), plain)
    named = list(dict.fromkeys([*lowers, *(bound for bound in lower.bounds if is_exclusion(bound.concept))]))
    facts = []
    for clause in theory.with_symbol(symbol):
        if clause in unspent or clause not in upper.residues:
            pieces = _bounded(theory, [(clause, theory.sources(clause))], symbol, _shallow(uppers, clause))
            below = named if _is_disjointness(clause) else lowers
            facts += _bounded(theory, pieces, symbol + 1, _shallow(below, clause))
    return facts


def dropped(theory: Theory, symbol: int) -> list[Fact]:
    """What the clauses say when nothing is known of the class but its place in the taxonomy."""
    make = theory.make
    values = {symbol: make.top, symbol + 1: make.top}
    clauses = {**theory.occurrences[symbol], **theory.occurrences[symbol + 1]}
    return [(make.substituted(clause, values), theory.clauses[clause]) for clause in clauses]


def _closed(theory: Theory, step: classes.Step, side: Isolation, bounds: Sequence[Bound]) -> classes.Step:
    """The step, with the other side's bounds for the occurrences that could not be isolated."""
    return step._replace(facts=lambda: _bounded(theory, step.facts(), side.literal, bounds))


def _bounded(theory: Theory, facts: Iterable[Fact], literal: int, bounds: Iterable[Bound]) -> list[Fact]:
    parts = [classes.sourced(theory, bound) for bound in bounds]
    return [new for old in facts for new in classes.substitutions(theory, old, literal, parts)]


def _shallow(bounds: Iterable[Bound], clause: Concept) -> list[Bound]:
    return [bound for bound in bounds if bound.concept.depth <= max(classes.MAX_DEPTH - clause.depth, 0)]


def _affordable(theory: Theory, side: Isolation, room: int, copies: int, plain: bool) -> list[Bound]:
    """The smallest bounds that fit into `room` when copied so often, with recursive ones unfolded."""
    allowance = min(max(room // max(copies, 1), MIN_BOUND), MAX_BOUND)
    natural = POSITIVE if side.literal & 1 else NEGATIVE

    def smallest(bounds: Iterable[Bound]) -> list[Bound]:
        usable = [bound for bound in bounds if not plain or bound.concept.shape & natural]
        usable.sort(key=lambda bound: (not bound.concept.shape & natural, bound.concept.size))
        chosen, left = [], allowance
        for bound in usable:
            if bound.concept.size <= left:
                chosen.append(bound)
                left -= bound.concept.size
        return chosen

    bounds = smallest(side.bounds)
    for _ in range(UNFOLDINGS if side.recursive else 0):
        deeper = smallest([*side.bounds, *classes.unfolded(theory, side, bounds)])
        if len(deeper) >= len(bounds):
            bounds = deeper
    return bounds


def _is_disjointness(clause: Concept) -> bool:
    return clause.kind is DISJOINT or all(map(is_exclusion, clause.disjuncts))


def _is_witnessed(
    theory: Theory, concept: Concept, literal: int, counted: set[Role], free: bool = False
) -> bool:
    """Whether the nearest quantifier above each occurrence is an existential on a role that none counts."""
    if literal not in concept.literals:
        return True
    if not concept.operands:
        return free
    if concept.kind not in (AND, OR):
        free = concept.kind is SOME and not _is_counted(theory, concept.head, counted)
    return all(_is_witnessed(theory, part, literal, counted, free) for part in concept.operands)


def _has_both_signs(concept: Concept, symbol: int) -> bool:
    """Whether some filler speaks of both X and ¬X at one element."""

    def at_root(part: Concept) -> set[int]:
        if part.kind in (AND, OR):
            return set().union(*map(at_root, part.operands))
        return set() if part.operands else set(part.literals)

    if symbol not in concept.literals or symbol + 1 not in concept.literals:
        return False
    is_mixed = {symbol, symbol + 1} <= at_root(concept)
    return is_mixed or any(_has_both_signs(part, symbol) for part in concept.operands)


def _is_counted(theory: Theory, role: Role, counted: set[Role]) -> bool:
    return any(name_of(above) in counted for above in theory.roles.supers(role))
