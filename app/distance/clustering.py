"""Clusters around medoids, flat and nested, each with a concept that describes it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ontocarve.distance.space import Space
from ontocarve.distance.table import Table
from ontocarve.owl.arrays import Array
from ontocarve.reasoning.hermit.cells import Cell

Method = Literal["flat", "hierarchical"]

MOST_PROFILES = 1500
"""With more, the commonest are clustered, and each of the others joins the nearest of those."""
MOST_TRIED = 10
LONGEST_DESCRIPTION = 4


@dataclass(frozen=True)
class Cluster:
    members: Array
    medoid: int
    children: list["Cluster"] = field(default_factory=list)


@dataclass(frozen=True)
class Clustering:
    clusters: list[Cluster]
    """The largest first."""
    silhouette: float
    sampled: bool


@dataclass(frozen=True)
class Description:
    """A conjunction, and how well its provable members within the group fit the cluster."""

    conjuncts: list[tuple[int, bool]]
    """Each is a feature's position, and False if the feature is negated."""
    precision: float
    recall: float


def cluster(space: Space, group: Array, method: Method, count: int | None = None) -> Clustering:
    """At most `count` clusters; by default the number up to 10 with the best silhouette."""
    profiles, places, sizes = np.unique(
        space.table.profile_of[group], return_inverse=True, return_counts=True
    )
    sampled = len(profiles) > MOST_PROFILES
    if sampled:
        # The seeded shuffle decides among equally common ones.
        order = np.lexsort((np.random.default_rng(0).random(len(sizes)), -sizes))
        kept = profiles[np.sort(order[:MOST_PROFILES])]
        stand_ins = [block.argmin(axis=1) for _, block in space.blocks(profiles, kept)]
        profiles, places = kept, np.concatenate(stand_ins)[places]
        sizes = np.bincount(places, minlength=len(kept))
    distances = space.apart(profiles, profiles)
    np.fill_diagonal(distances, 0)

    counts = [count] if count else list(range(2, MOST_TRIED + 1))
    if method == "flat":
        options = [[k_medoids(distances, sizes, each)] for each in counts]
    else:
        levels = _levels(distances, max(counts))
        options = [levels[:each] for each in counts]
    best = max(options, key=lambda option: silhouette(distances, sizes, option[-1]))
    clusters = _nested(space, group, [labels[places] for labels in best])
    return Clustering(clusters, silhouette(distances, sizes, best[-1]), sampled)


def k_medoids(distances: Array, sizes: Array, count: int) -> Array:
    """PAM over weighted points: a greedy start, then the best swap until none helps. Gives their labels."""
    medoids = [int((distances @ sizes).argmin())]
    nearest = distances[medoids[0]]
    while len(medoids) < count and nearest @ sizes > 0:
        medoids.append(int((np.minimum(distances, nearest) @ sizes).argmin()))
        nearest = np.minimum(nearest, distances[medoids[-1]])
    while len(medoids) > 1:
        labels = distances[medoids].argmin(axis=0)
        nearest, second = np.partition(distances[medoids], 1, axis=0)[:2]
        with_new = np.minimum(distances, nearest)
        losing_own = np.minimum(distances, second) - with_new
        costs = (with_new @ sizes)[:, None] + losing_own @ (np.eye(len(medoids))[labels] * sizes[:, None])
        new, old = np.unravel_index(costs.argmin(), costs.shape)
        if costs[new, old] >= nearest @ sizes * (1 - 1e-9):
            break
        medoids[old] = int(new)
    return distances[medoids].argmin(axis=0)


def silhouette(distances: Array, sizes: Array, labels: Array) -> float:
    """Rousseeuw's mean silhouette, where each point stands for `sizes` individuals."""
    _, labels = np.unique(labels[sizes > 0], return_inverse=True)
    if not labels.any():
        return 0.0
    distances, sizes = distances[np.ix_(sizes > 0, sizes > 0)], sizes[sizes > 0]
    weights = np.eye(labels.max() + 1)[labels] * sizes[:, None]
    sums, totals, own = distances @ weights, weights.sum(axis=0), weights > 0
    within = sums[own] / np.maximum(totals[labels] - 1, 1)
    beside = np.where(own, np.inf, sums / totals).min(axis=1)
    scores = (beside - within) / np.maximum(np.maximum(within, beside), np.finfo(float).tiny)
    return float(np.average(scores * (totals[labels] > 1), weights=sizes))


def describe(table: Table, group: Array, described: Cluster) -> Description:
    """Builds a description greedily, from the medoid's features that most raise the F-measure."""
    members, typical = described.members, table.profiles[table.profile_of[described.medoid]]
    holds_of_medoid = np.concatenate([typical == Cell.IN, typical == Cell.OUT])
    everyone = np.bincount(table.profile_of[group], minlength=len(table.profiles))
    wanted = np.bincount(table.profile_of[members], minlength=len(table.profiles))
    covered, conjuncts = np.flatnonzero(everyone), list[tuple[int, bool]]()
    while len(conjuncts) < LONGEST_DESCRIPTION:
        rows = table.profiles[covered]
        holds = np.concatenate([rows == Cell.IN, rows == Cell.OUT], axis=1)
        hits, size = (np.einsum("p,pf->f", counts[covered], holds) for counts in (wanted, everyone))
        scores = holds_of_medoid * hits / (size + len(members))
        present = wanted[covered].sum() / (everyone[covered].sum() + len(members))
        # It starts with what the members are, if anything tells that: a complement alone says little.
        positive = scores[: len(table.features)]
        best = int((scores if conjuncts or positive.max() <= present else positive).argmax())
        if scores[best] <= present:
            break
        conjuncts.append((best % len(table.features), best < len(table.features)))
        covered = covered[holds[:, best]]
    found = int(wanted[covered].sum())
    return Description(conjuncts, found / int(everyone[covered].sum()), found / len(members))


def novelty(space: Space, known: Array, candidates: Array, count: int | None) -> tuple[Array, Array]:
    """Each candidate's distance to the nearest medoid of the known individuals' clusters, and that medoid."""
    medoids = np.array([each.medoid for each in cluster(space, known, "flat", count).clusters])
    return space.to_group(candidates, medoids, "nearest")


def _levels(distances: Array, count: int) -> list[Array]:
    """The labels for 1, 2, … clusters, by complete linkage, which duplicates do not affect."""
    from scipy.cluster.hierarchy import cut_tree, linkage
    from scipy.spatial.distance import squareform

    if not distances.any():
        return [np.zeros(len(distances), int)]
    merges = linkage(squareform(distances, checks=False), "complete")
    most = min(count, np.count_nonzero(merges[:, 2]) + 1)
    return list(cut_tree(merges).T[::-1][:most])


def _nested(space: Space, group: Array, levels: list[Array]) -> list[Cluster]:
    """The group's first split, with each part's own splits below it."""
    splitting = [labels for labels in levels if np.ptp(labels)]
    if not splitting:
        return [Cluster(group, space.medoid(group))]
    clusters = []
    for label in np.unique(splitting[0]):
        inside = splitting[0] == label
        below = _nested(space, group[inside], [labels[inside] for labels in splitting[1:]])
        clusters.append(Cluster(group[inside], space.medoid(group[inside]), below) if below[1:] else below[0])
    return sorted(clusters, key=lambda each: (-len(each.members), each.medoid))
