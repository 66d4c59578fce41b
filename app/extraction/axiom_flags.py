"""What extraction must know of an axiom without decoding it."""

from ontocarve.extraction.grammar import BOTTOM
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.signature import parts

ASSERTION = 1
SAME = 2
DIFFERENT = 4
IDENTIFYING = 8
"""It can force two elements to be one through a name: it has a nominal, or is a key or a rule."""
UNIVERSAL = 16
"""It may fail at a new element that is in no class and has no property."""
IMPORTED = 32
"""The root document does not state it."""

_IDENTIFYING = (ex.ObjectOneOf, ex.ObjectHasValue, ax.HasKey, ax.DLSafeRule)


def traits_of(axiom: ax.LogicalAxiom) -> int:
    """All but `IMPORTED`, which does not follow from the axiom."""
    inside = list(parts(axiom))
    assertion = isinstance(axiom, ax.Assertion | ax.SameIndividual | ax.DifferentIndividuals)
    universal = ex.TOP_OBJECT_PROPERTY in inside or (not assertion and _binds_new_elements(axiom))
    return (
        ASSERTION * assertion
        | SAME * isinstance(axiom, ax.SameIndividual)
        | DIFFERENT * isinstance(axiom, ax.DifferentIndividuals)
        | IDENTIFYING * any(isinstance(part, _IDENTIFYING) for part in inside)
        | UNIVERSAL * universal
    )


def _binds_new_elements(axiom: ax.LogicalAxiom) -> bool:
    """Whether it is not ⊥-local for the empty signature, given that no nominal holds a new element."""
    match axiom:
        case ax.SubClassOf(ex.ObjectOneOf()):
            return False
        case ax.EquivalentClasses(sides):
            plain = tuple(ex.NOTHING if isinstance(side, ex.ObjectOneOf) else side for side in sides)
            return BOTTOM.non_local(ax.EquivalentClasses(plain)) is True
    return BOTTOM.non_local(axiom) is True
