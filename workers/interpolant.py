"""Computes a uniform interpolant."""

import gc

from ontocarve.forgetting.folder import save_interpolant
from ontocarve.store.fragments import locality_index
from ontocarve.store.resources import Json
from ontocarve.workers.job import Job


def run(job: Job) -> Json:
    # Forgetting keeps nearly all that it builds, so the collector would only walk it again and again.
    gc.disable()
    index = job.ontology.opened(locality_index)
    return save_interpolant(job.folder, job.ontology, index, job.parameters, job.progress)
