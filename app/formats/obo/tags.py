"""What OBO's tags stand for in OWL, after section 5 of the OBO 1.4 specification."""

from enum import StrEnum

from ontocarve.owl import axioms as ax
from ontocarve.owl.vocabulary import COMMENT, DEPRECATED, IN_SUBSET, LABEL, OBO, OBO_IN_OWL, REPLACED_BY

DEFINITION = OBO + "IAO_0000115"
REVERSIBLE_CHAIN = OBO + "IAO_isReversiblePropertyChain"
VIEW_TAG = "logical-definition-view-relation"

LABELLED_TAGS = {
    "def": (DEFINITION, "definition"),
    "expand_expression_to": (OBO + "IAO_0000424", "expand expression to"),
    "expand_assertion_to": (OBO + "IAO_0000425", "expand assertion to"),
    "is_anti_symmetric": (OBO + "IAO_0000427", "antisymmetric property"),
    "replaced_by": (REPLACED_BY, "term replaced by"),
    "subset": (IN_SUBSET, "in_subset"),
    "format-version": (OBO_IN_OWL + "hasOBOFormatVersion", "has_obo_format_version"),
    "namespace": (OBO_IN_OWL + "hasOBONamespace", "has_obo_namespace"),
    "xref": (OBO_IN_OWL + "hasDbXref", "database_cross_reference"),
    "alt_id": (OBO_IN_OWL + "hasAlternativeId", "has_alternative_id"),
    "scope": (OBO_IN_OWL + "hasScope", "has_scope"),
    "BROAD": (OBO_IN_OWL + "hasBroadSynonym", "has_broad_synonym"),
    "NARROW": (OBO_IN_OWL + "hasNarrowSynonym", "has_narrow_synonym"),
    "EXACT": (OBO_IN_OWL + "hasExactSynonym", "has_exact_synonym"),
    "RELATED": (OBO_IN_OWL + "hasRelatedSynonym", "has_related_synonym"),
    "has_synonym_type": (OBO_IN_OWL + "hasSynonymType", "has_synonym_type"),
    "subsetdef": (OBO_IN_OWL + "SubsetProperty", "subset_property"),
    "synonymtypedef": (OBO_IN_OWL + "SynonymTypeProperty", "synonym_type_property"),
    "namespace-id-rule": (OBO_IN_OWL + "NamespaceIdRule", "namespace-id-rule"),
} | {
    tag: (OBO_IN_OWL + tag, tag)
    for tag in (
        *("shorthand", "consider", VIEW_TAG, "treat-xrefs-as-is_a", "treat-xrefs-as-has-subclass"),
        *("treat-xrefs-as-relationship", "treat-xrefs-as-equivalent", "treat-xrefs-as-genus-differentia"),
        "treat-xrefs-as-reverse-genus-differentia",
    )
}
"""Tag to its annotation property, and the label that OWL API gives that property."""

TAG_IRIS = {"name": LABEL, "comment": COMMENT, "is_obsolete": DEPRECATED} | {
    tag: iri for tag, (iri, _) in LABELLED_TAGS.items()
}
SCOPES = ("EXACT", "NARROW", "BROAD", "RELATED")
CHARACTERISTICS: dict[str, type[ax.ObjectPropertyCharacteristic]] = {
    "is_transitive": ax.TransitiveObjectProperty,
    "is_reflexive": ax.ReflexiveObjectProperty,
    "is_symmetric": ax.SymmetricObjectProperty,
    "is_asymmetric": ax.AsymmetricObjectProperty,
    "is_functional": ax.FunctionalObjectProperty,
    "is_inverse_functional": ax.InverseFunctionalObjectProperty,
}
SUCCESSOR_TAGS = ("replaced_by", "consider")
BOOLEAN_TAGS = (
    *("is_obsolete", "is_anonymous", "builtin", "is_cyclic", "is_anti_symmetric"),
    *("is_metadata_tag", "is_class_level", *CHARACTERISTICS),
)
LOGICAL_QUALIFIERS = frozenset(
    ("gci_relation", "gci_filler", "cardinality", "minCardinality", "maxCardinality", "all_some", "all_only")
)
FORMER_TAGS = {
    "xref_analog": "xref",
    "xref_unknown": "xref",
    "xref_unk": "xref",
    "use_term": "consider",
    "inverse_of_on_instance_level": "inverse_of",
    "instance_level_is_transitive": "is_transitive",
    "is_class_level_tag": "is_class_level",
}


class Implied(StrEnum):
    """The kinds of axiom that a reader adds to an OBO file, whether or not its ontology had them."""

    DECLARATIONS = "declarations"
    IDS = "ids"
    ALTERNATIVE_IDS = "alternative-ids"
    TAG_DECLARATIONS = "tag-declarations"
    TAG_LABELS = "tag-labels"
    FORMAT_VERSION = "format-version"
    PLAIN_COPIES = "plain-copies"
    """Clauses that repeat an axiom of `owl-axioms` without its language or some of its annotations."""


UNDESCRIBED = "! no description"
UNDEFINED = "! used but not defined"
"""These comments mark a subsetdef or synonymtypedef that was added only because strict readers need it."""
REMARK = "Written by Ontocarve"
NOT_IMPLIED = "! not implied:"
"""Starts a comment that names the kinds of `Implied` which the written ontology did not have.

It ends a line `remark: REMARK`, since fastobo refuses a comment on a line of its own.
"""


def tag_iri(tag: str) -> str:
    return TAG_IRIS.get(tag) or OBO_IN_OWL + tag
