"""A generator's loss and metric, of ids (batch, tokens) and logits (batch, tokens, words)."""

from typing import Any

import keras
import tensorflow as tf
from keras import ops

from keras_nli.layers.batches import Tensor
from keras_nli.text.vocabulary import PAD


@keras.saving.register_keras_serializable("keras_nli")
class SentenceLoss(keras.losses.Loss):
    """Cross-entropy, summed over a hypothesis's tokens and averaged over the batch."""

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        return ops.sum(_token_losses(y_true, y_pred), axis=-1)


@keras.saving.register_keras_serializable("keras_nli")
class Perplexity(keras.metrics.Metric):
    """The exponential of the mean cross-entropy of a token, the end marker included."""

    def __init__(self, name: str = "perplexity", **kwargs: Any) -> None:
        super().__init__(name=name, **kwargs)
        self.total = self.add_variable((), "zeros", name="total")
        self.tokens = self.add_variable((), "zeros", name="tokens")

    def update_state(self, y_true: Tensor, y_pred: Tensor, sample_weight: Any = None) -> None:
        # With the ids cast as a loss casts them, the graph optimiser computes both in one.
        y_true = ops.cast(y_true, self.dtype)
        self.total.assign_add(ops.sum(_token_losses(y_true, y_pred)))
        self.tokens.assign_add(ops.cast(ops.count_nonzero(y_true), self.dtype))

    def result(self) -> Tensor:
        return ops.exp(ops.divide_no_nan(self.total, self.tokens))


def _token_losses(ids: Tensor, logits: Tensor) -> Tensor:
    """(batch, tokens), zero at the padding."""
    # Written out, because TensorFlow's fused cross-entropy is not vectorised on a CPU.
    ids, logits = tf.cast(ids, tf.int32), tf.convert_to_tensor(logits)
    largest = tf.stop_gradient(tf.reduce_max(logits, axis=-1))
    total = tf.reduce_sum(tf.exp(logits - largest[..., None]), axis=-1)
    wanted = tf.gather_nd(logits, tf.concat([_positions(ids), ids[..., None]], axis=-1))
    return tf.where(ids == PAD, 0.0, tf.math.log(total) + (largest - wanted))


def _positions(ids: Tensor) -> Tensor:
    """(batch, tokens, 2) the row and the column of each id."""
    rows, tokens = tf.unstack(tf.shape(ids), 2)
    return tf.stack(tf.meshgrid(tf.range(rows), tf.range(tokens), indexing="ij"), axis=-1)
