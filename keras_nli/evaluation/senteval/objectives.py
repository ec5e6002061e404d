"""What a network is trained for, how it is scored, and on what schedule."""

from dataclasses import dataclass

import numpy as np

BINS = np.arange(1, 6)


@dataclass(frozen=True)
class Schedule:
    passes_a_round: int
    max_passes: int  # The round that exceeds it is the last.
    tenacity: int  # The rounds without improvement that are forgiven, in all.
    l2_grid: tuple[float, ...]


class Classification:
    """Mean cross-entropy, scored by accuracy."""

    schedule = Schedule(4, 200, tenacity=5, l2_grid=(1e-5, 1e-4, 1e-3, 1e-2))

    def __init__(self, labels: np.ndarray) -> None:
        self.labels = labels
        self.outputs = int(labels.max()) + 1
        self._classes = np.arange(self.outputs)[:, None]

    def logit_gradient(self, rows: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """`rows` is (folds, batch); the rest is (folds, grid, outputs, batch)."""
        one_hot = self.labels[rows][:, None, None] == self._classes
        return (probabilities - one_hot) / rows.shape[-1]

    def predictions(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities.argmax(axis=-2)

    def score(self, rows: np.ndarray, predictions: np.ndarray) -> float:
        return float(np.mean(predictions == self.labels[rows]))


class Relatedness:
    """Mean squared error against a score spread over five bins, scored by Pearson's r."""

    schedule = Schedule(50, 1000, tenacity=3, l2_grid=(0.0,))
    outputs = len(BINS)

    def __init__(self, scores: np.ndarray) -> None:
        self.scores = scores
        # (examples, bins). The two nearest bins share the mass; what falls below 1 is lost.
        self._targets = np.maximum(0, 1 - np.abs(scores[:, None] - BINS)).astype(np.float32)

    def logit_gradient(self, rows: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        errors = probabilities - self._targets[rows].mT[:, None]
        weighted = probabilities * errors * (2 / (self.outputs * rows.shape[-1]))
        return weighted - probabilities * weighted.sum(axis=-2, keepdims=True)

    def predictions(self, probabilities: np.ndarray) -> np.ndarray:
        return BINS @ probabilities

    def score(self, rows: np.ndarray, predictions: np.ndarray) -> float:
        return pearson(predictions, self.scores[rows])


Objective = Classification | Relatedness


def pearson(predicted: np.ndarray, gold: np.ndarray) -> float:
    """Zero where the predictions are all alike."""
    return float(np.corrcoef(predicted, gold)[0, 1]) if np.ptp(predicted) else 0.0


def spearman(predicted: np.ndarray, gold: np.ndarray) -> float:
    from scipy.stats import rankdata

    return pearson(rankdata(predicted), rankdata(gold))
