"""8-bit numbers with scales that are fixed at export, so that no batch can change them."""

import numpy as np

from keras_nli.errors import InputError

ZERO = np.uint8(128)  # Activations are unsigned, which is what x86 multiplies fastest.
OUTPUT_SCALE = np.float32(1 / 127)  # An LSTM's outputs are within ±1.

# Without VNNI, x86 adds each two products in 16 bits and saturates. 2 * 255 * 64 just fits.
KERNEL_LIMIT = 64


def quantize_kernel(kernel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(inputs, outputs) int8 values that are safe to multiply, and (outputs,) scales."""
    values, scales = quantize(kernel, axis=0, limit=KERNEL_LIMIT)
    return values, scales[0]


def quantize_rows(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(rows, width) uint8 values around `ZERO`, and (rows, 1) scales."""
    values, scales = quantize(table, axis=1)
    return values.astype(np.uint8) + ZERO, scales


def quantize(weights: np.ndarray, axis: int, limit: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """int8 values within ±`limit`, and the scales to multiply by, each shared along `axis`."""
    largest = np.abs(weights).max(axis=axis, keepdims=True)
    if not np.isfinite(largest).all():
        raise InputError(
            "The model has weights that are NaN or infinite. Did its training diverge?"
        )
    scales = (np.where(largest > 0, largest, 1) / limit).astype(np.float32)
    return np.rint(weights / scales).astype(np.int8), scales
