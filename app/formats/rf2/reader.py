"""A release as one ontology: the OWL reference sets give its logic, and descriptions its annotations."""

from collections.abc import Iterator, Sequence
from itertools import islice
from zipfile import ZipFile

from ontocarve.formats import functional
from ontocarve.formats.context import Context
from ontocarve.formats.rf2 import descriptions
from ontocarve.formats.rf2.tables import Release, Row, Table, row_error
from ontocarve.owl.axioms import AnnotationAssertion, Axiom, Declaration
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import AnnotationProperty, Class, Entity
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import signature
from ontocarve.owl.vocabulary import CONSIDER, REPLACED_BY, SKOS, SNOMED

ROOT = "138875005"
AXIOM_REFSET = "733073007"
ONTOLOGY_REFSET = "762103008"
INTERNATIONAL_EDITION = "http://snomed.info/sct/900000000000207008"

_DEFAULT_PREFIX = f"Prefix(:=<{SNOMED}>)"
_AXIOMS_PER_PARSE = 50_000
_ASSOCIATIONS = {
    "900000000000526001": REPLACED_BY,  # REPLACED BY
    "900000000000527005": REPLACED_BY,  # SAME AS
    "900000000000523009": CONSIDER,  # POSSIBLY EQUIVALENT TO
    "900000000000528000": CONSIDER,  # WAS A
    "900000000000529008": CONSIDER,  # SIMILAR TO
    "900000000000530003": CONSIDER,  # ALTERNATIVE
    "1186921001": CONSIDER,  # POSSIBLY REPLACED BY
    "1186924009": CONSIDER,  # PARTIALLY EQUIVALENT TO
}
"""The historical association refsets that lead from an inactive concept to its successors."""


class _Concepts:
    def __init__(self, release: Release) -> None:
        self.active: dict[str, str] = {}
        """Id to IRI."""
        self.inactive: set[str] = set()
        for _, _, (id, _, active, _, _) in release.rows(Table.CONCEPTS, active=None):
            if active == "1":
                self.active[id] = SNOMED + id
            else:
                self.inactive.add(id)

    def iri(self, id: str) -> str | None:
        """None for an inactive concept. An extension also speaks of concepts that it does not list."""
        return self.active.get(id) or (None if id in self.inactive else SNOMED + id)


def read(packages: Sequence[ZipFile], context: Context) -> Ontology:
    release = Release(packages, context)
    concepts = _Concepts(release)
    if not concepts.active and not concepts.inactive and not release.is_extension:
        raise InputError("unusable_release", "The zip has no RF2 concept file with a concept.")
    header, axioms = _logic(release, concepts, context)
    axioms += map(Declaration, _entities(axioms, concepts, context))
    axioms += descriptions.annotations(release, concepts.iri)
    axioms += _successors(release, concepts)
    _keep_simple_refsets(release, concepts, context)
    is_edition = ROOT in concepts.active
    iri = header.iri if header.iri not in (None, INTERNATIONAL_EDITION) else None
    iri = iri or (INTERNATIONAL_EDITION if is_edition else None)
    return Ontology(
        iri=iri,
        version_iri=header.version_iri or (f"{iri}/version/{release.date}" if iri and release.date else None),
        # An extension alone lacks most of its concepts' axioms, just as a file does without its import.
        imports=() if is_edition else header.imports or (INTERNATIONAL_EDITION,),
        annotations=header.annotations,
        axioms=axioms,
        prefixes=header.prefixes | {"skos": SKOS},
    )


def _logic(release: Release, concepts: _Concepts, context: Context) -> tuple[Ontology, list[Axiom]]:
    headers: list[Row] = []
    stated: list[Row] = []
    undefined = concepts.active.keys() - {ROOT}
    for name, line, (*_, refset, concept, expression) in release.rows(Table.OWL_EXPRESSIONS):
        if refset == ONTOLOGY_REFSET:
            headers.append((name, line, [expression]))
        elif refset != AXIOM_REFSET:
            context.warn("unread_refset", "Only the OWL axiom and ontology refsets were read.", refset)
        elif concept in concepts.inactive:
            context.warn("inactive_concept", "Active axioms of inactive concepts were left out.", concept)
        else:
            stated.append((name, line, [expression]))
            undefined.discard(concept)
    if 2 * len(undefined) > len(concepts.active):
        raise InputError(
            "unusable_release",
            f"{len(undefined):,} of {len(concepts.active):,} active concepts have no OWL axiom."
            " Upload a release from July 2019 or later, or convert this one with the SNOMED OWL Toolkit.",
        )
    for concept in sorted(undefined):
        context.warn("concept_without_axiom", "Active concepts have no row in the OWL axiom refset.", concept)
    prefixes = [row for row in headers if row[2][0].lstrip().startswith("Prefix")]
    for row in prefixes:
        _parsed(f"{row[2][0]} Ontology()", row)
    preamble = " ".join([_DEFAULT_PREFIX, *(text for _, _, (text,) in prefixes)])
    named = [
        _parsed(f"{preamble} {row[2][0]}", row)
        for row in headers
        if not row[2][0].lstrip().startswith("Prefix")
    ]
    # An edition may leave the International Edition's header active beside its own.
    own = (header for header in named if header.iri != INTERNATIONAL_EDITION)
    header = next(own, None) or next(iter(named), None) or functional.parse(f"{preamble} Ontology()")
    return header, list(_axioms(stated, preamble))


def _axioms(rows: Sequence[Row], preamble: str) -> Iterator[Axiom]:
    unread = iter(rows)
    while batch := list(islice(unread, _AXIOMS_PER_PARSE)):
        try:
            axioms = functional.parse(
                "\n".join([preamble, "Ontology(", *(text for _, _, (text,) in batch), ")"])
            ).axioms
        except InputError:
            axioms = []
        # Row by row is slower, but finds the row at fault.
        yield from axioms if len(axioms) == len(batch) else (_axiom(row, preamble) for row in batch)


def _axiom(row: Row, preamble: str) -> Axiom:
    name, line, (text,) = row
    axioms = _parsed(f"{preamble} Ontology({text}\n)", row).axioms
    if len(axioms) != 1:
        raise row_error(name, line, f"the row holds {len(axioms)} axioms, not one")
    return axioms[0]


def _parsed(document: str, row: Row) -> Ontology:
    try:
        return functional.parse(document)
    except InputError as error:
        cause = error.detail.partition(": ")[2].rstrip(".")
        raise row_error(row[0], row[1], f"in its OWL expression, {cause}", error.code) from error


def _entities(axioms: Sequence[Axiom], concepts: _Concepts, context: Context) -> list[Entity]:
    """A concept is a class unless the axioms use it only as a property."""
    used = {entity for entity in signature(axioms) if not entity.built_in}
    used_iris, active = {entity.iri for entity in used}, set(concepts.active.values())
    if ROOT in concepts.active:
        for iri in sorted(used_iris - active):
            context.warn("unlisted_concept", "Axioms mention concepts that are inactive or not listed.", iri)
    texts = (descriptions.PREFERRED_LABEL, descriptions.OTHER_LABEL, descriptions.DEFINITION)
    return sorted((*used, *map(Class, active - used_iris), *texts), key=repr)


def _successors(release: Release, concepts: _Concepts) -> list[Axiom]:
    """Annotations on the IRIs of inactive concepts. These stay undeclared, so they are no terms."""
    found = [
        AnnotationAssertion(AnnotationProperty(_ASSOCIATIONS[refset]), SNOMED + inactive, SNOMED + target)
        for _, _, (*_, refset, inactive, target) in release.rows(Table.ASSOCIATIONS)
        if refset in _ASSOCIATIONS and inactive in concepts.inactive
    ]
    return [*map(Declaration, sorted({each.property for each in found}, key=repr)), *found]


def _keep_simple_refsets(release: Release, concepts: _Concepts, context: Context) -> None:
    members: dict[str, set[str]] = {}
    for _, _, (*_, refset, component) in release.rows(Table.SIMPLE_REFSETS):
        # The digit before the check digit is 0 in a concept's id; a refset may list descriptions too.
        if component[-2:-1] == "0" and (iri := concepts.iri(component)):
            members.setdefault(refset, set()).add(iri)
    context.term_sets.update({refset: sorted(iris) for refset, iris in sorted(members.items())})
