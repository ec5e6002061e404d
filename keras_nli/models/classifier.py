"""The entailment classifier."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from keras_nli.data.batching import LABEL_NUMBERS, PairStream, batch_stream
from keras_nli.data.labels import NLI_LABELS
from keras_nli.data.pairs import Pair
from keras_nli.errors import InputError, InputWarning
from keras_nli.inference import classify_pairs
from keras_nli.layers.pairs import JoinSentences, PairFeatures, SplitSentences
from keras_nli.models.base import TextModel
from keras_nli.models.encoder import SentenceEncoder
from keras_nli.text.coverage import checked_lengths, coverage_warnings
from keras_nli.text.tokenizer import Tokenizer
from keras_nli.training.label_objectives import LabelAccuracy, label_loss
from keras_nli.training.optimizers import make_optimizer

LEAKY_SLOPE = 0.01


@keras.saving.register_keras_serializable("keras_nli")
class NLIClassifier(TextModel):
    """Encodes both sentences with one encoder, and classifies the pair with three dense layers.

    Maps `{"premise", "hypothesis"}` token ids, each (batch, tokens), to probabilities
    (batch, labels). `dataset` makes such batches, and `classify` takes text.

    Args:
        encoder: Brings the tokenizer.
        labels: Their order is the order of the probabilities.
        hidden_units: The width of the first two dense layers.
        dropout: The rate before each of those two.
    """

    def __init__(
        self,
        encoder: SentenceEncoder,
        labels: Sequence[str] = NLI_LABELS,
        *,
        hidden_units: int = 600,
        dropout: float = 0.1,
        name: str = "nli_classifier",
    ) -> None:
        if isinstance(labels, str) or len(labels) < 2 or len(set(labels)) < len(labels):
            raise InputError(f"A classifier needs two or more different labels, not {labels!r}.")
        head = _make_head(encoder.dimensions, hidden_units, dropout, len(labels))

        inputs = {
            side: keras.Input((None,), dtype="int32", name=side)
            for side in ("premise", "hypothesis")
        }
        sentences = JoinSentences(name="join")(inputs["premise"], inputs["hypothesis"])
        u, v = SplitSentences(name="split")(encoder(sentences))
        super().__init__(inputs, head([u, v]), name=name)

        self.encoder = encoder
        self.head = head
        self.labels = tuple(map(str, labels))
        self.hidden_units = hidden_units
        self.dropout = dropout

    @property
    def tokenizer(self) -> Tokenizer:
        return self.encoder.tokenizer

    def compile_defaults(self) -> dict[str, Any]:
        return {
            "optimizer": make_optimizer("adam", 5e-4),
            "loss": label_loss,
            "metrics": [LabelAccuracy()],
        }

    def dataset(
        self,
        pairs: Iterable[Pair],
        batch_size: int = 64,
        *,
        shuffle: bool = True,
        seed: int | None = None,
        group_premises: bool = False,
    ) -> tf.data.Dataset:
        """Batches of token ids and targets for `fit` and `evaluate`.

        The targets are label numbers (batch,), or probabilities (batch, labels) if any pair has a
        soft label. An iterable that can be read again is streamed at every epoch; an iterator is
        kept in memory. Pairs with no label are left out, with a warning. `group_premises` keeps
        the pairs of a premise together in the shuffle, and gives long pairs batches of their own.
        """
        labelled = PairStream(pairs, keep=lambda pair: pair.label is not None)
        counts: Counter[str | None] = Counter()
        soft_labels: set[str] = set()
        for pair in labelled.source:
            counts[pair.label] += 1
            soft_labels.update(pair.soft_label or ())
        self._check_labels(counts + Counter(soft_labels))
        size = len(checked_lengths(self.tokenizer, labelled.sentences())) // 2
        numbers = {label: number for number, label in enumerate(self.labels)}

        def target(pair: Pair) -> int | list[float]:
            if not soft_labels:
                return numbers[pair.label or ""]
            shares = pair.soft_label or {pair.label or "": 1.0}
            return [float(shares.get(label, 0)) for label in self.labels]

        def rows() -> Iterator[tuple[str, str, Any]]:
            return ((pair.premise, pair.hypothesis, target(pair)) for pair in labelled)

        spec = tf.TensorSpec([None, len(self.labels)]) if soft_labels else LABEL_NUMBERS
        batches = batch_stream(
            rows, size, batch_size, shuffle, seed, target=spec, group_premises=group_premises
        )
        return batches.map(
            lambda premises, hypotheses, targets: (
                {"premise": self.tokenizer(premises), "hypothesis": self.tokenizer(hypotheses)},
                targets,
            )
        ).prefetch(2)

    def classify(self, premises: Iterable[str], hypotheses: Iterable[str]) -> np.ndarray:
        """(pairs, labels) probabilities, in the order of `labels`."""
        with coverage_warnings():
            return classify_pairs(
                premises, hypotheses, self.encode, self._classify_vectors, len(self.labels)
            )

    def encode(self, sentences: Iterable[str]) -> np.ndarray:
        """(sentences, dimensions) vectors from the encoder."""
        return self.encoder.encode(sentences)

    @cached_property
    def _classify_vectors(self) -> Callable[[np.ndarray, np.ndarray], tf.Tensor]:
        return tf.function(
            lambda u, v: self.head([u, v], training=False),
            input_signature=[tf.TensorSpec([None, self.encoder.dimensions])] * 2,
            autograph=False,
        )

    def _check_labels(self, counts: Counter[str | None]) -> None:
        unlabelled = counts.pop(None, 0)
        if foreign := [label for label in counts if label not in self.labels]:
            raise InputError(
                f"The pairs have labels that the model lacks: {foreign}. It has {self.labels}. "
                "Name your own with NLIClassifier(encoder, labels=...)."
            )
        if not counts:
            raise InputError("None of the pairs has a label.")
        if unlabelled:
            message = f"Left out {unlabelled:,} of the pairs for having no label."
            warnings.warn(message, InputWarning, stacklevel=3)

    def arguments(self) -> dict[str, Any]:
        return {
            "encoder": self.encoder,
            "labels": list(self.labels),
            "hidden_units": self.hidden_units,
            "dropout": self.dropout,
        }


def _make_head(dimensions: int, hidden_units: int, dropout: float, labels: int) -> keras.Model:
    """From two sentence vectors, each (batch, dimensions), to probabilities (batch, labels)."""
    u, v = (keras.Input((dimensions,), name=name) for name in "uv")
    x = PairFeatures(name="pair_features")(u, v)
    for number in (1, 2):
        x = keras.layers.Dropout(dropout, name=f"dropout_{number}")(x)
        x = keras.layers.Dense(hidden_units, name=f"dense_{number}")(x)
        x = keras.layers.LeakyReLU(LEAKY_SLOPE, name=f"leaky_relu_{number}")(x)
    # Half precision is too coarse for probabilities.
    output = keras.layers.Dense(labels, activation="softmax", dtype="float32", name="probabilities")
    return keras.Model([u, v], output(x), name="head")
