"""A free-text phrase as a seed. It stands for the few terms that the sentence encoder puts nearest to it."""

from collections.abc import Sequence

import numpy as np

from ontocarve.embedding.encoder import load_encoder
from ontocarve.embedding.index import Embedding
from ontocarve.embedding.vectors import unit
from ontocarve.owl.arrays import NO_IDS, Array
from ontocarve.owl.errors import InputError
from ontocarve.selection.ranking import Ranking

_TERMS_PER_PHRASE = 3


def terms_for(embedding: Embedding, phrases: Sequence[str], candidates: Array) -> list[Array]:
    if embedding.encoded is None:
        raise InputError(
            "needs_encoder", 'Phrases need an embedding of the model "encoder". Create one and name it.'
        )
    encoder, centre = embedding.encoded
    queries = np.zeros((len(phrases), embedding.dimensions), np.float32)
    queries[:, -len(centre) :] = unit(load_encoder(encoder).encode(phrases) - centre)
    return [Ranking(NO_IDS, candidates, row).top(_TERMS_PER_PHRASE) for row in embedding.cosines(queries)]
