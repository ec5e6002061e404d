"""The decoder's look back at the premise."""

from typing import Any

import keras
from keras import ops

from keras_nli.layers.lstm.layout import Tensor, token_mask


@keras.saving.register_keras_serializable("keras_nli")
class Attention(keras.layers.Layer):
    """Additive attention: each query weighs the premise's tokens by `v · tanh(W query + key)`.

    Takes queries (batch, queries, units), keys (batch, tokens, units), values (batch, tokens,
    width) and the premise's ids (batch, tokens). Returns the contexts (batch, queries, width)
    and the weights (batch, queries, tokens), which are zero at the padding.
    """

    def build(self, queries_shape: tuple[Any, ...]) -> None:
        units = queries_shape[-1]
        self.kernel = self.add_weight((units, units), "glorot_uniform", name="kernel")
        self.vector = self.add_weight((units, 1), "glorot_uniform", name="vector")

    def call(
        self, queries: Tensor, keys: Tensor, values: Tensor, premise: Tensor
    ) -> tuple[Tensor, Tensor]:
        features = ops.tanh(ops.matmul(queries, self.kernel)[:, :, None] + keys[:, None])
        scores = ops.matmul(features, self.vector)[..., 0]
        weights = ops.softmax(ops.where(token_mask(premise)[:, None], scores, float("-inf")))
        return ops.matmul(weights, values), weights

    def compute_output_shape(
        self, queries_shape: tuple[Any, ...], values_shape: tuple[Any, ...]
    ) -> tuple[Any, Any]:
        return (*queries_shape[:2], values_shape[2]), (*queries_shape[:2], values_shape[1])
