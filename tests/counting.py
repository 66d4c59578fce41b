"""Counts from axioms in memory, to compare the stored ones with."""

from collections.abc import Sequence

from ontocarve.owl.axioms import Axiom, LogicalAxiom, bare
from ontocarve.owl.signature import COUNTED_TYPES, signature


def counts(axioms: Sequence[Axiom]) -> dict[str, int]:
    """Entities by kind, built-in ones left out, and distinct logical axioms ignoring their annotations."""
    types = [type(entity) for entity in signature(axioms) if not entity.built_in]
    logical = {bare(axiom) for axiom in axioms if isinstance(axiom, LogicalAxiom)}
    return {name: types.count(kind) for name, kind in COUNTED_TYPES.items()} | {
        "logical_axioms": len(logical)
    }
