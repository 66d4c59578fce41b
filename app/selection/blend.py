"""The default score: a weighted sum of what a term has in common with the seeds.

A score is roughly the log-odds of belonging to the topic, up to a constant.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ontocarve.embedding.index import Embedding
from ontocarve.embedding.outline import Outline
from ontocarve.owl.arrays import NO_IDS, Array, distinct
from ontocarve.selection.evidence import SeedSimilarity, Weights
from ontocarve.selection.held_out import spread

WEIGHTS = Weights(5.82, 3.08, 4.41, 0.84, 1.07, 0.84, -1.29)
"""As `python -m benchmarks.selection weights` fits them."""

MOST_SEEDS = 16
"""With more seeds, a sample of this size is compared with every term."""

# Some topics follow the hierarchy or the identifiers and some cut across them. One seed cannot tell which.
_SINGLE_SEED_MULTIPLIERS = np.array(Weights(1, 1, 1, 0.5, 0.5, 1, 1), np.float32)
# Candidate multipliers for the weights. Several seeds can choose among them by cross-validation.
_MULTIPLIERS = np.array(
    [
        Weights(vectors, wording, wording, branch, identifier, 1, 1)
        for vectors, wording, branch, identifier in product(
            (0.5, 1, 2), (0.5, 1, 2), (0.3, 1, 2), (0, 0.5, 1, 1.5)
        )
    ],
    np.float32,
)
_USUAL_TOPIC = 150
_COMPETITORS = 600


@dataclass(frozen=True)
class Blend:
    scores: Array
    """By entity id. Higher is more relevant."""
    held_out_places: Array
    """Where each seed would rank if it were not one. Empty for a single seed."""


def blend(embedding: Embedding, outline: Outline, seeds: Array, others: Array, weights: Weights) -> Blend:
    """Scores all terms, weighting each kind of evidence by how well it finds a held-out seed."""
    seeds = spread(seeds, MOST_SEEDS)
    likeness = SeedSimilarity.of(embedding, outline, seeds)
    evidence = likeness.evidence()
    usual = _usual(weights, seeds)
    if len(seeds) < 2 or not others.any():
        return Blend(_weighted(usual, evidence), NO_IDS)
    competitors, counts = _competitors(_weighted(usual, evidence), others)
    trials = (_MULTIPLIERS * usual) @ likeness.held_out_evidence(np.concatenate([seeds, competitors]))
    rows = np.arange(len(seeds))
    places = ((trials[:, :, len(seeds) :] > trials[rows, :, rows, None]) @ counts).astype(float)
    # A member is about equally likely at any rank within a topic's size, and less likely beyond.
    fit = -2 * np.log(places + _USUAL_TOPIC).sum(axis=0)
    posterior = np.exp(fit - fit.max())
    posterior /= posterior.sum()
    return Blend(_weighted(usual * (posterior @ _MULTIPLIERS), evidence), places @ posterior)


def plain_blend(embedding: Embedding, outline: Outline, weights: Weights, seeds: Array) -> Array:
    """The scores with each kind of evidence at its usual weight."""
    likeness = SeedSimilarity.of(embedding, outline, spread(seeds, MOST_SEEDS))
    return _weighted(_usual(weights, seeds), likeness.evidence())


def _usual(weights: Weights, seeds: Array) -> Array:
    usual = np.array(weights, np.float32)
    return usual * _SINGLE_SEED_MULTIPLIERS if len(seeds) == 1 else usual


def _weighted(weights: Array, evidence: Array) -> Array:
    # Not a matrix product, whose rounding varies along a row and would break ties between equal terms.
    return sum(map(np.multiply, weights.astype(np.float32), evidence), np.zeros(1, np.float32))


def _competitors(scores: Array, others: Array) -> tuple[Array, Array]:
    """A sample of the terms that is dense at the top of the ranking, and how many each stands for."""
    terms = np.flatnonzero(others)
    terms = terms[np.argsort(-scores[terms])]
    edges = distinct((np.geomspace(20, len(terms) + 20, _COMPETITORS) - 20).round().astype(int))
    return terms[edges[:-1]], np.diff(edges).astype(np.float32)
