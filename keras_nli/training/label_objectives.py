"""A classifier's loss and metric, of label numbers (batch,) or soft labels (batch, labels)."""

import keras

from keras_nli.layers.batches import Tensor


@keras.saving.register_keras_serializable("keras_nli")
def label_loss(y_true: Tensor, y_pred: Tensor) -> Tensor:
    """(batch,) cross-entropy."""
    if is_soft(y_true):
        return keras.losses.categorical_crossentropy(y_true, y_pred)
    return keras.losses.sparse_categorical_crossentropy(y_true, y_pred)


@keras.saving.register_keras_serializable("keras_nli")
def accuracy(y_true: Tensor, y_pred: Tensor) -> Tensor:
    """(batch,) one where the likeliest label is the target's."""
    if is_soft(y_true):
        return keras.metrics.categorical_accuracy(y_true, y_pred)
    return keras.metrics.sparse_categorical_accuracy(y_true, y_pred)


def is_soft(targets: Tensor) -> bool:
    return len(targets.shape) == 2 and targets.shape[1] != 1
