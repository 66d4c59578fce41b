"""Creating embeddings, and exporting their vectors."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ontocarve.embedding.export import numpy_archive, word2vec_text
from ontocarve.embedding.models import DEFAULT_MODEL, FINE_TUNED, FINE_TUNING_EPOCHS, Model, Recipe
from ontocarve.operations.ontology import OpenOntology, Plan, Subresource
from ontocarve.operations.operation import creation, operation
from ontocarve.operations.products import ProductResult
from ontocarve.operations.rankers import chosen_sets, find_embedding, open_embedding
from ontocarve.operations.requests import Fields, Id, examples
from ontocarve.operations.results import File, Findings, lazily

_OWL2VEC_OPTIONS = ("dimensions", "walks", "walk_depth", "epochs")
_OPTIONS = {
    "spectral": ("dimensions",),
    "encoder": ("dimensions",),
    "owl2vec": _OWL2VEC_OPTIONS,
    "fused": _OWL2VEC_OPTIONS,
    FINE_TUNED: ("base", "term_sets", "epochs"),
}
EXPORTS = {
    "word2vec": (word2vec_text, "text/plain", ".txt"),
    "npz": (numpy_archive, "application/zip", ".npz"),
}


class EmbeddingRequest(Fields):
    model_config = examples({"model": "spectral", "dimensions": 100})

    model: Model | Literal["fine-tuned"] = DEFAULT_MODEL
    dimensions: int = Field(
        default=Recipe.dimensions, ge=2, le=1024, description="For a fused model, of each of its parts."
    )
    walks: int = Field(default=Recipe.walks, ge=1, le=100, description="OWL2Vec*'s walks from each term.")
    walk_depth: int = Field(default=Recipe.walk_depth, ge=1, le=10, description="The edges in each walk.")
    epochs: int | None = Field(
        default=None,
        ge=1,
        le=100,
        description=f"{Recipe.epochs} for OWL2Vec*, {FINE_TUNING_EPOCHS} for fine-tuning.",
    )
    base: Id | None = Field(
        default=None, description="The embedding to fine-tune. By default, the upload's own."
    )
    term_sets: list[Id] | None = Field(
        default=None, min_length=1, description="The term sets to fine-tune on. By default, all."
    )

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys()
        if foreign := sorted(given - {"model", *_OPTIONS[self.model]}):
            raise ValueError(f"the model {self.model} takes no {', '.join(foreign)}")
        return self


class ExportRequest(Fields):
    format: Literal["word2vec", "npz"] = "word2vec"


class EmbeddingFindings(Findings):
    dimensions: int
    encoder: str | None = Field(description="The sentence encoder that it was made with.")


class Embedding(ProductResult, EmbeddingFindings):
    kind = "embedding"

    model: str


@creation("embeddings", EmbeddingRequest, Embedding)
def create_embedding(ontology: OpenOntology, request: EmbeddingRequest) -> Plan:
    """Creates a further embedding of the ontology. Fine-tuning does not change its base.

    >>> small = leisure.embed(model="spectral", dimensions=8)
    >>> leisure.rank(seeds=["football"], embedding=small).embedding.id == small.id
    True
    """
    parameters = request.model_dump(include={"model", *_OPTIONS[request.model]})
    tunes = request.model == FINE_TUNED
    if "epochs" in parameters:
        parameters["epochs"] = request.epochs or (FINE_TUNING_EPOCHS if tunes else Recipe.epochs)
    if tunes:
        parameters["base"] = find_embedding(ontology, request.base).id
        chosen_sets(ontology, request.term_sets)
    return Plan(ontology, Embedding.kind, "embedding", parameters, cached=not tunes)


@operation("lookup", "content", ExportRequest, on=Embedding.kind)
def download_embedding(embedding: Subresource, request: ExportRequest) -> File:
    """The vectors by IRI, as word2vec text or as a NumPy archive of `iris` and `vectors`.

    >>> leisure.export_embedding(leisure.embed(dimensions=8), format="npz").media_type
    'application/zip'
    """
    write, media_type, suffix = EXPORTS[request.format]
    chunks = write(embedding.ontology.stored, open_embedding(embedding.ontology, embedding.product))
    return File(name=f"embedding-{embedding.id}{suffix}", media_type=media_type, chunks=lazily(chunks))
