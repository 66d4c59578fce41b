"""The axioms to show for a theory: nothing twice, and equivalences in one piece."""

from collections.abc import Iterator

from ontocarve.forgetting.concepts import INCLUSION, Concept
from ontocarve.forgetting.hierarchies import Sources
from ontocarve.forgetting.redundancy import definition
from ontocarve.forgetting.rendering import Renderer
from ontocarve.forgetting.theory import Theory, as_edge, clauses_of
from ontocarve.owl import axioms as ax
from ontocarve.owl.expressions import DataProperty, ObjectInverseOf


def derived_axioms(theory: Theory) -> Iterator[tuple[ax.LogicalAxiom, Sources]]:
    """Axioms for all that the theory says beyond its verbatim clauses."""
    make, renderer = theory.make, Renderer(theory.make)
    facts = {
        clause: sources
        for clause, sources in theory.facts()
        if clause not in theory.verbatim and (clause in theory.clauses or not _is_shortcut(theory, clause))
    }
    for clause in [clause for clause in theory.clauses if clause in facts]:
        if clause not in facts:
            continue
        if clause.kind is INCLUSION:
            yield from _role_equivalence(theory, clause, facts)
        elif defined := _defined_class(theory, clause):
            literal, sources = defined
            rest = make.without(clause, literal)
            name, meaning = (
                (literal, make.negation(rest)) if literal.is_class else (make.negation(literal), rest)
            )
            for half in (clause, *clauses_of(make, make.either(make.negation(literal), make.negation(rest)))):
                facts.pop(half, None)
            yield ax.EquivalentClasses((name.head, renderer.expression(meaning))), sources
    for clause, sources in facts.items():
        for axiom in renderer.axioms(clause):
            yield axiom, sources


def _is_shortcut(theory: Theory, clause: Concept) -> bool:
    edge = as_edge(theory.make, clause)
    return edge is not None and theory.taxonomy.is_shortcut(*edge)


def _defined_class(theory: Theory, clause: Concept) -> tuple[Concept, Sources] | None:
    """The class literal that a clause is half the definition of."""
    names = [part for part in clause.disjuncts if part.is_class]
    negated = [part for part in clause.disjuncts if part.is_negated_class]
    for candidates in (names, negated) if len(clause.disjuncts) > 1 else ():
        if len(candidates) == 1 and (sources := definition(theory, clause, candidates[0])) is not None:
            return candidates[0], sources
    return None


def _role_equivalence(
    theory: Theory, clause: Concept, facts: dict[Concept, Sources]
) -> Iterator[tuple[ax.LogicalAxiom, Sources]]:
    chain, role = clause.head
    if len(chain) != 1 or (back := theory.make.inclusion((role,), chain[0])) is clause or back not in facts:
        return
    sources = facts.pop(clause) | facts.pop(back)
    if isinstance(role, DataProperty):
        yield ax.EquivalentDataProperties((chain[0], role)), sources
    elif isinstance(chain[0], ObjectInverseOf):
        yield ax.InverseObjectProperties((chain[0].property, role)), sources
    else:
        yield ax.EquivalentObjectProperties((chain[0], role)), sources
