"""Finds the logical difference between two uploads, in both directions."""

from ontocarve.extraction.options import Properties
from ontocarve.extraction.properties import with_properties
from ontocarve.operations.axioms import written
from ontocarve.operations.builds.verification import tally
from ontocarve.operations.products import Build
from ontocarve.operations.verification import DifferenceFindings, DifferenceReport, Direction
from ontocarve.owl.expressions import Class, DataProperty, Entity, NamedIndividual, ObjectProperty
from ontocarve.owl.progress import within
from ontocarve.owl.stored import StoredOntology
from ontocarve.verification.checks import Side
from ontocarve.verification.difference import difference

_FORGETTABLE = (Class, ObjectProperty, DataProperty)


def build(work: Build) -> DifferenceFindings:
    parameters = work.parameters
    ontologies, limit = [work.ontology, work.ontology.other(parameters["other"]["id"])], parameters["limit"]
    terms = _terms([each.stored for each in ontologies], parameters["terms"], parameters["properties"])
    names = terms.union(*(_entities(each.stored, NamedIndividual) for each in ontologies))
    report = {}
    with work.reasoner() as reasoner:
        sides = [Side(each.index, reasoner) for each in ontologies]
        for place, direction in enumerate(("only_here", "only_in_other")):
            with reasoner.share_of_time((place + 1) / 2):
                progress = within(work.progress, place / 2, (place + 1) / 2)
                found = difference(sides[place], sides[1 - place], names, progress)
            report[direction] = Direction(
                differs=found.exists.value,
                completeness=found.completeness,
                total=len(found.witnesses),
                witnesses=written(ontologies[place], found.witnesses[:limit]),
                undetermined=written(ontologies[place], found.undetermined[:limit]),
                checks=[tally(name, check) for name, check in found.checks.items()],
            )
    work.report(DifferenceReport(**report, limitations=list(sides[0].limitations | sides[1].limitations)))
    differs = min((each.differs for each in report.values()), key=("proved", "undetermined", "refuted").index)
    return DifferenceFindings(differs=differs, signature_size=len(terms))


def _terms(both: list[StoredOntology], iris: list[str] | None, properties: Properties) -> set[Entity]:
    """The given terms with their properties, or else every class and property that the uploads share."""
    if iris is None:
        first, second = (_entities(stored, *_FORGETTABLE) for stored in both)
        return first & second
    return {
        entity
        for stored in both
        for i in with_properties(stored, stored.with_iris(iris), properties).tolist()
        if isinstance(entity := stored.entity(i), _FORGETTABLE)
    }


def _entities(stored: StoredOntology, *kinds: type[Entity]) -> set[Entity]:
    return {stored.entity(i) for kind in kinds for i in stored.ids_of(kind).tolist()}
