"""What each term has in common with each seed, and the evidence that this adds up to."""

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
class Likeness:
    """Each table has a row for each seed and a column for each term."""

    vectors: Array
    """The cosine of their vectors."""
    wording: Array
    """The cosine of their TF-IDF."""
    branch: Array
    """-log of the share of the ontology in the smallest branch that holds both (Resnik 1995)."""
    identifier: Array
    """-log of the share of their namespace that was numbered between them."""
    namespace: Array
    """Whether they have the same."""
    name_length: Array
    """How far their names differ in length, which stands for how specific a term is."""

    @classmethod
    def of(cls, embedding: Embedding, outline: Outline, seeds: Array) -> "Likeness":
        context = embedding.context
        namespace = context.namespaces[seeds, None] == context.namespaces
        lengths = np.log1p(context.name_lengths, dtype=np.float32)
        return cls(
            embedding.cosines(embedding.units[seeds]),
            context.wording.cosines(seeds),
            _shared_information(outline.branches, seeds),
            _identifier_nearness(outline.identifiers, seeds, namespace),
            namespace,
            np.abs(lengths[seeds, None] - lengths),
        )

    def of_terms(self, terms: Array) -> "Likeness":
        return Likeness(*(table[:, terms] for table in vars(self).values()))

    def without_seed(self, row: int) -> "Likeness":
        return Likeness(*(np.delete(table, row, axis=0) for table in vars(self).values()))

    def evidence(self) -> Array:
        """A row for each field of `Weights`, and a column for each term."""
        return np.stack(
            [
                self.vectors.mean(axis=0),
                self.wording.max(axis=0),
                # The root favours a little in common with every seed over much with one.
                np.sqrt(self.wording).mean(axis=0),
                self.branch.mean(axis=0),
                self.identifier.mean(axis=0),
                self.namespace.mean(axis=0, dtype=np.float32),
                self.name_length.mean(axis=0),
            ]
        )


def _shared_information(branches: Branches, seeds: Array) -> Array:
    found = np.zeros((len(seeds), len(branches.heads)), np.float32)
    for row, seed in zip(found, seeds.tolist(), strict=True):
        heads = branches.heads[seed]
        for head in heads[np.argsort(-branches.sizes(heads))].tolist():
            members = branches.members[head]
            row[members] = np.log(len(row) / len(members))
    return found


def _identifier_nearness(places: Array, seeds: Array, same_namespace: Array) -> Array:
    found = np.zeros(same_namespace.shape, np.float32)
    ordered = places != UNORDERED
    for row, seed, same in zip(found, seeds.tolist(), same_namespace, strict=True):
        row[same] = _NEARNESS_BY_CHANCE
        if ordered[seed]:
            known = same & ordered
            gaps = np.abs(places - places[seed]).astype(np.float32)
            np.copyto(row, np.log(np.count_nonzero(known) / (gaps + 1)), where=known)
    return found
