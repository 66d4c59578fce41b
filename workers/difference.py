"""Finds the logical difference between two uploads, in both directions."""

from functools import partial

from ontocarve.distance.features import shown
from ontocarve.extraction.modules import ids_of_iris
from ontocarve.extraction.properties import with_properties
from ontocarve.owl.expressions import Class, DataProperty, Entity, NamedIndividual, ObjectProperty
from ontocarve.owl.progress import within
from ontocarve.owl.stored import StoredOntology
from ontocarve.reasoning.hermit import Reasoner
from ontocarve.store.fragments import locality_index
from ontocarve.store.ontologies import open_ontology
from ontocarve.store.reports import listed, save_report, tally
from ontocarve.store.resources import Json
from ontocarve.verification.checks import Side
from ontocarve.verification.difference import difference
from ontocarve.workers.job import Job

_FORGETTABLE = (Class, ObjectProperty, DataProperty)


def run(job: Job) -> Json:
    ontologies = [job.ontology, open_ontology(job.store, job.parameters["other"]["id"])]
    terms = _terms([each.stored for each in ontologies], job.parameters)
    names = terms.union(*(_entities(each.stored, NamedIndividual) for each in ontologies))
    report: Json = {}
    with Reasoner.within(job.parameters["time_limit"], job.store.settings.job_memory_mb) as reasoner:
        sides = [Side(each.opened(locality_index), reasoner) for each in ontologies]
        for place, direction in enumerate(("only_here", "only_in_other")):
            with reasoner.share_of_time((place + 1) / 2):
                progress = within(job.progress, place / 2, (place + 1) / 2)
                found = difference(sides[place], sides[1 - place], names, progress)
            show = partial(
                listed, show=partial(shown, ontologies[place].terms), limit=job.parameters["limit"]
            )
            report[direction] = {
                "differs": found.exists.value,
                "completeness": found.completeness,
                "total": len(found.witnesses),
                "witnesses": show(found.witnesses),
                "undetermined": show(found.undetermined),
                "checks": [tally(name, check) for name, check in found.checks.items()],
            }
    save_report(job.folder, report | {"limitations": list(sides[0].limitations | sides[1].limitations)})
    verdicts = {direction["differs"] for direction in report.values()}
    differs = next(verdict for verdict in ("proved", "undetermined", "refuted") if verdict in verdicts)
    return {"differs": differs, "signature_size": len(terms)}


def _terms(both: list[StoredOntology], parameters: Json) -> set[Entity]:
    """The given terms with their properties, or else every class and property that the uploads share."""
    if parameters["terms"] is None:
        first, second = (_entities(stored, *_FORGETTABLE) for stored in both)
        return first & second
    return {
        entity
        for stored in both
        for i in with_properties(
            stored, ids_of_iris(stored, parameters["terms"]), parameters["properties"]
        ).tolist()
        if isinstance(entity := stored.entity(i), _FORGETTABLE)
    }


def _entities(stored: StoredOntology, *kinds: type[Entity]) -> set[Entity]:
    return {stored.entity(i) for kind in kinds for i in stored.ids_of(kind).tolist()}
