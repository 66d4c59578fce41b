"""Creating embeddings, and exporting their vectors."""

from typing import Annotated, Any, Literal, Self

from fastapi import Path, Response
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field, model_validator

from ontocarve.api.downloads import attachment
from ontocarve.api.models import Body, Id, OntologyRef, Slow, slow_fields
from ontocarve.api.parameters import TheOntology, TheStore, Wait
from ontocarve.api.routing import Router
from ontocarve.api.slow import SlowKind
from ontocarve.embedding.export import numpy_archive, word2vec_text
from ontocarve.embedding.models import DEFAULT_MODEL, FINE_TUNED, FINE_TUNING_EPOCHS, Model, Recipe
from ontocarve.store.embeddings import KIND, find_embedding, open_embedding
from ontocarve.store.ontologies import find_ontology, open_ontology
from ontocarve.store.orders import Order, submit
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store
from ontocarve.store.term_sets import chosen_sets

router = Router("embeddings")

_OWL2VEC_OPTIONS = ("dimensions", "walks", "walk_depth", "epochs")
_OPTIONS = {
    "spectral": ("dimensions",),
    "encoder": ("dimensions",),
    "owl2vec": _OWL2VEC_OPTIONS,
    "fused": _OWL2VEC_OPTIONS,
    FINE_TUNED: ("base", "term_sets", "epochs"),
}
_EXPORTS = {
    "word2vec": (word2vec_text, "text/plain", ".txt"),
    "npz": (numpy_archive, "application/zip", ".npz"),
}


class EmbeddingRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"model": "spectral", "dimensions": 100}]})

    model: Model | Literal["fine-tuned"] = DEFAULT_MODEL
    dimensions: int = Field(Recipe.dimensions, ge=2, le=1024, description="Of each model in a fusion.")
    walks: int = Field(Recipe.walks, ge=1, le=100, description="OWL2Vec*'s walks from each term.")
    walk_depth: int = Field(Recipe.walk_depth, ge=1, le=10, description="The edges in each walk.")
    epochs: int | None = Field(
        None, ge=1, le=100, description=f"{Recipe.epochs} for OWL2Vec*, {FINE_TUNING_EPOCHS} for fine-tuning."
    )
    base: Id | None = Field(None, description="The embedding to fine-tune. By default, the upload's own.")
    term_sets: list[Id] | None = Field(None, min_length=1, description="To fine-tune on. By default, all.")

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys()
        if foreign := sorted(given - {"model", *_OPTIONS[self.model]}):
            raise ValueError(f"the model {self.model} takes no {', '.join(foreign)}")
        return self


class Embedding(Slow):
    ontology: OntologyRef
    model: str
    dimensions: int | None = None
    encoder: str | None = Field(None, description="The sentence encoder that it was made with.")


def _view(store: Store, resource: Resource) -> Embedding:
    ontology = OntologyRef.of(find_ontology(store, resource.ontology_id or ""))
    return Embedding(
        **slow_fields(resource), **resource.result, ontology=ontology, model=resource.parameters["model"]
    )


embeddings = SlowKind(KIND, "embeddings", Embedding, _view)


@router.post("/v1/ontologies/{o}/embeddings", **embeddings.creation)
def create_embedding(
    store: TheStore, ontology: TheOntology, body: EmbeddingRequest, wait: Wait = 0
) -> Response:
    """Another embedding of the ontology. Fine-tuning leaves its base as it is."""
    parameters: dict[str, Any] = body.model_dump(include={"model", *_OPTIONS[body.model]})
    if "epochs" in parameters:
        parameters["epochs"] = body.epochs or (
            FINE_TUNING_EPOCHS if body.model == FINE_TUNED else Recipe.epochs
        )
    if body.model == FINE_TUNED:
        parameters["base"] = find_embedding(ontology, body.base).id
        chosen_sets(ontology, body.term_sets)
    order = Order(KIND, "embedding", ontology.resource, parameters, heavy=True)
    return embeddings.created(store, submit(store, order), wait)


embeddings.add_routes(router)


@router.get(
    "/v1/embeddings/{id}/content",
    response_class=Response,
    responses={200: {"content": {media_type: {} for _, media_type, _ in _EXPORTS.values()}}},
)
def download_embedding(
    store: TheStore,
    id: Annotated[str, Path(description="The embedding's id.")],
    format: Literal["word2vec", "npz"] = "word2vec",
) -> Response:
    """The vectors by IRI, as word2vec text or as a NumPy archive of `iris` and `vectors`."""
    resource = store.catalogue.get(KIND, id)
    write, media_type, suffix = _EXPORTS[format]
    content = write(open_ontology(store, resource.ontology_id or "").stored, open_embedding(store, resource))
    return StreamingResponse(content, media_type=media_type, headers=attachment(f"embedding-{id}{suffix}"))
