"""How alike classes, or lists of classes, are. Unlike a distance, it needs no individuals."""

from typing import Annotated

from pydantic import Field

from ontocarve.operations.likeness import (
    Basis,
    BestMatch,
    Comparison,
    SimilarityFields,
)
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import examples
from ontocarve.operations.results import Term
from ontocarve.owl.arrays import Ragged

Classes = Annotated[
    Annotated[str, Field(min_length=1, max_length=20_000)] | list[Annotated[str, Field(max_length=20_000)]],
    Field(description="A named class, or a list of them."),
]


class SimilarityQuestion(SimilarityFields):
    model_config = examples({"a": "Football", "b": "Tennis", "measure": "lin"})

    a: Classes = Field(kw_only=False)
    b: Classes = Field(kw_only=False)


class Similarity(Basis):
    similarity: float = Field(description="Larger is more alike. Resnik's is in bits, `embedding` a cosine.")
    a: Term | list[Term]
    b: Term | list[Term]
    ancestor: Term | None = Field(description="The most informative common ancestor of the best match.")
    matches: list[BestMatch] = Field(description="For each class of `a`, the most like it in `b`.")
    reverse_matches: list[BestMatch] = Field(description="For each class of `b`, the most like it in `a`.")


@operation("question", "similarity", SimilarityQuestion, derives=True)
def measure_similarity(ontology: OpenOntology, request: SimilarityQuestion) -> Similarity:
    """The similarity of two classes or lists of classes, by shared ancestors or by embedding.

    >>> leisure.similarity("football", "football").similarity
    1.0
    >>> leisure.similarity(["football", "tennis"], ["tennis"], combine="maximum").similarity
    1.0
    """
    sides = [[side] if isinstance(side, str) else side for side in (request.a, request.b)]
    comparison = Comparison(ontology, request)
    a, b = comparison.classes(*sides)
    (forward,), (backward,) = (
        comparison.matches(a, Ragged.of([b.tolist()])),
        comparison.matches(b, Ragged.of([a.tolist()])),
    )
    shown_a, shown_b = (
        matches[0].term if isinstance(side, str) else [each.term for each in matches]
        for side, matches in ((request.a, forward), (request.b, backward))
    )
    return Similarity(
        similarity=comparison.scores(a, Ragged.of([b.tolist()]))[0],
        a=shown_a,
        b=shown_b,
        ancestor=max(forward, key=lambda each: each.similarity).ancestor,
        matches=forward,
        reverse_matches=backward,
        **vars(comparison.basis()),
    )
