"""How well a ranking finds a curated set. Terms that tie share their places equally."""

from typing import NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array
from ontocarve.selection.ranking import Ranking


class Quality(NamedTuple):
    """Percentages."""

    ndcg: float
    auc: float
    r_precision: float


def quality(ranking: Ranking, members: Array) -> Quality:
    """The seeds are left out of both the ranking and the set, which must have another ranked member."""
    ordered = np.sort(ranking.scores[ranking.others])
    own = ranking.scores[members[ranking.others[members]]]
    total, size = len(ordered), len(own)
    # A member may stand at any place from `first` to `past` − 1, counted from 0.
    first, past = (total - np.searchsorted(ordered, own, side) for side in ("right", "left"))
    gained = np.concatenate([[0], np.cumsum(1 / np.log2(np.arange(total) + 2))])
    ndcg = ((gained[past] - gained[first]) / (past - first)).sum() / gained[size]
    overtaken = ((first + past - 1) / 2).sum() - size * (size - 1) / 2
    auc = 1 - overtaken / max(size * (total - size), 1)
    r_precision = (np.clip(size - first, 0, past - first) / (past - first)).mean()
    return Quality(100 * float(ndcg), 100 * float(auc), 100 * float(r_precision))
