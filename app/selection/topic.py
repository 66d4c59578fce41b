"""A topic as inferred from seeds and verdicts: a score for each term, and the topic's size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontocarve.embedding.branches import Branches
from ontocarve.embedding.index import Embedding
from ontocarve.embedding.outline import Outline
from ontocarve.owl.arrays import Array
from ontocarve.selection.blend import MOST_SEEDS, Blend, blend
from ontocarve.selection.evidence import Weights
from ontocarve.selection.feedback import learnt_scores
from ontocarve.selection.topic_size import size_from_seeds, size_from_verdicts

_SMALLEST_BRANCH = 6
# A branch may be this many times as large as the places at which the seeds find each other.
_LOOSENESS = 5
_NEAR_THE_TOP = 20
_STRAY_VERDICTS = 3


@dataclass(frozen=True)
class Branch:
    """The terms that rank first, as kinds and parts of the heads."""

    heads: Array
    terms: Array
    """A mask by entity id."""
    is_topic: bool
    """Whether the topic is exactly this branch, so that the automatic size is the branch's."""


@dataclass(frozen=True)
class Topic:
    """Terms are entity ids."""

    embedding: Embedding
    outline: Outline
    weights: Weights
    seeds: Array
    accepted: Array
    rejected: Array
    others: Array
    """A mask of the terms that are left to rank."""

    @cached_property
    def scores(self) -> Array:
        if self.branch is None:
            return self.log_odds
        return self.log_odds + self.branch.terms * (np.ptp(self.log_odds) + 1)

    @cached_property
    def log_odds(self) -> Array:
        """Each term's log-odds of belonging, up to a constant and ignoring the branch."""
        if not self._is_reviewed and len(self.seeds) <= MOST_SEEDS:
            return self._blend.scores
        right = np.concatenate([self.seeds, self.accepted])
        return learnt_scores(
            self.embedding, self.outline, self._blend.scores, right, self.rejected, self.others
        )

    @cached_property
    def unfound(self) -> int:
        """About how many of the others belong to the topic."""
        inside = int(np.count_nonzero(self.branch.terms & self.others)) if self.branch else 0
        if self.branch and self.branch.is_topic:
            return inside
        if len(self.accepted) + len(self.rejected) > _STRAY_VERDICTS:
            left = size_from_verdicts(self.log_odds[self.others], len(self.accepted), len(self.rejected))
        else:
            left = size_from_seeds(self._blend.scores[self.others], self._blend.held_out_places)
        return max(inside, left)

    @cached_property
    def branch(self) -> Branch | None:
        found = self._own_branch() or self._common_branch()
        return self._after_verdicts(found) if found and self._is_reviewed else found

    @property
    def _is_reviewed(self) -> bool:
        return bool(len(self.accepted) or len(self.rejected))

    @property
    def _branches(self) -> Branches:
        return self.outline.branches

    @cached_property
    def _unjudged(self) -> Array:
        """The candidates before any verdict, so that verdicts do not change what the seeds suggest."""
        terms = self.others.copy()
        terms[self.accepted] = terms[self.rejected] = True
        return terms

    @cached_property
    def _blend(self) -> Blend:
        return blend(self.embedding, self.outline, self.seeds, self._unjudged, self.weights)

    def _own_branch(self) -> Branch | None:
        """The seeds' own branches, if there is one seed or most seeds are general terms."""
        general = self.seeds[self._branches.sizes(self.seeds) >= _SMALLEST_BRANCH]
        covered = self._branches.below(general)[self.seeds]
        if len(self.seeds) > 1 and covered.mean() < 0.5:
            return None
        terms = self._branches.below(self.seeds)
        return Branch(self.seeds, terms, bool(covered.all()) and self._size(terms) + 1 >= _SMALLEST_BRANCH)

    def _common_branch(self) -> Branch | None:
        """The smallest branch with every seed, if the seeds are spread over it like a random sample."""
        heads, counts = np.unique(self._branches.heads.take(self.seeds).values, return_counts=True)
        sizes, places = self._branches.sizes(heads), self._blend.held_out_places
        common = (counts == len(self.seeds)) & (sizes >= len(self.seeds) + _SMALLEST_BRANCH)
        if not common.any() or not len(places):
            return None
        head = heads[common][[np.argmin(sizes[common])]]
        largest = _LOOSENESS * np.exp(np.log(places + _NEAR_THE_TOP).mean())
        # A branch that holds most of the ontology is no topic.
        largest = min(largest, np.count_nonzero(self._unjudged) / 4)
        if np.count_nonzero(self._unjudged[self._branches.members[head[0]]]) > largest:
            return None
        terms = self._branches.below(head)
        return Branch(head, terms, True) if _SMALLEST_BRANCH <= self._size(terms) <= largest else None

    def _after_verdicts(self, branch: Branch) -> Branch | None:
        """The branch without what is below rejected terms, or None if too many verdicts contradict it."""
        inside = int(np.count_nonzero(branch.terms[self.accepted]))
        dropped = self.rejected[branch.terms[self.rejected]]
        if len(dropped) > inside / 3 + _STRAY_VERDICTS + self._size(branch.terms) / 20:
            return None
        # A term above a wanted one was too general, which says nothing against the rest below it.
        above = self._branches.heads.take(np.concatenate([self.seeds, self.accepted])).values
        terms = branch.terms & ~self._branches.below(np.setdiff1d(dropped, above))
        outside = len(self.accepted) - inside
        return Branch(
            branch.heads, terms, branch.is_topic and outside <= self._size(terms) / 5 + _STRAY_VERDICTS
        )

    def _size(self, terms: Array) -> int:
        return int(np.count_nonzero(terms & self._unjudged))
