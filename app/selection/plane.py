"""Terms on a plane, as in the paper's Figure 2."""

import numpy as np

from ontocarve.embedding.index import Embedding
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.selection.ranking import Ranking

MOST_POINTS = 3_100

_PERPLEXITY = 30


def sampled_places(ranking: Ranking, top: int, background: int) -> Array:
    """The places of the seeds, of the best other terms, and of a fixed sample of the rest."""
    shown = min(len(ranking.seeds) + top, len(ranking))
    rest = len(ranking) - shown
    sample = np.random.default_rng(0).choice(rest, min(background, rest), replace=False)
    if shown + len(sample) > MOST_POINTS:
        detail = (
            f"A map holds at most {MOST_POINTS} points. Give fewer seeds, or lower `top` or `background`."
        )
        raise InputError("too_many_points", detail)
    return np.concatenate([np.arange(shown), shown + np.sort(sample)])


def coordinates(embedding: Embedding, terms: Array) -> Array:
    """t-SNE on cosine distances, scaled into the square from −1 to 1."""
    from sklearn.manifold import TSNE

    if len(terms) < 2:
        return np.zeros((len(terms), 2))
    units = embedding.units[terms]
    layout = TSNE(
        perplexity=min(_PERPLEXITY, len(terms) / 3),
        metric="precomputed",
        init="random",
        max_iter=400,
        angle=0.8,
        random_state=0,
    )
    points = layout.fit_transform((1 - units @ units.T).clip(0, 2))
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    return points / max(np.abs(points).max(), 1e-9)
