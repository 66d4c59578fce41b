"""How alike two classes are where there are no individuals to measure a distance by."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ontocarve.distance.ancestry import Ancestry, AncestryMeasure
from ontocarve.operations.ontology import OpenOntology, Product
from ontocarve.operations.operation import operation
from ontocarve.operations.parsed import AXIOMS_FILE
from ontocarve.operations.products import Echo
from ontocarve.operations.rankers import find_embedding, open_embedding
from ontocarve.operations.requests import Fields, Id, examples
from ontocarve.operations.results import Term
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import THING, Class
from ontocarve.owl.stored import StoredOntology

SimilarityMeasure = AncestryMeasure | Literal["embedding"]
NamedClass = Annotated[str, Field(min_length=1, max_length=20_000, description="A named class.")]


class SimilarityQuestion(Fields):
    model_config = examples({"a": "Football", "b": "Tennis", "measure": "lin"})

    a: NamedClass = Field(kw_only=False)
    b: NamedClass = Field(kw_only=False)
    measure: SimilarityMeasure = "lin"
    embedding: Id | None = Field(default=None, description="For `embedding`; by default the upload's own.")

    @model_validator(mode="after")
    def _fits_the_measure(self) -> Self:
        if self.embedding is not None and self.measure != "embedding":
            raise ValueError('`embedding` needs "measure": "embedding"')
        return self


class Similarity(Echo):
    measure: SimilarityMeasure
    similarity: float = Field(description="Larger is more alike. Resnik's is in bits, `embedding` a cosine.")
    a: Term
    b: Term
    ancestor: Term | None = Field(default=None, description="The most informative common ancestor.")
    embedding: str | None = None


@operation("question", "similarity", SimilarityQuestion)
def measure_similarity(ontology: OpenOntology, request: SimilarityQuestion) -> Similarity:
    """The similarity of two classes by shared ancestors or by embedding. It is not the medoid distance.

    >>> leisure.similarity("football", "football").similarity
    1.0
    """
    ontology.terms.resolve([request.a, request.b], [Class])
    a, b = (ontology.terms.resolve_one(term, [Class]) for term in (request.a, request.b))
    ancestor = embedding = None
    if request.measure == "embedding":
        embedding = find_embedding(ontology, request.embedding)
        similarity = _cosine(ontology, embedding, a, b)
    else:
        kinship = ontology.opened(_ancestry).kinship(a, b)
        ancestor = ontology.term(THING if kinship.ancestor is None else kinship.ancestor)
        similarity = getattr(kinship, request.measure)
    return Similarity(
        ontology=ontology.ref,
        parameters=request.model_dump(),
        measure=request.measure,
        similarity=similarity,
        a=ontology.term(a),
        b=ontology.term(b),
        ancestor=ancestor,
        embedding=embedding.id if embedding else None,
    )


def _ancestry(folder: Path) -> Ancestry:
    return Ancestry(StoredOntology(folder / AXIOMS_FILE))


def _cosine(ontology: OpenOntology, embedding: Product, a: int, b: int) -> float:
    units = open_embedding(ontology, embedding).units
    for class_id in (a, b):
        if not units[class_id].any():
            detail = f"The embedding knows nothing of {ontology.stored.iris[class_id]}. Use another measure."
            raise InputError("no_vector", detail)
    return round(min(float(units[a] @ units[b]), 1), 6)
