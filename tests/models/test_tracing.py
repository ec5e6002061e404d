"""No call is traced again for a new batch size or length."""

from collections import Counter

import numpy as np
import pytest

from keras_nli import EntailmentGenerator, NLIClassifier, Pair, SentenceEncoder, Tokenizer
from keras_nli.layers.hierarchy import BiLSTMHierarchy
from keras_nli.layers.lstm_stack import LSTMStack

TOKENIZER = Tokenizer("abc")
# Each differs from the one before on one axis, as Keras relaxes only the axes that it saw change.
SIZES = [(2, 3, 3), (2, 5, 3), (2, 5, 1), (1, 5, 1)]
BATCHES = [[Pair("a " * p, "b " * h, "entailment")] * rows for rows, p, h in SIZES]


@pytest.fixture
def traces(monkeypatch):
    """How often each layer's Python has run."""
    counts = Counter()
    for kind in (BiLSTMHierarchy, LSTMStack):

        def counted(self, *args, call=kind.__call__, **kwargs):
            counts[self.name] += 1
            return call(self, *args, **kwargs)

        monkeypatch.setattr(kind, "__call__", counted)
    return counts


def test_the_classifier(traces):
    model = NLIClassifier(SentenceEncoder(TOKENIZER, "infersent", 2, 2), hidden_units=2)
    model.compile()
    traces.clear()
    for pairs in BATCHES:
        dataset = model.dataset(pairs)
        model.fit(dataset, verbose=0)
        loss, _ = model.evaluate(dataset, verbose=0)
        found = model.classify([p.premise for p in pairs], [p.hypothesis for p in pairs])
        np.testing.assert_allclose(model.predict(dataset, verbose=0), found, atol=1e-6)
        assert loss == pytest.approx(-np.log(found[0, 0]), abs=1e-5)
    assert int(model.optimizer.iterations) == len(BATCHES)
    assert traces == {"hierarchy": 1 + 4}  # One row is run before `fit` is traced.


def test_the_generator(traces):
    model = EntailmentGenerator(TOKENIZER, units=2, embedding_dim=2)
    traces.clear()
    for width, pairs in enumerate(BATCHES, 1):
        model.generate([pair.premise for pair in pairs], beam_width=width)
    assert traces == {"encoder": 1}


@pytest.mark.parametrize("kind", ["classifier", "generator"])
def test_no_epoch_ends_by_waiting_for_the_autotuner(kind):
    if kind == "generator":
        model = EntailmentGenerator(TOKENIZER, units=2, embedding_dim=2)
    else:
        model = NLIClassifier(SentenceEncoder(TOKENIZER, "infersent", 2, 2), hidden_units=2)
    long_and_short = [*BATCHES[0], Pair("a " * 100, "b", "entailment")]
    assert model.dataset(long_and_short).options().autotune.enabled is False
