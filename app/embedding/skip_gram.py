"""Word2Vec over sentences of token numbers, which are streamed through a temporary file."""

import math
import os
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import Word2Vec

from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.progress import Progress

_RATE = 0.025
_MOST_EPOCHS = 100
# One thread gives the same vectors on every run, which is worth more than speed on a small corpus.
_TOKENS_PER_THREAD = 500_000


def skip_gram(
    batches: Iterable[Ragged],
    start: Array,
    *,
    epochs: int,
    least_tokens: int = 0,
    sample: float = 1e-3,
    scratch: Path | None,
    progress: Progress,
) -> Array:
    """Trains on from `start`, which has a row for each token. Tokens that never occur keep their row.

    A small corpus gets more epochs, until `least_tokens` have been seen. Tokens that are more frequent
    than `sample` are thinned out.
    """
    with TemporaryDirectory(dir=scratch) as folder:
        corpus = Path(folder, "sentences.txt")
        counts = _write(corpus, batches, len(start))
        total, seen = int(counts.sum()), np.flatnonzero(counts)
        if len(seen) < 2:
            return start
        model = Word2Vec(
            vector_size=start.shape[1],
            sg=1,
            window=5,
            negative=5,
            min_count=1,
            sample=sample,
            workers=min(os.cpu_count() or 1, total // _TOKENS_PER_THREAD + 1),
        )
        model.build_vocab_from_freq({str(token): int(counts[token]) for token in seen.tolist()})
        tokens = np.array(model.wv.index_to_key, np.int64)
        model.wv.vectors[:] = start[tokens]
        epochs = max(epochs, min(math.ceil(least_tokens / total), _MOST_EPOCHS))
        for epoch, (first, last) in enumerate(pairwise(np.linspace(_RATE, _RATE / 250, epochs + 1))):
            progress(epoch / epochs, "training")
            model.train(
                corpus_file=str(corpus), total_words=total, epochs=1, start_alpha=first, end_alpha=last
            )
    trained = start.copy()
    trained[tokens] = model.wv.vectors
    return trained


def _write(corpus: Path, batches: Iterable[Ragged], token_count: int) -> Array:
    names = np.arange(token_count).astype(str).astype(object)
    counts = np.zeros(token_count, np.int64)
    with corpus.open("w", encoding="ascii") as file:
        for batch in batches:
            counts += np.bincount(batch.values, minlength=token_count)
            tokens = names[batch.values].tolist()
            file.writelines(" ".join(tokens[a:b]) + "\n" for a, b in pairwise(batch.offsets.tolist()))
    return counts
