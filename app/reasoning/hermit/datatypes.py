"""The datatypes that OWL 2 gives a meaning to. HermiT takes any other for an unknown set of values."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.expressions import Datatype, DatatypeRestriction, Literal, Node
from ontocarve.owl.signature import parts
from ontocarve.owl.vocabulary import DATATYPE_MAP

_CALENDAR = re.compile(r"-?\d{4}(-\d\d){0,2}")
"""Years, months and days with no time zone. Two such spellings never mean one value."""
_COUNTING = (ex.DataAllValuesFrom, ex.DataCardinality, ax.DisjointDataProperties, ax.HasKey, ax.DLSafeRule)


def is_opaque(node: object) -> bool:
    return isinstance(node, Literal) and node.datatype not in DATATYPE_MAP


def doubtful_literals(axioms: Iterable[ax.Axiom], questions: Sequence[ax.Axiom] = ()) -> str | None:
    """Why HermiT may miss a consequence of the axioms' opaque literals.

    It is told that equal spellings are equal. It knows neither which other spellings are, nor, inside a class
    expression, that a literal is just one value.
    """
    literals: set[Literal] = set()
    compared: set[Literal] = set()
    counts = has_key = False
    for axiom in (*axioms, *questions):
        inside = list(parts(axiom))
        own = {part for part in inside if isinstance(part, Literal) and is_opaque(part)}
        literals |= own
        compared |= set() if isinstance(axiom, ax.DataPropertyAssertion) and axiom not in questions else own
        counts = counts or any(isinstance(part, _COUNTING) for part in inside)
        counts = counts or (bool(own) and any(isinstance(part, ex.DataOneOf) for part in inside))
        has_key = has_key or isinstance(axiom, ax.HasKey)
    spellings = Counter(literal.datatype for literal in literals)
    unclear = {
        each.datatype
        for each in literals
        if spellings[each.datatype] > 1 and not _CALENDAR.fullmatch(each.text)
    }
    doubtful = {each.datatype for each in compared if counts or each.datatype in unclear}
    if doubtful := doubtful | (unclear if has_key else set()):
        return f"HermiT cannot fully compare the values of {', '.join(sorted(doubtful))}, which OWL 2 lacks."
    return None


def opaque_datatypes(nodes: Iterable[Node]) -> list[str]:
    used, defined = set(), set()
    for part in parts(*nodes):
        match part:
            case Datatype(iri) | Literal(_, iri):
                used.add(iri)
            case ax.DatatypeDefinition(datatype):
                defined.add(datatype.iri)
    return sorted(used - defined - DATATYPE_MAP)


def unsupported_facet(node: Node) -> str | None:
    """Why the node cannot be decided, if it narrows a datatype that HermiT has no values for."""
    for part in parts(node):
        if isinstance(part, DatatypeRestriction) and part.datatype.iri not in DATATYPE_MAP:
            return f"{part.datatype.iri} is not an OWL 2 datatype, so its facets cannot be evaluated."
    return None
