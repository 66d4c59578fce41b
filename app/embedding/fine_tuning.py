"""The paper's fine-tuning: Word2Vec goes on training on (concept, set, concept) sentences."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ontocarve.embedding.index import Embedding
from ontocarve.embedding.models import FINE_TUNING_EPOCHS
from ontocarve.embedding.skip_gram import skip_gram
from ontocarve.owl.arrays import Ragged
from ontocarve.owl.progress import Progress, unreported

_PAIRS_PER_MEMBER = 5
_PAIRS_PER_BATCH = 100_000


def fine_tune(
    base: Embedding,
    sets: Ragged,
    *,
    epochs: int = FINE_TUNING_EPOCHS,
    scratch: Path | None = None,
    progress: Progress = unreported,
) -> Embedding:
    """A new embedding in which the members of each row of `sets` have moved toward each other."""
    random = np.random.default_rng(0)
    start = np.zeros((len(base) + len(sets), base.dimensions), np.float32)
    np.multiply(base.units, base.norms[:, None], out=start[: len(base)])
    tuned = skip_gram(
        _sentences(sets, len(base), random),
        start,
        epochs=epochs,
        sample=0,
        scratch=scratch,
        progress=progress,
    )
    return Embedding.of(tuned[: len(base)], base.context, base.encoded)


def _sentences(sets: Ragged, first_set: int, random: np.random.Generator) -> Iterator[Ragged]:
    rows = sets.rows()
    places = random.permutation(np.repeat(np.arange(len(rows)), _PAIRS_PER_MEMBER))
    for batch in np.array_split(places, len(places) // _PAIRS_PER_BATCH + 1):
        owners = rows[batch]
        partners = random.integers(sets.offsets[owners], sets.offsets[owners + 1])
        triples = np.column_stack([sets.values[batch], owners + first_set, sets.values[partners]])
        yield Ragged(np.arange(len(batch) + 1) * 3, triples.ravel())
