"""Names that can all be empty, or all universal, at once: locality, applied again as the theory shrinks."""

from ontocarve.forgetting.concepts import ALL, AND, DISJOINT, OPAQUE, OR, SOME, Concept, name_of
from ontocarve.forgetting.theory import Theory
from ontocarve.owl.expressions import Class, DataProperty


def purify(theory: Theory, sign: int) -> None:
    """Removes the most names that can all be universal (sign 0) or all be empty (sign 1).

    Each clause must then hold outright, or have only classes that this value can only help.
    """
    make = theory.make
    true = {symbol + sign for symbol in theory.remaining}
    if not sign:
        # A universal data property still needs its data ranges to be inhabited.
        true = {literal for literal in true if not isinstance(make.names[literal], DataProperty)}
    pending = dict.fromkeys(clause for literal in sorted(true) for clause in theory.with_symbol(literal & ~1))
    while pending:
        # In rounds, so that a clause with thousands of names is not read again for each of them.
        clauses, pending = pending, {}
        for clause in clauses:
            obstacles = {
                (code & ~1) + sign
                for code in clause.literals
                if code & 1 != sign or not isinstance(make.names[code & ~1], Class)
            } & true
            if obstacles and not _holds(theory, clause, true):
                true -= obstacles
                pending.update(
                    dict.fromkeys(c for literal in obstacles for c in theory.with_literal(literal))
                )
    touched = {c: theory.clauses[c] for literal in sorted(true) for c in theory.occurrences[literal]}
    values = dict.fromkeys(true, make.top)
    theory.replace(
        sorted(literal & ~1 for literal in true),
        [(make.substituted(c, values), used) for c, used in touched.items() if not _holds(theory, c, true)],
    )


def _holds(theory: Theory, concept: Concept, true: set[int]) -> bool:
    kind = concept.kind
    if kind is AND:
        return all(_holds(theory, part, true) for part in concept.operands)
    if kind is OR:
        return any(_holds(theory, part, true) for part in concept.operands)
    if kind is DISJOINT:
        return sum(not _holds(theory, part, true) for part in concept.operands) <= 1
    if kind is OPAQUE:
        return False
    if kind in (SOME, ALL):
        symbol = theory.make.symbol(name_of(concept.head))
        if kind is ALL:
            return (symbol is not None and symbol + 1 in true) or _holds(theory, concept.filler, true)
        return symbol in true and concept.number == 1 and _holds(theory, concept.filler, true)
    return not true.isdisjoint(concept.literals)
