"""The names of the ranking methods and distances. Light to import."""

from typing import Literal, NamedTuple

Method = Literal["blend", "nn-rank", "term-sets", "meta-svdd", "star-modularization", "sig-ext"]
Distance = Literal["cosine", "euclidean", "manhattan", "chebyshev"]

DEFAULT_METHOD: Method = "blend"
LEARNING_METHODS = ("term-sets", "meta-svdd")
LOGICAL_METHODS = ("star-modularization", "sig-ext")
"""They need no embedding, and give each term a relevance of 1 or 0."""

EvaluatedMethod = Literal[
    "star-modularization",
    "sig-ext-1",
    "sig-ext-2",
    "meta-svdd",
    "nn-rank",
    "nn-rank-fine-tuned",
    "blend",
    "term-sets",
]


class Entry(NamedTuple):
    method: Method
    depth: int = 1
    fine_tuned: bool = False

    @property
    def learns(self) -> bool:
        return self.fine_tuned or self.method in LEARNING_METHODS


EVALUATED_METHODS: dict[EvaluatedMethod, Entry] = {
    "star-modularization": Entry("star-modularization"),
    "sig-ext-1": Entry("sig-ext"),
    "sig-ext-2": Entry("sig-ext", depth=2),
    "meta-svdd": Entry("meta-svdd"),
    "nn-rank": Entry("nn-rank"),
    "nn-rank-fine-tuned": Entry("nn-rank", fine_tuned=True),
    "blend": Entry("blend"),
    "term-sets": Entry("term-sets"),
}
"""The rows of an evaluation, in the paper's order and then ours."""
