"""From a stored ontology to an embedding, by any of the models."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from ontocarve.embedding.index import Context, Embedding, Encoded
from ontocarve.embedding.models import DEFAULT_ENCODER, Recipe
from ontocarve.embedding.outline import Outline, entailed_kinds
from ontocarve.embedding.projection import project
from ontocarve.embedding.spectral import DEEP_ANCESTRY, NEAR_ANCESTRY, smoothed, spectral
from ontocarve.embedding.text import read_lexicon
from ontocarve.embedding.vectors import unit
from ontocarve.owl.progress import Progress, unreported, within
from ontocarve.owl.stored import StoredOntology
from ontocarve.reasoning.el.classification import Classification

_ENCODER_WEIGHT = 1.4


def embed(
    ontology: StoredOntology,
    recipe: Recipe,
    *,
    encoder: str = DEFAULT_ENCODER,
    scratch: Path | None = None,
    progress: Progress = unreported,
    classified: Callable[[], Classification | None] = lambda: None,
) -> Embedding:
    """`encoder` is a model hub's name or a folder. `scratch` is where OWL2Vec* keeps its sentences."""
    read = 0.5 if recipe.model == "spectral" else 0.05
    graph = project(ontology, within(progress, 0, read / 3))
    progress(read / 3, "reading text")
    lexicon = read_lexicon(ontology)
    context = Context.of(ontology, graph, lexicon)

    parts, encoded = [], None
    factorised = 1.0 if recipe.model == "spectral" else 2 * read
    rest = within(progress, factorised, 1)
    if recipe.model != "owl2vec":
        step = within(progress, read, factorised)
        # An encoder reads text better than TF-IDF does, so beside one the structure matters more.
        ancestry = DEEP_ANCESTRY if recipe.model == "encoder" else NEAR_ANCESTRY
        parts.append(spectral(context.wording, graph, context.neighbours, ancestry, recipe.dimensions, step))
    if recipe.model in ("owl2vec", "fused"):
        # gensim takes a second to import.
        from ontocarve.embedding.owl2vec import Documents, owl2vec

        vectors = owl2vec(Documents(ontology, graph, lexicon), graph.size, recipe, scratch, rest)
        parts.append(unit(vectors) if parts else vectors)
    if recipe.model == "encoder":
        from ontocarve.embedding.encoder import encode_terms, load_encoder

        vectors, centre = encode_terms(load_encoder(encoder), ontology, rest)
        parts.append(_ENCODER_WEIGHT * smoothed(smoothed(vectors, context.neighbours), context.neighbours))
        encoded = Encoded(encoder, centre.tolist())
    # This comes last, so that a classification running meanwhile is likely to be ready.
    outline = Outline.of(ontology, context.namespaces, entailed_kinds(ontology, classified))
    context = replace(context, outline=outline)
    return Embedding.of(np.hstack(parts) if len(parts) > 1 else parts[0], context, encoded)
