"""Embeds an ontology's terms, or fine-tunes an embedding on term sets."""

from contextlib import suppress

from ontocarve.embedding.index import Embedding
from ontocarve.embedding.models import DEFAULT_ENCODER, FINE_TUNED, Recipe
from ontocarve.embedding.training import embed
from ontocarve.operations.classifications import ready_classification
from ontocarve.operations.embeddings import EmbeddingFindings
from ontocarve.operations.products import Build, without_gc
from ontocarve.operations.rankers import as_known_sets, chosen_sets, find_embedding, open_embedding
from ontocarve.owl.errors import InputError
from ontocarve.reasoning.el.classification import Classification
from ontocarve.reasoning.hermit import SMALL_ENOUGH


@without_gc()
def build(work: Build) -> EmbeddingFindings:
    embedding = _fine_tuned(work) if work.parameters["model"] == FINE_TUNED else _trained(work)
    embedding.save(work.folder)
    return EmbeddingFindings(
        dimensions=embedding.dimensions, encoder=embedding.encoded and embedding.encoded.encoder
    )


def _trained(work: Build) -> Embedding:
    encoder = work.ontology.settings.encoder or DEFAULT_ENCODER
    stored, recipe = work.ontology.stored, Recipe(**work.parameters)

    def classified() -> Classification | None:
        # HermiT extends a small ontology's classification, so using it would depend on which job ends first.
        with suppress(InputError):
            return ready_classification(work.ontology) if stored.axiom_count > SMALL_ENOUGH else None
        return None

    return embed(
        stored, recipe, encoder=encoder, scratch=work.folder, progress=work.progress, classified=classified
    )


def _fine_tuned(work: Build) -> Embedding:
    # Imported here, since every upload waits for this module and few fine-tune.
    from ontocarve.embedding.fine_tuning import fine_tune

    base = open_embedding(work.ontology, find_embedding(work.ontology, work.parameters["base"]))
    sets = as_known_sets(work.ontology, chosen_sets(work.ontology, work.parameters["term_sets"]))
    return fine_tune(
        base, sets.rows, epochs=work.parameters["epochs"], scratch=work.folder, progress=work.progress
    )
