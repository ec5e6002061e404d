from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cosine
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import f1_score

from keras_nli.evaluation.senteval import schemes
from keras_nli.evaluation.senteval.loading import TaskData
from keras_nli.evaluation.senteval.network import Network
from keras_nli.evaluation.senteval.protocols import PROTOCOLS
from keras_nli.evaluation.senteval.schemes import score_task
from keras_nli.evaluation.senteval.tasks import choose_tasks
from tests.evaluation.senteval import reference_training as reference

PAPER, QUICK = PROTOCOLS["paper"], PROTOCOLS["quick"]


def task_data(name, vectors, targets, **sizes):
    splits = np.split(np.arange(len(targets)), np.cumsum(list(sizes.values()))[:-1])
    (task,) = choose_tasks(name)
    return TaskData(task, [""] * len(vectors), targets, dict(zip(sizes, splits, strict=True)))


def two_classes(count):
    """Two features that tell, and many faint ones of noise that a strong L2 silences."""
    random = np.random.default_rng(2)
    y = random.integers(2, size=count)
    x = random.normal(size=(count, 200)).astype(np.float32) / 5
    x[:, :2] += (y[:, None] - 0.5) / 5
    return x, y


def test_nested_cross_validation_follows_the_reference(monkeypatch):
    monkeypatch.setattr(schemes, "FOLDS", 3)
    x, y = two_classes(400)
    data = task_data("CR", x, y, train=400)
    outer = list(reference.folds(x, y, 3))

    paper = score_task(data, x, PAPER)
    test, dev, l2 = zip(
        *(reference.k_fold(x[a], y[a], x[b], y[b], 3) for a, b in outer), strict=True
    )
    assert paper["l2"] == list(l2)
    assert paper["accuracy"] == pytest.approx(np.mean(test), abs=1e-4)
    assert paper["dev_accuracy"] == pytest.approx(np.mean(dev), abs=1e-4)
    assert set(l2) != {1e-5}

    accuracies = []
    for a, b in outer:
        fits = [reference.fit_classifier(x[a], y[a], l2) for l2 in reference.GRID]
        accuracies.append(reference.accuracy(max(fits, key=lambda fit: fit[1])[0], x[b], y[b]))
    assert score_task(data, x, QUICK)["accuracy"] == pytest.approx(np.mean(accuracies), abs=1e-4)


def test_k_fold_on_pairs_follows_the_reference():
    random = np.random.default_rng(3)
    y = random.integers(2, size=160)
    u = random.normal(size=(160, 10)).astype(np.float32)
    v = u + ((2 - y[:, None]) * random.normal(size=u.shape)).astype(np.float32)
    vectors = np.stack([u, v], axis=1).reshape(320, 10)
    scores = score_task(task_data("MRPC", vectors, y, train=60, test=100), vectors, PAPER)

    x = np.c_[abs(u - v), u * v]
    test, dev, l2 = reference.k_fold(x[:60], y[:60], x[60:], y[60:], 10)
    predicted = reference.probabilities(reference.fit_classifier(x[:60], y[:60], l2)[:1], x[60:])
    expected = {"accuracy": test, "dev_accuracy": dev, "f1": f1_score(y[60:], predicted.argmax(1))}
    assert {key: scores[key] for key in expected} == pytest.approx(expected, abs=1e-4)
    assert scores["l2"] == l2


def test_a_split_chooses_on_dev_and_scores_on_test():
    x, y = two_classes(900)
    scores = score_task(task_data("SST-2", x, y, train=500, dev=200, test=200), x, PAPER)
    dev = x[500:700], y[500:700]
    fits = {l2: reference.fit_classifier(x[:500], y[:500], l2, dev) for l2 in reference.GRID}
    l2 = max(fits, key=lambda l2: fits[l2][1])
    assert (scores["l2"], scores["dev_accuracy"]) == (l2, fits[l2][1])
    assert l2 != 1e-5
    assert scores["accuracy"] == reference.accuracy(fits[l2][0], x[700:], y[700:])


def test_relatedness_scores_the_expected_bin():
    random = np.random.default_rng(4)
    vectors = random.normal(size=(300, 4)).astype(np.float32)
    x = np.c_[abs(vectors[::2] - vectors[1::2]), vectors[::2] * vectors[1::2]]
    y = np.clip(3 + x[:, 4] + random.normal(size=150), 1, 5)
    scores = score_task(task_data("SICK-R", vectors, y, train=50, dev=50, test=50), vectors, PAPER)
    weights, dev, _ = reference.fit_relatedness(x[:50], y[:50], x[50:100], y[50:100])
    predicted = reference.probabilities([weights], x[100:]) @ [1, 2, 3, 4, 5]
    expected = {
        "pearson": pearsonr(predicted, y[100:])[0],
        "spearman": spearmanr(predicted, y[100:])[0],
        "mse": np.mean((predicted - y[100:]) ** 2),
        "dev_pearson": dev,
    }
    assert scores == pytest.approx(expected, abs=1e-4)


def test_cosine_averages_its_subsets_and_takes_an_undefined_cosine_as_zero():
    random = np.random.default_rng(5)
    vectors, gold = random.normal(size=(80, 5)), random.integers(6, size=40).astype(float)
    cosines = [0, *(1 - cosine(u, v) for u, v in vectors.reshape(40, 2, 5)[1:])]
    vectors[0] = 0
    scores = score_task(task_data("STS13", vectors, gold, small=10, large=30), vectors, PAPER)
    for name, measure in (("pearson", pearsonr), ("spearman", spearmanr)):
        small, large = measure(cosines[:10], gold[:10])[0], measure(cosines[10:], gold[10:])[0]
        assert scores["subsets"]["small"][name] == pytest.approx(small)
        assert scores[name] == pytest.approx((small + large) / 2)
        assert scores[f"weighted_{name}"] == pytest.approx((small + 3 * large) / 4)


def test_vectors_that_are_all_alike_correlate_with_nothing():
    vectors = np.zeros((20, 3), np.float32)
    scores = score_task(task_data("STS13", vectors, np.arange(10.0), only=10), vectors, PAPER)
    assert (scores["pearson"], scores["spearman"]) == (0, 0)


def test_the_mlp_search_finds_what_no_linear_probe_can():
    x = np.random.default_rng(6).normal(0, 4, size=(2400, 2)).astype(np.float32)
    data = task_data("odd_man_out", x, (x.prod(axis=1) > 0) * 1, train=2000, dev=200, test=200)
    assert score_task(data, x, QUICK)["accuracy"] < 0.7
    scores = score_task(data, x, replace(PAPER, probes=(Network(), Network(50, 0.1))))
    assert scores["accuracy"] > 0.9
    assert (scores["hidden_units"], scores["dropout"]) == (50, 0.1)
