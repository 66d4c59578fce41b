"""The embedding models by name. Light to import: the models themselves are in `training`."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal, get_args

from ontocarve.owl.errors import InputError

Model = Literal["spectral", "owl2vec", "fused", "encoder"]
MODELS: tuple[Model, ...] = get_args(Model)
DEFAULT_MODEL: Model = "spectral"

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
DEFAULT_ENCODER_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""A phrase must be encoded by the same weights as the stored vectors, however the hub's copy changes."""
FINE_TUNED = "fine-tuned"
"""Not among the `MODELS`, since it starts from another embedding."""
FINE_TUNING_EPOCHS = 1


@dataclass(frozen=True)
class Recipe:
    model: Model = DEFAULT_MODEL
    dimensions: int = 200
    walks: int = 5
    """OWL2Vec*'s walks from each term."""
    walk_depth: int = 2
    """The edges in each of them."""
    epochs: int = 3

    def __post_init__(self) -> None:
        if self.model in ("owl2vec", "fused") and not find_spec("gensim"):
            raise InputError(
                "model_unavailable",
                f"The model {self.model} needs gensim, which is not installed: it has no wheel for Python "
                f"3.14 or later. Use the model {DEFAULT_MODEL}, or Python 3.13, or build gensim yourself.",
            )
