"""What each term has in common with each seed, and the evidence that this adds up to."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontocarve.embedding.branches import Branches
from ontocarve.embedding.identifiers import UNORDERED
from ontocarve.embedding.index import Embedding
from ontocarve.embedding.outline import Outline
from ontocarve.owl.arrays import Array

# The mean of -log(gap / size) between two random places.
_NEARNESS_BY_CHANCE = 1.5


class Weights(NamedTuple):
    """One number for each kind of evidence, in the order of `Likeness.evidence`."""

    vectors: float
    closest_wording: float
    common_wording: float
    branch: float
    identifier: float
    namespace: float
    name_length: float


@dataclass(frozen=True)
class SeedSimilarity:
    """Each table has a row for each seed and a column for each term."""

    embedding: Embedding
    seeds: Array
    wording: Array
    """The cosine of their TF-IDF."""
    branch: Array
    """-log of the share of the ontology in the smallest branch that holds both (Resnik 1995)."""
    identifier: Array
    """-log of the share of their namespace that was numbered between them."""
    namespace: Array
    """Whether they have the same namespace."""
    name_length: Array
    """How far their names differ in length, which stands for how specific a term is."""

    @classmethod
    def of(cls, embedding: Embedding, outline: Outline, seeds: Array) -> "SeedSimilarity":
        context = embedding.context
        namespace = context.namespaces[seeds, None] == context.namespaces
        lengths = np.log1p(context.name_lengths, dtype=np.float32)
        differences = lengths[seeds, None] - lengths
        return cls(
            embedding,
            seeds,
            context.wording.cosines(seeds),
            _shared_information(outline.branches, seeds),
            _identifier_nearness(outline.identifiers, seeds, namespace),
            namespace,
            np.abs(differences, out=differences),
        )

    def evidence(self) -> Array:
        """A row for each field of `Weights`, and a column for each term."""
        found = np.empty((len(Weights._fields), len(self.embedding)), np.float32)
        # The mean of the cosines is the product with the mean, which takes one pass over the vectors.
        found[0] = self.embedding.products(self.embedding.units[self.seeds].mean(axis=0))
        self.wording.max(axis=0, out=found[1])
        for row, table in zip(found[2:], self._averaged(slice(None)), strict=True):
            table.sum(axis=0, dtype=np.float32, out=row)
        found[2:] /= len(self.seeds)
        return found

    def held_out_evidence(self, terms: Array) -> Array:
        """For each of two or more seeds, the `evidence` that the other seeds give of these terms."""
        units, wording = self.embedding.units, self.wording[:, terms]
        tables = np.stack([units[self.seeds] @ units[terms].T, wording, *self._averaged(terms)], axis=1)
        found = (tables.sum(axis=0) - tables) / (len(tables) - 1)
        second, best = np.sort(wording, axis=0)[-2:]
        found[:, 1] = np.where(wording == best, second, best)
        return found

    def _averaged(self, terms: Array | slice) -> list[Array]:
        # The square root favours some similarity to every seed over a strong similarity to one.
        tables = self.branch, self.identifier, self.namespace, self.name_length
        return [np.sqrt(self.wording[:, terms]), *(table[:, terms] for table in tables)]


def _shared_information(branches: Branches, seeds: Array) -> Array:
    found = np.zeros((len(seeds), len(branches.heads)), np.float32)
    for row, seed in zip(found, seeds.tolist(), strict=True):
        heads = branches.heads[seed]
        for head in heads[np.argsort(-branches.sizes(heads))].tolist():
            members = branches.members[head]
            row[members.astype(np.intp)] = math.log(len(row) / len(members))
    return found


def _identifier_nearness(places: Array, seeds: Array, same_namespace: Array) -> Array:
    ordered = places != UNORDERED
    known = same_namespace & ordered & ordered[seeds, None]
    found = np.subtract(places, places[seeds, None], dtype=np.float32)
    np.abs(found, out=found)
    found += 1
    np.divide(np.array([[np.count_nonzero(row) or 1] for row in known], np.float32), found, out=found)
    np.log(found, out=found)
    np.copyto(found, 0, where=~same_namespace)
    np.copyto(found, _NEARNESS_BY_CHANCE, where=same_namespace ^ known)
    return found
