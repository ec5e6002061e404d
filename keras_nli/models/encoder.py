"""The sentence encoder."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from keras_nli.architectures import ENCODERS, look_up
from keras_nli.data.batching import id_batches
from keras_nli.inference import TOKENS_AT_ONCE, as_list
from keras_nli.layers.batches import LSTMPath
from keras_nli.layers.hierarchy import BiLSTMHierarchy
from keras_nli.models.base import TextModel, make_embedding
from keras_nli.models.inspection import PoolingWinners, token_lists, winning_shares
from keras_nli.text.tokenizer import Tokenizer

# More tokens in a batch share more words, and each distinct word is projected once.
TOKENS_TO_ENCODE = 8192


@keras.saving.register_keras_serializable("keras_nli")
class SentenceEncoder(TextModel):
    """HBMP (Talman, Yli-Jyrä and Tiedemann, 2019), or one of the models it is compared with.

    Maps token ids (batch, tokens) to sentence vectors (batch, dimensions).

    Args:
        tokenizer: Saved with the model.
        architecture: `hbmp`, `bilstm-ens`, `bilstm-ens-train`, `bilstm-ens-tied`, `bilstm-stack`
            or `infersent`.
        units: In each direction of each BiLSTM. By default 600, or 2,048 for `infersent`.
        embedding_dim: By default the width of `embeddings`, or else 300.
        embeddings: (vocabulary, embedding_dim) vectors to start from. By default random.
        train_embeddings: Whether training changes the embeddings.
        lstm_path: `packed` skips padding, `stock` calls Keras's LSTM layers, and `auto` takes
            `stock` where a GPU is visible. They share their weights and give the same results.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        architecture: str = "hbmp",
        units: int | None = None,
        embedding_dim: int | None = None,
        *,
        embeddings: np.ndarray | None = None,
        train_embeddings: bool = True,
        lstm_path: LSTMPath = "auto",
        name: str = "sentence_encoder",
    ) -> None:
        if units is None:
            units = look_up(ENCODERS, architecture).default_units
        embedding = make_embedding(tokenizer, embedding_dim, embeddings, train_embeddings)
        hierarchy = BiLSTMHierarchy(architecture, units, lstm_path, name="hierarchy")

        token_ids = keras.Input((None,), dtype="int32", name="token_ids")
        super().__init__(token_ids, hierarchy(embedding(token_ids), token_ids), name=name)

        self.tokenizer = tokenizer
        self.embedding = embedding
        self.hierarchy = hierarchy

    @property
    def dimensions(self) -> int:
        """The length of a sentence vector."""
        return self.output_shape[-1]

    @property
    def levels(self) -> int:
        """The number of pooled BiLSTMs in a sentence vector, each with an equal part of it."""
        return self.hierarchy.wiring.depth

    def encode(self, sentences: Iterable[str]) -> np.ndarray:
        """(sentences, dimensions) vectors. Each depends on its own sentence alone."""
        sentences = as_list(sentences)
        vectors = np.empty((len(sentences), self.dimensions), np.float32)
        for rows, ids in id_batches(self.tokenizer, sentences, TOKENS_TO_ENCODE):
            vectors[rows] = self._vectors(ids)
        return vectors

    def pooling_winners(self, sentences: Iterable[str]) -> list[PoolingWinners]:
        """For each sentence, how much of its vector each token gave."""
        sentences = as_list(sentences)
        tokens = token_lists(self.tokenizer, sentences)
        found = {}
        for rows, ids in id_batches(self.tokenizer, sentences, TOKENS_AT_ONCE):
            for row, positions in zip(rows, self._winners(ids).numpy(), strict=True):
                shares = winning_shares(positions.reshape(self.levels, -1), len(tokens[row]))
                found[row] = PoolingWinners(tokens[row], shares)
        return [found[row] for row in range(len(sentences))]

    @cached_property
    def _vectors(self) -> Callable[[np.ndarray], tf.Tensor]:
        return _traced(lambda ids: self(ids, training=False))

    @cached_property
    def _winners(self) -> Callable[[np.ndarray], tf.Tensor]:
        return _traced(lambda ids: self.hierarchy.winners(self.embedding(ids), ids))

    def arguments(self) -> dict[str, Any]:
        return {
            "tokenizer": self.tokenizer,
            "architecture": self.hierarchy.architecture,
            "units": self.hierarchy.units,
            "embedding_dim": self.embedding.output_dim,
            "train_embeddings": self.embedding.trainable,
            "lstm_path": self.hierarchy.lstm_path,
        }


def _traced(function: Callable[[tf.Tensor], tf.Tensor]) -> Callable[[np.ndarray], tf.Tensor]:
    """For token ids of any shape."""
    return tf.function(function, [tf.TensorSpec([None, None], tf.int32)], autograph=False)
