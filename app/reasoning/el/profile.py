"""The part of OWL 2 EL that every reasoner for it reads."""

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.signature import parts

_EL_PARTS = (
    *(
        ex.Entity,
        ex.Literal,
        ex.ObjectIntersectionOf,
        ex.ObjectSomeValuesFrom,
        ex.ObjectHasValue,
        ex.DataHasValue,
    ),
    *(
        ax.SubClassOf,
        ax.EquivalentClasses,
        ax.DisjointClasses,
        ax.ObjectPropertyDomain,
        ax.ObjectPropertyRange,
    ),
    *(
        ax.SubObjectPropertyOf,
        ax.ObjectPropertyChain,
        ax.EquivalentObjectProperties,
        ax.TransitiveObjectProperty,
    ),
    *(ax.ReflexiveObjectProperty, ax.ClassAssertion, ax.ObjectPropertyAssertion, ax.DataPropertyAssertion),
    *(ax.SameIndividual, ax.DifferentIndividuals),
)


def is_plain_el(node: ex.Node) -> bool:
    """For an expression, or an axiom with no annotation."""
    return all(isinstance(part, _EL_PARTS) and part != ex.TOP_OBJECT_PROPERTY for part in parts(node))
