"""Learning from verdicts: a logistic regression over vectors, words, branches and identifiers.

It starts from the seeds' blend, and is fitted anew for each request.
"""

import numpy as np
from scipy.sparse import csr_array, hstack

from ontocarve.embedding.branches import pattern
from ontocarve.embedding.identifiers import UNORDERED
from ontocarve.embedding.index import Embedding
from ontocarve.embedding.outline import Outline
from ontocarve.owl.arrays import Array
from ontocarve.selection.held_out import spread

# The standard deviations of the weights' priors.
_VECTORS, _WORDS, _BRANCHES, _IDENTIFIERS = 1.2, 2.5, 0.15, 0.6
_BLEND, _INTERCEPT = 0.14, 5.0
_BLEND_MEAN = 0.25

_BATCH_SIZES = np.array([8, 32, 128, 512])
_PRESUMED_WRONG = 100
_FAR = 0.97
_STEPS = 5


def learnt_scores(
    embedding: Embedding, outline: Outline, blend: Array, right: Array, wrong: Array, others: Array
) -> Array:
    """By entity id, the log-odds that a term would be accepted."""
    terms = np.concatenate([right, wrong, _presumed_wrong(blend, others, len(right) - len(wrong))])
    wording, heads = embedding.context.wording, outline.branches.heads
    information = np.log(len(heads) / np.diff(outline.branches.members.offsets)).astype(np.float32)
    tables: tuple[tuple[csr_array, Array], ...] = (
        (wording.words, _WORDS * wording.word_weights),
        (pattern(heads, len(heads)), _BRANCHES * information),
        *((batches, np.array(_IDENTIFIERS, np.float32)) for batches in _batches(outline.identifiers)),
    )
    blend = blend - blend[terms].mean()
    dense = np.column_stack(
        [
            _VECTORS * embedding.units[terms],
            _BLEND * blend[terms],
            np.full(len(terms), _INTERCEPT, np.float32),
        ]
    )
    sparse = hstack([table[terms] * scale for table, scale in tables], format="csr")
    shares = _fitted(dense, sparse, _BLEND_MEAN * blend[terms], np.arange(len(terms)) < len(right))

    weights = shares @ dense
    scores = embedding.products(_VECTORS * weights[:-2])
    scores += (_BLEND_MEAN + _BLEND * weights[-2]) * blend + _INTERCEPT * weights[-1]
    for table, scale in tables:
        scores += table @ (shares @ table[terms] * scale**2)
    return scores


def _presumed_wrong(blend: Array, others: Array, lacking: int) -> Array:
    """Terms far from the topic, as negative examples. Verdicts cover only terms near it."""
    terms = np.flatnonzero(others)
    far = terms[blend[terms] <= np.quantile(blend[terms], _FAR)] if len(terms) else terms
    # A few of them are members after all, so the sample is kept small.
    return spread(far, min(max(_PRESUMED_WRONG, lacking), len(far) // 20 + 1))


def _batches(places: Array) -> list[csr_array]:
    """For each size, 1 in the column of the run of identifiers that a term is in."""
    ordered, starts = places != UNORDERED, np.arange(len(places) + 1, dtype=np.int32)
    return [
        csr_array(
            (ordered.astype(np.float32), places * ordered // size, starts),
            (len(places), len(places) // size + 1),
        )
        for size in _BATCH_SIZES.tolist()
    ]


def _fitted(dense: Array, sparse: csr_array, offsets: Array, right: Array) -> Array:
    """Newton's method under a standard normal prior. The weights are these multiples of the rows, summed."""
    from scipy.sparse.linalg import LinearOperator, cg

    used, columns = np.unique(sparse.indices, return_inverse=True)
    sparse = csr_array((sparse.data, columns, sparse.indptr), (len(right), len(used)))
    turned = sparse.T

    def kernel(shares: Array) -> Array:
        shares = shares.astype(np.float32)
        return dense @ (shares @ dense) + sparse @ (turned @ shares)

    def loss(shares: Array, own: Array) -> float:
        return float(np.logaddexp(0, np.where(right, -1, 1) * (offsets + own)).sum() + shares @ own / 2)

    shares = own = np.zeros(len(right))
    for _ in range(_STEPS):
        # Rasmussen and Williams, Gaussian Processes for Machine Learning, Algorithm 3.1.
        chances = _chances(offsets + own)
        roots = np.sqrt(chances * (1 - chances))
        system = LinearOperator(
            (len(right),) * 2, lambda x, roots=roots: x + roots * kernel(roots * x), dtype=float
        )
        solved, _ = cg(system, roots * own + (right - chances) / roots, shares / roots, rtol=1e-3, maxiter=40)
        step = roots * solved - shares
        moved = kernel(step)
        # A whole step can overshoot.
        trials = [(shares + length * step, own + length * moved) for length in (1, 0.5, 0.2, 0.05, 0)]
        shares, own = min(trials, key=lambda trial: loss(*trial))
    return shares.astype(np.float32)


def _chances(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds.clip(-15, 15)))
