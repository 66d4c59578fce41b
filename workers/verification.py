"""Checks a fragment against its source with HermiT."""

from functools import partial

from ontocarve.distance.features import shown
from ontocarve.extraction.index import LocalityIndex
from ontocarve.forgetting.helpers import meanings
from ontocarve.owl.expressions import NamedIndividual
from ontocarve.reasoning.hermit import Reasoner
from ontocarve.store.fragments import KIND, locality_index, open_fragment
from ontocarve.store.reports import listed, save_report, tally
from ontocarve.store.resources import Json
from ontocarve.verification.checks import Side, overall
from ontocarve.verification.fragments import promised, verify
from ontocarve.workers.job import Job


def run(job: Job) -> Json:
    resource = job.store.catalogue.get(KIND, job.resource.parent_id or "")
    fragment, stored = open_fragment(job.store, resource), job.ontology.stored
    is_module = resource.job == "module"
    names = set(fragment.signature)
    if not is_module:
        names.update(map(stored.entity, stored.ids_of(NamedIndividual).tolist()))
    with Reasoner.within(job.parameters["time_limit"], job.store.settings.job_memory_mb) as reasoner:
        source = Side(job.ontology.opened(locality_index), reasoner)
        own = Side(LocalityIndex.build(fragment.stored), reasoner)
        checks = verify(source, own, names, meanings(fragment.stored), job.progress)

    guarantee = resource.result["guarantee"]
    promises = promised(guarantee, is_module, bool(resource.result.get("hierarchy_certified")))
    show = partial(listed, show=partial(shown, job.ontology.terms), limit=job.parameters["limit"])
    entries = [
        tally(name, check)
        | {"promised": name in promises}
        | {"refuted_axioms": show(check.refuted), "undetermined_axioms": show(check.undetermined)}
        for name, check in checks.items()
    ]
    save_report(job.folder, {"checks": entries, "limitations": list(source.limitations | own.limitations)})
    return {
        "guarantee": guarantee,
        "verdict": overall(checks[name] for name in promises).value,
        **{count: sum(entry[count] for entry in entries) for count in ("proved", "refuted", "undetermined")},
    }
