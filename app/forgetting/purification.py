"""Names that can all be empty, or all universal, at once: locality, applied again as the theory shrinks."""

from ontocarve.forgetting.concepts import ALL, AND, DISJOINT, OPAQUE, OR, SOME, Concept, name_of
from ontocarve.forgetting.theory import Theory
from ontocarve.owl.expressions import DataProperty


def jointly_pure(theory: Theory, sign: int) -> list[int]:
    """The most names whose clauses all hold if each is universal (sign 0) or each is empty (sign 1)."""
    true = {symbol + sign for symbol in theory.remaining}
    if not sign:
        # A universal data property still needs its data ranges to be inhabited.
        true = {literal for literal in true if not isinstance(theory.make.names[literal], DataProperty)}
    pending = {clause: None for literal in sorted(true) for clause in theory.with_symbol(literal & ~1)}
    while pending:
        clause, _ = pending.popitem()
        if not _holds(theory, clause, true):
            for literal in {(code & ~1) + sign for code in clause.literals} & true:
                true.remove(literal)
                pending.update(dict.fromkeys(theory.with_literal(literal)))
    return sorted(literal & ~1 for literal in true)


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
