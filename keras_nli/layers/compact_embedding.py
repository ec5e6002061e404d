"""An embedding table that is stored in 8 bits."""

from typing import Any

import keras
import numpy as np

LARGEST = 127


@keras.saving.register_keras_serializable("keras_nli")
class CompactEmbedding(keras.layers.Embedding):
    """Computes as any other. Saving loses nothing of a table that has been through `rounded`."""

    def save_own_variables(self, store: Any) -> None:
        if self.trainable:  # Once thawed, its values are no longer rounded ones.
            super().save_own_variables(store)
        else:
            store["0"], store["1"] = _quantised(self.embeddings.numpy())

    def load_own_variables(self, store: Any) -> None:
        if "1" in store.keys():  # noqa: SIM118  Keras's store is no mapping.
            self.embeddings.assign(store["0"][...] * store["1"][...])
        else:
            super().load_own_variables(store)


def bits_of(embedding: keras.layers.Embedding) -> int:
    """Those that it was made with. Weights are stored under the name of their layer's class."""
    return 8 if isinstance(embedding, CompactEmbedding) else 32


def rounded(table: np.ndarray) -> np.ndarray:
    """The (vocabulary, width) table as it will be after saving and loading."""
    return np.multiply(*_quantised(table))


def _quantised(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Integers (vocabulary, width), and the scales (vocabulary, 1) that restore them."""
    scales = (np.abs(table).max(axis=1, keepdims=True) / LARGEST).astype(np.float32)
    return np.rint(table / np.where(scales > 0, scales, 1)).astype(np.int8), scales
