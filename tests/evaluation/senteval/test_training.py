from functools import partial

import numpy as np
import pytest
from scipy.special import expit, log_softmax

from keras_nli.evaluation.senteval import training
from keras_nli.evaluation.senteval.network import Network
from keras_nli.evaluation.senteval.objectives import Classification, Relatedness
from keras_nli.evaluation.senteval.training import Fit, Fold, train
from tests.evaluation.senteval import reference_training as reference


def noisy_classes(count, inputs=8, classes=3):
    random = np.random.default_rng(0)
    labels = np.arange(count) % classes
    centres = random.normal(size=(classes, inputs))
    return (centres[labels] + 2 * random.normal(size=(count, inputs))).astype(np.float32), labels


@pytest.mark.parametrize("stack_values", [1, training.STACK_VALUES])
def test_classifiers_trained_together_end_as_each_would_alone(monkeypatch, stack_values):
    monkeypatch.setattr(training, "STACK_VALUES", stack_values)
    x, y = noisy_classes(400)
    rows = np.arange(400)
    folds = [
        Fold(rows[:150], rows[150:]),
        Fold(rows[:150]),
        Fold(rows[250:], rows[:20]),
        Fold(rows[100:229], rows[300:]),
        Fold(rows[200:350]),
    ]
    passes = set()
    for fold, fit in zip(folds, train(Network(), Classification(y), x, folds), strict=True):
        dev = None if fold.dev is None else (x[fold.dev], y[fold.dev])
        for member, l2 in enumerate(reference.GRID):
            weights, score, done = reference.fit_classifier(x[fold.train], y[fold.train], l2, dev)
            np.testing.assert_allclose(fit.layers[0][member], weights, atol=1e-5)
            assert fit.dev_scores[member] == score
            passes.add(done)
    assert len(passes) > 2  # They did stop at different times.


@pytest.mark.parametrize("noise", [0.0, 2.0])
def test_relatedness_follows_the_reference(noise):
    random = np.random.default_rng(1)
    x = random.normal(size=(170, 12)).astype(np.float32)
    y = np.clip(2.5 + 1.5 * x[:, 0] + noise * random.normal(size=170), 0, 5)
    assert {0, 5} < set(y)
    (fit,) = train(Network(), Relatedness(y), x, [Fold(np.arange(70), np.arange(70, 170))])
    weights, score, _ = reference.fit_relatedness(x[:70], y[:70], x[70:], y[70:])
    np.testing.assert_allclose(fit.layers[0][0], weights, atol=1e-4)
    assert fit.dev_scores[0] == pytest.approx(score, abs=1e-5)


@pytest.mark.parametrize(
    ("objective", "scores", "passes", "best"),
    [
        (Classification, range(99), 204, 50),
        (Classification, [1] * 99, 4 * 7, 1),  # A tie is no improvement.
        (Classification, [1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7], 4 * 12, 6),  # No count is reset.
        (Relatedness, range(99), 1050, 20),
        (Relatedness, [1, 0, 0, 2, 0, 0, 3], 50 * 6, 2),
    ],
)
def test_when_training_ends(monkeypatch, objective, scores, passes, best):
    steps = []
    monkeypatch.setattr(training.Adam, "step", lambda *_: steps.append(1))
    scripted = iter(np.repeat(scores, len(objective.schedule.l2_grid)))
    monkeypatch.setattr(objective, "score", lambda *_: next(scripted))
    x, y = noisy_classes(9)
    (fit,) = train(Network(), objective(y), x, [Fold(np.arange(6), np.arange(6, 9))])
    assert (len(steps), fit.dev_scores[0]) == (passes, best)


def test_a_classifier_that_has_stopped_does_not_gain_from_its_grid_going_on(monkeypatch):
    x, y = noisy_classes(9)
    fit = Fit(Network(), Classification(y), Network().initial_layers(8, 3))
    rounds = [[0, n, n, n] for n in range(7)] + [[9, 9, 9, 9]]
    scripted = iter(np.ravel(rounds))
    monkeypatch.setattr(Classification, "score", lambda *_: next(scripted))
    for number in range(len(rounds)):
        fit.end_round([np.full((4, 3, 9), number, np.float32)], x, np.arange(9))
    assert list(fit.dev_scores) == [0, 9, 9, 9]
    assert list(fit.layers[0][:, 0, 0]) == [0, 7, 7, 7]


def test_the_mlp_is_dense_dropout_sigmoid_dense_and_its_gradients_are_right():
    x, y = noisy_classes(20, inputs=4)
    network = Network(hidden=5, dropout=0.2)
    layers = [layer.astype(float) for layer in network.initial_layers(4, 3)]
    mask = (np.random.default_rng(3).random((5, 20)) >= 0.2).T / 0.8

    def loss():
        hidden = expit((x @ layers[0][:, :-1].T + layers[0][:, -1]) * mask)
        return -log_softmax(hidden @ layers[1][:, :-1].T + layers[1][:, -1], 1)[range(20), y].mean()

    stacked = [layer[None, None].astype(np.float32) for layer in layers]
    at_logits = partial(Classification(y).logit_gradient, np.arange(20)[None])
    gradients = network.gradients(stacked, x[None], at_logits, np.random.default_rng(3))
    for layer, gradient in zip(layers, gradients, strict=True):
        for index in np.ndindex(layer.shape):
            before = loss()
            layer[index] += 1e-7
            assert gradient[0, 0][index] == pytest.approx((loss() - before) / 1e-7, abs=1e-5)
    without_dropout = network.probabilities([layer[0] for layer in stacked], x)[0].T
    np.testing.assert_allclose(without_dropout, reference.probabilities(layers, x), atol=1e-5)


@pytest.mark.parametrize("hidden", [0, 50])
def test_a_round_equals_pytorchs_from_the_same_seed(monkeypatch, hidden):
    torch = pytest.importorskip("torch")
    x, y = noisy_classes(150)
    torch.manual_seed(1111)
    modules = [torch.nn.Linear(8, hidden or 3)]
    if hidden:
        modules += [torch.nn.Sigmoid(), torch.nn.Linear(hidden, 3)]
    model = torch.nn.Sequential(*modules)
    optimizer = torch.optim.Adam(model.parameters(), weight_decay=1e-2)
    random = np.random.RandomState(1111)
    for _ in range(4):
        for rows in np.split(random.permutation(150), [64, 128]):
            optimizer.zero_grad()
            logits = model(torch.tensor(x[rows]))
            torch.nn.functional.cross_entropy(logits, torch.tensor(y[rows])).backward()
            optimizer.step()

    monkeypatch.setattr(Classification, "score", lambda *_: 0)  # The first round stays the best.
    (fit,) = train(Network(hidden), Classification(y), x, [Fold(np.arange(150), np.arange(3))])
    for layer, dense in zip(fit.layers, modules[::2], strict=True):
        np.testing.assert_allclose(layer[-1, :, :-1], dense.weight.detach().numpy(), atol=1e-5)
        np.testing.assert_allclose(layer[-1, :, -1], dense.bias.detach().numpy(), atol=1e-5)
