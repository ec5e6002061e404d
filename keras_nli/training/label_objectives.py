"""A classifier's loss and metric, of label numbers (batch,) or soft labels (batch, labels)."""

from typing import Any

import keras

from keras_nli.layers.batches import Tensor


@keras.saving.register_keras_serializable("keras_nli")
def label_loss(y_true: Tensor, y_pred: Tensor) -> Tensor:
    """(batch,) cross-entropy."""
    if is_soft(y_true):
        return keras.losses.categorical_crossentropy(y_true, y_pred)
    return keras.losses.sparse_categorical_crossentropy(y_true, y_pred)


@keras.saving.register_keras_serializable("keras_nli")
class LabelAccuracy(keras.metrics.SparseCategoricalAccuracy):
    """Takes a soft label's likeliest label as the right one."""

    def __init__(self, name: str = "accuracy", dtype: str | None = None) -> None:
        super().__init__(name, dtype)

    def update_state(self, y_true: Tensor, y_pred: Tensor, sample_weight: Any = None) -> None:
        super().update_state(label_numbers(y_true), y_pred, sample_weight)


def label_numbers(targets: Tensor) -> Tensor:
    return keras.ops.argmax(targets, axis=1) if is_soft(targets) else targets


def is_soft(targets: Tensor) -> bool:
    return len(targets.shape) == 2 and targets.shape[1] != 1
