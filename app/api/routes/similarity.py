"""How alike two classes are where there are no individuals to measure a distance by."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from ontocarve.api.distances import examples
from ontocarve.api.models import Body, Id, OntologyRef, Term
from ontocarve.api.parameters import TheOntology
from ontocarve.api.routing import Router
from ontocarve.distance.ancestry import Ancestry, AncestryMeasure
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import THING, Class
from ontocarve.owl.stored import StoredOntology
from ontocarve.store.embeddings import find_embedding, open_embedding
from ontocarve.store.ontologies import OpenOntology
from ontocarve.store.parsed import AXIOMS_FILE

router = Router("distances")

SimilarityMeasure = AncestryMeasure | Literal["embedding"]
NamedClass = Annotated[str, Field(min_length=1, max_length=20_000, description="A named class.")]


class SimilarityQuestion(Body):
    model_config = examples({"a": "Football", "b": "Tennis", "measure": "lin"})

    a: NamedClass
    b: NamedClass
    measure: SimilarityMeasure = "lin"
    embedding: Id | None = Field(None, description="For `embedding`; by default the upload's own.")

    @model_validator(mode="after")
    def _fits_the_measure(self) -> Self:
        if self.embedding is not None and self.measure != "embedding":
            raise ValueError('`embedding` needs "measure": "embedding"')
        return self


class Similarity(BaseModel):
    ontology: OntologyRef
    parameters: dict[str, Any]
    measure: SimilarityMeasure
    similarity: float = Field(description="Larger is more alike. Resnik's is in bits, `embedding` a cosine.")
    a: Term
    b: Term
    ancestor: Term | None = Field(None, description="The most informative common ancestor.")
    embedding: str | None = None


@router.question("/v1/ontologies/{o}/similarity")
def measure_similarity(ontology: TheOntology, body: SimilarityQuestion) -> Similarity:
    """The similarity of two classes by shared ancestors or by embedding. It is not the medoid distance."""
    terms = ontology.terms
    terms.resolve([body.a, body.b], [Class])
    a, b = (terms.resolve_one(term, [Class]) for term in (body.a, body.b))
    fields: dict[str, Any]
    if body.measure == "embedding":
        fields = _by_embedding(ontology, body.embedding, a, b)
    else:
        kinship = ontology.opened(_ancestry).kinship(a, b)
        ancestor = terms.describe(THING if kinship.ancestor is None else kinship.ancestor)
        fields = {"similarity": getattr(kinship, body.measure), "ancestor": ancestor}
    fields |= {"a": terms.describe(a), "b": terms.describe(b), "measure": body.measure}
    return Similarity(ontology=OntologyRef.of(ontology), parameters=body.model_dump(), **fields)


def _ancestry(folder: Path) -> Ancestry:
    return Ancestry(StoredOntology(folder / AXIOMS_FILE))


def _by_embedding(ontology: OpenOntology, embedding_id: str | None, a: int, b: int) -> dict[str, Any]:
    resource = find_embedding(ontology, embedding_id)
    units = open_embedding(ontology.store, resource).units
    for class_id in (a, b):
        if not units[class_id].any():
            detail = f"The embedding knows nothing of {ontology.stored.iris[class_id]}. Use another measure."
            raise InputError("no_vector", detail)
    return {"similarity": round(min(float(units[a] @ units[b]), 1), 6), "embedding": resource.id}
