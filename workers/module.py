"""Extracts a module that is too large for the API process."""

from ontocarve.extraction.folder import prepare_module
from ontocarve.store.fragments import locality_index
from ontocarve.store.resources import Json
from ontocarve.workers.job import Job


def run(job: Job) -> Json:
    job.progress(0, "extracting")
    save = prepare_module(job.ontology, job.ontology.opened(locality_index), job.parameters)
    job.progress(0.5, "storing")
    return save(job.folder)
