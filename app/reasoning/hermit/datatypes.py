"""The datatypes that OWL 2 gives a meaning to. HermiT takes any other for an unknown set of values."""

from collections.abc import Iterable

from ontocarve.owl.axioms import DatatypeDefinition
from ontocarve.owl.expressions import Datatype, DatatypeRestriction, Literal, Node
from ontocarve.owl.signature import parts
from ontocarve.owl.vocabulary import OWL, RDF, RDFS, XSD

_XSD_NAMES = """decimal integer nonNegativeInteger nonPositiveInteger positiveInteger negativeInteger long int
short byte unsignedLong unsignedInt unsignedShort unsignedByte double float string normalizedString token
language Name NCName NMTOKEN boolean hexBinary base64Binary anyURI dateTime dateTimeStamp"""
DATATYPE_MAP = {XSD + name for name in _XSD_NAMES.split()} | {
    *(OWL + "real", OWL + "rational", RDF + "PlainLiteral", RDF + "XMLLiteral", RDFS + "Literal")
}


def opaque_datatypes(nodes: Iterable[Node]) -> list[str]:
    used, defined = set(), set()
    for part in parts(*nodes):
        match part:
            case Datatype(iri) | Literal(_, iri):
                used.add(iri)
            case DatatypeDefinition(datatype):
                defined.add(datatype.iri)
    return sorted(used - defined - DATATYPE_MAP)


def unsupported_facet(node: Node) -> str | None:
    """Why the node cannot be decided, if it narrows a datatype that HermiT has no values for."""
    for part in parts(node):
        if isinstance(part, DatatypeRestriction) and part.datatype.iri not in DATATYPE_MAP:
            return f"{part.datatype.iri} is not an OWL 2 datatype, so its facets cannot be evaluated."
    return None
