"""Namespaces, and the IRIs that the service gives a meaning to."""

OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
DC = "http://purl.org/dc/elements/1.1/"
DCTERMS = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
SWRL = "http://www.w3.org/2003/11/swrl#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
ISO_THES = "http://purl.org/iso25964/skos-thes#"
SNOMED = "http://snomed.info/id/"

STANDARD_PREFIXES = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}

XSD_STRING = XSD + "string"
XSD_BOOLEAN = XSD + "boolean"
_FINITE = "boolean double float long int short byte unsignedLong unsignedInt unsignedShort unsignedByte"
_INFINITE = """decimal integer nonNegativeInteger nonPositiveInteger positiveInteger negativeInteger string
normalizedString token language Name NCName NMTOKEN hexBinary base64Binary anyURI dateTime dateTimeStamp"""
INFINITE_DATATYPES = {XSD + name for name in _INFINITE.split()} | {
    *(OWL + "real", OWL + "rational", RDF + "PlainLiteral", RDF + "XMLLiteral", RDFS + "Literal")
}
DATATYPE_MAP = INFINITE_DATATYPES | {XSD + name for name in _FINITE.split()}
"""The datatypes that OWL 2 gives a meaning to."""

LABEL = RDFS + "label"
COMMENT = RDFS + "comment"
DEPRECATED = OWL + "deprecated"
REPLACED_BY = OBO + "IAO_0100001"
REPLACING_PROPERTIES = (REPLACED_BY, DCTERMS + "isReplacedBy")
CONSIDER = OBO_IN_OWL + "consider"
ALTERNATIVE_ID = OBO_IN_OWL + "hasAlternativeId"
OBSOLESCENCE_REASON = OBO + "IAO_0000231"
TERMS_MERGED = OBO + "IAO_0000227"
IN_SUBSET = OBO_IN_OWL + "inSubset"

# Best first. SNOMED CT has both of the first two: its fully specified name is the unambiguous one.
LABEL_PROPERTIES = (
    LABEL,
    SKOS + "prefLabel",
    OBO + "IAO_0000111",
    "http://schema.org/name",
    "https://schema.org/name",
    DCTERMS + "title",
)
CODE_PROPERTIES = (SKOS + "notation", ALTERNATIVE_ID)
EXACT_SYNONYM_PROPERTIES = (
    OBO_IN_OWL + "hasExactSynonym",
    SKOS + "altLabel",
    OBO + "IAO_0000118",
    OBO_IN_OWL + "hasSynonym",
    "http://semanticscience.org/resource/hasSynonym",
    "http://www.ebi.ac.uk/efo/alternative_term",
    "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#P90",
)
SYNONYM_PROPERTIES = (
    *EXACT_SYNONYM_PROPERTIES,
    OBO_IN_OWL + "hasNarrowSynonym",
    OBO_IN_OWL + "hasBroadSynonym",
    OBO_IN_OWL + "hasRelatedSynonym",
    SKOS + "hiddenLabel",
)
DEFINITION_PROPERTIES = (
    OBO + "IAO_0000115",
    SKOS + "definition",
    OBO_IN_OWL + "hasDefinition",
    "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#P97",
    DCTERMS + "description",
    DC + "description",
    COMMENT,
)
# ISO 25964 tells three sorts of broader concept apart.
_SORTS = ("Generic", "Partitive", "Instantial")
BROADER_PROPERTIES = (SKOS + "broader", *(f"{ISO_THES}broader{sort}" for sort in _SORTS))
NARROWER_PROPERTIES = (SKOS + "narrower", *(f"{ISO_THES}narrower{sort}" for sort in _SORTS))


def is_reserved(iri: str) -> bool:
    """Whether the IRI is in OWL's reserved vocabulary."""
    return iri.startswith((OWL, RDF, RDFS, XSD))
