"""Descriptions as annotations, under the properties that SNOMED CT's own OWL files use."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from sys import intern

from ontocarve.formats.rf2.tables import Release, Table
from ontocarve.owl.axioms import AnnotationAssertion
from ontocarve.owl.expressions import AnnotationProperty, Literal
from ontocarve.owl.vocabulary import LABEL, SKOS, XSD_STRING

FULLY_SPECIFIED_NAME = "900000000000003001"
SYNONYM = "900000000000013009"
TEXT_DEFINITION = "900000000000550004"
PREFERRED = "900000000000548007"
US_ENGLISH = "900000000000509007"
GB_ENGLISH = "900000000000508004"

PREFERRED_LABEL = AnnotationProperty(SKOS + "prefLabel")
OTHER_LABEL = AnnotationProperty(SKOS + "altLabel")
DEFINITION = AnnotationProperty(SKOS + "definition")

_PROPERTIES = {FULLY_SPECIFIED_NAME: AnnotationProperty(LABEL), TEXT_DEFINITION: DEFINITION}
_DIALECT_BITS = {US_ENGLISH: 1, GB_ENGLISH: 2}
_DIALECT_TAGS = {1: "en-us", 2: "en-gb"}


def annotations(release: Release, subject: Callable[[str], str | None]) -> Iterator[AnnotationAssertion]:
    """One for each active description. `subject` gives a concept's IRI, or None if it is inactive."""
    preferred = _preferred(release)
    for _, _, (id, _, _, _, concept, language, type_id, term, _) in release.rows(Table.DESCRIPTIONS):
        if iri := subject(concept):
            dialects = preferred.pop(id, None)
            property = _PROPERTIES.get(type_id, OTHER_LABEL if dialects is None else PREFERRED_LABEL)
            tag = _DIALECT_TAGS.get(dialects or 0) or intern(language.lower())
            yield AnnotationAssertion(property, iri, Literal(term, XSD_STRING, tag))


def _preferred(release: Release) -> dict[str, int]:
    """The descriptions that any language refset prefers, each with the bits of the English ones that do."""
    dialects: defaultdict[str, int] = defaultdict(int)
    for _, _, (*_, refset, description, acceptability) in release.rows(Table.LANGUAGES):
        if acceptability == PREFERRED:
            dialects[description] |= _DIALECT_BITS.get(refset, 0)
    return dialects
