"""Axioms that are no class inclusion: keys, rules, role disjointness, facts about anonymous individuals.

Forgetting can substitute into these but never read a bound from them. A shell is such an axiom with
owl:Thing in place of each class expression.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.signature import rewritten

Shell = ax.LogicalAxiom
_PROPERTY_ATOMS = (rules.ObjectPropertyAtom, rules.DataPropertyAtom)


def signed_classes(axiom: ax.LogicalAxiom) -> list[tuple[ex.ClassExpression, bool]]:
    """The axiom's class expressions, each with whether it occurs negatively."""
    match axiom:
        case ax.HasKey():
            return [(axiom.expression, True)]
        case ax.ClassAssertion():
            return [(axiom.expression, False)]
        case ax.DLSafeRule():
            atoms = _signed_atoms(axiom)
            return [(atom.expression, sign) for atom, sign in atoms if isinstance(atom, rules.ClassAtom)]
    return []


def signed_properties(axiom: ax.LogicalAxiom) -> list[tuple[Any, bool]]:
    """The property expressions outside the class expressions, each with whether it occurs negatively."""
    match axiom:
        case ax.HasKey():
            return [(role, True) for role in (*axiom.object_properties, *axiom.data_properties)]
        case ax.DisjointObjectProperties() | ax.DisjointDataProperties():
            return [(role, True) for role in axiom.operands]
        case ax.AsymmetricObjectProperty():
            return [(axiom.property, True)]
        case ax.ObjectPropertyAssertion() | ax.DataPropertyAssertion():
            return [(axiom.property, False)]
        case ax.DLSafeRule():
            atoms = _signed_atoms(axiom)
            return [(atom.property, sign) for atom, sign in atoms if isinstance(atom, _PROPERTY_ATOMS)]
    return []


def filled(axiom: ax.LogicalAxiom, expressions: Iterable[ex.ClassExpression]) -> ax.LogicalAxiom:
    """The axiom with other class expressions, given in the order of `signed_classes`."""
    remaining = iter(expressions)

    def refill(atoms: tuple[rules.Atom, ...]) -> tuple[rules.Atom, ...]:
        return tuple(
            replace(atom, expression=next(remaining)) if isinstance(atom, rules.ClassAtom) else atom
            for atom in atoms
        )

    match axiom:
        case ax.HasKey():
            return ax.HasKey(next(remaining), axiom.object_properties, axiom.data_properties)
        case ax.ClassAssertion():
            return ax.ClassAssertion(next(remaining), axiom.individual)
        case ax.DLSafeRule():
            return ax.DLSafeRule(refill(axiom.body), refill(axiom.head))
    return axiom


def is_vacuous(shell: Shell, trivial: Sequence[bool]) -> bool:
    """Whether the axiom says nothing, given which of its operands are ⊤."""
    if not any(trivial):
        return False
    if not isinstance(shell, ax.DLSafeRule):
        return True
    in_body = sum(isinstance(atom, rules.ClassAtom) for atom in shell.body)
    return any(trivial[:in_body]) or sum(trivial[in_body:]) == len(shell.head)


def without_conclusions(shell: Shell, name: ex.Entity) -> Shell | None:
    """What an axiom says besides its conclusions about a property, if anything."""
    if not isinstance(shell, ax.DLSafeRule):
        return None
    about = (name, ex.inverse(name)) if isinstance(name, ex.ObjectProperty) else (name,)
    head = tuple(a for a in shell.head if not (isinstance(a, _PROPERTY_ATOMS) and a.property in about))
    return ax.DLSafeRule(shell.body, head) if head else None


def renamed(node: Any, names: Mapping[Any, Any]) -> Any:
    """A node with some entities replaced. An object property may become an inverse."""

    def replacement(part: ex.Node) -> Any:
        if isinstance(part, ex.ObjectInverseOf):
            return ex.inverse(names.get(part.property, part.property))
        return names.get(part)

    return rewritten(node, replacement)


def _signed_atoms(rule: ax.DLSafeRule) -> list[tuple[rules.Atom, bool]]:
    return [(atom, True) for atom in rule.body] + [(atom, False) for atom in rule.head]
