"""Embeds an ontology's terms, or fine-tunes an embedding on term sets."""

import gc

from ontocarve.embedding.index import Embedding
from ontocarve.embedding.models import DEFAULT_ENCODER, FINE_TUNED, Recipe
from ontocarve.embedding.training import embed
from ontocarve.store.resources import Json
from ontocarve.workers.job import Job


def run(job: Job) -> Json:
    # Axioms hold no cycles, and looking for some among them is slow.
    gc.disable()
    embedding = _fine_tuned(job) if job.parameters["model"] == FINE_TUNED else _trained(job)
    embedding.save(job.folder)
    return {"dimensions": embedding.dimensions, "encoder": embedding.encoded and embedding.encoded.encoder}


def _trained(job: Job) -> Embedding:
    encoder = job.store.settings.encoder or DEFAULT_ENCODER
    recipe = Recipe(**job.parameters)
    return embed(job.ontology.stored, recipe, encoder=encoder, scratch=job.folder, progress=job.progress)


def _fine_tuned(job: Job) -> Embedding:
    # Every upload waits for this module's imports, and none needs these.
    from ontocarve.embedding.fine_tuning import fine_tune
    from ontocarve.store.embeddings import find_embedding, open_embedding
    from ontocarve.store.term_sets import as_known_sets, chosen_sets

    base = open_embedding(job.store, find_embedding(job.ontology, job.parameters["base"]))
    sets = as_known_sets(job.ontology, chosen_sets(job.ontology, job.parameters["term_sets"]))
    return fine_tune(
        base, sets.rows, epochs=job.parameters["epochs"], scratch=job.folder, progress=job.progress
    )
