"""A pretrained sentence encoder, run through ONNX. It needs the `encoder` extra."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ontocarve.embedding.models import DEFAULT_ENCODER, DEFAULT_ENCODER_REVISION
from ontocarve.embedding.text import Role, passages
from ontocarve.embedding.vectors import unit
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.progress import Progress, unreported
from ontocarve.owl.stored import StoredOntology

_FILES = ("tokenizer.json", "onnx/model.onnx")
_MOST_TOKENS = 64
_MOST_CHARACTERS = 1_000
_BATCH = 32


class Encoder:
    """Mean pooling over a transformer's last layer, as sentence-transformers does it."""

    def __init__(self, tokenizer: Path, model: Path) -> None:
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        options = SessionOptions()
        # Threads that spin while idle would take the processor from other jobs.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = InferenceSession(str(model), options, providers=["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str], progress: Progress = unreported) -> Array:
        """A unit vector for each text. Texts of like length go together, to save padding."""
        tokens = [self._tokens(text) for text in texts]
        order = np.argsort([len(row) for row in tokens], kind="stable")
        pooled = []
        for start in range(0, len(order), _BATCH):
            progress(start / len(order), "encoding")
            pooled.append(self._pooled([tokens[i] for i in order[start : start + _BATCH]]))
        return unit(np.concatenate(pooled)[np.argsort(order)])

    def _tokens(self, text: str) -> Array:
        """The text's tokens, truncated but with the closing token kept."""
        ids = list(self._tokenizer.encode(text[:_MOST_CHARACTERS], padding=None, truncation=None).ids)
        return np.array(ids[:-1][: _MOST_TOKENS - 1] + ids[-1:], np.int32)

    def _pooled(self, rows: list[Array]) -> Array:
        mask = np.arange(len(rows[-1])) < np.array([len(row) for row in rows])[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(rows)
        inputs = {"input_ids": ids, "attention_mask": mask.astype(np.int64), "token_type_ids": ids * 0}
        states = self._session.run(None, {i.name: inputs[i.name] for i in self._session.get_inputs()})[0]
        return (states * mask[:, :, None]).sum(axis=1)


@cache
def load_encoder(source: str) -> Encoder:
    """From a folder, or else from the model hub under that name, which may end in `@REVISION`."""
    try:
        if Path(source).is_dir():
            return Encoder(*(Path(source, name).resolve(strict=True) for name in _FILES))
        from huggingface_hub import hf_hub_download

        model, _, named = source.partition("@")
        revision = named or (DEFAULT_ENCODER_REVISION if model == DEFAULT_ENCODER else None)
        return Encoder(*(Path(hf_hub_download(model, name, revision=revision)) for name in _FILES))
    except ImportError as error:
        raise InputError(
            "encoder_unavailable", "The sentence encoder is not installed. Install 'ontocarve[encoder]'."
        ) from error
    # The hub's client, the tokenizer and the ONNX runtime have no narrower error in common.
    except Exception as error:
        raise InputError(
            "encoder_unavailable",
            f"The sentence encoder {source!r} cannot be loaded: {error} Set ONTOCARVE_ENCODER to a model "
            f"on the hub, or to a folder, that holds {' and '.join(_FILES)}.",
        ) from error


def encode_terms(encoder: Encoder, ontology: StoredOntology, progress: Progress) -> tuple[Array, Array]:
    """A centred vector for each entity's label and definition, and the centre."""
    names = {term: text for term, role, text in passages(ontology) if role == Role.LABEL}
    defined = zip(names.values(), ontology.definitions(list(names)), strict=True)
    texts = [f"{name}. {definition or ''}".removesuffix(". ") for name, definition in defined]
    encoded = encoder.encode([*texts, ""], progress)
    centre = encoded.mean(axis=0)
    vectors = np.zeros((ontology.entity_count, len(centre)), np.float32)
    vectors[list(names)] = encoded[:-1] - centre
    return vectors, centre
