import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from keras_nli import InputError, Pair, evaluate
from tests.evaluation.fakes import LABELS, E, N, Scripted


def scored(probabilities, gold):
    pairs = [Pair("", str(row), label) for row, label in enumerate(gold)]
    return evaluate(Scripted(lambda row: probabilities[int(row)]), pairs)["calibration"]


def test_calibration_equals_that_of_scikit_learn():
    random = np.random.default_rng(0)
    probabilities = random.dirichlet([0.7] * 3, 5000)  # More than one batch.
    gold = random.integers(3, size=5000)
    found = scored(probabilities, np.take(LABELS, gold))
    confidence = probabilities.max(axis=1)
    right, sure = calibration_curve(probabilities.argmax(axis=1) == gold, confidence, n_bins=10)
    counts = [count for count in np.histogram(confidence, 10, (0, 1))[0] if count]
    bins = [[found[key] for key in ("pairs", "accuracy", "confidence")] for found in found["bins"]]
    np.testing.assert_allclose(bins, np.transpose([counts, right, sure]), atol=1e-5)
    assert found["ece"] == pytest.approx(np.average(abs(right - sure), weights=counts), abs=1e-5)
    assert found["log_loss"] == pytest.approx(metrics.log_loss(gold, probabilities), abs=1e-3)
    squares = (probabilities - np.eye(3)[gold]) ** 2
    assert found["brier"] == pytest.approx(squares.sum(axis=1).mean(), abs=1e-5)


def test_folded_labels_pool_their_probability_and_certainty_stays_finite():
    assert scored([[0.2, 0.3, 0.5], [1, 0, 0]], [N, E])["confidence"] == pytest.approx(0.9)
    assert scored([[1, 0, 0]], [N])["log_loss"] == pytest.approx(-np.log(1e-7))
    with pytest.raises(InputError, match="not numbers"):
        scored([[np.nan] * 3], [E])
