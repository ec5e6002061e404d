"""The optimisers of the papers' recipes."""

from typing import Literal

import keras


def make_optimizer(
    name: Literal["adam", "sgd"], learning_rate: float, clip_norm: float | None = None
) -> keras.optimizers.Optimizer:
    """`clip_norm` bounds the norm of all the gradients together."""
    kind = {"adam": keras.optimizers.Adam, "sgd": keras.optimizers.SGD}[name]
    return kind(learning_rate, global_clipnorm=clip_norm)
