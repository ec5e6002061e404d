"""Accuracy, per-label scores and the confusion matrix of a classifier."""

import logging
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from more_itertools import chunked

from keras_nli.data.labels import NOT_ENTAILMENT, STANDARD_LABELS
from keras_nli.data.pairs import Pair
from keras_nli.errors import InputError, InputWarning
from keras_nli.evaluation.intervals import IntervalMethod, resampled_interval

Outcomes = Counter[tuple[str, str]]  # Pairs by gold label and predicted label.

logger = logging.getLogger(__name__)


class Classifier(Protocol):
    @property
    def labels(self) -> tuple[str, ...]: ...

    def classify(self, premises: list[str], hypotheses: list[str]) -> np.ndarray: ...


def evaluate(
    model: Classifier,
    pairs: Iterable[Pair],
    *,
    interval: IntervalMethod = "bootstrap",
    fold: bool = True,
) -> dict[str, Any]:
    """Scores `model` on the labelled pairs, and returns what `keras-nli evaluate --json` prints.

    Args:
        model: Anything with `labels` and `classify`.
        pairs: Streamed. Those with no label are left out, with a warning.
        interval: "bootstrap" resamples as many pairs as there are; "paper" resamples 1,000.
        fold: Whether to merge labels where the model or the data only tells entailment from the
            rest. The result's "folded" says which were merged.
    """
    outcomes = _outcomes(model, pairs)
    folded = folding(model.labels, {gold for gold, _ in outcomes}, fold)
    for label, merged_into in folded.items():
        logger.info("Two-way scoring: '%s' counts as '%s'.", label, merged_into)
    labels = list(dict.fromkeys(folded.get(label, label) for label in model.labels))
    confusion = np.zeros((len(labels), len(labels)), int)  # (gold, predicted)
    for outcome, count in outcomes.items():
        confusion[tuple(labels.index(folded.get(label, label)) for label in outcome)] += count
    correct, total = int(confusion.trace()), int(confusion.sum())
    return {
        "pairs": total,
        "accuracy": correct / total,
        "interval": list(resampled_interval(correct, total, interval)),
        "interval_method": interval,
        "labels": {label: _label_scores(confusion, row) for row, label in enumerate(labels)},
        "confusion": confusion.tolist(),
        "folded": folded,
        "slices": {},
    }


def _outcomes(model: Classifier, pairs: Iterable[Pair]) -> Outcomes:
    outcomes: Outcomes = Counter()
    unlabelled = 0
    for chunk in chunked(pairs, 4096):
        labelled = [pair for pair in chunk if pair.label is not None]
        unlabelled += len(chunk) - len(labelled)
        best = model.classify([p.premise for p in labelled], [p.hypothesis for p in labelled])
        predicted = (model.labels[number] for number in best.argmax(axis=1))
        outcomes.update(zip((str(pair.label) for pair in labelled), predicted, strict=True))
    if not outcomes:
        raise InputError("None of the pairs has a label, so there is no accuracy.")
    if unlabelled:
        message = f"Left out {unlabelled:,} of the pairs for having no label."
        warnings.warn(message, InputWarning, stacklevel=3)
    return outcomes


def folding(known: Sequence[str], gold: set[str], fold: bool = True) -> dict[str, str]:
    """Which label counts as which. Raises if `known` labels cannot be scored on `gold` ones."""
    folded = _two_way(known, gold) if fold else {}
    scored = {folded.get(label, label) for label in known}
    if foreign := sorted({folded.get(label, label) for label in gold} - scored):
        raise InputError(
            f"The data has labels that the model lacks: {', '.join(foreign)}. The model has "
            f"{', '.join(known)}. Rename labels with --label-map OLD=NEW."
        )
    return folded


def _two_way(known: Sequence[str], gold: set[str]) -> dict[str, str]:
    """Where one side has a single label for all but entailment, the others count as that."""
    present = gold.union(known)
    if not present <= set(STANDARD_LABELS):
        return {}
    for side in (set(known), gold):
        rest = side - {"entailment"}
        # SciTail calls it neutral. Data that is all neutral, though, is only a slice of a corpus.
        if rest == {NOT_ENTAILMENT} or side == {"entailment", "neutral"}:
            return {label: min(rest) for label in sorted(present - rest - {"entailment"})}
    return {}


def _label_scores(confusion: np.ndarray, row: int) -> dict[str, float]:
    """A score with nothing to divide by is zero, as in scikit-learn."""
    hits, support, predicted = confusion[row, row], confusion[row].sum(), confusion[:, row].sum()
    return {
        "precision": float(hits / max(predicted, 1)),
        "recall": float(hits / max(support, 1)),
        "f1": float(2 * hits / max(support + predicted, 1)),
        "support": int(support),
    }
