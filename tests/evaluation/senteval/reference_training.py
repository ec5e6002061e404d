"""SentEval's training and schemes, written plainly: one classifier at a time, in float64."""

import numpy as np
from scipy.special import expit, softmax
from scipy.stats import pearsonr
from sklearn.model_selection import StratifiedKFold

from keras_nli.evaluation.senteval.network import Network

GRID = (1e-5, 1e-4, 1e-3, 1e-2)


def probabilities(layers, x):
    for layer in layers[:-1]:
        x = expit(x @ layer[:, :-1].T + layer[:, -1])
    return softmax(x @ layers[-1][:, :-1].T + layers[-1][:, -1], axis=1)


def fit(x, at_logits, outputs, score, l2, random, *, passes, max_passes, last_setback):
    """Softmax regression: the best weights, their score, and the passes made."""
    (weights,) = Network().initial_layers(x.shape[1], outputs)
    x_and_1 = np.c_[x, np.ones(len(x))]
    m = v = steps = done = setbacks = 0
    best, best_score = None, -2
    while setbacks < last_setback and done <= max_passes:
        for _ in range(passes):
            order = random.permutation(len(x))
            for rows in np.split(order, range(64, len(x), 64)):
                error = at_logits(probabilities([weights], x[rows]), rows)
                gradient = error.T @ x_and_1[rows] + l2 * weights
                steps += 1
                m, v = 0.9 * m + 0.1 * gradient, 0.999 * v + 0.001 * gradient**2
                change = m / (1 - 0.9**steps) / (np.sqrt(v / (1 - 0.999**steps)) + 1e-8)
                weights = weights - 0.001 * change
        done += passes
        if score(weights) > best_score:
            best, best_score = weights, score(weights)
        else:
            setbacks += 1
    return best, best_score, done


def accuracy(weights, x, y):
    return np.mean(probabilities([weights], x).argmax(axis=1) == y)


def fit_classifier(x, y, l2, dev=None):
    random = np.random.RandomState(1111)
    if dev is None:
        withheld, kept = np.split(random.permutation(len(x)), [int(0.05 * len(x))])
        x, y, dev = x[kept], y[kept], (x[withheld], y[withheld])
    one_hot = np.eye(y.max() + 1)[y]
    return fit(
        x,
        lambda p, rows: (p - one_hot[rows]) / len(rows),
        y.max() + 1,
        lambda weights: accuracy(weights, *dev),
        l2,
        random,
        passes=4,
        max_passes=200,
        last_setback=6,
    )


def fit_relatedness(x, y, dev_x, dev_y):
    targets = np.zeros((len(y), 7))  # Bins 0 to 6, of which 1 to 5 are kept.
    for target, score in zip(targets, y, strict=True):
        target[int(score)], target[int(score) + 1] = 1 - score % 1, score % 1

    def at_logits(p, rows):
        jacobians = p[:, :, None] * (np.eye(5) - p[:, None, :])
        return np.einsum("bi,bij->bj", 2 * (p - targets[rows, 1:6]) / p.size, jacobians)

    def score(weights):
        return pearsonr(probabilities([weights], dev_x) @ [1, 2, 3, 4, 5], dev_y)[0]

    random = np.random.RandomState(1111)
    return fit(x, at_logits, 5, score, 0, random, passes=50, max_passes=1000, last_setback=4)


def folds(x, y, count):
    return StratifiedKFold(count, shuffle=True, random_state=1111).split(x, y)


def k_fold(x, y, test_x, test_y, count):
    """The test accuracy, the best mean over folds, and the L2 strength that gave it."""
    scores = [
        np.mean([fit_classifier(x[a], y[a], l2, (x[b], y[b]))[1] for a, b in folds(x, y, count)])
        for l2 in GRID
    ]
    l2 = GRID[np.round(scores, 4).argmax()]
    return accuracy(fit_classifier(x, y, l2)[0], test_x, test_y), max(scores), l2
