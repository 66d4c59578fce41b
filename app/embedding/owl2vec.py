"""OWL2Vec* (Chen et al. 2021), with a bounded number of walks for each term."""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ontocarve.embedding.documents import Documents
from ontocarve.embedding.models import Recipe
from ontocarve.embedding.skip_gram import skip_gram
from ontocarve.embedding.vectors import centred
from ontocarve.owl.arrays import Array
from ontocarve.owl.progress import Progress

_LEAST_TOKENS = 1_000_000


def owl2vec(
    documents: Documents, size: int, recipe: Recipe, scratch: Path | None, progress: Progress
) -> Array:
    """For each entity, its IRI's vector beside the mean of the vectors of its label's words."""
    random = np.random.default_rng(0)
    half = recipe.dimensions // 2
    start = (2 * random.random((documents.token_count, half), np.float32) - 1) / half
    tokens = skip_gram(
        documents.batches(recipe.walks, recipe.walk_depth, random),
        start,
        epochs=recipe.epochs,
        least_tokens=_LEAST_TOKENS,
        scratch=scratch,
        progress=progress,
    )
    labels = documents.spelling.take(np.arange(size))
    words = csr_array(
        (np.ones(len(labels.values), np.float32), labels.values, labels.offsets), (size, len(tokens))
    )
    return np.hstack([centred(tokens[:size]), centred(words @ tokens)])
