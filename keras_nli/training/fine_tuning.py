"""Carries a trained model over to new words and new labels."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import keras
import numpy as np

from keras_nli.data.pairs import Pair
from keras_nli.errors import InputError, InputWarning
from keras_nli.models import EntailmentGenerator, NLIClassifier, SentenceEncoder
from keras_nli.settings import AnyModelSettings
from keras_nli.text.counting import count_words, frequent_words
from keras_nli.text.tokenizer import Tokenizer
from keras_nli.text.vocabulary import MAX_TOKENS, UNKNOWN

Trained = NLIClassifier | SentenceEncoder | EntailmentGenerator


def extended_embeddings(
    base: Trained,
    pairs: Iterable[Pair],
    *,
    min_count: int = 1,
    max_size: int | None = None,
    max_tokens: int = MAX_TOKENS,
) -> tuple[Tokenizer, np.ndarray]:
    """The base's tokenizer and vectors, followed by the words of `pairs` that it does not know.

    A new word starts as the unknown word, so the model at first reads every sentence as before.
    """
    old = base.tokenizer
    words = frequent_words(count_words(pairs, old.tokenize), min_count, max_size)
    known = set(old.vocabulary)
    tokens = [*old.vocabulary, *(word for word in words if word not in known)]
    tokenizer = old.with_vocabulary(tokens, max_tokens)
    embedding = (base.encoder if isinstance(base, NLIClassifier) else base).embedding
    return tokenizer, embedding.get_weights()[0][_old_ids(tokenizer, old)]


def vector_head_arguments(base: Trained | None, taught_dim: int | None) -> dict[str, Any]:
    """A teacher's vectors call for a head that learns. Without them, the base's is kept frozen."""
    if taught_dim:
        return {"vector_dim": taught_dim}
    encoder = base.encoder if isinstance(base, NLIClassifier) else base
    if isinstance(encoder, SentenceEncoder) and encoder.vector_head:
        return {"vector_dim": encoder.dimensions, "train_vector_head": False}
    return {}


def inherited_settings(base: Trained, kind: AnyModelSettings) -> dict[str, Any]:
    """What `build_model` needs to continue from `base`. The dropout is left to choose."""
    encoder = base.encoder if isinstance(base, NLIClassifier) else base
    stored = encoder.arguments() | base.arguments()
    shape = {name: stored[name] for name in stored.keys() & dict(kind).keys() - {"dropout"}}
    if isinstance(base, NLIClassifier):
        shape["labels"] = base.labels
    start = {"base_model": base, "embeddings": encoder.embedding.get_weights()[0]}
    return shape | start | vector_head_arguments(base, None)


def take_weights(model: NLIClassifier | EntailmentGenerator, base: Trained) -> None:
    """All but the embeddings. An output keeps its weights if `base` has that label or word."""
    if isinstance(model, EntailmentGenerator) != isinstance(base, EntailmentGenerator):
        raise InputError("A generator and a classifier cannot start from each other.")
    if isinstance(model, EntailmentGenerator):
        _take_generator(model, base)
        return
    encoder = base.encoder if isinstance(base, NLIClassifier) else base
    _copy(model.encoder.hierarchy.weights, encoder.hierarchy.weights)
    if model.encoder.vector_head and model.encoder.dimensions == encoder.dimensions:
        _take_layer(model.encoder.vector_head, encoder.vector_head)
    if isinstance(base, NLIClassifier):
        _take_head(model, base)
        _take_layer(model.projection, base.projection)
        _take_layer(model.alignment, base.alignment)


def _take_layer(layer: keras.Layer | None, old: keras.Layer | None) -> None:
    if layer and old:
        _copy(layer.weights, old.weights)


def _take_head(model: NLIClassifier, base: NLIClassifier) -> None:
    if set(model.labels).isdisjoint(base.labels):
        message = (
            f"The data's labels ({', '.join(model.labels)}) are none of the base model's "
            f"({', '.join(base.labels)}), so its last layer starts afresh. If they mean the same, "
            "rename them with --label-map OLD=NEW."
        )
        warnings.warn(message, InputWarning, stacklevel=3)
    output, old_output = (each.head.get_layer("probabilities") for each in (model, base))
    _copy(_all_but(model.head, output), _all_but(base.head, old_output))
    weights = output.get_weights()  # (hidden_units, labels) and (labels,)
    # Under the base's own seed, a new label would start as the base's label in that place did.
    random = np.random.default_rng(np.random.randint(2**31))
    weights[0] = random.permuted(weights[0], axis=0)
    for new, old in zip(weights, old_output.get_weights(), strict=True):
        for label in set(model.labels) & set(base.labels):
            new[..., model.labels.index(label)] = old[..., base.labels.index(label)]
    output.set_weights(weights)


def _take_generator(model: EntailmentGenerator, base: EntailmentGenerator) -> None:
    if model.written_words or base.written_words:  # New words are read and copied, never written.
        _copy(_all_but(model, model.embedding), _all_but(base, base.embedding))
        return
    output, old_output = (each.readout.get_layer("logits") for each in (model, base))
    _copy(_all_but(model, model.embedding, output), _all_but(base, base.embedding, old_output))
    ids = _old_ids(model.tokenizer, base.tokenizer)
    kernel, bias = (weight[..., ids] for weight in old_output.get_weights())
    # The new words share the probability that the unknown word had.
    bias[ids == UNKNOWN] -= np.log(np.count_nonzero(ids == UNKNOWN))
    output.set_weights([kernel, bias])


def _old_ids(tokenizer: Tokenizer, old: Tokenizer) -> np.ndarray:
    ids = {token: number for number, token in enumerate(old.vocabulary)}
    return np.array([ids.get(token, UNKNOWN) for token in tokenizer.vocabulary])


def _all_but(model: keras.Model, *layers: keras.Layer) -> list[keras.Variable]:
    left_out = {id(weight) for layer in layers for weight in layer.weights}
    return [weight for weight in model.weights if id(weight) not in left_out]


def _copy(targets: Sequence[keras.Variable], sources: Sequence[keras.Variable]) -> None:
    if [weight.shape for weight in targets] != [weight.shape for weight in sources]:
        raise InputError("The model's architecture or sizes differ from its base model's.")
    for target, source in zip(targets, sources, strict=True):
        target.assign(source.numpy())
