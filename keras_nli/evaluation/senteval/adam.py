"""Adam with PyTorch's defaults, in place, for layers laid out as in `network`."""

from collections.abc import Sequence

import numpy as np

from keras_nli.evaluation.senteval.network import Layers

RATE = 0.001
BETA_1 = 0.9
BETA_2 = 0.999
EPSILON = 1e-8


class Adam:
    """Each member of the grid has its own L2 strength λ, and λ·w is added to its gradient."""

    def __init__(self, layers: Layers, l2_grid: Sequence[float]) -> None:
        self.layers = layers
        self._l2 = np.array(l2_grid, np.float32)[:, None, None]
        # Decayed sums, not means: `step` folds their factors into two scalars.
        self._sums = [np.zeros_like(layer) for layer in layers]
        self._square_sums = [np.zeros_like(layer) for layer in layers]
        self._steps = 0

    def step(self, gradients: Layers) -> None:
        """Uses the gradients as scratch space."""
        self._steps += 1
        to_mean = (1 - BETA_1) / (1 - BETA_1**self._steps)
        to_root_mean = ((1 - BETA_2) / (1 - BETA_2**self._steps)) ** 0.5
        state = zip(self.layers, gradients, self._sums, self._square_sums, strict=True)
        for layer, gradient, total, square_total in state:
            gradient += self._l2 * layer
            total *= BETA_1
            total += gradient
            square_total *= BETA_2
            square_total += np.square(gradient, out=gradient)
            change = np.sqrt(square_total, out=gradient)
            change += EPSILON / to_root_mean
            np.divide(total, change, out=change)
            change *= RATE * to_mean / to_root_mean
            layer -= change

    def keep_folds(self, folds: np.ndarray) -> None:
        for arrays in (self.layers, self._sums, self._square_sums):
            arrays[:] = [array[folds] for array in arrays]
