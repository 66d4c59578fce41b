"""Fits the blend's weights, and those of the estimate of what a review has not yet found."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ontocarve.selection.evidence import SeedSimilarity, Weights
from ontocarve.selection.filters import live

SEEDS = 5
# An ontology counts by the root of its trials, up to this many, so that no one ontology decides.
MOST_TRIALS = 60
DENSE_SAMPLE = 500
RIDGE = 1e-3


class Sample(NamedTuple):
    """The terms of one trial."""

    evidence: np.ndarray
    members: np.ndarray
    counts: np.ndarray
    """How many terms each stands for."""


def samples(topics, ranker):
    """Every member, and other terms the more densely the more evidence they have. No weight takes part."""
    random, found = np.random.default_rng(0), []
    for trial in topics.trials(SEEDS):
        terms = np.setdiff1d(np.flatnonzero(live(topics.stored)), trial.seeds)
        evidence = SeedSimilarity.of(ranker.embedding, ranker.outline, trial.seeds).evidence()[:, terms]
        positive = evidence[: Weights._fields.index("namespace")]
        order = np.argsort(-(positive / (positive.std(axis=1, keepdims=True) + 1e-9)).sum(axis=0))
        members = np.isin(terms[order], topics.sets[trial.set])
        chances = np.where(members, 1, np.minimum(1, DENSE_SAMPLE / np.arange(1, len(terms) + 1)))
        kept = random.random(len(terms)) < chances
        found.append(Sample(evidence[:, order[kept]], members[kept], 1 / chances[kept]))
    return found


def fit_weights(ontologies):
    """A logistic regression over each ontology's samples, with an intercept for each trial."""
    trials = [(each, min(len(own), MOST_TRIALS) ** 0.5 / len(own)) for own in ontologies for each in own]
    total, size = sum(share for _, share in trials), len(Weights._fields)

    def loss(weights):
        value, slopes = RIDGE * weights @ weights / 2, RIDGE * weights
        for (evidence, members, counts), share in trials:
            odds = weights @ evidence
            odds += _intercept(odds, members.sum(), counts)
            scale = share / total / members.sum()
            value += scale * counts @ (np.logaddexp(0, odds) - members * odds)
            slopes = slopes + scale * evidence @ (counts * (expit(odds) - members))
        return value, slopes

    return Weights(*minimize(loss, np.ones(size), jac=True, method="BFGS", tol=1e-4).x.round(2).tolist())


def _intercept(odds, size, counts):
    """The one at which the chances add up to the topic's size."""
    raised = np.exp(odds - odds.max())
    factor = size / (counts @ raised)
    for _ in range(6):
        chances = factor * raised / (1 + factor * raised)
        found, slope = counts @ chances, counts @ (chances * (1 - chances))
        factor *= np.exp(np.clip(np.log(size / found) * found / slope, -3, 3))
    return np.log(factor) - odds.max()


def fit_unfound(ontologies):
    """Least squares on the log of what is left. Each ontology gives rows of `unfound_evidence` and that."""
    rows = np.concatenate([own / len(own) ** 0.25 for own in ontologies])
    return np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0]
