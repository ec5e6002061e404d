"""Layers that handle the two sentences of a pair together."""

from typing import Any

import keras
from keras import ops

from keras_nli.layers.batches import Tensor

Shape = tuple[int | None, ...]


@keras.saving.register_keras_serializable("keras_nli")
class JoinSentences(keras.layers.Layer):
    """Premise and hypothesis ids as one (2 * batch, tokens) batch, for one pass of the encoder."""

    def call(self, premise: Tensor, hypothesis: Tensor) -> Tensor:
        width = ops.maximum(ops.shape(premise)[1], ops.shape(hypothesis)[1])
        padded = [
            ops.pad(ids, [[0, 0], [0, width - ops.shape(ids)[1]]]) for ids in (premise, hypothesis)
        ]
        return ops.concatenate(padded, axis=0)

    def compute_output_spec(self, premise: Tensor, hypothesis: Tensor) -> Any:
        return keras.KerasTensor((None, None), dtype=premise.dtype)


@keras.saving.register_keras_serializable("keras_nli")
class SplitSentences(keras.layers.Layer):
    """Undoes `JoinSentences`: (2 * batch, width) into two of (batch, width)."""

    def call(self, vectors: Tensor) -> tuple[Tensor, ...]:
        return tuple(ops.split(vectors, 2, axis=0))

    def compute_output_shape(self, vectors_shape: Shape) -> tuple[Shape, Shape]:
        return (None, vectors_shape[1]), (None, vectors_shape[1])


@keras.saving.register_keras_serializable("keras_nli")
class PairFeatures(keras.layers.Layer):
    """`u, v, |u - v|, u * v`: two of (batch, width) into (batch, 4 * width)."""

    def call(self, u: Tensor, v: Tensor) -> Tensor:
        return ops.concatenate([u, v, ops.abs(u - v), u * v], axis=-1)
