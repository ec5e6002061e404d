"""The HBMP paper's training schedule."""

import sys
from typing import Literal

import keras


def paper_callbacks(
    *,
    decay: float = 0.2,
    min_learning_rate: float = 1e-5,
    patience: int = 3,
    keep_best: Literal["val_accuracy", "val_loss"] = "val_accuracy",
) -> list[keras.callbacks.Callback]:
    """Stock callbacks for a `fit` that has `validation_data`.

    Args:
        decay: Multiplies the learning rate after an epoch that did not lower the dev loss.
        min_learning_rate: The rate decays no further than this.
        patience: Training stops after more than this many such epochs in a row.
        keep_best: The model ends with the weights of the epoch that was best by this metric.
    """
    best = "max" if keep_best.endswith("accuracy") else "min"
    callbacks = [
        keras.callbacks.EarlyStopping("val_loss", patience=patience + 1),
        keras.callbacks.EarlyStopping(
            keep_best, mode=best, patience=sys.maxsize, restore_best_weights=True
        ),
    ]
    if decay < 1:
        callbacks.append(
            keras.callbacks.ReduceLROnPlateau(
                "val_loss", decay, patience=1, min_delta=0, min_lr=min_learning_rate
            )
        )
    return callbacks
